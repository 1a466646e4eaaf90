/* Rows as a sheet's XML. A value is a number, date or boolean where a cell holds it exactly, and else a text. */
#pragma once

#include "formats/workbook/outline.h"

typedef struct RowEncoder RowEncoder;

/* `places` has each column's position on the sheet. Adds the styles that it needs. It lives in the arena. */
RowEncoder *rows_encoder(Arena *arena, Outline *outline, const GPtrArray *columns, const guint *places, bool from_1904);
/* For a sheet whose elements have a prefix: each row then declares the namespace itself. */
void rows_declare_namespace(RowEncoder *encoder, const char *space);

/* Widths that show the header and the columns' values: <cols>. */
void rows_append_widths(const RowEncoder *encoder, GString *out);
void rows_append_header(const RowEncoder *encoder, GString *out, guint row);
/* The first of the batch's rows gets the number `row`. */
bool rows_append(const RowEncoder *encoder, GString *out, const Batch *batch, guint row, GError **error);
