/* A project's files, for an editor. A file's version is a digest of its bytes, and each change names the version that
 * it starts from, so that none overwrites what it has not seen. */
#include "project/files.h"

#include "agent/edition.h"
#include "base/digest.h"

#include <errno.h>
#include <glib/gstdio.h>

enum { MOST_MEGABYTES = 8, LOOK_MILLISECONDS = 400 };

/* Makes the check of a version and the change one step. */
static GMutex changing;

typedef struct {
    const char *name, *path;
    const char *text, *version; /* NULL where it does not exist */
} File;

static const char *version_of(Arena *arena, const char *text)
{
    return digest_in(arena, text, DIGEST_ALL);
}

static bool check_size(Request *request, const char *name, size_t size, GError **error)
{
    return size <= (size_t)MOST_MEGABYTES << 20 ||
           refuse(request, error, 413, "%s is larger than the studio's limit of %d MB", name, MOST_MEGABYTES);
}

static bool file_open(Request *request, const char *parameter, File *file, GError **error)
{
    const char *name = request_text(request, parameter);
    *file = (File){.name = name, .path = request_file(request, name, error)};
    if (!file->path)
        return false;
    if (!project_file_is_known(name)) {
        refuse(request, error, 403, "%.200s is not one of a project's YAML files", name);
        return error_hint(error, "those are weir.yaml and its kin, and NAME.yaml in a folder such as mappings/");
    }
    GStatBuf status;
    if (g_stat(file->path, &status) != 0)
        return errno == ENOENT || refuse(request, error, 400, "cannot open %.200s: %s", name, g_strerror(errno));
    if (!S_ISREG(status.st_mode))
        return refuse(request, error, 409, "%s is not a file", name);
    char *text = NULL;
    gsize length = 0;
    if (!check_size(request, name, status.st_size, error) || !g_file_get_contents(file->path, &text, &length, error))
        return false;
    file->text = arena_own(request->arena, text, g_free);
    file->version = version_of(request->arena, text);
    return g_utf8_validate_len(text, length, NULL) || refuse(request, error, 422, "%s is not UTF-8 text", name);
}

static bool file_find(Request *request, File *file, GError **error)
{
    return file_open(request, "path", file, error) &&
           (file->text || refuse(request, error, 404, "there is no file %s", file->name));
}

static bool check_version(Request *request, const File *file, const char *version, GError **error)
{
    return g_strcmp0(file->version, version) == 0 || refuse(request, error, 409, "%s %s", file->name,
                                                            !version     ? "exists already"
                                                            : file->text ? "has changed since it was read"
                                                                         : "has been deleted since it was read");
}

static bool check_dispensable(Request *request, const File *file, GError **error)
{
    return !g_str_equal(file->name, "weir.yaml") || refuse(request, error, 403, "a project needs its weir.yaml");
}

/* A run that follows at once must see the change. */
static bool changed(Request *request)
{
    editions_refresh(request->agent->editions);
    return true;
}

/* Without those that a symbolic link takes out of the project. */
static GPtrArray *files_inside(Arena *arena, const char *folder, const GPtrArray *files)
{
    GPtrArray *inside = arena_list(arena);
    EACH(const char, file, files) {
        if (project_holds(folder, file))
            list_add(inside, file);
    }
    return inside;
}

static bool list_files(Request *request, GError **error G_GNUC_UNUSED)
{
    const char *folder = request_folder(request);
    g_autofree char *name = g_path_get_basename(folder);
    const GPtrArray *files = files_inside(request->arena, folder, project_files(request->arena, folder));
    return answer_json(request, json_pack("{s:o, s:o}", "project", text_to_json(name), "files", texts_to_json(files)));
}

static bool search_files(Request *request, GError **error G_GNUC_UNUSED)
{
    Arena *arena = request->arena;
    const char *folder = request_folder(request);
    g_autofree char *escaped = g_regex_escape_string(request_text(request, "text"), -1);
    g_autoptr(GRegex) wanted = g_regex_new(escaped, G_REGEX_CASELESS, 0, NULL);
    GPtrArray *found = arena_list(arena);
    EACH(const char, file, wanted ? files_inside(arena, folder, project_files(arena, folder)) : NULL) {
        g_autofree char *text = NULL;
        if (g_file_get_contents(arena_printf(arena, "%s/%s", folder, file), &text, NULL, NULL) &&
            g_utf8_validate(text, -1, NULL) && g_regex_match(wanted, text, 0, NULL))
            list_add(found, file);
    }
    return answer_json(request, json_pack("{s:o}", "files", texts_to_json(found)));
}

/* Reading the project tells which variables are secret by now. */
static const char *without_secrets(Request *request, const char *text)
{
    editions_refresh(request->agent->editions);
    return project_text_without_secrets(request->arena, text);
}

static bool read_file(Request *request, GError **error)
{
    File file;
    if (!file_find(request, &file, error))
        return false;
    const char *text = role_allows(request->role, ROLE_DEVELOPER) ? file.text : without_secrets(request, file.text);
    if (!text)
        return refuse(request, error, 403, "%s has a mistake, so only a developer may read it", file.name);
    return answer_json(request, json_pack("{s:s, s:s}", "text", text, "version", version_of(request->arena, text)));
}

static bool write_file(Request *request, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&changing);
    const char *text = request_text(request, "text");
    File file;
    return file_open(request, "path", &file, error) && check_size(request, file.name, strlen(text), error) &&
           check_version(request, &file, request_text(request, "version"), error) &&
           (g_strcmp0(text, file.text) == 0 || project_write_file(request_folder(request), file.name, text, error)) &&
           changed(request) && answer_json(request, json_pack("{s:s}", "version", version_of(request->arena, text)));
}

static bool rename_file(Request *request, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&changing);
    File from, to;
    if (!file_find(request, &from, error) || !check_dispensable(request, &from, error) ||
        !file_open(request, "to", &to, error) || !check_version(request, &to, NULL, error))
        return false;
    g_autofree char *parent = g_path_get_dirname(to.path);
    if (g_mkdir_with_parents(parent, 0777) != 0 || g_rename(from.path, to.path) != 0)
        return fail(error, "cannot rename %s to %s: %s", from.name, to.name, g_strerror(errno));
    return changed(request);
}

static bool delete_file(Request *request, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&changing);
    File file;
    return file_find(request, &file, error) && check_dispensable(request, &file, error) &&
           check_version(request, &file, request_text(request, "version"), error) &&
           (g_unlink(file.path) == 0 || fail(error, "cannot delete %s: %s", file.name, g_strerror(errno))) &&
           changed(request);
}

/* From each file to its stamp. */
static GHashTable *look(const char *folder)
{
    g_autoptr(Arena) arena = arena_new();
    GHashTable *stamps = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    EACH(const char, file, project_files(arena, folder))
        g_hash_table_insert(stamps, g_strdup(file), g_strdup(project_file_stamp(arena, folder, file)));
    return stamps;
}

/* It empties `before` of all but the files that are gone. */
static GPtrArray *differences(Arena *arena, GHashTable *before, GHashTable *now)
{
    GPtrArray *files = arena_list(arena);
    GHashTableIter all;
    g_hash_table_iter_init(&all, now);
    for (void *file, *stamp; g_hash_table_iter_next(&all, &file, &stamp);) {
        if (g_strcmp0(stamp, g_hash_table_lookup(before, file)) != 0)
            list_add(files, file);
        g_hash_table_remove(before, file);
    }
    g_hash_table_iter_init(&all, before);
    for (void *file; g_hash_table_iter_next(&all, &file, NULL);)
        list_add(files, file);
    return files;
}

static bool watch_files(Request *request, GError **error)
{
    g_autoptr(GHashTable) known = look(request_folder(request));
    answer_events(request);
    bool sent = event_send(request, "watching", json_object(), error);
    while (sent && event_pause(request, LOOK_MILLISECONDS)) {
        g_autoptr(GHashTable) before = known;
        known = look(request_folder(request));
        g_autoptr(Arena) arena = arena_new();
        const GPtrArray *files = files_inside(arena, request_folder(request), differences(arena, before, known));
        if (files->len)
            sent = changed(request) &&
                   event_send(request, "changed", json_pack("{s:o}", "files", texts_to_json(files)), error);
    }
    return sent;
}

const RouteTable file_routes = {
    "files",
    (const Route[]){
        {"GET", "/api/v1/files", ROLE_VIEWER, "The project's YAML files",
         .answer = "{project: string, files: [string]}", .handle = list_files},
        /* For a lesser role, this would be a way to guess passwords. */
        {"GET", "/api/v1/file-search", ROLE_DEVELOPER, "The files that hold a text, in any letter case",
         .query = "{text: string}", .answer = "{files: [string]}", .handle = search_files},
        {"GET", "/api/v1/file-events", ROLE_VIEWER, "The event `watching`, then `changed` with the `files` that did",
         .produces = "text/event-stream", .streams = true, .handle = watch_files},
        {"GET", "/api/v1/files/{path*}", ROLE_VIEWER, "A file; only a developer gets its passwords",
         .answer = "{text: string, version: string}", .handle = read_file},
        {"PUT", "/api/v1/files/{path*}", ROLE_DEVELOPER, "Replace that version of a file, or make a new file; else 409",
         .body = "{text: string, version?: string}", .answer = "{version: string}", .handle = write_file},
        {"POST", "/api/v1/files/{path*}", ROLE_DEVELOPER, "Rename a file", .body = "{to: string}",
         .handle = rename_file},
        {"DELETE", "/api/v1/files/{path*}", ROLE_DEVELOPER, "Delete that version of a file; else 409",
         .query = "{version: string}", .handle = delete_file},
        {0},
    },
    NULL,
};
