#include "formats/workbook/grid.h"

#include "formats/cells.h"

enum { SAMPLE_ROWS = 100, MOST_TITLES = 30, FIRST_YEAR = 1900, LAST_YEAR = 2100 };

typedef struct {
    guint row;
    guint first; /* the column of its first cell */
    guint filled;
    bool all_text;
} Shape;

static guint sample_shapes(const Sheet *sheet, guint skip, Shape *shapes)
{
    g_auto(SheetCursor) cursor;
    sheet_cursor_start(&cursor, sheet);
    guint count = 0;
    while (count < SAMPLE_ROWS && sheet_cursor_next(&cursor)) {
        Shape shape = {.row = cursor.row, .all_text = true};
        for (guint i = 0; i < cursor.length && cursor.row > skip; i++) {
            if (cell_is_blank(cursor.cells[i]))
                continue;
            shape.first = shape.filled++ ? shape.first : i;
            shape.all_text &= cursor.cells[i].kind == HOLDS_TEXT;
        }
        if (shape.filled)
            shapes[count++] = shape;
    }
    return count;
}

/* A title is narrower than the table that starts soon below it: much narrower, or set apart by an empty row. */
static bool is_title(const Shape *row, const Shape *end)
{
    const Shape *wider = row + 1;
    while (wider < end && wider->filled <= row->filled)
        wider++;
    if (wider == end || wider - row > MOST_TITLES)
        return false;
    bool apart = wider->row > wider[-1].row + 1;
    if (apart && wider->all_text)
        return true;
    bool lacks_corner = wider->filled == row->filled + 1 && row->first > wider->first;
    if (lacks_corner || 2 * row->filled > wider->filled)
        return false;
    /* One row with a note at its side is not where a table starts. */
    ptrdiff_t as_wide = 0;
    for (const Shape *below = wider + 1; below < end; below++)
        as_wide += below->filled > row->filled;
    return wider + 1 == end ? wider->all_text && wider == row + 1 : 2 * as_wide >= end - (wider + 1);
}

static int64_t whole_number(Text text)
{
    char digits[8] = {0};
    gint64 number = -1;
    if (text.length < sizeof digits)
        g_ascii_string_to_signed(memcpy(digits, text.data, text.length), 10, 0, G_MAXINT, &number, NULL);
    return number;
}

/* Besides words, a header may hold a series behind its first word: years, numbers that count up, dates that rise. */
static bool looks_like_header(const SheetCursor *cursor)
{
    guint words = 0, values = 0, years = 0;
    const Cell *previous = NULL;
    for (const Cell *cell = cursor->cells; cell < cursor->cells + cursor->length; cell++) {
        words += cell->kind == HOLDS_TEXT;
        if (cell->kind != HOLDS_NUMBER && cell->kind != HOLDS_MOMENT && cell->kind != HOLDS_BOOLEAN)
            continue;
        int64_t number = whole_number(cell->text);
        bool is_year = number >= FIRST_YEAR && number <= LAST_YEAR;
        bool follows =
            !previous || is_year || (number > 0 && number == whole_number(previous->text) + 1) ||
            (cell->kind == HOLDS_MOMENT && previous->kind == HOLDS_MOMENT &&
             memcmp(previous->text.data, cell->text.data, MIN(previous->text.length, cell->text.length)) < 0);
        if (!follows || (!words && !is_year))
            return false;
        values++;
        years += is_year;
        previous = cell;
    }
    return values == years || values > 2;
}

static bool names_a_column(const GPtrArray *names, const Table *table)
{
    EACH(const Column, column, table->columns)
        if (column->declared && header_find(names, column->name) >= 0)
            return true;
    return false;
}

static void name_columns(Arena *arena, Grid *grid, const SheetCursor *top)
{
    const Sheet *sheet = top->sheet;
    GPtrArray *cells = arena_list(arena);
    grid->places = arena_alloc(arena, sheet->width * sizeof(guint));
    for (guint i = 0; i < sheet->width; i++) {
        Cell cell = top->cells[i];
        bool used = sheet->reach[i].last_cell > top->row || !cell_is_blank(cell);
        if (!used && (grid->has_header || !cells->len))
            continue;
        grid->places[cells->len] = i;
        list_add(cells,
                 grid->has_header && cell.text.length ? arena_strndup(arena, cell.text.data, cell.text.length) : "");
    }
    grid->names = header_names(arena, cells);
}

Grid grid_find(Arena *arena, const Sheet *sheet, const Table *table)
{
    Grid grid = {.names = arena_list(arena), .has_header = true, .first_row = SHEET_MAX_ROWS + 1};
    Shape shapes[SAMPLE_ROWS];
    guint count = sample_shapes(sheet, (guint)table->file.skip, shapes);
    if (!count)
        return grid;
    HeaderChoice choice = table->file.header;
    while (!table->file.skip && choice != HEADER_NO && is_title(shapes + grid.titles, shapes + count))
        grid.titles++;

    g_auto(SheetCursor) top;
    sheet_cursor_start(&top, sheet);
    while (sheet_cursor_next(&top) && top.row != shapes[grid.titles].row)
        continue;
    name_columns(arena, &grid, &top);
    if (choice == HEADER_NO ||
        (choice == HEADER_FOUND && !looks_like_header(&top) && !names_a_column(grid.names, table))) {
        grid.has_header = false;
        name_columns(arena, &grid, &top);
    }
    grid.first_row = top.row + grid.has_header;
    return grid;
}

int grid_place(const Grid *grid, const Table *table, const char *column)
{
    int index = header_find(grid->names, column);
    if (index < 0 && !grid->has_header)
        index = columns_index(table->columns, column);
    return index >= 0 && (guint)index < grid->names->len ? (int)grid->places[index] : -1;
}
