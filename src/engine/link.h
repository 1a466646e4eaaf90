/* What the files that implement engine.h share. */
#pragma once

#include "engine/instance.h"

struct Engine {
    Instance *instance;
    duckdb_connection connection;
    char *label;
    GCancellable *cancel;
    gulong cancel_handler;
    int running;     /* atomic: between engine_enter() and engine_leave() */
    bool has_failed; /* a statement has, since the last commit */
};

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(duckdb_result, duckdb_destroy_result)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(duckdb_logical_type, duckdb_destroy_logical_type)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(duckdb_value, duckdb_destroy_value)

/* Around each call that starts a statement, so that no cancel is missed. After false, do not leave. */
bool engine_enter(Engine *engine, GError **error);
void engine_leave(Engine *engine);

/* Sets the error for a message of DuckDB's, and returns false. */
bool engine_fail(Engine *engine, const char *message, GError **error);
