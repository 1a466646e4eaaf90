/* Compound files, the container of .xls workbooks: a small file system of sectors that are linked in chains. */
#pragma once

#include "base/batch.h"

#include <string.h>

/* The stream of that name at the top of the file, in any letter case, copied into the arena. Its `data` is NULL if
 * there is none. */
bool compound_stream(Arena *arena, int file, const char *name, Text *stream, GError **error);

static inline uint32_t little_16(const char *at)
{
    uint16_t value;
    memcpy(&value, at, sizeof value);
    return GUINT16_FROM_LE(value);
}

static inline uint32_t little_32(const char *at)
{
    uint32_t value;
    memcpy(&value, at, sizeof value);
    return GUINT32_FROM_LE(value);
}
