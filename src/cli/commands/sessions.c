#include "repo/sessions.h"

#include "cli/logs.h"
#include "cli/output.h"
#include "km/moment.h"
#include "project/duration.h"

#include <inttypes.h>

enum { DEFAULT_LIMIT = 50 };

static int limit = DEFAULT_LIMIT;
static gboolean all, purge;
static char *status, *older_than;

static void print_session(Printer *printer, const SessionRecord *session)
{
    g_autoptr(Arena) arena = arena_new();
    int64_t end = session->status == STATUS_RUNNING ? g_get_real_time() : session->ended;
    const Counts *counts = &session->counts;
    printer_row(printer, (const char *const[]){
                             output_number(arena, session->id),
                             session->name,
                             status_name(session->status),
                             session->context,
                             moment_text(arena, session->began),
                             end ? arena_printf(arena, "%.2f", (double)(end - session->began) / G_USEC_PER_SEC) : NULL,
                             output_number(arena, counts->inserted),
                             output_number(arena, counts->updated),
                             output_number(arena, counts->deleted),
                             output_number(arena, counts->rejected),
                             session->version,
                             session->parent ? output_number(arena, session->parent) : NULL,
                         });
}

static bool read_filter(const Call *call, SessionFilter *filter, GError **error)
{
    static const char *const statuses[] = {"queued", "running", "done", "warning", "error", "skipped", NULL};
    int64_t age = 0;
    if (status && !g_strv_contains(statuses, status))
        return fail_at(error, NOWHERE, "--status is queued, running, done, warning, error or skipped");
    if (older_than && !duration_parse(older_than, &age))
        return fail_at(error, NOWHERE, "--older-than is a length of time, such as 30d or 12h");
    if (limit < 1)
        return fail_at(error, NOWHERE, "--limit is at least 1");
    if (purge && !older_than && !all)
        return fail_at(error, NOWHERE, "--purge needs --older-than, or --all");
    *filter = (SessionFilter){.name = call_word(call, 0),
                              .context = call->context,
                              .status = status,
                              .until = older_than ? g_get_real_time() - age * 1000 : 0,
                              .limit = all || purge ? 0 : limit};
    return true;
}

static bool run(Call *call, GError **error)
{
    SessionFilter filter;
    g_autoptr(Repository) repository = read_filter(call, &filter, error) ? log_open(call, false, error) : NULL;
    const GPtrArray *sessions = repository ? repository_sessions(repository, call->arena, &filter, error) : NULL;
    int64_t purged = 0;
    if (!sessions || (purge && !repository_purge(repository, sessions, &purged, error)))
        return false;
    if (purge) {
        output_message("Purged %" PRId64 " session%s", purged, purged == 1 ? "" : "s");
        return true;
    }
    static const char *const columns[] = {"id bigint",
                                          "name",
                                          "status",
                                          "context",
                                          "began",
                                          "seconds double",
                                          "inserted bigint",
                                          "updated bigint",
                                          "deleted bigint",
                                          "rejected bigint",
                                          "version",
                                          "parent bigint",
                                          NULL};
    g_autoptr(Printer) printer = printer_new(call->format, output_columns(call->arena, columns));
    EACH(const SessionRecord, session, sessions)
        print_session(printer, session);
    return true;
}

const Command command_sessions = {
    .usage = "[NAME]",
    .summary = "List the latest sessions, or purge old ones",
    .details = "In NAME, * stands for any text. Times are in UTC.",
    .example = "weir sessions\nweir sessions 'load_*' --status error\nweir sessions --purge --older-than 90d",
    .max_arguments = 1,
    .options =
        (const GOptionEntry[]){
            {"limit", 0, 0, G_OPTION_ARG_INT, &limit, "How many to list (default: 50)", "N"},
            {"all", 0, 0, G_OPTION_ARG_NONE, &all, "All of them", NULL},
            {"status", 0, 0, G_OPTION_ARG_STRING, &status, "Only those with this status", "STATUS"},
            {"older-than", 0, 0, G_OPTION_ARG_STRING, &older_than, "Only those that began that long ago", "30d"},
            {"purge", 0, 0, G_OPTION_ARG_NONE, &purge, "Delete them, but for those that are running", NULL},
            {0},
        },
    .prints_rows = true,
    .run = run,
};
