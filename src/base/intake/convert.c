/* source_converted(): the values of each batch in the types of their destination. */
#include "base/cell.h"
#include "base/convert/moment.h"
#include "base/convert/number.h"
#include "base/intake/worker.h"

/* How a column's values get from the source's type to the destination's. */
typedef enum { ROUTE_SHARED, ROUTE_SCALED, ROUTE_MOMENT, ROUTE_FROM_TEXT, ROUTE_THROUGH_TEXT } Route;

typedef struct {
    Source source;
    Source *inner;
    const Intake *intake;
    Worker *workers;
    GMutex lock; /* for the callbacks and `rows` */
    int64_t rows;
} Converted;

static Route route_between(Type from, Type to)
{
    bool alike = type_layout(from) == type_layout(to) && from.scale == to.scale;
    if (type_equal(from, to) || (is_textual(to) && (is_textual(from) || from.kind == TYPE_JSON)))
        return ROUTE_SHARED;
    if (type_is_scaled(to) && (type_is_scaled(from) || from.kind == TYPE_BOOLEAN))
        return alike && type_holds(to, from) ? ROUTE_SHARED : ROUTE_SCALED;
    if ((type_is_dated(from) && type_is_dated(to)) || (from.kind == TYPE_TIME && to.kind == TYPE_TIME))
        return alike && to.coarse <= from.coarse ? ROUTE_SHARED : ROUTE_MOMENT;
    return is_textual(from) ? ROUTE_FROM_TEXT : ROUTE_THROUGH_TEXT;
}

static const char *convert_through_text(Worker *worker, Vector *to, const Vector *from, size_t row,
                                        const Spelling *spelling)
{
    Batch *batch = &worker->overlay->batch;
    g_string_truncate(worker->text, 0);
    if (from->type.kind == TYPE_BOOLEAN && type_is_number(to->type))
        g_string_append_c(worker->text, VECTOR_AT(from, bool, row) ? '1' : '0');
    else
        value_append_text(worker->text, from, row);
    Text text = {worker->text->str, worker->text->len};
    if (type_layout(to->type) == LAYOUT_TEXT)
        text = batch_keep(batch, text.data, text.length);
    return value_from_text(batch, to, row, text, spelling);
}

static void convert_column(Worker *worker, guint column, const Vector *from, const Spelling *spelling)
{
    Batch *batch = &worker->overlay->batch;
    Vector *to = &batch->vectors[column];
    Route route = route_between(from->type, to->type);
    if (route == ROUTE_SHARED) {
        overlay_share(worker->overlay, column, from);
        return;
    }
    overlay_copy_nulls(worker->overlay, column, from);
    Layout layout = type_layout(from->type);
    for (size_t row = 0; row < batch->rows; row++) {
        if (route == ROUTE_FROM_TEXT && (row = values_from_plain_text(to, from, row, batch->rows, '.')) == batch->rows)
            break;
        if (vector_is_null(from, row))
            continue;
        const char *why;
        if (route == ROUTE_SCALED)
            why = number_from_scaled(to, row, number_scaled(from, layout, row), from->type.scale, spelling->round);
        else if (route == ROUTE_MOMENT)
            why = moment_from_micros(to, row, moment_micros(from, row), spelling->round);
        else if (route == ROUTE_FROM_TEXT)
            why = value_from_text(batch, to, row, VECTOR_AT(from, Text, row), spelling);
        else
            why = convert_through_text(worker, to, from, row, spelling);
        if (why) {
            vector_set_null(to, row);
            add_fault(worker, row, column, why);
        }
    }
}

static Spelling spelling_of(const Intake *intake, guint column)
{
    return (Spelling){.round = intake->may_round && intake->may_round[column]};
}

static void place_misfits(Worker *worker, const Intake *intake, const GArray *misfits)
{
    for (guint i = 0; misfits && i < misfits->len; i++) {
        const Misfit *misfit = &g_array_index(misfits, Misfit, i);
        Vector *to = overlay_edit(worker->overlay, misfit->column);
        Spelling spelling = spelling_of(intake, misfit->column);
        const char *why = value_from_text(&worker->overlay->batch, to, misfit->row, misfit->text, &spelling);
        if (!why) {
            to->valid[misfit->row / 64] |= UINT64_C(1) << (misfit->row % 64);
            continue;
        }
        if (intake->keeps_misfit && intake->keeps_misfit(intake->columns->pdata[misfit->column], misfit->text)) {
            g_array_append_vals(worker->overlay->batch.misfits, misfit, 1);
            why = FAULT_KEPT;
        }
        add_fault(worker, misfit->row, misfit->column, why);
    }
}

static bool report_batch(Converted *converted, Worker *worker, const Batch *below, GError **error)
{
    const Intake *intake = converted->intake;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&converted->lock);
    EACH(const Reject, reject, below->rejects) {
        converted->rows += !reject->repeats_row;
        if (!intake_report(intake, reject, error))
            return false;
    }
    if (worker->faults->len && !intake_report_faults(worker, intake, below, error))
        return false;
    converted->rows += (int64_t)below->rows;
    if (intake->progress)
        intake->progress(intake->data, converted->rows, source_progress(converted->inner));
    return true;
}

static bool converted_next(Source *source, int number, Batch **batch, GError **error)
{
    Converted *converted = (Converted *)source;
    const Intake *intake = converted->intake;
    Batch *below = NULL;
    *batch = NULL;
    if (g_cancellable_is_cancelled(intake->cancel))
        return fail_cancelled(error);
    if (!converted->inner->next(converted->inner, number, &below, error))
        return false;
    if (!below)
        return true;
    Worker *worker = &converted->workers[number];
    if (!worker->overlay)
        *worker = (Worker){overlay_new(intake->columns), g_array_new(false, false, sizeof(Fault)), g_string_new(NULL)};
    overlay_start(worker->overlay, below);
    g_array_set_size(worker->faults, 0);
    for (guint column = 0; column < below->width; column++) {
        Spelling spelling = spelling_of(intake, column);
        convert_column(worker, column, &below->vectors[column], &spelling);
    }
    place_misfits(worker, intake, below->misfits);
    for (guint column = 0; column < below->width; column++)
        intake_check_column(worker, intake, column, below);
    if (!report_batch(converted, worker, below, error))
        return false;
    *batch = overlay_finish(worker->overlay);
    return true;
}

static double converted_progress(Source *source)
{
    return source_progress(((Converted *)source)->inner);
}

static const char *converted_remarks(Source *source)
{
    return source_remarks(((Converted *)source)->inner);
}

static void converted_free(Source *source)
{
    Converted *converted = (Converted *)source;
    for (int i = 0; i < source->workers; i++) {
        Worker *worker = &converted->workers[i];
        if (!worker->overlay)
            continue;
        overlay_free(worker->overlay);
        g_array_unref(worker->faults);
        g_string_free(worker->text, true);
    }
    g_mutex_clear(&converted->lock);
    g_free(converted->workers);
    g_free(converted);
}

Source *source_converted(Source *source, const Intake *intake)
{
    g_assert(list_length(source->columns) == list_length(intake->columns));
    Converted *converted = g_new0(Converted, 1);
    converted->source = (Source){.columns = intake->columns,
                                 .workers = source->workers,
                                 .next = converted_next,
                                 .progress = converted_progress,
                                 .remarks = converted_remarks,
                                 .free = converted_free};
    converted->inner = source;
    converted->intake = intake;
    converted->workers = g_new0(Worker, source->workers);
    g_mutex_init(&converted->lock);
    return &converted->source;
}
