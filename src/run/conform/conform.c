#include "run/conform/conform.h"

#include "base/assets.h"
#include "base/names.h"
#include "base/secrets.h"
#include "project/datastore.h"
#include "project/overlay.h"
#include "run/conform/play.h"
#include "run/conform/scratch.h"

#define SUITE "conformance/"

const char *outcome_name(Outcome outcome)
{
    static const char *const names[OUTCOME_COUNT] = {"works", "refused", "skipped", "failed", "wrong"};
    return names[outcome];
}

/* With the technology's replacements for sample values that its server cannot hold. */
static const char *adapted(Arena *arena, const Dialect *dialect, const char *text, GError **error)
{
    const Node *replacements = dialect ? dialect_node(dialect, "conform.adapt") : NULL;
    EACH(const Node, replacement, replacements ? replacements->items : NULL) {
        g_autoptr(GRegex) regex = g_regex_new(replacement->key, G_REGEX_DEFAULT, 0, error);
        char *replaced =
            regex ? g_regex_replace(regex, text, -1, 0, replacement->text ? replacement->text : "", 0, error) : NULL;
        if (!replaced) {
            error_locate(error, replacement->key_place);
            return NULL;
        }
        text = arena_own(arena, replaced, g_free);
    }
    return text;
}

/* The root of each file, with the group's name as its key. What the others rest on comes first. */
static GPtrArray *read_groups(Arena *arena, const Dialect *dialect, GError **error)
{
    const Node *order = node_parse(arena, asset_text(SUITE "groups.yaml"), SUITE "groups.yaml", error);
    GPtrArray *groups = order ? arena_list(arena) : NULL;
    EACH(const Node, name, order ? order->items : NULL) {
        const char *file = arena_printf(arena, SUITE "%s.yaml", name->text);
        const char *text = adapted(arena, dialect, asset_text(file), error);
        Node *group = text ? node_parse(arena, text, file, error) : NULL;
        if (!group)
            return NULL;
        group->key = name->text;
        list_add(groups, group);
    }
    return groups;
}

static const char *full_name(Arena *arena, const Node *group, const Node *check)
{
    return arena_printf(arena, "%s/%s", group->key, check->key);
}

static bool matches(const char *pattern, const char *name)
{
    return g_pattern_match_simple(pattern, name) || (g_str_has_prefix(name, pattern) && name[strlen(pattern)] == '/');
}

static GPtrArray *matching(Arena *arena, const GPtrArray *all, const GPtrArray *patterns, GError **error)
{
    GPtrArray *found = arena_list(arena);
    EACH(const char, pattern, patterns) {
        guint before = found->len;
        EACH(const char, name, all)
            if (matches(pattern, name))
                list_add(found, name);
        if (found->len == before) {
            fail_at(error, NOWHERE, "no check matches %s", pattern);
            error_hint(error, "--list shows them all");
            return NULL;
        }
    }
    return found;
}

GPtrArray *conform_select(Arena *arena, const GPtrArray *only, const GPtrArray *except, GError **error)
{
    const GPtrArray *groups = read_groups(arena, NULL, error);
    GPtrArray *all = arena_list(arena);
    EACH(const Node, group, groups)
        EACH(const Node, check, node_get(group, "checks")->items)
            list_add(all, full_name(arena, group, check));
    const GPtrArray *wanted = groups ? matching(arena, all, only, error) : NULL;
    const GPtrArray *unwanted = wanted ? matching(arena, all, except, error) : NULL;
    if (!unwanted)
        return NULL;
    GPtrArray *names = arena_list(arena);
    EACH(const char, name, all)
        if ((!list_length(only) || list_has(wanted, name)) && !list_has(unwanted, name))
            list_add(names, name);
    return names;
}

/* The reason that a technology gives, in a map from patterns to reasons; or NULL. */
static const char *stated_limit(const Dialect *dialect, const char *path, const char *name)
{
    const Node *limits = dialect_node(dialect, path);
    EACH(const Node, limit, limits ? limits->items : NULL)
        if (limit->text && matches(limit->key, name) && !g_str_equal(limit->text, "none"))
            return limit->text;
    return NULL;
}

/* Its columns alone, as a plain CSV file. */
static Table *as_file(Arena *arena, const Table *table)
{
    Table *file = table_new(arena, table->name);
    file->file = text_rows_file(arena, table->name);
    EACH(const Column, modelled, table->columns) {
        Column *column = column_new(arena, modelled->name, modelled->type);
        column->declared = true;
        list_add(file->columns, column);
    }
    return file;
}

/* Gives the stage a new project, with the group's datastores. */
static bool set_scene(Play *play, const Schema *scratch, GError **error)
{
    TrialStage *stage = play->stage;
    Project *project = arena_own(stage->arena, project_new(stage->folder), (GDestroyNotify)project_free);
    stage->project = stage->compiler.project = project;
    project_put_schema(project, scratch);
    const char *embedded = arena_printf(stage->arena, "duckdb:%s.duckdb", play->group->key);
    if (!project_put_url(project, "files", "file:.", NULL, stage->folder, error) ||
        !project_put_url(project, "embedded", embedded, NULL, stage->folder, error))
        return false;
    g_autoptr(Problems) problems = problems_new();
    EACH(const Node, node, node_members(play->group, "datastores", problems)) {
        Table *table = datastore_read(stage->arena, "dw", node, problems);
        project_put_datastore(project, "dw", table);
        project_put_datastore(project, "embedded", table_copy(stage->arena, table));
        project_put_datastore(project, "files", as_file(stage->arena, table));
        list_add(play->tables, table->name);
    }
    return problems_check(problems, error);
}

/* Why the check cannot apply to the server; or NULL. */
static const char *lack(const Play *play, const Node *check, const char *name)
{
    Arena *arena = play->stage->arena;
    const Node *capture = node_get(node_get(node_as_list(arena, check)->pdata[0], "journal"), "capture");
    if (capture && !dialect_has(play->dialect, arena_printf(arena, "journal.modules.%s", capture->text)))
        return arena_printf(arena, "it has no capture by %s", capture->text);
    return stated_limit(play->dialect, "conform.lacks", name);
}

/* `unready` is the error of the group's own `given`, or NULL. */
static Outcome judge(Play *play, const Node *check, const char *name, const GError *unready, const char **detail)
{
    Arena *arena = play->stage->arena;
    *detail = lack(play, check, name);
    if (*detail)
        return OUTCOME_SKIPPED;
    play->differences = arena_string(arena);
    play->remark = NULL;
    play->counts = (Counts){0};
    g_autoptr(GError) failure = unready ? g_error_copy(unready) : NULL;
    if (!failure && play_check(play, check, &failure)) {
        *detail = play->differences->len ? play->differences->str : play->remark;
        return play->differences->len ? OUTCOME_WRONG : OUTCOME_WORKS;
    }
    const char *limit = stated_limit(play->dialect, "conform.refuses", name);
    *detail = limit ? limit : arena_strdup(arena, failure->message);
    return limit ? OUTCOME_REFUSED : OUTCOME_FAILED;
}

static bool run_checks(const Conformance *conformance, Play *play, const GPtrArray *checks, GError **error)
{
    Arena *arena = play->stage->arena;
    int64_t start = g_get_monotonic_time();
    g_autoptr(GError) unready = NULL;
    play->differences = arena_string(arena);
    play_give(play, node_get(play->group, "given"), &unready);
    EACH(const Node, check, checks) {
        const char *name = full_name(arena, play->group, check), *detail = NULL;
        Outcome outcome = judge(play, check, name, unready, &detail);
        if (g_cancellable_is_cancelled(conformance->cancel))
            return fail_cancelled(error);
        g_autofree char *shown = detail ? g_strchomp(secrets_masked(detail)) : NULL;
        int64_t end = g_get_monotonic_time();
        conformance->report(conformance->data, name, outcome, shown, (double)(end - start) / G_USEC_PER_SEC);
        start = end;
    }
    return true;
}

static bool run_group(const Conformance *conformance, Play play, Scratch *scratch, GError **error)
{
    Arena *arena = play.stage->arena;
    GPtrArray *checks = arena_list(arena);
    EACH(const Node, check, node_get(play.group, "checks")->items)
        if (names_find(conformance->checks, full_name(arena, play.group, check)) >= 0)
            list_add(checks, check);
    if (!checks->len)
        return true;
    play.tables = arena_list(arena);
    bool ran = set_scene(&play, &scratch->schema, error) && run_checks(conformance, &play, checks, error);
    return scratch_clear(scratch, play.stage, play.tables, ran ? error : NULL) && ran;
}

bool conform_run(const Conformance *conformance, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const Server *server = conformance->server;
    if (!server->technology)
        return fail_at(error, NOWHERE, "the server %s has no SQL, so there is nothing to check", server->name);
    const Dialect *dialect = dialect_of(server, error);
    const GPtrArray *groups = dialect ? read_groups(arena, dialect, error) : NULL;
    g_autoptr(Repository) repository = groups ? repository_in_memory(error) : NULL;
    if (!repository)
        return false;
    g_autoptr(Project) empty = project_new(g_get_tmp_dir());
    TrialStage stage = {
        .arena = arena, .project = empty, .context = project_context(empty, NULL, NULL), .cancel = conformance->cancel};
    Scratch scratch = {0};
    bool ran = stage_open(&stage, error) && scratch_open(&scratch, conformance, &stage, error);
    EACH(const Node, group, groups) {
        if (!ran)
            break;
        Play play = {&stage, repository, dialect, .group = group};
        ran = run_group(conformance, play, &scratch, error);
    }
    g_autoptr(GError) left = NULL;
    if (!scratch_close(&scratch, &stage, &left))
        ran = ran ? fail(error, "%s", left->message) : error_hint(error, "%s", left->message);
    stage_close(&stage);
    return ran;
}
