/* The keys of a target that say how to load it. */
#include "base/names.h"
#include "flow/target/build.h"

#include <string.h>

static MaxErrors read_max_errors(Component *component)
{
    const char *text = node_text(component->node, "max_errors", component->problems);
    if (!text || name_equal(text, "unlimited"))
        return (MaxErrors){text ? -1 : 0, -1};
    gint64 count = 0;
    if (g_ascii_string_to_signed(text, 10, 0, G_MAXINT64, &count, NULL))
        return (MaxErrors){count, -1};
    char *end = NULL;
    double percent = g_ascii_strtod(text, &end);
    if (end == text || strcmp(end + strspn(end, " "), "%") != 0 || !(percent >= 0 && percent <= 100))
        problem_at(component->problems, node_get(component->node, "max_errors")->place,
                   "write a count, a share such as 5%, or unlimited", "max_errors cannot be %s", text);
    return (MaxErrors){-1, percent / 100};
}

static void refuse_unless(Component *component, const char *key, bool applies, const char *hint)
{
    const Node *node = node_get(component->node, key);
    if (node && !applies && !component_failed(component))
        problem_at(component->problems, node->key_place, hint, "%s has no effect on this target", node->key);
}

void target_read_settings(Component *component, TargetDraft *draft)
{
    Problems *problems = component->problems;
    const Node *node = component->node;
    Target *target = draft->target;
    if (!node_get(node, "integration"))
        problem_at(problems, node->key_place, "add integration: append, replace, incremental or scd2",
                   "%s lacks the key integration", component->name);
    else
        node_require(node, "integration", problems);
    target->integration =
        (Integration)node_choice(node, "integration", KEYS("append", "replace", "incremental", "scd2"), 0, problems);
    target->delete_missing = node_flag(node, "delete_missing", false, problems);
    target->allow_empty = node_flag(node, "allow_empty", false, problems);
    target->max_errors = read_max_errors(component);
    target->km = node_get(node, "km");
    target->options = node_members(node, "options", problems) ? node_get(node, "options") : NULL;
    const Model *model = project_model(component->builder->compiler->project, target->schema->logical);
    target->ckm = node_get(node, "ckm") || !model ? node_get(node, "ckm") : model->ckm;
    target->check_not_null = node_flag(node_get(node, "constraints"), "not_null", true, problems);

    if (target->schema->server->has_messages && target->integration != INTEGRATION_APPEND)
        problem_at(problems, node_get(node, "integration")->place, "write integration: append",
                   "messages that are sent cannot be changed or taken back");
    bool keyed = target->integration >= INTEGRATION_INCREMENTAL;
    refuse_unless(component, "delete_missing", keyed || !target->delete_missing,
                  "it needs integration: incremental or scd2");
    refuse_unless(component, "update_key", keyed, "it needs integration: incremental or scd2");
}

bool target_option(const Target *target, const char *name, bool absent)
{
    /* The module checks its options, and knows which other spellings they may have. */
    g_autoptr(Problems) ignored = problems_new();
    return node_flag(target->options, name, absent, ignored);
}

bool target_loads_plainly(const Target *target)
{
    return target->integration <= INTEGRATION_REPLACE && !target->km && !target->ckm &&
           !target_option(target, "RECYCLE_ERRORS", false);
}

const TargetColumn *target_column_of(const Target *target, const Column *column)
{
    EACH(const TargetColumn, mapped, target->columns) {
        if (mapped->column == column)
            return mapped;
    }
    return NULL;
}

static GPtrArray *columns_in_role(Arena *arena, const Table *table, ScdRole role)
{
    GPtrArray *columns = arena_list(arena);
    EACH(const Column, column, table->columns) {
        if (column->scd == role)
            list_add(columns, column);
    }
    return columns;
}

static void check_history_roles(Component *component, const Table *table)
{
    static const struct {
        ScdRole role;
        const char *name;
    } required[] = {{SCD_NATURAL_KEY, "natural_key"}, {SCD_START, "start"}, {SCD_END, "end"}};
    for (size_t i = node_get(component->node, "update_key") ? 1 : 0; i < G_N_ELEMENTS(required); i++) {
        if (!columns_in_role(component->arena, table, required[i].role)->len)
            problem_at(component->problems, node_get(component->node, "integration")->place,
                       arena_printf(component->arena, "mark it in the model: {type: ..., scd: %s}", required[i].name),
                       "scd2 needs a column of %s in the role %s", table->name, required[i].name);
    }
    EACH(const Column, column, table->columns) {
        if (column->previous_of)
            problem_at(component->problems, node_get(component->node, "integration")->place,
                       "remove its previous_of from the model, or use integration: incremental",
                       "scd2 cannot keep the previous value of %s in %s", column->previous_of, column->name);
    }
}

/* The names that `update_key` stands for: its own, or those of the key that it names. */
static const GPtrArray *update_key_names(Component *component, const Table *table, const Node *given)
{
    const GPtrArray *names = node_texts(component->arena, given, component->problems);
    const char *only = names->len == 1 && !columns_find(table->columns, names->pdata[0]) ? names->pdata[0] : NULL;
    EACH(const Key, key, only ? table_keys(component->arena, table) : NULL) {
        if (name_equal(key->name, only) || (key == table->primary_key && name_equal(only, "primary_key")))
            return key->columns;
    }
    return names;
}

GPtrArray *target_columns_named(Component *component, const Table *table, const GPtrArray *names, Place place)
{
    GPtrArray *columns = arena_list(component->arena);
    EACH(const char, name, names) {
        const Column *column = columns_find(table->columns, name);
        if (!column)
            problem_unknown(component->problems, place.file ? place : component->node->key_place, name,
                            columns_names(component->arena, table->columns), "%s has no column %s", table->name, name);
        else if (!list_has(columns, column))
            list_add(columns, column);
    }
    return columns;
}

void target_read_update_key(Component *component, TargetDraft *draft)
{
    Target *target = draft->target;
    const Table *table = draft->table;
    const Node *given = node_get(component->node, "update_key");
    Place place = given ? given->place : component->node->key_place;
    if (target->integration < INTEGRATION_INCREMENTAL)
        return;
    if (target->integration == INTEGRATION_SCD2)
        check_history_roles(component, table);
    if (given)
        target->update_key = target_columns_named(component, table, update_key_names(component, table, given), place);
    else if (target->integration == INTEGRATION_SCD2)
        target->update_key = columns_in_role(component->arena, table, SCD_NATURAL_KEY);
    else if (table->primary_key)
        target->update_key = target_columns_named(component, table, table->primary_key->columns, place);
    if (!target->update_key->len && !component_failed(component))
        problem_at(component->problems, place, "add update_key: [COLUMN, ...], or a primary_key to its model",
                   "an incremental load needs a key, and %s has none", table->name);
    EACH(const Column, column, target->update_key) {
        const TargetColumn *mapped = target_column_of(target, column);
        if (!mapped || mapped->on_target)
            problem_at(component->problems, place, "map it under attributes, or give another update_key",
                       "the flow does not fill %s, which is part of the update key", column->name);
    }
}
