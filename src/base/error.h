/* Errors as users read them: "file:line:column: cause", then "  hint: what to do". The functions that set one return
 * false, so that a caller can `return fail(error, ...)`. Secrets (secrets.h) are masked in every message. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Lines and columns count from 1; 0 is unknown. `file` is relative to the project, or NULL. */
typedef struct {
    const char *file;
    int line;
    int column;
} Place;

#define NOWHERE ((Place){0})

#define WEIR_ERROR (error_domain())
GQuark error_domain(void);

typedef enum {
    ERROR_FAILED,    /* the work failed: exit status 1, as for errors of any other domain */
    ERROR_INVALID,   /* the call or the project is wrong: exit status 2 */
    ERROR_CANCELLED, /* stopped on request */
    ERROR_ABSENT,    /* as ERROR_FAILED: a file is there, but not the table that was asked for in it */
} ErrorCode;

bool fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* ERROR_INVALID, at `place` unless that is NOWHERE. */
bool fail_at(GError **error, Place place, const char *format, ...) G_GNUC_PRINTF(3, 4);
bool fail_cancelled(GError **error);

/* These add to an error that is set. */
bool error_hint(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool error_locate(GError **error, Place place);
/* Hints at the name in `known` (strings) that is nearest to `name`, or lists them where none is near. */
bool error_suggest(GError **error, const char *name, const GPtrArray *known);

/* A list of GError, for stages that report every mistake and not only the first. */
typedef GPtrArray Problems;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Problems, g_ptr_array_unref)

Problems *problems_new(void);
/* Takes *error, if it is set, and clears it. A message that is listed already is dropped. */
void problems_take(Problems *problems, GError **error);
/* Adds an error as fail_at() makes it, and returns false. `hint` may be NULL. */
bool problem_at(Problems *problems, Place place, const char *hint, const char *format, ...) G_GNUC_PRINTF(4, 5);
/* The same for a `name` that is not among `known`, with the hint of error_suggest(). */
bool problem_unknown(Problems *problems, Place place, const char *name, const GPtrArray *known, const char *format, ...)
    G_GNUC_PRINTF(5, 6);
/* True if there are none; else sets one error that holds all their messages. */
bool problems_check(const Problems *problems, GError **error);
