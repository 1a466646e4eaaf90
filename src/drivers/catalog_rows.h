/* Builds Driver.tables' answer from catalog rows of two fixed shapes. A row is an array of strings, as
 * connection_rows() gives it; a flag is set by "true" or "1". */
#pragma once

#include "drivers/driver.h"

/* One row for each column, each table's in their order. */
enum {
    COLUMN_ROW_TABLE,
    COLUMN_ROW_TABLE_KIND,    /* set for a view; "transactional" for Table.is_transactional */
    COLUMN_ROW_TABLE_COMMENT, /* comments may be NULL or empty */
    COLUMN_ROW_NAME,          /* NULL in the one row of a table without columns */
    COLUMN_ROW_TYPE,          /* for sql_read_type() */
    COLUMN_ROW_NOT_NULL,
    COLUMN_ROW_DEFAULT,
    COLUMN_ROW_AUTOMATIC,
    COLUMN_ROW_READ_ONLY,
    COLUMN_ROW_LOOSE_FORM,
    COLUMN_ROW_COMMENT,
    COLUMN_ROW_WIDTH
};

/* One row for each column of a key or reference, in their order, and one for each check. Rows that agree in the first
 * three fields are one constraint. Kinds t and k give Column.allows and Column.keeps, under the column's name. Kind I
 * is one of Table.indexes. Those of tables without column rows are ignored. */
enum {
    CONSTRAINT_ROW_TABLE,
    CONSTRAINT_ROW_KIND, /* p: primary key; u: unique; f: foreign key; c: check. P and U: not enforced at all times */
    CONSTRAINT_ROW_NAME,
    CONSTRAINT_ROW_COLUMN,    /* a check's SQL. A key with a NULL here is on an expression, and is left out */
    CONSTRAINT_ROW_TO_SCHEMA, /* references only, from here on; NULL for the table's own schema */
    CONSTRAINT_ROW_TO_TABLE,
    CONSTRAINT_ROW_TO_COLUMN, /* NULL for the primary key */
    CONSTRAINT_ROW_WIDTH
};

/* The Table list, in the order of first mention. It points into the rows, which must live in `arena`. */
GPtrArray *tables_from_rows(Arena *arena, const Dialect *dialect, const GPtrArray *column_rows,
                            const GPtrArray *constraint_rows);

/* The same from queries: one for the columns and, if that finds any, each of `constraints_sql`, which ends with NULL.
 */
GPtrArray *tables_from_queries(Connection *connection, Arena *arena, const char *columns_sql,
                               const char *const *constraints_sql, GError **error);
