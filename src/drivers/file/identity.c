#include "drivers/file/identity.h"

#include <sys/stat.h>

const char *file_identity(Arena *arena, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return "none";
    return arena_printf(arena, "%ju.%jd.%jd.%ld", (uintmax_t)status.st_ino, (intmax_t)status.st_size,
                        (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}
