#include "run/journal/steps.h"

#include "base/names.h"
#include "run/datastores.h"
#include "run/journal/views.h"
#include "run/session/control.h"

typedef struct {
    const char *name;
    bool (*for_set)(Journal *journal, GError **error);
    bool (*for_subscriber)(Journal *journal, const char *subscriber, GError **error);
} Action;

static const Action ACTIONS[] = {
    {"start", journal_start, NULL},         {"stop", journal_stop, NULL},
    {"subscribe", NULL, journal_subscribe}, {"unsubscribe", NULL, journal_unsubscribe},
    {"extend", journal_extend, NULL},       {"lock", NULL, journal_lock},
    {"unlock", NULL, journal_unlock},       {"purge", journal_purge, NULL},
};

static const Action *action_named(Arena *arena, const Node *name, GError **error)
{
    GPtrArray *known = arena_list(arena);
    for (size_t i = 0; i < G_N_ELEMENTS(ACTIONS); i++) {
        if (name_equal(ACTIONS[i].name, name->text))
            return &ACTIONS[i];
        list_add(known, ACTIONS[i].name);
    }
    fail_at(error, name->place, "a journal step has no such action");
    error_suggest(error, name->text ? name->text : "", known);
    return NULL;
}

typedef struct {
    GPtrArray *actions;
    GPtrArray *subscribers;
} Orders;

static bool read_orders(Arena *arena, Project *project, const PackageStep *definition, Orders *orders, GError **error)
{
    g_autoptr(Problems) problems = problems_new();
    const Model *model = project_model(project, definition->subject->text);
    if (!model || !model->journal)
        return fail_at(error, definition->subject->place, "the model of %s has no `journal`",
                       definition->subject->text);
    const Node *named = node_get(definition->node, "subscriber");
    orders->subscribers = named ? node_texts(arena, named, problems) : model->journal->subscribers;
    orders->actions = arena_list(arena);
    EACH(const Node, name, node_as_list(arena, node_require(definition->node, "action", problems))) {
        const Action *action = action_named(arena, name, error);
        if (!action)
            return false;
        if (action->for_subscriber && (named ? !orders->subscribers->len : orders->subscribers->len != 1))
            problem_at(problems, name->place, "add `subscriber: NAME`", "%s needs to know for whom", action->name);
        list_add(orders->actions, action);
    }
    return problems_check(problems, error);
}

bool journal_step_check(Project *project, const PackageStep *definition, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    return read_orders(arena, project, definition, &(Orders){0}, error);
}

bool journal_step_run(Step *step, const PackageStep *definition, GError **error)
{
    Orders orders = {0};
    if (!read_orders(step->arena, step->compiler.project, definition, &orders, error))
        return false;
    if (step_session_options(step)->ignores_journals)
        return true;
    g_autoptr(Journal) journal =
        journal_open(&step->compiler, step_pool(step), definition->subject->text, step->cancel, error);
    if (!journal)
        return false;
    journal->step = step;
    views_forget(step, journal);
    EACH(const Action, action, orders.actions) {
        if (action->for_set && !action->for_set(journal, error))
            return false;
        EACH(const char, subscriber, action->for_subscriber ? orders.subscribers : NULL)
            if (!action->for_subscriber(journal, subscriber, error))
                return false;
    }
    return true;
}

static bool is_among(const char *list, const char *name)
{
    g_auto(GStrv) masks = g_strsplit(list, ",", -1);
    for (char **mask = masks; *mask; mask++)
        if (datastore_matches(g_strstrip(*mask), name))
            return true;
    return false;
}

bool journal_count_for_tool(ToolCall *call, const ChangeCount *count, GError **error)
{
    Compiler compiler = *call->compiler;
    compiler.context = project_context(compiler.project, tool_context(call), error);
    g_autoptr(Journal) journal =
        compiler.context ? journal_open(&compiler, call->pool, count->logical, call->cancel, error) : NULL;
    if (!journal || !journal_describe(journal, error))
        return false;
    views_forget(call->host_data, journal);
    bool has_any = false;
    EACH(const JournalSubject, member, journal->members) {
        if (count->tables && !is_among(count->tables, member->captured.name))
            continue;
        const SubscriberStatus *status =
            journal_pending(journal, member->captured.name, count->subscriber, NULL, error);
        if (!status)
            return false;
        count->take(count->data, status->datastore, MAX(status->pending, status->whole && status->reader));
        has_any = true;
    }
    return has_any || fail_at(error, call->place, "the journal of %s has no table %s", count->logical, count->tables);
}
