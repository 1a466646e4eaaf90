#include "km/load/subject.h"

#include "base/names.h"
#include "flow/datastore.h"

static Subject *subject_new(Arena *arena, const Compiler *compiler, WorkTables *work, const Schema *schema,
                            GError **error)
{
    Subject *subject = ARENA_NEW(arena, Subject);
    *subject = (Subject){
        .arena = arena,
        .compiler = compiler,
        .work = work,
        .schema = schema,
        .fields = arena_list(arena),
        .held = arena_list(arena),
        .checks = arena_list(arena),
    };
    if (schema->server->technology && !(subject->dialect = dialect_of(schema->server, error)))
        return NULL;
    return subject;
}

static Field *add_field(Subject *subject, const Column *column)
{
    Field *field = ARENA_NEW(subject->arena, Field);
    field->column = column;
    field->name = subject->dialect ? sql_identifier(subject->arena, subject->dialect, column->name) : column->name;
    field->position = -1;
    list_add(subject->fields, field);
    return field;
}

static void hold(Subject *subject, Field *field)
{
    field->position = (int)subject->held->len;
    field->from = subject->query ? subject->query->columns->pdata[field->position] : NULL;
    list_add(subject->held, field);
}

static bool map_field(Subject *subject, Field *field, const TargetColumn *mapped, GError **error)
{
    Arena *arena = subject->arena;
    field->mapped = mapped;
    if (mapped->on_target && !subject->dialect)
        return fail_at(error, subject->target->place, "column %s cannot be computed on a target that runs no SQL",
                       field->column->name);
    if (mapped->on_target) {
        const Expr *value = expr_cast(arena, mapped->on_target, field->column->type, error);
        field->on_target = value ? expr_render(arena, subject->dialect, value, AS_VALUE, NULL, NULL, error) : NULL;
        return field->on_target != NULL;
    }
    hold(subject, field);
    if (!subject->crosses) {
        const char *value = arena_printf(arena, "Q.%s", sql_identifier(arena, subject->dialect, field->from->name));
        field->fits =
            sql_fits(arena, subject->dialect, value, field->from->type, field->column->type, mapped->may_round);
    }
    return true;
}

static bool add_target_fields(Subject *subject, GError **error)
{
    const Target *target = subject->target;
    guint next = 0;
    EACH(const Column, column, target->table->columns) {
        Field *field = add_field(subject, column);
        const TargetColumn *mapped = next < list_length(target->columns) ? target->columns->pdata[next] : NULL;
        field->in_update_key = target->update_key && columns_find(target->update_key, column->name);
        if (!mapped || !g_str_equal(mapped->column->name, column->name))
            continue;
        next++;
        if (!map_field(subject, field, mapped, error))
            return false;
    }
    return true;
}

Subject *subject_of_load(Arena *arena, const Compiler *compiler, WorkTables *work, const Load *load, bool mirrored,
                         GError **error)
{
    const Target *target = load->target;
    Subject *subject = subject_new(arena, compiler, work, mirrored ? schema_embedded() : target->schema, error);
    if (!subject)
        return NULL;
    subject->target = target;
    subject->query = load->query;
    subject->sorted = load->sorted;
    subject->changed_keys = load->changed_keys;
    subject->changed_columns = load->changed_columns;
    subject->origin = arena_printf(arena, "%s.%s", target->mapping ? target->mapping : "",
                                   target->component ? target->component : "");
    subject->crosses = load->query && (!subject->dialect || !load->query->dialect ||
                                       !server_same(load->query->schema->server, subject->schema->server));
    if (mirrored) {
        subject->mirror_table = work_table_new(work, subject->schema, subject->dialect, "T$_", target->table->name);
        subject->table = subject->mirror_table->sql;
    } else if (subject->dialect) {
        subject->table = sql_table_name(arena, subject->dialect, target->schema, target->table->name);
    }
    return add_target_fields(subject, error) ? subject : NULL;
}

Subject *subject_of_stage(Arena *arena, const Compiler *compiler, WorkTables *work, const Stage *stage, GError **error)
{
    Subject *subject = subject_new(arena, compiler, work, stage->table->schema, error);
    if (!subject)
        return NULL;
    subject->stage = stage;
    subject->query = stage->query;
    subject->flow_table = stage->table;
    subject->table = stage->table->sql;
    subject->staged = true;
    if (stage->query) {
        subject->sorted = stage->query->order_by && *stage->query->order_by;
        subject->crosses = !server_same(stage->query->schema->server, subject->schema->server);
    }
    EACH(const Column, column, stage->columns)
        hold(subject, add_field(subject, column));
    return subject;
}

/* On the same table, without fields, checks or work tables. */
static Subject *subject_like(const Subject *model, const Query *query)
{
    Subject *subject = subject_new(model->arena, model->compiler, model->work, model->schema, NULL);
    subject->target = model->target;
    subject->query = query;
    subject->table = model->table;
    subject->mirror_table = model->mirror_table;
    subject->origin = model->origin;
    subject->history = model->history;
    subject->changed_keys = model->changed_keys;
    subject->changed_columns = model->changed_columns;
    subject->lists_itself = model->lists_itself;
    return subject;
}

Subject *subject_stored(const Subject *loaded)
{
    Subject *subject = subject_like(loaded, NULL);
    subject->checks_rules = true;
    EACH(const Field, original, loaded->fields)
        hold(subject, add_field(subject, original->column));
    return subject;
}

Subject *subject_after_staging(Subject *staged)
{
    Arena *arena = staged->arena;
    GPtrArray *columns = arena_list(arena);
    EACH(const Field, field, staged->held)
        list_add(columns, column_new(arena, field->column->name, field->column->type));
    Query *query = query_of_table(arena, staged->schema, NULL, subject_flow_table(staged)->sql, columns, NULL);
    query->sources = staged->query->sources;

    Subject *subject = subject_like(staged, query);
    EACH(const Field, original, staged->fields) {
        Field *field = add_field(subject, original->column);
        field->mapped = original->mapped;
        field->on_target = original->on_target;
        field->in_update_key = original->in_update_key;
        if (original->position >= 0)
            hold(subject, field);
    }
    return subject;
}

static void select_columns(Arena *arena, Query *query, const char *name, const GPtrArray *columns)
{
    SelectBlock *block = ARENA_NEW(arena, SelectBlock);
    *block = (SelectBlock){"", arena_list(arena), name, "", "", ""};
    GPtrArray *named = arena_list(arena);
    EACH(const Column, column, columns) {
        const char *quoted = sql_identifier(arena, query->dialect, column->name);
        const char *value = sql_read_column(arena, query->dialect, quoted, column);
        list_add(block->expressions, value);
        list_add(named, g_str_equal(value, quoted) ? value : arena_printf(arena, "%s as %s", value, quoted));
    }
    query->blocks = LIST_OF(arena, block);
    query->sql = arena_printf(arena, "select %s from %s", arena_join(arena, named, ", "), name);
}

Query *query_of_table(Arena *arena, const Schema *schema, const Table *table, const char *name,
                      const GPtrArray *columns, GError **error)
{
    Query *query = ARENA_NEW(arena, Query);
    *query = (Query){.schema = schema, .columns = arena_list(arena), .order_by = "", .sources = arena_list(arena)};
    EACH(const Column, column, columns)
        list_add(query->columns, column_new(arena, column->name, column->type));
    if (table)
        list_add(query->sources, ARENA_COPY(arena, QuerySource,
                                            (&(QuerySource){.schema = schema, .table = table, .alias = table->name})));
    if (!schema->server->technology) {
        query->file = table;
        query->file_columns = arena_list_copy(arena, columns);
        return query;
    }
    if (!(query->dialect = dialect_of(schema->server, error)))
        return NULL;
    select_columns(arena, query, name ? name : sql_table_name(arena, query->dialect, schema, table->name), columns);
    return query;
}

static const WorkTable *named_once(Subject *subject, const WorkTable **table, const char *prefix)
{
    const char *stem = subject->target ? subject->target->table->name : "flow";
    if (!*table)
        *table = work_table_new(subject->work, subject->schema, subject->dialect, prefix, stem);
    return *table;
}

const WorkTable *subject_flow_table(Subject *subject)
{
    return named_once(subject, &subject->flow_table, subject->changes_only ? "C$_" : "I$_");
}

const WorkTable *subject_change_table(Subject *subject)
{
    return subject->changes_only ? named_once(subject, &subject->change_table, "I$_") : subject_flow_table(subject);
}

const WorkTable *subject_reject_table(Subject *subject)
{
    return named_once(subject, &subject->reject_table, "R$_");
}

Field *subject_field(const Subject *subject, const char *name)
{
    int index = columns_index(subject->target ? subject->target->table->columns : subject->stage->columns, name);
    return index < 0 ? NULL : subject->fields->pdata[index];
}

GPtrArray *subject_fields(const Subject *subject, const GPtrArray *columns)
{
    GPtrArray *fields = arena_list(subject->arena);
    EACH(const Column, column, columns)
        list_add(fields, subject_field(subject, column->name));
    return fields;
}

const char *subject_flag_column(const Subject *subject)
{
    return subject->target && subject_field(subject, FLAG_COLUMN) ? "ODI_" FLAG_COLUMN : FLAG_COLUMN;
}

Field *subject_role(const Subject *subject, ScdRole role)
{
    EACH(Field, field, subject->fields)
        if (field->column->scd == role)
            return field;
    return NULL;
}

GPtrArray *subject_key(const Subject *subject)
{
    GPtrArray *key = arena_list(subject->arena);
    EACH(const Field, field, subject->fields)
        if (field->in_update_key)
            list_add(key, field);
    const Key *primary = subject->target ? subject->target->table->primary_key : NULL;
    if (key->len > 0 || !primary)
        return key;
    EACH(const char, name, primary->columns) {
        const Field *field = subject_field(subject, name);
        if (!field || field->position < 0)
            return arena_list(subject->arena);
        list_add(key, field);
    }
    return key;
}

bool subject_is_dated(const Subject *subject)
{
    const Field *start = subject_role(subject, SCD_START);
    return subject->query && subject->target && subject->target->integration == INTEGRATION_SCD2 && start &&
           start->from;
}

static bool key_is_within_update_key(const Subject *subject, const Key *key)
{
    if (!key->enforced)
        return false;
    EACH(const char, name, key->columns) {
        const Field *field = subject_field(subject, name);
        if (!field || !field->in_update_key || !field->column->not_null || field->column->loose_text)
            return false;
    }
    return true;
}

bool subject_key_is_enforced(const Subject *subject)
{
    EACH(const Key, key, table_keys(subject->arena, subject->target->table))
        if (key_is_within_update_key(subject, key))
            return true;
    return false;
}

/* Whether the first columns of the index are those of the update key. */
static bool index_finds_key(const Subject *subject, const Key *index)
{
    guint width = subject->target->update_key->len;
    if (index->columns->len < width)
        return false;
    for (guint i = 0; i < width; i++) {
        const Field *field = subject_field(subject, index->columns->pdata[i]);
        if (!field || !field->in_update_key || field->column->loose_text)
            return false;
    }
    return true;
}

bool subject_key_is_indexed(const Subject *subject)
{
    const Table *table = subject->target->table;
    EACH(const Key, index, table->indexes)
        if (index_finds_key(subject, index))
            return true;
    EACH(const Key, key, table_keys(subject->arena, table))
        if (key->enforced && index_finds_key(subject, key))
            return true;
    return subject_key_is_enforced(subject);
}

const Journalized *subject_journalized(const Subject *subject)
{
    EACH(const QuerySource, source, subject->query ? subject->query->sources : NULL)
        if (source->journalized)
            return source->journalized;
    return NULL;
}

const char *target_label(Arena *arena, const Target *target)
{
    const char *logical = target->schema->logical;
    return logical ? arena_printf(arena, "%s.%s", logical, target->table->name) : target->table->name;
}
