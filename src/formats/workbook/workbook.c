#include "formats/workbook/workbook.h"

#include "formats/infer.h"
#include "formats/workbook/grid.h"

/* So many of a datastore's files stay parsed between describing, inferring and reading. */
enum { KEPT_FILES = 64 };
enum { MOST_COVER_SHEETS = 8, COVER_ROWS = 10, SENTENCE_WORDS = 3 };

static GPtrArray *sheet_names(Arena *arena, const Book *book, const SheetEntry *except, bool hidden_too)
{
    GPtrArray *names = arena_list(arena);
    EACH(const SheetEntry, entry, book->sheets)
        if (entry != except && (hidden_too || !entry->hidden))
            list_add(names, arena_strdup(arena, entry->name));
    return names;
}

static bool load_sheet(Arena *arena, Book *book, const SheetEntry *entry, ChosenSheet *chosen, GError **error)
{
    Sheet *sheet = sheet_new(arena);
    *chosen = (ChosenSheet){.name = arena_strdup(arena, entry->name), .sheet = sheet};
    return book->load(book, entry, sheet, error);
}

/* A title alone, or a few lines in one column that has a sentence, are a note and not the table. */
static bool is_cover(const Sheet *sheet)
{
    guint columns = 0;
    for (guint i = 0; i < sheet->width; i++)
        columns += sheet->reach[i].last_cell > 0;
    if (columns > 1 || sheet->rows > COVER_ROWS)
        return false;
    g_auto(SheetCursor) cursor;
    for (sheet_cursor_start(&cursor, sheet); sheet_cursor_next(&cursor);) {
        Text text = cursor.cells[cursor.filled[0]].text;
        guint words = 1;
        for (size_t i = 0; i < text.length; i++)
            words += text.data[i] == ' ';
        if (words >= SENTENCE_WORDS)
            return true;
    }
    return sheet->rows < 2;
}

static bool load_first_table(Arena *arena, Book *book, ChosenSheet *chosen, GError **error)
{
    guint tried = 0;
    EACH(const SheetEntry, entry, book->sheets) {
        ChosenSheet candidate;
        if (entry->hidden)
            continue;
        if (!load_sheet(arena, book, entry, &candidate, error))
            return false;
        const Sheet *sheet = candidate.sheet;
        bool is_table = !is_cover(sheet);
        if (!chosen->sheet || is_table || (chosen->sheet->rows < 2 && sheet->rows > chosen->sheet->rows)) {
            GPtrArray *others = sheet_names(arena, book, entry, false);
            *chosen = candidate;
            chosen->others = others->len ? arena_join(arena, others, ", ") : NULL;
        }
        if (is_table || ++tried == MOST_COVER_SHEETS)
            break;
    }
    return chosen->sheet || fail(error, "the workbook has no visible sheet with cells");
}

const char *workbook_sheet_name(Arena *arena, const Table *table)
{
    return table->file.sheet ? table->file.sheet : arena_strndup(arena, table->name, format_stem_length(table->name));
}

static bool choose_sheet(Arena *arena, const char *path, const Table *table, ChosenSheet *chosen, GError **error)
{
    g_autoptr(Arena) scratch = arena_new();
    Book *book = book_open(scratch, path, error);
    if (!book)
        return false;
    const char *wanted = table->file.sheet;
    const SheetEntry *entry = book_find(book, workbook_sheet_name(scratch, table));
    if (entry)
        return load_sheet(arena, book, entry, chosen, error);
    if (!wanted)
        return load_first_table(arena, book, chosen, error);
    g_set_error(error, WEIR_ERROR, ERROR_ABSENT, "the workbook has no sheet %s", wanted);
    return error_suggest(error, wanted, sheet_names(scratch, book, NULL, true));
}

Memo *workbook_sheet(const FileSet *files, guint index, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const char *path = files->paths->pdata[index], *sheet = files->table->file.sheet;
    const char *key = arena_printf(arena, "%s\n%s %s", memo_file_version(arena, path), sheet ? "sheet" : "table",
                                   sheet ? sheet : files->table->name);
    Memo *memo = memo_find(key);
    if (memo)
        return memo;
    ChosenSheet *chosen = ARENA_NEW(arena, ChosenSheet);
    if (choose_sheet(arena, path, files->table, chosen, error))
        return memo_add(key, g_steal_pointer(&arena), chosen);
    g_prefix_error(error, "%s: ", file_label(files, index));
    return NULL;
}

static GPtrArray *describe(Arena *arena, const FileSet *files, GError **error)
{
    GPtrArray *columns = arena_list(arena);
    for (guint i = 0; i < files->paths->len; i++) {
        g_autoptr(Memo) memo = workbook_sheet(files, i, error);
        if (!memo)
            return NULL;
        if (i < KEPT_FILES)
            memo_keep(memo, arena);
        const ChosenSheet *chosen = memo_value(memo);
        g_autoptr(Arena) scratch = arena_new();
        Grid grid = grid_find(scratch, chosen->sheet, files->table);
        if (!grid_check(&grid, file_label(files, i), chosen->name, error))
            return NULL;
        HeaderIndex *earlier = header_index_new(scratch, columns_names(scratch, columns));
        EACH(const char, name, grid.names)
            if (header_index_find(earlier, name) < 0)
                list_add(columns, column_new(arena, name, TYPE_OF(TYPE_UNKNOWN)));
    }
    return columns;
}

static bool infer(Arena *arena, const FileSet *files, GPtrArray *columns, GError **error)
{
    for (guint i = 0; i < MIN(files->paths->len, KEPT_FILES); i++) {
        g_autoptr(Memo) memo = workbook_sheet(files, i, error);
        if (!memo)
            return false;
        memo_keep(memo, arena);
    }
    return cells_infer(workbook_cells, arena, files, columns, error);
}

static Source *read_rows(const FileSet *files, const GPtrArray *columns, GError **error)
{
    return cells_read(workbook_cells, files, columns, error);
}

static GPtrArray *sheets_with_cells(Arena *arena, Book *book, GError **error)
{
    GPtrArray *names = arena_list(arena);
    EACH(const SheetEntry, entry, book->sheets) {
        g_autoptr(Arena) scratch = arena_new();
        ChosenSheet loaded;
        if (!load_sheet(scratch, book, entry, &loaded, error))
            return NULL;
        if (grid_find(scratch, loaded.sheet, table_new(scratch, entry->name)).names->len)
            list_add(names, arena_strdup(arena, entry->name));
    }
    return names;
}

static GPtrArray *parts(Arena *arena, const char *path, GError **error)
{
    g_autoptr(Arena) scratch = arena_new();
    Book *book = book_open(scratch, path, error);
    GPtrArray *names = book ? sheets_with_cells(arena, book, error) : NULL;
    if (names)
        return names;
    g_autofree char *name = g_path_get_basename(path);
    g_prefix_error(error, "%s: ", name);
    return NULL;
}

#define SHEET_OPTIONS                                                                                                  \
    {                                                                                                                  \
        "sheet", "header", "skip", "decimal", "null", "date_format"                                                    \
    }

const Format format_xlsx = {.name = "xlsx",
                            .extensions = {"xlsx", "xlsm"},
                            .options = SHEET_OPTIONS,
                            .describe = describe,
                            .infer = infer,
                            .read = read_rows,
                            .write = xlsx_write,
                            .parts = parts};

const Format format_xls = {.name = "xls",
                           .extensions = {"xls"},
                           .options = SHEET_OPTIONS,
                           .describe = describe,
                           .infer = infer,
                           .read = read_rows,
                           .parts = parts};
