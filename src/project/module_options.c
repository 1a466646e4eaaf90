#include "base/names.h"
#include "base/secrets.h"
#include "project/keys.h"
#include "project/module_read.h"

#include <string.h>

struct Options {
    Arena *arena;
    GHashTable *values;
};

const char *const option_keys[] = {"type", "default", "choices", "description", NULL};
static const char *const option_types[] = {"boolean", "text", "number", "choice", NULL};

static bool is_number(const char *text)
{
    const char *digits = text + (*text == '-');
    size_t whole = strspn(digits, "0123456789");
    const char *rest = digits + whole;
    return whole && (!*rest || (*rest == '.' && !rest[1 + strspn(rest + 1, "0123456789")]));
}

static bool is_password(const ModuleOption *option)
{
    static const char *const words[] = {"pass", "password", "passwd", "pwd", "secret", "token", "credentials"};
    const char *mark = strrchr(option->name, '_');
    for (size_t i = 0; option->type == OPTION_TEXT && i < G_N_ELEMENTS(words); i++)
        if (g_ascii_strcasecmp(mark ? mark + 1 : option->name, words[i]) == 0)
            return true;
    return false;
}

/* The value as templates get it, or NULL. */
static const char *checked_value(const ModuleOption *option, const Node *value, Problems *problems)
{
    if (!node_expect(value, NODE_SCALAR, problems))
        return NULL;
    const char *text = value->text;
    if (is_password(option))
        secret_remember(text);
    if (option->type == OPTION_BOOLEAN) {
        if (flag_parse(text) >= 0)
            return flag_parse(text) ? "1" : "0";
        problem_at(problems, value->place, NULL, "the option %s is true or false, not \"%s\"", option->name, text);
    } else if (option->type == OPTION_CHOICE) {
        int choice = names_find(option->choices, text);
        if (choice >= 0)
            return option->choices->pdata[choice];
        problem_unknown(problems, value->place, text, option->choices, "\"%s\" is not a choice of the option %s", text,
                        option->name);
    } else if (option->type == OPTION_NUMBER && !is_number(text)) {
        problem_at(problems, value->place, NULL, "the option %s is a number, not \"%s\"", option->name, text);
    } else {
        return text;
    }
    return NULL;
}

static OptionType implied_type(const Node *declaration, const Node *value)
{
    if (node_get(declaration, "choices"))
        return OPTION_CHOICE;
    bool flag = value && value->plain && (name_equal(value->text, "true") || name_equal(value->text, "false"));
    return flag ? OPTION_BOOLEAN : OPTION_TEXT;
}

static const char *implied_default(const ModuleOption *option)
{
    if (option->type == OPTION_CHOICE && list_length(option->choices))
        return option->choices->pdata[0];
    return option->type == OPTION_BOOLEAN || option->type == OPTION_NUMBER ? "0" : "";
}

/* A scalar is short for {default: ...}. */
static ModuleOption *read_option(Arena *arena, const Node *node, const ModuleOption *inherited, Problems *problems)
{
    const Node *value = node->kind == NODE_SCALAR ? node : node_get(node, "default");
    ModuleOption fresh = {.name = node->key, .type = implied_type(node, value)};
    ModuleOption *option = ARENA_COPY(arena, ModuleOption, inherited ? inherited : &fresh);
    if (node->kind != NODE_SCALAR && node_check_keys(node, option_keys, problems)) {
        option->type = node_choice(node, "type", option_types, option->type, problems);
        if (node_get(node, "choices"))
            option->choices = node_texts(arena, node_get(node, "choices"), problems);
        if (node_get(node, "description"))
            option->description = node_text(node, "description", problems);
    }
    if (option->type == OPTION_CHOICE && !list_length(option->choices))
        problem_at(problems, node->key_place, "list them under `choices`", "the option %s has no choices", node->key);
    const char *text = node_is_empty(value) ? NULL : checked_value(option, value, problems);
    if (text || !inherited || inherited->type != option->type)
        option->default_text = text ? text : implied_default(option);
    return option;
}

void options_declare(Arena *arena, Module *module, const GPtrArray *members, Problems *problems)
{
    EACH(const Node, member, members) {
        const ModuleOption *inherited = module_option(module, member->key);
        ModuleOption *option = read_option(arena, member, inherited, problems);
        guint position = 0;
        if (inherited && g_ptr_array_find(module->options, inherited, &position))
            module->options->pdata[position] = option;
        else
            list_add(module->options, option);
    }
}

const ModuleOption *module_option(const Module *module, const char *name)
{
    EACH(const ModuleOption, option, module->options)
        if (name_equal(option->name, name))
            return option;
    return NULL;
}

static void check_known(Arena *arena, const Module *module, const GPtrArray *others, const Node *given,
                        Problems *problems)
{
    GPtrArray *modules = arena_list_copy(arena, others);
    list_add(modules, module);
    GPtrArray *known = arena_list(arena);
    EACH(const Module, each, modules)
        EACH(const ModuleOption, option, each->options)
            if (names_find(known, option->name) < 0)
                list_add(known, option->name);
    if (names_find(known, given->key) < 0)
        problem_unknown(problems, given->key_place, given->key, known, "%s has no option %s", module->name, given->key);
}

Options *options_new(Arena *arena, const Module *module, const Node *given, const GPtrArray *others, GError **error)
{
    Options *options = ARENA_NEW(arena, Options);
    *options = (Options){arena, name_map(arena)};
    EACH(const ModuleOption, option, module->options)
        g_hash_table_insert(options->values, (char *)option->name, (char *)option->default_text);
    if (node_is_empty(given))
        return options;
    g_autoptr(Problems) problems = problems_new();
    EACH(const Node, member, node_expect(given, NODE_MAP, problems) ? given->items : NULL) {
        const ModuleOption *option = module_option(module, member->key);
        const char *text = option ? checked_value(option, member, problems) : NULL;
        if (text)
            options_set(options, option->name, text);
        else if (!option)
            check_known(arena, module, others, member, problems);
    }
    return problems_check(problems, error) ? options : NULL;
}

const char *options_text(const Options *options, const char *name)
{
    return g_hash_table_lookup(options->values, name);
}

bool options_flag(const Options *options, const char *name)
{
    const char *text = options_text(options, name);
    return text && *text && strcmp(text, "0") != 0;
}

void options_set(Options *options, const char *name, const char *text)
{
    g_hash_table_insert(options->values, arena_strdup(options->arena, name), arena_strdup(options->arena, text));
}

GPtrArray *task_condition_names(Arena *arena, const ModuleTask *task)
{
    GPtrArray *names = arena_list(arena);
    EACH(const GPtrArray, conditions, task->when)
        EACH(const TaskCondition, condition, conditions)
            list_add(names, condition->name);
    return names;
}

static bool all_hold(const Options *options, const GPtrArray *conditions)
{
    EACH(const TaskCondition, condition, conditions)
        if (options_flag(options, condition->name) == condition->negated)
            return false;
    return true;
}

bool options_allow(const Options *options, const ModuleTask *task)
{
    EACH(const GPtrArray, conditions, task->when)
        if (all_hold(options, conditions))
            return true;
    return !list_length(task->when);
}
