#include "km/load/checks.h"

#include "flow/inspect.h"
#include "km/load/fragments.h"

const char *const check_kind_names[] = {
    [CHECK_VALUES] = "values",
    [CHECK_NOT_NULL] = "not_null",
    [CHECK_PRIMARY_KEY] = "primary_key",
    [CHECK_ALTERNATE_KEY] = "alternate_key",
    [CHECK_UPDATE_KEY] = "update_key",
    [CHECK_REFERENCE] = "reference",
    [CHECK_CONDITION] = "condition",
    [CHECK_SCOPE] = "scope",
    [CHECK_OUT_OF_ORDER] = "out_of_order",
    [CHECK_KIND_COUNT] = NULL,
};

const char *check_code(CheckKind kind)
{
    switch (kind) {
    case CHECK_NOT_NULL:
        return "NN";
    case CHECK_PRIMARY_KEY:
        return "PK";
    case CHECK_ALTERNATE_KEY:
    case CHECK_UPDATE_KEY:
        return "AK";
    case CHECK_REFERENCE:
        return "FK";
    default:
        return "CK";
    }
}

bool check_is_intrinsic(const Check *check)
{
    return check->kind == CHECK_VALUES || check->kind == CHECK_OUT_OF_ORDER || check->of_type;
}

/* Whether an update writes some of these columns, and leaves others as they are stored. */
static bool is_partly_updated(const Subject *subject, const GPtrArray *fields)
{
    if (!subject->query || list_length(subject->target->update_key) == 0 || subject->starts_empty ||
        (subject->target->integration != INTEGRATION_INCREMENTAL && subject->target->integration != INTEGRATION_SCD2))
        return false;
    bool writes = false;
    bool keeps = false;
    EACH(const Field, field, fields) {
        bool updated = field->mapped && field->mapped->update;
        writes |= updated;
        keeps |= !updated && !field->in_update_key;
    }
    return writes && keeps;
}

static bool is_volatile(const Subject *subject, const Rule *rule)
{
    if (!rule || !rule->condition)
        return false;
    EACH(const Field, field, subject_fields(subject, rule->columns))
        if (field->on_target)
            return true;
    return expr_find(rule->condition, expr_is_volatile) != NULL;
}

static void add_check(Subject *subject, Check check)
{
    check.keeps_stored = check.rule && check.kind != CHECK_SCOPE && is_partly_updated(subject, check.fields);
    check.repeats = check.broken && !check.keeps_stored && !is_volatile(subject, check.rule);
    check.number = (int)subject->checks->len;
    list_add(subject->checks, ARENA_COPY(subject->arena, Check, &check));
}

static bool is_history(const Subject *subject)
{
    return subject->query && subject->target->integration == INTEGRATION_SCD2;
}

/* A type 2 load writes these itself, whatever the mapping gives. */
static bool is_overridden(const Subject *subject, const Field *field)
{
    return is_history(subject) && (field->column->scd == SCD_END || field->column->scd == SCD_CURRENT_FLAG);
}

static void add_value_checks(Subject *subject)
{
    Arena *arena = subject->arena;
    GPtrArray *terms = arena_list(arena);
    GPtrArray *unproven = arena_list(arena);
    bool may_misfit = subject->crosses || subject->recycles;
    bool checked = subject->checks_rules && subject->target->check_not_null;
    EACH(Field, field, subject->held) {
        bool dates_versions = subject_is_dated(subject) && field->column->scd == SCD_START;
        field->mandatory = dates_versions || (checked && field->column->not_null && !is_overridden(subject, field));
        may_misfit |= field->fits != NULL;
        if (field->mandatory && !(field->from && field->from->not_null)) {
            list_add(terms, arena_printf(arena, "S.%s is null", field->name));
            list_add(unproven, field);
        }
    }
    if (may_misfit && subject->marks_misfits)
        list_add(terms, "S." MISFITS_COLUMN " is not null");
    if (terms->len > 0)
        add_check(subject, (Check){.kind = CHECK_VALUES,
                                   .name = "values",
                                   .message = "",
                                   .fields = unproven,
                                   .broken = joined_terms(arena, terms, "or", NULL),
                                   .idle = subject->crosses && subject->marks_misfits});
    EACH(const Field, field, unproven)
        add_check(subject, (Check){.kind = CHECK_NOT_NULL,
                                   .name = "not_null",
                                   .message = arena_printf(arena, "%s must not be NULL", field->column->name),
                                   .fields = LIST_OF(arena, field)});
}

/* The server would change these values without an error, so no option switches the check off. A time or a float that
 * the mapping computed may be rounded. */
static void add_kept_checks(Subject *subject)
{
    Arena *arena = subject->arena;
    EACH(const Field, field, subject->query && !subject->mirror_table ? subject->held : NULL) {
        const Column *column = field->column;
        bool rounds = type_is_dated(column->type) || column->type.kind == TYPE_TIME || type_is_float(column->type);
        if (!column->keeps || !field->mapped || field->mapped->keeps_type || (field->mapped->computed && rounds))
            continue;
        GString *kept = g_string_assign(arena_string(arena), column->keeps);
        g_string_replace(kept, "{0}", fragment_value(subject, field, "S"), 0);
        add_check(subject, (Check){.kind = CHECK_CONDITION,
                                   .name = "type",
                                   .of_type = true,
                                   .message = arena_printf(arena, "The value of %s would change in a column of type %s",
                                                           column->name, column->native),
                                   .fields = LIST_OF(arena, field),
                                   .broken = arena_printf(arena, "not (%s)", kept->str)});
    }
}

static const char *field_names(Arena *arena, const GPtrArray *fields)
{
    GPtrArray *names = arena_list(arena);
    EACH(const Field, field, fields)
        list_add(names, field->column->name);
    return arena_join(arena, names, ", ");
}

static bool all_held(const Subject *subject, const GPtrArray *fields)
{
    EACH(const Field, field, fields)
        if (field->position < 0 || is_overridden(subject, field))
            return false;
    return true;
}

/* A conversion that can lose something can make two values one. */
static bool keeps_apart(const GPtrArray *fields, const Column *from)
{
    EACH(const Field, field, fields)
        if (g_str_equal(field->from->name, from->name))
            return type_holds(field->column->type, from->type) ||
                   (type_is_integer(from->type) && type_is_integer(field->column->type));
    return false;
}

static bool query_proves_key(const Subject *subject, const GPtrArray *fields)
{
    EACH(const GPtrArray, key, key_is_respelled(subject) ? NULL : subject->query->keys) {
        bool covered = true;
        EACH(const Column, column, key)
            covered = covered && keeps_apart(fields, column);
        if (covered)
            return true;
    }
    return false;
}

static bool covers_update_key(const Subject *subject, const GPtrArray *fields)
{
    EACH(const Field, field, subject->fields)
        if (field->in_update_key && !list_has(fields, field))
            return false;
    return list_length(subject->target->update_key) > 0;
}

static void add_key(Subject *subject, const Rule *rule, CheckKind kind)
{
    const Target *target = subject->target;
    Check check = {.kind = kind, .name = rule->name, .rule = rule, .fields = subject_fields(subject, rule->columns)};
    bool is_stored = !subject->query;
    bool identifies = !is_stored && covers_update_key(subject, check.fields);
    if (!all_held(subject, check.fields) || (is_stored && (rule->enforced || kind == CHECK_UPDATE_KEY)))
        return;
    if (subject_is_dated(subject)) {
        /* Versions of one key share its other keys, and may hand them on to another key. */
        const Field *start = subject_role(subject, SCD_START);
        if (!identifies)
            return;
        if (!list_has(check.fields, start))
            list_add(check.fields, start);
    }
    EACH(const Field, field, rule->enforced ? check.fields : NULL)
        check.loose |= field->column->loose_form != NULL;
    bool rows_stay = !is_stored && !subject->starts_empty && !(subject->empties && !target->scope);
    check.within_flow = is_stored || subject->recycles || check.loose || !query_proves_key(subject, check.fields) ||
                        (!identifies && is_partly_updated(subject, check.fields));
    check.against_target = rows_stay && (!identifies || check.loose);
    check.cascades = check.against_target && list_length(target->update_key) > 0;
    check.message = rule->message ? rule->message
                                  : arena_printf(subject->arena, "another row has the same %s",
                                                 field_names(subject->arena, check.fields));
    if (check.within_flow || check.against_target)
        add_check(subject, check);
}

static bool copy_parent(Subject *subject, Check *check, GError **error)
{
    Arena *arena = subject->arena;
    const Rule *rule = check->rule;
    Stage *stage = ARENA_NEW(arena, Stage);
    stage->kind = STAGE_ROWS;
    stage->query = query_of_table(arena, rule->parent_schema, rule->parent, NULL, rule->parent_columns, error);
    if (!stage->query)
        return false;
    stage->table = work_table_new(subject->work, subject->schema, subject->dialect, "C$_", rule->parent->name);
    stage->columns = stage->index = stage->query->columns;
    check->parent = stage->table->sql;
    check->parent_columns = stage->columns;
    check->parent_copy = stage;
    return true;
}

static bool key_serves(const Key *key, const GPtrArray *columns)
{
    EACH(const char, name, key ? key->columns : NULL) {
        const Column *column = columns_find(columns, name);
        if (!column || column->loose_text)
            return false;
    }
    return key && key->enforced;
}

/* An engine that cannot hash needs an index on the parent, and otherwise gets an indexed copy of its key. */
static bool can_look_up(const Subject *subject, const Rule *rule)
{
    EACH(const Key, key, rule->parent->alternate_keys)
        if (key_serves(key, rule->parent_columns))
            return true;
    return key_serves(rule->parent->primary_key, rule->parent_columns) || !dialect_node(subject->dialect, "load.index");
}

static bool add_reference(Subject *subject, const Rule *rule, GError **error)
{
    Arena *arena = subject->arena;
    const Target *target = subject->target;
    Check check = {.kind = CHECK_REFERENCE, .name = rule->name, .rule = rule, .parent_columns = rule->parent_columns};
    check.fields = subject_fields(subject, rule->columns);
    if (!all_held(subject, check.fields))
        return true;
    check.message = rule->message ? rule->message
                                  : arena_printf(arena, "%s has no row for this %s", rule->parent->name,
                                                 field_names(arena, check.fields));
    bool is_itself = target_is(target, rule->parent_schema, rule->parent);
    check.self_reference = is_itself && subject->query && !subject->never_inserts &&
                           all_held(subject, subject_fields(subject, rule->parent_columns));
    check.cascades = check.self_reference || (is_itself && !subject->query);
    if (is_itself && (subject->mirror_table || !subject->query))
        check.parent = subject->table;
    else if (server_same(rule->parent_schema->server, subject->schema->server) && can_look_up(subject, rule))
        check.parent = sql_table_name(arena, subject->dialect, rule->parent_schema, rule->parent->name);
    else if (!copy_parent(subject, &check, error))
        return false;
    add_check(subject, check);
    return true;
}

/* Whether the flow alone tells the value that the row will have. */
static bool value_is_known(const Subject *subject, const Field *field)
{
    const Column *column = field->column;
    if (is_overridden(subject, field))
        return false;
    if (field->position >= 0 || field->on_target)
        return true;
    return list_length(subject->target->update_key) == 0 && !column->default_sql && !column->automatic &&
           !column->read_only;
}

static bool add_condition(Subject *subject, const Rule *rule, CheckKind kind, GError **error)
{
    Check check = {
        .kind = kind, .name = rule->name, .rule = rule, .fields = arena_list(subject->arena), .of_type = rule->of_type};
    if (kind == CHECK_SCOPE && !subject->query)
        return true;
    EACH(const Field, field, subject_fields(subject, rule->columns)) {
        if (!value_is_known(subject, field))
            return true;
        if (field->position >= 0)
            list_add(check.fields, field);
    }
    const char *holds = fragment_condition(subject, rule->condition, "S", error);
    if (!holds)
        return false;
    /* As in SQL, a condition passes where it is unknown; a row is in scope only where that is known. */
    check.broken = kind == CHECK_SCOPE ? arena_printf(subject->arena, "case when %s then 1 else 0 end = 0", holds)
                                       : arena_printf(subject->arena, "not %s", holds);
    check.message = rule->message         ? rule->message
                    : kind == CHECK_SCOPE ? "the row is outside the target's scope"
                                          : "the condition is false";
    add_check(subject, check);
    return true;
}

static bool add_rule(Subject *subject, const Rule *rule, GError **error)
{
    switch (rule->kind) {
    case RULE_REFERENCE:
        return add_reference(subject, rule, error);
    case RULE_CONDITION:
        return add_condition(subject, rule, CHECK_CONDITION, error);
    case RULE_SCOPE:
        return add_condition(subject, rule, CHECK_SCOPE, error);
    case RULE_PRIMARY_KEY:
        add_key(subject, rule, CHECK_PRIMARY_KEY);
        return true;
    default:
        add_key(subject, rule, rule->kind == RULE_UPDATE_KEY ? CHECK_UPDATE_KEY : CHECK_ALTERNATE_KEY);
        return true;
    }
}

static void add_order_check(Subject *subject)
{
    GPtrArray *fields = subject_key(subject);
    if (subject_is_dated(subject))
        list_add(fields, subject_role(subject, SCD_START));
    add_check(subject, (Check){.kind = CHECK_OUT_OF_ORDER,
                               .name = "out_of_order",
                               .message = "the target has a later version of this key",
                               .fields = fields});
}

bool checks_plan(Subject *subject, GError **error)
{
    add_value_checks(subject);
    if (!subject->dialect)
        return true;
    add_kept_checks(subject);
    EACH(const Rule, rule, subject->target->rules)
        if ((subject->checks_rules || rule->of_type) && !add_rule(subject, rule, error))
            return false;
    if (is_history(subject) && subject->marks_misfits && subject->history.effective)
        add_order_check(subject);
    return true;
}

bool check_guards_deletes(const Subject *subject, const Check *check)
{
    const Target *target = subject->target;
    return check->kind == CHECK_REFERENCE && target->delete_missing && !is_history(subject) &&
           target_is(target, check->rule->parent_schema, check->rule->parent);
}

/* Before the flow is applied: true of a stored row T that it neither rewrites nor brings the parent of. */
static const char *is_left_by_flow(const Subject *subject, const Check *check)
{
    Arena *arena = subject->arena;
    GPtrArray *same = arena_list(arena);
    GPtrArray *refers = arena_list(arena);
    EACH(const Field, field, subject_key(subject))
        list_add(same, fragment_same(subject, field, "S", "T"));
    EACH(const Field, field, check->self_reference ? check->fields : NULL)
        list_add(refers, fragment_refers(subject, field, "T", check->rule->parent_columns->pdata[field_index], "F"));
    return arena_printf(arena, "not exists (select 1 from %s S where %s) and not exists (select 1 from %s F where %s)",
                        subject->flow_table->sql, joined_terms(arena, same, "and", "1 = 0"), subject->flow_table->sql,
                        joined_terms(arena, refers, "and", "1 = 0"));
}

const char *check_missing_parents(const Subject *subject, const Check *check, bool after_load)
{
    Arena *arena = subject->arena;
    GPtrArray *matches = arena_list(arena);
    GPtrArray *orphaned = arena_list(arena);
    GPtrArray *parents = arena_list(arena);
    EACH(const Field, field, check->fields) {
        const Column *column = check->rule->parent_columns->pdata[field_index];
        list_add(matches, fragment_refers(subject, field, "T", column, "P"));
        list_add(parents,
                 sql_groupable(arena, subject->dialect, fragment_value(subject, field, "T"), field->column->type));
        list_add(orphaned, arena_printf(arena, "T.%s is not null and P.%s is null", field->name,
                                        sql_identifier(arena, subject->dialect, column->name)));
    }
    bool foresees = after_load && subject->staying && subject->flow_table;
    const char *table = foresees ? subject->staying : subject->table;
    if (foresees)
        list_add(orphaned, is_left_by_flow(subject, check));
    return arena_printf(arena, "select distinct %s from %s T left join %s P on %s where %s",
                        arena_join(arena, parents, ", "), table, table, arena_join(arena, matches, " and "),
                        arena_join(arena, orphaned, " and "));
}

/* In a merge, a key that comes twice in the flow may meet a row of the target, so that nothing is inserted. */
static bool server_finds(const Subject *subject, const Check *check)
{
    return check->rule && check->rule->enforced && !subject->mirror_table &&
           !(subject->changes_only && covers_update_key(subject, check->fields));
}

static bool check_is_streamed(const Subject *subject, const Check *check)
{
    return check->kind == CHECK_VALUES || check->kind == CHECK_NOT_NULL ||
           (check->of_type && subject->dialect && dialect_has(subject->dialect, "load.checks_streamed_types"));
}

bool checks_are_streamed(const Subject *subject)
{
    EACH(const Check, check, subject->checks)
        if (!check_is_streamed(subject, check))
            return false;
    return true;
}

static bool check_can_wait(const Subject *subject, const Check *check)
{
    if (check->kind == CHECK_REFERENCE)
        return false;
    if (server_finds(subject, check))
        return true;
    if (check->keeps_stored)
        return false;
    if (subject->crosses)
        return check_is_streamed(subject, check);
    return !check->against_target && (!check->within_flow || subject->query->table);
}

bool checks_can_sift(const Subject *subject)
{
    EACH(const Check, check, subject->checks)
        if (!check->repeats && check->kind != CHECK_NOT_NULL)
            return false;
    return true;
}

bool checks_can_wait(const Subject *subject)
{
    EACH(const Check, check, subject->checks)
        if (!check_can_wait(subject, check))
            return false;
    return true;
}

void checks_leave_to_server(Subject *subject)
{
    EACH(Check, check, subject->checks)
        if (server_finds(subject, check))
            check->within_flow = false;
}
