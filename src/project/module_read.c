#include "project/module_read.h"

#include "base/names.h"
#include "project/keys.h"

enum { DEFAULT_LOG_LEVEL = 3, HIGHEST_LOG_LEVEL = 6 };

const char *const module_keys[] = {"name",        "description", "kind",  "extends", "technology",
                                   "integration", "options",     "tasks", NULL};
const char *const procedure_keys[] = {"name", "description", "schema", "transaction", "options", "tasks", NULL};

#define TASK_KEYS                                                                                                      \
    "name", "description", "sql", "tool", "parameters", "schema", "source", "when", "counter", "ignore_errors",        \
        "always", "log_level", "technology"
const char *const procedure_task_keys[] = {TASK_KEYS, NULL};
const char *const module_task_keys[] = {TASK_KEYS,  "into",  "commits", "on",      "phase",
                                        "for_each", "after", "before",  "replace", NULL};
const char *const task_source_keys[] = {"schema", "sql", "technology", NULL};

static const char *const kinds[] = {"ikm", "lkm", "ckm", "jkm", "rkm", "skm", NULL};
static const char *const phases[] = {"prepare", "fill", "remove", "apply", "cleanup", NULL};
static const char *const counters[] = {"insert", "update", "delete", "error", "flow", "displaced", "aside", NULL};

const char *module_kind_name(ModuleKind kind)
{
    return kind == MODULE_PROCEDURE ? "procedure" : kinds[kind];
}

static const Node *scalar(const Node *map, const char *key, Problems *problems)
{
    const Node *node = node_get(map, key);
    return node && node_expect(node, NODE_SCALAR, problems) ? node : NULL;
}

static void read_source(ModuleTask *task, Problems *problems)
{
    const Node *source = node_get(task->node, "source");
    if (!source || source->kind == NODE_SCALAR) {
        task->source_sql = source;
    } else if (node_check_keys(source, task_source_keys, problems) && node_require(source, "sql", problems)) {
        task->source_schema = scalar(source, "schema", problems);
        task->source_sql = scalar(source, "sql", problems);
        task->source_technology = scalar(source, "technology", problems);
    }
}

static void read_commands(ModuleTask *task, Problems *problems)
{
    const Node *node = task->node;
    task->sql = scalar(node, "sql", problems);
    task->tool = scalar(node, "tool", problems);
    task->into = scalar(node, "into", problems);
    task->schema = scalar(node, "schema", problems);
    task->technology = scalar(node, "technology", problems);
    read_source(task, problems);
    if (node_members(node, "parameters", problems))
        task->parameters = node_get(node, "parameters");
    EACH(const Node, parameter, task->parameters ? task->parameters->items : NULL)
        node_expect(parameter, NODE_SCALAR, problems);

    if (!!task->sql + !!task->tool + !!task->into != 1)
        problem_at(problems, node->place, "give it either `sql` or `tool`", "the task \"%s\" needs one command",
                   task->name);
    else if (task->parameters && !task->tool)
        problem_at(problems, task->parameters->key_place, NULL, "only a task with `tool` has parameters");
}

/* Adds "A and not B" to `when`; "or" starts another list. */
static void read_conditions(Arena *arena, GPtrArray *when, const Node *node, Problems *problems)
{
    g_auto(GStrv) words = g_strsplit_set(node->text, " \n", -1);
    GPtrArray *conditions = arena_list(arena);
    list_add(when, conditions);
    TaskCondition next = {0};
    bool valid = true;
    for (char **word = words; *word && valid; word++) {
        bool joins = name_equal(*word, "and") || name_equal(*word, "or");
        valid = !**word || joins == (next.name != NULL);
        if (name_equal(*word, "or"))
            list_add(when, conditions = arena_list(arena));
        if (joins) {
            next = (TaskCondition){0};
        } else if (name_equal(*word, "not")) {
            next.negated = !next.negated;
        } else if (**word) {
            next.name = arena_strdup(arena, *word);
            list_add(conditions, ARENA_COPY(arena, TaskCondition, &next));
        }
    }
    if (!valid || !next.name)
        problem_at(problems, node->place, "it names options: AUDIT, or AUDIT and not QUIET", "`when` cannot be read");
}

static void check_conditions(Arena *arena, const Module *module, const ModuleTask *task, Problems *problems)
{
    bool has_facts = module->kind == MODULE_IKM || module->kind == MODULE_LKM || module->kind == MODULE_CKM ||
                     module->kind == MODULE_JKM;
    EACH(const char, name, has_facts ? NULL : task_condition_names(arena, task)) {
        if (module_option(module, name))
            continue;
        GPtrArray *known = arena_list(arena);
        EACH(const ModuleOption, option, module->options)
            list_add(known, option->name);
        problem_unknown(problems, node_get(task->node, "when")->place, name, known, "%s has no option %s", module->name,
                        name);
    }
}

static ModuleTask *read_task(Arena *arena, const Module *module, const Node *node, guint number, Problems *problems)
{
    if (!node_check_keys(node, module->kind == MODULE_PROCEDURE ? procedure_task_keys : module_task_keys, problems))
        return NULL;
    ModuleTask *task = ARENA_NEW(arena, ModuleTask);
    task->node = node;
    task->built_in = module->built_in;
    task->name = node_text(node, node_get(node, "name") ? "name" : "replace", problems);
    if (!task->name)
        task->name = arena_printf(arena, "Task %u", number);
    read_commands(task, problems);
    task->when = arena_list(arena);
    EACH(const Node, condition, node_as_list(arena, node_get(node, "when")))
        if (node_expect(condition, NODE_SCALAR, problems))
            read_conditions(arena, task->when, condition, problems);
    check_conditions(arena, module, task, problems);
    task->for_each = node_texts(arena, node_get(node, "for_each"), problems);
    task->phase = node_choice(node, "phase", phases, -1, problems) + 1;
    task->counter = node_choice(node, "counter", counters, -1, problems) + 1;
    task->ignore_errors = node_flag(node, "ignore_errors", false, problems);
    task->on_source = node_choice(node, "on", (const char *const[]){"target", "source", NULL}, 0, problems) == 1;
    task->commits = node_flag(node, "commits", false, problems);
    task->always = node_flag(node, "always", false, problems);
    int64_t level = node_integer(node, "log_level", DEFAULT_LOG_LEVEL, problems);
    if (level < 0 || level > HIGHEST_LOG_LEVEL)
        problem_at(problems, node_get(node, "log_level")->place, NULL, "a log level is from 0 to 6");
    task->log_level = (int)level;
    return task;
}

/* Where an added task goes: `after`, `before` or `replace`. NULL for the end. */
static const Node *read_anchor(const Module *module, const Node *task, Problems *problems)
{
    static const char *const keys[] = {"after", "before", "replace"};
    const Node *anchor = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        const Node *node = scalar(task, keys[i], problems);
        if (node && anchor)
            problem_at(problems, node->key_place, NULL, "a task has only one of `after`, `before` and `replace`");
        else if (node && !module->base)
            problem_at(problems, node->key_place, "name that module under `extends`",
                       "`%s` places a task among those of another module", keys[i]);
        else if (node)
            anchor = node;
    }
    return anchor;
}

static GPtrArray *anchored_tasks(Arena *arena, const Module *module, const Node *anchor, Problems *problems)
{
    GPtrArray *found = arena_list(arena), *known = arena_list(arena);
    EACH(const ModuleTask, task, module->tasks) {
        list_add(known, task->name);
        if (name_equal(task->name, anchor->text))
            list_add(found, task);
    }
    if (!found->len)
        problem_unknown(problems, anchor->place, anchor->text, known, "%s has no task \"%s\"", module->base->name,
                        anchor->text);
    return found;
}

static void replace_tasks(Module *module, ModuleTask *task, const GPtrArray *replaced)
{
    const ModuleTask *old = replaced->pdata[0];
    if (!node_get(task->node, "counter"))
        task->counter = old->counter;
    if (!node_get(task->node, "always"))
        task->always = old->always;
    if (!node_get(task->node, "for_each"))
        task->for_each = old->for_each;
    if (!node_get(task->node, "when") && replaced->len == 1)
        task->when = old->when;
    EACH(ModuleTask, each, replaced)
        g_ptr_array_remove(module->tasks, each);
}

/* Tasks that are put after the same one keep the order in which they are written. */
static guint position_behind(const Module *module, guint position)
{
    for (position++; position < module->tasks->len; position++) {
        const ModuleTask *next = module->tasks->pdata[position];
        if (list_has(module->base->tasks, next) || !node_get(next->node, "after"))
            break;
    }
    return position;
}

static void place_task(Arena *arena, Module *module, ModuleTask *task, Problems *problems)
{
    const Node *anchor = read_anchor(module, task->node, problems);
    const GPtrArray *found = anchor ? anchored_tasks(arena, module, anchor, problems) : NULL;
    guint position = module->tasks->len;
    const ModuleTask *neighbour = position ? module->tasks->pdata[position - 1] : NULL;
    if (list_length(found)) {
        bool after = name_equal(anchor->key, "after");
        neighbour = found->pdata[after ? found->len - 1 : 0];
        g_ptr_array_find(module->tasks, neighbour, &position);
        if (after)
            position = position_behind(module, position);
        else if (name_equal(anchor->key, "replace"))
            replace_tasks(module, task, found);
    }
    if (task->phase == PHASE_UNSET && neighbour && neighbour->phase != PHASE_UNSET)
        task->phase = task->always ? PHASE_CLEANUP : neighbour->phase;
    g_ptr_array_insert(module->tasks, (int)position, task);
}

/* In a module that names phases, the tasks before the first that does are preparation. */
static void fill_leading_phases(Arena *arena, Module *module)
{
    bool phased = false;
    EACH(const ModuleTask, task, module->tasks)
        phased = phased || task->phase != PHASE_UNSET;
    EACH(const ModuleTask, task, phased ? module->tasks : NULL) {
        if (task->phase != PHASE_UNSET)
            continue;
        ModuleTask *copy = ARENA_COPY(arena, ModuleTask, task);
        copy->phase = task->always ? PHASE_CLEANUP : PHASE_PREPARE;
        module->tasks->pdata[task_index] = copy;
    }
}

static void read_tasks(Arena *arena, Module *module, Problems *problems)
{
    module->tasks = arena_list_copy(arena, module->base ? module->base->tasks : NULL);
    const Node *tasks = module->base ? node_get(module->node, "tasks") : node_require(module->node, "tasks", problems);
    EACH(const Node, node, tasks && node_expect(tasks, NODE_LIST, problems) ? tasks->items : NULL) {
        ModuleTask *task = read_task(arena, module, node, node_index + 1, problems);
        if (task)
            place_task(arena, module, task, problems);
    }
    fill_leading_phases(arena, module);
}

static GPtrArray *names_or(Arena *arena, const Node *node, GPtrArray *inherited, Problems *problems)
{
    return node || !inherited ? node_texts(arena, node, problems) : inherited;
}

static void read_kind(Module *module, Problems *problems)
{
    const Module *base = module->base;
    const Node *kind = node_get(module->node, "kind");
    module->kind = node_choice(module->node, "kind", kinds, base ? (int)base->kind : MODULE_IKM, problems);
    if (!kind && !base)
        problem_at(problems, module->node->place, "add `kind` (ikm, lkm, ckm, jkm, rkm or skm), or `extends`",
                   "the module does not say what kind it is");
    else if (kind && base && base->kind != module->kind)
        problem_at(problems, kind->place, NULL, "%s is of the kind %s", base->name, module_kind_name(base->kind));
}

void module_read(Arena *arena, Module *module, Problems *problems)
{
    const Node *root = module->node;
    const Module *base = module->base;
    bool is_procedure = module->kind == MODULE_PROCEDURE;
    if (!node_check_keys(root, is_procedure ? procedure_keys : module_keys, problems))
        return;
    if (!is_procedure)
        read_kind(module, problems);
    module->description = node_text(root, "description", problems);
    module->technologies = names_or(arena, node_get(root, "technology"), base ? base->technologies : NULL, problems);
    module->integrations = names_or(arena, node_get(root, "integration"), base ? base->integrations : NULL, problems);
    module->schema = scalar(root, "schema", problems);
    module->transaction = node_flag(root, "transaction", false, problems);
    module->options = arena_list_copy(arena, base ? base->options : NULL);
    options_declare(arena, module, node_members(root, "options", problems), problems);
    read_tasks(arena, module, problems);
}
