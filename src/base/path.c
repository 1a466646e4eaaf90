#include "base/path.h"

#include <sys/stat.h>

const char *path_resolve(Arena *arena, const char *path, const char *folder)
{
    if (g_str_has_prefix(path, "~/"))
        path = arena_printf(arena, "%s%s", g_get_home_dir(), path + 1);
    return arena_own(arena, g_canonicalize_filename(path, folder), g_free);
}

const char *path_stamp(Arena *arena, const char *path)
{
    struct stat status = {0};
    stat(path, &status);
    return arena_printf(arena, "%ju %jd %jd.%ld %jd.%ld", (uintmax_t)status.st_ino, (intmax_t)status.st_size,
                        (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec, (intmax_t)status.st_ctim.tv_sec,
                        status.st_ctim.tv_nsec);
}
