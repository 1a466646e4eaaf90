/* The large parts of an .xlsx package: shared strings and sheets. */
#include "base/convert.h"
#include "formats/workbook/markup.h"
#include "formats/workbook/xlsx.h"
#include "formats/xml/escape.h"

typedef enum { STORED_NUMBER, STORED_SHARED, STORED_TEXT, STORED_BOOLEAN, STORED_ERROR, STORED_ISO } Stored;

typedef struct {
    Xlsx *xlsx;
    Sheet *sheet;
    Markup markup;
    GString *value;
    guint row, column; /* of the cell, which need not name its place */
} Scan;

static Text scanned_text(Scan *scan)
{
    GString *value = scan->value;
    escape_undo(value);
    if (text_valid_length((Text){value->str, value->len}) < value->len)
        markup_fail(&scan->markup, "a text is not valid UTF-8");
    return (Text){value->str, value->len};
}

/* At <si> or <is>: the runs of a rich text are joined, and phonetic guides are left out. */
static void scan_string(Scan *scan)
{
    Markup *markup = &scan->markup;
    g_string_truncate(scan->value, 0);
    for (int depth = markup->depth + markup->empty; markup_next_inside(markup, depth);) {
        if (markup_equal(markup->text, "t"))
            markup_take_text(markup, scan->value);
        else if (markup_equal(markup->text, "rPh"))
            markup_take_text(markup, NULL);
    }
}

static bool scan_shared(Scan *scan, GError **error)
{
    const char *part = xlsx_related(scan->xlsx->relationships, "sharedStrings");
    if (!part && !(part = part_find(scan->xlsx->parts, "xl/sharedStrings.xml")))
        return true;
    markup_start(&scan->markup, scan->xlsx->file, part);
    while (markup_next_inside(&scan->markup, 0)) {
        if (markup_equal(scan->markup.text, "si")) {
            scan_string(scan);
            sheet_share(scan->sheet, scanned_text(scan));
        }
    }
    return markup_finish(&scan->markup, error);
}

static void place_cell(Scan *scan, Text reference)
{
    guint column = 0;
    for (; reference.length && (reference.data[0] | 0x20) >= 'a' && column <= SHEET_MAX_COLUMNS; reference.length--)
        column = column * 26 + (*reference.data++ & 0x1F);
    if (column)
        scan->column = column - 1;
    markup_number(reference, &scan->row);
}

static Stored stored_as(Text type)
{
    if (type.length > 1)
        return STORED_TEXT; /* inlineStr, or str for a formula's result */
    switch (type.length ? type.data[0] : 'n') {
    case 's':
        return STORED_SHARED;
    case 'b':
        return STORED_BOOLEAN;
    case 'e':
        return STORED_ERROR;
    case 'd':
        return STORED_ISO;
    default:
        return STORED_NUMBER;
    }
}

/* Strict workbooks spell dates out, and give a date alone the time of midnight. */
static Cell iso_cell(Scan *scan, CellFormat format)
{
    g_strdelimit(scan->value->str, "T", ' ');
    scanned_text(scan);
    Text text = escape_trimmed((Text){scan->value->str, scan->value->len});
    text.length -= text.length && text.data[text.length - 1] == 'Z';
    if (format.shows == SHOWS_DATE && text.length > 10 && strspn(text.data + 10, " 0:.") >= text.length - 10)
        text.length = 10;
    return (Cell){HOLDS_MOMENT, text};
}

static void put_shared(Scan *scan, Text value, CellFormat format)
{
    uint32_t index;
    if (markup_number(value, &index) && index < scan->sheet->shared.count)
        sheet_put_shared(scan->sheet, scan->row, scan->column, index, format);
    else
        markup_fail(&scan->markup, "a cell in row %u names a shared string that is not there", scan->row);
}

static void put_value(Scan *scan, Stored stored, uint32_t style, bool formula)
{
    CellFormat format = cell_format_of(scan->xlsx->formats, style);
    CellBuffer buffer;
    Text value = escape_trimmed((Text){scan->value->str, scan->value->len});
    Cell cell = {0};
    if (stored != STORED_TEXT && !value.length)
        return;
    bool doubted = formula && scan->xlsx->awaits_calculation && stored == STORED_NUMBER && markup_equal(value, "0");
    scan->sheet->is_calculated |= formula && !doubted && value.length;
    if (stored == STORED_SHARED) {
        put_shared(scan, value, format);
        return;
    }
    if (stored == STORED_NUMBER)
        cell = cell_from_digits(value, format, scan->xlsx->book.from_1904, &buffer);
    else if (stored == STORED_BOOLEAN)
        cell = cell_from_boolean(!markup_equal(value, "0") && g_ascii_tolower(value.data[0]) != 'f');
    else if (stored == STORED_ISO)
        cell = iso_cell(scan, format);
    if (cell.kind == HOLDS_NOTHING)
        cell = (Cell){stored == STORED_ERROR ? HOLDS_ERROR : HOLDS_TEXT, scanned_text(scan)};
    (doubted ? sheet_put_doubted : sheet_put)(scan->sheet, scan->row, scan->column, cell, format);
}

/* Reads what is inside a cell. Returns whether that has a value, which is then in `scan->value`. */
static bool scan_content(Scan *scan, Stored *stored, bool *formula)
{
    Markup *markup = &scan->markup;
    bool has_value = false, is_inline = false;
    for (int depth = markup->depth; markup_next_inside(markup, depth);) {
        if (markup_equal(markup->text, "v") && !is_inline) {
            markup_take_text(markup, g_string_truncate(scan->value, 0));
            has_value = scan->value->len || *stored == STORED_TEXT;
        } else if (markup_equal(markup->text, "is")) {
            scan_string(scan);
            has_value = is_inline = true;
            *stored = STORED_TEXT;
        } else {
            *formula |= markup_equal(markup->text, "f");
            markup_take_text(markup, NULL);
        }
    }
    return has_value;
}

static void scan_cell(Scan *scan)
{
    Markup *markup = &scan->markup;
    Stored stored = STORED_NUMBER;
    uint32_t style = 0;
    for (const MarkupAttribute *given = markup->attributes; given < markup->attributes + markup->count; given++) {
        if (markup_equal(given->name, "r"))
            place_cell(scan, given->value);
        else if (markup_equal(given->name, "s"))
            markup_number(given->value, &style);
        else if (markup_equal(given->name, "t"))
            stored = stored_as(given->value);
    }
    bool formula = false;
    if (!markup->empty && (scan->column >= SHEET_MAX_COLUMNS || !scan->row || scan->row > SHEET_MAX_ROWS))
        markup_fail(markup, "a cell lies outside the sheet");
    else if (!markup->empty && scan_content(scan, &stored, &formula))
        put_value(scan, stored, style, formula);
    else if (formula)
        sheet_put(scan->sheet, scan->row, scan->column, (Cell){HOLDS_NO_RESULT, {"", 0}}, (CellFormat){0});
    scan->column++;
}

static void scan_rows(Scan *scan)
{
    Markup *markup = &scan->markup;
    SheetLandmarks *landmarks = &scan->xlsx->landmarks;
    landmarks->data = markup_offset(markup, markup->token);
    landmarks->prefixed = markup->text.data > markup->token + 1;
    for (int depth = markup->depth + markup->empty; markup_next_inside(markup, depth);) {
        if (!markup_equal(markup->text, "row"))
            continue;
        if (!markup_number(markup_attribute(markup, "r"), &scan->row))
            scan->row++;
        scan->column = 0;
        for (int inner = markup->depth + markup->empty; markup_next_inside(markup, inner);)
            if (markup_equal(markup->text, "c"))
                scan_cell(scan);
        if (scan->sheet->last_row == scan->row)
            landmarks->behind_values = markup_offset(markup, markup->at);
    }
    landmarks->behind_rows = markup_offset(markup, markup->token);
}

static bool scan_sheet(Scan *scan, const char *part, GError **error)
{
    Markup *markup = &scan->markup;
    SheetLandmarks *landmarks = &scan->xlsx->landmarks;
    *landmarks = (SheetLandmarks){0};
    markup_start(markup, scan->xlsx->file, part);
    while (markup_next_inside(markup, 0)) {
        if (markup_equal(markup->text, "sheetData")) {
            scan_rows(scan);
        } else if (markup_equal(markup->text, "dimension") && !landmarks->data) {
            landmarks->dimension = markup_offset(markup, markup->token);
            markup_take_text(markup, NULL);
            landmarks->behind_dimension = markup_offset(markup, markup->at);
        }
    }
    return markup_finish(markup, error);
}

bool xlsx_load(Book *book, const SheetEntry *entry, Sheet *sheet, GError **error)
{
    if (!entry->part)
        return fail(error, "the workbook is damaged: it lacks the cells of sheet %s", entry->name);
    g_autoptr(GString) value = g_string_new(NULL);
    Scan scan = {.xlsx = (Xlsx *)book, .sheet = sheet, .value = value};
    return scan_shared(&scan, error) && scan_sheet(&scan, entry->part, error) && sheet_seal(sheet, error);
}
