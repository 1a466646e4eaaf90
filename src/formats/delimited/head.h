/* What the first rows of a delimited file show: its delimiter, its title and its header. */
#pragma once

#include "formats/delimited/scan.h"

typedef struct {
    FileLayout base;
    Punctuation punctuation;
    GPtrArray *names; /* of its columns, in order */
    /* A record has a field for each name, or else one of these numbers of fields, of which the further ones are empty.
     */
    size_t header_fields, row_fields;
    int64_t header_line;
    Text header;  /* as it is written, where a row like it would be no data; else empty */
    bool guesses; /* the model does not say `header`, so rows that look like no data are not taken for data */
    bool has_strange_header; /* it names none of the model's columns */
    bool has_units;          /* in the row below the header */
    const char *null;
    size_t *positions; /* of the columns that are read */
} DelimitedLayout;

/* The table's options, or their defaults. Fails where they make no sense. */
bool punctuation_given(Arena *arena, const Table *table, const char *path, Punctuation *punctuation, GError **error);

/* Moves the file's window to the first row. `model` is NULL, or the columns to look for. */
DelimitedLayout *head_read(Arena *arena, TextFile *file, const Table *table, const GPtrArray *model, GError **error);

bool fail_too_wide(const char *label, int64_t line, GError **error);
bool fail_unclosed_quote(const char *label, int64_t line, GError **error);
