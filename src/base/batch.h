/* The one form in which rows pass through Weir: some thousands at a time, column by column. */
#pragma once

#include "base/table.h"

__extension__ typedef __int128 Int128;

/* Not terminated. The bytes belong to the batch, or to the source that filled it. */
typedef struct {
    const char *data;
    size_t length;
} Text;

/* How a vector holds a type's values. */
typedef enum {
    LAYOUT_BOOL,   /* bool */
    LAYOUT_INT16,  /* smallint */
    LAYOUT_INT32,  /* integer; date, in days from 1970 */
    LAYOUT_INT64,  /* bigint; decimals of up to 18 digits, scaled; times, and timestamps from 1970 (UTC), in µs */
    LAYOUT_INT128, /* decimals of 19 to 38 digits, scaled; uuid, with its first byte highest */
    LAYOUT_FLOAT,
    LAYOUT_DOUBLE,
    LAYOUT_TEXT, /* Text: valid UTF-8 for text and json; bytes for blob; plain digits for wider or unbounded decimals */
} Layout;

Layout type_layout(Type type);
size_t layout_width(Layout layout);

/* Dates and timestamps lie in the years 1 to 9999; any other is a Misfit. */
enum { DATE_FIRST = -719162, DATE_LAST = 2932896 };

typedef struct {
    Type type;
    void *values;    /* an array in the type's layout; undefined where the row is NULL */
    uint64_t *valid; /* one bit a row, as DuckDB has it: clear for NULL */
} Vector;

#define VECTOR_AT(vector, T, row) (((T *)(vector)->values)[row])

/* The size of `valid` for so many rows. */
static inline size_t validity_bytes(size_t rows)
{
    return (rows + 63) / 64 * sizeof(uint64_t);
}

static inline bool vector_is_null(const Vector *vector, size_t row)
{
    return !((vector->valid[row / 64] >> (row % 64)) & 1);
}

static inline void vector_set_null(Vector *vector, size_t row)
{
    vector->valid[row / 64] &= ~(UINT64_C(1) << (row % 64));
}

/* A value that its column's type cannot hold, kept as text: a zero date, 'abc' in SQLite's integer column. Its cell is
 * NULL. source_converted() passes it on to a column that can hold it, and else rejects the row. */
typedef struct {
    size_t row;
    guint column;
    Text text;
} Misfit;

typedef enum { REJECT_UNREADABLE, REJECT_TYPE, REJECT_NOT_NULL } RejectKind;

/* One broken rule of one row that was left out. */
typedef struct {
    RejectKind kind;
    const char *message; /* names the column, the value and the cause */
    const char *file;    /* NULL unless the row is from a file */
    int64_t line;
    const char *text;          /* unreadable rows: the record as it stands in the file, as valid UTF-8 */
    const char *const *values; /* the others: the row as text, one per column, NULL for NULL */
    guint column;              /* the others: which of them breaks the rule */
    bool repeats_row;          /* the reject before this one was of the same row */
} Reject;

enum { BATCH_UNORDERED = -1 };

typedef struct {
    size_t rows;
    size_t capacity;
    guint width;
    Vector *vectors;
    int64_t sequence;   /* its place among the source's batches, from 0 and without gaps; or BATCH_UNORDERED */
    const char *file;   /* rows from a file: its name, */
    int64_t *lines;     /* and each row's line; room for `capacity` */
    GArray *misfits;    /* of Misfit, in any order */
    GPtrArray *rejects; /* of Reject, in batch memory: rows that are not among `rows` */
    struct BatchHeap *heap;
} Batch;

/* For a list of Column. */
Batch *batch_new(const GPtrArray *columns, size_t capacity);
void batch_free(Batch *batch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Batch, batch_free)

/* Leaves no rows, misfits or rejects, marks every cell as not NULL, and takes back what batch_alloc() gave. */
void batch_clear(Batch *batch);
/* Makes room for `capacity` rows, and keeps those that it has. Vectors may move. */
void batch_reserve(Batch *batch, size_t capacity);

/* Memory that stays in place until the batch is cleared; aligned for pointers. */
void *batch_alloc(Batch *batch, size_t size);
/* A copy in batch memory, followed by a NUL. */
Text batch_keep(Batch *batch, const char *data, size_t length);
/* How much batch memory is in use: a source ends a batch early when its rows are large. */
size_t batch_bytes(const Batch *batch);

void batch_add_misfit(Batch *batch, guint column, size_t row, const char *text, size_t length);
/* For the cell at row * width + column, its misfit or NULL; NULL if the batch has none. Free with g_free. */
const Text **batch_misfit_cells(const Batch *batch);
