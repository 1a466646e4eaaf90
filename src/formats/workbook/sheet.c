/* In the spool a row is its number, its cells and a 0. A cell is its column and kind in one number, then its text or
 * the index of a shared one. */
#include "formats/workbook/sheet.h"

enum { KIND_BITS = 4, KIND_MASK = 7, KIND_SHARED = KIND_MASK, DOUBTED = 8 };

static void sheet_clear(void *data)
{
    Sheet *sheet = data;
    spool_clear(&sheet->cells);
    spool_clear(&sheet->shared.texts);
    spool_clear(&sheet->shared.offsets);
    g_free(sheet->reach);
}

Sheet *sheet_new(Arena *arena)
{
    return arena_own(arena, ARENA_NEW(arena, Sheet), sheet_clear);
}

void sheet_share(Sheet *sheet, Text text)
{
    uint64_t offset = spool_position(&sheet->shared.texts);
    spool_put_bytes(&sheet->shared.offsets, &offset, sizeof offset);
    spool_put_text(&sheet->shared.texts, text);
    sheet->shared.count++;
}

static void start_cell(Sheet *sheet, guint row, guint column, guint kind, CellFormat format)
{
    if (row != sheet->last_row) {
        if (sheet->rows++)
            spool_put_number(&sheet->cells, 0);
        sheet->tail[(sheet->rows - 1) % SHEET_TAIL] = spool_position(&sheet->cells);
        spool_put_number(&sheet->cells, row);
        sheet->last_row = row;
    }
    if (column >= sheet->width) {
        sheet->reach = g_renew(ColumnReach, sheet->reach, column + 1);
        while (sheet->width <= column)
            sheet->reach[sheet->width++] = (ColumnReach){0};
    }
    ColumnReach *reach = &sheet->reach[column];
    reach->last_cell = MAX(reach->last_cell, row);
    if (format.shows != SHOWS_TEXT || (kind != HOLDS_TEXT && kind != KIND_SHARED))
        reach->last_value = MAX(reach->last_value, row);
    spool_put_number(&sheet->cells, column << KIND_BITS | kind);
}

void sheet_put(Sheet *sheet, guint row, guint column, Cell cell, CellFormat format)
{
    start_cell(sheet, row, column, cell.kind, format);
    spool_put_text(&sheet->cells, cell.text);
}

void sheet_put_doubted(Sheet *sheet, guint row, guint column, Cell cell, CellFormat format)
{
    start_cell(sheet, row, column, cell.kind | DOUBTED, format);
    spool_put_text(&sheet->cells, cell.text);
}

void sheet_put_shared(Sheet *sheet, guint row, guint column, uint64_t index, CellFormat format)
{
    start_cell(sheet, row, column, KIND_SHARED, format);
    spool_put_number(&sheet->cells, index);
}

bool sheet_seal(Sheet *sheet, GError **error)
{
    if (sheet->rows)
        spool_put_number(&sheet->cells, 0);
    return spool_seal(&sheet->cells, error) && spool_seal(&sheet->shared.texts, error) &&
           spool_seal(&sheet->shared.offsets, error);
}

void sheet_cursor_start(SheetCursor *cursor, const Sheet *sheet)
{
    *cursor = (SheetCursor){.sheet = sheet,
                            .at = sheet->cells.data,
                            .cells = g_new0(Cell, sheet->width + 1),
                            .filled = g_new(guint, sheet->width)};
}

void sheet_cursor_clear(SheetCursor *cursor)
{
    g_clear_pointer(&cursor->cells, g_free);
    g_clear_pointer(&cursor->filled, g_free);
}

static Text shared_text(const SharedTexts *shared, uint64_t index)
{
    uint64_t offset;
    memcpy(&offset, shared->offsets.data + index * sizeof offset, sizeof offset);
    const uint8_t *at = shared->texts.data + offset;
    return spool_text(&at);
}

bool sheet_cursor_next(SheetCursor *cursor)
{
    const Sheet *sheet = cursor->sheet;
    const uint8_t *at = cursor->at;
    if (at == sheet->cells.data + sheet->cells.size)
        return false;
    while (cursor->count)
        cursor->cells[cursor->filled[--cursor->count]] = (Cell){0};
    cursor->row = (guint)spool_number(&at);
    for (uint64_t head; (head = spool_number(&at));) {
        guint column = (guint)(head >> KIND_BITS), kind = head & KIND_MASK;
        if (cursor->cells[column].kind == HOLDS_NOTHING)
            cursor->filled[cursor->count++] = column;
        if (kind == KIND_SHARED)
            cursor->cells[column] = (Cell){HOLDS_TEXT, shared_text(&sheet->shared, spool_number(&at))};
        else
            cursor->cells[column] = (Cell){kind, spool_text(&at)};
        if (head & DOUBTED && !sheet->is_calculated)
            cursor->cells[column] = (Cell){HOLDS_NO_RESULT, {"", 0}};
    }
    cursor->at = at;
    return true;
}

void sheet_cursor_skip_to_tail(SheetCursor *cursor)
{
    cursor->at += cursor->sheet->tail[cursor->sheet->rows % SHEET_TAIL];
}

bool sheet_cursor_is_blank(const SheetCursor *cursor)
{
    for (guint i = 0; i < cursor->count; i++)
        if (!cell_is_blank(cursor->cells[cursor->filled[i]]))
            return false;
    return true;
}

void sheet_rest(const Sheet *sheet)
{
    spool_rest(&sheet->cells);
    spool_rest(&sheet->shared.texts);
    spool_rest(&sheet->shared.offsets);
}
