/* Packages: steps with branches, loops and failure handlers. */
#pragma once

#include "project/project.h"

typedef enum {
    STEP_RUN,
    STEP_PARALLEL,
    STEP_TOOL,
    STEP_DECLARE,
    STEP_SET,
    STEP_INCREMENT,
    STEP_REFRESH,
    STEP_EVALUATE,
    STEP_CHECK,
    STEP_REVERSE,
    STEP_JOURNAL,
    STEP_FAIL,
} StepKind;

/* As files spell it: "run". */
const char *step_kind_name(StepKind kind);

typedef struct PackageStep {
    const char *name;
    StepKind kind;
    const Node *subject; /* what stands behind the key of its kind; a scalar, except for `parallel` */
    const Node *detail;  /* `options`, `parameters`, `value`, `by` or `pattern`; may be NULL */
    GPtrArray *branches; /* parallel: of PackageStep */
    int jobs;            /* parallel: the most at once */
    bool deletes;        /* check */

    /* Each is NULL for the end. `next` follows a success, or a condition that is true. */
    const struct PackageStep *next, *on_false, *on_failure;
    bool on_main_line; /* the package can come here without having failed */

    int retries;
    int64_t retry_delay, timeout; /* in milliseconds; 0 for none */
    bool optional;
    const Node *node;
} PackageStep;

typedef struct {
    const PackageStep *first;
    const PackageStep *handler; /* the package's `on_failure`, or NULL */
    GPtrArray *steps;           /* every PackageStep, with those of `parallel` and `on_failure` */
} Package;

/* All its mistakes come in one error. */
const Package *package_read(Arena *arena, Project *project, const Document *document, GError **error);
