#include "formats/workbook/definitions.h"

#include "base/names.h"
#include "formats/workbook/grid.h"
#include "formats/workbook/workbook.h"

typedef enum {
    FIELD_TABLE,
    FIELD_COLUMN,
    FIELD_TYPE,
    FIELD_LENGTH,
    FIELD_SCALE,
    FIELD_MANDATORY,
    FIELD_NULLABLE,
    FIELD_KEY,
    FIELD_REFERENCES,
    FIELD_DESCRIPTION,
    FIELD_FILE,
    FIELD_FORMAT,
    FIELD_START,
    FIELD_WIDTH,
    FIELD_COUNT
} Field;

static const char *const headings[FIELD_COUNT][7] = {
    [FIELD_TABLE] = {"table", "table name", "datastore", "datastore name"},
    [FIELD_COLUMN] = {"column", "column name", "col name", "attribute", "field", "field name"},
    [FIELD_TYPE] = {"type", "data type", "dt driver"},
    [FIELD_LENGTH] = {"length", "precision", "size", "longc"},
    [FIELD_SCALE] = {"scale", "scalec"},
    [FIELD_MANDATORY] = {"mandatory", "not null", "required", "col mandatory"},
    [FIELD_NULLABLE] = {"nullable", "is nullable"},
    [FIELD_KEY] = {"primary key", "pk", "key"},
    [FIELD_REFERENCES] = {"references", "foreign key"},
    [FIELD_DESCRIPTION] = {"description", "comment", "comments"},
    [FIELD_FILE] = {"file", "resource", "res name"},
    [FIELD_FORMAT] = {"format"},
    [FIELD_START] = {"start"},
    [FIELD_WIDTH] = {"width"},
};

typedef struct {
    Arena *arena;
    GPtrArray *tables;
    GHashTable *by_name;
    Problems *problems;
    Place place;
    const char *table_name;       /* a blank cell continues the table above it */
    const char *row[FIELD_COUNT]; /* NULL for a blank cell */
} Definitions;

static bool flag(Definitions *definitions, Field field, bool blank)
{
    static const char *const yes[] = {"y", "yes", "true", "x", "1", "pk", "not null", NULL};
    static const char *const no[] = {"n", "no", "false", "0", "null", NULL};
    if (!definitions->row[field])
        return blank;
    g_autofree char *word = g_ascii_strdown(definitions->row[field], -1);
    if (g_strv_contains(yes, word) || (field == FIELD_KEY && g_ascii_strtoull(word, NULL, 10)))
        return true;
    if (!g_strv_contains(no, word))
        problem_at(definitions->problems, definitions->place, "write yes or no", "%s is '%s'", headings[field][0],
                   definitions->row[field]);
    return false;
}

static int number(Definitions *definitions, Field field)
{
    gint64 value = 0;
    const char *text = definitions->row[field];
    if (text && !g_ascii_string_to_signed(text, 10, 0, G_MAXINT, &value, NULL))
        problem_at(definitions->problems, definitions->place, NULL, "%s is '%s', not a whole number",
                   headings[field][0], text);
    return (int)value;
}

/* Catalogs list a length for every type; it counts for those that take one. */
static Type column_type(Definitions *definitions)
{
    g_autoptr(GError) error = NULL;
    Type type = TYPE_OF(TYPE_TEXT);
    const char *name = definitions->row[FIELD_TYPE] ? definitions->row[FIELD_TYPE] : "text";
    int length = number(definitions, FIELD_LENGTH), scale = number(definitions, FIELD_SCALE);
    bool known = type_parse(name, definitions->place, &type, &error);
    if (known && length && !strchr(name, '(') && type.kind == TYPE_TEXT)
        type.size = length;
    if (known && length && !strchr(name, '(') && type.kind == TYPE_DECIMAL)
        type_parse(arena_printf(definitions->arena, "%s(%d,%d)", name, length, scale), definitions->place, &type,
                   &error);
    problems_take(definitions->problems, &error);
    return type;
}

/* TABLE, TABLE(COLUMN) or TABLE.COLUMN. Columns that refer to other columns of one table make one reference. */
static void add_reference(Arena *arena, Table *table, const char *column, const char *text)
{
    g_auto(GStrv) words = g_strsplit_set(text, ".()", 3);
    const char *to = g_strstrip(words[0]), *to_column = words[1] ? g_strstrip(words[1]) : NULL;
    Reference *reference = NULL;
    EACH(Reference, earlier, table->references)
        if (to_column && name_equal(earlier->to_table, to) && earlier->to_columns->len &&
            names_find(earlier->to_columns, to_column) < 0)
            reference = earlier;
    if (!reference) {
        reference = ARENA_NEW(arena, Reference);
        *reference = (Reference){.name = arena_printf(arena, "fk_%s", column),
                                 .columns = arena_list(arena),
                                 .to_table = arena_strdup(arena, to),
                                 .to_columns = arena_list(arena)};
        list_add(table->references, reference);
    }
    list_add(reference->columns, column);
    if (to_column)
        list_add(reference->to_columns, arena_strdup(arena, to_column));
}

static Table *current_table(Definitions *definitions)
{
    if (definitions->row[FIELD_TABLE])
        definitions->table_name = definitions->row[FIELD_TABLE];
    Table *table = g_hash_table_lookup(definitions->by_name, definitions->table_name);
    if (!table) {
        table = table_new(definitions->arena, definitions->table_name);
        g_hash_table_insert(definitions->by_name, (char *)table->name, table);
        list_add(definitions->tables, table);
    }
    return table;
}

static void add_row(Definitions *definitions)
{
    const char *const *row = definitions->row;
    if (!row[FIELD_TABLE] && !row[FIELD_COLUMN])
        return;
    Table *table = current_table(definitions);
    table->file.path = row[FIELD_FILE] ? row[FIELD_FILE] : table->file.path;
    if (!row[FIELD_COLUMN]) {
        table->description = row[FIELD_DESCRIPTION];
        return;
    }
    if (columns_find(table->columns, row[FIELD_COLUMN]))
        problem_at(definitions->problems, definitions->place, NULL, "%s.%s is described twice", table->name,
                   row[FIELD_COLUMN]);
    Column *column = column_new(definitions->arena, row[FIELD_COLUMN], column_type(definitions));
    bool is_key = flag(definitions, FIELD_KEY, false);
    column->not_null = flag(definitions, FIELD_MANDATORY, false) || !flag(definitions, FIELD_NULLABLE, true) || is_key;
    column->description = row[FIELD_DESCRIPTION];
    column->format = row[FIELD_FORMAT];
    column->start = number(definitions, FIELD_START);
    column->width = number(definitions, FIELD_WIDTH);
    list_add(table->columns, column);
    if (is_key && !table->primary_key)
        table->primary_key = key_new(definitions->arena, "primary_key");
    if (is_key)
        list_add(table->primary_key->columns, column->name);
    if (row[FIELD_REFERENCES])
        add_reference(definitions->arena, table, column->name, row[FIELD_REFERENCES]);
}

static void add_sheet(Definitions *definitions, const Sheet *sheet)
{
    Arena *arena = definitions->arena;
    Grid grid = grid_find(arena, sheet, table_new(arena, definitions->table_name));
    int found[FIELD_COUNT];
    for (Field field = 0; field < FIELD_COUNT; field++) {
        found[field] = -1;
        for (const char *const *heading = headings[field]; *heading && found[field] < 0; heading++)
            found[field] = header_find(grid.names, *heading);
    }
    if (found[FIELD_COLUMN] < 0 || found[FIELD_TYPE] < 0)
        return;
    g_auto(SheetCursor) cursor;
    for (sheet_cursor_start(&cursor, sheet); sheet_cursor_next(&cursor);) {
        for (Field field = 0; field < FIELD_COUNT; field++) {
            Cell cell = found[field] < 0 ? (Cell){0} : cursor.cells[grid.places[found[field]]];
            Text text = cell_is_blank(cell) ? (Text){0} : text_trimmed(cell.text);
            definitions->row[field] = text.length && text.data[0] ? arena_strndup(arena, text.data, text.length) : NULL;
        }
        definitions->place.line = (int)cursor.row;
        if (cursor.row >= grid.first_row)
            add_row(definitions);
    }
}

GPtrArray *workbook_definitions(Arena *arena, const char *path, GError **error)
{
    g_autoptr(Problems) problems = problems_new();
    g_autofree char *label = g_path_get_basename(path);
    Definitions definitions = {
        .arena = arena, .tables = arena_list(arena), .by_name = name_map(arena), .problems = problems};
    Book *book = book_open(arena, path, error);
    bool sound = book;
    for (guint i = 0; sound && i < book->sheets->len; i++) {
        g_autoptr(Arena) scratch = arena_new();
        const SheetEntry *entry = book->sheets->pdata[i];
        Sheet *sheet = sheet_new(scratch);
        definitions.table_name = entry->name;
        definitions.place.file = arena_printf(arena, "%s[%s]", label, entry->name);
        if ((sound = book->load(book, entry, sheet, error)))
            add_sheet(&definitions, sheet);
    }
    if (!sound) {
        g_prefix_error(error, "%s: ", label);
    } else if (!definitions.tables->len) {
        fail(error, "%s: no sheet describes a datastore", label);
        error_hint(error, "such a sheet has the headings Table, Column and Type, and a row for each column");
    }
    return sound && definitions.tables->len && problems_check(problems, error) ? definitions.tables : NULL;
}
