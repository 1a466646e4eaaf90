#include "formats/workbook/book.h"

#include "base/names.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static void close_file(void *file)
{
    close(*(int *)file);
}

Book *book_open(Arena *arena, const char *path, GError **error)
{
    int *file = ARENA_NEW(arena, int);
    char magic[4] = {0};
    *file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t size = *file < 0 ? -1 : pread(*(int *)arena_own(arena, file, close_file), magic, sizeof magic, 0);
    if (memcmp(magic, "PK", 2) == 0)
        return xlsx_open(arena, *file, error);
    if (memcmp(magic, "\xD0\xCF\x11\xE0", 4) == 0)
        return xls_open(arena, *file, error);
    if (size <= 0) {
        fail(error, "%s", size ? g_strerror(errno) : "the file is empty");
        return NULL;
    }
    fail(error, "this is not an Excel workbook, whatever its name says");
    error_hint(error, "%s",
               memchr(magic, '<', sizeof magic) ? "it holds HTML or XML: open it in Excel and save it as .xlsx"
                                                : "if it holds delimited text, give it the extension .csv");
    return NULL;
}

const SheetEntry *book_find(const Book *book, const char *name)
{
    EACH(const SheetEntry, entry, book->sheets)
        if (name_equal(entry->name, name))
            return entry;
    return NULL;
}
