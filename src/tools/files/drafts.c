#include "tools/files/drafts.h"

#include "drivers/file/locate.h"
#include "drivers/file/lock.h"

/* Each folder with drafts in it holds a descriptor, so a large tree is committed in parts. */
enum { MOST_FOLDERS_AT_ONCE = 200, COPY_BYTES = 1 << 18 };

struct Drafts {
    Arena *arena;
    GCancellable *cancel;
    FolderLocks *locks;
    Staging *staging;    /* NULL until the first file */
    GHashTable *folders; /* those with drafts in them */
    const char *path;    /* the file that is being written, */
    FILE *stream;        /* and its draft */
};

Drafts *drafts_new(const ToolCall *call)
{
    Arena *arena = arena_new();
    Drafts drafts = {.arena = arena,
                     .cancel = call->cancel,
                     .locks = folder_locks_new(),
                     .folders = arena_map(arena, g_str_hash, g_str_equal)};
    return ARENA_COPY(arena, Drafts, &drafts);
}

void drafts_free(Drafts *drafts)
{
    g_clear_pointer(&drafts->stream, fclose);
    g_clear_pointer(&drafts->staging, staging_free);
    folder_locks_free(drafts->locks);
    arena_free(drafts->arena);
}

static bool enter_folder(Drafts *drafts, GError **error)
{
    char *folder = arena_own(drafts->arena, g_path_get_dirname(drafts->path), g_free);
    if (g_hash_table_contains(drafts->folders, folder))
        return true;
    if (g_hash_table_size(drafts->folders) == MOST_FOLDERS_AT_ONCE && !drafts_commit(drafts, error))
        return false;
    if (!drafts->staging)
        drafts->staging = staging_new(folder);
    staging_recover(drafts->staging, folder);
    return g_hash_table_add(drafts->folders, folder);
}

bool drafts_take_turn(Drafts *drafts, const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    bool taken;
    return folder_lock(drafts->locks, folder, strrchr(path, '/') + 1, true, &taken, drafts->cancel, error) &&
           (drafts->path = locate_target(drafts->arena, "/", path, error)) && enter_folder(drafts, error);
}

bool draft_begin(Drafts *drafts, const char *path, GError **error)
{
    drafts->path = locate_target(drafts->arena, "/", path, error);
    const char *draft =
        drafts->path && enter_folder(drafts, error) ? staging_draft(drafts->staging, drafts->path, error) : NULL;
    return draft && ((drafts->stream = fopen(draft, "wbe")) || fail_on_path(error, "write", path));
}

bool draft_write(Drafts *drafts, const void *bytes, size_t length, GError **error)
{
    if (g_cancellable_is_cancelled(drafts->cancel))
        return fail_cancelled(error);
    return fwrite(bytes, 1, length, drafts->stream) == length || fail_on_path(error, "write", drafts->path);
}

bool draft_write_rest(Drafts *drafts, FILE *from, const char *path, GError **error)
{
    g_autofree char *buffer = g_malloc(COPY_BYTES);
    for (size_t length; (length = fread(buffer, 1, COPY_BYTES, from)) > 0;)
        if (!draft_write(drafts, buffer, length, error))
            return false;
    return !ferror(from) || fail_on_path(error, "read", path);
}

bool draft_end(Drafts *drafts, const struct stat *like, GError **error)
{
    bool flushed = fflush(drafts->stream) == 0;
    /* Not every file system keeps these. */
    if (like) {
        fchmod(fileno(drafts->stream), like->st_mode & ACCESSPERMS);
        futimens(fileno(drafts->stream), (struct timespec[]){{.tv_nsec = UTIME_OMIT}, like->st_mtim});
    }
    if (fclose(g_steal_pointer(&drafts->stream)) != 0 || !flushed)
        return fail_on_path(error, "write", drafts->path);
    return staging_accept(drafts->staging, drafts->path, error);
}

bool drafts_commit(Drafts *drafts, GError **error)
{
    g_hash_table_remove_all(drafts->folders);
    return !drafts->staging || staging_commit(drafts->staging, error);
}

bool check_overwrite(const ToolCall *call, const char *path, GError **error)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return true;
    if (S_ISDIR(status.st_mode))
        return fail(error, "%s is a folder, where a file is to be", path);
    if (tool_flag(call, "OVERWRITE", false))
        return true;
    fail(error, "%s exists already", path);
    return error_hint(error, "add -OVERWRITE=YES to replace it");
}

FILE *entry_open(const Entry *entry, GError **error)
{
    if (!S_ISREG(entry->status.st_mode)) {
        fail(error, "%s is neither a file, nor a link to one, nor a folder", entry->path);
        return NULL;
    }
    FILE *stream = fopen(entry->path, "rbe");
    if (!stream)
        fail_on_path(error, "read", entry->path);
    return stream;
}

bool status_same(const struct stat *a, const struct stat *b)
{
    return a->st_ino == b->st_ino && a->st_size == b->st_size && a->st_mtim.tv_sec == b->st_mtim.tv_sec &&
           a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

bool entry_check_unchanged(const Entry *entry, GError **error)
{
    struct stat now;
    if (stat(entry->path, &now) != 0)
        return fail_on_path(error, "read", entry->path);
    return status_same(&now, &entry->status) ||
           fail(error, "%s changed while it was read, and is left as it is", entry->path);
}
