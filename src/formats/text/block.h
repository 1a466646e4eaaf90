/* Looking at 64 bytes at once. A mask has one bit for each, the first byte's lowest. */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* Whoever scans a text keeps so many readable bytes behind its end. */
enum { BLOCK = 64, LANE = 16 };

typedef unsigned char Lane __attribute__((vector_size(LANE)));

static inline Lane lane_load(const char *data)
{
    Lane lane;
    memcpy(&lane, data, LANE);
    return lane;
}

/* From the result of a comparison. */
static inline uint64_t lane_mask(Lane compared)
{
#ifdef __SSE2__
    return (unsigned)_mm_movemask_epi8((__m128i)compared);
#else
    const uint64_t gather = UINT64_C(0x0102040810204080);
    uint64_t words[2];
    compared &= 1;
    memcpy(words, &compared, LANE);
    return GUINT64_FROM_LE(words[0]) * gather >> 56 | GUINT64_FROM_LE(words[1]) * gather >> 56 << 8;
#endif
}

/* Which of 16 bytes equal `byte`. */
static inline uint64_t lane_equal(const char *data, char byte)
{
    return lane_mask((Lane)(lane_load(data) == (unsigned char)byte));
}

static inline uint64_t lane_controls(const char *data)
{
    return lane_mask((Lane)(lane_load(data) < ' '));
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
