/* Linked into weir_faulty, around the calls that reach a server. WEIR_FAIL_AT=N makes the Nth of them fail without
 * being sent; WEIR_KILL_AT=N kills the process as soon as the Nth is done. Either says so on standard error. */
#include "drivers/connection.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static bool is_at(const char *variable, int number)
{
    const char *value = getenv(variable);
    if (!value || strtol(value, NULL, 10) != number)
        return false;
    (void)fprintf(stderr, "fault injected at operation %d\n", number);
    return true;
}

static int next_operation(GError **error)
{
    static int count;
    int number = g_atomic_int_add(&count, 1) + 1;
    return is_at("WEIR_FAIL_AT", number) ? fail(error, "the server is out of luck") : number;
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses): the linker's names
#define WRAP(Result, name, parameters, arguments)                                                                      \
    Result __real_##name parameters;                                                                                   \
    Result __wrap_##name parameters;                                                                                   \
    Result __wrap_##name parameters                                                                                    \
    {                                                                                                                  \
        int number = next_operation(error);                                                                            \
        Result result = number ? __real_##name arguments : (Result)0;                                                  \
        if (number && is_at("WEIR_KILL_AT", number))                                                                   \
            (void)raise(SIGKILL);                                                                                      \
        return result;                                                                                                 \
    }

WRAP(bool, connection_begin, (Connection * connection, GError **error), (connection, error))
WRAP(bool, connection_commit, (Connection * connection, GError **error), (connection, error))
WRAP(bool, connection_execute, (Connection * connection, const char *sql, int64_t *rows, GError **error),
     (connection, sql, rows, error))
WRAP(Source *, connection_query, (Connection * connection, const QueryRequest *request, GError **error),
     (connection, request, error))
WRAP(bool, connection_load,
     (Connection * connection, const LoadRequest *request, Source *source, int64_t *rows, GError **error),
     (connection, request, source, rows, error))
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses)
