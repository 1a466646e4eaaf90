/* Rows as lines of values between tabs, with \N for NULL and a backslash before what would break a line: the text
 * format of both PostgreSQL's COPY and MySQL's LOAD DATA. */
#pragma once

#include "base/batch.h"

/* Appends a value that is not NULL, unescaped. */
typedef void (*ValueWriter)(GString *out, const Vector *vector, size_t row);

/* Appends the batch's rows, and misfits as their text. `writers` has one for each column. */
void tabbed_append(GString *out, const Batch *batch, const ValueWriter *writers);
