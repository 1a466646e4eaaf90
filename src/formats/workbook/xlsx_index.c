/* The small parts of an .xlsx package: which sheets it has, and what its styles show. */
#include "formats/workbook/markup.h"
#include "formats/workbook/xlsx.h"
#include "formats/xml/escape.h"

const char *xlsx_relationships_part(Arena *arena, const char *part)
{
    int folder = (int)strlen(part);
    while (folder && part[folder - 1] != '/' && part[folder - 1] != '\\')
        folder--;
    return g_strdelimit(arena_printf(arena, "%.*s_rels/%s.rels", folder, part, part + folder), "\\", '/');
}

static const char *resolve(const Xlsx *xlsx, const char *from, char *target)
{
    g_autofree char *source = g_strdelimit(g_strconcat("/", from, NULL), "\\", '/');
    g_autofree char *folder = g_path_get_dirname(source);
    g_autofree char *path = g_canonicalize_filename(g_strdelimit(target, "\\", '/'), folder);
    g_autofree char *unescaped = g_uri_unescape_string(path, NULL);
    const char *found = part_find(xlsx->parts, path + 1);
    return found || !unescaped ? found : part_find(xlsx->parts, unescaped + 1);
}

static bool has_room(Markup *markup, guint count, guint limit, const char *what)
{
    if (count >= limit)
        markup_fail(markup, "it has more than %u %s", limit, what);
    return count < limit;
}

GPtrArray *xlsx_relationships(const Xlsx *xlsx, const char *part, GError **error)
{
    GPtrArray *list = arena_list(xlsx->arena);
    const char *name = part_find(xlsx->parts, xlsx_relationships_part(xlsx->arena, part));
    if (!name)
        return list;
    Markup markup;
    markup_start(&markup, xlsx->file, name);
    while (markup_next_inside(&markup, 0) && has_room(&markup, list->len, PACKAGE_MAX_PARTS, "relationships")) {
        if (!markup_equal(markup.text, "Relationship") ||
            markup_equal(markup_attribute(&markup, "TargetMode"), "External"))
            continue;
        Relationship *relationship = ARENA_NEW(xlsx->arena, Relationship);
        const char *type = markup_string(&markup, xlsx->arena, "Type"), *slash = strrchr(type, '/');
        relationship->id = markup_string(&markup, xlsx->arena, "Id");
        relationship->kind = slash ? slash + 1 : type;
        relationship->target = resolve(xlsx, part, markup_string(&markup, xlsx->arena, "Target"));
        list_add(list, relationship);
    }
    return markup_finish(&markup, error) ? list : NULL;
}

const char *xlsx_related(const GPtrArray *relationships, const char *kind)
{
    EACH(const Relationship, relationship, relationships)
        if (strcmp(relationship->kind, kind) == 0 && relationship->target)
            return relationship->target;
    return NULL;
}

static void add_sheet(Xlsx *xlsx, Markup *markup, GHashTable *relationships)
{
    g_autoptr(GString) name = g_string_new(markup_string(markup, xlsx->arena, "name"));
    escape_undo(name);
    const Relationship *relationship = g_hash_table_lookup(relationships, markup_string(markup, xlsx->arena, "id"));
    if (!relationship || strcmp(relationship->kind, "worksheet") != 0)
        return;
    Text state = markup_attribute(markup, "state");
    SheetEntry entry = {.name = arena_strdup(xlsx->arena, name->str),
                        .hidden = state.length && !markup_equal(state, "visible"),
                        .part = relationship->target};
    list_add(xlsx->book.sheets, ARENA_COPY(xlsx->arena, SheetEntry, &entry));
}

static bool is_set(Markup *markup, const char *attribute)
{
    Text flag = markup_attribute(markup, attribute);
    return markup_equal(flag, "1") || markup_equal(flag, "true");
}

static bool read_workbook(Xlsx *xlsx, GError **error)
{
    GHashTable *relationships = arena_map(xlsx->arena, g_str_hash, g_str_equal);
    EACH(Relationship, relationship, xlsx->relationships)
        g_hash_table_insert(relationships, (char *)relationship->id, relationship);
    Markup markup;
    markup_start(&markup, xlsx->file, xlsx->workbook);
    for (guint sheets = 0; markup_next_inside(&markup, 0) && has_room(&markup, sheets, PACKAGE_MAX_PARTS, "sheets");) {
        if (markup_equal(markup.text, "sheet")) {
            add_sheet(xlsx, &markup, relationships);
            sheets++;
        } else if (markup_equal(markup.text, "workbookPr")) {
            xlsx->book.from_1904 |= is_set(&markup, "date1904");
        } else if (markup_equal(markup.text, "calcPr")) {
            xlsx->awaits_calculation = is_set(&markup, "fullCalcOnLoad");
        }
    }
    return markup_finish(&markup, error);
}

static void read_codes(Markup *markup, GHashTable *codes)
{
    g_autoptr(GString) code = g_string_new(NULL);
    for (int depth = markup->depth; markup_next_inside(markup, depth);) {
        uint32_t id;
        Text written = markup_attribute(markup, "formatCode");
        if (!written.data || !markup_number(markup_attribute(markup, "numFmtId"), &id) ||
            !has_room(markup, g_hash_table_size(codes), XLSX_MAX_FORMATS, "number formats"))
            continue;
        markup_decode(markup, g_string_truncate(code, 0), written);
        cell_codes_add(codes, id, (Text){code->str, code->len});
    }
}

static void read_cell_styles(Markup *markup, GHashTable *codes, GArray *formats)
{
    for (int depth = markup->depth; markup_next_inside(markup, depth);) {
        if (!markup_equal(markup->text, "xf") || !has_room(markup, formats->len, XLSX_MAX_FORMATS, "styles"))
            continue;
        uint32_t id = 0;
        markup_number(markup_attribute(markup, "numFmtId"), &id);
        cell_style_add(formats, codes, id);
    }
}

static bool read_styles(Xlsx *xlsx, GError **error)
{
    const char *part = xlsx_related(xlsx->relationships, "styles");
    if (!part)
        return true;
    g_autoptr(GHashTable) codes = cell_codes_new();
    Markup markup;
    markup_start(&markup, xlsx->file, part);
    while (markup_next_inside(&markup, 0)) {
        if (!markup.empty && markup_equal(markup.text, "numFmts"))
            read_codes(&markup, codes);
        else if (!markup.empty && markup_equal(markup.text, "cellXfs"))
            read_cell_styles(&markup, codes, xlsx->formats);
    }
    return markup_finish(&markup, error);
}

static bool find_workbook(Xlsx *xlsx, GError **error)
{
    const GPtrArray *package = xlsx_relationships(xlsx, "", error);
    if (!package)
        return false;
    const char *declared = xlsx_related(package, "officeDocument");
    xlsx->workbook = declared ? declared : part_find(xlsx->parts, "xl/workbook.xml");
    if (xlsx->workbook && !g_str_has_suffix(xlsx->workbook, ".bin"))
        return true;
    if (xlsx->workbook)
        fail(error, "this is a binary workbook (.xlsb), which Weir does not read");
    else
        fail(error, "this is a zip archive, but not an Excel workbook");
    return error_hint(error, "open it in the program that made it, and save it as .xlsx");
}

Book *xlsx_open(Arena *arena, int file, GError **error)
{
    Xlsx *xlsx = ARENA_NEW(arena, Xlsx);
    *xlsx = (Xlsx){.book = {.sheets = arena_list(arena), .load = xlsx_load}, .arena = arena, .file = file};
    xlsx->formats = arena_own(arena, g_array_new(FALSE, FALSE, sizeof(CellFormat)), (GDestroyNotify)g_array_unref);
    xlsx->parts = part_names(arena, file, error);
    if (!xlsx->parts || !find_workbook(xlsx, error))
        return NULL;
    xlsx->relationships = xlsx_relationships(xlsx, xlsx->workbook, error);
    return xlsx->relationships && read_workbook(xlsx, error) && read_styles(xlsx, error) ? &xlsx->book : NULL;
}
