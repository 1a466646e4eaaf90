#include "base/arena.h"

#include <string.h>

enum { FIRST_BLOCK = 4096, LARGEST_BLOCK = 1 << 18, ALIGNMENT = 16 };

typedef struct Owned {
    void *object;
    GDestroyNotify destroy;
    struct Owned *earlier;
} Owned;

struct Arena {
    GPtrArray *blocks;
    char *spare;
    size_t spare_size;
    size_t block_size;
    Owned *owned;
};

Arena *arena_new(void)
{
    Arena *arena = g_new0(Arena, 1);
    arena->blocks = g_ptr_array_new_with_free_func(g_free);
    arena->block_size = FIRST_BLOCK;
    return arena;
}

void arena_free(Arena *arena)
{
    if (!arena)
        return;
    for (const Owned *owned = arena->owned; owned; owned = owned->earlier)
        owned->destroy(owned->object);
    g_ptr_array_unref(arena->blocks);
    g_free(arena);
}

static char *new_block(Arena *arena, size_t size)
{
    char *block = g_malloc0(size);
    g_ptr_array_add(arena->blocks, block);
    return block;
}

void *arena_alloc(Arena *arena, size_t size)
{
    size = (MAX(size, 1) + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (size > arena->spare_size) {
        if (size > arena->block_size / 4)
            return new_block(arena, size);
        arena->spare = new_block(arena, arena->block_size);
        arena->spare_size = arena->block_size;
        arena->block_size = MIN(arena->block_size * 2, LARGEST_BLOCK);
    }
    void *memory = arena->spare;
    arena->spare += size;
    arena->spare_size -= size;
    return memory;
}

void *arena_copy(Arena *arena, const void *memory, size_t size)
{
    void *copy = arena_alloc(arena, size);
    return size ? memcpy(copy, memory, size) : copy;
}

char *arena_strdup(Arena *arena, const char *text)
{
    return text ? arena_copy(arena, text, strlen(text) + 1) : NULL;
}

char *arena_strndup(Arena *arena, const char *text, size_t length)
{
    return text ? memcpy(arena_alloc(arena, length + 1), text, length) : NULL;
}

char *arena_printf(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return arena_own(arena, text, g_free);
}

char *arena_join(Arena *arena, const GPtrArray *items, const char *separator)
{
    size_t size = 1;
    EACH(const char, item, items)
        size += strlen(item) + strlen(separator);
    char *text = arena_alloc(arena, size);
    char *end = text;
    EACH(const char, item, items)
        end = g_stpcpy(item_index ? g_stpcpy(end, separator) : end, item);
    return text;
}

void *arena_own(Arena *arena, void *object, GDestroyNotify destroy)
{
    if (!object)
        return NULL;
    Owned *owned = ARENA_NEW(arena, Owned);
    *owned = (Owned){object, destroy, arena->owned};
    arena->owned = owned;
    return object;
}

GPtrArray *arena_list(Arena *arena)
{
    return arena_own(arena, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
}

GPtrArray *arena_list_copy(Arena *arena, const GPtrArray *list)
{
    GPtrArray *copy = arena_list(arena);
    list_add_all(copy, list);
    return copy;
}

GHashTable *arena_map(Arena *arena, GHashFunc hash, GEqualFunc equal)
{
    return arena_own(arena, g_hash_table_new(hash, equal), (GDestroyNotify)g_hash_table_unref);
}

static void free_string(void *string)
{
    g_string_free(string, TRUE);
}

GString *arena_string(Arena *arena)
{
    return arena_own(arena, g_string_new(""), free_string);
}

void list_add_all(GPtrArray *list, const GPtrArray *items)
{
    if (items)
        g_ptr_array_extend(list, (GPtrArray *)items, NULL, NULL);
}

bool list_has(const GPtrArray *list, const void *item)
{
    return list && g_ptr_array_find((GPtrArray *)list, item, NULL);
}

static int compare_strings(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void list_sort_strings(GPtrArray *list)
{
    g_ptr_array_sort(list, compare_strings);
}

GPtrArray *list_from(Arena *arena, const void *const *items, size_t count)
{
    GPtrArray *list = arena_list(arena);
    for (size_t i = 0; i < count; i++)
        list_add(list, items[i]);
    return list;
}
