/* One column of a result: its type, and the way from the server's value into a batch. */
#pragma once

#include "drivers/mysql/mysql.h"

typedef enum { CELL_INTEGER, CELL_FLOAT, CELL_DOUBLE, CELL_MOMENT, CELL_BITS, CELL_BYTES, CELL_TEXT } CellKind;

typedef struct {
    CellKind kind;
    enum enum_field_types type;
    bool is_unsigned;
    my_bool is_null;
    my_bool is_cut;
    unsigned long length;
    union {
        int64_t integer;
        float real;
        double number;
        MYSQL_TIME moment;
    };
    GString *bytes; /* a buffer, of which `length` bytes are in use */
} Cell;

Column *cell_column(Arena *arena, const Dialect *dialect, const MYSQL_FIELD *field);
/* Makes `bind` deliver the field's values into the cell. */
void cell_bind(Cell *cell, Arena *arena, const MYSQL_FIELD *field, MYSQL_BIND *bind);
/* Stores the cell's value, or a misfit. */
void cell_store(const Cell *cell, Batch *batch, guint column, size_t row);
