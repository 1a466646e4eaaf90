/* Looking at 64 bytes at once. A mask has one bit for each, the first byte's lowest. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __SSE2__
#include <emmintrin.h>
#else
#include <glib.h>
#include <string.h>
#endif

/* Whoever scans a text keeps so many readable bytes behind its end. */
enum { BLOCK = 64, LANE = 16 };

/* Which of 16 bytes equal `byte`. */
static inline uint64_t lane_equal(const char *data, char byte)
{
#ifdef __SSE2__
    return (unsigned)_mm_movemask_epi8(_mm_cmpeq_epi8(_mm_loadu_si128((const __m128i *)data), _mm_set1_epi8(byte)));
#else
    typedef char Lane __attribute__((vector_size(LANE)));
    Lane lane;
    uint64_t words[2];
    memcpy(&lane, data, LANE);
    lane = (Lane)(lane == byte) & 1;
    memcpy(words, &lane, LANE);
    const uint64_t gather = UINT64_C(0x0102040810204080);
    return GUINT64_FROM_LE(words[0]) * gather >> 56 | GUINT64_FROM_LE(words[1]) * gather >> 56 << 8;
#endif
}

static inline uint64_t block_equal(const char *data, char byte)
{
    return lane_equal(data, byte) | lane_equal(data + 16, byte) << 16 | lane_equal(data + 32, byte) << 32 |
           lane_equal(data + 48, byte) << 48;
}

/* The bits of a block of which `left` or more bytes are text. */
static inline uint64_t block_limit(size_t left)
{
    return left >= BLOCK ? UINT64_MAX : (UINT64_C(1) << left) - 1;
}

/* From each odd bit of `quotes` up to, but without, the next. */
static inline uint64_t block_between(uint64_t quotes)
{
    quotes ^= quotes << 1;
    quotes ^= quotes << 2;
    quotes ^= quotes << 4;
    quotes ^= quotes << 8;
    quotes ^= quotes << 16;
    return quotes ^ quotes << 32;
}

/* All ones if the last bit is set. */
static inline uint64_t block_carry(uint64_t mask)
{
    return 0 - (mask >> 63);
}

static inline size_t block_first(uint64_t mask)
{
    return (size_t)__builtin_ctzll(mask);
}

/* For masks with few bits. */
static inline size_t block_count(uint64_t mask)
{
    size_t count = 0;
    for (; mask; mask &= mask - 1)
        count++;
    return count;
}

static inline size_t count_bytes(const char *data, size_t length, char byte)
{
    size_t count = 0;
    for (size_t at = 0; at < length; at += BLOCK)
        count += block_count(block_equal(data + at, byte) & block_limit(length - at));
    return count;
}
