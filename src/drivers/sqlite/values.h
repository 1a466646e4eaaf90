/* Between Weir's values and SQLite's storage classes. Booleans are 0 and 1, decimals of up to 15 digits are numbers,
 * and all that is neither a number nor a blob is its canonical text. */
#pragma once

#include "base/batch.h"

#include <sqlite3.h>

/* The most digits that survive in a double. */
enum { LITE_EXACT_DIGITS = 15 };

typedef struct {
    int storage; /* SQLITE_INTEGER, SQLITE_FLOAT, SQLITE_TEXT, SQLITE_BLOB or SQLITE_NULL */
    uint32_t length;
    union {
        int64_t integer;
        double real;
        const char *bytes;
    };
} LiteValue;

/* It points into `value`. */
LiteValue lite_value_of(sqlite3_value *value);

/* The type for values of some storage classes, given as a bit for each. */
Type lite_type_holding(unsigned classes);

/* Stores a value of any class in the type of the batch's column, or as a misfit. Bytes must last as long as the row. */
void lite_value_read(Batch *batch, guint column, size_t row, LiteValue value, GString *scratch);

/* A vector's value as SQLite is to store it. It points into the vector or into memory of `heap`. */
LiteValue lite_value_write(const Vector *vector, size_t row, Batch *heap, GString *scratch);
