/* Loads: the source's workers turn batches into SQLite's values, and take turns to bind them, many rows a statement. */
#include "drivers/sqlite/lite.h"
#include "drivers/sqlite/values.h"

#include "base/convert/number.h"

#include <math.h>

/* More gain nothing; old builds of SQLite take no more than 999. */
enum { PARAMETERS_A_STATEMENT = 999 };

typedef enum { AFFINITY_TEXT, AFFINITY_NUMERIC, AFFINITY_REAL } Affinity;

typedef struct {
    GArray *values; /* of LiteValue, row by row */
    Batch *heap;
    GString *scratch;
} Encoder;

typedef struct {
    Lite *lite;
    Arena *arena;
    const LoadRequest *request;
    const char *names;
    Affinity *affinities;
    Encoder *encoders;
    size_t many_rows;
    sqlite3_stmt *many, *one; /* prepared on first use */
    int64_t rows;
} Loader;

/* By SQLite's rules for declared types. A column without affinity leaves text alone too. */
static Affinity affinity_of(const char *declared)
{
    if (declared && strcasestr(declared, "int"))
        return AFFINITY_NUMERIC;
    if (!declared || !*declared || strcasestr(declared, "char") || strcasestr(declared, "clob") ||
        strcasestr(declared, "text") || strcasestr(declared, "blob") || g_ascii_strcasecmp(declared, "any") == 0)
        return AFFINITY_TEXT;
    bool is_real = strcasestr(declared, "real") || strcasestr(declared, "floa") || strcasestr(declared, "doub");
    return is_real ? AFFINITY_REAL : AFFINITY_NUMERIC;
}

static bool learn_affinities(Loader *loader, GError **error)
{
    g_autoptr(sqlite3_stmt) statement = NULL;
    const char *sql = arena_printf(loader->arena, "select %s from %s", loader->names, loader->request->into);
    if (!lite_prepare(loader->lite, sql, &statement, NULL, error))
        return false;
    for (int i = 0; i < sqlite3_column_count(statement); i++)
        loader->affinities[i] = affinity_of(sqlite3_column_decltype(statement, i));
    return true;
}

/* A numeric column turns text that looks like a number into one, whatever it loses. Binds the number here instead, and
 * returns false where there is none that reads back as the same value. */
static bool make_number(LiteValue *value, Type type, Affinity affinity)
{
    if (value->length == 0 || !strchr("0123456789+-. \t\n\r", value->bytes[0]))
        return true;
    g_autofree char *text = g_strndup(value->bytes, value->length);
    char *end = NULL;
    double real = g_ascii_strtod(text, &end);
    Numeral numeral;
    if (end == text || end[strspn(end, " \t\n\r")] || !numeral_parse((Text){text, strlen(text)}, '.', &numeral))
        return true;
    char printed[SPELLED_NUMBER_MAX];
    char *point = type.kind == TYPE_DECIMAL ? strchr(text, '.') : NULL;
    if (point && !point[1 + strspn(point + 1, "0")])
        *point = '\0';
    gint64 integer;
    if (affinity == AFFINITY_NUMERIC && g_ascii_string_to_signed(text, 10, INT64_MIN, INT64_MAX, &integer, NULL)) {
        *print_scaled(printed, integer, 0) = '\0';
        *value = (LiteValue){.storage = SQLITE_INTEGER, .integer = integer};
    } else {
        *print_float(printed, real, false) = '\0';
        *value = (LiteValue){.storage = SQLITE_FLOAT, .real = real};
    }
    return g_str_equal(printed, text) || (type.kind == TYPE_DECIMAL && isnormal(real) && fabs(real) < 0x1p53 &&
                                          numeral_significant_digits(&numeral) <= LITE_EXACT_DIGITS);
}

static bool keep_exact(const Loader *loader, const Batch *batch, guint index, LiteValue *values, GError **error)
{
    const Column *column = loader->request->intake.columns->pdata[index];
    if (loader->affinities[index] == AFFINITY_TEXT || type_layout(column->type) == LAYOUT_INT32 ||
        type_is_dated(column->type))
        return true;
    for (LiteValue *value = values + index; value < values + batch->rows * batch->width; value += batch->width) {
        LiteValue given = *value;
        if (given.storage != SQLITE_TEXT || make_number(value, column->type, loader->affinities[index]))
            continue;
        connection_fail(&loader->lite->connection, error, "column %s of %s would store '%.*s' as another number",
                        column->name, loader->request->into, (int)given.length, given.bytes);
        return error_hint(error, "SQLite keeps such a value only in a column whose type has the word TEXT in it");
    }
    return true;
}

static bool encode(void *data, int worker, const Batch *batch, GError **error)
{
    const Loader *loader = data;
    Encoder *encoder = &loader->encoders[worker];
    batch_clear(encoder->heap);
    LiteValue *values = (LiteValue *)(void *)g_array_set_size(encoder->values, batch->rows * batch->width)->data;
    for (guint column = 0; column < batch->width; column++) {
        for (size_t row = 0; row < batch->rows; row++)
            values[row * batch->width + column] =
                lite_value_write(&batch->vectors[column], row, encoder->heap, encoder->scratch);
        if (!keep_exact(loader, batch, column, values, error))
            return false;
    }
    return true;
}

static int bind(sqlite3_stmt *statement, int parameter, const LiteValue *value)
{
    switch (value->storage) {
    case SQLITE_INTEGER:
        return sqlite3_bind_int64(statement, parameter, value->integer);
    case SQLITE_FLOAT:
        return sqlite3_bind_double(statement, parameter, value->real);
    case SQLITE_TEXT:
        return sqlite3_bind_text(statement, parameter, value->bytes, (int)value->length, SQLITE_STATIC);
    case SQLITE_BLOB:
        return sqlite3_bind_blob(statement, parameter, value->bytes, (int)value->length, SQLITE_STATIC);
    default:
        return sqlite3_bind_null(statement, parameter);
    }
}

static bool prepare_insert(Loader *loader, size_t rows, sqlite3_stmt **statement, GError **error)
{
    g_autoptr(GString) sql = g_string_new(NULL);
    g_string_printf(sql, "insert into %s (%s) values ", loader->request->into, loader->names);
    for (size_t row = 0; row < rows; row++) {
        g_string_append(sql, row ? ",(?" : "(?");
        for (guint column = 1; column < loader->request->intake.columns->len; column++)
            g_string_append(sql, ",?");
        g_string_append_c(sql, ')');
    }
    return lite_prepare(loader->lite, sql->str, statement, NULL, error);
}

static bool insert(void *data, int worker, const Batch *batch, GError **error)
{
    Loader *loader = data;
    const LiteValue *value = (const LiteValue *)(void *)loader->encoders[worker].values->data;
    for (size_t left = batch->rows, rows; left > 0; left -= rows) {
        rows = left >= loader->many_rows ? loader->many_rows : 1;
        sqlite3_stmt **statement = rows > 1 ? &loader->many : &loader->one;
        if (!*statement && !prepare_insert(loader, rows, statement, error))
            return false;
        int code = SQLITE_OK;
        for (int parameter = 1; code == SQLITE_OK && (size_t)parameter <= rows * batch->width; parameter++)
            code = bind(*statement, parameter, value++);
        if (code != SQLITE_OK || sqlite3_step(*statement) != SQLITE_DONE)
            return lite_fail(loader->lite, error);
        sqlite3_reset(*statement);
    }
    loader->rows += (int64_t)batch->rows;
    return true;
}

static bool load_all(Loader *loader, Source *source, GError **error)
{
    Arena *arena = loader->arena;
    const GPtrArray *columns = loader->request->intake.columns;
    loader->names = connection_column_list(&loader->lite->connection, arena, columns);
    loader->affinities = arena_alloc(arena, columns->len * sizeof(Affinity));
    /* A power of two divides the usual batches. */
    loader->many_rows = (size_t)1 << g_bit_nth_msf(MAX(PARAMETERS_A_STATEMENT / columns->len, 1), -1);
    loader->encoders = arena_alloc(arena, source->workers * sizeof(Encoder));
    for (int i = 0; i < source->workers; i++)
        loader->encoders[i] = (Encoder){
            arena_own(arena, g_array_new(FALSE, FALSE, sizeof(LiteValue)), (GDestroyNotify)g_array_unref),
            arena_own(arena, batch_new(NULL, 1), (GDestroyNotify)batch_free),
            arena_string(arena),
        };
    bool loaded = learn_affinities(loader, error) && source_drain(source, encode, insert, loader, error);
    sqlite3_finalize(loader->many);
    sqlite3_finalize(loader->one);
    return loaded;
}

bool lite_load(Connection *connection, const LoadRequest *request, Source *source, int64_t *rows, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    Loader loader = {.lite = (Lite *)connection, .arena = arena, .request = request};
    /* A load is one statement to its caller. Outside a transaction, a savepoint takes no lock until the first row, and
     * then none for a temporary table. */
    if (!lite_execute(connection, "savepoint weir_load", NULL, error))
        return false;
    if (load_all(&loader, source, error) && lite_execute(connection, "release weir_load", NULL, error)) {
        *rows = loader.rows;
        return true;
    }
    GCancellable *cancel = g_steal_pointer(&connection->cancel);
    lite_execute(connection, connection->in_transaction ? "rollback to weir_load; release weir_load" : "rollback", NULL,
                 NULL);
    connection->cancel = cancel;
    return false;
}
