/* From the faults of a batch to its rejects. */
#include "base/intake/worker.h"

const char FAULT_KEPT[] = "";

/* By cell, and there the fault of a value before the NULL that it left. */
static int compare_faults(const void *a, const void *b)
{
    const Fault *x = a;
    const Fault *y = b;
    if (x->row != y->row)
        return x->row < y->row ? -1 : 1;
    return x->column != y->column ? (int)x->column - (int)y->column : !x->why - !y->why;
}

static const char *keep_valid(Batch *batch, Text text)
{
    g_autofree char *valid = g_utf8_make_valid(text.length ? text.data : "", (gssize)text.length);
    return batch_keep(batch, valid, strlen(valid)).data;
}

/* The faulty rows as the source gave them: for each row of the batch, NULL or an array of texts. */
static const char ***faulty_rows(Worker *worker, const Batch *below)
{
    Batch *batch = &worker->overlay->batch;
    const char ***rows = g_new0(const char **, below->rows);
    for (guint i = 0; i < worker->faults->len; i++) {
        size_t row = g_array_index(worker->faults, Fault, i).row;
        if (rows[row])
            continue;
        rows[row] = batch_alloc(batch, below->width * sizeof(char *));
        for (guint column = 0; column < below->width; column++) {
            rows[row][column] = NULL;
            if (vector_is_null(&below->vectors[column], row))
                continue;
            value_append_text(g_string_truncate(worker->text, 0), &below->vectors[column], row);
            rows[row][column] = keep_valid(batch, (Text){worker->text->str, worker->text->len});
        }
    }
    for (guint i = 0; below->misfits && i < below->misfits->len; i++) {
        const Misfit *misfit = &g_array_index(below->misfits, Misfit, i);
        if (rows[misfit->row])
            rows[misfit->row][misfit->column] = keep_valid(batch, misfit->text);
    }
    return rows;
}

bool intake_report(const Intake *intake, const Reject *reject, GError **error)
{
    if (intake->reject)
        return intake->reject(intake->data, reject, error);
    if (reject->file)
        return fail(error, "%s:%" G_GINT64_FORMAT ": %s", reject->file, reject->line, reject->message);
    return fail(error, "%s", reject->message);
}

bool intake_report_faults(Worker *worker, const Intake *intake, const Batch *below, GError **error)
{
    g_array_sort(worker->faults, compare_faults);
    g_autofree const char ***rows = faulty_rows(worker, below);
    for (guint i = 0; i < worker->faults->len; i++) {
        const Fault *fault = &g_array_index(worker->faults, Fault, i);
        if (fault->why == FAULT_KEPT || (i > 0 && fault[-1].row == fault->row && fault[-1].column == fault->column))
            continue;
        const Column *column = intake->columns->pdata[fault->column];
        g_string_truncate(worker->text, 0);
        if (fault->why)
            misfit_describe(worker->text, column, text_from(rows[fault->row][fault->column]), fault->why);
        else
            g_string_printf(worker->text, "%s cannot be NULL", column->name);
        Reject reject = {.kind = fault->why ? REJECT_TYPE : REJECT_NOT_NULL,
                         .message = worker->text->str,
                         .file = below->file,
                         .line = below->file ? below->lines[fault->row] : 0,
                         .values = rows[fault->row],
                         .column = fault->column,
                         .repeats_row = overlay_is_dropped(worker->overlay, fault->row)};
        if (!intake_report(intake, &reject, error))
            return false;
        overlay_drop(worker->overlay, fault->row);
    }
    return true;
}
