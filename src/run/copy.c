#include "run/copy.h"

#include "base/names.h"
#include "formats/format.h"
#include "project/datastore.h"
#include "project/overlay.h"
#include "project/server.h"
#include "run/datastores.h"

typedef enum { SIDE_URL, SIDE_XML, SIDE_FILE, SIDE_FOLDER, SIDE_DATASTORE } SideKind;

typedef struct {
    SideKind kind;
    const char *text; /* as it was typed */
    const Schema *schema;
    const char *name;  /* a datastore or a pattern; NULL for a folder */
    const char *file;  /* SIDE_FILE: its name in the schema's folder, */
    const char *sheet; /* and this or NULL */
} Side;

typedef struct {
    Arena *arena;
    const Compiler *compiler;
    const Copy *copy;
    Side from, to;
    GPtrArray *mappings;
    GPtrArray *loaded; /* the targets' names so far */
} Copier;

static bool is_xml(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && name_equal(dot, ".xml");
}

/* What stands before the last #, where that is a file with several tables; else the whole text. */
static char *path_of(const char *text)
{
    const char *mark = strrchr(text, '#');
    g_autofree char *before = mark && !strchr(mark, '/') ? g_strndup(text, mark - text) : NULL;
    const Format *format = before ? format_of_path(before) : NULL;
    return g_strdup(before && (is_xml(before) || (format && format->parts)) ? before : text);
}

static SideKind kind_of(const char *text, const char *folder)
{
    if (url_has_scheme(text) || strstr(text, "://"))
        return SIDE_URL;
    g_autofree char *path = path_of(text);
    g_autofree char *absolute = g_canonicalize_filename(path, folder);
    if (is_xml(path))
        return SIDE_XML;
    bool is_path = strchr(path, '/') || g_str_equal(path, ".") || g_str_equal(path, "..");
    if (g_str_has_suffix(path, "/") || (is_path && g_file_test(absolute, G_FILE_TEST_IS_DIR)))
        return SIDE_FOLDER;
    return is_path || format_of_path(path) ? SIDE_FILE : SIDE_DATASTORE;
}

static const Schema *put_url(const Copier *copier, const Side *side, const char *url, const char *name, GError **error)
{
    const char *logical = side == &copier->from ? "source" : "target";
    return project_put_url(copier->compiler->project, logical, url, name, copier->copy->folder, error);
}

static bool read_url(const Copier *copier, Side *side, GError **error)
{
    const char *mark = strrchr(side->text, '#');
    if (!mark || !mark[1] || strchr(mark, '@')) {
        fail_at(error, NOWHERE, "the URL names no table");
        return error_hint(error,
                          "add it behind a #, as in duckdb:dw.duckdb#orders or postgresql://host/db#sales.orders");
    }
    const char *dot = strchr(mark, '.');
    side->name = dot ? dot + 1 : mark + 1;
    side->schema = put_url(copier, side, arena_strndup(copier->arena, side->text, mark - side->text),
                           dot ? arena_strndup(copier->arena, mark + 1, dot - mark - 1) : NULL, error);
    return side->schema != NULL;
}

static bool read_path(const Copier *copier, Side *side, GError **error)
{
    Arena *arena = copier->arena;
    g_autofree char *path = path_of(side->text);
    const char *part = side->text[strlen(path)] ? side->text + strlen(path) + 1 : NULL;
    g_autofree char *absolute = g_canonicalize_filename(path, copier->copy->folder);
    g_autofree char *folder = side->kind == SIDE_FILE ? g_path_get_dirname(absolute) : g_strdup(absolute);
    if (side->kind == SIDE_FILE) {
        side->file = arena_own(arena, g_path_get_basename(absolute), g_free);
        side->name = side->file;
        side->sheet = part;
    } else if (side->kind == SIDE_XML) {
        side->name = part ? part : "*";
    }
    side->schema = put_url(copier, side, arena_printf(arena, "%s:%s", side->kind == SIDE_XML ? "xml" : "file", folder),
                           NULL, error);
    return side->schema != NULL;
}

static bool read_datastore(const Copier *copier, Side *side, GError **error)
{
    const char *dot = strchr(side->text, '.');
    const char *logical = dot && dot[1] ? arena_strndup(copier->arena, side->text, dot - side->text) : NULL;
    if (!project_logical_schemas(copier->compiler->project, copier->compiler->context)->len) {
        fail_at(error, NOWHERE, "%s is neither a file nor URL#TABLE, and there is no weir.yaml here or above",
                side->text);
        return error_hint(
            error, "a file has a known extension or a /, as in ./%s; a table is written as in sqlite:shop.db#orders",
            side->text);
    }
    if (logical) {
        side->name = dot + 1;
        side->schema = project_schema(copier->compiler->project, copier->compiler->context, logical, NOWHERE, error);
    } else {
        fail_at(error, NOWHERE, "%s is neither a file, nor URL#TABLE, nor SCHEMA.DATASTORE", side->text);
    }
    if (!side->schema && g_file_test(side->text, G_FILE_TEST_EXISTS))
        error_hint(error, "for the file or folder of that name, write ./%s", side->text);
    return side->schema != NULL;
}

static bool read_side(const Copier *copier, const char *text, Side *side, GError **error)
{
    *side = (Side){kind_of(text, copier->copy->folder), .text = arena_strdup(copier->arena, text)};
    if (side->kind == SIDE_URL)
        return read_url(copier, side, error);
    /* As a plain file, a database would be read or overwritten as text. */
    if (strpbrk(text, "/#") &&
        g_regex_match_simple("\\.(duckdb|ddb|db|sqlite3?)(#[^/]*)?$", text, G_REGEX_CASELESS, 0)) {
        fail_at(error, NOWHERE, "%s looks like a database, and lacks its scheme", text);
        return error_hint(error, "write duckdb:PATH#TABLE or sqlite:PATH#TABLE");
    }
    return side->kind == SIDE_DATASTORE ? read_datastore(copier, side, error) : read_path(copier, side, error);
}

/* The side's model, as a copy that the project now uses in its place. */
static Table *own_model(const Copier *copier, const Side *side)
{
    Project *project = copier->compiler->project;
    const Table *model = project_datastore(project, side->schema->logical, side->name);
    Table *table = model ? table_copy(copier->arena, model) : table_new(copier->arena, side->name);
    if (side->file)
        table->file = (FileOptions){.path = side->file, .sheet = side->sheet};
    project_put_datastore(project, side->schema->logical, table);
    return table;
}

/* Of a side that is one file; else NULL. */
static const Format *format_of_side(const Copier *copier, const Side *side)
{
    const Table *model = project_datastore(copier->compiler->project, side->schema->logical, side->name);
    const char *path = side->file ? side->file : model ? model->file.path : NULL;
    const Format *format = path ? format_of_path(path) : NULL;
    return format || !side->file ? format : &format_delimited;
}

static bool source_heeds(const Copier *copier, const Side *from, const char *option)
{
    if (from->schema->server->technology)
        return false;
    if (from->schema->server->path && is_xml(from->schema->server->path))
        return g_str_equal(option, "decimal") || g_str_equal(option, "date_format");
    const Format *format = format_of_side(copier, from);
    return !format || g_strv_contains(format->options, option);
}

static bool fail_option(const Side *from, const char *option, GError **error)
{
    g_autofree char *flag = g_strdelimit(g_strdup(option), "_", '-');
    fail_at(error, NOWHERE, "--%s does not apply to %s", flag, from->name);
    if (g_str_equal(option, "sheet"))
        return error_hint(error,
                          "it names the sheet to read; name the sheet to write behind the target: book.xlsx#NAME");
    return false;
}

/* An option that the source has no use for says how to write a delimited target. */
static bool describe_files(const Copier *copier, const Side *from, const Side *to, GError **error)
{
    Node *reading = node_new(copier->arena, NODE_MAP, NULL), *writing = node_new(copier->arena, NODE_MAP, NULL);
    bool writes_text = to->file && format_of_side(copier, to) == &format_delimited;
    EACH(const Node, option, copier->copy->reading->items) {
        if (source_heeds(copier, from, option->key))
            list_add(reading->items, option);
        else if (writes_text && g_strv_contains(format_delimited.options, option->key) &&
                 !g_str_equal(option->key, "skip"))
            list_add(writing->items, option);
        else
            return fail_option(from, option->key, error);
    }
    g_autoptr(Problems) problems = problems_new();
    if (from->file || reading->items->len)
        file_options_read(&own_model(copier, from)->file, reading, problems);
    if (to->file)
        file_options_read(&own_model(copier, to)->file, writing, problems);
    return problems_check(problems, error);
}

static const char *label_of(const Copier *copier, const Side *side)
{
    return side->kind == SIDE_DATASTORE ? arena_printf(copier->arena, "%s.%s", side->schema->logical, side->name)
                                        : side->name;
}

static bool find_table(const Copier *copier, const Side *side, const Table **found, GError **error)
{
    const Compiler *compiler = copier->compiler;
    const Table *model = project_datastore(compiler->project, side->schema->logical, side->name);
    return compiler->catalog->table(compiler->catalog, side->schema, side->name, model, found, error);
}

/* Sets *key to the source's primary key, or NULL. A document's key is a position, which the next document has too. */
static bool find_source_key(const Copier *copier, const Side *from, const Key **key, GError **error)
{
    const Table *model = project_datastore(copier->compiler->project, from->schema->logical, from->name);
    const Table *stored = NULL;
    if (!from->file && !find_table(copier, from, &stored, error))
        return false;
    const Table *keyed = model && model->primary_key ? model : stored;
    *key = keyed && !(stored && stored->in_document) ? keyed->primary_key : NULL;
    return true;
}

/* Gives a target that will be created the key that was asked for, or else its source's. */
static bool describe_new_target(const Copier *copier, const Side *from, const Side *to, GError **error)
{
    if (!to->schema->server->technology || project_datastore(copier->compiler->project, to->schema->logical, to->name))
        return true;
    const Node *asked = node_get(copier->copy->loading, "update_key");
    const Key *inherited = NULL;
    if (!asked && !find_source_key(copier, from, &inherited, error))
        return false;
    Key *key = key_new(copier->arena, "primary_key");
    EACH(const Node, column, asked ? asked->items : NULL)
        list_add(key->columns, column->text);
    if (inherited)
        list_add_all(key->columns, inherited->columns);
    if (key->columns->len)
        own_model(copier, to)->primary_key = key;
    return true;
}

static bool target_exists(const Copier *copier, const Side *to, bool *exists, GError **error)
{
    /* A whole file is not opened: it may be empty, or of another shape, and about to be replaced. */
    if (to->file && !to->sheet) {
        *exists =
            g_file_test(arena_printf(copier->arena, "%s/%s", to->schema->server->path, to->file), G_FILE_TEST_EXISTS);
        return true;
    }
    /* A document's schema shows its tables before it is there. */
    if (to->schema->server->path && is_xml(to->schema->server->path) &&
        !g_file_test(to->schema->server->path, G_FILE_TEST_EXISTS))
        return true;
    const Table *found = NULL;
    g_autoptr(GError) cause = NULL;
    find_table(copier, to, &found, &cause);
    *exists = found != NULL;
    if (!cause || g_error_matches(cause, WEIR_ERROR, ERROR_ABSENT))
        return true;
    g_propagate_error(error, g_steal_pointer(&cause));
    return false;
}

static bool describe_target(const Copier *copier, const Side *from, const Side *to, GError **error)
{
    bool exists = false;
    if (!target_exists(copier, to, &exists, error))
        return false;
    if (!exists)
        return describe_new_target(copier, from, to, error);
    if (node_get(copier->copy->loading, "integration"))
        return true;
    fail_at(error, NOWHERE, "%s exists already", label_of(copier, to));
    return error_hint(error, "say what becomes of its rows: --integration append, replace or incremental");
}

static void put_text(Arena *arena, Node *map, const char *key, const char *text)
{
    if (!node_get(map, key))
        node_put(map, key, node_new(arena, NODE_SCALAR, text));
}

static const Node *mapping_of(const Copier *copier, const Side *from, const Side *to)
{
    Arena *arena = copier->arena;
    Node *root = node_new(arena, NODE_MAP, NULL);
    Node *components = node_put(root, "components", node_new(arena, NODE_MAP, NULL));
    Node *source = node_put(components, "source", node_new(arena, NODE_MAP, NULL));
    put_text(arena, source, "source", arena_printf(arena, "%s.%s", from->schema->logical, from->name));
    Node *target = node_put(components, "target", node_new(arena, NODE_MAP, NULL));
    put_text(arena, target, "target", arena_printf(arena, "%s.%s", to->schema->logical, to->name));
    put_text(arena, target, "from", "source");
    list_add_all(target->items, copier->copy->loading->items);
    put_text(arena, target, "integration", "append");
    put_text(arena, target, "on_new_column", "fail");
    return root;
}

static bool add_mapping(Copier *copier, const Side *from, const Side *to, GError **error)
{
    if (names_find(copier->loaded, to->name) >= 0)
        return fail_at(error, NOWHERE, "two of the tables would both be copied to %s", label_of(copier, to));
    list_add(copier->loaded, to->name);
    if (!describe_files(copier, from, to, error) || !describe_target(copier, from, to, error))
        return false;
    const char *name = arena_printf(copier->arena, "copy to %s", label_of(copier, to));
    list_add(copier->mappings,
             project_put_document(copier->compiler->project, DOCUMENT_MAPPING, name, mapping_of(copier, from, to)));
    return true;
}

/* Copies `from` to the table or file called `name` in the target's schema or folder. */
static bool add_named_mapping(Copier *copier, const Side *from, const char *name, GError **error)
{
    Side to = copier->to;
    to.name = name;
    if (to.kind == SIDE_FOLDER) {
        const char *extension = copier->copy->extension ? copier->copy->extension : "csv";
        to.file = to.name = g_strdelimit(arena_printf(copier->arena, "%s.%s", name, extension), "/*?", '_');
    }
    return add_mapping(copier, from, &to, error);
}

/* Without its extension, and without what a glob leaves open. */
static const char *stem_of(Arena *arena, const char *file)
{
    size_t length = MIN(format_stem_length(file), strcspn(file, "*?"));
    return length ? arena_strndup(arena, file, length) : "rows";
}

static bool add_each_part(Copier *copier, GError **error)
{
    Side from = copier->from;
    const Format *format = from.sheet || node_get(copier->copy->reading, "sheet") ? NULL : format_of_path(from.file);
    if (!format || !format->parts) {
        return add_named_mapping(copier, &from, from.sheet ? from.sheet : stem_of(copier->arena, from.file), error);
    }
    g_autofree char *path = g_build_filename(from.schema->server->path, from.file, NULL);
    const GPtrArray *sheets = format->parts(copier->arena, path, error);
    EACH(const char, sheet, sheets) {
        from.name = from.sheet = sheet;
        if (!add_named_mapping(copier, &from, sheet, error))
            return false;
    }
    return sheets != NULL;
}

static bool add_each_match(Copier *copier, GError **error)
{
    Side from = copier->from;
    const GPtrArray *names = datastores_matching(copier->arena, copier->compiler, from.schema, from.name, error);
    EACH(const char, name, names) {
        from.name = name;
        if (!add_named_mapping(copier, &from, name, error))
            return false;
    }
    return names != NULL;
}

static bool add_mappings(Copier *copier, GError **error)
{
    const Side *from = &copier->from;
    const Side *to = &copier->to;
    if (copier->copy->extension && to->kind != SIDE_FOLDER) {
        fail_at(error, NOWHERE, "--format applies only to a copy into a folder");
        return error_hint(error, "a file's extension gives its format; a folder's name ends with /");
    }
    if (copier->copy->extension && !format_of_path(arena_printf(copier->arena, "any.%s", copier->copy->extension))) {
        fail_at(error, NOWHERE, "unknown --format %s", copier->copy->extension);
        return error_hint(error, "write csv, tsv, json, jsonl, parquet or xlsx; a text format may end with .gz");
    }
    const char *path = from->schema->server->path;
    if (path && g_path_is_absolute(path) && !g_file_test(path, G_FILE_TEST_EXISTS))
        return fail(error, "%s is not there", path);
    if (to->kind == SIDE_FOLDER || g_str_equal(to->name, "*"))
        return from->file ? add_each_part(copier, error) : add_each_match(copier, error);
    if (from->file || (from->name && !strchr(from->name, '*')))
        return add_mapping(copier, from, to, error);
    fail_at(error, NOWHERE, "the source stands for several tables, and the target for one");
    return error_hint(error, "name one, as in doc.xml#person; or copy all, to FOLDER/, 'SCHEMA.*' or 'URL#*'");
}

GPtrArray *copy_prepare(const Compiler *compiler, const Copy *copy, GError **error)
{
    Arena *arena = project_arena(compiler->project);
    Copier copier = {arena, compiler, copy, .mappings = arena_list(arena), .loaded = arena_list(arena)};
    if (!read_side(&copier, copy->from, &copier.from, error) || !read_side(&copier, copy->to, &copier.to, error) ||
        !add_mappings(&copier, error))
        return NULL;
    if (copier.mappings->len)
        return copier.mappings;
    fail(error, "%s has no table to copy", copy->from);
    return NULL;
}
