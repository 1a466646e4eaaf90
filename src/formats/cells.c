/* From cells of text to the typed source that Format.read promises. */
#include "formats/cells.h"

#include "base/convert/json.h"
#include "base/convert/overlay.h"
#include "base/names.h"
#include "formats/speller.h"
#include "formats/survey.h"

enum { SLOT_FILE = -1, SLOT_LINE = -2 };
/* An unreadable row is listed with at most so much of its text. */
enum { RECORD_SHOWN = 1 << 16 };

typedef struct {
    Overlay *overlay;
    GString *text;
} Worker;

typedef struct {
    Source source;
    FileSet files;
    CellSource *inner;
    GPtrArray *stored; /* the columns that are in the files */
    int *slots;        /* for each column, its place among those; or which other it is */
    Speller *speller;
    Worker *workers;
} Typed;

/* One column of one batch, on its way. */
typedef struct {
    Typed *typed;
    int worker;
    Batch *below;
    Batch *batch;
    guint index;
    const Column *column;
    const Vector *cells;
    const uint8_t *origins;
    Spelling spelling; /* as far as it is given or decided */
} Pass;

Batch *cells_batch_new(guint width, size_t capacity)
{
    static const Column text = {.name = "", .type = {.kind = TYPE_TEXT}};
    g_autoptr(GPtrArray) columns = g_ptr_array_sized_new(width);
    for (guint i = 0; i < width; i++)
        list_add(columns, &text);
    return batch_new(columns, capacity);
}

void cells_reject(Batch *batch, int64_t line, Text record, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *text =
        g_utf8_make_valid(record.length ? record.data : "", (gssize)MIN(record.length, RECORD_SHOWN));
    Reject *reject = batch_alloc(batch, sizeof *reject);
    *reject = (Reject){.kind = REJECT_UNREADABLE,
                       .message = batch_keep(batch, message, strlen(message)).data,
                       .file = batch->file,
                       .line = line,
                       .text = batch_keep(batch, text, strlen(text)).data};
    list_add(batch->rejects, reject);
}

void cells_reject_no_data(Batch *batch, int64_t line, Text record, const char *what)
{
    cells_reject(batch, line, record,
                 "the row seems to hold %s, not data: remove it, or give the datastore `header: true` (with weir copy: "
                 "--header yes) to read every row as data",
                 what);
}

static int64_t line_of(const Batch *batch, size_t row)
{
    return batch->file ? batch->lines[row] : 0;
}

static Text record_of(const Pass *pass, size_t row)
{
    CellSource *inner = pass->typed->inner;
    if (inner->record)
        return inner->record(inner, pass->worker, row);
    g_autoptr(GString) joined = g_string_new(NULL);
    for (guint column = 0; column < pass->below->width; column++) {
        if (column)
            g_string_append_c(joined, ',');
        if (!vector_is_null(&pass->below->vectors[column], row))
            value_append_text(joined, &pass->below->vectors[column], row);
    }
    return batch_keep(pass->batch, joined->str, joined->len);
}

static void reject_row(const Pass *pass, size_t row, const char *why)
{
    Worker *worker = &pass->typed->workers[pass->worker];
    misfit_describe(g_string_truncate(worker->text, 0), pass->column, VECTOR_AT(pass->cells, Text, row), why);
    cells_reject(pass->batch, line_of(pass->below, row), record_of(pass, row), "%s", worker->text->str);
    overlay_drop(worker->overlay, row);
}

static CellOrigin origin_of(const Pass *pass, size_t row)
{
    return pass->origins ? pass->origins[row] : CELL_TEXT;
}

/* True if the column has a number such as 0.5 near this row. Then no survey could find against the point. */
static bool shows_point(const Pass *pass, size_t row)
{
    enum { ROWS_TRIED = 256 };
    if (pass->typed->inner->doubts_point || pass->origins)
        return false;
    for (size_t end = MIN(row + ROWS_TRIED, pass->below->rows), near = end - MIN(end, ROWS_TRIED); near < end; near++)
        if (!vector_is_null(pass->cells, near) && evidence_of(VECTOR_AT(pass->cells, Text, near)) & SEEN_POINT)
            return true;
    return false;
}

static bool spell(Pass *pass, Type type, size_t row, Spelling *spelling, GError **error)
{
    Spelling *known = &pass->spelling;
    if (origin_of(pass, row) == CELL_VALUE) {
        *spelling = (Spelling){.round = known->round};
        return true;
    }
    Cell cell = {pass->column, pass->below->file, line_of(pass->below, row), VECTOR_AT(pass->cells, Text, row)};
    if (type_is_number(type) && !known->decimal_mark && !known->format) {
        if (evidence_of(cell.text) & SEEN_POINT_IN_DOUBT && shows_point(pass, row))
            known->decimal_mark = '.';
        else if (!speller_decide_mark(pass->typed->speller, &cell, known, error))
            return false;
    } else if (type_is_dated(type) && !known->order && !known->format &&
               !speller_decide_order(pass->typed->speller, &cell, known, error)) {
        return false;
    }
    *spelling = *known;
    if (!spelling->decimal_mark)
        spelling->decimal_mark = '.';
    return true;
}

/* Whoever meets a misfit later reads it as canonical, so a number must not keep its spelling. */
static Text misfit_text(const Pass *pass, Type type, Text cell, const Spelling *spelling)
{
    Text digits;
    Vector unbounded = {.type = TYPE_OF(TYPE_DECIMAL), .values = &digits};
    bool respelled = type_is_number(type) &&
                     (spelling->format || spelling->decimal_mark == ',' || memchr(cell.data, ',', cell.length));
    return respelled && !value_from_text(pass->batch, &unbounded, 0, cell, spelling) ? digits : cell;
}

static Text as_json(const Pass *pass, size_t row)
{
    Text cell = VECTOR_AT(pass->cells, Text, row);
    CellOrigin origin = origin_of(pass, row);
    if (origin != CELL_STRING && (origin != CELL_VALUE || json_is_valid(cell)))
        return cell;
    GString *text = g_string_truncate(pass->typed->workers[pass->worker].text, 0);
    json_append_string(text, cell);
    return batch_keep(pass->batch, text->str, text->len);
}

static bool is_blank(const Pass *pass, Type type, size_t row)
{
    bool keeps_blanks = type.kind == TYPE_TEXT || type.kind == TYPE_BLOB ||
                        (type.kind == TYPE_JSON && origin_of(pass, row) == CELL_STRING);
    return !keeps_blanks && text_trimmed(VECTOR_AT(pass->cells, Text, row)).length == 0;
}

static bool convert_cell(Pass *pass, Vector *vector, size_t row, GError **error)
{
    Type type = vector->type;
    if (is_blank(pass, type, row)) {
        vector_set_null(vector, row);
        return true;
    }
    Spelling spelling;
    if (!spell(pass, type, row, &spelling, error))
        return false;
    Text cell = type.kind == TYPE_JSON ? as_json(pass, row) : VECTOR_AT(pass->cells, Text, row);
    const char *why = value_from_text(pass->batch, vector, row, cell, &spelling);
    if (why && pass->column->declared) {
        if (!overlay_is_dropped(pass->typed->workers[pass->worker].overlay, row))
            reject_row(pass, row, why);
    } else if (why) {
        cell = misfit_text(pass, type, cell, &spelling);
        batch_add_misfit(pass->batch, pass->index, row, cell.data, cell.length);
    }
    return true;
}

static bool convert_cells(Pass *pass, GError **error)
{
    Vector *vector = &pass->batch->vectors[pass->index];
    size_t rows = pass->batch->rows;
    /* A date that is written plainly is what it seems, unless a mask says that years come first. */
    const char *mask = pass->spelling.format;
    bool plain_is_safe = !mask || (type_is_dated(vector->type) && g_ascii_toupper(*mask) != 'Y');
    for (size_t row = 0; row < rows; row++) {
        if (plain_is_safe)
            row = values_from_plain_text(vector, pass->cells, row, rows, pass->spelling.decimal_mark);
        if (row < rows && !vector_is_null(pass->cells, row) && !convert_cell(pass, vector, row, error))
            return false;
    }
    return true;
}

/* A column of text in which the values of the `wanted` type take its canonical form. */
static bool respell_cells(Pass *pass, GError **error)
{
    Vector *vector = &pass->batch->vectors[pass->index];
    GString *text = pass->typed->workers[pass->worker].text;
    Int128 room;
    Vector one = {.type = pass->column->wanted, .values = &room};
    for (size_t row = 0; row < pass->batch->rows; row++) {
        Spelling spelling;
        if (vector_is_null(vector, row) || is_blank(pass, one.type, row)) {
            vector_set_null(vector, row);
            continue;
        }
        if (!spell(pass, one.type, row, &spelling, error))
            return false;
        Text cell = one.type.kind == TYPE_JSON ? as_json(pass, row) : VECTOR_AT(pass->cells, Text, row);
        if (value_from_text(pass->batch, &one, 0, cell, &spelling)) {
            VECTOR_AT(vector, Text, row) = misfit_text(pass, one.type, cell, &spelling);
        } else {
            value_append_text(g_string_truncate(text, 0), &one, 0);
            VECTOR_AT(vector, Text, row) = batch_keep(pass->batch, text->str, text->len);
        }
    }
    return true;
}

static void fill_place(const Pass *pass, int slot)
{
    Vector *vector = &pass->batch->vectors[pass->index];
    const Batch *below = pass->below;
    Text file = text_from(below->file ? below->file : "");
    for (size_t row = 0; row < below->rows; row++) {
        if (slot == SLOT_LINE && vector->type.kind == TYPE_BIGINT) {
            VECTOR_AT(vector, int64_t, row) = line_of(below, row);
            continue;
        }
        char digits[VALUE_TEXT_MAX];
        Text text =
            slot == SLOT_FILE
                ? file
                : batch_keep(pass->batch, digits,
                             (size_t)g_snprintf(digits, sizeof digits, "%" G_GINT64_FORMAT, line_of(below, row)));
        if (value_from_text(pass->batch, vector, row, text, NULL))
            batch_add_misfit(pass->batch, pass->index, row, text.data, text.length);
    }
}

static bool convert_column(Pass *pass, GError **error)
{
    Typed *typed = pass->typed;
    Overlay *overlay = typed->workers[pass->worker].overlay;
    const Column *column = pass->column;
    int slot = typed->slots[pass->index];
    if (slot < 0) {
        fill_place(pass, slot);
        return true;
    }
    pass->cells = &pass->below->vectors[slot];
    bool text = column->type.kind == TYPE_UNKNOWN || (column->type.kind == TYPE_TEXT && !column->type.size);
    bool respelled = text && column->wanted.kind != TYPE_UNKNOWN && column->wanted.kind != TYPE_TEXT;
    if (text && !respelled) {
        overlay_share(overlay, pass->index, pass->cells);
        return true;
    }
    overlay_copy_nulls(overlay, pass->index, pass->cells);
    pass->origins = typed->inner->origins ? typed->inner->origins(typed->inner, pass->worker, (guint)slot) : NULL;
    pass->spelling = spelling_given(&typed->files.table->file, column, respelled ? column->wanted : column->type);
    return respelled ? respell_cells(pass, error) : convert_cells(pass, error);
}

static int compare_lines(const void *a, const void *b)
{
    int64_t x = (*(const Reject *const *)a)->line;
    int64_t y = (*(const Reject *const *)b)->line;
    return (x > y) - (x < y);
}

static bool typed_next(Source *source, int number, Batch **batch, GError **error)
{
    Typed *typed = (Typed *)source;
    Source *inner = &typed->inner->source;
    Batch *below = NULL;
    *batch = NULL;
    if (!inner->next(inner, number, &below, error))
        return false;
    if (!below)
        return true;
    Worker *worker = &typed->workers[number];
    if (!worker->overlay)
        *worker = (Worker){overlay_new(source->columns), g_string_new(NULL)};
    overlay_start(worker->overlay, below);
    Batch *result = &worker->overlay->batch;
    list_add_all(result->rejects, below->rejects);
    EACH(const Column, column, source->columns) {
        Pass pass = {typed, number, below, result, column_index, .column = column};
        if (!convert_column(&pass, error))
            return false;
    }
    g_ptr_array_sort(result->rejects, compare_lines);
    *batch = overlay_finish(worker->overlay);
    return true;
}

static double typed_progress(Source *source)
{
    return source_progress(&((Typed *)source)->inner->source);
}

static const char *typed_remarks(Source *source)
{
    return source_remarks(&((Typed *)source)->inner->source);
}

static void typed_free(Source *source)
{
    Typed *typed = (Typed *)source;
    for (int i = 0; i < source->workers; i++) {
        overlay_free(typed->workers[i].overlay);
        if (typed->workers[i].text)
            g_string_free(typed->workers[i].text, TRUE);
    }
    speller_free(typed->speller);
    source_free((Source *)typed->inner);
    g_ptr_array_unref(typed->stored);
    g_free(typed->workers);
    g_free(typed->slots);
    g_free(typed);
}

static int slot_of(Typed *typed, const Column *column)
{
    bool file = name_equal(column->name, "_file");
    if ((file || name_equal(column->name, "_line")) && !columns_find(typed->files.table->columns, column->name))
        return file ? SLOT_FILE : SLOT_LINE;
    list_add(typed->stored, column);
    return (int)typed->stored->len - 1;
}

Source *cells_read(CellsOpen open, const FileSet *files, const GPtrArray *columns, GError **error)
{
    const char *mark = files->table->file.decimal;
    if (mark && strcmp(mark, ".") != 0 && strcmp(mark, ",") != 0) {
        fail_at(error, files->table->place, "`decimal` must be \".\" or \",\", not \"%s\"", mark);
        return NULL;
    }
    Typed *typed = g_new0(Typed, 1);
    typed->source = (Source){.columns = columns,
                             .next = typed_next,
                             .progress = typed_progress,
                             .remarks = typed_remarks,
                             .free = typed_free};
    g_autoptr(Source) source = &typed->source;
    typed->files = *files;
    typed->stored = g_ptr_array_new();
    typed->slots = g_new(int, list_length(columns));
    EACH(const Column, column, columns)
        typed->slots[column_index] = slot_of(typed, column);
    typed->inner = open(&typed->files, typed->stored, error);
    if (!typed->inner)
        return NULL;
    typed->speller = speller_new(open, &typed->files, typed->stored);
    source->workers = typed->inner->source.workers;
    typed->workers = g_new0(Worker, source->workers);
    return g_steal_pointer(&source);
}
