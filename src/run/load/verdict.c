/* Whether a load may be committed, and what the log says of it. */
#include "km/load/checks.h"
#include "run/load/execution.h"

#include <inttypes.h>

static int64_t flow_rows(const Tally *tally)
{
    const Counts *counts = &tally->counts;
    int64_t accounted = counts->inserted + counts->updated + counts->rejected;
    return (tally->flow_counted ? tally->flow_rows : accounted) + tally->unreadable;
}

/* "`weir errors dw.emp` and `weir errors files.staff`" */
static const char *listing_commands(const Execution *execution, const Tally *tally)
{
    Arena *arena = execution->arena;
    GPtrArray *commands = arena_list(arena);
    EACH(const Listing, listing, execution->listings) {
        bool concerns = listing == tally->listing || (listing->kind == ERRORS_UNREADABLE && tally->unreadable > 0);
        if (concerns && spool_rows(listing->findings.rows) > 0 && listing->schema->logical)
            list_add(commands, arena_printf(arena, "`weir errors %s.%s`", listing->schema->logical, listing->name));
    }
    return arena_join(arena, commands, " and ");
}

bool tally_is_within_limit(Execution *execution, const Target *target, const Tally *tally, bool finished,
                           GError **error)
{
    Arena *arena = execution->arena;
    const MaxErrors *limit = &target->max_errors;
    int64_t rejected = tally->counts.rejected + tally->unreadable;
    bool is_share = limit->count < 0 && limit->share >= 0;
    if (is_share && !finished && !tally->flow_counted)
        return true;
    /* The margin keeps 7% of 100 rows from rounding down to 6. */
    int64_t allowed = is_share ? (int64_t)(limit->share * (double)flow_rows(tally) * (1 + 1e-12)) : limit->count;
    if (allowed < 0 || rejected <= allowed)
        return true;
    const char *given = is_share ? arena_printf(arena, "%g%% of %" PRId64, limit->share * 100, flow_rows(tally))
                                 : arena_printf(arena, "%" PRId64, allowed);
    fail(error, "%s: %" PRId64 " %s rejected, and max_errors allows %s; nothing was loaded%s",
         target_label(arena, target), rejected, rejected == 1 ? "row was" : "rows were", given,
         examples_text(arena, tally->examples));
    if (target_is_of_copy(target))
        return error_hint(error, "mend them, or raise --max-errors to load the rest");
    const char *commands = listing_commands(execution, tally);
    if (!*commands)
        return false;
    return error_hint(error, "see them all with %s; mend them, or raise max_errors to load the rest", commands);
}

static bool note_row(void *data, const char *const *values G_GNUC_UNUSED, GError **error)
{
    *(bool *)data = true;
    return fail_cancelled(error);
}

/* Nothing counts the rows of a file that is replaced. One that cannot be read has none to lose. */
static bool file_has_rows(Execution *execution, const Target *target)
{
    Catalog *catalog = execution->setting.compiler->catalog;
    const Table *model =
        project_datastore(execution->setting.compiler->project, target->schema->logical, target->table->name);
    const Table *file = NULL;
    if (!catalog->table(catalog, target->schema, target->table->name, model, &file, NULL) || !file ||
        list_length(file->columns) == 0)
        return false;
    Column *first = ARENA_COPY(execution->arena, Column, file->columns->pdata[0]);
    first->type = TYPE_OF(TYPE_TEXT);
    Connection *connection = step_reading_connection(execution->step, target->schema->server, NULL);
    g_autoptr(Source) source =
        connection ? connection_read(connection, target->schema, file, LIST_OF(execution->arena, first), NULL) : NULL;
    g_autoptr(GError) stop = NULL;
    bool found = false;
    if (source)
        source_visit_rows(source, note_row, &found, &stop);
    return found;
}

static bool counts_inserts(const Recipe *recipe)
{
    EACH(const ModuleTask, task, recipe->rendering.module->tasks)
        if (task->counter == COUNTER_INSERT && options_allow(recipe->options, task))
            return true;
    return false;
}

static bool tally_keeps_rows(Execution *execution, const Recipe *recipe, const Tally *tally, GError **error)
{
    const Subject *subject = recipe->subject;
    const Target *target = subject->target;
    bool is_empty = tally->only_recycled || (tally->flow_counted && tally->flow_rows == 0);
    bool emptied = subject->empties && (is_empty || (tally->counts.inserted == 0 && counts_inserts(recipe)));
    bool all_missing = target->delete_missing && is_empty;
    if (target->allow_empty || (!emptied && !all_missing))
        return true;
    bool unread = emptied && !target->schema->server->technology && !target->scope && target->exists;
    if (tally->counts.deleted == 0 && !(unread && file_has_rows(execution, target)))
        return true;
    fail(error, "%s: %s, and the load would remove the rows that are there; nothing was changed",
         target_label(execution->arena, target),
         is_empty || flow_rows(tally) == 0 ? "the flow is empty" : "every row of the flow was rejected");
    return error_hint(error, "if that is intended, %s",
                      target_is_of_copy(target) ? "add --allow-empty" : "set `allow_empty: true` on the target");
}

/* "fk_boss = (7)" */
static const char *parent_text(Arena *arena, const Check *check, const char *const *values)
{
    GPtrArray *parts = list_from(arena, (const void *const *)values, check->fields->len);
    return arena_printf(arena, "%s = (%s)", check->name, arena_join(arena, parts, ", "));
}

GHashTable *missing_parents(Execution *execution, const Subject *subject, bool after_load, GError **error)
{
    Arena *arena = execution->arena;
    GHashTable *missing = arena_map(arena, g_str_hash, g_str_equal);
    EACH(const Check, check, subject->checks) {
        if (!check_guards_deletes(subject, check))
            continue;
        Connection *connection = step_connection(execution->step, subject->schema->server, error);
        const char *sql = check_missing_parents(subject, check, after_load);
        const GPtrArray *rows = connection ? connection_rows(connection, arena, sql, error) : NULL;
        if (!rows)
            return NULL;
        EACH(const char *, row, rows)
            g_hash_table_add(missing, (char *)parent_text(arena, check, row));
    }
    return missing;
}

static gboolean was_there(void *parent, void *unused G_GNUC_UNUSED, void *missing_before)
{
    return !g_hash_table_contains(missing_before, parent);
}

static bool tally_keeps_parents(Execution *execution, const Subject *subject, const Tally *tally, GError **error)
{
    if (tally->counts.deleted == 0 || !tally->missing_parents)
        return true;
    GHashTable *missing = missing_parents(execution, subject, true, error);
    if (!missing)
        return false;
    const char *lost = g_hash_table_find(missing, was_there, tally->missing_parents);
    if (!lost)
        return true;
    fail(error, "%s: delete_missing would delete the parent of a row that stays, with %s; nothing was changed%s",
         target_label(execution->arena, subject->target), lost, examples_text(execution->arena, tally->examples));
    return error_hint(error, "keep the parent in the flow, or mend the rejected or out-of-scope rows that refer to it");
}

bool tally_allows_commit(Execution *execution, const Recipe *recipe, const Tally *tally, GError **error)
{
    return tally_is_within_limit(execution, recipe->subject->target, tally, true, error) &&
           tally_keeps_rows(execution, recipe, tally, error) &&
           tally_keeps_parents(execution, recipe->subject, tally, error);
}

void tally_reconcile(Execution *execution, const Target *target, Tally *tally)
{
    Counts *counts = &tally->counts;
    const char *label = target_label(execution->arena, target);
    int64_t rejected = counts->rejected + tally->unreadable;
    counts->unchanged = MAX(flow_rows(tally) - counts->inserted - counts->updated - rejected, 0);
    step_note(execution->step,
              "%s: %" PRId64 " rows in the flow: %" PRId64 " inserted, %" PRId64 " updated, %" PRId64
              " unchanged, %" PRId64 " rejected; %" PRId64 " deleted",
              label, flow_rows(tally), counts->inserted, counts->updated, counts->unchanged, rejected, counts->deleted);
    /* A copy may have no log, and no datastore under which to list them. */
    if (rejected > 0 && target_is_of_copy(target))
        step_warn(execution->step, "%s: the first rejects are:%s", label,
                  examples_text(execution->arena, tally->examples));
    else if (rejected > 0 && *listing_commands(execution, tally))
        step_warn(execution->step, "see the rejects of %s with %s", label, listing_commands(execution, tally));
    if (tally->violations > 0)
        step_warn(execution->step, "%s: static control found %" PRId64 " violations; see `weir errors %s`", label,
                  tally->violations, label);
}
