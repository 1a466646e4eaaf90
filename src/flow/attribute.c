#include "flow/attribute.h"

static uint64_t word(AttributeSet set, guint index)
{
    return index < set.words ? set.bits[index] : 0;
}

bool set_has(AttributeSet set, const Attribute *attribute)
{
    return (word(set, attribute->id / 64) >> (attribute->id % 64)) & 1;
}

bool set_is_empty(AttributeSet set)
{
    return !sets_meet(set, set);
}

bool set_covers(AttributeSet set, AttributeSet part)
{
    for (guint i = 0; i < part.words; i++) {
        if (part.bits[i] & ~word(set, i))
            return false;
    }
    return true;
}

bool sets_meet(AttributeSet a, AttributeSet b)
{
    for (guint i = 0; i < a.words; i++) {
        if (a.bits[i] & word(b, i))
            return true;
    }
    return false;
}

AttributeSet set_of(Arena *arena, const GPtrArray *attributes)
{
    guint words = 0;
    EACH(const Attribute, attribute, attributes)
        words = MAX(words, attribute->id / 64 + 1);
    uint64_t *bits = arena_alloc(arena, words * sizeof *bits);
    EACH(const Attribute, attribute, attributes)
        bits[attribute->id / 64] |= UINT64_C(1) << (attribute->id % 64);
    return (AttributeSet){words, bits};
}

AttributeSet set_union(Arena *arena, AttributeSet a, AttributeSet b)
{
    if (set_covers(a, b))
        return a;
    guint words = MAX(a.words, b.words);
    uint64_t *bits = arena_alloc(arena, words * sizeof *bits);
    for (guint i = 0; i < words; i++)
        bits[i] = word(a, i) | word(b, i);
    return (AttributeSet){words, bits};
}

AttributeSet set_common(Arena *arena, AttributeSet a, AttributeSet b)
{
    guint words = MIN(a.words, b.words);
    uint64_t *bits = arena_alloc(arena, words * sizeof *bits);
    for (guint i = 0; i < words; i++)
        bits[i] = a.bits[i] & b.bits[i];
    return (AttributeSet){words, bits};
}

GPtrArray *set_members(Arena *arena, AttributeSet set, const GPtrArray *all)
{
    GPtrArray *members = arena_list(arena);
    for (guint i = 0; i < set.words; i++) {
        for (uint64_t rest = set.bits[i]; rest; rest &= rest - 1)
            list_add(members, all->pdata[i * 64 + (guint)__builtin_ctzll(rest)]);
    }
    return members;
}
