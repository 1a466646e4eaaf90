#include "base/temporary.h"

#include <fcntl.h>
#include <glib/gstdio.h>

int temporary_open(GError **error)
{
    g_autofree char *path = NULL;
    int descriptor = g_file_open_tmp("weir-XXXXXX", &path, error);
    if (descriptor >= 0) {
        fcntl(descriptor, F_SETFD, FD_CLOEXEC);
        g_unlink(path);
    }
    return descriptor;
}
