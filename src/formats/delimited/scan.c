#include "formats/delimited/scan.h"

#include "formats/text/block.h"

enum { FIELDS_MAX = 1 << 22 };

typedef struct {
    Punctuation punctuation;
    Text text;
    uint64_t inside;       /* all ones inside quotes */
    uint64_t may_open;     /* 1 if the block's first byte may open a quote */
    uint64_t after_closer; /* 1 if the block before ended with a closing quote */
    size_t delimiter_end;  /* behind the latest delimiter of several bytes */
} Scanner;

typedef struct {
    uint64_t delimiters; /* outside quotes: the last byte of each */
    uint64_t ends;       /* line breaks outside quotes */
    uint64_t newlines;   /* all of them */
    uint64_t suspects;   /* what follows a closing quote, unless it is one of these or a quote */
} Marks;

static uint64_t whole_delimiters(Scanner *scanner, size_t at, uint64_t last_bytes)
{
    Text delimiter = scanner->punctuation.delimiter;
    uint64_t found = 0;
    for (; last_bytes && delimiter.length; last_bytes &= last_bytes - 1) {
        size_t end = at + block_first(last_bytes) + 1;
        if (end >= scanner->delimiter_end + delimiter.length &&
            memcmp(scanner->text.data + end - delimiter.length, delimiter.data, delimiter.length) == 0) {
            found |= last_bytes & (0 - last_bytes);
            scanner->delimiter_end = end;
        }
    }
    return found;
}

static bool follows_padding(const Scanner *scanner, size_t place)
{
    const Punctuation *punctuation = &scanner->punctuation;
    const char *data = scanner->text.data;
    while (place && data[place - 1] == ' ')
        place--;
    return !place || data[place - 1] == punctuation->newline || data[place - 1] == *punctuation->delimiter.data;
}

/* Quotes are taken to pair up. The first that would then open in the middle of a field is struck out, and so on. */
G_ALWAYS_INLINE static inline Marks scan_block(Scanner *scanner, size_t at)
{
    const Punctuation *punctuation = &scanner->punctuation;
    const char *data = scanner->text.data + at;
    uint64_t limit = block_limit(scanner->text.length - at);
    Text delimiter = punctuation->delimiter;
    uint64_t delimiters = block_equal(data, delimiter.data[delimiter.length - (delimiter.length > 0)]) & limit;
    uint64_t newlines = block_equal(data, punctuation->newline) & limit;
    uint64_t quotes = punctuation->quote ? block_equal(data, punctuation->quote) & limit : 0;
    if (G_UNLIKELY(delimiter.length != 1))
        delimiters = whole_delimiters(scanner, at, delimiters);
    uint64_t may_open = (delimiters | newlines) << 1 | scanner->may_open;
    uint64_t inside;
    uint64_t closers;
    for (;;) {
        inside = block_between(quotes) ^ scanner->inside;
        closers = quotes & ~inside;
        uint64_t strays = quotes & inside & ~(may_open | closers << 1);
        if (G_LIKELY(!strays))
            break;
        if (punctuation->padded && follows_padding(scanner, at + block_first(strays)))
            may_open |= strays & (0 - strays);
        else
            quotes ^= strays & (0 - strays);
    }
    uint64_t suspects = (closers << 1 | scanner->after_closer) & ~(delimiters | newlines | quotes) & limit;
    scanner->inside = block_carry(inside);
    scanner->may_open = (delimiters | newlines | closers) >> 63;
    scanner->after_closer = closers >> 63;
    return (Marks){delimiters & ~inside, newlines & ~inside, newlines, suspects};
}

Cut delimited_cut(const Punctuation *punctuation, Text text, size_t most)
{
    Scanner scanner = {*punctuation, text, .may_open = 1};
    Cut cut = {0};
    int64_t lines = 0;
    for (size_t at = 0; at < text.length; at += BLOCK) {
        Marks marks = scan_block(&scanner, at);
        for (uint64_t left = marks.newlines; left; left &= left - 1) {
            lines++;
            if (!(marks.ends & left & (0 - left)))
                continue;
            cut = (Cut){at + block_first(left) + 1, cut.records + 1, lines};
            if (cut.records == most)
                return cut;
        }
    }
    return cut;
}

static void note_suspects(Fields *fields, size_t at, uint64_t suspects)
{
    for (; suspects; suspects &= suspects - 1) {
        uint32_t place = (uint32_t)(at + block_first(suspects));
        if (fields->text.data[place] != '\r' || fields->text.data[place + 1] != '\n')
            g_array_append_val(fields->suspects, place);
    }
}

static void prepare(Fields *fields, const Punctuation *punctuation, Text text, size_t most)
{
    if (!fields->suspects) {
        fields->suspects = g_array_new(FALSE, FALSE, sizeof(uint32_t));
        fields->unquoted = g_string_new(NULL);
        fields->starts = g_new(uint32_t, fields->room = (size_t)BLOCK * BLOCK);
    }
    if (fields->record_room < most + BLOCK + 1)
        fields->firsts = g_renew(uint32_t, fields->firsts, fields->record_room = most + BLOCK + 1);
    fields->text = text;
    fields->punctuation = punctuation;
    fields->starts[0] = fields->firsts[0] = 0;
    g_array_set_size(fields->suspects, 0);
    g_string_set_size(g_string_truncate(fields->unquoted, 0), text.length + BLOCK);
}

bool fields_scan(Fields *fields, const Punctuation *punctuation, Text text, size_t most)
{
    prepare(fields, punctuation, text, most);
    Scanner scanner = {*punctuation, text, .may_open = 1};
    uint32_t count = 0;
    size_t records = 0;
    uint64_t inner_line_breaks = 0;
    for (size_t at = 0; at < text.length && records < most && count < FIELDS_MAX; at += BLOCK) {
        if (fields->room <= (size_t)count + BLOCK + 1)
            fields->starts = g_renew(uint32_t, fields->starts, fields->room *= 2);
        uint32_t *starts = fields->starts;
        uint32_t *firsts = fields->firsts;
        Marks marks = scan_block(&scanner, at);
        inner_line_breaks |= marks.newlines ^ marks.ends;
        if (marks.suspects)
            note_suspects(fields, at, marks.suspects);
        for (uint64_t left = marks.delimiters | marks.ends; left; left &= left - 1) {
            size_t bit = block_first(left);
            starts[++count] = (uint32_t)(at + bit + 1);
            firsts[records + 1] = count;
            records += marks.ends >> bit & 1;
        }
    }
    fields->records = MIN(records, most);
    fields->has_inner_line_breaks = inner_line_breaks != 0;
    return count < FIELDS_MAX;
}

void fields_clear(Fields *fields)
{
    if (!fields->suspects)
        return;
    g_free(fields->starts);
    g_free(fields->firsts);
    g_array_unref(fields->suspects);
    g_string_free(fields->unquoted, TRUE);
}

/* Each value is written to the place that it has in the text, so that none disturbs another. */
Text fields_unquote(const Fields *fields, Text raw)
{
    char quote = fields->punctuation->quote;
    const char *end = raw.data + raw.length;
    const char *at = raw.data + 1;
    const char *closer = memchr(at, quote, (size_t)(end - at));
    if (closer == end - 1)
        return (Text){at, (size_t)(closer - at)};
    char *start = fields->unquoted->str + (raw.data - fields->text.data);
    char *out = start;
    while (closer) {
        out = mempcpy(out, at, (size_t)(closer - at));
        at = closer + 1;
        if (at == end || *at != quote)
            return text_trimmed((Text){at, (size_t)(end - at)}).length ? raw : (Text){start, (size_t)(out - start)};
        *out++ = *at++;
        closer = memchr(at, quote, (size_t)(end - at));
    }
    return raw;
}

GPtrArray *fields_strings(const Fields *fields, Arena *arena, size_t record)
{
    GPtrArray *strings = arena_list(arena);
    for (size_t i = 0; i < MIN(fields_count(fields, record), COLUMNS_MAX + 1); i++) {
        Text value = fields_value(fields, fields_raw(fields, record, i));
        list_add(strings, arena_strndup(arena, value.data, value.length));
    }
    return strings;
}

bool fields_are_blank(const Fields *fields, size_t record)
{
    for (size_t i = 0; i < fields_count(fields, record); i++)
        if (text_trimmed(fields_raw(fields, record, i)).length)
            return false;
    return true;
}

Quoting fields_quoting(const Fields *fields, size_t record)
{
    Quoting quoting = QUOTING_GOOD;
    for (size_t i = 0; i < fields_count(fields, record); i++) {
        Text raw = fields_raw(fields, record, i);
        if (!fields_is_quoted(fields, raw) || fields_unquote(fields, raw).data != raw.data)
            continue;
        if (memchr(raw.data, fields->punctuation->newline, raw.length))
            return QUOTING_RUNS_ON;
        raw = text_trimmed(raw);
        quoting = MAX(quoting, raw.data[raw.length - 1] == *raw.data ? QUOTING_UNCLEAR : QUOTING_LITERAL);
    }
    return quoting;
}
