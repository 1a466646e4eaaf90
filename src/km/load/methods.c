#include "km/load/methods.h"

#include "base/names.h"
#include "km/journal_methods.h"
#include "km/load/checks.h"
#include "km/load/fragments.h"
#include "km/load/link_method.h"
#include "km/load/lists.h"
#include "km/load/selector.h"

#include <stdlib.h>
#include <string.h>

/* Answers with the property that the last argument names. */
static bool answer_property(TemplateCall *call, const Property *properties, GError **error)
{
    return call_expect(call, 1, 2, error) &&
           call_answer_property(call, call_argument(call, call->arguments->len - 1, ""), properties, error);
}

static const char *const TABLE_PROPERTIES[] = {"TARG_NAME",        "INT_NAME", "FLOW_NAME", "COLL_NAME",
                                               "REJECT_NAME",      "CT_NAME",  "ERR_NAME",  "CHECK_NAME",
                                               "FK_PK_TABLE_NAME", "JRN_KEYS", "VIEW_NAME", NULL};

static const WorkTable *work_table_for(Subject *subject, const char *property)
{
    if (name_equal(property, "INT_NAME"))
        return subject_change_table(subject);
    if (name_equal(property, "FLOW_NAME") || name_equal(property, "COLL_NAME"))
        return subject_flow_table(subject);
    if (name_equal(property, "JRN_KEYS"))
        return subject->changed_keys ? subject->changed_keys->table : NULL;
    if (name_equal(property, "VIEW_NAME"))
        return subject->stage ? subject->stage->view : NULL;
    if (name_equal(property, "REJECT_NAME"))
        return subject_reject_table(subject);
    if (name_equal(property, "CT_NAME"))
        return subject->query ? subject_flow_table(subject) : NULL;
    return name_equal(property, "TARG_NAME") ? subject->mirror_table : NULL;
}

/* The error table of a datastore, or the summary for NULL. Where Weir's is there and the check module keeps its own,
 * that one gets a suffix. */
static WorkTable error_table_for(const Subject *subject, const char *datastore)
{
    Arena *arena = subject->arena;
    const Schema *schema = work_schema(arena, subject->schema);
    Catalog *catalog = subject->compiler->catalog;
    const char *name = datastore ? work_name(arena, subject->dialect, ERROR_PREFIX, datastore, "")
                                 : sql_stored_name(arena, subject->dialect, CHECK_TABLE_NAME);
    const Table *found = NULL;
    if (subject->lists_itself && catalog->table(catalog, schema, name, NULL, &found, NULL) && found &&
        columns_find(found->columns, FORMAT_COLUMN))
        name = datastore ? work_name(arena, subject->dialect, ERROR_PREFIX, datastore, OWN_SUFFIX)
                         : arena_printf(arena, "%s" OWN_SUFFIX, name);
    return (WorkTable){.name = name, .sql = sql_table_name(arena, subject->dialect, schema, name)};
}

/* The closed row of a missing key is still a parent. */
static bool sees_staying_rows(const Subject *subject, const char *property)
{
    if (!subject->staying || !subject->check)
        return false;
    bool closes = subject->target->integration == INTEGRATION_SCD2 && !subject->empties;
    return name_equal(property, "TARG_NAME") || (name_equal(property, "FK_PK_TABLE_NAME") && !closes &&
                                                 g_strcmp0(subject->check->parent, subject->table) == 0);
}

/* Finds the table that a property stands for. `sql` is NULL for an unknown property. */
static WorkTable table_for(Subject *subject, const char *property)
{
    const Dialect *dialect = subject->dialect;
    const char *name = subject->target ? subject->target->table->name : subject->flow_table->name;
    const WorkTable *work = dialect ? work_table_for(subject, property) : NULL;
    if (work)
        return *work;
    if (sees_staying_rows(subject, property))
        return (WorkTable){.name = name, .sql = subject->staying};
    if (name_equal(property, "TARG_NAME") || name_equal(property, "CT_NAME"))
        return (WorkTable){.name = name, .sql = subject->table ? subject->table : name};
    if (name_equal(property, "FK_PK_TABLE_NAME") && subject->check && subject->check->parent)
        return (WorkTable){.name = subject->check->rule->parent->name, .sql = subject->check->parent};
    if (!dialect || (!name_equal(property, "ERR_NAME") && !name_equal(property, "CHECK_NAME")))
        return (WorkTable){0};
    return error_table_for(subject, name_equal(property, "ERR_NAME") ? name : NULL);
}

static bool find_table(Subject *subject, TemplateCall *call, const char *property, WorkTable *table, GError **error)
{
    *table = table_for(subject, property);
    if (table->sql)
        return true;
    fail_at(error, NOWHERE, "odiRef.%s knows no table %s here", call->method, property);
    return error_suggest(error, property, names_from(call->arena, TABLE_PROPERTIES));
}

static bool get_journal_info(Subject *subject, TemplateCall *call, GError **error);

static bool get_table(Subject *subject, TemplateCall *call, GError **error)
{
    WorkTable table;
    if (!call_expect(call, 1, 3, error))
        return false;
    /* Modes and locations are single letters. */
    const char *property = call_argument(call, strlen(call_argument(call, 0, "")) == 1 ? 1 : 0, "");
    if (name_equal(property, "JRN_NAME") && subject_journalized(subject)) {
        call->arguments = LIST_OF(call->arena, "JRN_FULL_NAME");
        return get_journal_info(subject, call, error);
    }
    if (name_equal(property, "ID"))
        return call_answer_number(call, g_str_hash(table_for(subject, "TARG_NAME").name) % 1000000);
    return find_table(subject, call, property, &table, error) && call_answer(call, table.sql);
}

static bool get_table_name(Subject *subject, TemplateCall *call, GError **error)
{
    WorkTable table;
    g_autoptr(GString) property = g_string_new(call_argument(call, 0, ""));
    g_string_replace(property, "_SHORT", "", 1);
    return find_table(subject, call, property->str, &table, error) && call_answer(call, table.name);
}

static bool get_create(Subject *subject, TemplateCall *call, GError **error)
{
    WorkTable table;
    if (!find_table(subject, call, call_argument(call, 0, ""), &table, error))
        return false;
    const char *words =
        dialect_text(subject->dialect, table.temporary ? "load.create_temporary" : "load.create_lasting");
    return call_answer(call, arena_printf(call->arena, "%s %s", words, table.sql));
}

static bool get_statement(Subject *subject, TemplateCall *call, GError **error)
{
    WorkTable table;
    if (!call_expect(call, 1, 3, error) ||
        !find_table(subject, call, call_argument(call, 1, "TARG_NAME"), &table, error))
        return false;
    const char *path = arena_printf(call->arena, "load.statements.%s", call_argument(call, 0, ""));
    const char *for_temporary = arena_printf(call->arena, "%s_temporary", path);
    if (table.temporary && dialect_text(subject->dialect, for_temporary))
        path = for_temporary;
    return call_answer(call, dialect_fill(call->arena, subject->dialect, path,
                                          (const char *[]){table.sql, call_argument(call, 2, ""), NULL}));
}

static GPtrArray *keys_of_rejects(const Subject *subject)
{
    Field *number = ARENA_NEW(subject->arena, Field);
    *number = (Field){.column = column_new(subject->arena, "ODI_RULE", TYPE_OF(TYPE_INTEGER)), .name = "ODI_RULE"};
    GPtrArray *keys = arena_list(subject->arena);
    EACH(const Check, check, subject->checks) {
        GPtrArray *key = LIST_OF(subject->arena, number);
        list_add_all(key, check->fields);
        if (check->kind > CHECK_NOT_NULL)
            list_add(keys, key);
    }
    return keys;
}

static GPtrArray *keys_of_flow(const Subject *subject)
{
    GPtrArray *keys = arena_list(subject->arena);
    if (subject->stage)
        list_add(keys, subject_fields(subject, subject->stage->index));
    else if (subject->recycles || list_length(subject->target->update_key) > 0)
        list_add(keys, subject_key(subject));
    EACH(const Check, check, subject->checks) {
        if (check->within_flow || check->against_target || check->kind == CHECK_OUT_OF_ORDER)
            list_add(keys, check->fields);
        if (check->self_reference)
            list_add(keys, subject_fields(subject, check->rule->parent_columns));
    }
    return keys;
}

static bool get_indexes(Subject *subject, TemplateCall *call, GError **error)
{
    const char *property = call_argument(call, 0, "");
    WorkTable table;
    if (!find_table(subject, call, property, &table, error))
        return false;
    const char *where = call_argument(call, 1, "");
    bool inside = name_equal(where, "INSIDE");
    if (*where && !inside && !name_equal(where, "AFTER"))
        return fail_at(error, NOWHERE, "odiRef.getIndexes takes INSIDE or AFTER, and not %s", where);
    bool goes_inside = table.temporary && dialect_text(subject->dialect, "load.index.inside_temporary");
    if (*where && inside != goes_inside)
        return call_answer(call, "");
    const GPtrArray *keys = name_equal(property, "REJECT_NAME") ? keys_of_rejects(subject) : keys_of_flow(subject);
    return call_answer(call, fragment_indexes(subject, &table, keys, inside));
}

static bool get_col_list(Subject *subject, TemplateCall *call, GError **error)
{
    GPtrArray *active = arena_list(call->arena);
    EACH(const Field, field, subject->fields)
        if (field->position >= 0 || field->mapped)
            list_add(active, field);
    return list_answer_columns(subject, call, active, error);
}

static bool get_target_col_list(Subject *subject, TemplateCall *call, GError **error)
{
    return list_answer_columns(subject, call, subject->fields, error);
}

static bool get_pk_col_list(Subject *subject, TemplateCall *call, GError **error)
{
    return list_answer_columns(subject, call, selector_apply(subject, subject->fields, "PK", NULL), error);
}

static bool expect_check(const Subject *subject, const TemplateCall *call, GError **error)
{
    if (subject->check)
        return true;
    fail_at(error, NOWHERE, "odiRef.%s needs a rule to describe", call->method);
    return error_hint(error, "give the task a `for_each`, such as `for_each: reference`");
}

static bool get_rule_col_list(Subject *subject, TemplateCall *call, GError **error)
{
    return expect_check(subject, call, error) && list_answer_columns(subject, call, subject->check->fields, error);
}

static bool get_rule(Subject *subject, TemplateCall *call, GError **error)
{
    if (!expect_check(subject, call, error))
        return false;
    Arena *arena = call->arena;
    const Check *check = subject->check;
    const char *number = arena_printf(arena, "%d", check->number);
    GPtrArray *row = arena_list(arena);
    EACH(const Field, field, subject->held)
        list_add(row, fragment_value(subject, field, "S"));
    list_add(row, subject->marks_misfits ? "S." MISFITS_COLUMN
                                         : sql_literal(arena, subject->dialect, TYPE_OF(TYPE_TEXT), NULL));
    list_add(row, number);
    const Expr *condition = check->rule ? check->rule->condition : NULL;
    const char *holds = condition ? fragment_condition(subject, condition, "S", error) : "";
    const Field *first = check->fields->len > 0 ? check->fields->pdata[0] : NULL;
    const Property properties[] = {{"NAME", check->name},
                                   {"KEY_NAME", check->name},
                                   {"FK_NAME", check->name},
                                   {"COND_NAME", check->name},
                                   {"MESS", fragment_unquoted(subject, check->message)},
                                   {"KIND", check_kind_names[check->kind]},
                                   {"CONS_TYPE", check_code(check->kind)},
                                   {"NUMBER", number},
                                   {"ID", number},
                                   {"ROW", arena_join(arena, row, ", ")},
                                   {"BROKEN", check->broken},
                                   {"KEY_FITS", fragment_all_fit(subject, check->fields, "S")},
                                   {"COL_NAME", first ? first->name : ""},
                                   {"COND_SQL", holds},
                                   {"COMPLEX_SQL", ""},
                                   {"COND_ALIAS", "S"},
                                   {"FK_ALIAS", "S"},
                                   {"PK_ALIAS", "P"},
                                   {NULL, NULL}};
    return holds && answer_property(call, properties, error);
}

/* A table has one primary key, so that needs no `for_each`. */
static bool get_primary_key(Subject *subject, TemplateCall *call, GError **error)
{
    const Key *key = subject->target ? subject->target->table->primary_key : NULL;
    const Property properties[] = {{"KEY_NAME", key ? "primary_key" : ""}, {"MESS", ""}, {NULL, NULL}};
    return subject->check ? get_rule(subject, call, error) : answer_property(call, properties, error);
}

static bool get_clause(Subject *subject, TemplateCall *call, GError **error)
{
    const SelectBlock *block = flow_block(subject, (int)strtol(call_argument(call, 0, "0"), NULL, 10), error);
    if (!block)
        return false;
    const Property clauses[] = {{"getFrom", block->from},
                                {"getFilter", block->filter},
                                {"getGrpBy", block->group_by},
                                {"getHaving", block->having}};
    for (size_t i = 0; i < G_N_ELEMENTS(clauses); i++)
        if (g_str_equal(call->method, clauses[i].name))
            return call_answer(call, clauses[i].text);
    return call_answer(call, "");
}

static bool get_data_set(Subject *subject, TemplateCall *call, GError **error)
{
    const SelectBlock *block = flow_block(subject, (int)strtol(call_argument(call, 0, "0"), NULL, 10), error);
    if (!block)
        return false;
    const Property properties[] = {{"Operator", block->set_operator},
                                   {"HAS_JRN", subject_journalized(subject) ? "1" : "0"},
                                   {"DISTINCT_ROWS", ""},
                                   {NULL, NULL}};
    return answer_property(call, properties, error);
}

static bool get_data_set_bound(Subject *subject, TemplateCall *call, GError **error)
{
    int count = flow_block_count(subject);
    int value = g_str_has_suffix(call->method, "Min") ? 0 : g_str_has_suffix(call->method, "Max") ? count - 1 : count;
    return call_expect(call, 0, 0, error) && call_answer_number(call, value);
}

static bool get_pop(Subject *subject, TemplateCall *call, GError **error)
{
    const Property properties[] = {{"DISTINCT_ROWS", ""}, /* distinct rows are groups */
                                   {"HAS_JRN", subject_journalized(subject) ? "1" : "0"},
                                   {"PARTITION_NAME", ""}, /* a target is loaded whole */
                                   {"POP_NAME", subject->target ? subject->target->mapping : ""},
                                   {NULL, NULL}};
    return answer_property(call, properties, error);
}

static bool get_target_table(Subject *subject, TemplateCall *call, GError **error)
{
    const Table *table = subject->target ? subject->target->table : NULL;
    const Schema *schema = table ? subject->target->schema : subject->schema;
    const char *name = table ? table->name : subject->flow_table->name;
    const Property properties[] = {{"RES_NAME", table && table->file.path ? table->file.path : name},
                                   {"TABLE_NAME", name},
                                   {"TABLE_ALIAS", "T"},
                                   {"TABLE_DESC", table ? table->description : ""},
                                   {"SCHEMA", schema->name},
                                   {"CATALOG", schema->catalog},
                                   {"WORK_SCHEMA", work_schema(call->arena, schema)->name},
                                   {"LSCHEMA_NAME", schema->logical},
                                   {NULL, NULL}};
    return answer_property(call, properties, error);
}

static bool expect_flow(const Subject *subject, const TemplateCall *call, GError **error)
{
    return subject->query ||
           fail_at(error, NOWHERE, "odiRef.%s needs a flow, and static control has none", call->method);
}

static bool get_query(Subject *subject, TemplateCall *call, GError **error)
{
    return expect_flow(subject, call, error) &&
           call_answer(call, subject->query->dialect ? fragment_query(subject) : "");
}

static bool get_order_by(Subject *subject, TemplateCall *call, GError **error)
{
    return expect_flow(subject, call, error) && call_answer(call, subject->query->order_by);
}

static bool get_flow(Subject *subject, TemplateCall *call, GError **error)
{
    const char *which = call_argument(call, 0, "");
    return expect_flow(subject, call, error) &&
           call_answer(call, subject->sifted && name_equal(which, "BROKEN")
                                 ? fragment_sifted(subject, true)
                                 : fragment_flow(subject, !name_equal(which, "UNCHECKED")));
}

static bool get_misfits(Subject *subject, TemplateCall *call, GError **error)
{
    return expect_flow(subject, call, error) && call_answer(call, fragment_misfits(subject));
}

static const char *has_same_key(const Subject *subject, const char *a, const char *b)
{
    GPtrArray *terms = arena_list(subject->arena);
    EACH(const Field, field, subject_key(subject))
        list_add(terms, fragment_same(subject, field, a, b));
    return joined_terms(subject->arena, terms, "and", "(1 = 0)");
}

static bool get_same_key(Subject *subject, TemplateCall *call, GError **error)
{
    return call_expect(call, 2, 2, error) &&
           call_answer(call, has_same_key(subject, call_argument(call, 0, ""), call_argument(call, 1, "")));
}

static bool get_differs(Subject *subject, TemplateCall *call, GError **error)
{
    const GPtrArray *fields = call_expect(call, 2, 3, error)
                                  ? selector_apply(subject, subject->held, call_argument(call, 2, "CMP"), error)
                                  : NULL;
    GPtrArray *terms = arena_list(call->arena);
    EACH(const Field, field, fields)
        list_add(terms, fragment_differs(subject, field, call_argument(call, 0, ""), call_argument(call, 1, "")));
    return fields && call_answer(call, joined_terms(call->arena, terms, "or", "(1 = 0)"));
}

static bool get_scope(Subject *subject, TemplateCall *call, GError **error)
{
    const Expr *scope = subject->target ? subject->target->scope : NULL;
    const char *sql = scope ? fragment_condition(subject, scope, call_argument(call, 0, "T"), error) : "(1 = 1)";
    return sql && call_answer(call, sql);
}

static const char *is_changed_key(const Subject *subject, const char *row, const char *keys)
{
    GPtrArray *terms = arena_list(subject->arena);
    EACH(const char, name, subject->changed_columns)
        list_add(terms, fragment_has_value(subject, subject_field(subject, name), row,
                                           subject->changed_keys->columns->pdata[name_index], keys));
    return joined_terms(subject->arena, terms, "and", "(1 = 0)");
}

static bool get_changed_key(Subject *subject, TemplateCall *call, GError **error)
{
    return call_expect(call, 2, 2, error) &&
           call_answer(call, is_changed_key(subject, call_argument(call, 0, ""), call_argument(call, 1, "")));
}

/* Where the changed keys are update keys, those that the flow has need never be looked for in the target. */
static bool get_kept_key(Subject *subject, TemplateCall *call, GError **error)
{
    const char *flow = call_argument(call, 0, "");
    bool are_update_keys = subject->changed_keys && names_same(subject->changed_columns,
                                                               columns_names(call->arena, subject->target->update_key));
    return call_expect(call, 3, 3, error) &&
           call_answer(call, are_update_keys ? is_changed_key(subject, flow, call_argument(call, 2, ""))
                                             : has_same_key(subject, flow, call_argument(call, 1, "")));
}

static bool get_journal_info(Subject *subject, TemplateCall *call, GError **error)
{
    const Journalized *source = subject_journalized(subject);
    if (!source)
        return call_answer(call, "");
    /* To a load every journal is as ODI's consistent ones are: the session locks and purges it, and not the module. */
    if (call->arguments->len && name_equal(call_argument(call, call->arguments->len - 1, ""), "JRN_METHOD"))
        return call_answer(call, "C");
    JournalSubject journal = {.captured = {call->arena, source->schema, dialect_of(source->schema->server, NULL),
                                           source->table->name, source->table, source->key},
                              .settings = source->settings,
                              .subscriber = source->window.subscriber};
    return journal_answer_info(&journal, call, error);
}

static bool get_current(Subject *subject, TemplateCall *call, GError **error)
{
    bool is_history = subject->target && subject->target->integration == INTEGRATION_SCD2;
    return call_expect(call, 1, 1, error) &&
           call_answer(call, is_history ? fragment_current(subject, call_argument(call, 0, "")) : "(1 = 1)");
}

static bool get_match_mark(Subject *subject, TemplateCall *call, GError **error)
{
    return call_expect(call, 1, 1, error) &&
           call_answer(call, fragment_match_mark(subject, call_argument(call, 0, "")));
}

static bool get_refusal(Subject *subject, TemplateCall *call, GError **error)
{
    const char *arguments[] = {call_argument(call, 0, ""), NULL};
    const char *sql =
        subject->hopeful ? dialect_fill(call->arena, subject->dialect, "load.refuse_if", arguments) : NULL;
    return call_expect(call, 1, 1, error) && call_answer(call, sql ? sql : "(1 = 1)");
}

static bool set_staying_rows(Subject *subject, TemplateCall *call, GError **error)
{
    if (!call_expect(call, 1, 1, error) || !expect_flow(subject, call, error))
        return false;
    subject->staying = subject->target ? template_unprotect(subject->arena, call_argument(call, 0, "")) : NULL;
    return call_answer(call, "");
}

static bool get_portable_type(Subject *subject, TemplateCall *call, GError **error)
{
    Type type;
    return type_parse(call_argument(call, 0, ""), NOWHERE, &type, error) &&
           call_answer(call, arena_printf(call->arena, "%s%s", sql_type(call->arena, subject->dialect, type, false),
                                          sql_optional(call->arena, subject->dialect)));
}

/* The rest of getInfo is general. */
static bool get_info(Subject *subject, TemplateCall *call)
{
    const char *property = call_argument(call, 0, "");
    if (name_equal(property, "CT_ERR_TYPE"))
        return call_answer(call, subject->query ? "F" : "S");
    if (name_equal(property, "CT_ORIGIN"))
        return call_answer(call, subject->origin);
    if (g_str_has_suffix(property, "_NAME") && names_find(names_from(call->arena, TABLE_PROPERTIES), property) >= 0)
        return call_answer(call, table_for(subject, property).name);
    return false;
}

static const struct {
    const char *name;
    bool (*answer)(Subject *subject, TemplateCall *call, GError **error);
    bool needs_sql;
} METHODS[] = {
    {"getColList", get_col_list, false},
    {"getTable", get_table, false},
    {"getFlow", get_flow, true},
    {"getQuery", get_query, false},
    {"getTargetColList", get_target_col_list, false},
    {"getSrcColList", get_col_list, false},
    {"getTableName", get_table_name, false},
    {"getTargetTable", get_target_table, false},
    {"getSrcTablesList", list_answer_sources, false},
    {"getFrom", get_clause, false},
    {"getJoin", get_clause, false},
    {"getFilter", get_clause, false},
    {"getJrnFilter", get_clause, false},
    {"getGrpBy", get_clause, false},
    {"getHaving", get_clause, false},
    {"getOrderBy", get_order_by, false},
    {"getDataSet", get_data_set, false},
    {"getDataSetMin", get_data_set_bound, false},
    {"getDataSetMax", get_data_set_bound, false},
    {"getDataSetCount", get_data_set_bound, false},
    {"getPop", get_pop, false},
    {"getPK", get_primary_key, true},
    {"getAK", get_rule, true},
    {"getFK", get_rule, true},
    {"getCK", get_rule, true},
    {"getNotNullCol", get_rule, true},
    {"getRule", get_rule, true},
    {"getPKColList", get_pk_col_list, false},
    {"getAKColList", get_rule_col_list, true},
    {"getFKColList", get_rule_col_list, true},
    {"getRuleColList", get_rule_col_list, true},
    {"getCreate", get_create, true},
    {"getIndexes", get_indexes, true},
    {"getStatement", get_statement, true},
    {"getType", get_portable_type, true},
    {"getMisfits", get_misfits, true},
    {"getSameKey", get_same_key, true},
    {"getDiffers", get_differs, true},
    {"getScope", get_scope, true},
    {"getChangedKey", get_changed_key, true},
    {"getKeptKey", get_kept_key, true},
    {"getJrnInfo", get_journal_info, false},
    {"getCurrent", get_current, true},
    {"getLink", link_answer, true},
    {"getRefusal", get_refusal, true},
    {"setStayingRows", set_staying_rows, true},
    {"getMatchMark", get_match_mark, true},
};

bool load_methods(void *data, TemplateCall *call, bool *answered, GError **error)
{
    Subject *subject = data;
    *answered = true;
    for (size_t i = 0; i < G_N_ELEMENTS(METHODS); i++) {
        if (!g_str_equal(call->method, METHODS[i].name))
            continue;
        if (METHODS[i].needs_sql && !subject->dialect)
            return fail_at(error, NOWHERE, "odiRef.%s needs a server that runs SQL", call->method);
        return METHODS[i].answer(subject, call, error);
    }
    *answered = g_str_equal(call->method, "getInfo") && get_info(subject, call);
    return true;
}
