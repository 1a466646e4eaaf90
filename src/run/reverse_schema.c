#include "run/reverse_schema.h"

#include "base/names.h"
#include "flow/portable_check.h"
#include "formats/format.h"
#include "formats/workbook/definitions.h"
#include "project/model_update.h"
#include "run/datastores.h"
#include "run/reverse.h"

#include <fnmatch.h>

typedef struct {
    Step *step;
    Arena *arena;
    Catalog *catalog;
    const Schema *schema;
    const Model *model;     /* may be NULL */
    const Dialect *dialect; /* NULL for files */
    const char *workbook;   /* may be NULL */
    GPtrArray *tables;
    GHashTable *by_name;
    int unread;
} Survey;

/* Takes the error as a warning, unless it is a request to stop. */
static bool pass_over(Survey *survey, const char *name, GError **error)
{
    if (g_cancellable_is_cancelled(survey->step->cancel))
        return false;
    step_warn(survey->step, "%s is left out: %s", name, (*error)->message);
    g_clear_error(error);
    survey->unread++;
    return true;
}

static bool add_table(Survey *survey, const Table *table, GError **error)
{
    if (g_hash_table_contains(survey->by_name, table->name))
        return fail(error, "its name differs from another's in letter case alone");
    GHashTable *names = name_map(survey->arena);
    EACH(const Column, column, table->columns)
        if (!g_hash_table_add(names, (char *)column->name))
            return fail(error, "two of its columns differ in letter case alone: %s", column->name);
    g_hash_table_insert(survey->by_name, (char *)table->name, (Table *)table);
    list_add(survey->tables, table);
    return true;
}

static const Table *find_table(const Survey *survey, const char *name, const Table *model, GError **error)
{
    const Table *found = NULL;
    if (survey->catalog->table(survey->catalog, survey->schema, name, model, &found, error) && !found)
        fail(error, "it is not there");
    return found;
}

static bool add_file(Survey *survey, const Table *model, GError **error)
{
    const Table *found = find_table(survey, model->name, model, error);
    const Table *typed = found ? survey->catalog->infer(survey->catalog, survey->schema, found, error) : NULL;
    if (!typed)
        return false;
    Table *table = table_copy(survey->arena, typed);
    table->name = model->name;
    return add_table(survey, table, error);
}

/* The model's columns, and those that the file's header has gained. */
static const Table *with_new_columns(const Survey *survey, const Table *model)
{
    Table *table = table_copy(survey->arena, model);
    table->columns = arena_list(survey->arena);
    const Table *shown = model->columns->len ? find_table(survey, model->name, table, NULL) : NULL;
    GPtrArray *gained = arena_list(survey->arena);
    EACH(const Column, column, shown ? shown->columns : NULL)
        if (!columns_find(model->columns, column->name))
            list_add(gained, column);
    list_add_all(table->columns, model->columns);
    /* Where no name is shared, the columns are matched by their place. */
    if (shown && gained->len < shown->columns->len)
        list_add_all(table->columns, gained);
    return table;
}

/* Whether the model reads that file, or that sheet of it, under some name. */
static bool is_modelled(const Survey *survey, const char *path, const char *sheet)
{
    EACH(const Table, table, survey->model ? survey->model->datastores : NULL)
        if (table->file.path && fnmatch(table->file.path, path, 0) == 0 &&
            (!sheet || name_equal(table->file.sheet, sheet)))
            return true;
    return false;
}

static bool add_sheets(Survey *survey, const Table *book, const GPtrArray *sheets, GError **error)
{
    EACH(const char, sheet, sheets) {
        Table *model = table_new(survey->arena, arena_printf(survey->arena, "%s_%s", book->name, sheet));
        model->file = (FileOptions){.path = book->file.path, .sheet = sheet};
        if (!is_modelled(survey, book->file.path, sheet) && !add_file(survey, model, error) &&
            !pass_over(survey, model->name, error))
            return false;
    }
    return true;
}

static bool add_unmodelled_file(Survey *survey, const char *name, GError **error)
{
    const Table *found = find_table(survey, name, NULL, error);
    if (!found)
        return false;
    const char *file = found->file.path;
    const Format *format = file ? format_of_path(file) : NULL;
    if (format && format->parts) {
        const Schema *schema = survey->schema;
        g_autofree char *path = g_build_filename(schema->server->path, schema->name ? schema->name : "", file, NULL);
        const GPtrArray *sheets = format->parts(survey->arena, path, error);
        if (!sheets || sheets->len > 1)
            return sheets && add_sheets(survey, found, sheets, error);
    }
    return (file && is_modelled(survey, file, NULL)) || add_file(survey, table_new(survey->arena, name), error);
}

static bool add_datastore(Survey *survey, const char *name, GError **error)
{
    if (survey->dialect) {
        const Table *found = find_table(survey, name, NULL, error);
        return found && add_table(survey, found, error);
    }
    const Table *model = project_datastore(survey->step->compiler.project, survey->schema->logical, name);
    return model ? add_file(survey, with_new_columns(survey, model), error) : add_unmodelled_file(survey, name, error);
}

static bool add_described(Survey *survey, const GPtrArray *tables, const char *pattern, GError **error)
{
    EACH(const Table, table, tables)
        if (datastore_matches(pattern, table->name) && !add_table(survey, table, error) &&
            !pass_over(survey, table->name, error))
            return false;
    return tables != NULL;
}

static bool find_tables(Survey *survey, const char *pattern, GError **error)
{
    const Node *rkm = survey->model ? survey->model->rkm : NULL;
    if (survey->workbook)
        return add_described(survey, workbook_definitions(survey->arena, survey->workbook, error), pattern, error);
    if (rkm)
        return add_described(
            survey, reverse_with_module(survey->step, survey->arena, survey->schema->logical, rkm, pattern, error),
            NULL, error);
    const GPtrArray *names =
        datastores_matching(survey->arena, &survey->step->compiler, survey->schema, pattern, error);
    EACH(const char, name, names)
        if (!add_datastore(survey, name, error) && !pass_over(survey, name, error))
            return false;
    return names != NULL;
}

/* The logical schema that stands for a physical one on the same server, or NULL. */
static const char *logical_of(const Survey *survey, const char *physical)
{
    const Compiler *compiler = &survey->step->compiler;
    if (!physical || name_equal(physical, survey->schema->name))
        return survey->schema->logical;
    EACH(const char, logical, project_logical_schemas(compiler->project, compiler->context)) {
        const Schema *other = project_schema(compiler->project, compiler->context, logical, NOWHERE, NULL);
        if (other && server_same(other->server, survey->schema->server) && name_equal(other->name, physical))
            return logical;
    }
    return NULL;
}

static bool is_primary_key_of(const Table *table, const GPtrArray *names)
{
    if (!table || !table->primary_key || table->primary_key->columns->len != list_length(names))
        return false;
    EACH(const char, name, names)
        if (!name_equal(name, table->primary_key->columns->pdata[name_index]))
            return false;
    return true;
}

/* SQLite accepts a reference to columns that are not there. */
static bool points_to_something(const Reference *reference, const Table *parent)
{
    EACH(const char, name, reference->to_columns)
        if (!columns_find(parent->columns, name))
            return false;
    return list_length(reference->to_columns) ||
           (parent->primary_key && parent->primary_key->columns->len == reference->columns->len);
}

static GPtrArray *logical_references(const Survey *survey, const Table *table, GPtrArray *remarks)
{
    GPtrArray *references = arena_list(survey->arena);
    EACH(const Reference, stored, table->references) {
        Reference *reference = ARENA_COPY(survey->arena, Reference, stored);
        reference->to_schema = logical_of(survey, stored->to_schema);
        bool is_local = name_equal(reference->to_schema, survey->schema->logical);
        const Table *parent = is_local ? g_hash_table_lookup(survey->by_name, stored->to_table) : NULL;
        if (is_primary_key_of(parent, stored->to_columns))
            reference->to_columns = NULL;
        if (reference->to_schema && (!parent || points_to_something(stored, parent)))
            list_add(references, reference);
        else
            list_add(remarks, arena_printf(survey->arena,
                                           "The reference %s points to %s, outside this context's schemas or keys.",
                                           stored->name, stored->to_table));
    }
    return references;
}

static GPtrArray *portable_conditions(Arena *arena, const Table *table, GPtrArray *remarks)
{
    GPtrArray *conditions = arena_list(arena);
    EACH(const Condition, stored, table->conditions) {
        Condition *condition = ARENA_COPY(arena, Condition, stored);
        condition->text = portable_check(arena, table, stored->text);
        if (condition->text)
            list_add(conditions, condition);
        else
            list_add(remarks, arena_printf(arena, "Only the server checks %s: %s", stored->name, stored->text));
    }
    return conditions;
}

static const FoundTable *for_model(const Survey *survey, const Table *stored)
{
    Arena *arena = survey->arena;
    GPtrArray *remarks = arena_list(arena);
    Table *table = table_copy(arena, stored);
    table->references = logical_references(survey, stored, remarks);
    table->conditions = portable_conditions(arena, stored, remarks);
    FoundTable found = {table, remarks->len ? arena_join(arena, remarks, "\n") : NULL};
    return ARENA_COPY(arena, FoundTable, &found);
}

/* A model's types say how to read a file. On a server, one stays if it would be stored as what was found, or if it
 * bounds what the server leaves open. */
static bool type_may_stay(const void *data, Type modelled, const Column *found)
{
    const Survey *survey = data;
    if (!survey->dialect || found->native)
        return !survey->workbook;
    bool is_open = (found->type.kind == TYPE_TEXT || found->type.kind == TYPE_DECIMAL) && !found->type.size;
    const char *stored = sql_type(survey->arena, survey->dialect, found->type, false);
    return (is_open && modelled.kind == found->type.kind) ||
           g_str_equal(stored, sql_type(survey->arena, survey->dialect, modelled, false)) ||
           g_str_equal(stored, sql_type(survey->arena, survey->dialect, modelled, true));
}

static bool survey_schema(Survey *survey, const char *pattern, GError **error)
{
    const Server *server = survey->schema->server;
    if (server->technology && !(survey->dialect = dialect_of(server, error)))
        return false;
    if (!find_tables(survey, pattern, error))
        return false;
    if (survey->tables->len)
        return true;
    fail(error, "%s has no datastore%s%s%s", survey->schema->logical, survey->unread ? " that can be read" : "",
         pattern ? " like " : "", pattern ? pattern : "");
    return error_hint(error, pattern ? "in a pattern, * stands for any text" : "`weir ping` tests its server");
}

GPtrArray *reverse_schema(Step *step, const char *logical, const char *pattern, const char *workbook, GError **error)
{
    const Compiler *compiler = &step->compiler;
    Arena *arena = step->arena;
    Survey survey = {
        step, arena, compiler->catalog, .workbook = workbook, .tables = arena_list(arena), .by_name = name_map(arena)};
    survey.schema = project_schema(compiler->project, compiler->context, logical, NOWHERE, error);
    survey.model = project_model(compiler->project, logical);
    if (!survey.schema || !survey_schema(&survey, pattern, error))
        return NULL;
    GPtrArray *found = arena_list(arena);
    EACH(const Table, table, survey.tables)
        list_add(found, for_model(&survey, table));
    ModelUpdate update = {compiler->project, survey.schema->logical, type_may_stay, &survey, arena_list(arena)};
    if (!model_update(arena, &update, found, error))
        return NULL;
    EACH(const char, line, update.report)
        step_note(step, "%s", line);
    return update.report;
}
