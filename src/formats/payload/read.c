/* JSON and delimited bodies go through the syntax that reads such files, as a file of one chunk. */
#include "formats/payload/xml.h"

#include "formats/delimited/delimited.h"
#include "formats/json/records.h"

enum { FIRST_CAPACITY = 16 };

struct PayloadReader {
    FileSet files;
    const GPtrArray *columns;
    const Syntax *syntax; /* NULL for XML */
    const char *label;    /* from which the syntax takes the kind of file */
    PayloadRows rows;
    void *scratch;
    size_t scratch_capacity;
    TextFile *file; /* the latest body, which the rows point into */
    Arena *layout_memory;
};

static void forget_body(PayloadReader *reader)
{
    g_clear_pointer(&reader->file, text_file_free);
    g_clear_pointer(&reader->layout_memory, arena_free);
}

static void reader_clear(void *data)
{
    PayloadReader *reader = data;
    forget_body(reader);
    if (reader->scratch)
        reader->syntax->free_scratch(reader->scratch);
    batch_free(reader->rows.batch);
    g_free(reader->rows.records);
    g_free(reader->rows.origins);
}

PayloadReader *payload_reader_new(Arena *arena, const Table *table, const GPtrArray *columns)
{
    /* One short message is too little to guess from. */
    Table *plain = table_copy(arena, table);
    plain->file.header = table->file.header == HEADER_YES ? HEADER_YES : HEADER_NO;
    plain->file.delimiter = table->file.delimiter ? table->file.delimiter : ",";
    Payload payload = table->file.messages.payload;
    PayloadReader *reader = ARENA_NEW(arena, PayloadReader);
    *reader =
        (PayloadReader){{.table = plain},
                        columns,
                        payload == PAYLOAD_JSON        ? &json_syntax
                        : payload == PAYLOAD_DELIMITED ? &delimited_syntax
                                                       : NULL,
                        payload == PAYLOAD_JSON ? "body.json" : "body.csv",
                        .rows = {cells_batch_new(columns->len, FIRST_CAPACITY), g_new(Text, FIRST_CAPACITY), NULL}};
    if (reader->syntax && reader->syntax->has_origins)
        reader->rows.origins = g_malloc0_n(columns->len + 1, FIRST_CAPACITY);
    return arena_own(arena, reader, reader_clear);
}

bool payload_rows_reserve(PayloadRows *rows, size_t count, GError **error)
{
    if (count > PAYLOAD_MAX_RECORDS)
        return fail(error, "the message has more than %d records, which is the limit", PAYLOAD_MAX_RECORDS);
    if (count < rows->batch->capacity)
        return true;
    batch_reserve(rows->batch, count + 1);
    rows->records = g_renew(Text, rows->records, rows->batch->capacity);
    if (rows->origins)
        rows->origins = g_realloc_n(rows->origins, rows->batch->width + 1, rows->batch->capacity);
    return true;
}

static bool parse(PayloadReader *reader, Text body, GError **error)
{
    const Syntax *syntax = reader->syntax;
    PayloadRows *rows = &reader->rows;
    reader->layout_memory = arena_new();
    TextFile *file = reader->file = text_file_of(body, reader->label, &reader->files.table->file, error);
    FileLayout *layout =
        file ? syntax->open(reader->layout_memory, file, &reader->files, reader->columns, error) : NULL;
    if (!layout)
        return false;
    layout->newline = file->newline;
    if (!payload_rows_reserve(rows, syntax->cut(layout, file, PAYLOAD_MAX_RECORDS + 1).records, error))
        return false;
    /* It is sized for the batch. */
    if (reader->scratch && reader->scratch_capacity != rows->batch->capacity)
        syntax->free_scratch(g_steal_pointer(&reader->scratch));
    Chunk chunk = {layout,
                   text_file_window(file),
                   file->line,
                   .first = true,
                   .last = true,
                   .batch = rows->batch,
                   .records = rows->records,
                   .origins = rows->origins,
                   .scratch = reader->scratch};
    bool parsed = !chunk.text.length || syntax->parse(&chunk, error);
    reader->scratch = chunk.scratch;
    reader->scratch_capacity = rows->batch->capacity;
    return parsed;
}

static bool read_body(PayloadReader *reader, Text body, bool is_bytes, GError **error)
{
    const FileOptions *options = &reader->files.table->file;
    const char *encoding = is_bytes ? options->encoding : NULL;
    gsize length = 0;
    g_autofree char *recoded =
        encoding ? g_convert(body.data, (gssize)body.length, "UTF-8", encoding, NULL, &length, NULL) : NULL;
    if (encoding && !recoded)
        return fail(error, "the body is not in %s", encoding);
    body = recoded ? (Text){recoded, length} : body;
    if (!body.length)
        return fail(error, "the message has no text: only a TextMessage or a BytesMessage is read");
    if (!reader->syntax)
        return xml_payload_read(&reader->rows, body, !is_bytes || recoded, options->messages.record, reader->columns,
                                error);
    if (text_valid_length(body) < body.length)
        return fail(error, "the body is not in UTF-8: give the datastore its `encoding`");
    return parse(reader, body, error);
}

const PayloadRows *payload_read(PayloadReader *reader, Text body, bool is_bytes)
{
    Batch *batch = reader->rows.batch;
    g_autoptr(GError) error = NULL;
    forget_body(reader);
    batch_clear(batch);
    batch->file = reader->label;
    if (read_body(reader, body, is_bytes, &error))
        return &reader->rows;
    /* The words are those for a file, and so is their hint. */
    g_autoptr(GString) message = g_string_new_len(error->message, (gssize)strcspn(error->message, "\n"));
    g_string_replace(message, "the file", "the body", 0);
    if (g_str_has_prefix(message->str, reader->label)) {
        g_string_erase(message, 0, (gssize)strlen(reader->label) + 1);
        g_string_prepend(message, g_ascii_isdigit(*message->str) ? "line " : "");
    }
    batch_clear(batch);
    cells_reject(batch, 1, body, "%s", g_strchug(message->str));
    return &reader->rows;
}
