#include "drivers/file/locate.h"

#include "base/names.h"
#include "formats/format.h"

#include <errno.h>
#include <fnmatch.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *absolute(Arena *arena, const char *folder, const char *path)
{
    return arena_own(arena, g_canonicalize_filename(path, folder), g_free);
}

/* With links followed; if it is missing, those of its folder. */
static const char *real(Arena *arena, const char *path)
{
    char *resolved = realpath(path, NULL);
    if (resolved)
        return arena_own(arena, resolved, free);
    g_autofree char *folder = g_path_get_dirname(path);
    return strcmp(folder, path) == 0 ? path : absolute(arena, real(arena, folder), strrchr(path, '/') + 1);
}

const char *locate_folder(Arena *arena, const Schema *schema)
{
    const char *root = absolute(arena, NULL, schema->server->path);
    return real(arena, schema->name ? absolute(arena, root, schema->name) : root);
}

/* Hidden files, and those by which Office marks a file as open. */
static bool is_ignored(const char *name)
{
    return *name == '.' || g_str_has_prefix(name, "~$");
}

GPtrArray *locate_all(Arena *arena, const Staging *staging, const char *folder)
{
    GPtrArray *names = arena_list(arena);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        if (!is_ignored(name) && format_of_path(name) && g_utf8_validate(name, -1, NULL))
            list_add(names, arena_strdup(arena, name));
    EACH(const char, path, staging_paths(staging)) {
        g_autofree char *own_folder = g_path_get_dirname(path);
        if (strcmp(own_folder, folder) == 0 && format_of_path(path) && access(path, F_OK) != 0)
            list_add(names, arena_strdup(arena, strrchr(path, '/') + 1));
    }
    list_sort_strings(names);
    return names;
}

bool locate_by_stem(Arena *arena, const Staging *staging, const char *folder, const char *stem, const char **file,
                    GError **error)
{
    g_autoptr(Arena) scratch = arena_new();
    GPtrArray *exact = arena_list(scratch);
    GPtrArray *alike = arena_list(scratch);
    EACH(const char, name, locate_all(scratch, staging, folder)) {
        const char *own = arena_strndup(scratch, name, format_stem_length(name));
        if (name_equal(own, stem) && !g_file_test(absolute(scratch, folder, name), G_FILE_TEST_IS_DIR))
            list_add(strcmp(own, stem) == 0 ? exact : alike, name);
    }
    const GPtrArray *found = exact->len ? exact : alike;
    *file = found->len ? arena_strdup(arena, found->pdata[0]) : NULL;
    if (found->len < 2)
        return true;
    fail_at(error, NOWHERE, "several files could be %s: %s", stem, arena_join(scratch, found, ", "));
    return error_hint(error, "name one in a model, with `file:`");
}

static bool is_glob(const char *pattern, const char *path)
{
    return strpbrk(pattern, "*?[") && access(path, F_OK) != 0;
}

static GPtrArray *expand(Arena *arena, const Staging *staging, const char *folder, const char *pattern)
{
    GString *escaped = arena_string(arena);
    for (const char *at = folder; *at; at++)
        g_string_append_printf(escaped, "%s%c", strchr("*?[\\", *at) ? "\\" : "", *at);
    const char *whole = absolute(arena, escaped->str, pattern);
    GPtrArray *paths = arena_list(arena);
    glob_t found = {0};
    glob(whole, GLOB_NOSORT | GLOB_MARK, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *name = strrchr(found.gl_pathv[i], '/') + 1;
        if (*name && !is_ignored(name))
            list_add(paths, arena_strdup(arena, found.gl_pathv[i]));
    }
    globfree(&found);
    EACH(const char, path, staging_paths(staging))
        if (fnmatch(whole, path, FNM_PATHNAME) == 0 && access(path, F_OK) != 0)
            list_add(paths, arena_strdup(arena, path));
    list_sort_strings(paths);
    return paths;
}

static bool fail_irregular(const char *path, GError **error)
{
    return fail(error, "%s is a folder, a pipe or a device, and not a file", path);
}

GPtrArray *locate_files(Arena *arena, const Staging *staging, const char *folder, const char *pattern, GError **error)
{
    const char *literal = absolute(arena, folder, pattern);
    GPtrArray *paths = arena_list(arena);
    EACH(const char, path,
         is_glob(pattern, literal) ? expand(arena, staging, folder, pattern) : LIST_OF(arena, literal)) {
        const char *target = staging_paths(staging)->len ? real(arena, path) : path;
        const char *current = staging_current(staging, target);
        struct stat status;
        if (stat(current, &status) != 0) {
            if (errno == ENOENT)
                continue;
            fail(error, "cannot read %s: %s", path, g_strerror(errno));
            return NULL;
        }
        if (!S_ISREG(status.st_mode)) {
            fail_irregular(path, error);
            return NULL;
        }
        list_add(paths, current == target ? path : arena_strdup(arena, current));
    }
    return paths;
}

static bool check_target(const char *file, const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (!exists && strpbrk(file, "*?"))
        return fail_at(error, NOWHERE, "%s names several files, and so cannot be a target", file);
    if (exists && !S_ISREG(status.st_mode))
        return fail_irregular(path, error);
    if (exists ? access(path, W_OK) != 0 : g_mkdir_with_parents(folder, 0777) != 0)
        return fail(error, "cannot write %s: %s", path, g_strerror(errno));
    return true;
}

const char *locate_target(Arena *arena, const char *folder, const char *file, GError **error)
{
    const char *path = real(arena, absolute(arena, folder, file));
    return check_target(file, path, error) ? path : NULL;
}
