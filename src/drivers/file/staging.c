#include "drivers/file/staging.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define HIDDEN_PREFIX ".weir-new-"
#define JOURNAL_PREFIX ".weir-commit-"
#define DRAFT_NAME ".weir-draft"

/* A hidden folder. Its holder keeps it locked, which tells it from one that was left behind. */
typedef struct {
    const char *path;
    int descriptor;
} Hidden;

struct Staging {
    char *root;
    Arena *arena;        /* of the open transaction */
    GHashTable *hiddens; /* from a folder to its Hidden */
    GHashTable *staged;  /* from a path to that of its new content */
    GPtrArray *paths;
};

static void start_afresh(Staging *staging)
{
    arena_free(staging->arena);
    Arena *arena = staging->arena = arena_new();
    staging->hiddens = arena_map(arena, g_str_hash, g_str_equal);
    staging->staged = arena_map(arena, g_str_hash, g_str_equal);
    staging->paths = arena_list(arena);
}

Staging *staging_new(const char *root)
{
    Staging *staging = g_new0(Staging, 1);
    staging->root = g_strdup(root);
    start_afresh(staging);
    return staging;
}

void staging_free(Staging *staging)
{
    staging_rollback(staging);
    arena_free(staging->arena);
    g_free(staging->root);
    g_free(staging);
}

static bool fail_to_write(const char *path, GError **error)
{
    return fail(error, "cannot write %s: %s", path, g_strerror(errno));
}

/* Opens and locks a file or folder of this user's, unless another holds it or it is gone. -1 otherwise. */
static int seize(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    struct stat status;
    if (descriptor >= 0 && (flock(descriptor, LOCK_EX | LOCK_NB) != 0 || fstat(descriptor, &status) != 0 ||
                            status.st_nlink == 0 || status.st_uid != geteuid())) {
        close(descriptor);
        return -1;
    }
    return descriptor;
}

static const Hidden *hidden_for(Staging *staging, const char *path, GError **error)
{
    enum { TRIES = 5 };
    Arena *arena = staging->arena;
    char *folder = arena_own(arena, g_path_get_dirname(path), g_free);
    Hidden *hidden = g_hash_table_lookup(staging->hiddens, folder);
    /* Between its making and its locking, another process may take it for one that was left behind. */
    for (int i = 0; !hidden && i < TRIES; i++) {
        char *made = g_mkdtemp(arena_printf(arena, "%s/" HIDDEN_PREFIX "XXXXXX", folder));
        int descriptor = made ? open(made, O_RDONLY | O_CLOEXEC) : -1;
        if (descriptor < 0)
            continue;
        if ((flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) || access(made, F_OK) != 0) {
            close(descriptor);
            continue;
        }
        hidden = ARENA_COPY(arena, Hidden, (&(Hidden){made, descriptor}));
        g_hash_table_insert(staging->hiddens, folder, hidden);
    }
    if (!hidden)
        fail_to_write(path, error);
    return hidden;
}

const char *staging_draft(Staging *staging, const char *path, GError **error)
{
    const Hidden *hidden = hidden_for(staging, path, error);
    if (!hidden)
        return NULL;
    const char *draft = arena_printf(staging->arena, "%s/" DRAFT_NAME, hidden->path);
    g_unlink(draft);
    return draft;
}

static bool sync_path(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    bool synced = descriptor >= 0 && (fsync(descriptor) == 0 || errno == EINVAL);
    if (descriptor >= 0)
        close(descriptor);
    return synced;
}

/* Only root can give a file away, so the owner is kept where that is allowed. */
static bool keep_permissions(const char *draft, const char *path)
{
    struct stat old;
    if (stat(path, &old) != 0)
        return true;
    bool same_group = chown(draft, old.st_uid, old.st_gid) == 0 || chown(draft, (uid_t)-1, old.st_gid) == 0;
    return chmod(draft, old.st_mode & (same_group ? 0777 : 0707)) == 0;
}

bool staging_accept(Staging *staging, const char *path, GError **error)
{
    Arena *arena = staging->arena;
    const Hidden *hidden = hidden_for(staging, path, error);
    const char *draft = arena_printf(arena, "%s/" DRAFT_NAME, hidden->path);
    char *staged = arena_printf(arena, "%s%s", hidden->path, strrchr(path, '/'));
    if (!sync_path(draft) || !keep_permissions(draft, path) || g_rename(draft, staged) != 0)
        return fail_to_write(path, error);
    char *kept = arena_strdup(arena, path);
    if (g_hash_table_insert(staging->staged, kept, staged))
        list_add(staging->paths, kept);
    return true;
}

const char *staging_current(const Staging *staging, const char *path)
{
    const char *staged = g_hash_table_lookup(staging->staged, path);
    return staged ? staged : path;
}

const GPtrArray *staging_paths(const Staging *staging)
{
    return staging->paths;
}

/* Empties a hidden folder, into the one above it or else for good, and removes it. */
static bool dissolve(const char *hidden, bool publish, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(hidden);
    g_autoptr(GDir) entries = g_dir_open(hidden, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *from = g_build_filename(hidden, name, NULL);
        g_autofree char *to = g_build_filename(folder, name, NULL);
        if (!publish || g_str_has_prefix(name, DRAFT_NAME))
            g_remove(from);
        else if (g_rename(from, to) != 0)
            return fail_to_write(to, error);
    }
    g_rmdir(hidden);
    return !publish || sync_path(folder) || fail_to_write(folder, error);
}

static bool dissolve_all(Staging *staging, bool publish, GError **error)
{
    bool done = true;
    GHashTableIter each;
    void *value;
    for (g_hash_table_iter_init(&each, staging->hiddens); g_hash_table_iter_next(&each, NULL, &value);) {
        const Hidden *hidden = value;
        done = done && dissolve(hidden->path, publish, error);
        close(hidden->descriptor);
    }
    start_afresh(staging);
    return done;
}

/* The journal lists the hidden folders, each with a NUL behind it. Once it is there, the transaction counts. */
static char *write_journal(const Staging *staging, GError **error)
{
    g_autoptr(GString) list = g_string_new(NULL);
    GHashTableIter each;
    void *value;
    for (g_hash_table_iter_init(&each, staging->hiddens); g_hash_table_iter_next(&each, NULL, &value);) {
        const Hidden *hidden = value;
        fsync(hidden->descriptor);
        g_string_append_len(list, hidden->path, (gssize)strlen(hidden->path) + 1);
    }
    g_autofree char *id = g_uuid_string_random();
    g_autofree char *journal = g_strdup_printf("%s/" JOURNAL_PREFIX "%s", staging->root, id);
    /* Written in place: one that is cut short lacks the second NUL at its end, and does not count. */
    if (!g_file_set_contents_full(journal, list->str, (gssize)list->len + 1, G_FILE_SET_CONTENTS_NONE, 0600, error))
        return NULL;
    if (sync_path(journal) && sync_path(staging->root))
        return g_steal_pointer(&journal);
    fail_to_write(journal, error);
    g_unlink(journal);
    return NULL;
}

bool staging_commit(Staging *staging, GError **error)
{
    g_autofree char *journal = NULL;
    if (staging->paths->len > 1 && !(journal = write_journal(staging, error)))
        return false;
    if (!dissolve_all(staging, true, error))
        return journal && error_hint(error, "the next run that uses these files finishes the renames");
    if (journal)
        g_unlink(journal);
    return true;
}

void staging_rollback(Staging *staging)
{
    dissolve_all(staging, false, NULL);
}

/* False while some of its folders are held, or cannot be dissolved. */
static bool replay(const char *journal)
{
    g_autofree char *list = NULL;
    gsize length = 0;
    if (!g_file_get_contents(journal, &list, &length, NULL))
        return false;
    if (length < 2 || list[length - 1] || list[length - 2]) {
        struct stat status;
        enum { SECONDS_TO_WRITE = 60 };
        return stat(journal, &status) == 0 && status.st_mtime + SECONDS_TO_WRITE < time(NULL);
    }
    bool done = true;
    for (const char *hidden = list; *hidden; hidden += strlen(hidden) + 1) {
        const char *name = strrchr(hidden, '/');
        if (!name || !g_str_has_prefix(name + 1, HIDDEN_PREFIX) || access(hidden, F_OK) != 0)
            continue;
        int descriptor = seize(hidden);
        done = descriptor >= 0 && dissolve(hidden, true, NULL) && done;
        if (descriptor >= 0)
            close(descriptor);
    }
    return done;
}

static GPtrArray *entries_with(const char *folder, const char *prefix)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        if (g_str_has_prefix(name, prefix))
            list_add(paths, g_build_filename(folder, name, NULL));
    return paths;
}

static bool has_journals(const Staging *staging)
{
    g_autoptr(GPtrArray) journals = entries_with(staging->root, JOURNAL_PREFIX);
    return journals->len > 0;
}

void staging_recover(const Staging *staging, const char *folder)
{
    g_autoptr(GPtrArray) journals = entries_with(staging->root, JOURNAL_PREFIX);
    EACH(const char, journal, journals) {
        int descriptor = seize(journal);
        if (descriptor < 0)
            continue;
        if (replay(journal))
            g_unlink(journal);
        close(descriptor);
    }
    g_autoptr(GPtrArray) hiddens = entries_with(folder, HIDDEN_PREFIX);
    EACH(const char, hidden, hiddens) {
        int descriptor = seize(hidden);
        if (descriptor < 0)
            continue;
        if (!has_journals(staging))
            dissolve(hidden, false, NULL);
        close(descriptor);
    }
}
