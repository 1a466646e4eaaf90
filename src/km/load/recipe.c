#include "km/load/recipe.h"

#include "base/names.h"
#include "flow/journalized.h"
#include "km/load/checks.h"
#include "km/load/fragments.h"
#include "km/load/methods.h"
#include "km/load/selector.h"
#include "sql/joined_dml.h"

#include <string.h>

static const char *const FACTS[] = {
    "CROSSES",        "STAGED",        "EMPTIES",       "SCOPED",        "DELETE_MISSING", "DELETE_CHANGED",
    "JOURNALIZED",    "COPIES_KEY",    "KEYED",         "UNIQUE_TARGET", "PLAIN_KEY",      "UPDATES",
    "KEEPS_PREVIOUS", "HISTORY",       "DATED",         "BACKDATES",     "HAS_RULES",      "TRANSACTIONAL_DDL",
    "CAN_TRUNCATE",   "ONLY_INSERTS",  "CHANGES_ROWS",  "REMOVES_ROWS",  "MIRRORED",       "READS_FILE",
    "REWRITES_FILE",  "STATIC",        "DELETE_ERRORS", "FOUND",         "WITHIN_FLOW",    "AGAINST_TARGET",
    "SELF_REFERENCE", "KEEPS_STORED",  "RESPELLS_KEY",  "AS_IT_IS",      "CAREFUL",        "LARGE_FLOW",
    "CHANGES_ONLY",   "PARENTS_FIRST", "SIFTED",        "REPEATS",       "LIMITS_SHARE",   NULL};
static const char *const DESTINATIONS[] = {"target", "flow", "recycled", "mirror", "errors", NULL};

#define BROKEN_RULES "broken"

void recipe_set(Recipe *recipe, const char *fact, bool value)
{
    options_set(recipe->options, fact, value ? "1" : "0");
}

static bool check_word(const ModuleTask *task, const char *key, const char *word, const GPtrArray *known,
                       GError **error)
{
    if (names_find(known, word) >= 0)
        return true;
    fail_at(error, node_get(task->node, key)->place, "`%s` cannot name %s", key, word);
    return error_suggest(error, word, known);
}

static bool check_words(Arena *arena, const Module *module, const ModuleTask *task, GError **error)
{
    GPtrArray *conditions = names_from(arena, FACTS);
    GPtrArray *kinds = names_from(arena, check_kind_names);
    list_add(kinds, BROKEN_RULES);
    EACH(const ModuleOption, option, module->options)
        list_add(conditions, option->name);
    EACH(const char, name, task_condition_names(arena, task))
        if (!check_word(task, "when", name, conditions, error))
            return false;
    EACH(const char, kind, task->for_each)
        if (!check_word(task, "for_each", kind, kinds, error))
            return false;
    return !task->into || check_word(task, "into", task->into->text, names_from(arena, DESTINATIONS), error);
}

static bool begins_with(const ModuleTask *task, const char *verbs)
{
    g_autofree char *pattern = g_strdup_printf("^(\\s|/\\*.*?\\*/|--[^\\n]*|<%%[^=@].*?%%>)*+(%s)\\s", verbs);
    return task->sql && g_regex_match_simple(pattern, task->sql->text, G_REGEX_CASELESS | G_REGEX_DOTALL, 0);
}

/* A module that names no phase is read as ODI's are laid out: the DDL at its start prepares, and the drops at its end
 * clean up. A loading module does its work before any target changes. */
static TaskPhase *phases_of(Arena *arena, const Module *module)
{
    guint count = module->tasks->len;
    TaskPhase *phases = arena_alloc(arena, (count + 1) * sizeof *phases);
    bool leading = true;
    EACH(const ModuleTask, task, module->tasks) {
        leading = leading && task->phase == PHASE_UNSET && begins_with(task, "create|drop|alter");
        TaskPhase work = module->kind == MODULE_LKM ? PHASE_FILL : PHASE_APPLY;
        phases[task_index] = task->phase != PHASE_UNSET ? task->phase : leading ? PHASE_PREPARE : work;
    }
    for (guint i = count; i-- > 0 && phases[i] != PHASE_PREPARE;) {
        const ModuleTask *task = module->tasks->pdata[i];
        if (task->phase != PHASE_CLEANUP && (task->phase != PHASE_UNSET || !begins_with(task, "drop")))
            break;
        phases[i] = PHASE_CLEANUP;
    }
    return phases;
}

Recipe *recipe_new(const Setting *setting, Subject *subject, const Module *module, const Node *given,
                   const GPtrArray *others, GError **error)
{
    Arena *arena = setting->arena;
    EACH(const ModuleTask, task, module->tasks)
        if (!task->built_in && !check_words(arena, module, task, error))
            return NULL;
    Recipe *recipe = ARENA_NEW(arena, Recipe);
    recipe->subject = subject;
    recipe->careful = setting->careful;
    recipe->phases = phases_of(arena, module);
    recipe->options = options_new(arena, module, given, others, error);
    recipe->rendering = (Rendering){
        .compiler = setting->compiler,
        .step = setting->step,
        .module = module,
        .options = recipe->options,
        .scope = arena_own(arena, template_scope_new(), (GDestroyNotify)template_scope_free),
        .hook = load_methods,
    };
    if (recipe->options && setting->keep)
        recipe_set(recipe, "DELETE_TEMPORARY_OBJECTS", false);
    return recipe->options ? recipe : NULL;
}

static bool selects_any(const Subject *subject, const char *selector)
{
    return selector_apply(subject, subject->fields, selector, NULL)->len > 0;
}

/* Not for a module of the project's, whose own update the rows that wait would miss. */
static bool needs_parents_first(const Recipe *recipe)
{
    const Subject *subject = recipe->subject;
    EACH(const Check, check, subject->checks)
        if (check->self_reference && check->rule->enforced)
            return recipe->rendering.module->built_in && !dialect_has(subject->dialect, "load.ignores_references");
    return false;
}

static void state_target_facts(Recipe *recipe)
{
    const Subject *subject = recipe->subject;
    const Target *target = subject->target;
    const Journalized *source = subject_journalized(subject);
    bool keyed = list_length(target->update_key) > 0;
    bool is_history = target->integration == INTEGRATION_SCD2;
    bool reads_file = target->exists && !(subject->empties && !target->scope);
    bool rewrites = keyed || subject->empties || !subject->query;
    bool compares = rewrites || node_get(target->options, "STATIC_CONTROL");
    EACH(const Check, check, subject->checks)
        compares |= check->against_target || check->parent == subject->table;
    recipe_set(recipe, "EMPTIES", subject->empties);
    recipe_set(recipe, "LIMITS_SHARE", target->max_errors.share > 0);
    recipe_set(recipe, "SCOPED", target->scope != NULL);
    recipe_set(recipe, "DELETE_MISSING", target->delete_missing && !subject->changed_keys);
    recipe_set(recipe, "DELETE_CHANGED", subject->changed_keys != NULL);
    recipe_set(recipe, "JOURNALIZED", subject->changed_keys || (source && !source->window.whole));
    bool copies_key = false;
    EACH(const char, name, subject->changed_columns)
        copies_key |= !columns_find(target->update_key, name);
    recipe_set(recipe, "COPIES_KEY", copies_key && !target->gets_all);
    recipe_set(recipe, "KEYED", keyed);
    recipe_set(recipe, "PLAIN_KEY", keyed && key_is_plain(subject));
    recipe_set(recipe, "RESPELLS_KEY", key_is_respelled(subject));
    recipe_set(recipe, "AS_IT_IS", flow_is_insertable(subject));
    recipe_set(recipe, "UNIQUE_TARGET", keyed && subject_key_is_enforced(subject));
    recipe_set(recipe, "UPDATES",
               keyed && !subject->never_updates &&
                   selects_any(subject, is_history ? "UPD and (SCD_INS or SCD_UPD)" : "UPD and not UK"));
    recipe_set(recipe, "KEEPS_PREVIOUS", keyed && selects_any(subject, "PREVIOUS"));
    recipe_set(recipe, "PARENTS_FIRST", needs_parents_first(recipe));
    recipe_set(recipe, "HISTORY", is_history);
    recipe_set(recipe, "DATED", subject_is_dated(subject));
    recipe_set(recipe, "BACKDATES", subject->history.first != NULL);
    recipe_set(recipe, "MIRRORED", subject->mirror_table != NULL);
    recipe_set(recipe, "READS_FILE", subject->mirror_table && reads_file && compares);
    recipe_set(recipe, "REWRITES_FILE", rewrites);
    recipe_set(recipe, "STATIC", !subject->query);
}

void recipe_state_facts(Recipe *recipe)
{
    Subject *subject = recipe->subject;
    const Dialect *dialect = subject->dialect;
    recipe->rendering.schema = subject->schema;
    recipe->rendering.source_schema =
        subject->query && recipe->rendering.module->kind != MODULE_CKM ? subject->query->schema : subject->schema;
    recipe->rendering.hook_data = subject;
    for (const char *const *fact = FACTS; *fact; fact++)
        recipe_set(recipe, *fact, false);
    recipe_set(recipe, "CAREFUL", recipe->careful);
    recipe_set(recipe, "CHANGES_ONLY", subject->changes_only);
    recipe_set(recipe, "CROSSES", subject->crosses);
    recipe_set(recipe, "STAGED", subject->staged);
    recipe_set(recipe, "SIFTED", subject->sifted);
    recipe_set(recipe, "HAS_RULES", subject->checks->len > 0);
    recipe_set(recipe, "TRANSACTIONAL_DDL", dialect && dialect_has(dialect, "load.transactional_ddl"));
    recipe_set(recipe, "ONLY_INSERTS", dialect && dialect_has(dialect, "load.only_inserts"));
    recipe_set(recipe, "CAN_TRUNCATE", dialect && dialect_text(dialect, "load.statements.truncate"));
    if (subject->target)
        state_target_facts(recipe);
}

bool module_is_all_built_in(const Module *module)
{
    return !module || (module->built_in && module_is_all_built_in(module->base));
}

Include task_include(const ModuleTask *task, bool *delete_errors)
{
    const char *text = task->sql ? task->sql->text : "";
    if (!strstr(text, "<%@") ||
        !g_regex_match_simple("^\\s*<%@\\s*INCLUDE\\s+CKM_(FLOW|STATIC)(\\s+DELETE_ERRORS)?\\s*%>\\s*$", text, 0, 0))
        return INCLUDE_NONE;
    *delete_errors = strstr(text, "DELETE_ERRORS") != NULL;
    return strstr(text, "CKM_FLOW") ? INCLUDE_FLOW : INCLUDE_STATIC;
}

bool task_is_for(const Recipe *recipe, const ModuleTask *task, const Check *check)
{
    if (check->idle || (recipe->intrinsic_only && !check_is_intrinsic(check)))
        return false;
    if (check->kind != CHECK_VALUES && check->found > 0 && names_find(task->for_each, BROKEN_RULES) >= 0)
        return true;
    return names_find(task->for_each, check_kind_names[check->kind]) >= 0;
}

static const char *respelled(const Recipe *recipe, const char *sql)
{
    const Subject *subject = recipe->subject;
    const char *joined = joined_dml(subject->arena, subject->dialect, sql);
    const char *hint = dialect_text(subject->dialect, "load.target_first");
    if (joined == sql || !hint || !options_flag(recipe->options, "LARGE_FLOW") ||
        options_flag(recipe->options, "UNIQUE_TARGET"))
        return joined;
    int verb = (int)strcspn(joined, " ");
    return arena_printf(subject->arena, "%.*s %s%s", verb, joined, hint, joined + verb);
}

static const ModuleTask *with_flag_column(const Subject *subject, const ModuleTask *definition)
{
    const char *name = subject_flag_column(subject);
    if (!definition->sql || g_str_equal(name, FLAG_COLUMN))
        return definition;
    GString *text = g_string_append(arena_string(subject->arena), definition->sql->text);
    g_string_replace(text, FLAG_COLUMN, name, 0);
    Node *sql = ARENA_COPY(subject->arena, Node, definition->sql);
    sql->text = text->str;
    ModuleTask *renamed = ARENA_COPY(subject->arena, ModuleTask, definition);
    renamed->sql = sql;
    return renamed;
}

bool recipe_render(Recipe *recipe, const ModuleTask *definition, const Check *check, Task **task, GError **error)
{
    Subject *subject = recipe->subject;
    Rendering rendering = recipe->rendering;
    if (check) {
        recipe_set(recipe, "WITHIN_FLOW", check->within_flow);
        recipe_set(recipe, "AGAINST_TARGET", check->against_target);
        recipe_set(recipe, "SELF_REFERENCE", check->self_reference);
        recipe_set(recipe, "KEEPS_STORED", check->keeps_stored);
        recipe_set(recipe, "REPEATS", check->repeats);
    }
    /* What goes to a file comes from its mirror. */
    if (subject->mirror_table && definition->into && name_equal(definition->into->text, "target"))
        rendering.source_schema = subject->schema;
    subject->check = check;
    bool rendered = task_render(subject->arena, &rendering, with_flag_column(subject, definition), task, error);
    subject->check = NULL;
    if (!rendered || !*task)
        return rendered;
    if (check && check->kind != CHECK_VALUES)
        (*task)->name = arena_printf(subject->arena, "%s: %s", definition->name, check->name);
    if ((*task)->sql && subject->dialect && server_same((*task)->schema->server, subject->schema->server))
        (*task)->sql = respelled(recipe, (*task)->sql);
    return true;
}
