/* Bytes that are written once and then read any number of times, by any thread. A file that is costly to parse is
 * parsed once, into a spool. All but small ones lie in a nameless temporary file, so that memory stays flat. */
#pragma once

#include "base/batch.h"

#include <string.h>

/* All zero is an empty spool. */
typedef struct {
    uint8_t *buffer;
    size_t used, room;
    size_t flushed; /* bytes in the file */
    int file;       /* open once `flushed` is not 0 */
    int failure;    /* errno of the first write that failed */

    /* Once it is sealed. */
    const uint8_t *data;
    size_t size;
} Spool;

/* The descriptor of a new file in TMPDIR that goes when it is closed; or -1, with errno set. */
int spool_nameless_file(void);

void spool_clear(Spool *spool);
/* Ends the writing, and reports any failure of it. */
bool spool_seal(Spool *spool, GError **error);
/* Gives back the memory that reading has taken. Pointers stay valid. */
void spool_rest(const Spool *spool);

void spool_make_room(Spool *spool, size_t size);

static inline size_t spool_position(const Spool *spool)
{
    return spool->flushed + spool->used;
}

static inline void spool_put_bytes(Spool *spool, const void *bytes, size_t size)
{
    if (spool->room - spool->used <= size)
        spool_make_room(spool, size);
    memcpy(spool->buffer + spool->used, bytes, size);
    spool->used += size;
}

static inline void spool_put_number(Spool *spool, uint64_t number)
{
    if (spool->room - spool->used < 10)
        spool_make_room(spool, 10);
    uint8_t *out = spool->buffer + spool->used;
    for (; number >= 0x80; number >>= 7)
        *out++ = (uint8_t)(number | 0x80);
    *out++ = (uint8_t)number;
    spool->used = (size_t)(out - spool->buffer);
}

static inline void spool_put_text(Spool *spool, Text text)
{
    spool_put_number(spool, text.length);
    spool_put_bytes(spool, text.data, text.length);
}

/* These read at *at, and move it on. */

static inline uint64_t spool_number(const uint8_t **at)
{
    uint64_t number = 0;
    for (int shift = 0;; shift += 7) {
        uint8_t byte = *(*at)++;
        number |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return number;
    }
}

static inline Text spool_text(const uint8_t **at)
{
    size_t length = spool_number(at);
    Text text = {(const char *)*at, length};
    *at += length;
    return text;
}
