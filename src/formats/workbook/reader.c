/* The rows of a datastore's sheets, as cells. Workers take turns to cut a batch, and convert it side by side. */
#include "formats/workbook/grid.h"
#include "formats/workbook/workbook.h"

enum { BATCH_ROWS = 2048, BATCH_CELLS = 256 * 1024, REST_EVERY = 8 };

typedef struct {
    Batch *batch;
    uint8_t *origins; /* column by column */
    Memo *sheet;      /* which the batch's texts point into */
} Worker;

typedef struct {
    CellSource cells;
    FileSet files;
    Arena *arena;
    Worker *workers;
    GMutex lock;
    int64_t sequence;

    /* The file that is being read. */
    guint opened;
    Memo *memo;
    const ChosenSheet *chosen;
    Arena *file_arena;
    Grid grid;
    int *places; /* for each column that is read */
    SheetCursor cursor;
    bool waiting;   /* the cursor's row is still to be taken */
    guint next_row; /* the row that follows if none is empty */
    int permille;

    guint titles, blank_rows, errors;
    GString *notes; /* on the first file */
    const char *first_error;
} Reader;

static void close_file(Reader *reader)
{
    sheet_cursor_clear(&reader->cursor);
    g_clear_pointer(&reader->memo, memo_release);
    g_clear_pointer(&reader->file_arena, arena_free);
}

static bool place_columns(Reader *reader, const char *label, GError **error)
{
    if (!grid_check(&reader->grid, label, reader->chosen->name, error))
        return false;
    EACH(const Column, column, reader->cells.source.columns) {
        reader->places[column_index] = grid_place(&reader->grid, reader->files.table, column->name);
        if (reader->places[column_index] >= 0)
            continue;
        fail(error, "%s:%u: sheet %s has no column %s", label, reader->grid.top_row, reader->chosen->name,
             column->name);
        return error_suggest(error, column->name, reader->grid.names);
    }
    return true;
}

static bool open_next_file(Reader *reader, GError **error)
{
    guint index = reader->opened++;
    if (!(reader->memo = workbook_sheet(&reader->files, index, error)))
        return false;
    const ChosenSheet *chosen = reader->chosen = memo_value(reader->memo);
    reader->file_arena = arena_new();
    reader->grid = grid_find(reader->file_arena, chosen->sheet, reader->files.table);
    reader->titles += reader->grid.titles;
    reader->next_row = reader->grid.first_row;
    sheet_cursor_start(&reader->cursor, chosen->sheet);
    if (!index && chosen->others)
        g_string_append_printf(reader->notes, "; read sheet %s and not %s (choose with `sheet`)", chosen->name,
                               chosen->others);
    if (!index && !reader->grid.heading.has_header && reader->files.table->file.header == HEADER_FOUND)
        g_string_append_printf(reader->notes, "; took row %u for data (if it is the header, say `header: true`)",
                               reader->grid.first_row);
    if (place_columns(reader, file_label(&reader->files, index), error))
        return true;
    close_file(reader);
    return false;
}

static const char *cell_address(const Reader *reader, Arena *arena, guint place)
{
    GString *address = arena_string(arena);
    cell_append_letters(address, place);
    g_string_append_printf(address, "%u", reader->cursor.row);
    return address->str;
}

static bool is_null_word(const Reader *reader, Text text)
{
    const char *word = reader->files.table->file.null;
    return word && strlen(word) == text.length && memcmp(word, text.data, text.length) == 0;
}

static Text row_record(const Reader *reader, Arena *arena)
{
    GString *record = arena_string(arena);
    for (guint i = 0; i < reader->grid.names->len; i++) {
        Text text = reader->cursor.cells[reader->grid.places[i]].text;
        g_string_append(record, i ? "," : "");
        g_string_append_len(record, text.length ? text.data : "", (gssize)text.length);
    }
    return (Text){record->str, record->len};
}

static void reject_row(Reader *reader, Batch *batch, const Column *column, guint place)
{
    g_autoptr(Arena) arena = arena_new();
    Cell cell = reader->cursor.cells[place];
    const char *cause = cell.kind == HOLDS_ERROR
                            ? arena_printf(arena, "the error %.*s", (int)cell.text.length, cell.text.data)
                            : "a formula that was never calculated; open the workbook in Excel and save it";
    cells_reject(batch, reader->cursor.row, row_record(reader, arena), "%s: cell %s holds %s", column->name,
                 cell_address(reader, arena, place), cause);
}

/* An error is its text, as in a CSV file that Excel saves, unless a model expects a value of some type there. */
static bool settle_missing_values(Reader *reader, Batch *batch)
{
    EACH(const Column, column, reader->cells.source.columns) {
        guint place = (guint)reader->places[column_index];
        Cell cell = reader->cursor.cells[place];
        if (cell.kind < HOLDS_ERROR || (cell.kind == HOLDS_ERROR && is_null_word(reader, cell.text)))
            continue;
        if (cell.kind == HOLDS_NO_RESULT || (column->declared && column->type.kind != TYPE_TEXT)) {
            reject_row(reader, batch, column, place);
            return false;
        }
        if (!reader->errors++)
            reader->first_error = arena_printf(reader->arena, "%.*s in %s of %s", (int)cell.text.length, cell.text.data,
                                               cell_address(reader, reader->arena, place), batch->file);
    }
    return true;
}

static bool holds_data(const Reader *reader, Batch *batch)
{
    const char *other = grid_row_holds(&reader->grid, &reader->cursor);
    if (!other)
        return true;
    g_autoptr(Arena) arena = arena_new();
    cells_reject_no_data(batch, reader->cursor.row, row_record(reader, arena), other);
    return false;
}

/* A text may be a number or date that was stored as text, unless its whole column has the format for text. */
static CellOrigin origin_of(const Reader *reader, guint place, CellKind kind)
{
    if (kind == HOLDS_ERROR)
        return CELL_TEXT;
    if (kind != HOLDS_TEXT)
        return CELL_VALUE;
    return reader->chosen->sheet->reach[place].last_value >= reader->grid.first_row ? CELL_TEXT : CELL_STRING;
}

/* `cells` is NULL for a row of NULLs. */
static void add_row(Reader *reader, Worker *worker, const Cell *cells, guint line)
{
    Batch *batch = worker->batch;
    size_t row = batch->rows++;
    batch->lines[row] = line;
    for (guint i = 0; i < batch->width; i++) {
        guint place = (guint)reader->places[i];
        Cell cell = cells ? cells[place] : (Cell){0};
        if (cell.kind == HOLDS_NOTHING || is_null_word(reader, cell.text))
            vector_set_null(&batch->vectors[i], row);
        VECTOR_AT(&batch->vectors[i], Text, row) = cell.text;
        worker->origins[i * batch->capacity + row] = (uint8_t)origin_of(reader, place, cell.kind);
    }
}

static bool find_row(Reader *reader)
{
    while (!reader->waiting && sheet_cursor_next(&reader->cursor))
        reader->waiting = reader->cursor.row >= reader->grid.first_row && !sheet_cursor_is_blank(&reader->cursor);
    return reader->waiting;
}

/* False once the sheet is at its end. */
static bool fill_batch(Reader *reader, Worker *worker)
{
    Batch *batch = worker->batch;
    const SheetCursor *cursor = &reader->cursor;
    while (batch->rows + list_length(batch->rejects) < batch->capacity) {
        if (!find_row(reader))
            return false;
        if (reader->next_row < cursor->row && reader->grid.names->len == 1) {
            add_row(reader, worker, NULL, reader->next_row++);
            continue;
        }
        reader->blank_rows += MAX(cursor->row, reader->next_row) - reader->next_row;
        reader->next_row = MAX(cursor->row + 1, reader->next_row);
        reader->waiting = false;
        if (holds_data(reader, batch) && settle_missing_values(reader, batch))
            add_row(reader, worker, cursor->cells, cursor->row);
    }
    return true;
}

static bool next(Source *source, int number, Batch **batch, GError **error)
{
    Reader *reader = (Reader *)source;
    Worker *worker = &reader->workers[number];
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&reader->lock);
    *batch = NULL;
    if (g_cancellable_is_cancelled(reader->files.cancel))
        return fail_cancelled(error);
    if (!reader->memo && reader->opened == reader->files.paths->len)
        return true;
    if (!reader->memo && !open_next_file(reader, error))
        return false;
    memo_release(worker->sheet);
    worker->sheet = memo_hold(reader->memo);
    batch_clear(*batch = worker->batch);
    worker->batch->sequence = reader->sequence++;
    worker->batch->file = file_label(&reader->files, reader->opened - 1);

    const Sheet *sheet = reader->chosen->sheet;
    if (reader->sequence % REST_EVERY == 0)
        sheet_rest(sheet);
    bool more = fill_batch(reader, worker);
    double share = (double)(reader->cursor.at - sheet->cells.data) / (double)sheet->cells.size;
    g_atomic_int_set(&reader->permille, (int)(1000 * (reader->opened - 1 + share) / reader->files.paths->len));
    if (!more)
        close_file(reader);
    return true;
}

static const uint8_t *origins(CellSource *source, int number, guint column)
{
    const Worker *worker = &((Reader *)source)->workers[number];
    return worker->origins + column * worker->batch->capacity;
}

static double progress(Source *source)
{
    return g_atomic_int_get(&((Reader *)source)->permille) / 1000.0;
}

static const char *remarks(Source *source)
{
    Reader *reader = (Reader *)source;
    GString *out = g_string_append(arena_string(reader->arena), reader->notes->str);
    if (reader->titles)
        g_string_append_printf(out, "; skipped %u title row%s", reader->titles, reader->titles == 1 ? "" : "s");
    if (reader->blank_rows)
        g_string_append_printf(out, "; skipped %u blank row%s", reader->blank_rows, reader->blank_rows == 1 ? "" : "s");
    if (reader->errors)
        g_string_append_printf(out, "; read %u error cell%s as text, first %s (`null` makes one NULL)", reader->errors,
                               reader->errors == 1 ? "" : "s", reader->first_error);
    return out->len ? out->str + 2 : NULL;
}

static void reader_free(Source *source)
{
    Reader *reader = (Reader *)source;
    close_file(reader);
    for (int i = 0; i < source->workers; i++)
        memo_release(reader->workers[i].sheet);
    g_mutex_clear(&reader->lock);
    arena_free(reader->arena);
}

CellSource *workbook_cells(const FileSet *files, const GPtrArray *columns, GError **error)
{
    Arena *arena = arena_new();
    Reader *reader = ARENA_NEW(arena, Reader);
    guint width = list_length(columns);
    int workers = source_max_workers();
    *reader =
        (Reader){.cells = {.source = {columns, workers, next, progress, remarks, reader_free}, .origins = origins},
                 .files = *files,
                 .arena = arena,
                 .workers = arena_alloc(arena, (size_t)workers * sizeof(Worker)),
                 .places = arena_alloc(arena, width * sizeof(int)),
                 .notes = arena_string(arena)};
    g_mutex_init(&reader->lock);
    for (int i = 0; i < workers; i++) {
        Batch *batch = cells_batch_new(width, CLAMP(BATCH_CELLS / (width + 1), 1, BATCH_ROWS));
        reader->workers[i].batch = arena_own(arena, batch, (GDestroyNotify)batch_free);
        reader->workers[i].origins = arena_alloc(arena, width * batch->capacity);
    }
    if (open_next_file(reader, error))
        return &reader->cells;
    reader_free(&reader->cells.source);
    return NULL;
}
