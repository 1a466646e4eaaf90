#include "project/files.h"

#include "base/path.h"
#include "project/loader.h"

#include <string.h>

static const char *const FILES[] = {"weir.yaml", "variables.yaml", "schedules.yaml", NULL};
static const char *const FOLDERS[] = {"models", "mappings", "procedures",   "packages",
                                      "kms",    "tests",    "technologies", NULL};

GPtrArray *project_files(Arena *arena, const char *folder)
{
    Project listed = {.arena = arena, .folder = folder};
    GPtrArray *files = arena_list(arena);
    for (const char *const *file = FILES; *file; file++) {
        if (project_has_file(&listed, *file))
            list_add(files, *file);
    }
    for (const char *const *inner = FOLDERS; *inner; inner++)
        list_add_all(files, project_list_files(&listed, *inner));
    return files;
}

bool project_file_is_known(const char *file)
{
    g_autofree char *first = g_strndup(file, strcspn(file, "/"));
    return g_strv_contains(FILES, file) ||
           (g_strv_contains(FOLDERS, first) &&
            g_regex_match_simple("^(/[^./\\p{Cc}][^/\\p{Cc}]*)+\\.ya?ml\\z", file + strlen(first), 0, 0));
}

const char *project_file_stamp(Arena *arena, const char *folder, const char *file)
{
    return path_stamp(arena, arena_printf(arena, "%s/%s", folder, file));
}
