#include "project/package.h"

#include "base/names.h"
#include "project/duration.h"
#include "project/keys.h"

#include <string.h>

enum { MOST_RETRIES = 1000000, DEFAULT_JOBS = 32, MOST_JOBS = 256 };

static const struct {
    const char *name;
    const char *detail;
    const char *other_keys[2];
} kinds[] = {
    [STEP_RUN] = {"run", "options", {NULL}},
    [STEP_PARALLEL] = {"parallel", NULL, {"jobs"}},
    [STEP_TOOL] = {"tool", "parameters", {NULL}},
    [STEP_DECLARE] = {"declare", NULL, {NULL}},
    [STEP_SET] = {"set", "value", {NULL}},
    [STEP_INCREMENT] = {"increment", "by", {NULL}},
    [STEP_REFRESH] = {"refresh", NULL, {NULL}},
    [STEP_EVALUATE] = {"evaluate", NULL, {"on_true", "on_false"}},
    [STEP_CHECK] = {"check", NULL, {"delete"}},
    [STEP_REVERSE] = {"reverse", "pattern", {NULL}},
    [STEP_JOURNAL] = {"journal", NULL, {"action", "subscriber"}},
    [STEP_FAIL] = {"fail", NULL, {NULL}},
};

static const char *const common_keys[] = {"description", "on_success", "on_failure", "retries",
                                          "retry_delay", "timeout",    "optional",   NULL};

typedef struct {
    Arena *arena;
    Project *project;
    Problems *problems;
    Package *package;
    GPtrArray *listed;     /* the steps under `steps` */
    GHashTable *by_name;   /* of those */
    GHashTable *set_aside; /* those that are not reached by coming next in order */
} Reader;

const char *step_kind_name(StepKind kind)
{
    return kinds[kind].name;
}

static int64_t read_duration(const Reader *reader, const Node *map, const char *key)
{
    const char *text = node_text(map, key, reader->problems);
    int64_t milliseconds = 0;
    if (text && !duration_parse(text, &milliseconds))
        problem_at(reader->problems, node_get(map, key)->place, "write 500ms, 30s, 5m or 1h",
                   "\"%s\" is no length of time", text);
    return milliseconds;
}

static int read_count(const Reader *reader, const Node *map, const char *key, int absent, int least, int most)
{
    int64_t count = node_integer(map, key, absent, reader->problems);
    if (count >= least && count <= most)
        return (int)count;
    problem_at(reader->problems, node_get(map, key)->place, NULL, "`%s` is from %d to %d", key, least, most);
    return absent;
}

static void add_keys(GPtrArray *keys, StepKind kind)
{
    const char *const own[] = {kinds[kind].name, kinds[kind].detail, kinds[kind].other_keys[0],
                               kinds[kind].other_keys[1]};
    for (size_t i = 0; i < G_N_ELEMENTS(own); i++)
        if (own[i])
            list_add(keys, own[i]);
}

GPtrArray *step_keys(Arena *arena)
{
    GPtrArray *keys = names_from(arena, common_keys);
    for (StepKind kind = STEP_RUN; kind < G_N_ELEMENTS(kinds); kind++)
        add_keys(keys, kind);
    return keys;
}

static bool read_kind(const Reader *reader, PackageStep *step)
{
    GPtrArray *found = arena_list(reader->arena), *all = arena_list(reader->arena);
    for (StepKind kind = STEP_RUN; kind < G_N_ELEMENTS(kinds); kind++) {
        list_add(all, kinds[kind].name);
        if (!node_get(step->node, kinds[kind].name))
            continue;
        list_add(found, kinds[kind].name);
        step->kind = kind;
    }
    GPtrArray *keys = names_from(reader->arena, common_keys);
    for (StepKind kind = STEP_RUN; kind < G_N_ELEMENTS(kinds); kind++)
        if (found->len != 1 || kind == step->kind)
            add_keys(keys, kind);
    list_add(keys, NULL);
    if (!node_check_keys(step->node, (const char *const *)keys->pdata, reader->problems))
        return false;
    return found->len == 1 ||
           problem_at(reader->problems, step->node->place,
                      arena_printf(reader->arena, "give it one of %s",
                                   arena_join(reader->arena, found->len ? found : all, ", ")),
                      "the step %s %s", step->name, found->len ? "is of several kinds" : "does not say what it does");
}

static void read_subject(const Reader *reader, PackageStep *step)
{
    const char *detail = kinds[step->kind].detail;
    bool detail_is_map = step->kind == STEP_RUN || step->kind == STEP_TOOL;
    step->subject = node_require(step->node, kinds[step->kind].name, reader->problems);
    step->detail = detail ? node_get(step->node, detail) : NULL;
    if (step->subject)
        node_expect(step->subject, step->kind == STEP_PARALLEL ? NODE_LIST : NODE_SCALAR, reader->problems);
    if (step->detail)
        node_expect(step->detail, detail_is_map ? NODE_MAP : NODE_SCALAR, reader->problems);
    else if (step->kind == STEP_SET)
        node_require(step->node, detail, reader->problems);
    EACH(const Node, member,
         detail_is_map && step->detail && step->detail->kind == NODE_MAP ? step->detail->items : NULL)
        node_expect(member, NODE_SCALAR, reader->problems);
}

/* A scalar is short for {run: NAME}. */
static PackageStep *read_step(const Reader *reader, const char *name, const Node *node)
{
    PackageStep *step = ARENA_NEW(reader->arena, PackageStep);
    *step = (PackageStep){.name = name, .kind = STEP_RUN, .node = node};
    list_add(reader->package->steps, step);
    if (node->kind == NODE_SCALAR && !node_is_empty(node)) {
        step->subject = node;
    } else if (read_kind(reader, step)) {
        read_subject(reader, step);
        step->retries = read_count(reader, node, "retries", 0, 0, MOST_RETRIES);
        step->jobs = read_count(reader, node, "jobs", DEFAULT_JOBS, 1, MOST_JOBS);
        step->retry_delay = read_duration(reader, node, "retry_delay");
        step->timeout = read_duration(reader, node, "timeout");
        step->optional = node_flag(node, "optional", false, reader->problems);
        step->deletes = node_flag(node, "delete", false, reader->problems);
    }
    return step;
}

static bool is_runnable(const Reader *reader, const char *name)
{
    return project_has_document(reader->project, DOCUMENT_MAPPING, name) ||
           project_has_document(reader->project, DOCUMENT_PROCEDURE, name) ||
           project_has_document(reader->project, DOCUMENT_PACKAGE, name);
}

/* A name of something to run, else of a step; or a step written in place. */
static PackageStep *read_branch(const Reader *reader, const Node *node, guint number)
{
    PackageStep *named = node->kind == NODE_SCALAR && !is_runnable(reader, node->text)
                             ? g_hash_table_lookup(reader->by_name, node->text)
                             : NULL;
    if (named && named->kind == STEP_PARALLEL)
        problem_at(reader->problems, node->place, "put it in a package of its own",
                   "a branch cannot be parallel itself");
    if (named) {
        g_hash_table_add(reader->set_aside, named);
        return named;
    }
    const Node *run = node->kind == NODE_SCALAR ? node : node_get(node, "run");
    PackageStep *branch =
        read_step(reader, run && run->text ? run->text : arena_printf(reader->arena, "branch %u", number), node);
    if (branch->kind == STEP_PARALLEL || branch->kind == STEP_EVALUATE || node_get(node, "on_success") ||
        node_get(node, "on_failure"))
        problem_at(reader->problems, node->place, "put its steps in a package, and run that",
                   "a branch is one step, and leads to no other");
    return branch;
}

static void read_branches(const Reader *reader, PackageStep *step)
{
    step->branches = arena_list(reader->arena);
    EACH(const Node, node,
         step->kind == STEP_PARALLEL && step->subject && step->subject->kind == NODE_LIST ? step->subject->items : NULL)
        list_add(step->branches, read_branch(reader, node, node_index + 1));
}

static const PackageStep *successor(const Reader *reader, const PackageStep *step, const char *key,
                                    const PackageStep *absent)
{
    const char *name = node_text(step->node, key, reader->problems);
    const PackageStep *found = name ? g_hash_table_lookup(reader->by_name, name) : absent;
    if (found || !name || name_equal(name, "end"))
        return found;
    GPtrArray *known = LIST_OF(reader->arena, "end");
    EACH(const PackageStep, each, reader->listed)
        list_add(known, each->name);
    problem_unknown(reader->problems, node_get(step->node, key)->place, name, known, "the package has no step %s",
                    name);
    return NULL;
}

static void link_steps(const Reader *reader)
{
    const PackageStep *below = NULL;
    for (guint i = reader->listed->len; i-- > 0;) {
        PackageStep *step = reader->listed->pdata[i];
        bool in_order = !g_hash_table_contains(reader->set_aside, step);
        const PackageStep *after = successor(reader, step, "on_success", in_order ? below : NULL);
        step->next = successor(reader, step, "on_true", after);
        step->on_false = step->kind == STEP_EVALUATE ? successor(reader, step, "on_false", after) : after;
        step->on_failure = successor(reader, step, "on_failure", step->optional ? after : NULL);
        below = in_order ? step : below;
    }
    reader->package->first = below;
}

static void mark_main_line(const Reader *reader)
{
    GPtrArray *open = LIST_OF(reader->arena, reader->package->first);
    while (open->len) {
        PackageStep *step = g_ptr_array_remove_index(open, open->len - 1);
        if (!step || step->on_main_line)
            continue;
        step->on_main_line = true;
        list_add(open, step->next);
        list_add(open, step->on_false);
        list_add(open, step->optional ? step->on_failure : NULL);
    }
}

/* The name of a step, else of something to run; or a step written in place. */
static void read_handler(const Reader *reader, const Node *node)
{
    if (node_is_empty(node))
        return;
    PackageStep *handler = node->kind == NODE_SCALAR ? g_hash_table_lookup(reader->by_name, node->text) : NULL;
    if (handler) {
        g_hash_table_add(reader->set_aside, handler);
    } else {
        handler = read_step(reader, node->kind == NODE_SCALAR ? node->text : "on_failure", node);
        read_branches(reader, handler);
    }
    reader->package->handler = handler;
}

const char *const package_keys[] = {"description", "on_failure", "steps", NULL};

const Package *package_read(Arena *arena, Project *project, const Document *document, GError **error)
{
    g_autoptr(Problems) problems = problems_new();
    Package *package = ARENA_NEW(arena, Package);
    package->steps = arena_list(arena);
    Reader reader = {
        arena, project, problems, package, arena_list(arena), name_map(arena), arena_map(arena, NULL, NULL)};
    const Node *root = document->root;
    if (node_check_keys(root, package_keys, problems))
        node_require(root, "steps", problems);
    EACH(const Node, node, node_members(root, "steps", problems)) {
        if (name_equal(node->key, "end"))
            problem_at(problems, node->key_place, "choose another name", "`end` stands for the end of the package");
        PackageStep *step = read_step(&reader, node->key, node);
        list_add(reader.listed, step);
        g_hash_table_insert(reader.by_name, (char *)node->key, step);
    }
    EACH(PackageStep, step, reader.listed)
        read_branches(&reader, step);
    read_handler(&reader, node_get(root, "on_failure"));
    link_steps(&reader);
    mark_main_line(&reader);
    return problems_check(problems, error) ? package : NULL;
}
