#include "run/copy.h"
#include "cli/monitor.h"
#include "project/overlay.h"
#include "run/mapping.h"

static gboolean json;
static char *extension, *key;
static char *integration, *on_new_column, *max_errors;
static char *encoding, *delimiter, *quote, *decimal, *date_format, *skip, *header, *null, *sheet;
static gboolean allow_empty, delete_missing;

static void put_option(Arena *arena, Node *map, const char *name, const char *value)
{
    if (value)
        node_put(map, name, node_new(arena, NODE_SCALAR, value));
}

static const Node *reading_options(Arena *arena)
{
    Node *options = node_new(arena, NODE_MAP, NULL);
    put_option(arena, options, "encoding", encoding);
    put_option(arena, options, "delimiter", delimiter);
    put_option(arena, options, "quote", quote);
    put_option(arena, options, "decimal", decimal);
    put_option(arena, options, "date_format", date_format);
    put_option(arena, options, "skip", skip);
    put_option(arena, options, "header", header);
    put_option(arena, options, "null", null);
    put_option(arena, options, "sheet", sheet);
    return options;
}

static const Node *loading_options(Arena *arena)
{
    Node *options = node_new(arena, NODE_MAP, NULL);
    put_option(arena, options, "integration", integration ? integration : key ? "incremental" : NULL);
    put_option(arena, options, "on_new_column", on_new_column);
    put_option(arena, options, "max_errors", max_errors);
    put_option(arena, options, "allow_empty", allow_empty ? "true" : NULL);
    put_option(arena, options, "delete_missing", delete_missing ? "true" : NULL);
    if (!key)
        return options;
    Node *columns = node_put(options, "update_key", node_new(arena, NODE_LIST, NULL));
    g_auto(GStrv) names = g_strsplit(key, ",", -1);
    for (char **name = names; *name; name++)
        put_option(arena, columns, NULL, g_strstrip(*name));
    return options;
}

static bool run_one(Step *step, void *mapping, GError **error)
{
    return mapping_run(step, mapping, error);
}

static bool start(const SessionOptions *options, void *data, Summary *summary, GError **error)
{
    const GPtrArray *mappings = data;
    Document *first = mappings->pdata[0];
    if (mappings->len == 1)
        return session_run_work(options, first->name, run_one, first, summary, error);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    EACH(const Document, mapping, mappings)
        list_add(names, mapping->name);
    return session_run(options, names, summary, error);
}

static bool run(Call *call, GError **error)
{

    Copy copy = {call_word(call, 0), call_word(call, 1), call->folder, .extension = extension};
    g_autoptr(Repository) unlogged = NULL;
    if (!call_project_or_none(call, &unlogged, error))
        return false;
    copy.reading = reading_options(project_arena(call->project));
    copy.loading = loading_options(project_arena(call->project));
    Compiler compiler = {.project = call->project, .context = call->context, .catalog = call_catalog(call)};
    GPtrArray *mappings = copy_prepare(&compiler, &copy, error);
    SessionOptions options = {.repository = unlogged, .pool = call_pool(call)};
    return mappings && monitor_session(call, options, json, start, mappings, error);
}

const Command command_copy = {
    .usage = "FROM TO",
    .summary = "Copy a file or a table; needs no project",
    .details = "Each side is a file (a known extension, or a /), URL#TABLE, or SCHEMA.DATASTORE of a project.\n"
               "A missing target is created; one that exists needs --integration. All sheets of a workbook, or\n"
               "all tables that match a pattern, can be copied to FOLDER/, 'SCHEMA.*' or 'URL#*'.\n"
               "Options for a file apply to the source, or to the target where the source has no use for them.",
    .example = "weir copy orders.csv duckdb:dw.duckdb#orders\n"
               "weir copy postgresql://etl@db/crm#customer dw.customer --integration incremental --key id\n"
               "weir copy book.xlsx sheets/ --format tsv\n"
               "weir copy 'sqlite:shop.db#*' 'postgresql://etl@db/shop#*'",
    .min_arguments = 2,
    .max_arguments = 2,
    .options =
        (const GOptionEntry[]){
            {"integration", 0, 0, G_OPTION_ARG_STRING, &integration, "append, replace or incremental", "HOW"},
            {"key", 0, 0, G_OPTION_ARG_STRING, &key, "The update key, and a new target's primary key", "A,B"},
            {"on-new-column", 0, 0, G_OPTION_ARG_STRING, &on_new_column, "fail (default), add or ignore", "WHAT"},
            {"max-errors", 0, 0, G_OPTION_ARG_STRING, &max_errors, "Rejects allowed: a count, 5% or unlimited", "N"},
            {"delete-missing", 0, 0, G_OPTION_ARG_NONE, &delete_missing, "Delete rows whose key the source lacks",
             NULL},
            {"allow-empty", 0, 0, G_OPTION_ARG_NONE, &allow_empty, "Let an empty source empty the target", NULL},
            {"format", 0, 0, G_OPTION_ARG_STRING, &extension, "For a folder: csv (default), tsv, parquet, ...", "KIND"},
            {"encoding", 0, 0, G_OPTION_ARG_STRING, &encoding, "The file's encoding", "NAME"},
            {"delimiter", 0, 0, G_OPTION_ARG_STRING, &delimiter, "Its delimiter", "TEXT"},
            {"quote", 0, 0, G_OPTION_ARG_STRING, &quote, "Its quote character", "TEXT"},
            {"decimal", 0, 0, G_OPTION_ARG_STRING, &decimal, "Its decimal mark", "MARK"},
            {"date-format", 0, 0, G_OPTION_ARG_STRING, &date_format, "How it writes dates: DD/MM/YYYY", "MASK"},
            {"null", 0, 0, G_OPTION_ARG_STRING, &null, "What it writes for NULL", "TEXT"},
            {"header", 0, 0, G_OPTION_ARG_STRING, &header, "Whether it has a header", "yes|no"},
            {"skip", 0, 0, G_OPTION_ARG_STRING, &skip, "Lines to skip at its start", "N"},
            {"sheet", 0, 0, G_OPTION_ARG_STRING, &sheet, "Its sheet, if it is a workbook", "NAME"},
            {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print the session's result as one JSON object", NULL},
            {0},
        },
    .run = run,
};
