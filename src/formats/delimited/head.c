#include "formats/delimited/head.h"

#include "formats/evidence.h"
#include "formats/layout.h"

/* The first rows, as one punctuation cuts them. */
typedef struct {
    Punctuation punctuation;
    GPtrArray *rows; /* lists of strings */
    uint32_t *ends;  /* of each row, in the text */
    Heading heading;
    guint width;       /* of the header */
    double regularity; /* the share of the rows below it that are as wide, and well quoted */
    size_t bad_quotes;
    bool quotes_all; /* its header and its rows: there "" is all that a missing value can be */
    bool any_filled, too_wide;
} Reading;

static const char *spelled_out(const char *delimiter)
{
    Text text = text_from(delimiter);
    return text_is_word(text, "tab") || text_is_word(text, "\\t") ? "\t"
           : text_is_word(text, "space")                          ? " "
                                                                  : delimiter;
}

bool punctuation_given(Arena *arena, const Table *table, const char *path, Punctuation *punctuation, GError **error)
{
    const FileOptions *options = &table->file;
    const char *usual = path_has_extension(path, "tsv") ? "\t" : ",";
    const char *delimiter = arena_strdup(arena, options->delimiter ? spelled_out(options->delimiter) : usual);
    const char *quote = !options->quote ? "\"" : strcmp(options->quote, "none") == 0 ? "" : options->quote;
    *punctuation = (Punctuation){.delimiter = text_from(delimiter), .quote = *quote, .newline = '\n'};
    if (strlen(quote) > 1 || strpbrk(quote, "\r\n "))
        return fail_at(error, table->place, "`quote` must be one character, or none");
    if (!*delimiter || strpbrk(delimiter, "\r\n") || strpbrk(delimiter, quote))
        return fail_at(error, table->place, "`delimiter` must be one or more characters, and no quote or line break");
    return true;
}

bool fail_too_wide(const char *label, int64_t line, GError **error)
{
    return fail(error, "%s:%" G_GINT64_FORMAT ": there are more than %d columns, which is the limit", label, line,
                COLUMNS_MAX);
}

bool fail_unclosed_quote(const char *label, int64_t line, GError **error)
{
    fail(error, "%s:%" G_GINT64_FORMAT ": a quote in the record that starts here is not closed", label, line);
    return error_hint(
        error, "the file may be cut short; if quotes are plain characters in it, give the datastore `quote: none`");
}

static bool is_all_quoted(const Fields *fields, size_t record)
{
    for (size_t i = 0; i < fields_count(fields, record); i++)
        if (!fields_is_quoted(fields, fields_raw(fields, record, i)))
            return false;
    return true;
}

static void read_rows(Arena *arena, Reading *reading, Text text)
{
    g_auto(Fields) fields = {0};
    reading->too_wide = !fields_scan(&fields, &reading->punctuation, text, HEAD_ROWS);
    reading->rows = arena_list(arena);
    reading->ends = arena_alloc(arena, (fields.records + 1) * sizeof(uint32_t));
    reading->bad_quotes = 0;
    for (size_t record = 0; record < fields.records; record++) {
        GPtrArray *row = fields_strings(&fields, arena, record);
        reading->bad_quotes += fields.suspects->len && fields_quoting(&fields, record) != QUOTING_GOOD;
        list_add(reading->rows, row);
        reading->any_filled = reading->any_filled || row_filled(row);
        reading->quotes_all &= row->len < 2 || !row_filled(row) || is_all_quoted(&fields, record);
        reading->ends[record] = fields.starts[fields.firsts[record + 1]];
    }
}

/* As in "a, b, c": in the header, a space follows every delimiter. */
static bool is_padded(const Reading *reading, Text text)
{
    size_t row = reading->heading.header;
    size_t start = row ? reading->ends[row - 1] : 0;
    g_auto(Fields) fields = {0};
    fields_scan(&fields, &reading->punctuation, (Text){text.data + start, reading->ends[row] - start}, 1);
    for (size_t i = 1; i < fields_count(&fields, 0); i++)
        if (*fields_raw(&fields, 0, i).data != ' ')
            return false;
    return fields_count(&fields, 0) > 1 && *reading->punctuation.delimiter.data != ' ';
}

/* True if the row has at least `width` cells, and nothing in the further ones. */
static bool ends_at(const GPtrArray *row, guint width)
{
    for (guint i = width; i < row->len; i++)
        if (text_trimmed(text_from(row->pdata[i])).length)
            return false;
    return row->len >= width;
}

static Reading read_with(Arena *arena, Punctuation punctuation, Text text, const Table *table, const GPtrArray *model)
{
    Reading reading = {.punctuation = punctuation, .quotes_all = punctuation.delimiter.length > 0};
    read_rows(arena, &reading, text);
    if (!reading.any_filled)
        return reading;
    reading.heading = heading_find(reading.rows, &table->file, model);
    if (!punctuation.padded && is_padded(&reading, text)) {
        punctuation.padded = true;
        return read_with(arena, punctuation, text, table, model);
    }
    reading.width = list_length(reading.rows->pdata[reading.heading.header]);
    size_t regular = 0;
    size_t all = 0;
    for (size_t row = reading.heading.header + 1; row < reading.rows->len; row++)
        if (row_filled(reading.rows->pdata[row])) {
            all++;
            regular += ends_at(reading.rows->pdata[row], reading.width);
        }
    reading.regularity = all ? (double)regular / (double)all : 1;
    return reading;
}

static double share_of_values(const Reading *reading)
{
    size_t values = 0;
    size_t cells = 1;
    for (size_t row = reading->heading.header; row < reading->rows->len; row++)
        EACH(const char, cell, (GPtrArray *)reading->rows->pdata[row]) {
            cells++;
            values += !(evidence_of(text_from(cell)) & SEEN_TEXT);
        }
    return (double)values / (double)cells;
}

static bool is_better(const Reading *reading, const Reading *best)
{
    if (!reading->any_filled || !best->any_filled)
        return reading->any_filled;
    if (reading->heading.matches != best->heading.matches)
        return reading->heading.matches > best->heading.matches;
    if (reading->width < 2 || (best->width < 2 && reading->regularity > 0))
        return reading->width >= 2;
    if ((reading->bad_quotes > 0) != (best->bad_quotes > 0))
        return best->bad_quotes > 0;
    if (reading->regularity != best->regularity)
        return best->width >= 2 && reading->regularity > best->regularity;
    double gain = share_of_values(reading) - share_of_values(best);
    return gain > 0 || (gain == 0 && reading->width > best->width);
}

static Reading choose_reading(Arena *arena, Punctuation usual, Text text, const Table *table, const GPtrArray *model)
{
    static const char *const candidates[] = {",", ";", "\t", "|"};
    Reading best = read_with(arena, usual, text, table, model);
    const char *doubt = best.heading.doubt;
    for (size_t i = 0; i < G_N_ELEMENTS(candidates); i++) {
        if (*candidates[i] == *usual.delimiter.data || *candidates[i] == usual.quote ||
            !memchr(text.data, *candidates[i], text.length))
            continue;
        Punctuation punctuation = usual;
        punctuation.delimiter = text_from(candidates[i]);
        Reading reading = read_with(arena, punctuation, text, table, model);
        if (is_better(&reading, &best) || (!doubt && best.width < 2 && reading.heading.doubt && reading.width < 2))
            best = reading;
    }
    if (best.width != 1 || best.heading.doubt)
        return best;
    usual.delimiter.length = 0;
    return read_with(arena, usual, text, table, model);
}

/* Excel's way to name the delimiter: a first line "sep=;". */
static bool take_delimiter_line(Arena *arena, TextFile *file, Punctuation *punctuation)
{
    Text rest = text_file_window(file);
    Text line = text_take_line(&rest, file->newline);
    if (line.length != 5 || g_ascii_strncasecmp(line.data, "sep=", 4) != 0 ||
        !g_ascii_isprint(line.data[4] == '\t' ? ' ' : line.data[4]) || line.data[4] == punctuation->quote)
        return false;
    punctuation->delimiter = text_from(arena_strndup(arena, line.data + 4, 1));
    text_file_skip(file, (size_t)(rest.data - line.data));
    return true;
}

/* Makes the window start with a line that is not blank, and hold some whole records; gives those. */
static bool widen_to_rows(TextFile *file, const Punctuation *punctuation, DelimitedLayout *layout, Text *head,
                          GError **error)
{
    enum { ENOUGH_ROWS = 8, ENOUGH_BYTES = 1 << 22 };
    for (;;) {
        Text window = text_file_window(file);
        Cut cut = delimited_cut(punctuation, window, HEAD_ROWS);
        Text rest = window;
        if (cut.records && !text_trimmed(text_take_line(&rest, file->newline)).length) {
            for (Text next = rest;
                 next.length && !text_trimmed(text_take_line(&next, file->newline)).length && next.length;)
                rest = next;
            int64_t line = file->line;
            text_file_skip(file, (size_t)(rest.data - window.data));
            layout->base.blank_lines += file->line - line;
        } else if (file->ended || cut.records >= ENOUGH_ROWS || (cut.records && window.length > ENOUGH_BYTES)) {
            /* Another delimiter may pair the quotes in another way. */
            *head = (Text){window.data, cut.records == HEAD_ROWS ? cut.length : window.length};
            while (head->length && head->data[head->length - 1] != file->newline)
                head->length--;
            return text_check_encoding(*head, file->label, file->line, file->newline, error);
        } else if (!text_file_widen(file, error)) {
            return false;
        }
    }
}

/* A delimiter at the end of every line makes no column. */
static guint settle_width(DelimitedLayout *layout, const Reading *reading)
{
    const GPtrArray *header = reading->rows->pdata[reading->heading.header];
    guint width = header->len;
    while (width > 1 && reading->heading.has_header && ends_at(header, width - 1))
        width--;
    guint common = 0;
    for (size_t row = reading->heading.header + reading->heading.has_header; row < reading->rows->len; row++) {
        const GPtrArray *cells = reading->rows->pdata[row];
        if (!row_filled(cells))
            continue;
        while (width < header->len && cells->len == header->len && !ends_at(cells, width))
            width++;
        common = !common || common == cells->len ? cells->len : header->len;
    }
    layout->header_fields = header->len;
    layout->row_fields = common >= width && common <= header->len + 1 ? common : header->len;
    return width;
}

static bool name_columns(Arena *arena, DelimitedLayout *layout, const Reading *reading, const GPtrArray *model,
                         const char *label, GError **error)
{
    const GPtrArray *header = reading->rows->pdata[reading->heading.header];
    guint width = settle_width(layout, reading);
    if (width > COLUMNS_MAX)
        return fail_too_wide(label, layout->header_line, error);
    if (model && !reading->heading.has_header) {
        layout->names = columns_names(arena, model);
        layout->header_fields = model->len;
        layout->row_fields = layout->row_fields == model->len + 1 ? layout->row_fields : model->len;
        return true;
    }
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    for (guint i = 0; i < width; i++)
        list_add(cells, reading->heading.has_header ? header->pdata[i] : "");
    layout->names = header_names(arena, cells);
    return true;
}

static size_t rows_length(const Reading *reading, size_t from, size_t to)
{
    return reading->ends[to - 1] - (from ? reading->ends[from - 1] : 0);
}

static void skip_rows(TextFile *file, const Reading *reading, size_t from, size_t to)
{
    if (to > from)
        text_file_skip(file, rows_length(reading, from, to));
}

static bool check_reading(const Reading *reading, const TextFile *file, Text head, GError **error)
{
    if (reading->too_wide && !reading->rows->len)
        return fail_too_wide(file->label, file->line, error);
    if (!reading->any_filled && head.length && !reading->rows->len)
        return fail_unclosed_quote(file->label, file->line, error);
    if (!reading->any_filled)
        return fail(error, "%s:%" G_GINT64_FORMAT ": the file is empty: it has no header", file->label, file->line);
    if ((*head.data == '{' || *head.data == '[') &&
        (head.data[1] == '"' || head.data[1] == '{' || head.data[1] == file->newline)) {
        fail(error, "%s:%" G_GINT64_FORMAT ": this is JSON, not what its name says", file->label, file->line);
        return error_hint(error, "the extension gives the format: rename the file");
    }
    if (!reading->heading.doubt)
        return true;
    fail(error, "%s:%" G_GINT64_FORMAT ": %s", file->label, file->line, reading->heading.doubt);
    return error_hint(error, "%s", reading->heading.hint);
}

DelimitedLayout *head_read(Arena *arena, TextFile *file, const Table *table, const GPtrArray *model, GError **error)
{
    DelimitedLayout *layout = ARENA_NEW(arena, DelimitedLayout);
    Punctuation usual;
    if (!punctuation_given(arena, table, file->path, &usual, error))
        return NULL;
    usual.newline = file->newline;
    bool known = take_delimiter_line(arena, file, &usual) || table->file.delimiter;
    Text head;
    if (!widen_to_rows(file, &usual, layout, &head, error))
        return NULL;
    if (!head.length && model && table->file.header == HEADER_NO) {
        *layout = (DelimitedLayout){.punctuation = usual,
                                    .names = columns_names(arena, model),
                                    .header_fields = model->len,
                                    .row_fields = model->len};
        return layout;
    }
    g_autoptr(Arena) scratch = arena_new();
    Reading reading =
        known ? read_with(scratch, usual, head, table, model) : choose_reading(scratch, usual, head, table, model);
    if (!check_reading(&reading, file, head, error))
        return NULL;
    Heading heading = reading.heading;
    for (size_t row = 0; row < heading.header; row++)
        ++*(row_filled(reading.rows->pdata[row]) ? &layout->base.title_lines : &layout->base.blank_lines);
    skip_rows(file, &reading, 0, heading.header);
    layout->header_line = file->line;
    if (table->file.header == HEADER_FOUND && heading.has_header && row_filled(reading.rows->pdata[heading.header]) > 1)
        layout->header = text_from(g_strchomp(arena_strndup(
            arena, text_file_window(file).data, rows_length(&reading, heading.header, heading.header + 1))));
    skip_rows(file, &reading, heading.header, heading.header + heading.has_header);
    layout->punctuation = reading.punctuation;
    layout->null = table->file.null;
    layout->guesses = table->file.header == HEADER_FOUND;
    layout->has_strange_header = model && !heading.matches;
    layout->has_units =
        layout->guesses && heading.has_header && !layout->null && row_holds_units(reading.rows, heading.header + 1);
    layout->base.lacks_header = !heading.has_header && layout->guesses;
    layout->base.means_empty_text = !reading.quotes_all;
    layout->base.doubts_point = reading.punctuation.delimiter.length == 1 && *reading.punctuation.delimiter.data == ';';
    return name_columns(arena, layout, &reading, model, file->label, error) ? layout : NULL;
}
