/* An XML document as a server. Loads wait in the transaction; the commit writes the document anew, and renames it. */
#include "base/secrets.h"
#include "drivers/file/locate.h"
#include "drivers/xml/link.h"
#include "formats/xml/writer.h"

#include <libxml/xmlversion.h>

/* Relative to the project where it lies inside it; an address without its password. */
static const char *label_of(Arena *arena, const Server *server, const char *location)
{
    const char *folder = server->folder ? server->folder : "";
    if (*folder && g_str_has_prefix(location, folder) && location[strlen(folder)] == '/')
        return location + strlen(folder) + 1;
    return arena_own(arena, secrets_masked(location), g_free);
}

static Address schema_address(Arena *arena, const Server *server, const Address *document, const char *given)
{
    g_autofree char *path = g_str_has_prefix(given, "file:/") ? g_filename_from_uri(given, NULL, NULL) : NULL;
    Address address = {0};
    if (path || !address_is_remote(given))
        address.location = arena_own(arena, g_canonicalize_filename(path ? path : given, server->folder), g_free);
    else
        address = address_beside(arena, document, given);
    address.label = label_of(arena, server, address.location);
    return address;
}

static void xml_close(Connection *connection)
{
    XmlLink *link = (XmlLink *)connection;
    memo_release(link->latest);
    folder_locks_free(link->locks);
    arena_free(link->pending);
    arena_free(link->arena);
}

static Connection *xml_open(const Server *server, G_GNUC_UNUSED OpenMode mode, G_GNUC_UNUSED GCancellable *cancel,
                            GError **error)
{
    Arena *arena = arena_new();
    g_autoptr(Problems) problems = problems_new();
    XmlLink *link = ARENA_NEW(arena, XmlLink);
    *link = (XmlLink){.arena = arena, .locks = folder_locks_new()};
    XmlOptions *options = &link->options;
    options->document =
        (Address){server->path, label_of(arena, server, server->path), server->user, server->password, NULL};
    const char *schema = node_text(server->settings, "schema_file", problems),
               *root = node_text(server->settings, "root", problems);
    if (schema && *schema)
        options->schema = schema_address(arena, server, &options->document, schema);
    options->root = root && *root ? root : NULL;
    options->case_sensitive = node_flag(server->settings, "case_sensitive", true, problems);
    link->read_only = node_flag(server->settings, "read_only", false, problems) || address_is_remote(server->path);
    link->key =
        arena_printf(arena, "xml %s\n%s\n%s\n%d %s", server->path, schema && *schema ? options->schema.location : "",
                     root ? root : "", options->case_sensitive, server->user ? server->user : "");
    if (problems_check(problems, error))
        return &link->connection;
    xml_close(&link->connection);
    return NULL;
}

static const char *xml_version(G_GNUC_UNUSED Connection *connection)
{
    return "XML, libxml2 " LIBXML_DOTTED_VERSION;
}

static bool check_writable(const XmlLink *link, GError **error)
{
    if (!link->read_only)
        return true;
    return server_fail(link->connection.server, error, "%s is read-only, %s", link->options.document.label,
                       address_is_remote(link->options.document.location) ? "as all addresses are"
                                                                          : "as its settings say");
}

typedef struct {
    const char *path, *folder, *name;
} Target;

static bool locate(const XmlLink *link, Arena *arena, Target *target, GError **error)
{
    if (!check_writable(link, error) ||
        !(target->path = locate_target(arena, "/", link->options.document.location, error)))
        return false;
    target->folder = arena_own(arena, g_path_get_dirname(target->path), g_free);
    target->name = strrchr(target->path, '/') + 1;
    return true;
}

/* Loads of different tables may run side by side; their commits take turns, and each starts from the latest version. */
static bool write_changes(XmlLink *link, GError **error)
{
    Target target;
    if (!locate(link, link->pending, &target, error))
        return false;
    FolderLocks *turn = arena_own(link->pending, folder_locks_new(), (GDestroyNotify)folder_locks_free);
    Staging *staging = arena_own(link->pending, staging_new(target.folder), (GDestroyNotify)staging_free);
    bool taken;
    if (!folder_lock(turn, target.folder, target.name, true, &taken, link->connection.cancel, error))
        return false;
    staging_recover(staging, target.folder);
    xml_forget(link);
    const char *draft = staging_draft(staging, target.path, error);
    return draft && xml_write(&link->options, link->changes, draft, error) &&
           staging_accept(staging, target.path, error) && staging_commit(staging, error);
}

static bool xml_begin(G_GNUC_UNUSED Connection *connection, G_GNUC_UNUSED GError **error)
{
    return true;
}

static bool xml_rollback(Connection *connection, G_GNUC_UNUSED GError **error)
{
    XmlLink *link = (XmlLink *)connection;
    g_clear_pointer(&link->pending, arena_free);
    link->changes = NULL;
    return true;
}

static bool xml_commit(Connection *connection, GError **error)
{
    XmlLink *link = (XmlLink *)connection;
    bool done = !list_length(link->changes) || write_changes(link, error);
    xml_rollback(connection, NULL);
    return done;
}

static bool xml_load(Connection *connection, const LoadRequest *request, Source *source, int64_t *rows, GError **error)
{
    XmlLink *link = (XmlLink *)connection;
    if (!check_writable(link, error))
        return false;
    if (!link->pending) {
        link->pending = arena_new();
        link->changes = arena_list(link->pending);
    }
    const XmlChange *change = change_collect(link->pending, request->table->name, request->replace, source, error);
    if (!change)
        return false;
    list_add(link->changes, change);
    *rows = change->count;
    return connection->in_transaction || xml_commit(connection, error);
}

static bool xml_lock(Connection *connection, const char *name, bool wait, bool *taken, GError **error)
{
    XmlLink *link = (XmlLink *)connection;
    g_autoptr(Arena) arena = arena_new();
    Target target;
    xml_forget(link);
    return locate(link, arena, &target, error) &&
           folder_lock(link->locks, target.folder, arena_printf(arena, "%s %s", target.name, name), wait, taken,
                       connection->cancel, error);
}

static void xml_unlock(Connection *connection)
{
    folder_locks_release(((XmlLink *)connection)->locks);
}

const Driver driver_xml = {
    .scheme = "xml",
    .open = xml_open,
    .close = xml_close,
    .version = xml_version,
    .begin = xml_begin,
    .commit = xml_commit,
    .rollback = xml_rollback,
    .lock = xml_lock,
    .unlock = xml_unlock,
    .load = xml_load,
    .tables = xml_tables,
    .table = xml_table,
    .infer = xml_infer,
    .read = xml_read,
};
