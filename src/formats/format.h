/* File formats: each reads and writes batches. */
#pragma once

#include "base/source.h"

#include <gio/gio.h>

/* One datastore's files. */
typedef struct {
    const char *folder;     /* messages and `_file` show paths relative to it */
    const GPtrArray *paths; /* absolute, in name order; at least one */
    const Table *table;     /* its options, and its columns where a model or describe() gave them */
    void *context;          /* a reader's own, for its CellsOpen (cells.h) */
    GCancellable *cancel;   /* may be NULL */
} FileSet;

typedef struct FileWriter FileWriter;

/* An implementation puts this first in its own struct. */
struct FileWriter {
    /* The source has the table's columns and types, no rejects, and misfits only if the format keeps
     * them. May be called several times. */
    bool (*write)(FileWriter *writer, Source *source, int64_t *rows, GError **error);
    bool (*finish)(FileWriter *writer, GError **error);
    void (*free)(FileWriter *writer);
};

typedef struct {
    const char *name;
    bool keeps_misfits;        /* its writer takes them, as text */
    const char *extensions[4]; /* in lower case, without the dot; ends with NULL */
    const char *options[9];    /* the keys of FileOptions that reading heeds; ends with NULL */

    /* The Column list that the files show, cheaply; TYPE_UNKNOWN where only reading all values can tell. */
    GPtrArray *(*describe)(Arena *arena, const FileSet *files, GError **error);

    /* Catalog.infer, done in place on `columns`. Optional where describe() gives every type. */
    bool (*infer)(Arena *arena, const FileSet *files, GPtrArray *columns, GError **error);

    /* Some of the table's columns, in any order, or `_file` (text) and `_line` (bigint), each in the type given.
     * A field that does not fit makes its row unreadable if the column is `declared`, and is a Misfit if not. In a text
     * column with a `wanted` type, the fields that are of that type take its canonical form. */
    Source *(*read)(const FileSet *files, const GPtrArray *columns, GError **error);

    /* Optional: starts the new file `path`, a temporary name that the caller renames to `table->file.path`. `previous`
     * is NULL, or the file that it will replace; with `append`, the rows of that one come first. */
    FileWriter *(*write)(const char *path, const char *previous, bool append, const Table *table, GError **error);

    /* Optional: the names of the tables in a file that holds several (sheets). */
    GPtrArray *(*parts)(Arena *arena, const char *path, GError **error);
} Format;

extern const Format format_delimited, format_fixed, format_json, format_parquet, format_xlsx, format_xls;

/* By the extension of the table's path, a final .gz aside, and by its columns. NULL for an unknown extension. */
const Format *format_of(const Table *table);
const Format *format_of_path(const char *path);
/* The length of a file's name without a known extension and .gz; all of it if it has none. */
size_t format_stem_length(const char *name);
/* True if the path ends in this extension, in any letter case, a final .gz aside. */
bool path_has_extension(const char *path, const char *extension);
bool path_is_gzipped(const char *path);
