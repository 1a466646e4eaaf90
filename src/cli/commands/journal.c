#include "run/journal/journal.h"

#include "base/names.h"
#include "cli/output.h"
#include "flow/datastore.h"
#include "run/dry_run.h"

#include <inttypes.h>

static char *subscriber;
static gboolean with_rows, consume;

static const char *logical_of(Call *call)
{
    const char *logical = call_word(call, 1);
    const char *name = NULL;
    datastore_name_parts(call->arena, logical, &logical, &name);
    return logical;
}

static bool start(Call *call, Journal *journal, GError **error)
{
    if (!journal_start(journal, error))
        return false;
    const JournalStatus *status = journal_status(journal, error);
    if (status)
        output_message("the journal of %s is started%s", call_word(call, 1),
                       status->subscribers->len ? "" : ", and captures nothing until it has a subscriber");
    return status != NULL;
}

static bool stop(Call *call, Journal *journal, GError **error)
{
    if (!journal_stop(journal, error))
        return false;
    output_message("the journal of %s is removed", call_word(call, 1));
    return true;
}

static bool subscribe(Call *call, Journal *journal, GError **error)
{
    return journal_subscribe(journal, call_word(call, 2), error);
}

static bool unsubscribe(Call *call, Journal *journal, GError **error)
{
    return journal_unsubscribe(journal, call_word(call, 2), error);
}

static bool show(Call *call, Journal *journal, GError **error)
{
    const char *logical = NULL;
    ChangeRequest request = {.subscriber = subscriber, .keys_only = !with_rows};
    if (!datastore_name_parts(call->arena, call_word(call, 1), &logical, &request.datastore))
        return fail_at(error, NOWHERE, "name a datastore, as %s.TABLE", call_word(call, 1));
    const GPtrArray *modelled = project_model(call->project, logical)->journal->subscribers;
    if (!subscriber && modelled->len != 1)
        return fail_at(error, NOWHERE, "say whose changes to show, with --subscriber NAME");
    request.subscriber = subscriber ? subscriber : modelled->pdata[0];
    Source *changes = journal_changes(journal, &request, error);
    bool shown = changes && output_source(call, changes, error);
    g_clear_pointer(&changes, source_free);
    return shown && (!consume || (output_flush(error) && journal_consume(journal, &request, error)));
}

static bool status(Call *call, Journal *journal, GError **error)
{
    static const char *const names[] = {"subscriber", "datastore", "pending bigint",   "lag_seconds bigint",
                                        "next_load",  "mapping",   "log_bytes bigint", NULL};
    Arena *arena = call->arena;
    const JournalStatus *found = journal_status(journal, error);
    if (!found)
        return false;
    g_autoptr(Printer) printer = printer_new(call->format, output_columns(arena, names));
    EACH(const SubscriberStatus, each, found->subscribers) {
        const char *values[] = {each->subscriber,
                                each->datastore,
                                output_number(arena, each->pending),
                                output_number(arena, each->lag_seconds),
                                each->locked                ? "locked"
                                : each->whole || each->owed ? "whole"
                                                            : "changes",
                                each->reader,
                                found->log_bytes < 0 ? NULL : output_number(arena, found->log_bytes)};
        if (!subscriber || name_equal(subscriber, each->subscriber))
            printer_row(printer, values);
    }
    return true;
}

static const struct {
    const char *name;
    const char *operands;
    guint words;
    bool (*run)(Call *call, Journal *journal, GError **error);
} ACTIONS[] = {
    {"start", "SCHEMA", 2, start},
    {"stop", "SCHEMA", 2, stop},
    {"subscribe", "SCHEMA NAME", 3, subscribe},
    {"unsubscribe", "SCHEMA NAME", 3, unsubscribe},
    {"show", "DATASTORE --subscriber NAME", 2, show},
    {"status", "SCHEMA", 2, status},
};

static bool run(Call *call, GError **error)
{
    GPtrArray *known = arena_list(call->arena);
    for (size_t i = 0; i < G_N_ELEMENTS(ACTIONS); i++)
        list_add(known, ACTIONS[i].name);
    int chosen = names_find(known, call_word(call, 0));
    if (chosen < 0) {
        fail_at(error, NOWHERE, "a journal cannot %s", call_word(call, 0));
        return error_suggest(error, call_word(call, 0), known);
    }
    if (call->arguments->len != ACTIONS[chosen].words)
        return fail_at(error, NOWHERE, "write: weir journal %s %s", ACTIONS[chosen].name, ACTIONS[chosen].operands);
    g_autoptr(DryRun) setting =
        call_project(call, error) ? dry_run_new(call->project, call->context, NULL, false, call->cancel, error) : NULL;
    const char *logical = ACTIONS[chosen].run == show ? logical_of(call) : call_word(call, 1);
    g_autoptr(Journal) journal =
        setting ? journal_open(&setting->compiler, setting->pool, logical, call->cancel, error) : NULL;
    return journal && ACTIONS[chosen].run(call, journal, error);
}

const Command command_journal = {
    .usage = "start|stop|status SCHEMA | subscribe|unsubscribe SCHEMA NAME | show DATASTORE",
    .summary = "Capture the changes of a schema's tables, and see what is pending",
    .details = "The schema's model says under `journal` which tables, and how. `start` may be repeated, and makes\n"
               "the server match the model; `stop` removes all that it made, with the pending changes.",
    .example = "weir journal start src\nweir journal show src.orders --subscriber dw\nweir journal status src",
    .min_arguments = 1,
    .max_arguments = 3,
    .options =
        (const GOptionEntry[]){
            {"subscriber", 0, 0, G_OPTION_ARG_STRING, &subscriber, "Whose changes to show", "NAME"},
            {"rows", 0, 0, G_OPTION_ARG_NONE, &with_rows, "Show all columns, and not the key alone", NULL},
            {"consume", 0, 0, G_OPTION_ARG_NONE, &consume, "Consume the changes once they are shown", NULL},
            {0},
        },
    .prints_rows = true,
    .run = run,
};
