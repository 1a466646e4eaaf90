/* How a restart learns what had committed, even in the instant before the process died. repo/proofs.h has the idea. */
#include "base/secrets.h"
#include "drivers/file/identity.h"
#include "repo/proofs.h"
#include "run/session/state.h"
#include "sql/dialect.h"

#include <inttypes.h>
#include <string.h>

/* The session's marker table on one server. */
typedef struct {
    const Server *server;
    const char *table; /* quoted and qualified */
} Marker;

static const char *server_identity(Arena *arena, const Server *server)
{
    return server->path ? server->path : arena_own(arena, secrets_masked(server->url), g_free);
}

static const char *fill(Arena *arena, const Server *server, const char *fact, const char *first, const char *second)
{
    const Dialect *dialect = server_dialect(server);
    g_autofree char *path = g_strconcat("commit_proof.", fact, NULL);
    return dialect ? dialect_fill(arena, dialect, path, (const char *const[]){first, second, NULL}) : NULL;
}

static GPtrArray *first_column(Connection *connection, Arena *arena, const char *sql, GError **error)
{
    GPtrArray *rows = connection_rows(connection, arena, sql, error);
    EACH(char *const, row, rows)
        rows->pdata[row_index] = row[0] ? row[0] : "";
    return rows;
}

/* Moves what a marker table knows into the repository, and drops it. One that stays is tried again by a later session.
 * It is created first because its session may have died just before it could. */
static void retire_marker(Repository *repository, Connection *connection, const char *table, bool exists)
{
    g_autoptr(Arena) arena = arena_new();
    const Server *server = connection_server(connection);
    if (!exists)
        connection_execute(connection, fill(arena, server, "create", table, NULL), NULL, NULL);
    const GPtrArray *tokens = first_column(connection, arena, fill(arena, server, "read", table, NULL), NULL);
    if (tokens && repository_marker_read(repository, table, tokens, NULL) &&
        connection_execute(connection, fill(arena, server, "drop", table, NULL), NULL, NULL))
        repository_marker_delete(repository, server_identity(arena, server), table, NULL);
}

void session_drop_markers(Session *session)
{
    Runtime *runtime = session->runtime;
    GCancellable *cancel = g_cancellable_is_cancelled(session->cancel.own) ? NULL : session->cancel.own;
    EACH(const Marker, marker, session->markers) {
        Connection *connection = pool_acquire(runtime->pool, marker->server, OPEN_EXISTING, cancel, NULL);
        if (connection)
            retire_marker(runtime->repository, connection, marker->table, true);
        pool_release(runtime->pool, connection, true);
    }
}

static const char *own_marker(Session *session, const Server *server)
{
    EACH(const Marker, marker, session->markers)
        if (server_same(marker->server, server))
            return marker->table;
    return NULL;
}

static const char *marker_name(Step *step, const Schema *schema)
{
    const Dialect *dialect = dialect_of(schema->server, NULL);
    const SessionRecord *session = &step->session->record;
    Schema work = *schema;
    work.name = schema->work_schema ? schema->work_schema : schema->name;
    const char *name =
        fill(step->arena, schema->server, "name",
             arena_printf(step->arena, "%.8s%s_%d", session->guid, session->guid + 28, session->runs), NULL);
    return sql_table_name(step->arena, dialect, &work, name);
}

/* Where the table cannot be made, as without the right to, the load goes on without it. */
bool step_prepare_proof(Step *step, const Schema *schema, GError **error)
{
    Session *session = step->session;
    const Server *server = schema->server;
    if (!session->record.request || !server->technology || fill(step->arena, server, "token", NULL, NULL) ||
        server_has(server, "load.commits_alone"))
        return true;
    Connection *connection = step_connection(step, server, error);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&session->marking);
    if (!connection || own_marker(session, server) || connection_in_transaction(connection))
        return connection != NULL;
    Repository *repository = step_repository(step);
    const char *identity = server_identity(step->arena, server), *table = marker_name(step, schema);
    const GPtrArray *left = repository_markers_left(repository, step->arena, identity, error);
    EACH(const char, old, left)
        retire_marker(repository, connection, old, false);
    if (!left || !repository_marker_add(repository, identity, table, step->session_id, session->record.runs, error))
        return false;
    if (!connection_execute(connection, fill(step->arena, server, "create", table, NULL), NULL, NULL))
        return repository_marker_delete(repository, identity, table, error);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) arena_locker = g_mutex_locker_new(&session->runtime->lock);
    Marker marker = {server, arena_strdup(session->arena, table)};
    list_add(session->markers, ARENA_COPY(session->arena, Marker, &marker));
    return true;
}

static const char *marker_in_use(Session *session, const Server *server)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&session->marking);
    return own_marker(session, server);
}

/* "OLD NEW PATH" */
static const char *file_token(Arena *arena, Connection *connection)
{
    const char *draft = NULL, *path = connection_pending_file(connection, &draft);
    return path ? arena_printf(arena, "%s %s %s", file_identity(arena, path), file_identity(arena, draft), path) : NULL;
}

static const char *file_verdict(Arena *arena, const char *token)
{
    g_auto(GStrv) parts = g_strsplit(token, " ", 3);
    const char *now = file_identity(arena, parts[2]);
    if (strcmp(now, parts[1]) == 0)
        return "committed";
    return strcmp(now, parts[0]) == 0 ? "aborted" : "";
}

static bool mark(Step *step, Proof proof, const Server *server, GError **error)
{
    if (!step->session->record.request)
        return true;
    Connection *connection = step_connection(step, server, error);
    if (!connection)
        return false;
    proof.server = server_identity(step->arena, server);
    proof.marker = marker_in_use(step->session, server);
    const char *ask = fill(step->arena, server, "token", NULL, NULL);
    if (ask) {
        const GPtrArray *token = first_column(connection, step->arena, ask, error);
        if (!token)
            return false;
        proof.token = token->pdata[0];
    } else if (!server->technology) {
        proof.token = file_token(step->arena, connection);
    } else if (proof.marker) {
        proof.token = arena_own(step->arena, g_uuid_string_random(), g_free);
        if (!connection_execute(connection, fill(step->arena, server, "insert", proof.marker, proof.token), NULL,
                                error))
            return false;
    }
    return repository_proof_write(step_repository(step), &proof, error);
}

/* The server's word: "committed", "aborted", or anything else where it cannot tell. */
static const char *ask_server(Step *step, const Proof *proof, const Server *server, GError **error)
{
    enum { POLL_MILLISECONDS = 50 };
    if (!proof->token || strcmp(proof->server, server_identity(step->arena, server)) != 0)
        return "";
    if (!server->technology)
        return file_verdict(step->arena, proof->token);
    Connection *connection = step_connection(step, server, error);
    const char *sql = proof->marker ? fill(step->arena, server, "read", proof->marker, NULL)
                                    : fill(step->arena, server, "status", proof->token, NULL);
    while (connection) {
        GPtrArray *answer = first_column(connection, step->arena, sql, error);
        if (!answer)
            return NULL;
        if (proof->marker)
            return g_ptr_array_find_with_equal_func(answer, proof->token, g_str_equal, NULL) ? "committed" : "aborted";
        if (strcmp(answer->pdata[0], "in progress") != 0)
            return answer->pdata[0];
        if (!cancellable_sleep(step->cancel, POLL_MILLISECONDS, error))
            break;
    }
    return NULL;
}

static bool refuse_doubt(Step *step, const Proof *proof, const Server *server, GError **error)
{
    fail(error, "this step broke off while it committed on %s, and that server cannot tell whether it did",
         server->name);
    if (step->state->record.attempt > 1)
        return false;
    repository_proof_delete(step_repository(step), proof, NULL);
    return error_hint(error, "look at the target; if the rows are not there, restart once more, which loads them");
}

/* As ask_server(), for a proof that has only its session, path and part; one that is not there has aborted. */
static const char *verdict(Step *step, Proof *proof, const Schema *schema, GError **error)
{
    bool found = false;
    if (step->session->record.request &&
        !repository_proof_read(step_repository(step), step->arena, proof, &found, error))
        return NULL;
    /* Preparing retires the marker table of an earlier run, which decides its proofs. */
    if (found && !proof->committed && schema &&
        (!step_prepare_proof(step, schema, error) ||
         !repository_proof_read(step_repository(step), step->arena, proof, &found, error)))
        return NULL;
    if (found && proof->committed)
        return "committed";
    return found && schema ? ask_server(step, proof, schema->server, error) : "aborted";
}

static bool check(Step *step, Proof *proof, const Schema *schema, bool *done, GError **error)
{
    const char *answer = verdict(step, proof, schema, error);
    *done = answer && strcmp(answer, "committed") == 0;
    if (!answer || *done || !schema)
        return answer != NULL;
    return strcmp(answer, "aborted") == 0 || refuse_doubt(step, proof, schema->server, error);
}

static Proof load_proof(Step *step, const Schema *schema, const char *part)
{
    return (Proof){
        .session = step->session_id, .path = step->state->record.path, .part = part ? part : schema->server->name};
}

bool step_applied_before(Step *step, const Schema *schema, const char *part, bool *applied, GError **error)
{
    Proof proof = load_proof(step, schema, part);
    if (!check(step, &proof, schema, applied, error))
        return false;
    if (!*applied)
        return step_prepare_proof(step, schema, error);
    step_note(step, "its load on %s had committed already", schema->server->name);
    /* A retry follows an attempt that has counted these rows. */
    if (step->state->record.attempt == 1)
        counts_add(&step->counts, &proof.counts);
    return true;
}

bool step_mark_applied(Step *step, const Schema *schema, const Counts *counts, GError **error)
{
    Proof proof = load_proof(step, schema, NULL);
    proof.counts = *counts;
    return mark(step, proof, schema->server, error);
}

bool step_mark_change(Step *step, const Schema *schema, const char *part, const char *grows, GError **error)
{
    Proof proof = load_proof(step, schema, part);
    if (grows && step->session->record.request) {
        Connection *connection = step_connection(step, schema->server, error);
        const char *sql = arena_printf(step->arena, "SELECT count(*) FROM %s", grows);
        const GPtrArray *count = connection ? first_column(connection, step->arena, sql, error) : NULL;
        if (!count)
            return false;
        proof.token = arena_printf(step->arena, "(%s) = %s", sql, (const char *)count->pdata[0]);
    }
    return mark(step, proof, schema->server, error);
}

bool step_change_done(Step *step, const Schema *schema, const char *part, const Counts *counts, GError **error)
{
    Proof proof = load_proof(step, schema, part);
    proof.server = server_identity(step->arena, schema->server);
    proof.counts = *counts;
    proof.committed = true;
    return !step->session->record.request || repository_proof_write(step_repository(step), &proof, error);
}

static Proof part_proof(Step *step, const char *part)
{
    return (Proof){
        .session = step->session_id, .path = arena_printf(step->arena, "%s/", step->state->record.path), .part = part};
}

bool step_part_is_done(Step *step, const char *part, const Schema *schema, bool *done, GError **error)
{
    Proof proof = part_proof(step, part);
    *done = false;
    return step->session->record.runs == 1 || check(step, &proof, schema, done, error);
}

bool step_mark_part(Step *step, const char *part, const Schema *schema, GError **error)
{
    return mark(step, part_proof(step, part), schema->server, error);
}

bool step_part_done(Step *step, const char *part, GError **error)
{
    Proof proof = part_proof(step, part);
    proof.committed = true;
    return !step->session->record.request || repository_proof_write(step_repository(step), &proof, error);
}

void step_forget_part(Step *step, const char *part)
{
    Proof proof = part_proof(step, part);
    if (step->session->record.request)
        repository_proof_delete(step_repository(step), &proof, NULL);
}

/* A receipt begins with its session's number. */
static Proof receipt_proof(Step *step, const char *receipt, const Schema *schema)
{
    return (Proof){.session = g_ascii_strtoll(receipt, NULL, 10),
                   .path = arena_printf(step->arena, RECEIPT_PATH "%s", receipt),
                   .part = server_identity(step->arena, schema->server)};
}

bool step_begin_receipt(Step *step, const Schema *schema, GError **error)
{
    if (!step->receipt)
        step->receipt =
            arena_printf(step->arena, "%" PRId64 "-%08x%08x", step->session_id, g_random_int(), g_random_int());
    return step_prepare_proof(step, schema, error);
}

bool step_mark_receipt(Step *step, const Schema *schema, GError **error)
{
    return !step->receipt || mark(step, receipt_proof(step, step->receipt, schema), schema->server, error);
}

bool step_has_receipt(Step *step, const char *receipt, const Schema *schema, bool *committed, GError **error)
{
    Proof proof = receipt_proof(step, receipt, schema);
    bool is_still_open = proof.session == step->session_id && step_holds_for_session(step, schema->server);
    const char *answer = is_still_open ? "" : verdict(step, &proof, schema, error);
    *committed = answer && strcmp(answer, "committed") == 0;
    return answer != NULL;
}
