#include "formats/workbook/compound.h"

#include <sys/stat.h>
#include <unistd.h>

/* Offsets in the header and in a directory entry, and sizes. */
enum {
    HEADER_SHIFT = 30,
    HEADER_TABLE_SECTORS = 44,
    HEADER_DIRECTORY = 48,
    HEADER_SMALL_TABLE = 60,
    HEADER_MORE_TABLE = 68,
    HEADER_TABLE = 76,
    HEADER_SIZE = 512,
    ENTRY_TYPE = 66,
    ENTRY_LEFT = 68,
    ENTRY_RIGHT = 72,
    ENTRY_CHILD = 76,
    ENTRY_START = 116,
    ENTRY_LENGTH = 120,
    ENTRY_SIZE = 128,
    TYPE_STREAM = 2,
    SMALL_SECTOR = 64,
    SMALL_STREAM = 4096,
    COMPOUND_MAX_SIZE = 1024 * 1024 * 1024,
};

#define FIRST_SPECIAL_SECTOR 0xFFFFFFFAU

typedef struct {
    Text bytes; /* from sector 0 */
    size_t size;
    Text next; /* for each sector, the one that follows it */
} Sectors;

/* A sector that the file's end cuts short is taken as far as it goes. */
static bool append_sector(GString *out, const Sectors *sectors, uint32_t sector)
{
    size_t start = sector * sectors->size;
    if (start >= sectors->bytes.length || out->len > sectors->bytes.length)
        return false;
    g_string_append_len(out, sectors->bytes.data + start, (gssize)MIN(sectors->size, sectors->bytes.length - start));
    return true;
}

/* Follows a chain to its end, or until it has given `enough`. */
static bool read_chain(Arena *arena, const Sectors *sectors, uint32_t sector, size_t enough, Text *bytes)
{
    GString *out = arena_string(arena);
    while (sector < FIRST_SPECIAL_SECTOR && out->len < enough) {
        if (sector >= sectors->next.length / 4 || !append_sector(out, sectors, sector))
            return false;
        sector = little_32(sectors->next.data + (size_t)sector * 4);
    }
    *bytes = (Text){out->str, MIN(out->len, enough)};
    return true;
}

static bool read_table(Arena *arena, const char *header, Sectors *sectors)
{
    GString *places = g_string_append_len(arena_string(arena), header + HEADER_TABLE, HEADER_SIZE - HEADER_TABLE);
    size_t count = little_32(header + HEADER_TABLE_SECTORS);
    for (uint32_t more = little_32(header + HEADER_MORE_TABLE);
         more < FIRST_SPECIAL_SECTOR && places->len / 4 < count;) {
        size_t before = places->len;
        if (!append_sector(places, sectors, more) || places->len - before < sectors->size)
            return false;
        more = little_32(places->str + places->len - 4);
        g_string_truncate(places, places->len - 4);
    }
    GString *table = arena_string(arena);
    for (size_t i = 0; i < MIN(count, places->len / 4); i++) {
        uint32_t sector = little_32(places->str + i * 4);
        if (sector < FIRST_SPECIAL_SECTOR && !append_sector(table, sectors, sector))
            return false;
    }
    sectors->next = (Text){table->str, table->len};
    return true;
}

static bool is_named(const char *entry, const char *name)
{
    for (size_t i = 0; i <= strlen(name); i++)
        if (g_ascii_tolower(entry[2 * i]) != g_ascii_tolower(name[i]) || entry[2 * i + 1])
            return false;
    return entry[ENTRY_TYPE] == TYPE_STREAM;
}

/* Among the root's children alone: an embedded workbook has a stream of the same name. */
static const char *find_entry(Text directory, const char *name)
{
    size_t count = directory.length / ENTRY_SIZE;
    g_autoptr(GArray) waiting = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    uint32_t first = little_32(directory.data + ENTRY_CHILD);
    g_array_append_val(waiting, first);
    for (size_t i = 0; i < waiting->len && i <= 2 * count; i++) {
        size_t index = g_array_index(waiting, uint32_t, i);
        if (index >= count)
            continue;
        const char *entry = directory.data + index * ENTRY_SIZE;
        if (is_named(entry, name))
            return entry;
        uint32_t siblings[] = {little_32(entry + ENTRY_LEFT), little_32(entry + ENTRY_RIGHT)};
        g_array_append_vals(waiting, siblings, 2);
    }
    return NULL;
}

static bool find_stream(Arena *arena, Text file, const char *name, Text *stream)
{
    uint32_t shift = file.length > HEADER_SIZE ? little_16(file.data + HEADER_SHIFT) : 0;
    if ((shift != 9 && shift != 12) || file.length <= (size_t)1 << shift)
        return false;
    g_autoptr(Arena) scratch = arena_new();
    Sectors sectors = {.size = (size_t)1 << shift};
    sectors.bytes = (Text){file.data + sectors.size, file.length - sectors.size};
    Text directory;
    if (!read_table(scratch, file.data, &sectors) ||
        !read_chain(scratch, &sectors, little_32(file.data + HEADER_DIRECTORY), SIZE_MAX, &directory) ||
        directory.length < ENTRY_SIZE)
        return false;
    const char *entry = find_entry(directory, name);
    if (!entry)
        return directory.length % sectors.size == 0;
    size_t length = little_32(entry + ENTRY_LENGTH);
    if (length < SMALL_STREAM) {
        Sectors small = {.size = SMALL_SECTOR};
        if (!read_chain(scratch, &sectors, little_32(directory.data + ENTRY_START), SIZE_MAX, &small.bytes) ||
            !read_chain(scratch, &sectors, little_32(file.data + HEADER_SMALL_TABLE), SIZE_MAX, &small.next))
            return false;
        sectors = small;
    }
    return read_chain(arena, &sectors, little_32(entry + ENTRY_START), length, stream);
}

bool compound_stream(Arena *arena, int file, const char *name, Text *stream, GError **error)
{
    *stream = (Text){0};
    struct stat status = {0};
    fstat(file, &status);
    if (status.st_size > COMPOUND_MAX_SIZE)
        return fail(error, "an .xls workbook may have at most %d MiB", COMPOUND_MAX_SIZE >> 20);
    g_autofree char *bytes = g_malloc((size_t)status.st_size);
    if (pread(file, bytes, (size_t)status.st_size, 0) == status.st_size &&
        find_stream(arena, (Text){bytes, (size_t)status.st_size}, name, stream))
        return true;
    fail(error, "the workbook is cut short or damaged");
    return error_hint(error, "wait until it has arrived whole, or have it sent again");
}
