/* Fixed-width files: each line is a row, and a model says which characters of it each column has. */
#include "formats/infer.h"
#include "formats/survey.h"
#include "formats/text/block.h"
#include "formats/text/chunks.h"
#include "formats/text/writer.h"

/* In characters, from 0. */
typedef struct {
    size_t start, end;
} Span;

typedef struct {
    FileLayout base;
    Span *spans;        /* of the columns that are read */
    size_t line_length; /* up to the end of the table's last column */
    bool one_column;
    const char *null;
} FixedLayout;

static Span span_of(const Column *column)
{
    size_t start = (size_t)MAX(column->start, 1) - 1;
    return (Span){start, start + (size_t)column->width};
}

static bool measure(const Table *table, size_t *line_length, GError **error)
{
    *line_length = 0;
    EACH(const Column, column, table->columns) {
        if (column->width < 1)
            return fail_at(error, column->place, "column %s needs a `width`, as the others of %s have", column->name,
                           table->name);
        *line_length = MAX(*line_length, span_of(column).end);
    }
    if (*line_length >> 20 >= RECORD_MAX_MEGABYTES)
        return fail_at(error, table->place, "the lines of %s would be longer than %d MB, which is the limit",
                       table->name, RECORD_MAX_MEGABYTES);
    return true;
}

static bool skip_header(TextFile *file, FileLayout *layout, GError **error)
{
    for (;;) {
        Text window = text_file_window(file);
        Text rest = window;
        if (!memchr(window.data, file->newline, window.length)) {
            if (file->ended || !text_file_widen(file, error))
                return file->ended;
            continue;
        }
        bool blank = !text_trimmed(text_take_line(&rest, file->newline)).length;
        text_file_skip(file, window.length - rest.length);
        if (!blank)
            return true;
        layout->blank_lines++;
    }
}

static FileLayout *open_file(Arena *arena, TextFile *file, const FileSet *files, const GPtrArray *columns,
                             GError **error)
{
    const Table *table = files->table;
    FixedLayout *layout = ARENA_NEW(arena, FixedLayout);
    if (!measure(table, &layout->line_length, error) ||
        (table->file.header == HEADER_YES && !skip_header(file, &layout->base, error)))
        return NULL;
    layout->one_column = table->columns->len == 1;
    layout->null = table->file.null;
    layout->spans = arena_alloc(arena, (list_length(columns) + 1) * sizeof(Span));
    EACH(const Column, column, columns) {
        const Column *own = columns_find(table->columns, column->name);
        layout->spans[column_index] = span_of(own ? own : column);
    }
    return &layout->base;
}

/* Where each character of a line starts, as far as the columns reach, and then the end; none for a line of ASCII. */
static void find_characters(Text line, size_t most, GArray *offsets)
{
    g_array_set_size(offsets, 0);
    if (text_ascii_length(line) == line.length)
        return;
    enum { LONGEST_CHARACTER = 4 };
    size_t length = MIN(line.length, (most + 1) * LONGEST_CHARACTER);
    guint *offset = &g_array_index(g_array_set_size(offsets, (guint)length + 1), guint, 0);
    guint count = 0;
    for (guint at = 0; at < length; at++) {
        offset[count] = at;
        count += (line.data[at] & 0xc0) != 0x80;
    }
    offset[count] = (guint)length;
    g_array_set_size(offsets, count + 1);
}

static inline Text field_of(Text line, const GArray *offsets, Span span)
{
    size_t length = offsets->len ? offsets->len - 1 : line.length;
    size_t start = MIN(span.start, length);
    size_t end = MIN(span.end, length);
    if (offsets->len) {
        start = g_array_index(offsets, guint, start);
        end = g_array_index(offsets, guint, end);
    }
    while (end - start > BLOCK && line.data[end - 1] == ' ')
        end--;
    while (end - start > BLOCK && line.data[start] == ' ')
        start++;
    if (end - start <= BLOCK) {
        uint64_t filled = ~block_equal(line.data + start, ' ') & block_limit(end - start);
        end = filled ? start + BLOCK - (size_t)__builtin_clzll(filled) : start;
        start += filled ? block_first(filled) : 0;
    }
    return (Text){line.data + start, end - start};
}

static void add_row(Chunk *chunk, Text line, int64_t number)
{
    const FixedLayout *layout = (const FixedLayout *)chunk->layout;
    Batch *batch = chunk->batch;
    size_t row = batch->rows++;
    chunk->records[row] = line;
    batch->lines[row] = number;
    find_characters(line, layout->line_length, chunk->scratch);
    for (guint column = 0; column < batch->width; column++) {
        Vector *vector = &batch->vectors[column];
        Text field = VECTOR_AT(vector, Text, row) = field_of(line, chunk->scratch, layout->spans[column]);
        if (!field.length || (layout->null && text_equals(field, layout->null)))
            vector_set_null(vector, row);
    }
}

/* Editors trim the ends of lines, so a short one is no fault. A last line that lacks its line break too may be cut. */
static const char *judge_last_line(const Chunk *chunk, Text line, Text previous)
{
    size_t full = ((const FixedLayout *)chunk->layout)->line_length;
    size_t length = text_characters(line);
    if (length < full && (previous.data ? text_characters(previous) >= full : !chunk->first))
        return "the last line is shorter than the others and has no line break: the file may be cut short";
    if (chunk->first && !previous.data && length >= 2 * full && length % full == 0)
        return "the file has no line breaks between its records";
    return NULL;
}

static bool parse_chunk(Chunk *chunk, G_GNUC_UNUSED GError **error)
{
    const FixedLayout *layout = (const FixedLayout *)chunk->layout;
    if (!chunk->scratch)
        chunk->scratch = g_array_new(FALSE, FALSE, sizeof(guint));
    Text previous = {0};
    int64_t number = chunk->line;
    for (Text rest = chunk->text; rest.length; number++) {
        Text line = text_take_line(&rest, layout->base.newline);
        const char *why = !rest.length && chunk->unterminated ? judge_last_line(chunk, line, previous) : NULL;
        if (!layout->one_column && !text_trimmed(line).length)
            chunk->blank_lines++;
        else if (why)
            cells_reject(chunk->batch, number, line, "%s", why);
        else
            add_row(chunk, line, number);
        previous = line;
    }
    return true;
}

static CellSource *fixed_cells(const FileSet *files, const GPtrArray *columns, GError **error)
{
    static const Syntax syntax = {open_file, cut_lines, parse_chunk, (GDestroyNotify)g_array_unref, false};
    return chunks_open(&syntax, files, columns, error);
}

static GPtrArray *describe(Arena *arena, const FileSet *files, G_GNUC_UNUSED GError **error)
{
    return table_copy(arena, files->table)->columns;
}

static bool infer(Arena *arena, const FileSet *files, GPtrArray *columns, GError **error)
{
    return cells_infer(fixed_cells, arena, files, columns, error);
}

static Source *read_rows(const FileSet *files, const GPtrArray *columns, GError **error)
{
    return cells_read(fixed_cells, files, columns, error);
}

typedef struct {
    const Column *column;
    guint index;
    Span span;
    bool to_the_right;
    Spelling spelling;
} Slot;

typedef struct {
    const char *label;
    const char *line_break;
    const char *null;
    GPtrArray *slots; /* from left to right */
} Lines;

static void append_spaces(GString *out, size_t count)
{
    size_t length = out->len;
    memset(g_string_set_size(out, length + count)->str + length, ' ', count);
}

/* *position is where the line has got to. */
static bool append_field(const Lines *lines, const Slot *slot, Text text, size_t *position, GString *out,
                         GError **error)
{
    size_t length = text_ascii_length(text) == text.length ? text.length : text_characters(text);
    size_t width = slot->span.end - slot->span.start;
    if (length > width || memchr(text.data, '\n', text.length) || memchr(text.data, '\r', text.length)) {
        g_autoptr(GString) message = g_string_new(NULL);
        misfit_describe(message, slot->column, text, length > width ? "is wider than its field" : "holds a line break");
        return fail(error, "cannot write %s: %s", lines->label, message->str);
    }
    size_t start = slot->to_the_right ? slot->span.end - length : slot->span.start;
    append_spaces(out, start - *position);
    g_string_append_len(out, text.data, (gssize)text.length);
    *position = start + length;
    return true;
}

static void end_line(const Lines *lines, size_t position, GString *out)
{
    const Slot *last = lines->slots->pdata[lines->slots->len - 1];
    append_spaces(out, last->span.end - position);
    g_string_append(out, lines->line_break);
}

static bool print_rows(const void *data, const Batch *batch, GString *out, GError **error)
{
    const Lines *lines = data;
    g_autoptr(GString) value = g_string_new(NULL);
    for (size_t row = 0; row < batch->rows; row++) {
        size_t position = 0;
        EACH(const Slot, slot, lines->slots) {
            const Vector *vector = &batch->vectors[slot->index];
            if (vector_is_null(vector, row))
                g_string_assign(value, lines->null ? lines->null : "");
            else
                value_append_spelled(g_string_truncate(value, 0), vector, row, &slot->spelling);
            if (!append_field(lines, slot, (Text){value->str, value->len}, &position, out, error))
                return false;
        }
        end_line(lines, position, out);
    }
    return true;
}

static int compare_slots(const void *a, const void *b)
{
    size_t x = (*(const Slot *const *)a)->span.start;
    size_t y = (*(const Slot *const *)b)->span.start;
    return (x > y) - (x < y);
}

static bool lay_out(Arena *arena, Lines *lines, const Table *table, GError **error)
{
    size_t position;
    if (!measure(table, &position, error))
        return false;
    EACH(const Column, column, table->columns) {
        Slot slot = {column, column_index, span_of(column), type_is_number(column->type),
                     spelling_given(&table->file, column, column->type)};
        list_add(lines->slots, ARENA_COPY(arena, Slot, &slot));
    }
    g_ptr_array_sort(lines->slots, compare_slots);
    position = 0;
    EACH(const Slot, slot, lines->slots) {
        if (slot->span.start < position)
            return fail_at(error, slot->column->place, "column %s overlaps another, so %s cannot be written",
                           slot->column->name, table->name);
        position = slot->span.end;
    }
    return true;
}

/* Names are cut to their fields: nothing reads them. */
static bool write_header(TextWriter *writer, const Lines *lines, const FileOptions *options, GError **error)
{
    g_autoptr(GString) header = g_string_new(NULL);
    for (int i = 0; i < options->skip; i++)
        g_string_append(header, lines->line_break);
    size_t position = 0;
    EACH(const Slot, slot, options->header == HEADER_YES ? lines->slots : NULL) {
        g_autofree char *name =
            g_utf8_substring(slot->column->name, 0, MIN(g_utf8_strlen(slot->column->name, -1), slot->column->width));
        if (!append_field(lines, slot, text_from(name), &position, header, error))
            return false;
    }
    if (options->header == HEADER_YES)
        end_line(lines, position, header);
    return text_writer_put(writer, (Text){header->str, header->len}, error);
}

static FileWriter *start_file(const char *path, const char *previous, bool append, const Table *table, GError **error)
{
    g_autoptr(TextWriter) writer = text_writer_open(path, previous, append, table, error);
    if (!writer)
        return NULL;
    Arena *arena = text_writer_arena(writer);
    Lines *lines = ARENA_NEW(arena, Lines);
    *lines = (Lines){table->file.path, text_writer_line_break(writer), table->file.null, arena_list(arena)};
    if (!lay_out(arena, lines, table, error) ||
        !(text_writer_previous(writer) ? text_writer_copy_lines(writer, table->columns->len == 1, error)
                                       : write_header(writer, lines, &table->file, error)))
        return NULL;
    return text_writer_start(g_steal_pointer(&writer), &(RowPrinter){.print = print_rows, .data = lines});
}

const Format format_fixed = {
    .name = "fixed-width", .describe = describe, .infer = infer, .read = read_rows, .write = start_file};
