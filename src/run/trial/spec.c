#include "run/trial/spec.h"

#include "base/convert.h"
#include "base/names.h"

#define LOAD_KEYS "description", "run", "clock", "variables", "given", "expect", "rejects", "fails"

typedef struct {
    Arena *arena;
    Project *project;
    const char *context;
    const Node *root;
    Problems *problems;
} Reader;

static GPtrArray *read_data(const Reader *reader, const Node *load, const char *key)
{
    GPtrArray *list = arena_list(reader->arena);
    EACH(const Node, member, node_members(load, key, reader->problems)) {
        const char *dot = strchr(member->key, '.');
        const char *schema = dot ? arena_strndup(reader->arena, member->key, dot - member->key) : NULL;
        const GPtrArray *schemas = project_logical_schemas(reader->project, reader->context);
        if (!dot || names_find(schemas, schema) < 0 || strchr(dot, '/')) {
            const char *hint = arena_printf(reader->arena, "write SCHEMA.DATASTORE, where SCHEMA is one of: %s",
                                            arena_join(reader->arena, schemas, ", "));
            problem_at(reader->problems, member->key_place, hint, "%s names no datastore", member->key);
        } else if (member->kind == NODE_MAP || member->plain) {
            problem_at(reader->problems, member->key_place, "give CSV behind \"|\", a list of {column: value}, or []",
                       "these are not rows for %s", member->key);
        } else {
            TrialData data = {member->key, schema, dot + 1, member};
            list_add(list, ARENA_COPY(reader->arena, TrialData, &data));
        }
    }
    return list;
}

/* Procedures and packages could reach beyond the stand-ins, by their tools. */
static GPtrArray *read_run(const Reader *reader, const Node *load)
{
    const Node *run = node_require(node_get(load, "run") || !node_get(reader->root, "run") ? load : reader->root, "run",
                                   reader->problems);
    GPtrArray *names = node_texts(reader->arena, run, reader->problems);
    EACH(const char, name, names) {
        GError *error = NULL;
        const char *stem = arena_strndup(reader->arena, name, strlen(name) - g_str_has_suffix(name, "+"));
        project_document(reader->project, DOCUMENT_MAPPING, stem, run->place, &error);
        problems_take(reader->problems, &error);
    }
    return names;
}

static GPtrArray *read_variables(const Reader *reader, const Node *load)
{
    GPtrArray *values = arena_list(reader->arena);
    EACH(const Node, map, LIST_OF(reader->arena, reader->root, load == reader->root ? NULL : load))
        EACH(const Node, value, node_members(map, "variables", reader->problems)) {
            bool is_overridden = map != load && node_get(node_get(load, "variables"), value->key);
            if (node_expect(value, NODE_SCALAR, reader->problems) && !is_overridden)
                list_add(values, arena_printf(reader->arena, "%s=%s", value->key, value->text));
        }
    return values;
}

static int64_t read_clock(const Reader *reader, const Node *map, int64_t absent)
{
    const char *text = node_text(map, "clock", reader->problems);
    if (!text)
        return absent;
    int64_t clock = 0;
    const char *why =
        value_from_text(NULL, &(Vector){.type = TYPE_OF(TYPE_TIMESTAMP), .values = &clock}, 0, text_from(text), NULL);
    if (!why)
        return clock;
    problem_at(reader->problems, node_get(map, "clock")->place, "write it as 2024-01-31 08:00:00", "%s %s", text, why);
    return absent;
}

static TrialLoad *read_load(const Reader *reader, const Node *node, int64_t clock)
{
    TrialLoad load = {
        .run = read_run(reader, node),
        .variables = read_variables(reader, node),
        .clock = read_clock(reader, node, clock),
        .fails = node_text(node, "fails", reader->problems),
        .given = read_data(reader, node, "given"),
        .expect = read_data(reader, node, "expect"),
        .rejects = read_data(reader, node, "rejects"),
    };
    return ARENA_COPY(reader->arena, TrialLoad, &load);
}

const char *const test_load_keys[] = {LOAD_KEYS, NULL};

const char *const test_keys[] = {LOAD_KEYS, "loads", NULL};

GPtrArray *trial_read(Arena *arena, Project *project, const char *context, const Document *test, Problems *problems)
{
    static const char *const series_keys[] = {"description", "run", "clock", "variables", "loads", NULL};
    Reader reader = {arena, project, context, test->root, problems};
    const Node *series = node_get(test->root, "loads");
    node_check_keys(test->root, series ? series_keys : test_keys, problems);

    guint before = problems->len;
    GPtrArray *loads = arena_list(arena);
    int64_t clock = read_clock(&reader, test->root, days_from_civil(2000, 1, 1) * G_TIME_SPAN_DAY);
    bool expects = false;
    EACH(const Node, node, series ? node_as_list(arena, series) : LIST_OF(arena, test->root)) {
        if (series && !node_check_keys(node, test_load_keys, problems))
            continue;
        TrialLoad *load = read_load(&reader, node, clock);
        list_add(loads, load);
        clock = load->clock + G_TIME_SPAN_DAY;
        expects |= load->fails || load->expect->len || load->rejects->len;
    }
    if (!expects && problems->len == before)
        problem_at(problems, test->root->place, "add expect:, rejects: or fails:", "this test expects nothing");
    return loads;
}
