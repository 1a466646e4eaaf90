#include "formats/workbook/outline.h"

#include "formats/workbook/part.h"
#include "formats/xml/tree.h"

#define OPEN_XML "http://schemas.openxmlformats.org/"
#define RELATIONS OPEN_XML "officeDocument/2006/relationships"
#define STRICT "http://purl.oclc.org/ooxml/"
#define SHEET_TYPES "application/vnd.openxmlformats-officedocument.spreadsheetml."

enum { FIRST_OWN_FORMAT = 164, OUTLINE_MAX_PART = 64 * 1024 * 1024 };

static const char empty_types[] =
    "<Types xmlns='" OPEN_XML "package/2006/content-types'>"
    "<Default Extension='rels' ContentType='application/vnd.openxmlformats-package.relationships+xml'/>"
    "<Default Extension='xml' ContentType='application/xml'/>"
    "<Override PartName='/xl/workbook.xml' ContentType='" SHEET_TYPES "sheet.main+xml'/></Types>";
static const char empty_relationships[] = "<Relationships xmlns='" OPEN_XML "package/2006/relationships'/>";
static const char package_relationships[] =
    "<Relationships xmlns='" OPEN_XML "package/2006/relationships'>"
    "<Relationship Id='rId1' Type='" RELATIONS "/officeDocument' Target='xl/workbook.xml'/></Relationships>";
static const char empty_workbook[] =
    "<workbook xmlns='" OPEN_XML "spreadsheetml/2006/main' xmlns:r='" RELATIONS "'><sheets/></workbook>";
static const char plain_styles[] =
    "<fonts count='1'><font><sz val='11'/><name val='Calibri'/></font></fonts>"
    "<fills count='2'><fill><patternFill patternType='none'/></fill><fill><patternFill patternType='gray125'/></fill>"
    "</fills><borders count='1'><border><left/><right/><top/><bottom/><diagonal/></border></borders>"
    "<cellStyleXfs count='1'><xf numFmtId='0' fontId='0' fillId='0' borderId='0'/></cellStyleXfs>"
    "<cellXfs count='1'><xf numFmtId='0' fontId='0' fillId='0' borderId='0' xfId='0'/></cellXfs>"
    "<cellStyles count='1'><cellStyle name='Normal' xfId='0' builtinId='0'/></cellStyles>";

struct Outline {
    Arena *arena;
    const Xlsx *previous;
    const char *folder; /* the workbook part's, with its slash */
    const char *relations;
    GHashTable *trees; /* by part; NULL for one that goes */
    xmlNode *types, *relationships, *workbook, *styles;
};

static bool read_part(const Xlsx *xlsx, const char *name, GString *out, GError **error)
{
    g_autoptr(Part) part = part_open(xlsx->file, name, error);
    for (Text bytes; part && part_read(part, &bytes, error);) {
        if (!bytes.length)
            return true;
        if (g_string_append_len(out, bytes.data, (gssize)bytes.length)->len > OUTLINE_MAX_PART)
            return fail(error, "%s is larger than the limit of %d MiB", name, OUTLINE_MAX_PART >> 20);
    }
    return false;
}

/* The root of that part, which starts as `empty` where the package has none. */
static xmlNode *open_part(Outline *outline, const char *name, const char *empty, GError **error)
{
    const char *stored = outline->previous ? part_find(outline->previous->parts, name) : NULL;
    g_autoptr(GString) text = g_string_new(stored ? "" : empty);
    if (stored && !read_part(outline->previous, stored, text, error))
        return NULL;
    xmlNode *root = tree_parse(outline->arena, (Text){text->str, text->len}, name, error);
    g_hash_table_insert(outline->trees, (char *)(stored ? stored : name), root);
    return root;
}

/* `attributes` are names and values in turn, and end with NULL. */
static xmlNode *add_element(xmlNode *parent, const char *name, const char *const *attributes)
{
    xmlNode *element = xmlNewChild(parent, parent->ns, BAD_CAST name, NULL);
    for (; attributes && *attributes; attributes += 2)
        xmlSetProp(element, BAD_CAST attributes[0], BAD_CAST attributes[1]);
    return element;
}

static xmlNode *child_or_new(xmlNode *parent, const char *name)
{
    xmlNode *child = tree_child(parent, name);
    return child ? child : add_element(parent, name, NULL);
}

static xmlNode *child_with(xmlNode *parent, const char *attribute, const char *value)
{
    for (xmlNode *child = xmlFirstElementChild(parent); child; child = xmlNextElementSibling(child))
        if (g_strcmp0(tree_attribute(child, attribute), value) == 0)
            return child;
    return NULL;
}

/* A number, from `least` on, that is above those of all children. */
static const char *next_number(Outline *outline, xmlNode *parent, const char *attribute, guint64 least)
{
    for (xmlNode *child = xmlFirstElementChild(parent); child; child = xmlNextElementSibling(child)) {
        const char *value = tree_attribute(child, attribute);
        guint64 number = value ? g_ascii_strtoull(value + strcspn(value, "0123456789"), NULL, 10) : 0;
        least = MAX(least, number + 1);
    }
    return arena_printf(outline->arena, "%" G_GUINT64_FORMAT, least);
}

/* Lists a new part, at `target` from the workbook's folder. Returns the id of its relationship. */
static const char *declare_part(Outline *outline, const char *target, const char *kind)
{
    Arena *arena = outline->arena;
    const char *id = arena_printf(arena, "rId%s", next_number(outline, outline->relationships, "Id", 1));
    const char *type = arena_printf(arena, "%s/%s", outline->relations, kind);
    add_element(outline->relationships, "Relationship",
                (const char *[]){"Id", id, "Type", type, "Target", target, NULL});
    const char *name = arena_printf(arena, "/%s%s", outline->folder, target);
    if (!child_with(outline->types, "PartName", name))
        add_element(
            outline->types, "Override",
            (const char *[]){"PartName", name, "ContentType", arena_printf(arena, SHEET_TYPES "%s+xml", kind), NULL});
    return id;
}

static void remove_element(xmlNode *element)
{
    xmlUnlinkNode(element);
    xmlFreeNode(element);
}

/* The order of calculation names cells that may be gone, and formulas on other sheets may refer to the new ones. */
static void ask_for_recalculation(Outline *outline)
{
    const char *chain = xlsx_related(outline->previous->relationships, "calcChain");
    if (chain) {
        g_hash_table_insert(outline->trees, (char *)chain, NULL);
        remove_element(child_with(outline->types, "PartName", arena_printf(outline->arena, "/%s", chain)));
        remove_element(child_with(outline->relationships, "Type",
                                  arena_printf(outline->arena, "%s/calcChain", outline->relations)));
    }
    xmlNode *calculation = tree_child(outline->workbook, "calcPr");
    if (calculation)
        xmlSetProp(calculation, BAD_CAST "fullCalcOnLoad", BAD_CAST "1");
}

static bool open_styles(Outline *outline, GError **error)
{
    Arena *arena = outline->arena;
    const char *part = outline->previous ? xlsx_related(outline->previous->relationships, "styles") : NULL;
    if (!part)
        declare_part(outline, "styles.xml", "styles");
    const char *empty =
        arena_printf(arena, "<styleSheet xmlns='%s'>%s</styleSheet>", outline_namespace(outline), plain_styles);
    outline->styles =
        open_part(outline, part ? part : arena_printf(arena, "%sstyles.xml", outline->folder), empty, error);
    return outline->styles;
}

Outline *outline_open(Arena *arena, const Xlsx *previous, GError **error)
{
    Outline *outline = ARENA_NEW(arena, Outline);
    const char *main = previous ? previous->workbook : "xl/workbook.xml", *slash = strrchr(main, '/');
    *outline = (Outline){.arena = arena,
                         .previous = previous,
                         .folder = arena_strndup(arena, main, slash ? (size_t)(slash + 1 - main) : 0),
                         .trees = arena_map(arena, g_str_hash, g_str_equal)};
    if (!open_part(outline, "_rels/.rels", package_relationships, error) ||
        !(outline->types = open_part(outline, "[Content_Types].xml", empty_types, error)) ||
        !(outline->workbook = open_part(outline, main, empty_workbook, error)) ||
        !(outline->relationships =
              open_part(outline, xlsx_relationships_part(arena, main), empty_relationships, error)))
        return NULL;
    const xmlNs *space = outline->workbook->ns;
    bool strict = space && g_str_has_prefix((const char *)space->href, STRICT);
    outline->relations = strict ? STRICT "officeDocument/relationships" : RELATIONS;
    if (previous)
        ask_for_recalculation(outline);
    return open_styles(outline, error) ? outline : NULL;
}

const char *outline_namespace(const Outline *outline)
{
    return g_str_has_prefix(outline->relations, STRICT) ? STRICT "spreadsheetml/main"
                                                        : OPEN_XML "spreadsheetml/2006/main";
}

const char *outline_add_sheet(Outline *outline, const char *name)
{
    const char *target, *part;
    guint number = outline->previous ? outline->previous->book.sheets->len : 0;
    do {
        target = arena_printf(outline->arena, "worksheets/sheet%u.xml", ++number);
        part = arena_printf(outline->arena, "%s%s", outline->folder, target);
    } while (outline->previous && part_find(outline->previous->parts, part));

    xmlNode *sheets = child_or_new(outline->workbook, "sheets");
    const char *id = next_number(outline, sheets, "sheetId", 1);
    xmlNode *sheet = add_element(sheets, "sheet", (const char *[]){"name", name, "sheetId", id, NULL});
    xmlNs *space = xmlSearchNsByHref(sheet->doc, sheet, BAD_CAST outline->relations);
    xmlSetNsProp(sheet, space ? space : xmlNewNs(sheet, BAD_CAST outline->relations, BAD_CAST "r"), BAD_CAST "id",
                 BAD_CAST declare_part(outline, target, "worksheet"));
    return part;
}

static void recount(Outline *outline, xmlNode *list)
{
    xmlSetProp(list, BAD_CAST "count", BAD_CAST arena_printf(outline->arena, "%lu", xmlChildElementCount(list)));
}

static const char *format_id(Outline *outline, const char *code)
{
    xmlNode *formats = tree_child(outline->styles, "numFmts");
    if (!formats) {
        formats = add_element(outline->styles, "numFmts", NULL);
        if (outline->styles->children != formats)
            xmlAddPrevSibling(outline->styles->children, formats);
    }
    xmlNode *format = child_with(formats, "formatCode", code);
    if (format && tree_attribute(format, "numFmtId"))
        return tree_attribute(format, "numFmtId");
    const char *id = next_number(outline, formats, "numFmtId", FIRST_OWN_FORMAT);
    add_element(formats, "numFmt", (const char *[]){"numFmtId", id, "formatCode", code, NULL});
    recount(outline, formats);
    return id;
}

guint outline_style(Outline *outline, const char *code)
{
    const char *id = strcmp(code, "@") == 0 ? "49" : format_id(outline, code);
    const char *attributes[] = {"numFmtId",          id,  "fontId", "0", "fillId", "0", "borderId", "0",
                                "applyNumberFormat", "1", NULL};
    xmlNode *styles = child_or_new(outline->styles, "cellXfs");
    if (!xmlFirstElementChild(styles))
        add_element(styles, "xf", NULL); /* for the cells that name no style */
    guint index = 0;
    for (xmlNode *style = xmlFirstElementChild(styles); style; style = xmlNextElementSibling(style), index++) {
        bool same = !style->children;
        for (const char *const *pair = attributes; *pair && same; pair += 2)
            same = g_strcmp0(tree_attribute(style, pair[0]), pair[1]) == 0;
        if (same)
            return index;
    }
    add_element(styles, "xf", attributes);
    recount(outline, styles);
    return index;
}

GHashTable *outline_parts(Outline *outline)
{
    GHashTable *parts = arena_map(outline->arena, g_str_hash, g_str_equal);
    GHashTableIter trees;
    g_hash_table_iter_init(&trees, outline->trees);
    for (void *name, *root; g_hash_table_iter_next(&trees, &name, &root);) {
        xmlChar *text = NULL;
        int size;
        if (root)
            xmlDocDumpMemoryEnc(((xmlNode *)root)->doc, &text, &size, "UTF-8");
        g_hash_table_insert(parts, name, arena_strdup(outline->arena, (char *)text));
        xmlFree(text);
    }
    return parts;
}
