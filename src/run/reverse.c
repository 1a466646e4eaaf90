#include "run/reverse.h"

#include "base/names.h"
#include "run/procedure.h"
#include "run/session/control.h"
#include "sql/dialect.h"

#include <string.h>

/* The tables are temporary ones of the embedded engine, so no two sessions share them. */
#define MODEL "MOD_GUID VARCHAR, I_MOD VARCHAR, "
#define CHECKS "IND_ACTIVE VARCHAR, CHECK_FLOW VARCHAR, CHECK_STAT VARCHAR"
static const char *const definitions[] = {
    "SNP_REV_TABLE (" MODEL "TABLE_NAME VARCHAR NOT NULL, RES_NAME VARCHAR, TABLE_ALIAS VARCHAR, TABLE_TYPE VARCHAR,"
    " TABLE_DESC VARCHAR, TABLE_DESC_C VARCHAR, IND_SHOW VARCHAR, R_COUNT BIGINT)",
    "SNP_REV_COL (" MODEL
    "TABLE_NAME VARCHAR NOT NULL, COL_NAME VARCHAR NOT NULL, DT_DRIVER VARCHAR NOT NULL, POS INTEGER,"
    " LONGC BIGINT, SCALEC INTEGER, COL_MANDATORY VARCHAR, COL_HEADING VARCHAR, COL_DESC VARCHAR, COL_DESC_C VARCHAR,"
    " CHECK_FLOW VARCHAR, CHECK_STAT VARCHAR)",
    "SNP_REV_KEY (" MODEL "TABLE_NAME VARCHAR NOT NULL, KEY_NAME VARCHAR NOT NULL, CONS_TYPE VARCHAR NOT NULL, " CHECKS
    ")",
    "SNP_REV_KEY_COL (" MODEL
    "TABLE_NAME VARCHAR NOT NULL, KEY_NAME VARCHAR NOT NULL, COL_NAME VARCHAR NOT NULL, POS INTEGER)",
    "SNP_REV_JOIN (" MODEL "FK_NAME VARCHAR NOT NULL, TABLE_NAME VARCHAR NOT NULL, FK_TYPE VARCHAR, PK_CATALOG VARCHAR,"
    " PK_SCHEMA VARCHAR, PK_TABLE_NAME VARCHAR NOT NULL, DEL_RULE VARCHAR, UPD_RULE VARCHAR, " CHECKS ")",
    "SNP_REV_JOIN_COL (" MODEL "FK_NAME VARCHAR NOT NULL, FK_TABLE_NAME VARCHAR NOT NULL, FK_COL_NAME VARCHAR NOT NULL,"
    " PK_TABLE_NAME VARCHAR, PK_COL_NAME VARCHAR NOT NULL, POS INTEGER)",
    "SNP_REV_COND (" MODEL "TABLE_NAME VARCHAR NOT NULL, COND_NAME VARCHAR NOT NULL, COND_TYPE VARCHAR,"
    " COND_SQL VARCHAR NOT NULL, COND_MESS VARCHAR, " CHECKS ")",
};

typedef struct {
    Step *step;
    Arena *arena;
    const Schema *schema;
    const char *pattern;
    GHashTable *by_name;
    GPtrArray *tables; /* NULL until OdiReverseSetMetaData */
} Reversal;

static Reversal *reversal_of(Step *step, GError **error)
{
    Reversal *reversal = g_dataset_get_data(step, "reversal");
    if (!reversal)
        fail_at(error, NOWHERE, "this tool works only in the module that a model names under `rkm`");
    return reversal;
}

bool reverse_reset_tables(Step *step, GError **error)
{
    const Server *embedded = schema_embedded()->server;
    Connection *connection = reversal_of(step, error) ? step_connection(step, embedded, error) : NULL;
    step_taint_connection(step, embedded);
    for (size_t i = 0; connection && i < G_N_ELEMENTS(definitions); i++)
        if (!connection_execute(connection,
                                arena_printf(step->arena, "CREATE OR REPLACE TEMPORARY TABLE %s", definitions[i]), NULL,
                                error))
            return false;
    return connection != NULL;
}

typedef const char *const *Row;

static void add_column(const Reversal *reversal, Table *table, Row row)
{
    const char *type = row[2], *length = row[3], *scale = row[4];
    Column *column = column_new(reversal->arena, row[1], TYPE_OF(TYPE_TEXT));
    const Server *server = reversal->schema->server;
    const Dialect *dialect = dialect_or_standard(server, NULL);
    if (!type_parse(type, NOWHERE, &column->type, NULL) || server->technology)
        sql_read_type(reversal->arena, dialect, type, column);
    /* Drivers give a length for every type, which means one only for these. */
    bool is_sized = length && *length != '-' && strcmp(length, "0") != 0 && !strchr(type, '(');
    const char *spelled = NULL;
    if (is_sized && column->type.kind == TYPE_TEXT && !column->native)
        spelled = arena_printf(reversal->arena, "varchar(%s)", length);
    else if (is_sized && column->type.kind == TYPE_DECIMAL)
        spelled = arena_printf(reversal->arena, "decimal(%s,%s)", length, scale ? scale : "0");
    Type sized;
    if (spelled && type_parse(spelled, NOWHERE, &sized, NULL))
        column->type = sized;
    column->not_null = g_strcmp0(row[5], "1") == 0 || g_strcmp0(row[5], "true") == 0;
    column->description = row[6];
    list_add(table->columns, column);
}

static void add_key_column(const Reversal *reversal, Table *table, Row row)
{
    bool is_primary = name_equal(row[2], "PK");
    Key *key = table->primary_key;
    if (!is_primary)
        key = table->alternate_keys->len ? table->alternate_keys->pdata[table->alternate_keys->len - 1] : NULL;
    if (!key || strcmp(key->name, row[1]) != 0) {
        key = key_new(reversal->arena, row[1]);
        if (is_primary)
            table->primary_key = key;
        else
            list_add(table->alternate_keys, key);
    }
    list_add(key->columns, row[3]);
}

static void add_reference_column(const Reversal *reversal, Table *table, Row row)
{
    Arena *arena = reversal->arena;
    Reference *reference = table->references->len ? table->references->pdata[table->references->len - 1] : NULL;
    if (!reference || strcmp(reference->name, row[1]) != 0) {
        reference = ARENA_NEW(arena, Reference);
        *reference = (Reference){row[1], arena_list(arena), row[2], row[3], arena_list(arena), NOWHERE};
        list_add(table->references, reference);
    }
    list_add(reference->columns, row[4]);
    list_add(reference->to_columns, row[5]);
}

static void add_condition(const Reversal *reversal, Table *table, Row row)
{
    Condition condition = {.name = row[1], .text = row[2], .message = row[3]};
    list_add(table->conditions, ARENA_COPY(reversal->arena, Condition, &condition));
}

#define ACTIVE " coalesce(IND_ACTIVE, '1') <> '0' "

/* Each query's first column names the table. */
static const struct {
    const char *sql;
    void (*add)(const Reversal *reversal, Table *table, Row row);
} parts[] = {
    {"SELECT TABLE_NAME, COL_NAME, DT_DRIVER, LONGC, SCALEC, COL_MANDATORY, coalesce(COL_DESC_C, COL_DESC) FROM "
     "SNP_REV_COL"
     " ORDER BY POS, rowid",
     add_column},
    {"SELECT TABLE_NAME, KEY_NAME, CONS_TYPE, COL_NAME FROM SNP_REV_KEY JOIN SNP_REV_KEY_COL c USING (TABLE_NAME, "
     "KEY_NAME)"
     " WHERE upper(CONS_TYPE) IN ('PK', 'AK') AND" ACTIVE "ORDER BY KEY_NAME, POS, c.rowid",
     add_key_column},
    {"SELECT TABLE_NAME, j.FK_NAME, nullif(PK_SCHEMA, ''), j.PK_TABLE_NAME, FK_COL_NAME, PK_COL_NAME FROM SNP_REV_JOIN "
     "j"
     " JOIN SNP_REV_JOIN_COL c ON c.FK_NAME = j.FK_NAME AND FK_TABLE_NAME = TABLE_NAME WHERE" ACTIVE
     "ORDER BY 2, POS, c.rowid",
     add_reference_column},
    {"SELECT TABLE_NAME, COND_NAME, COND_SQL, COND_MESS FROM SNP_REV_COND WHERE" ACTIVE "ORDER BY COND_NAME",
     add_condition},
};

static bool read_tables(Reversal *reversal, Connection *connection, GError **error)
{
    const GPtrArray *rows = connection_rows(connection, reversal->arena,
                                            "SELECT TABLE_NAME, coalesce(RES_NAME, TABLE_NAME), TABLE_TYPE,"
                                            " coalesce(TABLE_DESC_C, TABLE_DESC) FROM SNP_REV_TABLE ORDER BY 1",
                                            error);
    reversal->tables = arena_list(reversal->arena);
    reversal->by_name = arena_map(reversal->arena, g_str_hash, g_str_equal);
    EACH(const char *const, row, rows) {
        bool is_file = !reversal->schema->server->technology;
        Table *table = table_new(reversal->arena, is_file ? row[0] : row[1]);
        table->file.path = is_file && strcmp(row[0], row[1]) != 0 ? row[1] : NULL;
        table->is_view = name_equal(row[2], "V");
        table->description = row[3];
        list_add(reversal->tables, table);
        if (!g_hash_table_insert(reversal->by_name, (char *)row[0], table))
            return fail(error, "SNP_REV_TABLE lists %s twice", row[0]);
    }
    return rows != NULL;
}

bool reverse_take_tables(Step *step, GError **error)
{
    Reversal *reversal = reversal_of(step, error);
    Connection *connection = reversal ? step_connection(step, schema_embedded()->server, error) : NULL;
    if (!connection || !read_tables(reversal, connection, error))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        const GPtrArray *rows = connection_rows(connection, reversal->arena, parts[i].sql, error);
        if (!rows)
            return false;
        EACH(const char *const, row, rows)
            if (g_hash_table_contains(reversal->by_name, row[0]))
                parts[i].add(reversal, g_hash_table_lookup(reversal->by_name, row[0]), row);
    }
    return true;
}

/* Tasks write to the SNP_REV_ tables, so the methods about the model must be told which schema it is. */
static bool answer_for_model(void *data, TemplateCall *call, bool *answered, GError **error)
{
    const Reversal *reversal = data;
    *answered = strcmp(call->method, "getModel") == 0;
    if (!*answered)
        return true;
    if (reversal->pattern && name_equal(call_argument(call, 0, ""), "REV_OBJ_PATT")) {
        /* It goes between quotes. */
        GString *like = g_string_append(arena_string(call->arena), reversal->pattern);
        g_string_replace(like, "'", "''", 0);
        g_string_replace(like, "\\", "_", 0);
        return call_answer(call, g_strdelimit(g_strdelimit(like->str, "*", '%'), "?", '_'));
    }
    Rendering rendering = {.compiler = &reversal->step->compiler, .schema = reversal->schema};
    return odiref_call(&rendering, reversal->schema, call, error);
}

GPtrArray *reverse_with_module(Step *step, Arena *arena, const char *logical, const Node *rkm, const char *pattern,
                               GError **error)
{
    const Compiler *compiler = &step->compiler;
    const Module *module = module_find(compiler->project, rkm->text, rkm->place, error);
    if (module && module->kind != MODULE_RKM) {
        fail_at(error, rkm->place, "%s is of the kind %s, not rkm", module->name, module_kind_name(module->kind));
        return NULL;
    }
    const Schema *schema =
        module ? project_schema(compiler->project, compiler->context, logical, rkm->place, error) : NULL;
    if (!schema)
        return NULL;
    Reversal reversal = {step, arena, schema, .pattern = pattern};
    Rendering rendering = {.module = module,
                           .options = options_new(step->arena, module, NULL, NULL, NULL),
                           .schema = schema_embedded(),
                           .source_schema = schema,
                           .hook = answer_for_model,
                           .hook_data = &reversal};
    g_dataset_set_data(step, "reversal", &reversal);
    bool done = reverse_reset_tables(step, error) && tasks_run(step, rendering, error);
    g_dataset_destroy(step);
    if (done && !reversal.tables) {
        fail_at(error, (Place){.file = module->file}, "%s has not handed over its tables", module->name);
        error_hint(error, "end it with a task `tool: OdiReverseSetMetaData`");
    }
    return done ? reversal.tables : NULL;
}
