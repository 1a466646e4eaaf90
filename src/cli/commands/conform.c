#include "run/conform/conform.h"
#include "base/names.h"
#include "cli/output.h"
#include "project/server.h"

#include <stdio.h>
#include <string.h>

static char *schema, *catalog, *skipped;
static gboolean lists;

typedef struct {
    Printer *printer; /* NULL for a terminal, which gets each line as its check ends */
    int tally[OUTCOME_COUNT];
} Report;

static void print_line(const char *check, Outcome outcome, const char *detail)
{
    g_auto(GStrv) lines = g_strsplit(detail ? detail : "", "\n", -1);
    bool is_fault = outcome == OUTCOME_FAILED || outcome == OUTCOME_WRONG;
    g_autofree char *word = is_fault ? g_ascii_strup(outcome_name(outcome), -1) : g_strdup(outcome_name(outcome));
    printf(detail && !is_fault ? "%-9s%-34s%s\n" : "%-9s%s\n", word, check, detail);
    for (char **line = lines; is_fault && *line; line++)
        printf("         %s\n", *line);
    fflush(stdout);
}

static void report_check(void *data, const char *check, Outcome outcome, const char *detail, double seconds)
{
    Report *report = data;
    report->tally[outcome]++;
    g_autofree char *elapsed = g_strdup_printf("%.0f", seconds * 1000);
    if (report->printer)
        printer_row(report->printer, (const char *[]){check, outcome_name(outcome), elapsed, detail});
    else
        print_line(check, outcome, detail);
}

static const Server *named_server(Call *call, const char *name, GError **error)
{
    if (!url_has_scheme(name))
        return call_project(call, error) ? project_server(call->project, name, NOWHERE, error) : NULL;
    return server_from_url(call->arena, arena_strndup(call->arena, name, strcspn(name, ":")), name, call->folder,
                           error);
}

static bool run(Call *call, GError **error)
{
    if (!lists && !call->arguments->len) {
        fail_at(error, NOWHERE, "name the server to check");
        return error_hint(error, "give its name in weir.yaml, or its URL");
    }
    GPtrArray *only = arena_list_copy(call->arena, call->arguments);
    if (!lists)
        g_ptr_array_remove_index(only, 0);
    g_auto(GStrv) except = g_strsplit(skipped ? skipped : "", ",", -1);
    const GPtrArray *checks = conform_select(call->arena, only, names_from(call->arena, (const char **)except), error);
    if (!checks || lists) {
        EACH(const char, name, checks)
            printf("%s\n", name);
        return checks != NULL;
    }
    const Server *server = named_server(call, call_word(call, 0), error);
    if (!server)
        return false;

    const char *const columns[] = {"check", "outcome", "milliseconds bigint", "detail", NULL};
    Report report = {
        call->format == ROWS_TABLE ? NULL : printer_new(call->format, output_columns(call->arena, columns)), {0}};
    bool ran = conform_run(&(Conformance){server, catalog, schema, checks, call->cancel, report_check, &report}, error);
    g_clear_pointer(&report.printer, printer_end);
    const int *tally = report.tally;
    if (ran)
        output_message("%d work, %d refused, %d skipped, %d failed, %d wrong", tally[OUTCOME_WORKS],
                       tally[OUTCOME_REFUSED], tally[OUTCOME_SKIPPED], tally[OUTCOME_FAILED], tally[OUTCOME_WRONG]);
    return ran && !tally[OUTCOME_FAILED] && !tally[OUTCOME_WRONG];
}

const Command command_conform = {
    .usage = "SERVER [CHECK...]",
    .summary = "Run the conformance suite on a server, and report what works",
    .details =
        "SERVER is a name in weir.yaml, or a URL. The checks run in a new schema, which is dropped afterwards.\n"
        "A CHECK is a group, or a name in which * stands for any text. It exits with 1 where one fails or is wrong.",
    .example = "weir conform crm\nweir conform crm types 'loads/incr*'\nweir conform erp --schema SCRATCH\n"
               "weir conform --list",
    .max_arguments = ANY_NUMBER,
    .options =
        (const GOptionEntry[]){
            {"schema", 0, 0, G_OPTION_ARG_STRING, &schema, "Use this empty schema, and make none", "NAME"},
            {"catalog", 0, 0, G_OPTION_ARG_STRING, &catalog, "The database or catalog of the schema", "NAME"},
            {"skip", 0, 0, G_OPTION_ARG_STRING, &skipped, "Leave these checks out", "CHECK,..."},
            {"list", 0, 0, G_OPTION_ARG_NONE, &lists, "List the checks, and run none", NULL},
            {0},
        },
    .prints_rows = true,
    .run = run,
};
