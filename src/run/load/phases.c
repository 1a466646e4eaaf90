#include "run/load/phases.h"

#include "km/load/atomic.h"
#include "run/load/stages.h"

/* The targets on one server; or one target, where each statement commits alone. */
typedef struct {
    const Schema *schema;
    const char *part; /* names that one in a restart's proof */
    bool repeatable;  /* running it again would change nothing */
    bool applied;     /* an earlier try of this session committed it */
    bool deferred;    /* the session commits it when it ends */
    bool committed;
    Counts counts;
} Transaction;

typedef struct {
    const Load *load;
    GPtrArray *recipes;
    Recipe *last;
    Transaction *transaction;
    Tally tally;
    bool creates, filled, removed;
} LoadRun;

typedef struct {
    Execution *execution;
    GPtrArray *stages; /* of StageRun */
    GPtrArray *loads;  /* of LoadRun */
    GPtrArray *transactions;
    const GPtrArray *calls; /* of Load */
    SourceReader read;      /* takes their rows; NULL to drop them */
    void *reader;
} Run;

static Transaction *transaction_on(Run *run, const Schema *schema)
{
    EACH(Transaction, transaction, run->transactions)
        if (server_same(transaction->schema->server, schema->server) && !transaction->part)
            return transaction;
    Transaction *transaction = ARENA_NEW(run->execution->arena, Transaction);
    *transaction = (Transaction){.schema = schema, .repeatable = true};
    list_add(run->transactions, transaction);
    return transaction;
}

static bool is_switched_off(const LoadRun *part, const char *option)
{
    EACH(const Recipe, recipe, part->recipes)
        if (g_strcmp0(options_text(recipe->options, option), "0") == 0)
            return true;
    return false;
}

static bool add_stages(Run *run, const Load *load, GError **error)
{
    EACH(const Stage, stage, load->stages) {
        StageRun *added = stage_run_new(run->execution, stage, error);
        if (!added)
            return false;
        list_add(run->stages, added);
    }
    return true;
}

static bool add_load(Run *run, const Load *load, GError **error)
{
    Execution *execution = run->execution;
    const Target *target = load->target;
    if (!add_stages(run, load, error))
        return false;
    /* A plan shows what every later run will do. */
    bool starts_empty = execution->step && !target->exists;
    EACH(const LoadRun, earlier, run->loads)
        starts_empty &= !target_is(earlier->load->target, target->schema, target->table);
    LoadRun *part = ARENA_NEW(execution->arena, LoadRun);
    *part = (LoadRun){.load = load, .recipes = recipes_for_load(&execution->setting, load, starts_empty, error)};
    part->creates = starts_empty;
    if (!part->recipes)
        return false;
    part->last = part->recipes->pdata[part->recipes->len - 1];
    part->tally.examples = arena_list(execution->arena);
    part->transaction = transaction_on(run, target->schema);
    part->transaction->repeatable &=
        !load->reads_itself && (part->last->subject->empties || list_length(target->update_key) > 0);
    part->tally.repeatable = part->transaction->repeatable;
    if (subject_is_atomic(part->last->subject))
        part->transaction->part = commit_part(part->last->subject);
    list_add(run->loads, part);
    part->transaction->deferred |= is_switched_off(part, "COMMIT");
    if (target->exists || !node_get(target->options, "CREATE_TARG_TABLE") ||
        !is_switched_off(part, "CREATE_TARG_TABLE"))
        return true;
    return fail_at(error, target->place, "%s does not exist, and CREATE_TARG_TABLE is false",
                   target_label(execution->arena, target));
}

static bool load_phase(Run *run, LoadRun *part, TaskPhase phase, GError **error)
{
    EACH(Recipe, recipe, part->transaction->applied ? NULL : part->recipes)
        if (!run_phase(run->execution, recipe, phase, &part->tally, error))
            return false;
    return true;
}

static bool expect_parents(const Run *run, const LoadRun *part, GError **error)
{
    EACH(const Check, check, part->last->subject->checks) {
        const Rule *rule = check->rule;
        bool exists = check->kind != CHECK_REFERENCE || rule->parent_exists;
        EACH(const LoadRun, other, run->loads)
            exists = exists || target_is(other->load->target, rule->parent_schema, rule->parent);
        if (exists)
            continue;
        fail(error, "%s: the reference %s cannot be checked, because %s.%s does not exist yet",
             target_label(run->execution->arena, part->load->target), rule->name, rule->parent_schema->logical,
             rule->parent->name);
        return error_hint(error, "load it first, or give the target `constraints: {%s: false}`", rule->name);
    }
    return true;
}

/* All DDL, and all that asks the catalog, comes before any transaction. */
static bool prepare(Run *run, GPtrArray *prepared, GError **error)
{
    Execution *execution = run->execution;
    bool recycles = false;
    EACH(const LoadRun, part, execution->step ? run->loads : NULL)
        if (!expect_parents(run, part, error))
            return false;
    EACH(Transaction, transaction, execution->step ? run->transactions : NULL)
        if (!transaction->repeatable &&
            !step_applied_before(execution->step, transaction->schema, transaction->part, &transaction->applied, error))
            return false;
    EACH(LoadRun, part, run->loads) {
        recycles |= part->last->subject->recycles;
        execution->passed_over |= part->transaction->applied;
        if (!part->transaction->applied)
            part->tally.listing = listing_of_target(execution, part->load->target, part->last->subject->origin);
        if (!target_prepare(execution, part->load->target, prepared, error))
            return false;
    }
    if (execution->step && !work_tables_claim(execution, error))
        return false;
    EACH(StageRun, stage, run->stages)
        if (stage->recipe && !run_phase(execution, stage->recipe, PHASE_PREPARE, &stage->tally, error))
            return false;
    EACH(LoadRun, part, run->loads)
        if (!load_phase(run, part, PHASE_PREPARE, error))
            return false;
    /* Last, because a check module may have made tables under their names. */
    return !execution->step || listings_locate(execution, recycles, error);
}

static bool begin(Run *run, GError **error)
{
    EACH(const Transaction, transaction, run->execution->step ? run->transactions : NULL) {
        Connection *connection = step_connection(run->execution->step, transaction->schema->server, error);
        if (!connection || (!connection_in_transaction(connection) && !connection_begin(connection, error)))
            return false;
    }
    return true;
}

static bool fill_stages(Run *run, const Load *load, bool late, GError **error)
{
    EACH(const Stage, stage, load->stages)
        if (stage->after_target == late &&
            !stage_run_fill(run->execution, stage_run_of(run->stages, stage), run->stages, error))
            return false;
    return true;
}

/* What reads a target of the mapping is filled `late`: once the loads before it are applied. */
static bool fill(Run *run, LoadRun *part, bool late, GError **error)
{
    bool waits = part->load->after_target;
    EACH(const Stage, stage, part->load->needs)
        waits |= stage->after_target;
    if (!fill_stages(run, part->load, late, error))
        return false;
    if (waits != late)
        return true;
    part->filled = true;
    EACH(const Stage, stage, part->load->needs) {
        const Tally *tally = &stage_run_of(run->stages, stage)->tally;
        part->tally.unreadable += tally->unreadable;
        list_add_all(part->tally.examples, tally->examples);
    }
    return load_phase(run, part, PHASE_FILL, error);
}

/* A view or a native query may read any table of its server. */
static bool query_reads(const Query *query, const Target *target)
{
    bool is_near = query && server_same(query->schema->server, target->schema->server);
    EACH(const QuerySource, source, query ? query->sources : NULL)
        if (target_is(target, source->schema, source->table) || (is_near && source->table->is_view))
            return true;
    return is_near && list_length(query->sources) == 0;
}

/* Whether a load, when its turn comes, still needs the rows that the target has now. */
static bool needs_rows_of(const LoadRun *part, const Target *target)
{
    const Load *load = part->load;
    bool unread = !part->filled || !part->last->subject->staged;
    bool needs = unread && (load->target == target ? load->reads_itself : query_reads(load->query, target));
    EACH(const Stage, stage, load->stages)
        needs |= stage->after_target && query_reads(stage->query, target);
    if (load->target == target)
        return needs;
    EACH(const Rule, rule, load->target->rules)
        needs |= rule->kind == RULE_REFERENCE && target_is(target, rule->parent_schema, rule->parent);
    return needs || target_is(target, load->target->schema, load->target->table);
}

static bool can_remove_early(const Run *run, guint position)
{
    const LoadRun *part = run->loads->pdata[position];
    for (guint i = 0; i <= position; i++)
        if (needs_rows_of(run->loads->pdata[i], part->load->target))
            return false;
    return part->filled ||
           !(part->load->target->delete_missing || part->load->reads_itself || part->last->subject->mirror_table);
}

/* A file's rows are loaded by the module before the one that writes it. */
static const Recipe *inserter_of(const LoadRun *part)
{
    return part->last->subject->mirror_table ? part->recipes->pdata[part->recipes->len - 2] : part->last;
}

static bool remove_rows(Run *run, LoadRun *part, GError **error)
{
    const Target *target = part->load->target;
    part->removed = true;
    if (target->delete_missing && part->tally.unreadable > 0) {
        step_note(run->execution->step, "%s: nothing counts as missing, because some rows were unreadable",
                  target_label(run->execution->arena, target));
        run->execution->out_of_step |= target->deletes_changed && !part->creates;
        EACH(Recipe, recipe, part->recipes) {
            recipe_set(recipe, "DELETE_MISSING", false);
            recipe_set(recipe, "DELETE_CHANGED", false);
        }
    }
    if (run->execution->step && !part->transaction->applied &&
        !(part->tally.missing_parents = missing_parents(run->execution, inserter_of(part)->subject, false, error)))
        return false;
    return load_phase(run, part, PHASE_REMOVE, error);
}

static bool apply(Run *run, LoadRun *part, GError **error)
{
    Execution *execution = run->execution;
    if (!fill(run, part, true, error) || (!part->removed && !remove_rows(run, part, error)) ||
        !load_phase(run, part, PHASE_APPLY, error))
        return false;
    if (!execution->step || part->transaction->applied)
        return true;
    if (part->tally.displaced > 0) {
        step_note(execution->step, "%s: changed rows have the update key of other rows of the source",
                  target_label(execution->arena, part->load->target));
        execution->out_of_step = true;
    }
    return part->tally.committed || tally_allows_commit(execution, inserter_of(part), &part->tally, error);
}

/* Deletes run children first, and writes parents first. */
static bool change_targets(Run *run, GError **error)
{
    EACH(LoadRun, part, run->loads)
        if (!fill(run, part, false, error))
            return false;
    EACH(const Load, call, run->calls)
        if (!fill_stages(run, call, false, error))
            return false;
    for (guint i = run->loads->len; i-- > 0;)
        if (can_remove_early(run, i) && !remove_rows(run, run->loads->pdata[i], error))
            return false;
    EACH(LoadRun, part, run->loads)
        if (!apply(run, part, error))
            return false;
    EACH(const Load, call, run->calls)
        if (!fill_stages(run, call, true, error) ||
            !query_run(run->execution, call->query, run->read ? "Read the rows" : "Call a table function", run->read,
                       run->reader, error))
            return false;
    return true;
}

static bool commit(Run *run, Transaction *transaction, GError **error)
{
    Execution *execution = run->execution;
    const Server *server = transaction->schema->server;
    EACH(LoadRun, part, transaction->applied ? NULL : run->loads) {
        if (part->transaction != transaction)
            continue;
        tally_reconcile(execution, part->load->target, &part->tally);
        counts_add(&transaction->counts, &part->tally.counts);
        execution->out_of_step |=
            part->tally.counts.rejected > 0 && part->load->target->owed_rejects && !part->last->subject->recycles;
    }
    Connection *connection = step_connection(execution->step, server, error);
    bool is_proven = !transaction->applied && !transaction->part;
    bool marks = is_proven && !transaction->repeatable;
    if (!connection || !listings_store(execution, server, error) ||
        (marks && !step_mark_applied(execution->step, transaction->schema, &transaction->counts, error)) ||
        (is_proven && !step_mark_receipt(execution->step, transaction->schema, error)) ||
        (!transaction->deferred && connection_in_transaction(connection) && !connection_commit(connection, error)))
        return false;
    if (transaction->deferred)
        step_defer_commit(execution->step, server);
    transaction->committed = true;
    listings_committed(execution, server);
    counts_add(&execution->step->counts, &transaction->counts);
    return true;
}

static void report_lone_commits(Run *run)
{
    Step *step = run->execution->step;
    EACH(LoadRun, part, run->loads) {
        if (!part->tally.committed || part->transaction->committed)
            continue;
        part->transaction->committed = true;
        tally_reconcile(run->execution, part->load->target, &part->tally);
        counts_add(&step->counts, &part->tally.counts);
        step_warn(step, "%s had been loaded before the failure, and stays so",
                  target_label(step->arena, part->load->target));
    }
}

static void add_other_rejects(Run *run)
{
    Counts *counts = &run->execution->step->counts;
    EACH(const LoadRun, part, run->loads)
        counts->rejected += part->transaction->committed ? 0 : part->tally.counts.rejected;
    EACH(const Listing, listing, run->execution->listings)
        counts->rejected += listing->kind == ERRORS_UNREADABLE ? spool_rows(listing->findings.rows) : 0;
}

static void clean_up_after(Execution *execution, Recipe *recipe, Tally *tally, bool loaded, Problems *problems)
{
    GError *error = NULL;
    const Server *server = recipe->subject->schema->server;
    if (execution->step && !loaded)
        execution_recover(execution, server);
    if (!run_phase(execution, recipe, PHASE_CLEANUP, tally, &error) && execution->step)
        step_taint_connection(execution->step, server);
    problems_take(problems, &error);
}

/* A failure here loses no rows, so it fails no run. */
static bool clean_up(Run *run, bool loaded, GError **error)
{
    Execution *execution = run->execution;
    g_autoptr(Problems) problems = problems_new();
    EACH(LoadRun, part, run->loads)
        EACH(Recipe, recipe, part->transaction->applied ? NULL : part->recipes)
            clean_up_after(execution, recipe, &part->tally, loaded, problems);
    EACH(StageRun, stage, run->stages)
        if (stage->recipe)
            clean_up_after(execution, stage->recipe, &stage->tally, loaded, problems);
    if (!execution->step)
        return loaded && problems_check(problems, error);
    EACH(const GError, problem, loaded ? problems : NULL)
        step_warn(execution->step, "cleaning up: %s", problem->message);
    return loaded;
}

bool phases_run(Execution *execution, const Plan *plan, GPtrArray *prepared, SourceReader read, void *reader,
                GError **error)
{
    Arena *arena = execution->arena;
    Run run = {execution, arena_list(arena), arena_list(arena), arena_list(arena), plan->calls, read, reader};
    EACH(const Load, load, plan->loads)
        if (!add_load(&run, load, error))
            return false;
    EACH(const Load, call, plan->calls) {
        if (!read)
            transaction_on(&run, call->query->schema);
        if (!add_stages(&run, call, error))
            return false;
    }
    bool loaded = prepare(&run, prepared, error) && begin(&run, error) && change_targets(&run, error);
    if (!execution->step)
        return clean_up(&run, loaded, error);
    bool doubted = execution->doubted && !read && !g_cancellable_is_cancelled(execution->step->cancel);
    EACH(Transaction, transaction, run.transactions) {
        execution->keeps_messages |= transaction->applied;
        loaded = loaded && commit(&run, transaction, error);
        if (!loaded)
            execution_recover(execution, transaction->schema->server);
    }
    report_lone_commits(&run);
    if (!doubted && !read) {
        add_other_rejects(&run);
        listings_finish(execution, loaded);
    }
    EACH(const LoadRun, part, doubted ? NULL : run.loads)
        if (part->creates && !part->transaction->committed)
            target_abandon(execution, part->load->target, prepared);
    clean_up(&run, loaded, error);
    execution->doubted = doubted;
    return loaded;
}
