#include "formats/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum { SPOOL_FIRST_ROOM = 4096, SPOOL_IN_MEMORY = 256 * 1024 };

void spool_clear(Spool *spool)
{
    if (spool->flushed && spool->data)
        munmap((void *)spool->data, spool->size);
    else if (spool->flushed)
        close(spool->file);
    g_free(spool->buffer);
    *spool = (Spool){0};
}

int spool_nameless_file(void)
{
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "weir-XXXXXX", NULL);
    int file = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
    if (file >= 0)
        g_unlink(path);
    return file;
}

static void flush(Spool *spool)
{
    if (!spool->failure && !spool->flushed && (spool->file = spool_nameless_file()) < 0)
        spool->failure = errno;
    for (size_t done = 0; done < spool->used && !spool->failure;) {
        ssize_t written = write(spool->file, spool->buffer + done, spool->used - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno != EINTR)
            spool->failure = errno;
    }
    spool->flushed += spool->used;
    spool->used = 0;
}

void spool_make_room(Spool *spool, size_t size)
{
    if (spool->used && spool->used + size >= SPOOL_IN_MEMORY)
        flush(spool);
    if (spool->room - spool->used <= size) {
        spool->room = MAX(2 * (spool->used + size), SPOOL_FIRST_ROOM);
        spool->buffer = g_realloc(spool->buffer, spool->room);
    }
}

static void map_file(Spool *spool)
{
    void *data = mmap(NULL, spool->size, PROT_READ, MAP_SHARED, spool->file, 0);
    if (data == MAP_FAILED) {
        spool->failure = errno;
        return;
    }
    spool->data = data;
    close(spool->file);
    g_clear_pointer(&spool->buffer, g_free);
}

bool spool_seal(Spool *spool, GError **error)
{
    spool->size = spool_position(spool);
    if (!spool->flushed) {
        spool->data = spool->buffer ? spool->buffer : (const uint8_t *)"";
        return true;
    }
    flush(spool);
    if (!spool->failure)
        map_file(spool);
    if (!spool->failure)
        return true;
    fail(error, "cannot keep a temporary file in %s: %s", g_get_tmp_dir(), g_strerror(spool->failure));
    return error_hint(error, "make room there, or set TMPDIR to another folder");
}

void spool_rest(const Spool *spool)
{
    if (spool->flushed)
        madvise((void *)spool->data, spool->size, MADV_DONTNEED);
}
