/* Reads text files on all workers. They take turns to cut a chunk of whole records off the file, which is quick, and
 * then parse their chunks at the same time. Memory stays at one chunk a worker. */
#pragma once

#include "formats/text/file.h"

/* What a syntax finds out at the start of each file. It puts this first in its own struct. */
typedef struct {
    char newline;
    bool doubts_point, means_empty_text; /* as for a CellSource */
    int64_t title_lines, blank_lines;
    bool lacks_header; /* although the model does not say so */
} FileLayout;

typedef struct {
    size_t length; /* 0 if there is no whole record */
    size_t records;
    int64_t lines;
} Cut;

typedef struct {
    const FileLayout *layout;
    Text text;         /* valid UTF-8, with a block of readable bytes behind it */
    int64_t line;      /* of its first byte */
    bool first, last;  /* of its file */
    bool unterminated; /* it is the last, and its line break was not in the file */

    /* What parsing fills. The batch is clear, and has room for all the records. */
    Batch *batch;
    Text *records;    /* each row as it stands in the file */
    uint8_t *origins; /* where the syntax has them: column by column, `batch->capacity` each */
    int64_t blank_lines;

    void *scratch; /* the syntax's own, kept from one of a worker's chunks to the next */
} Chunk;

typedef struct {
    /* Looks at the start of the file, and moves its window to the first record. */
    FileLayout *(*open)(Arena *arena, TextFile *file, const FileSet *files, const GPtrArray *columns, GError **error);
    /* At most `most` whole records at the start of the window. Where the file has ended and they are fewer, it takes
     * the rest too. */
    Cut (*cut)(const FileLayout *layout, const TextFile *file, size_t most);
    bool (*parse)(Chunk *chunk, GError **error);
    GDestroyNotify free_scratch;
    bool has_origins;
} Syntax;

/* The CellsOpen of a syntax. */
CellSource *chunks_open(const Syntax *syntax, const FileSet *files, const GPtrArray *columns, GError **error);
/* The chunk that the worker's latest batch came from. */
const Chunk *chunks_latest(const CellSource *source, int worker);

/* Syntax.cut, where each line is a record. */
Cut cut_lines(const FileLayout *layout, const TextFile *file, size_t most);
