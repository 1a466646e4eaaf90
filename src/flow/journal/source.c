/* A source that reads a journal: its key, its marks and its window. */
#include "flow/journalized.h"

#include "base/names.h"

static const Key *identifying_key(const Table *table, const Table *model)
{
    if (model && model->primary_key)
        return model->primary_key;
    if (table->primary_key)
        return table->primary_key;
    EACH(const Key, key, table->alternate_keys) {
        bool mandatory = true;
        EACH(const char, name, key->columns)
            mandatory &= columns_find(table->columns, name) && columns_find(table->columns, name)->not_null;
        if (mandatory)
            return key;
    }
    return NULL;
}

GPtrArray *journal_key(Arena *arena, const Table *table, const Table *model, Place place, GError **error)
{
    const Key *key = identifying_key(table, model);
    if (!key) {
        fail_at(error, place, "%s has no primary key, and a journal records changes by key", table->name);
        error_hint(error, "add one to the table, or a `primary_key` to its model");
        return NULL;
    }
    EACH(const char, name, LIST_OF(arena, JOURNAL_FLAG_COLUMN, JOURNAL_DATE_COLUMN)) {
        if (!columns_find(table->columns, name))
            continue;
        fail_at(error, place, "%s has a column %s, which a journal would add to it", table->name, name);
        error_hint(error, "rename the column");
        return NULL;
    }
    GPtrArray *columns = arena_list(arena);
    EACH(const char, name, key->columns) {
        const Column *column = columns_find(table->columns, name);
        if (!column) {
            fail_at(error, key->place, "the primary key names %s, which the table %s lacks", name, table->name);
            return NULL;
        }
        list_add(columns, column);
    }
    return columns;
}

bool attribute_is_journal_mark(const Attribute *attribute)
{
    const Datastore *datastore = attribute->datastore;
    return datastore && datastore->journalized && attribute->column &&
           !columns_find(datastore->journalized->table->columns, attribute->column->name);
}

/* Known before any target is built, because what is proven of the source's columns depends on it. */
static bool some_target_may_take_deleted(const Component *source)
{
    g_autoptr(Problems) ignored = problems_new();
    for (const Frame *frame = source->frame; frame; frame = frame->outer) {
        EACH(const Component, component, frame->components) {
            const char *integration = node_text(component->node, "integration", ignored);
            if (name_equal(integration, "append") || name_equal(integration, "replace") ||
                !node_flag(component->node, "delete_missing", true, ignored))
                return true;
        }
    }
    return false;
}

static const Table *with_marks(Arena *arena, const Journalized *journalized)
{
    Table *table = table_copy(arena, journalized->table);
    EACH(Column, column, table->columns)
        column->not_null &= !journalized->may_pass_deleted || columns_find(journalized->key, column->name);
    const Column marks[] = {{.name = JOURNAL_FLAG_COLUMN, .type = {.kind = TYPE_TEXT, .size = 1}, .not_null = true},
                            {.name = JOURNAL_DATE_COLUMN, .type = {.kind = TYPE_TIMESTAMP}}};
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
        list_add(table->columns, ARENA_COPY(arena, Column, &marks[i]));
    return table;
}

static bool is_of_set(const JournalWindow *window, const char *context, const Schema *schema)
{
    return name_equal(window->context, context) && name_equal(window->logical, schema->logical);
}

static bool check_source(Component *component, const Datastore *datastore, const JournalSettings *journal,
                         const Node *subscriber)
{
    const char *logical = datastore->schema->logical;
    const char *name = datastore->table->name;
    GError *error = NULL;
    if (!journal_listed(journal, name)) {
        fail_at(&error, subscriber->key_place, "%s.%s is in no journal", logical, name);
        error_hint(&error, "list it in the model of %s: journal: {datastores: [%s], subscribers: [%s]}", logical, name,
                   subscriber->text);
    } else if (!datastore->schema->server->technology) {
        fail_at(&error, subscriber->key_place, "%s is on a server without SQL, which can keep no journal", logical);
    } else if (datastore->partition) {
        fail_at(&error, subscriber->key_place, "a journal is of a whole table, and not of one partition");
        error_hint(&error, "use a filter instead of `partition`");
    } else if (subscriber_check_name(subscriber->text, subscriber->place, &error)) {
        return true;
    }
    component_report(component, &error);
    return false;
}

static void add_journalized(Component *component, Datastore *datastore, const JournalSettings *journal,
                            const char *context, const Node *subscriber)
{
    Arena *arena = component->arena;
    const Compiler *compiler = component->builder->compiler;
    GError *error = NULL;
    Journalized journalized = {
        .settings = journal,
        .schema = datastore->schema,
        .table = datastore->table,
        .key = journal_key(arena, datastore->table, datastore->model, subscriber->key_place, &error),
        .window = {context, datastore->schema->logical, datastore->table->name, subscriber->text,
                   .until = JOURNAL_OPEN_END, .now = compiler->environment->now},
        .may_pass_deleted = some_target_may_take_deleted(component),
        .others = node_flag(component->node, "watch", true, component->problems) ? arena_list(arena) : NULL,
        .shape = arena_string(arena),
    };
    journalized.window.whole = compiler->windows && !compiler->windows->len;
    if (journalized.window.whole && !journalized.key) {
        g_clear_error(&error);
        journalized.key = arena_list(arena);
    }
    component_report(component, &error);
    if (!journalized.key)
        return;
    EACH(const JournalWindow, window, compiler->windows)
        if (is_of_set(window, context, datastore->schema) && name_equal(window->datastore, datastore->table->name) &&
            name_equal(window->subscriber, subscriber->text))
            journalized.window = *window;
    datastore->journalized = ARENA_COPY(arena, Journalized, &journalized);
    datastore->table = with_marks(arena, &journalized);
    list_add(component->builder->flow->journalized, datastore->journalized);
}

void journalized_read(Component *component, Datastore *datastore, const Node *settings)
{
    const Compiler *compiler = component->builder->compiler;
    const Node *subscriber = node_get(settings, "journalized");
    if (!subscriber && node_get(settings, "watch"))
        problem_at(component->problems, node_get(settings, "watch")->key_place, "put it on the `journalized` source",
                   "watch has no effect on a source that is read whole");
    if (!subscriber && !compiler->windows)
        return;
    const Model *model = project_model(compiler->project, datastore->schema->logical);
    const JournalSettings *journal = model ? model->journal : NULL;
    const char *named = node_text(settings, "context", component->problems);
    const char *context = project_context(compiler->project, named && *named ? named : compiler->context, NULL);
    if (subscriber && node_expect(subscriber, NODE_SCALAR, component->problems) &&
        check_source(component, datastore, journal, subscriber))
        add_journalized(component, datastore, journal, context, subscriber);
    EACH(const JournalWindow, window, journal_listed(journal, datastore->table->name) ? compiler->windows : NULL) {
        if (!window->snapshot || !is_of_set(window, context, datastore->schema))
            continue;
        Schema *in_snapshot = ARENA_COPY(component->arena, Schema, datastore->schema);
        in_snapshot->server = window->snapshot;
        datastore->schema = in_snapshot;
    }
}
