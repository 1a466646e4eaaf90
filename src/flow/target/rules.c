/* The constraints that a target's rows are checked against. */
#include "base/names.h"
#include "flow/inspect.h"
#include "flow/load_order.h"
#include "flow/portable_check.h"
#include "flow/target/build.h"

typedef struct {
    Component *component;
    TargetDraft *draft;
    Target *target;
    GPtrArray *names; /* of all rules, switched on or not */
} Rules;

static bool fills_any(const Target *target, const GPtrArray *columns)
{
    EACH(const Column, column, columns) {
        if (target_column_of(target, column))
            return true;
    }
    return !target->columns || !columns->len;
}

static bool is_switched_on(const Rules *rules, const char *name)
{
    list_add(rules->names, name);
    return node_flag(node_get(rules->component->node, "constraints"), name, true, rules->component->problems);
}

static void add_rule(const Rules *rules, Rule rule)
{
    if (is_switched_on(rules, rule.name) && fills_any(rules->target, rule.columns))
        list_add(rules->target->rules, ARENA_COPY(rules->component->arena, Rule, &rule));
}

static const char *listed(Arena *arena, const GPtrArray *columns)
{
    return arena_join(arena, columns_names(arena, columns), ", ");
}

static void add_key(const Rules *rules, RuleKind kind, const char *name, GPtrArray *columns, bool enforced)
{
    Arena *arena = rules->component->arena;
    const char *message = arena_printf(arena, "Another row has the same %s", listed(arena, columns));
    add_rule(rules, (Rule){.kind = kind, .name = name, .message = message, .columns = columns, .enforced = enforced});
}

static bool same_columns(const GPtrArray *a, const GPtrArray *b)
{
    EACH(const Column, column, a) {
        if (!list_has(b, column))
            return false;
    }
    return list_length(a) == list_length(b);
}

static void add_keys(const Rules *rules)
{
    const Table *table = rules->draft->table;
    const GPtrArray *primary = NULL;
    EACH(const Key, key, table_keys(rules->component->arena, table)) {
        GPtrArray *columns = target_columns_named(rules->component, table, key->columns, key->place);
        bool is_primary = key == table->primary_key;
        bool enforced =
            key->enforced || (is_primary && !rules->target->exists && rules->target->schema->server->technology);
        add_key(rules, is_primary ? RULE_PRIMARY_KEY : RULE_ALTERNATE_KEY, is_primary ? "primary_key" : key->name,
                columns, enforced);
        primary = is_primary ? columns : primary;
    }
    if (rules->target->update_key->len && !same_columns(rules->target->update_key, primary))
        add_key(rules, RULE_UPDATE_KEY, "update_key", rules->target->update_key, false);
}

static const Schema *parent_schema(const Rules *rules, const Reference *reference, bool modelled, GError **error)
{
    const Compiler *compiler = rules->component->builder->compiler;
    const Schema *own = rules->target->schema;
    if (!reference->to_schema)
        return own;
    if (modelled)
        return project_schema(compiler->project, compiler->context, reference->to_schema, reference->place, error);
    Schema *other = ARENA_COPY(rules->component->arena, Schema, own);
    other->name = reference->to_schema;
    return other;
}

/* As it is stored; else as a target of this mapping will be; else as its model has it. */
static void find_parent(const Rules *rules, const Reference *reference, bool modelled, Rule *rule, GError **error)
{
    Builder *builder = rules->component->builder;
    const Compiler *compiler = builder->compiler;
    const Schema *schema = rule->parent_schema;
    if (schema_same(schema, rules->target->schema) && name_equal(reference->to_table, rules->draft->table->name)) {
        rule->parent = rules->draft->table;
        rule->parent_exists = rules->target->exists;
        return;
    }
    const Table *model = modelled ? project_datastore(compiler->project, schema->logical, reference->to_table) : NULL;
    const Table *stored = NULL;
    if (!compiler->catalog->table(compiler->catalog, schema, reference->to_table, model, &stored, error))
        return;
    if (stored && !schema->server->technology)
        stored = compiler->catalog->infer(compiler->catalog, schema, stored, error);
    rule->parent_exists = stored != NULL;
    const Table *known = stored ? stored : loaded_table(builder, schema, reference->to_table);
    if (!known && compiler->foresee)
        known = foresee_table(builder, schema->logical, reference->to_table);
    Table *parent = known   ? table_copy(builder->arena, known)
                    : model ? target_new_table(rules->component, schema, model)
                            : NULL;
    if (parent && model && model->primary_key)
        parent->primary_key = model->primary_key;
    rule->parent = parent;
}

static bool is_among(const GPtrArray *references, const Reference *reference)
{
    EACH(const Reference, other, references)
        if (name_equal(other->to_table, reference->to_table) && names_same(other->columns, reference->columns))
            return true;
    return false;
}

static void add_reference(const Rules *rules, const Reference *reference, bool modelled)
{
    Component *component = rules->component;
    Place place = reference->place.file ? reference->place : component->node->key_place;
    Rule rule = {.kind = RULE_REFERENCE, .name = reference->name};
    rule.enforced = is_among(target_stored_constraints(rules->draft)->references, reference);
    rule.columns = target_columns_named(component, rules->draft->table, reference->columns, place);
    if (!is_switched_on(rules, rule.name) || !fills_any(rules->target, rule.columns))
        return;
    GError *error = NULL;
    rule.parent_schema = parent_schema(rules, reference, modelled, &error);
    if (rule.parent_schema)
        find_parent(rules, reference, modelled, &rule, &error);
    component_report(component, &error);
    const Key *key = rule.parent ? rule.parent->primary_key : NULL;
    const GPtrArray *names = list_length(reference->to_columns) || !key ? reference->to_columns : key->columns;
    if (!rule.parent || list_length(names) != rule.columns->len) {
        if (modelled && !component_failed(component))
            problem_at(component->problems, place, "describe it in a model, with a primary_key, or give to_columns",
                       "%s leads to %s, which is not there or has no key of that size", rule.name, reference->to_table);
        return;
    }
    rule.parent_columns = target_columns_named(component, rule.parent, names, place);
    rule.message = arena_printf(component->arena, "No row of %s has this %s", rule.parent->name,
                                listed(component->arena, rule.columns));
    add_rule(rules, rule);
}

static void add_references(const Rules *rules)
{
    const Datastore *datastore = rules->draft->datastore;
    const GPtrArray *modelled = datastore->model ? datastore->model->references : NULL;
    EACH(const Reference, reference, modelled)
        add_reference(rules, reference, true);
    EACH(const Reference, stored, target_stored_constraints(rules->draft)->references)
        if (!is_among(modelled, stored))
            add_reference(rules, stored, false);
}

static bool bind_rule(const Rules *rules, Rule *rule, const char *text, Place place, GError **error)
{
    Arena *arena = rules->component->arena;
    const Environment *environment = rules->component->builder->compiler->environment;
    const Expr *parsed = expr_parse(arena, text, place, environment, error);
    rule->condition = parsed ? condition_bind(arena, rules->draft->table, parsed, environment, error) : NULL;
    if (!rule->condition)
        return false;
    if (rule->condition->type.kind > TYPE_BOOLEAN || expr_find_aggregate(rule->condition) ||
        expr_has_window(rule->condition) || expr_find(rule->condition, expr_is_nextval))
        return fail_at(error, place, "%s must be true or false of one row", rule->name);
    rule->columns = arena_list(arena);
    expr_attributes(rule->condition, rule->columns);
    return true;
}

static void add_condition(const Rules *rules, const Condition *condition, const char *text)
{
    Rule rule = {.kind = RULE_CONDITION, .name = condition->name, .message = condition->message};
    if (!rule.message)
        rule.message = arena_printf(rules->component->arena, "The row breaks the condition %s", text);
    GError *error = NULL;
    if (bind_rule(rules, &rule, text, condition->place, &error))
        add_rule(rules, rule);
    component_report(rules->component, &error);
}

/* A server's own check is left to it unless a portable expression means the same. */
static void add_conditions(const Rules *rules)
{
    const Table *model = rules->draft->datastore->model;
    EACH(const Condition, condition, model ? model->conditions : NULL)
        add_condition(rules, condition, condition->text);
    EACH(const Condition, condition, target_stored_constraints(rules->draft)->conditions) {
        const char *text = names_find(rules->names, condition->name) < 0
                               ? portable_check(rules->component->arena, rules->draft->table, condition->text)
                               : NULL;
        if (text)
            add_condition(rules, condition, text);
    }
}

static void add_native_limits(const Rules *rules)
{
    Arena *arena = rules->component->arena;
    EACH(const TargetColumn, mapped, rules->target->columns) {
        const Column *column = mapped->column;
        Rule rule = {.kind = RULE_CONDITION, .name = "type", .enforced = true, .of_type = true};
        if (!column->allows || mapped->keeps_type ||
            !(rule.condition = allowed_values_bind(arena, rules->draft->table, column)))
            continue;
        rule.message = arena_printf(arena, "The value of %s does not fit %s", column->name, column->native);
        rule.columns = LIST_OF(arena, column);
        list_add(rules->target->rules, ARENA_COPY(arena, Rule, &rule));
    }
}

static void add_scope(const Rules *rules)
{
    Component *component = rules->component;
    const char *text = node_text(component->node, "scope", component->problems);
    Rule rule = {.kind = RULE_SCOPE, .name = "scope"};
    GError *error = NULL;
    if (text && bind_rule(rules, &rule, text, node_get(component->node, "scope")->place, &error)) {
        rule.message = arena_printf(component->arena, "The row is outside the scope %s", text);
        rules->target->scope = rule.condition;
        add_rule(rules, rule);
    }
    component_report(component, &error);
}

void target_read_rules(Component *component, TargetDraft *draft)
{
    Rules rules = {component, draft, draft->target, LIST_OF(component->arena, "not_null")};
    draft->target->rules = arena_list(component->arena);
    add_keys(&rules);
    add_references(&rules);
    add_conditions(&rules);
    add_native_limits(&rules);
    add_scope(&rules);
    EACH(const Node, given, node_members(component->node, "constraints", component->problems)) {
        if (names_find(rules.names, given->key) < 0)
            problem_unknown(component->problems, given->key_place, given->key, rules.names, "%s has no constraint %s",
                            draft->table->name, given->key);
    }
}
