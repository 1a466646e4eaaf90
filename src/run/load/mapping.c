#include "run/mapping.h"

#include "drivers/snapshot.h"
#include "run/journal/feed.h"
#include "run/load/around.h"
#include "run/load/phases.h"
#include "run/session/control.h"

static bool may_keep_failed_rows(const Target *target)
{
    return server_has(target->schema->server, "load.may_keep_failed_rows") && !target->table->is_transactional;
}

/* Work tables are named while the mapping is planned, before any module has read its options. */
static const Plan *plan(Setting *setting, const Document *mapping, GError **error)
{
    g_autoptr(Problems) ignored = problems_new();
    const Node *components = node_get(mapping->root, "components");
    bool names_loader = false;
    EACH(const Node, component, components ? components->items : NULL) {
        setting->keep |= !node_flag(node_get(component, "options"), "DELETE_TEMPORARY_OBJECTS", true, ignored);
        names_loader |= node_get(component, "lkm") != NULL;
    }
    setting_name_work_tables(setting);
    if (names_loader)
        work_tables_make_lasting(setting->work);
    const Plan *planned = plan_mapping(setting->arena, setting->compiler, mapping, setting->work, error);
    setting->several_loads = planned && list_length(planned->loads) + list_length(planned->calls) > 1;
    EACH(const Load, load, planned ? planned->loads : NULL)
        setting->careful |= may_keep_failed_rows(load->target);
    return planned;
}

/* A plan that holds once the step has its turn on every target. */
static const Plan *plan_in_turn(Step *step, Setting *setting, const Document *mapping, GError **error)
{
    const Plan *planned = plan(setting, mapping, error);
    GPtrArray *targets = arena_list(step->arena);
    EACH(const Load, load, planned ? planned->loads : NULL)
        list_add(targets, load->target);
    bool changed = false;
    if (!planned || !targets_take_turns(step, targets, &changed, error))
        return NULL;
    return changed ? plan(setting, mapping, error) : planned;
}

/* An earlier step with COMMIT: false has left one open, which a second try would lose. */
static bool joins_transaction(Step *step, const Plan *planned)
{
    EACH(const Load, load, planned->loads) {
        const Connection *connection = step_connection(step, load->target->schema->server, NULL);
        if (connection && connection_in_transaction(connection))
            return true;
    }
    return false;
}

/* Where a restart has left out what an earlier run had committed, the targets do not count as loaded. */
static bool run_plan(Step *step, Setting setting, const Plan *planned, FeedOutcome *outcome, GError **error)
{
    /* History is dated once the load has its turn. */
    setting.now = setting_of_step(step).now;
    bool joins = joins_transaction(step, planned);
    setting.careful |= joins;
    GPtrArray *prepared = arena_list(step->arena);
    GError *failure = NULL;
    Execution execution;
    execution_init(&execution, &setting, step, NULL);
    if (!phases_run(&execution, planned, prepared, NULL, NULL, &failure) && execution.doubted) {
        step_note(step, "the direct load failed and was undone; now each row is checked first");
        g_clear_error(&failure);
        setting.careful = true;
        execution_init(&execution, &setting, step, NULL);
        phases_run(&execution, planned, prepared, NULL, NULL, &failure);
    }
    if (!failure && !execution.keeps_messages)
        step_acknowledge(step, &failure);
    if (failure && joins)
        g_prefix_error(&failure, "what earlier steps left uncommitted was rolled back too: ");
    if (failure)
        g_propagate_error(error, failure);
    *outcome = failure || execution.passed_over ? FEED_UNLOADED
               : execution.out_of_step          ? FEED_OUT_OF_STEP
                                                : FEED_LOADED;
    return !failure;
}

static bool run_loads(Step *step, const Document *mapping, GError **error)
{
    G_GNUC_UNUSED g_autoptr(Snapshot) snapshot = snapshot_begin();
    Setting setting = setting_of_step(step);
    if (step_session_options(step)->ignores_journals)
        step->compiler.windows = arena_list(step->arena);
    const Plan *planned = plan_in_turn(step, &setting, mapping, error);
    FeedOutcome outcome = FEED_UNLOADED;
    if (!planned || !planned->journalized->len || step->compiler.windows)
        return planned && run_plan(step, setting, planned, &outcome, error);
    Feed *feed = feed_open(step, planned, error);
    if (!feed)
        return false;
    bool done = (planned = plan(&setting, mapping, error)) && run_plan(step, setting, planned, &outcome, error);
    feed_close(feed, outcome);
    return done;
}

bool mapping_run(Step *step, const Document *mapping, GError **error)
{
    /* What runs before may delete rows, so a mistake in what runs after must show first. */
    return around_explain(&step->compiler, mapping, "after", NULL, error) &&
           around_run(step, mapping, "before", error) && run_loads(step, mapping, error) &&
           around_run(step, mapping, "after", error);
}

bool mapping_explain(const Compiler *compiler, const Document *mapping, Explanation *out, GError **error)
{
    G_GNUC_UNUSED g_autoptr(Snapshot) snapshot = snapshot_begin();
    g_autoptr(Arena) arena = arena_new();
    Setting setting = {.arena = arena, .compiler = compiler, .now = compiler->environment->now};
    const Plan *planned = plan(&setting, mapping, error);
    if (!planned)
        return false;
    if (out) {
        plan_print(planned, out->text);
        g_string_append(out->text, "\nTasks:\n");
    }
    if (out && out->data)
        plan_describe(planned, json_object_get(out->data, "units"));
    if (!around_explain(compiler, mapping, "before", out, error))
        return false;
    GError *failure = NULL;
    Execution execution;
    execution_init(&execution, &setting, NULL, out);
    if (!phases_run(&execution, planned, arena_list(arena), NULL, NULL, &failure))
        g_propagate_error(error, failure);
    return !failure && around_explain(compiler, mapping, "after", out, error);
}

bool mapping_preview(Step *step, const Document *mapping, const char *component, SourceReader read, void *data,
                     GError **error)
{
    G_GNUC_UNUSED g_autoptr(Snapshot) snapshot = snapshot_begin();
    Setting setting = setting_of_step(step);
    const Load *load = plan_preview(step->arena, &step->compiler, mapping, component, setting.work, error);
    if (!load)
        return false;
    Plan planned = {.mapping = mapping, .calls = LIST_OF(step->arena, load)};
    GError *failure = NULL;
    Execution execution;
    execution_init(&execution, &setting, step, NULL);
    execution.previews = true;
    if (!phases_run(&execution, &planned, NULL, read, data, &failure))
        g_propagate_error(error, failure);
    return !failure;
}
