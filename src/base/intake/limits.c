/* Values that are of their column's type, and that it still cannot store. */
#include "base/intake/worker.h"

#include <math.h>

static size_t utf16_length(Text text)
{
    size_t length = text_characters(text);
    for (size_t i = 0; i < text.length; i++)
        length += (guchar)text.data[i] >= 0xf0;
    return length;
}

static void check_texts(Worker *worker, guint column, size_t size, const ValueLimits *limits)
{
    const Batch *batch = &worker->overlay->batch;
    const Vector *vector = &batch->vectors[column];
    for (size_t row = 0; row < batch->rows; row++) {
        if (vector_is_null(vector, row))
            continue;
        Text text = VECTOR_AT(vector, Text, row);
        if (size && text.length > size && (limits->lengths_in_bytes || text_characters(text) > size))
            add_fault(worker, row, column, "is too long");
        else if (size && text.length > size && limits->counts_utf16 && utf16_length(text) > size)
            add_fault(worker, row, column, "is too long for this server, which counts a character past U+FFFF as two");
        else if (limits->no_nul && text.length && memchr(text.data, 0, text.length))
            add_fault(worker, row, column, "holds a NUL character, which this server cannot store");
    }
}

bool charset_holds(const char *charset, Text text)
{
    if (!charset || text_characters(text) == text.length)
        return true;
    g_autofree char *converted = g_convert(text.data, (gssize)text.length, charset, "UTF-8", NULL, NULL, NULL);
    return converted != NULL;
}

static void check_charset(Worker *worker, guint column, const char *charset)
{
    const Batch *batch = &worker->overlay->batch;
    const Vector *vector = &batch->vectors[column];
    for (size_t row = 0; row < batch->rows; row++)
        if (!vector_is_null(vector, row) && !charset_holds(charset, VECTOR_AT(vector, Text, row)))
            add_fault(worker, row, column, "holds a character that the server's character set lacks");
}

/* `if_empty` is as Fault.why. */
static void check_text_ends(Worker *worker, guint column, bool trims, const char *if_empty)
{
    const Batch *batch = &worker->overlay->batch;
    const Vector *vector = &batch->vectors[column];
    for (size_t row = 0; row < batch->rows; row++) {
        if (vector_is_null(vector, row))
            continue;
        Text text = VECTOR_AT(vector, Text, row);
        if (trims && (!text.length || text.data[text.length - 1] == ' '))
            add_fault(worker, row, column, "is empty or ends with a space, which this server does not keep");
        else if (!text.length)
            add_fault(worker, row, column, if_empty);
    }
}

static void check_floats(Worker *worker, guint column, const ValueLimits *limits)
{
    const Batch *batch = &worker->overlay->batch;
    const Vector *vector = &batch->vectors[column];
    for (size_t row = 0; row < batch->rows; row++) {
        if (vector_is_null(vector, row))
            continue;
        double value = vector->type.kind == TYPE_REAL ? VECTOR_AT(vector, float, row) : VECTOR_AT(vector, double, row);
        if ((limits->no_nan && isnan(value)) || (limits->no_infinity && isinf(value)))
            add_fault(worker, row, column, "is a value that this server cannot store");
    }
}

static void check_ticks(Worker *worker, guint column, int64_t tick)
{
    const Batch *batch = &worker->overlay->batch;
    const Vector *vector = &batch->vectors[column];
    for (size_t row = 0; row < batch->rows; row++)
        if (!vector_is_null(vector, row) && VECTOR_AT(vector, int64_t, row) % tick)
            add_fault(worker, row, column, "has more digits of a second than this server keeps");
}

static void check_not_null(Worker *worker, guint column)
{
    const Batch *batch = &worker->overlay->batch;
    const Vector *vector = &batch->vectors[column];
    for (size_t first = 0; first < batch->rows; first += 64)
        for (uint64_t nulls = ~vector->valid[first / 64]; nulls; nulls &= nulls - 1) {
            size_t row = first + (size_t)__builtin_ctzll(nulls);
            if (row < batch->rows)
                add_fault(worker, row, column, NULL);
        }
}

static void check_native(Worker *worker, const Intake *intake, guint column)
{
    const Batch *batch = &worker->overlay->batch;
    const Vector *vector = &batch->vectors[column];
    for (size_t row = 0; row < batch->rows; row++) {
        const char *why =
            vector_is_null(vector, row) ? NULL : intake->refuses(intake->columns->pdata[column], vector, row);
        if (why)
            add_fault(worker, row, column, why);
    }
}

void intake_check_column(Worker *worker, const Intake *intake, guint index, const Batch *below)
{
    const Column *column = intake->columns->pdata[index];
    const ValueLimits *limits = &intake->limits;
    Type from = below->vectors[index].type;
    bool loses_empty = limits->no_empty && (column->not_null || !limits->empty_to_null);
    const char *if_empty = limits->empty_to_null
                               ? NULL
                               : "is empty, which this server would store as NULL (limits.empty_to_null allows that)";
    if (limits->charset && (is_textual(column->type) || column->type.kind == TYPE_JSON))
        check_charset(worker, index, limits->charset);
    if (is_textual(column->type)) {
        size_t size = type_equal(from, column->type) && !limits->counts_utf16 && !limits->lengths_in_bytes
                          ? 0
                          : (size_t)column->type.size;
        size = column->type.size ? size : (size_t)limits->longest_text;
        if (size || limits->no_nul)
            check_texts(worker, index, size, limits);
        bool trims = limits->no_trailing_space && column->type.size <= G_MAXINT16;
        if (trims || loses_empty)
            check_text_ends(worker, index, trims, if_empty);
    } else if (column->type.kind == TYPE_BLOB && loses_empty) {
        check_text_ends(worker, index, false, if_empty);
    } else if (type_is_float(column->type) && (limits->no_nan || limits->no_infinity)) {
        check_floats(worker, index, limits);
    } else if (limits->tick && type_is_dated(column->type) && column->type.kind != TYPE_DATE) {
        check_ticks(worker, index, limits->tick);
    }
    if (column->native && intake->refuses)
        check_native(worker, intake, index);
    if (column->not_null)
        check_not_null(worker, index);
}
