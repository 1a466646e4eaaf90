/* variables.yaml: variables, sequences and user functions. */
#include "base/assets.h"
#include "base/convert.h"
#include "base/names.h"
#include "base/secrets.h"
#include "project/keys.h"
#include "project/loader.h"

#define VARIABLES_FILE "variables.yaml"

static const char *const TYPES[] = {"number", "text", "date", "timestamp", "sql", NULL};
static const char *const HISTORIES[] = {"latest", "all", "none", NULL};
static const char *const BUILT_IN[] = {"session_id", "context", "error_step", "error_message", NULL};

/* The length of the name that `text` starts with. */
static size_t name_length(const char *text)
{
    const char *end = text;
    while (*end == '_' || g_unichar_isalnum(g_utf8_get_char(end)))
        end = g_utf8_next_char(end);
    return end - text;
}

static bool check_name(const char *name, Place place, Problems *problems)
{
    return (*name && !g_ascii_isdigit(*name) && !name[name_length(name)]) ||
           problem_at(problems, place, "use letters, digits and _, and start with a letter",
                      "an expression could not name %s", name);
}

static void check_value(Arena *arena, const Variable *variable, const Node *value, Problems *problems)
{
    static const TypeKind kinds[] = {TYPE_DECIMAL, TYPE_TEXT, TYPE_DATE, TYPE_TIMESTAMP, TYPE_TEXT};
    const char *why = NULL;
    TypeKind kind = kinds[variable->type];
    if (!node_is_empty(value) && node_expect(value, NODE_SCALAR, problems) && kind != TYPE_TEXT &&
        !value_canonical(arena, TYPE_OF(kind), value->text, &why))
        problem_at(problems, value->place, "a default is a literal: 42, 2024-01-31 or 2024-01-31 08:00:00",
                   "the default %s of %s %s", value->text, variable->name, why);
}

static void check_context_values(Project *project, const Variable *variable, const Node *node, Problems *problems)
{
    EACH(const Node, value, node_members(node, "contexts", problems)) {
        GError *error = NULL;
        if (!project_context(project, value->key, &error))
            error_locate(&error, value->key_place);
        problems_take(problems, &error);
        check_value(project->arena, variable, value, problems);
    }
}

const char *const refresh_keys[] = {"schema", "sql", "technology", "expression", NULL};

static void read_refresh(Project *project, Variable *variable, const Node *refresh, Problems *problems)
{
    if (node_is_empty(refresh) || !node_check_keys(refresh, refresh_keys, problems))
        return;
    const Node *expression = node_get(refresh, "expression"), *technology = node_get(refresh, "technology");
    if (expression && refresh->items->len > 1)
        problem_at(problems, expression->key_place, NULL, "a refresh has either `expression`, or `schema` and `sql`");
    if (expression) {
        variable->refresh_expression = node_expect(expression, NODE_SCALAR, problems) ? expression : NULL;
        return;
    }
    if (technology && node_expect(technology, NODE_SCALAR, problems))
        variable->refresh_technology = technology;
    const Node *schema = node_require(refresh, "schema", problems);
    const Node *sql = node_require(refresh, "sql", problems);
    if (schema && sql && node_expect(schema, NODE_SCALAR, problems) && node_expect(sql, NODE_SCALAR, problems) &&
        contexts_have_schema(project, schema->text, schema->place, problems)) {
        variable->refresh_schema = schema;
        variable->refresh_sql = sql;
    }
}

static const Node *member_of_kind(const Node *map, const char *key, NodeKind kind)
{
    const Node *member = node_get(map, key);
    return !node_is_empty(member) && member->kind == kind ? member : NULL;
}

static void read_secrecy(Variable *variable, const Node *node, Problems *problems)
{
    bool by_name = variable->type == VARIABLE_TEXT && secret_by_name(variable->name);
    variable->secret = node_flag(node, "secret", by_name, problems);
    if (variable->secret && variable->type != VARIABLE_TEXT)
        problem_at(problems, node_get(node, "secret")->place, NULL, "only a text variable can be secret");
    if (variable->secret) {
        variable->history = HISTORY_NONE;
        secret_declare(variable->name);
    }
}

const char *const variable_keys[] = {"type",    "default", "history",     "contexts",
                                     "refresh", "secret",  "description", NULL};

static void read_variable(Project *project, const Node *node, Problems *problems)
{
    check_name(node->key, node->key_place, problems);
    if (names_find(names_from(project->arena, BUILT_IN), node->key) >= 0)
        problem_at(problems, node->key_place, "choose another name", "the variable %s is built in", node->key);
    node_check_keys(node, variable_keys, problems);

    Variable *variable = ARENA_NEW(project->arena, Variable);
    *variable = (Variable){
        .name = node->key,
        .type = node_choice(node, "type", TYPES, VARIABLE_TEXT, problems),
        .history = node_choice(node, "history", HISTORIES, HISTORY_LATEST, problems),
        .default_value = member_of_kind(node, "default", NODE_SCALAR),
        .contexts = member_of_kind(node, "contexts", NODE_MAP),
        .place = node->key_place,
    };
    read_secrecy(variable, node, problems);
    check_value(project->arena, variable, node_get(node, "default"), problems);
    check_context_values(project, variable, node, problems);
    read_refresh(project, variable, node_get(node, "refresh"), problems);
    list_add(project->variables, variable);
}

const char *const sequence_keys[] = {"start", "increment", "description", NULL};

static void read_sequence(Project *project, const Node *node, Problems *problems)
{
    check_name(node->key, node->key_place, problems);
    node_check_keys(node, sequence_keys, problems);
    Sequence sequence = {node->key, node_integer(node, "start", 1, problems),
                         node_integer(node, "increment", 1, problems)};
    if (sequence.increment == 0)
        problem_at(problems, node_get(node, "increment")->place, "leave it out for 1", "increment cannot be 0");
    list_add(project->sequences, ARENA_COPY(project->arena, Sequence, &sequence));
}

/* A list of `others`, which ends with NULL, and of the technologies that are built in or in the project. */
static GPtrArray *with_technologies(Project *project, const char *const *others)
{
    GPtrArray *names = names_from(project->arena, others);
    g_auto(GStrv) built_in = asset_list("technologies");
    for (char **entry = built_in; *entry; entry++)
        list_add(names, arena_strndup(project->arena, *entry, strcspn(*entry, "./")));
    EACH(const char, file, project_list_files(project, "technologies")) {
        const char *entry = strchr(file, '/') + 1;
        list_add(names, arena_strndup(project->arena, entry, strcspn(entry, "./")));
    }
    return names;
}

/* Checks the keys of `map`, and takes those that are not among `others` as the SQL of a technology. */
static void read_native(Project *project, UserFunction *function, const Node *map, const char *const *others,
                        Problems *problems)
{
    GPtrArray *known = with_technologies(project, others);
    list_add(known, NULL);
    if (!node_check_keys(map, (const char *const *)known->pdata, problems))
        return;
    EACH(const Node, member, map->items)
        if (names_find(names_from(project->arena, others), member->key) < 0 &&
            node_expect(member, NODE_SCALAR, problems))
            list_add(function->native, member);
}

static void read_function(Project *project, const Node *node, Problems *problems)
{
    Arena *arena = project->arena;
    check_name(node->key, node->key_place, problems);
    UserFunction function = {node->key, node_texts(arena, node_get(node, "arguments"), problems),
                             .native = arena_list(arena)};
    guint before = problems->len;
    EACH(const char, argument, function.arguments)
        if (names_find(function.arguments, argument) < (int)argument_index)
            problem_at(problems, node_get(node, "arguments")->place, "rename one", "%s is given twice", argument);
    read_native(project, &function, node, (const char *const[]){"arguments", "expression", "description", NULL},
                problems);
    const Node *expression = node_get(node, "expression");
    if (expression && expression->kind == NODE_MAP) {
        read_native(project, &function, expression, (const char *const[]){"default", NULL}, problems);
        expression = node_get(expression, "default");
    }
    if (!node_is_empty(expression) && node_expect(expression, NODE_SCALAR, problems))
        function.expression = expression;
    if (function.expression || function.native->len)
        list_add(project->functions, ARENA_COPY(arena, UserFunction, &function));
    else if (problems->len == before)
        node_require(node, "expression", problems);
}

const char *const variables_file_keys[] = {"variables", "sequences", "functions", NULL};

void variables_read(Project *project, Problems *problems)
{
    if (!project_has_file(project, VARIABLES_FILE))
        return;
    GError *error = NULL;
    const Node *root = project_read_file(project, VARIABLES_FILE, &error);
    problems_take(problems, &error);
    if (!root)
        return;
    node_check_keys(root, variables_file_keys, problems);
    EACH(const Node, node, node_members(root, "variables", problems))
        read_variable(project, node, problems);
    EACH(const Node, node, node_members(root, "sequences", problems))
        read_sequence(project, node, problems);
    EACH(const Node, node, node_members(root, "functions", problems))
        read_function(project, node, problems);
    comments_check(project, root, problems);
}

static bool is_variable(const Project *project, const char *text, size_t length)
{
    g_autofree char *name = g_strndup(text, length);
    EACH(const Variable, variable, project->variables)
        if (name_equal(variable->name, name))
            return true;
    return g_strv_contains(BUILT_IN, name);
}

/* As in #name, or #PROJECT.name. */
static bool starts_with_variable(const Project *project, const char *text)
{
    size_t length = name_length(text);
    const char *behind = text + length + 1;
    return is_variable(project, text, length) ||
           (length && text[length] == '.' && is_variable(project, behind, name_length(behind)));
}

void comments_check(const Project *project, const Node *node, Problems *problems)
{
    if (node->comment && g_utf8_validate(node->comment, -1, NULL) && starts_with_variable(project, node->comment))
        problem_at(problems, node->place, "put the whole value in quotes; in a real comment, put a space behind the #",
                   "YAML takes #%s for a comment, and drops it from this value", node->comment);
    EACH(const Node, item, node->items)
        comments_check(project, item, problems);
}

const GPtrArray *project_variables(const Project *project)
{
    return project->variables;
}

const GPtrArray *project_functions(const Project *project)
{
    return project->functions;
}

const GPtrArray *project_sequences(const Project *project)
{
    return project->sequences;
}
