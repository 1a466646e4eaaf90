/* Finds where the fields and records of delimited text end. A quote opens a field only at its start; anywhere else
 * outside quotes it is a character like any other. */
#pragma once

#include "formats/text/chunks.h"

typedef struct {
    Text delimiter; /* empty in a file of one column */
    char quote;     /* 0: none */
    char newline;
    bool padded; /* spaces follow each delimiter, and are no part of a field */
} Punctuation;

/* The fields of some records. All zero is empty, and it can be filled again and again. */
typedef struct {
    Text text;
    const Punctuation *punctuation;
    uint32_t *starts; /* of each field, and then the end of the last record */
    size_t room;
    uint32_t *firsts; /* each record's first field, and then the number of fields */
    size_t records, record_room;
    bool has_inner_line_breaks;
    GArray *suspects; /* of uint32_t: places where a field goes on after its closing quote */
    GString *unquoted;
} Fields;

void fields_clear(Fields *fields);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fields, fields_clear)

/* At most `most` whole records at the start of `text`, which needs a block of readable bytes behind it. */
Cut delimited_cut(const Punctuation *punctuation, Text text, size_t most);
/* Finds the fields of the same. False if there are millions, which no file within the limits has. */
bool fields_scan(Fields *fields, const Punctuation *punctuation, Text text, size_t most);

static inline size_t fields_count(const Fields *fields, size_t record)
{
    return fields->firsts[record + 1] - fields->firsts[record];
}

static inline Text without_returns(Text text)
{
    while (text.length && text.data[text.length - 1] == '\r')
        text.length--;
    return text;
}

/* Without its line break. */
static inline Text fields_record(const Fields *fields, size_t record)
{
    uint32_t start = fields->starts[fields->firsts[record]];
    return without_returns((Text){fields->text.data + start, fields->starts[fields->firsts[record + 1]] - 1 - start});
}

/* A field as it is written. */
static inline Text fields_raw(const Fields *fields, size_t record, size_t position)
{
    size_t index = fields->firsts[record] + position;
    Text raw = {fields->text.data + fields->starts[index], fields->starts[index + 1] - fields->starts[index]};
    if (index + 1 == fields->firsts[record + 1])
        raw = without_returns((Text){raw.data, raw.length - 1});
    else
        raw.length -= fields->punctuation->delimiter.length;
    while (fields->punctuation->padded && raw.length && *raw.data == ' ')
        raw = (Text){raw.data + 1, raw.length - 1};
    return raw;
}

static inline bool fields_is_quoted(const Fields *fields, Text raw)
{
    return raw.length && *raw.data == fields->punctuation->quote && *raw.data;
}

/* The value of a field that starts with a quote. One that goes on after its closing quote stays as it is written. */
Text fields_unquote(const Fields *fields, Text raw);

static inline Text fields_value(const Fields *fields, Text raw)
{
    return fields_is_quoted(fields, raw) ? fields_unquote(fields, raw) : raw;
}

/* A record's values as strings; at most one more than a file may have columns. */
GPtrArray *fields_strings(const Fields *fields, Arena *arena, size_t record);

/* True for a record of nothing but delimiters and spaces. */
bool fields_are_blank(const Fields *fields, size_t record);

typedef enum { QUOTING_GOOD, QUOTING_LITERAL, QUOTING_UNCLEAR, QUOTING_RUNS_ON } Quoting;
/* In `"Big" Joe` the quotes are literal. One inside quotes that is not doubled leaves a field unclear; over a line
 * break, it has swallowed other rows. */
Quoting fields_quoting(const Fields *fields, size_t record);
