#include "formats/format.h"

#include <string.h>

static const Format *const FORMATS[] = {&format_delimited, &format_json, &format_parquet, &format_xlsx, &format_xls};

static bool ends_in(const char *path, size_t length, const char *extension)
{
    size_t size = strlen(extension);
    return length > size && path[length - size - 1] == '.' &&
           g_ascii_strncasecmp(path + length - size, extension, size) == 0;
}

bool path_is_gzipped(const char *path)
{
    return ends_in(path, strlen(path), "gz");
}

static size_t length_without_gz(const char *path)
{
    return strlen(path) - (path_is_gzipped(path) ? strlen(".gz") : 0);
}

bool path_has_extension(const char *path, const char *extension)
{
    return ends_in(path, length_without_gz(path), extension);
}

static const Format *find(const char *path, size_t *stem)
{
    *stem = strlen(path);
    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS); i++) {
        const Format *format = FORMATS[i];
        bool may_be_gzipped = format == &format_delimited || format == &format_json;
        if (path_is_gzipped(path) && !may_be_gzipped)
            continue;
        for (const char *const *extension = format->extensions; *extension; extension++)
            if (path_has_extension(path, *extension)) {
                *stem = length_without_gz(path) - strlen(*extension) - 1;
                return format;
            }
    }
    return NULL;
}

const Format *format_of_path(const char *path)
{
    size_t stem;
    return find(path, &stem);
}

size_t format_stem_length(const char *name)
{
    size_t stem;
    find(name, &stem);
    return stem;
}

const Format *format_of(const Table *table)
{
    const Format *format = table->file.path ? format_of_path(table->file.path) : NULL;
    if (format && format != &format_delimited)
        return format;
    EACH(const Column, column, table->columns)
        if (column->width)
            return &format_fixed;
    return format;
}
