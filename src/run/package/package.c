#include "run/package/package.h"

#include "base/names.h"
#include "run/check.h"
#include "run/journal/steps.h"
#include "run/reverse_schema.h"
#include "run/runnable.h"
#include "run/session/control.h"
#include "run/tool_host.h"
#include "run/variables.h"
#include "sql/paste.h"

#include <string.h>

static bool do_step(Step *step, void *data, GError **error);

static bool run_step(Step *parent, const PackageStep *definition, int visit, bool handles_failure, bool *branch,
                     GError **error)
{
    const Document *document = definition->kind == STEP_RUN
                                   ? runnable_find(parent->compiler.project, definition->subject->text, NOWHERE, NULL)
                                   : NULL;
    StepRequest request = {.name = definition->name,
                           .kind = document ? runnable_kind(document) : step_kind_name(definition->kind),
                           .visit = visit,
                           .work = do_step,
                           .data = (void *)definition,
                           .retries = definition->retries,
                           .retry_delay = definition->retry_delay,
                           .timeout = definition->timeout,
                           .optional = definition->optional,
                           .keeps_finished = definition->kind == STEP_PARALLEL && definition->retries,
                           .handles_failure = handles_failure};
    return step_run(parent->session, parent, &request, branch, error);
}

static bool is_excused(const PackageStep *definition, const GError *failure)
{
    return definition->optional && !g_error_matches(failure, WEIR_ERROR, ERROR_CANCELLED);
}

typedef struct {
    Step *step;
    const GPtrArray *branches;
    GError **failures;
    int taken;
} Parallel;

static void *take_branches(void *data)
{
    Parallel *parallel = data;
    for (guint i; (i = g_atomic_int_add(&parallel->taken, 1)) < parallel->branches->len;) {
        const PackageStep *branch = parallel->branches->pdata[i];
        int visit = 0;
        for (guint j = 0; j <= i; j++)
            visit += name_equal(((const PackageStep *)parallel->branches->pdata[j])->name, branch->name);
        if (!run_step(parallel->step, branch, visit, false, NULL, &parallel->failures[i]) &&
            is_excused(branch, parallel->failures[i]))
            g_clear_error(&parallel->failures[i]);
    }
    return NULL;
}

/* A branch that fails lets the others finish. */
static bool run_parallel(Step *step, const PackageStep *definition, GError **error)
{
    const GPtrArray *branches = definition->branches;
    Parallel parallel = {step, branches, arena_alloc(step->arena, (branches->len + 1) * sizeof(GError *)), 0};
    run_on_threads(MIN(branches->len, (guint)definition->jobs), take_branches, &parallel);
    g_autoptr(Problems) failures = problems_new();
    EACH(const PackageStep, branch, branches)
        failure_collect(failures, branch->name, &parallel.failures[branch_index]);
    return failures_check(failures, error);
}

static bool run_named(Step *step, const PackageStep *definition, GError **error)
{
    RunnableCall call = {
        runnable_find(step->compiler.project, definition->subject->text, definition->subject->place, error),
        definition->detail};
    return call.document && runnable_run(step, &call, error);
}

static bool run_fail(Step *step, const PackageStep *definition, GError **error)
{
    const Node *message = definition->subject;
    const char *text = paste_variables(step->arena, message->text, step->compiler.environment, message->place, error);
    return text && fail(error, "%s", text);
}

static bool do_step(Step *step, void *data, GError **error)
{
    const PackageStep *definition = data;
    switch (definition->kind) {
    case STEP_RUN:
        return run_named(step, definition, error);
    case STEP_PARALLEL:
        return run_parallel(step, definition, error);
    case STEP_TOOL:
        return tool_run_alone(step, definition->subject, definition->detail, error);
    case STEP_CHECK:
        return check_run(step, definition->subject->text, definition->deletes, error);
    case STEP_REVERSE:
        return reverse_schema(step, definition->subject->text, definition->detail ? definition->detail->text : NULL,
                              NULL, error) != NULL;
    case STEP_JOURNAL:
        return journal_step_run(step, definition, error);
    case STEP_FAIL:
        return run_fail(step, definition, error);
    default:
        return variable_step_run(step, definition, error);
    }
}

typedef struct {
    Step *step;
    GHashTable *visits; /* from PackageStep to how often it has been left behind */
    Problems *failures;
} Walk;

static void walk_from(Walk *walk, const PackageStep *definition)
{
    while (definition) {
        int *visits = g_hash_table_lookup(walk->visits, definition);
        if (!visits)
            g_hash_table_insert(walk->visits, (void *)definition, visits = ARENA_NEW(walk->step->arena, int));
        /* Of the steps behind a failure, a restart keeps only the work that the main line would do as well. */
        bool handles_failure =
            walk->failures->len && (!definition->on_main_line || step_is_about_variables(definition));
        bool branch = false;
        g_autoptr(GError) failure = NULL;
        if (run_step(walk->step, definition, *visits + 1, handles_failure, &branch, &failure)) {
            ++*visits;
            definition = branch || definition->kind != STEP_EVALUATE ? definition->next : definition->on_false;
            continue;
        }
        if (is_excused(definition, failure))
            ++*visits;
        else
            failure_collect(walk->failures, definition->name, &failure);
        GError *stop = NULL;
        definition = step_may_go_on(walk->step, definition->on_failure ? &stop : NULL) ? definition->on_failure : NULL;
        problems_take(walk->failures, &stop);
    }
}

bool package_run(Step *step, const Document *document, GError **error)
{
    const Package *package = package_read(step->arena, step->compiler.project, document, error);
    if (!package)
        return false;
    g_autoptr(Problems) failures = problems_new();
    Walk walk = {step, arena_map(step->arena, NULL, NULL), failures};
    walk_from(&walk, package->first);
    /* A step may have led to the handler already. */
    if (failures->len && step_may_go_on(step, NULL) && !g_hash_table_contains(walk.visits, package->handler))
        walk_from(&walk, package->handler);
    return failures_check(failures, error);
}

static bool sets_secret(const Project *project, const PackageStep *step)
{
    const Variable *variable =
        step->kind == STEP_SET ? variable_find(project, step->subject->text, NOWHERE, NULL) : NULL;
    return variable && variable->secret;
}

static void explain_step(const Project *project, const PackageStep *step, GString *out)
{
    g_string_append_printf(out, "  %s: %s", step->name, step_kind_name(step->kind));
    EACH(const PackageStep, branch, step->branches)
        g_string_append_printf(out, "%s %s", branch_index ? "," : "", branch->name);
    if (step->kind != STEP_PARALLEL)
        g_string_append_printf(out, " %.*s", (int)strcspn(step->subject->text, "\n"), step->subject->text);
    if (step->detail && step->detail->kind == NODE_SCALAR)
        g_string_append_printf(out, ", %s %s", step->detail->key,
                               sets_secret(project, step) ? "***" : step->detail->text);
    if (step->kind != STEP_FAIL)
        g_string_append_printf(out, "; then %s", step->next ? step->next->name : "end");
    if (step->kind == STEP_EVALUATE)
        g_string_append_printf(out, ", else %s", step->on_false ? step->on_false->name : "end");
    if (step->on_failure)
        g_string_append_printf(out, "; on failure %s", step->on_failure->name);
    g_string_append_c(out, '\n');
}

bool package_explain(Project *project, const Document *document, GString *out, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const Package *package = package_read(arena, project, document, error);
    if (!package)
        return false;
    g_string_append_printf(out, "Package %s\n", document->name);
    EACH(const PackageStep, step, package->steps)
        if (step->branches)
            explain_step(project, step, out);
    if (package->handler)
        g_string_append_printf(out, "  After a failure: %s\n", package->handler->name);
    return true;
}
