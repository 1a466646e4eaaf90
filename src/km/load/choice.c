#include "km/load/choice.h"

#include "base/names.h"
#include "km/load/atomic.h"
#include "km/load/checks.h"
#include "km/load/fragments.h"
#include "km/load/history.h"
#include "km/load/way.h"

#define FLOW_MODULE "IKM SQL Flow"
#define APPEND_MODULE "IKM SQL Control Append"
#define INCREMENTAL_MODULE "IKM SQL Incremental Update"
#define MERGE_MODULE "IKM SQL Merge"
#define STATEMENT_MODULE "IKM SQL Merge Statement"
#define HISTORY_MODULE "IKM SQL Slowly Changing Dimension"
#define HISTORY_MERGE_MODULE "IKM SQL Slowly Changing Dimension Merge"
#define DATED_MODULE "IKM SQL Dated Versions"
#define DATED_PLAIN_MODULE "IKM SQL Dated Versions by Subqueries"
#define FILE_MODULE "IKM SQL to File"
#define LOADING_MODULE "LKM SQL to SQL"
#define CHECK_MODULE "CKM SQL"

static const char *const INTEGRATIONS[] = {"append", "replace", "incremental", "scd2"};

/* The modules that take part in one load. */
typedef struct {
    const Setting *setting;
    const Target *target;
    const Module *checker;
    GPtrArray *all; /* of Module: the target's `options` may be those of any */
    bool starts_empty;
} Choice;

static const Module *module_named(const Setting *setting, const Node *named, const char *otherwise, ModuleKind kind,
                                  GError **error)
{
    Place place = named ? named->place : NOWHERE;
    const Module *module = module_find(setting->compiler->project, named ? named->text : otherwise, place, error);
    if (!module || module->kind == kind)
        return module;
    fail_at(error, place, "%s is of kind %s, and this needs one of kind %s", module->name,
            module_kind_name(module->kind), module_kind_name(kind));
    return NULL;
}

static bool choice_begin(Choice *choice, const Setting *setting, const Target *target, GError **error)
{
    *choice = (Choice){.setting = setting,
                       .target = target,
                       .checker = module_named(setting, target->ckm, CHECK_MODULE, MODULE_CKM, error)};
    const char *name = server_has(target->schema->server, "load.commits_alone") ? ATOMIC_FLOW_MODULE : FLOW_MODULE;
    const Module *flow = choice->checker ? module_named(setting, NULL, name, MODULE_IKM, error) : NULL;
    choice->all = LIST_OF(setting->arena, choice->checker, flow);
    return flow != NULL;
}

static Recipe *choice_recipe(const Choice *choice, Subject *subject, const Module *module, GError **error)
{
    return module ? recipe_new(choice->setting, subject, module, choice->target->options, choice->all, error) : NULL;
}

static bool has_task_into(const Module *module, const char *destination)
{
    EACH(const ModuleTask, task, module->tasks)
        if (task->into && name_equal(task->into->text, destination))
            return true;
    return false;
}

static bool checks_values(const Module *checker)
{
    EACH(const ModuleTask, task, checker->tasks)
        if (names_find(task->for_each, check_kind_names[CHECK_VALUES]) >= 0)
            return true;
    return false;
}

static GPtrArray *check_recipes(const Choice *choice, Subject *subject, GError **error)
{
    GPtrArray *recipes = arena_list(subject->arena);
    if (subject->marks_misfits && !checks_values(choice->checker)) {
        const Module *standard = module_named(choice->setting, NULL, CHECK_MODULE, MODULE_CKM, error);
        Recipe *recipe = standard ? recipe_new(choice->setting, subject, standard, NULL, NULL, error) : NULL;
        if (!recipe)
            return NULL;
        recipe->intrinsic_only = true;
        list_add(recipes, recipe);
    }
    Recipe *own = choice_recipe(choice, subject, choice->checker, error);
    if (!own)
        return NULL;
    list_add(recipes, own);
    EACH(Recipe, recipe, recipes)
        recipe_state_facts(recipe);
    return recipes;
}

static GPtrArray *static_recipes(const Choice *choice, const Subject *loaded, GError **error)
{
    Subject *stored = subject_stored(loaded);
    subject_reject_table(stored);
    return checks_plan(stored, error) ? check_recipes(choice, stored, error) : NULL;
}

/* Gives the recipe its facts, and the check modules that its tasks include. A work table is named now, so that its
 * schema is known before anything runs. */
static bool complete(const Choice *choice, Recipe *recipe, GError **error)
{
    Subject *subject = recipe->subject;
    recipe_state_facts(recipe);
    if (subject->staged || subject->sifted || subject->changes_only || (subject->dialect && !subject->marks_misfits))
        subject_change_table(subject);
    EACH(const ModuleTask, task, subject->dialect ? recipe->rendering.module->tasks : NULL) {
        bool deletes = false;
        Include include = options_allow(recipe->options, task) ? task_include(task, &deletes) : INCLUDE_NONE;
        if (include == INCLUDE_FLOW && !(recipe->flow_checks = check_recipes(choice, subject, error)))
            return false;
        if (include == INCLUDE_STATIC && !(recipe->static_checks = static_recipes(choice, subject, error)))
            return false;
    }
    return true;
}

static bool read_options(const Choice *choice, Recipe *recipe, GError **error)
{
    Subject *subject = recipe->subject;
    const Options *options = recipe->options;
    subject->checks_rules = !options_text(options, "FLOW_CONTROL") || options_flag(options, "FLOW_CONTROL");
    subject->recycles = subject->marks_misfits && options_flag(options, "RECYCLE_ERRORS");
    subject->changes_only = options_flag(options, "CHANGES_ONLY");
    subject->never_inserts = g_strcmp0(options_text(options, "INSERT"), "0") == 0;
    subject->never_updates = g_strcmp0(options_text(options, "UPDATE"), "0") == 0;
    subject->starts_empty = choice->starts_empty;
    subject->empties = choice->target->integration == INTEGRATION_REPLACE || options_flag(options, "DELETE_ALL") ||
                       options_flag(options, "TRUNCATE");
    return history_prepare(choice->setting, recipe, error) && checks_plan(subject, error);
}

/* A merge joins the flow to the target, for which some engines need an index. */
static bool can_merge(const Subject *subject)
{
    const Target *target = subject->target;
    if (node_get(target->options, "DETECTION_STRATEGY"))
        return false;
    return !dialect_has(subject->dialect, "load.index.for_joins") || subject_key_is_indexed(subject);
}

static const Module *atomic_module(const Choice *choice, GError **error)
{
    const Module *general = module_named(choice->setting, NULL, atomic_module_name(choice->target), MODULE_IKM, error);
    if (!general || !module_is_all_built_in(general) || choice->target->integration != INTEGRATION_INCREMENTAL ||
        !choice->starts_empty)
        return general;
    list_add(choice->all, general);
    return module_named(choice->setting, NULL, ATOMIC_APPEND_MODULE, MODULE_IKM, error);
}

static const Module *default_module(const Choice *choice, const Subject *subject, GError **error)
{
    const Setting *setting = choice->setting;
    Integration integration = choice->target->integration;
    if (subject_is_atomic(subject))
        return atomic_module(choice, error);
    if (integration == INTEGRATION_APPEND || integration == INTEGRATION_REPLACE)
        return module_named(setting, NULL, APPEND_MODULE, MODULE_IKM, error);
    bool lacks_windows = subject->dialect && dialect_has(subject->dialect, "windows.lacking");
    if (subject_is_dated(subject))
        return module_named(setting, NULL, lacks_windows ? DATED_PLAIN_MODULE : DATED_MODULE, MODULE_IKM, error);
    bool is_history = integration == INTEGRATION_SCD2;
    const Module *general =
        module_named(setting, NULL, is_history ? HISTORY_MODULE : INCREMENTAL_MODULE, MODULE_IKM, error);
    if (general && module_is_all_built_in(general) && !is_history && choice->starts_empty && !setting->keep) {
        list_add(choice->all, general);
        return module_named(setting, NULL, APPEND_MODULE, MODULE_IKM, error);
    }
    if (!general || !module_is_all_built_in(general) || !can_merge(subject) ||
        dialect_has(subject->dialect, "load.prefers_flags"))
        return general;
    bool in_one_statement = dialect_has(subject->dialect, "load.prefers_merge") && !setting->keep;
    return module_named(setting, NULL,
                        is_history         ? HISTORY_MERGE_MODULE
                        : in_one_statement ? STATEMENT_MODULE
                                           : MERGE_MODULE,
                        MODULE_IKM, error);
}

static bool check_suits(const Module *module, const Subject *subject, GError **error)
{
    const Target *target = subject->target;
    const char *integration = INTEGRATIONS[target->integration];
    if (list_length(module->integrations) > 0 && names_find(module->integrations, integration) < 0) {
        fail_at(error, target->km->place, "%s cannot do integration: %s", module->name, integration);
        return error_hint(error, "it is for %s", arena_join(subject->arena, module->integrations, " and "));
    }
    const char *technology = subject->dialect ? dialect_name(subject->dialect) : "file";
    if (list_length(module->technologies) == 0 || names_find(module->technologies, technology) >= 0)
        return true;
    return fail_at(error, target->km->place, "%s is for %s, and the target is on %s", module->name,
                   arena_join(subject->arena, module->technologies, " or "), technology);
}

static const Module *integration_module(const Choice *choice, const Subject *subject, GError **error)
{
    const Node *named = choice->target->km;
    const Module *module = named ? module_named(choice->setting, named, NULL, MODULE_IKM, error) : NULL;
    if (!named || (module && has_task_into(module, "mirror")))
        return default_module(choice, subject, error);
    if (!module || !check_suits(module, subject, error))
        return NULL;
    if (!subject_is_atomic(subject) && module_is_atomic(module)) {
        fail_at(error, named->place, "%s is for servers on which each statement commits alone", module->name);
        return NULL;
    }
    if (subject_is_atomic(subject) && module_is_all_built_in(module))
        return atomic_module(choice, error);
    bool is_for_one_version = module->built_in && !name_equal(module->name, DATED_MODULE);
    return subject_is_dated(subject) && is_for_one_version ? default_module(choice, subject, error) : module;
}

/* A source that reads only a work table, as in ODI's row-by-row updates, moves no flow. */
static bool moves_rows_itself(const Module *module)
{
    EACH(const ModuleTask, task, module->tasks)
        if (task->source_sql && !task->source_schema &&
            (strstr(task->source_sql->text, "getFrom") || strstr(task->source_sql->text, "getQuery")))
            return true;
    return false;
}

/* A module that makes its own I$ table gets a flow whose values fit the target, on the target's server. */
static bool stage_for_module(const Choice *choice, Subject **subject, const Module *module, const Load *load,
                             GPtrArray *recipes, GError **error)
{
    Subject *staged = *subject;
    bool needs_stage = (staged->crosses && !moves_rows_itself(module)) ||
                       (load->reads_itself && choice->target->integration == INTEGRATION_REPLACE);
    EACH(const Field, field, staged->held)
        needs_stage |= field->fits != NULL;
    if (!needs_stage)
        return true;
    Choice plain = *choice;
    plain.checker = module_named(choice->setting, NULL, CHECK_MODULE, MODULE_CKM, error);
    Recipe *recipe = plain.checker ? choice_recipe(choice, staged, choice->all->pdata[1], error) : NULL;
    if (!recipe)
        return false;
    staged->staged = staged->changes_only = staged->marks_misfits = true;
    recipe_set(recipe, "RECYCLE_ERRORS", false);
    recipe_set(recipe, "STATIC_CONTROL", false);
    list_add(recipes, recipe);
    *subject = subject_after_staging(staged);
    return checks_plan(staged, error) && complete(&plain, recipe, error);
}

static bool mentions(const ModuleTask *task, const char *fact, Arena *arena)
{
    return names_find(task_condition_names(arena, task), fact) >= 0 || (task->sql && strstr(task->sql->text, fact));
}

/* The tasks that every module inherits use the changed keys too, and delete nothing from the target. */
static bool check_deletes_changed(const Module *module, const Target *target, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    EACH(const ModuleTask, task, module->tasks)
        if (mentions(task, "DELETE_CHANGED", arena) && task->counter != COUNTER_DISPLACED &&
            !mentions(task, "RECYCLE_ERRORS", arena))
            return true;
    fail_at(error, target->km ? target->km->place : target->place, "%s has no task for the deletes of a journal",
            module->name);
    return error_hint(error, "give it one with `when: DELETE_CHANGED`, let it extend " INCREMENTAL_MODULE
                             ", or set `delete_missing: false`");
}

static bool check_deletes_missing(const Module *module, const Target *target, GError **error)
{
    if (target->deletes_changed && !module_is_all_built_in(module) && !check_deletes_changed(module, target, error))
        return false;
    g_autoptr(Arena) arena = arena_new();
    bool deletes = !target->delete_missing || !target->km || module_is_all_built_in(module);
    EACH(const ModuleTask, task, deletes ? NULL : module->tasks)
        deletes |= task->counter == COUNTER_DELETE || mentions(task, "DELETE_MISSING", arena);
    if (deletes)
        return true;
    fail_at(error, target->km->place, "%s has no task for delete_missing", module->name);
    return error_hint(error, "give it one with `when: DELETE_MISSING`, or let it extend " INCREMENTAL_MODULE);
}

static bool removes_rows(const Recipe *recipe)
{
    EACH(const ModuleTask, task, recipe->rendering.module->tasks) {
        const char *sql = task->sql && options_allow(recipe->options, task) ? task->sql->text : "";
        if (task->phase == PHASE_REMOVE || task->commits ||
            (strstr(sql, "TARG_NAME") &&
             g_regex_match_simple("\\b(delete|truncate|drop|rename|replace|overwrite)\\s", sql, G_REGEX_CASELESS, 0)))
            return true;
    }
    return false;
}

/* ODI has no `replace`, so its modules may only insert. The target is then emptied as for the built-in ones. */
static bool add_emptying(const Choice *choice, const Recipe *loading, GPtrArray *recipes, GError **error)
{
    if (choice->target->integration != INTEGRATION_REPLACE || removes_rows(loading))
        return true;
    const Module *append = module_named(choice->setting, NULL, APPEND_MODULE, MODULE_IKM, error);
    Recipe *recipe = choice_recipe(choice, loading->subject, append, error);
    if (!recipe)
        return false;
    EACH(const ModuleTask, task, append->tasks)
        recipe->phases[task_index] = task->phase == PHASE_REMOVE ? PHASE_REMOVE : PHASE_UNSET;
    recipe_state_facts(recipe);
    g_ptr_array_insert(recipes, (gint)recipes->len - 1, recipe);
    return true;
}

static Recipe *add_integration(Choice *choice, Subject *subject, const Load *load, GPtrArray *recipes, GError **error)
{
    const Module *module = integration_module(choice, subject, error);
    if (!module)
        return NULL;
    list_add(choice->all, module);
    bool has_flow_table = has_task_into(module, "flow");
    subject->lists_itself = !has_task_into(choice->checker, "errors");
    if (!check_deletes_missing(module, choice->target, error))
        return NULL;
    if (!has_flow_table && !stage_for_module(choice, &subject, module, load, recipes, error))
        return NULL;
    if (!has_flow_table)
        work_tables_make_lasting(subject->work);
    subject->marks_misfits = has_flow_table;
    Recipe *recipe = choice_recipe(choice, subject, module, error);
    if (!recipe || !read_options(choice, recipe, error) || (subject_is_atomic(subject) && !atomic_check(recipe, error)))
        return NULL;
    if (has_flow_table)
        way_choose(choice->setting, recipe, choice->checker, load);
    list_add(recipes, recipe);
    return complete(choice, recipe, error) && add_emptying(choice, recipe, recipes, error) ? recipe : NULL;
}

/* Any module can load a file, by way of a table that mirrors it. Where all it would do is insert, the rows stream. */
static GPtrArray *recipes_for_file(Choice *choice, const Load *load, GError **error)
{
    const Setting *setting = choice->setting;
    const Module *writer = module_named(setting, NULL, FILE_MODULE, MODULE_IKM, error);
    Subject *subject =
        writer ? subject_of_load(setting->arena, setting->compiler, setting->work, load, true, error) : NULL;
    GPtrArray *recipes = arena_list(setting->arena);
    list_add(choice->all, writer);
    const Recipe *inner = subject ? add_integration(choice, subject, load, recipes, error) : NULL;
    if (!inner)
        return NULL;
    subject = inner->subject;
    if (subject->marks_misfits && !subject->staged && !subject->changes_only && !choice->target->scope &&
        !inner->static_checks && checks_are_streamed(subject) &&
        subject->held->len == list_length(choice->target->columns)) {
        g_ptr_array_set_size(recipes, 0);
        Subject *streamed = subject_of_load(setting->arena, setting->compiler, setting->work, load, false, error);
        if (!streamed)
            return NULL;
        streamed->checks_rules = subject->checks_rules;
        streamed->empties = subject->empties;
        subject = streamed;
        if (!checks_plan(subject, error))
            return NULL;
    }
    Recipe *recipe = choice_recipe(choice, subject, writer, error);
    list_add(recipes, recipe);
    return recipe && complete(choice, recipe, error) ? recipes : NULL;
}

GPtrArray *recipes_for_load(const Setting *setting, const Load *load, bool starts_empty, GError **error)
{
    Choice choice;
    if (!choice_begin(&choice, setting, load->target, error))
        return NULL;
    choice.starts_empty = starts_empty;
    if (!load->target->schema->server->technology)
        return recipes_for_file(&choice, load, error);
    GPtrArray *recipes = arena_list(setting->arena);
    Subject *subject = subject_of_load(setting->arena, setting->compiler, setting->work, load, false, error);
    return subject && add_integration(&choice, subject, load, recipes, error) ? recipes : NULL;
}

Recipe *recipe_for_stage(const Setting *setting, const Stage *stage, GError **error)
{
    const char *usual = stage->link ? dialect_text(stage->query->dialect, "load.link_module") : LOADING_MODULE;
    const Module *module = module_named(setting, stage->lkm, usual, MODULE_LKM, error);
    Subject *subject = module ? subject_of_stage(setting->arena, setting->compiler, setting->work, stage, error) : NULL;
    Recipe *recipe = subject ? recipe_new(setting, subject, module, stage->options, NULL, error) : NULL;
    if (recipe)
        recipe_state_facts(recipe);
    return recipe;
}

Recipe *recipe_for_datastore(const Setting *setting, const Target *target, GError **error)
{
    Choice choice;
    bool is_file = !target->schema->server->technology;
    if (!choice_begin(&choice, setting, target, error))
        return NULL;
    Subject *subject =
        subject_of_load(setting->arena, setting->compiler, setting->work, &(Load){.target = target}, is_file, error);
    Recipe *recipe =
        subject ? choice_recipe(&choice, subject, module_named(setting, NULL, FILE_MODULE, MODULE_IKM, error), error)
                : NULL;
    if (!recipe)
        return NULL;
    subject->origin = "static control";
    subject->lists_itself = !has_task_into(choice.checker, "errors");
    recipe_state_facts(recipe);
    recipe->static_checks = static_recipes(&choice, subject, error);
    return recipe->static_checks ? recipe : NULL;
}
