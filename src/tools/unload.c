/* OdiSqlUnload */
#include "base/convert/moment.h"
#include "formats/csv.h"
#include "formats/xml/escape.h"
#include "km/moment.h"
#include "project/server.h"
#include "sql/script.h"
#include "tools/files/drafts.h"
#include "tools/files/text_out.h"

#define DEFAULT_DATE_FORMAT "yyyy/MM/dd HH:mm:ss"

enum { WIDEST_FIELD = 1 << 20 };

typedef enum { FORMAT_VARIABLE, FORMAT_FIXED, FORMAT_XML } FileFormat;
static const char *const file_formats[] = {"VARIABLE", "FIXED", "XML", NULL};

typedef struct {
    GString *rows;
    GString *value;

} Printed;

typedef struct {
    ToolCall *call;
    FileFormat format;
    const char *field_separator;
    const char *row_separator;
    const char *date_format;
    Encoder *encoder;
    Drafts *drafts;

    const GPtrArray *columns;
    size_t *widths;   /* fixed */
    GPtrArray *tags;  /* XML */
    Printed *printed; /* one for each worker */
} Unload;

/* The separator for whose sake the text needs quotes, or NULL. ODI never quotes, so Weir does only where it must. */
static const char *clash_in(const Unload *unload, Text text)
{
    /* A single column is a line that the query has put together itself. */
    if (unload->columns->len == 1 || text.length == 0 || !*unload->field_separator)
        return NULL;
    const char *const marks[] = {unload->field_separator, unload->row_separator, "\n", "\r"};
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
        if (*marks[i] && memmem(text.data, text.length, marks[i], strlen(marks[i])))
            return marks[i];
    return text.data[0] == '"' ? unload->field_separator : NULL;
}

static bool refuse_value(const Unload *unload, guint index, Text text, const char *why, GError **error)
{
    g_autoptr(GString) shown = g_string_new(NULL);
    text_append_excerpt(shown, text);
    return fail(error, "column %s: %s %s", ((const Column *)unload->columns->pdata[index])->name, shown->str, why);
}

static bool print_fixed(const Unload *unload, GString *out, guint index, Text text, GError **error)
{
    size_t length = text_characters(text);
    if (length > unload->widths[index])
        return refuse_value(unload, index, text, "is wider than its field", error);
    if (memchr(text.data, '\n', text.length) || memchr(text.data, '\r', text.length))
        return refuse_value(unload, index, text, "has a line break, which would end the row", error);
    size_t blanks = unload->widths[index] - length;
    g_string_append_len(out, text.data, (gssize)text.length);
    g_string_set_size(out, out->len + blanks);
    memset(out->str + out->len - blanks, ' ', blanks);
    return true;
}

static bool print_field(const Unload *unload, GString *out, guint index, Text text, GError **error)
{
    if (unload->format == FORMAT_FIXED)
        return print_fixed(unload, out, index, text, error);
    if (unload->format == FORMAT_XML) {
        g_string_append_printf(out, "<%s>", (const char *)unload->tags->pdata[index]);
        if (!escape_append(out, text, ESCAPE_TEXT))
            return refuse_value(unload, index, text, "has a character that XML cannot hold", error);
        g_string_append_printf(out, "</%s>", (const char *)unload->tags->pdata[index]);
        return true;
    }
    if (index > 0)
        g_string_append(out, unload->field_separator);
    const char *clash = clash_in(unload, text);
    if (clash)
        csv_append_field(out, text, clash, '"');
    else
        g_string_append_len(out, text.data, (gssize)text.length);
    return true;
}

static bool print_row(const Unload *unload, Printed *printed, const Batch *batch, size_t row,
                      const Text *const *misfits, GError **error)
{
    bool is_xml = unload->format == FORMAT_XML;
    g_string_append(printed->rows, is_xml ? "<RECORD>" : "");
    for (guint index = 0; index < batch->width; index++) {
        const Vector *vector = &batch->vectors[index];
        GString *value = g_string_truncate(printed->value, 0);
        const Text *misfit = misfits ? misfits[row * batch->width + index] : NULL;
        if (!vector_is_null(vector, row) && type_is_dated(vector->type))
            moment_append(value, moment_micros(vector, row), unload->date_format, NULL);
        else if (!vector_is_null(vector, row))
            value_append_text(value, vector, row);
        else if (misfit)
            text_append(value, *misfit);
        else if (is_xml)
            continue;
        if (!print_field(unload, printed->rows, index, (Text){value->str, value->len}, error))
            return false;
    }
    g_string_append(printed->rows, is_xml ? "</RECORD>" : "");
    g_string_append(printed->rows, unload->row_separator);
    return true;
}

static bool print_batch(void *data, int worker, const Batch *batch, GError **error)
{
    const Unload *unload = data;
    Printed *printed = &unload->printed[worker];
    g_string_truncate(printed->rows, 0);
    g_autofree const Text **misfits = batch_misfit_cells(batch);
    for (size_t row = 0; row < batch->rows; row++)
        if (!print_row(unload, printed, batch, row, misfits, error))
            return false;
    return true;
}

static bool put(const Unload *unload, const GString *text, GError **error)
{
    Text bytes;
    return text->len == 0 || (encoder_run(unload->encoder, (Text){text->str, text->len}, &bytes, error) &&
                              draft_write(unload->drafts, bytes.data, bytes.length, error));
}

static bool write_batch(void *data, int worker, const Batch *batch, GError **error)
{
    const Unload *unload = data;
    unload->call->rows += (int64_t)batch->rows;
    return put(unload, unload->printed[worker].rows, error);
}

/* The most characters that a value can take; 0 where the type does not say. */
static size_t natural_width(const Unload *unload, Type type)
{
    static const size_t widths[TYPE_KIND_COUNT] = {
        [TYPE_BOOLEAN] = 5, [TYPE_SMALLINT] = 6, [TYPE_INTEGER] = 11, [TYPE_BIGINT] = 20,
        [TYPE_REAL] = 22,   [TYPE_DOUBLE] = 25,  [TYPE_TIME] = 15,    [TYPE_UUID] = 36,
    };
    if (type_is_dated(type)) {
        /* A Wednesday in September has the longest names, and this moment two digits in each number. */
        GString *longest = arena_string(unload->call->arena);
        moment_append(longest, (days_from_civil(2000, 9, 27) + 1) * MICROS_PER_DAY - 1, unload->date_format, NULL);
        return text_characters(text_from(longest->str));
    }
    if (type.kind == TYPE_DECIMAL && type.size)
        return (size_t)MAX(type.size, type.scale + 1) + 1 + (type.scale > 0);
    return type.kind == TYPE_TEXT ? (size_t)type.size : widths[type.kind];
}

static bool find_widths(Unload *unload, GError **error)
{
    ToolCall *call = unload->call;
    const char *given = tool_given(call, "WIDTHS");
    g_auto(GStrv) numbers = g_strsplit(given ? given : "", ",", -1);
    if (given && g_strv_length(numbers) != unload->columns->len)
        return fail_at(error, call->place, "-WIDTHS needs a number for each of the %u columns", unload->columns->len);
    unload->widths = arena_alloc(call->arena, unload->columns->len * sizeof(size_t));
    EACH(const Column, column, unload->columns) {
        guint64 width = natural_width(unload, column->type);
        if (given && !g_ascii_string_to_unsigned(g_strstrip(numbers[column_index]), 10, 1, WIDEST_FIELD, &width, NULL))
            return fail_at(error, call->place, "-WIDTHS has numbers from 1 to %d, not \"%s\"", WIDEST_FIELD,
                           numbers[column_index]);
        if (!width) {
            fail(error, "the type of column %s tells no width", column->name);
            return error_hint(error, "give the width of each column, as in -WIDTHS=10,30,8");
        }
        unload->widths[column_index] = width;
    }
    return true;
}

static bool write_opening(Unload *unload, GError **error)
{
    Arena *arena = unload->call->arena;
    GString *out = arena_string(arena);
    if (unload->format == FORMAT_FIXED && !find_widths(unload, error))
        return false;
    if (unload->format == FORMAT_XML) {
        unload->tags = arena_list(arena);
        EACH(const Column, column, unload->columns)
            list_add(unload->tags, escape_name(arena, column->name));
        g_string_printf(out, "<?xml version=\"1.0\" encoding=\"%1$s\"?>%2$s<TABLE>%2$s", encoder_name(unload->encoder),
                        unload->row_separator);
    } else if (tool_flag(unload->call, "HEADER", false)) {
        EACH(const Column, column, unload->columns)
            if (!print_field(unload, out, column_index, text_from(column->name), error))
                return false;
        g_string_append(out, unload->row_separator);
    }
    return put(unload, out, error);
}

static bool write_rows(Unload *unload, Source *source, GError **error)
{
    Arena *arena = unload->call->arena;
    unload->columns = source->columns;
    unload->printed = arena_alloc(arena, source->workers * sizeof(Printed));
    for (int i = 0; i < source->workers; i++)
        unload->printed[i] = (Printed){arena_string(arena), arena_string(arena)};
    GString *closing = arena_string(arena);
    if (unload->format == FORMAT_XML)
        g_string_printf(closing, "</TABLE>%s", unload->row_separator);
    return write_opening(unload, error) && source_drain(source, print_batch, write_batch, unload, error) &&
           put(unload, closing, error);
}

/* ODI's way to name a server; a JDBC URL of an engine that Weir has a driver for stands for that driver's. */
static const Server *server_by_url(const ToolCall *call, const char *url, GError **error)
{
    Project *project = call->compiler->project;
    const Server *parsed =
        server_from_url(call->arena, "of -URL", url + (g_str_has_prefix(url, "jdbc:") ? strlen("jdbc:") : 0),
                        project_folder(project), error);
    if (!parsed)
        return NULL;
    Server *server = ARENA_COPY(call->arena, Server, parsed);
    if (tool_given(call, "USER"))
        server->user = tool_given(call, "USER");
    if (tool_given(call, "PASS") && !(server->password = tool_password(call, "PASS", error)))
        return NULL;
    return server;
}

static const Server *server_of(const ToolCall *call, GError **error)
{
    const char *logical = tool_given(call, "LSCHEMA");
    if (!logical && tool_given(call, "URL"))
        return server_by_url(call, tool_given(call, "URL"), error);
    const Schema *schema = logical ? tool_schema(call, logical, error) : call->schema;
    if (!schema && !logical)
        fail_at(error, call->place, "%s needs -LSCHEMA or -URL", call->tool->name);
    return schema ? schema->server : NULL;
}

static const char *query_of(const ToolCall *call, const Server *server, GError **error)
{
    const char *sql = tool_given(call, "QUERY");
    const char *file = tool_given(call, "QUERY_FILE");
    if (!sql == !file || !server->technology) {
        fail_at(error, call->place, "%s needs %s", call->tool->name,
                server->technology ? "either a query or -QUERY_FILE" : "a server with SQL");
        return NULL;
    }
    g_autofree char *path = file ? g_canonicalize_filename(file, project_folder(call->compiler->project)) : NULL;
    g_autofree char *content = NULL;
    if (file && !g_file_get_contents(path, &content, NULL, error))
        return NULL;
    const Dialect *dialect = dialect_of(server, error);
    sql = file ? arena_strdup(call->arena, content) : sql;
    sql = dialect ? script_with_variables(call->arena, dialect, sql, call->compiler->environment, call->place, error)
                  : NULL;
    const GPtrArray *statements =
        sql ? script_statements(call->arena, dialect, template_unprotect(call->arena, sql)) : NULL;
    if (statements && statements->len != 1)
        fail_at(error, call->place, "%s takes one query, not %u statements", call->tool->name, statements->len);
    return list_length(statements) == 1 ? statements->pdata[0] : NULL;
}

static bool read_options(Unload *unload, GError **error)
{
    ToolCall *call = unload->call;
    const char *date_format = tool_given(call, "DATE_FORMAT");
    unload->date_format = date_format ? date_format : DEFAULT_DATE_FORMAT;
    unload->format = tool_choice(call, "FILE_FORMAT", FORMAT_VARIABLE);
    return moment_append(arena_string(call->arena), 0, unload->date_format, error) &&
           (unload->field_separator = separator_of(call, "FIELD_SEP", ",", error)) &&
           (unload->row_separator = separator_of(call, "ROW_SEP", "\r\n", error)) &&
           (unload->encoder = encoder_new(call, error));
}

static bool unload_query(Unload *unload, Connection *connection, const char *sql, GError **error)
{
    /* Only running a statement tells whether it gives rows, and by then it has made its changes. */
    if (g_regex_match_simple("(?s)\\A(\\s+|--[^\\n]*|/\\*.*?\\*/)*+"
                             "(insert|update|delete|merge|replace|truncate|create|alter|drop)\\b",
                             sql, G_REGEX_CASELESS, 0)) {
        fail_at(error, unload->call->place, "the statement is no query");
        return error_hint(error, "change the database in a procedure's task");
    }
    g_autoptr(Source) source = connection_query(connection, &(QueryRequest){.sql = sql}, error);
    if (source && source->columns->len == 0)
        return fail_at(error, unload->call->place, "the statement has run, but is no query");
    return source && write_rows(unload, source, error);
}

static bool run(ToolCall *call, GError **error)
{
    g_autoptr(Drafts) drafts = drafts_new(call);
    Unload unload = {.call = call, .drafts = drafts};
    const char *logical = tool_given(call, "TGT_LSCHEMA");
    const char *path = tool_path_in(call, logical, tool_given(call, "FILE"), error);
    const Server *server = path && read_options(&unload, error) ? server_of(call, error) : NULL;
    const char *sql = server ? query_of(call, server, error) : NULL;
    if (!sql || !draft_begin(drafts, path, error))
        return false;
    /* Not the pool's: the server may be this call's own, and the SQL is the user's. */
    g_autoptr(Connection) connection = connection_open(server, OPEN_EXISTING, call->cancel, error);
    return connection && unload_query(&unload, connection, sql, error) && draft_end(drafts, NULL, error) &&
           drafts_commit(drafts, error);
}

const Tool tool_sql_unload = {
    .name = "OdiSqlUnload",
    .summary = "Write the rows of a query to a file",
    .parameters =
        (const ToolParameter[]){
            {.name = "FILE", .required = true},
            {.name = "TGT_LSCHEMA"},
            FOLDER_PARAMETERS,
            {.name = "URL"},
            {.name = "USER"},
            {.name = "PASS"},
            {.name = "QUERY", .body = true, .raw = true},
            {.name = "QUERY_FILE"},
            {.name = "FILE_FORMAT", .kind = PARAMETER_CHOICE, .choices = file_formats},
            {.name = "HEADER", .kind = PARAMETER_FLAG},
            {.name = "WIDTHS"},
            {.name = "FIELD_SEP"},
            {.name = "XFIELD_SEP"},
            {.name = "ROW_SEP"},
            {.name = "XROW_SEP"},
            {.name = "DATE_FORMAT"},
            {.name = "CHARSET_ENCODING"},
            /* These three are taken from ODI's commands, and change nothing. */
            {.name = "DRIVER"},
            {.name = "XML_CHARSET_ENCODING"},
            {.name = "FETCH_SIZE", .kind = PARAMETER_INTEGER},
            {0},
        },
    .run = run,
};
