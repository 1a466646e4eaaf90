/* SQL functions written in C, which the in-process engines (DuckDB, SQLite) register on every connection. They give
 * what those engines lack: decimals of any width, masks, Unicode letter case, errors in place of infinities.
 * technologies/in_process/ calls them. All are deterministic, and give NULL, without being run, for a NULL argument. */
#pragma once

#include "base/batch.h"

enum { ROUTINE_MAX_ARITY = 4 };

/* Arguments, result, and what a routine remembers between rows (a compiled mask, say). Keep one for each routine, for
 * as many rows as is handy, such as a chunk or a connection; one thread uses it at a time. */
typedef struct {
    Text texts[ROUTINE_MAX_ARITY];     /* in: for a routine on text */
    double numbers[ROUTINE_MAX_ARITY]; /* in: for a routine on doubles */
    GString *text;                     /* out: emptied by routine_run() */
    double number;                     /* out */
    bool is_null;                      /* out */
    struct RoutineMemory *memory;
} RoutineCall;

typedef struct {
    const char *name;
    int arity;
    bool on_doubles; /* every argument and the result are DOUBLE; otherwise all are text */
    bool (*run)(RoutineCall *call, GError **error);
} Routine;

/* Ends with a NULL name. */
extern const Routine sql_routines[];

RoutineCall *routine_call_new(void);
void routine_call_free(RoutineCall *call);
/* False fails the statement with the error's message. */
bool routine_run(const Routine *routine, RoutineCall *call, GError **error);
