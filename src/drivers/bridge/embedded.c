/* Databases that a driver runs inside this process. Their files admit one process, so others wait their turn. */
#include "drivers/bridge/bridge.h"

#include "base/path.h"
#include "drivers/file/lock.h"
#include "engine/patience.h"

#include <string.h>

typedef struct EmbeddedFile {
    char *path;
    FolderLocks *lock;
    int users;
    GMutex turn; /* the last connection to go shuts the database down, and none can be made meanwhile */
} EmbeddedFile;

static GMutex mutex;
static GSList *files;

static EmbeddedFile *find_open(const char *path)
{
    for (GSList *item = files; item; item = item->next)
        if (g_str_equal(((EmbeddedFile *)item->data)->path, path))
            return item->data;
    return NULL;
}

/* Leaves Bridge.file NULL while another process has it. */
static bool try_claim(Bridge *bridge, const char *path, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&mutex);
    if ((bridge->file = find_open(path))) {
        bridge->file->users++;
        return true;
    }
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    FolderLocks *lock = folder_locks_new();
    bool taken = false;
    bool worked = folder_lock(lock, folder, name, false, &taken, NULL, error);
    if (!taken) {
        folder_locks_free(lock);
        return worked;
    }
    bridge->file = g_memdup2(&(EmbeddedFile){g_strdup(path), lock, .users = 1}, sizeof(EmbeddedFile));
    g_mutex_init(&bridge->file->turn);
    files = g_slist_prepend(files, bridge->file);
    return true;
}

static bool claim(Bridge *bridge, const char *path, GError **error)
{
    Patience patience = {.path = path, .cancel = bridge->base.cancel};
    while (try_claim(bridge, path, error) && !bridge->file)
        if (!patience_wait(&patience, 0, error))
            return false;
    return bridge->file != NULL;
}

/* A database that is shutting down may lack its main file for a moment. */
static bool exists(Arena *arena, const char *path, const char *suffix)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&mutex);
    return find_open(path) || g_file_test(arena_printf(arena, "%s%s", path, suffix ? suffix : ""), G_FILE_TEST_EXISTS);
}

GMutexLocker *embedded_turn(Bridge *bridge)
{
    return bridge->file ? g_mutex_locker_new(&bridge->file->turn) : NULL;
}

const char *embedded_claim(Bridge *bridge, OpenMode mode, GError **error)
{
    Arena *arena = bridge->arena;
    const Server *server = bridge->base.server;
    const char *pattern = bridge_text(bridge, "embedded.url");
    if (!pattern)
        return server->url;
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_CASELESS, 0, error);
    g_autoptr(GMatchInfo) match = NULL;
    int start, end;
    if (!regex || !g_regex_match(regex, server->url, 0, &match) || !g_match_info_fetch_pos(match, 1, &start, &end))
        return regex ? server->url : NULL;
    const char *path = arena_strndup(arena, server->url + start, (size_t)(end - start));
    if (g_str_has_prefix(path, "file:"))
        path += strlen("file:");
    path = path_resolve(arena, path, server->folder);

    const char *suffix = bridge_text(bridge, "embedded.suffix");
    const char *empty = bridge_text(bridge, "embedded.empty");
    if (mode == OPEN_EXISTING && empty && !exists(arena, path, suffix)) {
        bridge->base.broken = true; /* so that it is not kept for one who would write */
        return arena_printf(arena, "%.*s%s%s", start, server->url, empty, server->url + end);
    }
    bridge->path = path;
    if (!bridge_has(bridge, "embedded.shared") && !claim(bridge, path, error))
        return NULL;
    return arena_printf(arena, "%.*s%s%s", start, server->url, path, server->url + end);
}

void embedded_release(Bridge *bridge)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&mutex);
    EmbeddedFile *file = g_steal_pointer(&bridge->file);
    if (!file || --file->users > 0)
        return;
    const char *shutdown = bridge_text(bridge, "embedded.shutdown");
    if (shutdown) {
        bridge->link->connect(bridge, arena_printf(bridge->arena, "%s%s", shutdown, file->path), NULL);
        bridge->link->disconnect(bridge);
    }
    files = g_slist_remove(files, file);
    folder_locks_free(file->lock);
    g_mutex_clear(&file->turn);
    g_free(file->path);
    g_free(file);
}
