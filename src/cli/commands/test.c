#include "cli/output.h"
#include "run/trial/trial.h"

#include <stdio.h>

static void print_indented(const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        if (**line)
            printf("        %s\n", *line);
}

static bool passes(const Call *call, const char *name, Problems *problems)
{
    GString *differences = arena_string(call->arena);
    GError *error = NULL;
    bool ran = trial_run(project_folder(call->project), call->context, name, call->cancel, differences, &error);
    printf("%-8s%s\n", !ran ? "error" : differences->len ? "FAILED" : "passed", name);
    print_indented(differences->str);
    fflush(stdout);
    problems_take(problems, &error);
    return ran && !differences->len;
}

static bool run(Call *call, GError **error)
{
    Project *project = call_project(call, error);
    if (!project)
        return false;
    const GPtrArray *names = call->arguments->len ? call->arguments : project_document_names(project, DOCUMENT_TEST);
    if (!names->len) {
        fail_at(error, NOWHERE, "there are no tests in tests/");
        return error_hint(error, "`weir init` writes a project that has one");
    }
    g_autoptr(Problems) problems = problems_new();
    guint passed = 0;
    EACH(const char, name, names) {
        if (g_cancellable_is_cancelled(call->cancel))
            return fail_cancelled(error);
        passed += passes(call, name, problems);
    }
    printf("%u of %u passed\n", passed, names->len);
    return problems_check(problems, error) && passed == names->len;
}

const Command command_test = {
    .usage = "[NAME...]",
    .summary = "Run the project's tests on made-up rows; touches no real server",
    .details = "A file in tests/ gives rows for one or several loads, and the rows and rejects that it expects.\n"
               "The embedded engine stands in for every database.",
    .example = "weir test\nweir test sales_add_up",
    .max_arguments = ANY_NUMBER,
    .run = run,
};
