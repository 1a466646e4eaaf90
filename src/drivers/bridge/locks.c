/* Named locks: the server's own where its technology knows how to take them, else among this machine's processes,
 * and then by a lease among machines. */
#include "drivers/bridge/bridge.h"

#include "base/digest.h"
#include "drivers/file/lock.h"
#include "engine/patience.h"

#include <string.h>

/* Every process sees this folder, and a lock puts nothing into it. */
#define COMMON_FOLDER "/"

/* The first two blanks are those of Weir's own drivers, so that a session of either kind respects the other's locks. */
static const char *lock_statement(Arena *arena, const Dialect *dialect, const char *path, const Schema *schema,
                                  const char *name)
{
    const char *blanks[] = {
        arena_printf(arena, "%" G_GINT64_FORMAT, digest_number(name)), digest_in(arena, name, 48),
        schema && schema->catalog ? arena_printf(arena, "%s.", sql_identifier(arena, dialect, schema->catalog)) : "",
        NULL};
    return dialect_fill(arena, dialect, path, blanks);
}

static bool try_on_server(Bridge *bridge, const Schema *schema, const char *name, bool *taken, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const Dialect *dialect = bridge->base.dialect;
    const char *answer = NULL;
    if (!bridge_ask(bridge, arena, lock_statement(arena, dialect, "bridge.locks.try", schema, name), &answer, error))
        return false;
    if ((*taken = answer && (*answer == '1' || *answer == 't')))
        list_add(bridge->server_locks, g_strdup(lock_statement(arena, dialect, "bridge.locks.release", schema, name)));
    return true;
}

/* What follows the address in a JDBC URL only tunes the session. */
static char *address_of(const Server *server)
{
    return g_strndup(server->url, strcspn(server->url, strstr(server->url, "://") ? ";?" : ""));
}

static bool try_on_machine(Bridge *bridge, const char *name, bool *taken, GError **error)
{
    g_autofree char *folder = bridge->path ? g_path_get_dirname(bridge->path) : g_strdup(COMMON_FOLDER);
    g_autofree char *database = bridge->path ? g_path_get_basename(bridge->path) : address_of(bridge->base.server);
    g_autofree char *key = g_strconcat(database, "#", name, NULL);
    return folder_lock(bridge->local_locks, folder, key, false, taken, bridge->base.cancel, error);
}

bool bridge_lock(Connection *connection, const Schema *schema, const char *name, bool wait, bool *taken, GError **error)
{
    Bridge *bridge = (Bridge *)connection;
    bool on_server = dialect_has(connection->dialect, "bridge.locks.try");
    Patience patience = {.path = connection->server->name, .cancel = connection->cancel, .endless = true};
    do {
        if (!(on_server ? try_on_server(bridge, schema, name, taken, error)
                        : try_on_machine(bridge, name, taken, error)))
            return false;
    } while (!*taken && wait && patience_wait(&patience, 0, error));
    if (!*taken)
        return !wait;
    if (on_server || bridge->path || connection->kin || dialect_has(connection->dialect, "bridge.locks.no_table"))
        return true;
    g_autofree char *address = address_of(connection->server);
    return leases_take(bridge, schema, address, name, wait, taken, error);
}

const char *bridge_lock_scope(Connection *connection, const Schema *schema)
{
    const Bridge *bridge = (Bridge *)connection;
    const char *name = schema && schema->name ? schema->name : bridge->schema;
    if (dialect_has(connection->dialect, "bridge.locks.span_schemas"))
        return name ? name : "";
    /* Unless the default schema is known, one table may have two names. */
    if (connection->kin || !bridge->schema)
        return NULL;
    g_autofree char *folded = g_utf8_casefold(name, -1);
    return g_intern_string(folded);
}

void bridge_unlock(Connection *connection)
{
    Bridge *bridge = (Bridge *)connection;
    EACH(const char, sql, bridge->server_locks)
        connection->broken |= !connection->broken && !connection_execute(connection, sql, NULL, NULL);
    g_ptr_array_set_size(bridge->server_locks, 0);
    leases_release(bridge);
    folder_locks_release(bridge->local_locks);
}
