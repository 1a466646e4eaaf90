#include "base/names.h"
#include "cli/output.h"
#include "run/mapping.h"
#include "run/session.h"

enum { DEFAULT_ROWS = 20 };

static gint64 most_rows = DEFAULT_ROWS;
static char **variables;

typedef struct {
    Source source;
    Source *whole;
    size_t rows_left;
} FirstRows;

static void cut_batch(Batch *batch, size_t rows)
{
    batch->rows = rows;
    for (guint i = batch->misfits->len; i-- > 0;) {
        if (g_array_index(batch->misfits, Misfit, i).row >= rows)
            g_array_remove_index_fast(batch->misfits, i);
    }
}

static bool next_rows(Source *source, int worker, Batch **batch, GError **error)
{
    FirstRows *first = (FirstRows *)source;
    *batch = NULL;
    if (!first->rows_left)
        return true;
    if (!first->whole->next(first->whole, worker, batch, error))
        return false;
    if (!*batch)
        return true;
    cut_batch(*batch, MIN((*batch)->rows, first->rows_left));
    first->rows_left -= (*batch)->rows;
    if ((*batch)->rejects->len)
        output_message("%u unreadable rows are left out", (*batch)->rejects->len);
    g_ptr_array_set_size((*batch)->rejects, 0);
    return true;
}

static bool print_first_rows(void *call, Source *whole, GError **error)
{
    FirstRows first = {{.columns = whole->columns, .workers = 1, .next = next_rows}, whole, (size_t)most_rows};
    return output_source(call, &first.source, error);
}

static bool preview(Step *step, void *data, GError **error)
{
    Call *call = data;
    const Document *mapping = project_document(call->project, DOCUMENT_MAPPING, call_word(call, 0), NOWHERE, error);
    return mapping && mapping_preview(step, mapping, call_word(call, 1), print_first_rows, call, error);
}

static bool run(Call *call, GError **error)
{
    if (most_rows < 1)
        return fail_at(error, NOWHERE, "--rows must be at least 1");
    if (!call_project(call, error))
        return false;
    SessionOptions options = {.project = call->project,
                              .context = call->context,
                              .cancel = call->cancel,
                              .variables = variables ? names_from(call->arena, (const char *const *)variables) : NULL};
    Summary summary;
    return session_run_work(&options, arena_printf(call->arena, "preview %s", call_word(call, 0)), preview, call,
                            &summary, error);
}

const Command command_preview = {
    .usage = "MAPPING COMPONENT",
    .summary = "Show the first rows at any point of a mapping",
    .details = "For a target, it shows the rows that would go in. It changes no target, so a component that reads\n"
               "one sees the table as it is now.",
    .example = "weir preview load_orders paid\nweir preview load_orders by_size.large --rows 100",
    .min_arguments = 2,
    .max_arguments = 2,
    .options =
        (const GOptionEntry[]){
            {"rows", 0, 0, G_OPTION_ARG_INT64, &most_rows, "How many (default 20)", "N"},
            {"var", 0, 0, G_OPTION_ARG_STRING_ARRAY, &variables, "A variable's value", "NAME=VALUE"},
            {0},
        },
    .prints_rows = true,
    .run = run,
};
