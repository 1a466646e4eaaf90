#include "formats/workbook/rows.h"

#include "base/convert.h"
#include "base/convert/moment.h"
#include "formats/xml/escape.h"

#include <math.h>

enum { CELL_MAX_LENGTH = 32767, NARROWEST = 12, WIDEST = 50, TIMESTAMP_WIDTH = 24 };

typedef struct {
    const Column *column;
    guint index, place;
    const char *opening;     /* up to the row's number: <c r="B */
    const char *value_start; /* from there to the value */
    const char *fine_start;  /* the same for a time with a fraction of a second */
} SheetColumn;

struct RowEncoder {
    Arena *arena;
    GPtrArray *columns; /* of SheetColumn, from left to right */
    const char *row_start, *text_start;
    bool from_1904;
};

static const char *value_start(Arena *arena, Outline *outline, const char *code)
{
    return code ? arena_printf(arena, "\" s=\"%u\"><v>", outline_style(outline, code)) : "\"><v>";
}

static const char *format_code(Arena *arena, Type type)
{
    switch (type.kind) {
    case TYPE_DATE:
        return "yyyy-mm-dd";
    case TYPE_TIME:
        return "hh:mm:ss";
    case TYPE_TIMESTAMP:
        return "yyyy-mm-dd hh:mm:ss";
    case TYPE_BIGINT: /* a general cell shows twelve digits with an exponent */
        return "0";
    case TYPE_DECIMAL:
        return type.scale > 0 && type.scale < CELL_DIGITS ? arena_printf(arena, "0.%0*d", type.scale, 0) : NULL;
    default:
        return NULL;
    }
}

static int compare_places(const void *a, const void *b)
{
    return (int)(*(SheetColumn *const *)a)->place - (int)(*(SheetColumn *const *)b)->place;
}

RowEncoder *rows_encoder(Arena *arena, Outline *outline, const GPtrArray *columns, const guint *places, bool from_1904)
{
    RowEncoder *encoder = ARENA_NEW(arena, RowEncoder);
    *encoder =
        (RowEncoder){.arena = arena, .columns = arena_list(arena), .row_start = "<row r=\"", .from_1904 = from_1904};
    /* In the format for text, even a cell that is edited later does not become a formula or a number. */
    encoder->text_start = arena_printf(arena, "\" s=\"%u\" t=\"inlineStr\"><is><t", outline_style(outline, "@"));
    EACH(const Column, column, columns) {
        GString *opening = g_string_append(arena_string(arena), "<c r=\"");
        cell_append_letters(opening, places[column_index]);
        const char *code = format_code(arena, column->type);
        SheetColumn made = {column, column_index, places[column_index], opening->str, value_start(arena, outline, code),
                            NULL};
        if (column->type.kind == TYPE_BOOLEAN)
            made.value_start = "\" t=\"b\"><v>";
        if (column->type.kind == TYPE_TIME || column->type.kind == TYPE_TIMESTAMP)
            made.fine_start = value_start(arena, outline, arena_printf(arena, "%s.000", code));
        list_add(encoder->columns, ARENA_COPY(arena, SheetColumn, &made));
    }
    g_ptr_array_sort(encoder->columns, compare_places);
    return encoder;
}

void rows_declare_namespace(RowEncoder *encoder, const char *space)
{
    encoder->row_start = arena_printf(encoder->arena, "<row xmlns=\"%s\" r=\"", space);
}

void rows_append_widths(const RowEncoder *encoder, GString *out)
{
    g_string_append(out, "<cols>");
    EACH(const SheetColumn, made, encoder->columns) {
        Type type = made->column->type;
        long width = type.kind == TYPE_TIMESTAMP || type.kind == TYPE_TIMESTAMPTZ ? TIMESTAMP_WIDTH
                     : type.kind == TYPE_BIGINT || type.kind == TYPE_DECIMAL      ? CELL_DIGITS + 2
                                                                                  : NARROWEST;
        width = MIN(MAX(width, g_utf8_strlen(made->column->name, -1) + 2), WIDEST);
        g_string_append_printf(out, "<col min=\"%u\" max=\"%u\" width=\"%ld\" customWidth=\"1\"/>", made->place + 1,
                               made->place + 1, width);
    }
    g_string_append(out, "</cols>");
}

static void append_text(const RowEncoder *encoder, GString *out, Text text)
{
    g_string_append(out, encoder->text_start);
    g_string_append(out, escape_trimmed(text).length < text.length ? " xml:space=\"preserve\">" : ">");
    escape_append(out, text, ESCAPE_CELL);
    g_string_append(out, "</t></is></c>");
}

void rows_append_header(const RowEncoder *encoder, GString *out, guint row)
{
    g_string_append_printf(out, "%s%u\">", encoder->row_start, row);
    EACH(const SheetColumn, made, encoder->columns) {
        g_string_append_printf(out, "%s%u", made->opening, row);
        append_text(encoder, out, text_from(made->column->name));
    }
    g_string_append(out, "</row>");
}

static bool has_few_digits(Text number)
{
    const char *first = number.data, *end = first + number.length;
    if (number.length <= CELL_DIGITS)
        return true;
    while (first < end && (*first < '1' || *first > '9'))
        first++;
    while (end > first && (end[-1] == '0' || end[-1] == '.'))
        end--;
    return number.length < VALUE_TEXT_MAX &&
           end - first - (memchr(first, '.', (size_t)(end - first)) != NULL) <= CELL_DIGITS;
}

/* The number for a moment, into room for VALUE_TEXT_MAX bytes. False for one that a cell does not hold. */
static bool print_serial(const RowEncoder *encoder, TypeKind kind, int64_t us, char *out, bool *fine)
{
    int64_t day = floor_divide(us, MICROS_PER_DAY), clock = us - day * MICROS_PER_DAY;
    int32_t serial = 0;
    if (clock % 1000 ||
        (kind == TYPE_TIME ? us >= MICROS_PER_DAY : !cell_serial_of_day((int32_t)day, encoder->from_1904, &serial)))
        return false;
    *fine = clock % 1000000;
    uint64_t valid = 1;
    double number = serial + (double)clock / (double)MICROS_PER_DAY;
    Vector vector =
        clock ? (Vector){TYPE_OF(TYPE_DOUBLE), &number, &valid} : (Vector){TYPE_OF(TYPE_INTEGER), &serial, &valid};
    *value_print(out, &vector, 0) = 0;
    return true;
}

/* Appends the rest of a cell that holds the value as such, or returns false. `text` is its canonical form. */
static bool append_value(const RowEncoder *encoder, GString *out, const SheetColumn *made, const Vector *vector,
                         size_t row, Text text)
{
    TypeKind kind = vector->type.kind;
    char serial[VALUE_TEXT_MAX + 1];
    bool fine = false;
    if (kind == TYPE_BOOLEAN) {
        text = text_from(VECTOR_AT(vector, bool, row) ? "1" : "0");
    } else if (kind == TYPE_DATE || kind == TYPE_TIME || kind == TYPE_TIMESTAMP) {
        int64_t us =
            kind == TYPE_DATE ? VECTOR_AT(vector, int32_t, row) * MICROS_PER_DAY : VECTOR_AT(vector, int64_t, row);
        if (!print_serial(encoder, kind, us, serial, &fine))
            return false;
        text = text_from(serial);
    } else if (type_is_float(vector->type)) {
        double number = kind == TYPE_REAL ? VECTOR_AT(vector, float, row) : VECTOR_AT(vector, double, row);
        if (number != 0 && !isnormal(number))
            return false;
    } else if (!type_is_number(vector->type) || !has_few_digits(text)) {
        return false;
    }
    g_string_append(out, fine ? made->fine_start : made->value_start);
    g_string_append_len(out, text.data, (gssize)text.length);
    g_string_append(out, "</v></c>");
    return true;
}

/* Excel counts in UTF-16. */
static bool fits_cell(Text text)
{
    size_t units = 0;
    for (size_t i = 0; i < text.length && text.length > CELL_MAX_LENGTH; i++)
        units += ((text.data[i] & 0xC0) != 0x80) + ((unsigned char)text.data[i] >= 0xF0);
    return units <= CELL_MAX_LENGTH;
}

bool rows_append(const RowEncoder *encoder, GString *out, const Batch *batch, guint row, GError **error)
{
    g_autoptr(GString) value = g_string_new(NULL);
    for (size_t i = 0; i < batch->rows; i++, row++) {
        char number[16];
        int digits = g_snprintf(number, sizeof number, "%u", row);
        g_string_append(g_string_append_len(g_string_append(out, encoder->row_start), number, digits), "\">");
        EACH(const SheetColumn, made, encoder->columns) {
            const Vector *vector = &batch->vectors[made->index];
            if (vector_is_null(vector, i))
                continue;
            value_append_text(g_string_truncate(value, 0), vector, i);
            Text text = {value->str, value->len};
            if (!fits_cell(text)) {
                fail(error, "%s in row %u is longer than the %d characters that a cell holds", made->column->name, row,
                     CELL_MAX_LENGTH);
                return error_hint(error, "shorten it in the mapping, or write another format");
            }
            g_string_append_len(g_string_append(out, made->opening), number, digits);
            if (!append_value(encoder, out, made, vector, i, text))
                append_text(encoder, out, text);
        }
        g_string_append(out, "</row>");
    }
    return true;
}
