/* An .xls workbook. Its stream starts with what all sheets share; each sheet's records follow. */
#include "formats/workbook/biff.h"
#include "formats/workbook/book.h"

enum {
    RECORD_FORMULA = 0x06,
    RECORD_END = 0x0A,
    RECORD_DATE_1904 = 0x22,
    RECORD_PASSWORD = 0x2F,
    RECORD_CODE_PAGE = 0x42,
    RECORD_SHEET = 0x85,
    RECORD_SHORT_NUMBERS = 0xBD,
    RECORD_RICH_LABEL = 0xD6,
    RECORD_STYLE = 0xE0,
    RECORD_SHARED_STRINGS = 0xFC,
    RECORD_SHARED_LABEL = 0xFD,
    RECORD_NUMBER = 0x203,
    RECORD_LABEL = 0x204,
    RECORD_BOOLEAN_OR_ERROR = 0x205,
    RECORD_FORMULA_TEXT = 0x207,
    RECORD_SHORT_NUMBER = 0x27E,
    RECORD_FORMAT = 0x41E,
    RECORD_START = 0x809,
    VERSION_BIFF5 = 0x500,
    VERSION_BIFF8 = 0x600,
};

enum { RESULT_TEXT, RESULT_BOOLEAN, RESULT_ERROR, RESULT_EMPTY_TEXT };

typedef struct {
    Book book;
    Biff biff;
    size_t shared_strings; /* where their record starts; 0 if there is none */
    GArray *formats;       /* of CellFormat, by a cell's style */
    GString *text;
} Xls;

/* Records of cells come in any order; they are sorted before they go into the sheet. */
typedef struct {
    uint32_t row, column;
    size_t record;
} CellRecord;

static bool fail_damaged(const Biff *biff, GError **error)
{
    fail(error, "the workbook is cut short or damaged near byte %zu of its records", biff->next);
    return error_hint(error, "open it in Excel and save it as .xlsx, or have it sent again");
}

static bool fail_locked(GError **error)
{
    fail(error, "the workbook is protected by a password");
    return error_hint(error, "open it in Excel and save it without one");
}

static Text read_text(Xls *xls, size_t length_bytes)
{
    biff_string(&xls->biff, length_bytes, xls->text);
    return (Text){xls->text->str, xls->text->len};
}

static Cell error_cell(uint32_t code)
{
    static const char *const names[] = {[0x00] = "#NULL!", [0x07] = "#DIV/0!", [0x0F] = "#VALUE!",
                                        [0x17] = "#REF!",  [0x1D] = "#NAME?",  [0x24] = "#NUM!"};
    const char *name = code < G_N_ELEMENTS(names) && names[code] ? names[code] : "#N/A";
    return (Cell){HOLDS_ERROR, {name, strlen(name)}};
}

/* Thirty bits of a whole number or of a double, and a flag that divides it by 100. */
static double short_number(uint32_t packed)
{
    uint64_t bits = (uint64_t)(packed & ~3U) << 32;
    double number;
    memcpy(&number, &bits, sizeof number);
    if (packed & 2)
        number = (int32_t)(packed & ~3U) / 4.0;
    return packed & 1 ? number / 100 : number;
}

static Cell number_cell(const Xls *xls, double number, uint32_t style, CellBuffer *buffer)
{
    return cell_from_double(number, cell_format_of(xls->formats, style), xls->book.from_1904, buffer);
}

/* A result that is no number is marked as a double that is none; a text follows in a record of its own. */
static Cell formula_cell(Xls *xls, uint32_t style, CellBuffer *buffer)
{
    Biff *biff = &xls->biff;
    const char *result = biff->at;
    if (biff->end - result < 8 || little_16(result + 6) != 0xFFFF)
        return number_cell(xls, biff_double(biff), style, buffer);
    if (result[0] == RESULT_BOOLEAN)
        return cell_from_boolean(result[2]);
    if (result[0] == RESULT_ERROR)
        return error_cell((uint8_t)result[2]);
    if (result[0] == RESULT_EMPTY_TEXT)
        return (Cell){HOLDS_TEXT, {"", 0}};
    while (biff_next(biff) && biff->type != RECORD_FORMULA && biff->type != RECORD_END)
        if (biff->type == RECORD_FORMULA_TEXT)
            return (Cell){HOLDS_TEXT, read_text(xls, 2)};
    return (Cell){HOLDS_NO_RESULT, {"", 0}};
}

static Cell read_cell(Xls *xls, uint32_t style, CellBuffer *buffer)
{
    Biff *biff = &xls->biff;
    switch (biff->type) {
    case RECORD_FORMULA:
        return formula_cell(xls, style, buffer);
    case RECORD_NUMBER:
        return number_cell(xls, biff_double(biff), style, buffer);
    case RECORD_SHORT_NUMBER:
    case RECORD_SHORT_NUMBERS:
        return number_cell(xls, short_number(biff_number(biff, 4)), style, buffer);
    case RECORD_BOOLEAN_OR_ERROR: {
        uint32_t value = biff_number(biff, 1);
        return biff_number(biff, 1) ? error_cell(value) : cell_from_boolean(value);
    }
    default:
        return (Cell){HOLDS_TEXT, read_text(xls, 2)};
    }
}

static void put_cells(Xls *xls, const CellRecord *record, Sheet *sheet)
{
    Biff *biff = &xls->biff;
    biff->next = record->record;
    biff_next(biff);
    biff_skip(biff, 4);
    guint row = record->row + 1, column = record->column;
    do {
        CellBuffer buffer;
        uint32_t style = biff_number(biff, 2), index = 0;
        if (biff->type == RECORD_SHARED_LABEL)
            biff->damaged |= (index = biff_number(biff, 4)) >= sheet->shared.count;
        biff->damaged |= column >= SHEET_MAX_COLUMNS;
        if (biff->damaged)
            return;
        if (biff->type == RECORD_SHARED_LABEL)
            sheet_put_shared(sheet, row, column, index, cell_format_of(xls->formats, style));
        else
            sheet_put(sheet, row, column, read_cell(xls, style, &buffer), cell_format_of(xls->formats, style));
        column++;
    } while (biff->type == RECORD_SHORT_NUMBERS && biff->end - biff->at >= 6);
}

static bool is_cell(uint32_t type)
{
    return type == RECORD_FORMULA || type == RECORD_SHORT_NUMBERS || type == RECORD_RICH_LABEL ||
           type == RECORD_SHARED_LABEL || type == RECORD_NUMBER || type == RECORD_LABEL ||
           type == RECORD_BOOLEAN_OR_ERROR || type == RECORD_SHORT_NUMBER;
}

/* A chart on the sheet has records of its own, between a start and an end. */
static bool list_cells(Biff *biff, GArray *records)
{
    int depth = 0;
    for (size_t start = biff->next; biff_next(biff); start = biff->next) {
        depth += (biff->type == RECORD_START) - (biff->type == RECORD_END);
        if (depth <= 0)
            return biff->type == RECORD_END;
        if (depth == 1 && is_cell(biff->type)) {
            CellRecord record = {.row = biff_number(biff, 2), .record = start};
            record.column = biff_number(biff, 2);
            g_array_append_val(records, record);
        }
    }
    return false;
}

static int compare_rows(const void *a, const void *b)
{
    return (int)((const CellRecord *)a)->row - (int)((const CellRecord *)b)->row;
}

/* The count of strings that the record gives is often wrong; a cell that names a missing one shows the damage. */
static void share_strings(Xls *xls, Sheet *sheet)
{
    Biff *biff = &xls->biff;
    biff->next = xls->shared_strings;
    biff_next(biff);
    biff_skip(biff, 8);
    for (Text text = read_text(xls, 2); !biff->damaged; text = read_text(xls, 2))
        sheet_share(sheet, text);
    biff->damaged = false;
}

static bool load(Book *book, const SheetEntry *entry, Sheet *sheet, GError **error)
{
    Xls *xls = (Xls *)book;
    if (xls->shared_strings)
        share_strings(xls, sheet);
    g_autoptr(GArray) records = g_array_new(FALSE, FALSE, sizeof(CellRecord));
    xls->biff.next = entry->offset;
    if (!list_cells(&xls->biff, records))
        return fail_damaged(&xls->biff, error);
    g_array_sort(records, compare_rows);
    for (guint i = 0; i < records->len && !xls->biff.damaged; i++)
        put_cells(xls, &g_array_index(records, CellRecord, i), sheet);
    return xls->biff.damaged ? fail_damaged(&xls->biff, error) : sheet_seal(sheet, error);
}

static void read_sheet_entry(Xls *xls, Arena *arena)
{
    SheetEntry *entry = ARENA_NEW(arena, SheetEntry);
    entry->offset = biff_number(&xls->biff, 4);
    entry->hidden = biff_number(&xls->biff, 1) & 3;
    bool has_cells = biff_number(&xls->biff, 1) == 0;
    entry->name = arena_strdup(arena, read_text(xls, 1).data);
    if (has_cells)
        list_add(xls->book.sheets, entry);
}

static void read_code_page(Biff *biff)
{
    uint32_t page = biff_number(biff, 2);
    if (page == 10000 || page == 32768)
        g_strlcpy(biff->code_page, "MACINTOSH", sizeof biff->code_page);
    else if (page != 32769 && page != 1200 && page != 367)
        g_snprintf(biff->code_page, sizeof biff->code_page, "CP%u", page);
}

/* Formats come before the styles that name them. A style names its font first. */
static void read_format_or_style(Xls *xls, GHashTable *codes)
{
    Biff *biff = &xls->biff;
    uint32_t id = biff_number(biff, 2);
    if (biff->type == RECORD_FORMAT)
        cell_codes_add(codes, id, read_text(xls, biff->unicode ? 2 : 1));
    else
        cell_style_add(xls->formats, codes, biff_number(biff, 2));
}

static bool read_globals(Xls *xls, Arena *arena, GError **error)
{
    Biff *biff = &xls->biff;
    uint32_t version = biff_next(biff) && biff->type == RECORD_START ? biff_number(biff, 2) : 0;
    if (version != VERSION_BIFF5 && version != VERSION_BIFF8)
        return fail_damaged(biff, error);
    biff->unicode = version == VERSION_BIFF8;
    g_autoptr(GHashTable) codes = cell_codes_new();
    for (size_t start = biff->next; biff_next(biff); start = biff->next) {
        if (biff->type == RECORD_END)
            return true;
        if (biff->type == RECORD_PASSWORD)
            return fail_locked(error);
        if (biff->type == RECORD_DATE_1904)
            xls->book.from_1904 = biff_number(biff, 2);
        else if (biff->type == RECORD_CODE_PAGE)
            read_code_page(biff);
        else if (biff->type == RECORD_SHEET)
            read_sheet_entry(xls, arena);
        else if (biff->type == RECORD_SHARED_STRINGS)
            xls->shared_strings = start;
        else if (biff->type == RECORD_FORMAT || biff->type == RECORD_STYLE)
            read_format_or_style(xls, codes);
    }
    return fail_damaged(biff, error);
}

static bool find_records(Arena *arena, int file, Text *stream, GError **error)
{
    static const char *const names[] = {"Workbook", "Book", "EncryptedPackage"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (!compound_stream(arena, file, names[i], stream, error))
            return false;
        if (stream->data)
            return i + 1 < G_N_ELEMENTS(names) || fail_locked(error);
    }
    return fail(error, "this is an Office document, but not an Excel workbook");
}

Book *xls_open(Arena *arena, int file, GError **error)
{
    Xls *xls = ARENA_NEW(arena, Xls);
    *xls = (Xls){.book = {.sheets = arena_list(arena), .load = load},
                 .biff = {.code_page = "CP1252"},
                 .text = arena_string(arena)};
    xls->formats = arena_own(arena, g_array_new(FALSE, FALSE, sizeof(CellFormat)), (GDestroyNotify)g_array_unref);
    return find_records(arena, file, &xls->biff.stream, error) && read_globals(xls, arena, error) ? &xls->book : NULL;
}
