/* Private to this folder: one worker's batch on its way through the gate. It is converted (convert.c) and checked
 * (limits.c), and what is wrong with it is noted as faults, which then become rejects (rejects.c). */
#pragma once

#include "base/convert.h"
#include "base/convert/overlay.h"
#include "base/intake.h"

typedef struct {
    size_t row;
    guint column;
    const char *why; /* NULL: the value is missing; FAULT_KEPT: no fault, but a misfit that stands in for the NULL */
} Fault;

extern const char FAULT_KEPT[];

typedef struct {
    Overlay *overlay;
    GArray *faults;
    GString *text;
} Worker;

static inline bool is_textual(Type type)
{
    return type.kind == TYPE_TEXT || type.kind == TYPE_UNKNOWN;
}

static inline void add_fault(Worker *worker, size_t row, guint column, const char *why)
{
    Fault fault = {row, column, why};
    g_array_append_val(worker->faults, fault);
}

/* Notes the converted values of a column that its destination cannot store. `below` is the source's batch. */
void intake_check_column(Worker *worker, const Intake *intake, guint index, const Batch *below);

/* Hands a reject to Intake.reject, or fails with it where there is none. */
bool intake_report(const Intake *intake, const Reject *reject, GError **error);
/* Reports each fault, and drops its row. */
bool intake_report_faults(Worker *worker, const Intake *intake, const Batch *below, GError **error);
