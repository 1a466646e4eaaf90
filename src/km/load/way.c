#include "km/load/way.h"

#include "base/names.h"
#include "flow/datastore.h"
#include "km/load/atomic.h"
#include "km/load/checks.h"
#include "km/load/fragments.h"
#include "km/load/history.h"

/* Whether the table refers to the target, itself or through its parents. `seen` holds their names. */
static bool hangs_on_target(const Subject *subject, const Schema *schema, const Table *table, GHashTable *seen)
{
    const Target *target = subject->target;
    Catalog *catalog = subject->compiler->catalog;
    EACH(const Reference, reference, table ? table->references : NULL) {
        if (reference_leads_to(reference, false, schema, target->schema, target->table->name))
            return true;
        Schema *other = ARENA_COPY(subject->arena, Schema, schema);
        other->name = reference->to_schema ? reference->to_schema : schema->name;
        char *name = (char *)arena_printf(subject->arena, "%s.%s", other->name ? other->name : "", reference->to_table);
        const Table *parent = NULL;
        if (g_hash_table_add(seen, name) && catalog->table(catalog, other, reference->to_table, NULL, &parent, NULL) &&
            hangs_on_target(subject, other, parent, seen))
            return true;
    }
    return false;
}

/* Emptying the target takes rows from the flow if it reads them, and may if a delete cascades to its sources. */
static bool emptying_changes_flow(const Subject *subject, const Load *load)
{
    if (!subject->empties || subject->mirror_table)
        return false;
    if (load->reads_itself)
        return true;
    GHashTable *seen = arena_map(subject->arena, g_str_hash, g_str_equal);
    EACH(const QuerySource, source, subject->crosses ? NULL : subject->query->sources)
        if (server_same(source->schema->server, subject->schema->server) &&
            hangs_on_target(subject, source->schema, source->table, seen))
            return true;
    return false;
}

static bool can_stream(const Subject *subject)
{
    EACH(const Field, field, subject->held)
        if (!field->mapped->insert)
            return false;
    return subject->held->len >= list_length(subject->target->columns);
}

static bool needs_flow_table(const Setting *setting, const Recipe *recipe, const Module *checker, const Load *load)
{
    const Subject *subject = recipe->subject;
    const Module *module = recipe->rendering.module;
    bool appends = names_find(module->integrations, "append") >= 0;
    if (subject_is_atomic(subject) && atomic_needs_flow_table(subject))
        return true;
    if (setting->keep || subject->recycles || key_is_respelled(subject) ||
        (subject->target->delete_missing && !appends) || emptying_changes_flow(subject, load))
        return true;
    if (!module_is_all_built_in(module) || !module_is_all_built_in(checker))
        return subject->checks_rules || subject->checks->len > 0 || !appends;
    if (subject->crosses && !can_stream(subject))
        return true;
    if (appends)
        return subject->never_inserts && (subject->crosses || subject->checks->len > 0);
    /* A merge counts the flow in a pass of its own. */
    return !subject->changes_only || subject->crosses || !subject->query->table || history_is_timed(recipe);
}

/* Whether the flow is a scan of one table, which gives the same rows a second time. A snapshot that must be asked for
 * would be that of the whole transaction, so it is taken only where that holds nothing else. */
static bool can_read_twice(const Setting *setting, const Recipe *recipe, const Load *load)
{
    const Subject *subject = recipe->subject;
    const Query *query = subject->query;
    if (subject->crosses || subject->mirror_table || !query->table || list_length(load->needs) > 0 ||
        list_length(query->sources) != 1)
        return false;
    const QuerySource *source = query->sources->pdata[0];
    bool shares_snapshot = dialect_text(subject->dialect, "load.statements.hold_snapshot") &&
                           (setting->several_loads || !options_flag(recipe->options, "COMMIT"));
    return source->table->is_transactional && !source->journalized && !shares_snapshot;
}

/* Where no reject is allowed, a broken rule is rare: the load is tried as if there were none, and is checked only if
 * that fails. Else the good rows still need no work table, if each row tells its own verdict. */
void way_choose(const Setting *setting, const Recipe *recipe, const Module *checker, const Load *load)
{
    Subject *subject = recipe->subject;
    const MaxErrors *allowed = &subject->target->max_errors;
    subject->staged = needs_flow_table(setting, recipe, checker, load);
    if (subject->staged || subject->checks->len == 0 || (subject->crosses && checks_are_streamed(subject)))
        return;
    bool may_try = !setting->careful && dialect_text(subject->dialect, "load.refuse_if");
    subject->hopeful = may_try && allowed->count == 0 && allowed->share <= 0 && checks_can_wait(subject);
    subject->sifted = may_try && !subject->hopeful && checks_can_sift(subject) && can_read_twice(setting, recipe, load);
    subject->staged = !subject->hopeful && !subject->sifted;
    if (subject->hopeful)
        checks_leave_to_server(subject);
}
