/* Memory that is released all at once. Each stage of compiling allocates its result in an arena, so that trees and
 * graphs need no destructors. An arena is used by one thread at a time. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct Arena Arena;

Arena *arena_new(void);
void arena_free(Arena *arena);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arena, arena_free)

/* Zeroed memory, aligned for any type. */
void *arena_alloc(Arena *arena, size_t size) G_GNUC_MALLOC;
void *arena_copy(Arena *arena, const void *memory, size_t size);
#define ARENA_NEW(arena, T) ((T *)arena_alloc((arena), sizeof(T)))
#define ARENA_COPY(arena, T, original) ((T *)arena_copy((arena), (original), sizeof(T)))

/* NULL gives NULL. */
char *arena_strdup(Arena *arena, const char *text);
char *arena_strndup(Arena *arena, const char *text, size_t length);
char *arena_printf(Arena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* The strings of `items`, with `separator` between them. */
char *arena_join(Arena *arena, const GPtrArray *items, const char *separator);

/* Hands `object` to the arena, which destroys it with itself, the latest first. Returns `object`. */
void *arena_own(Arena *arena, void *object, GDestroyNotify destroy);

/* Containers that the arena owns. They do not own their items. */
GPtrArray *arena_list(Arena *arena);
GPtrArray *arena_list_copy(Arena *arena, const GPtrArray *list);
GHashTable *arena_map(Arena *arena, GHashFunc hash, GEqualFunc equal);
GString *arena_string(Arena *arena);

/* A list that is NULL counts as empty. */
static inline guint list_length(const GPtrArray *list)
{
    return list ? list->len : 0;
}

static inline void list_add(GPtrArray *list, const void *item)
{
    g_ptr_array_add(list, (void *)item);
}

void list_add_all(GPtrArray *list, const GPtrArray *items);
bool list_has(const GPtrArray *list, const void *item);
/* Sorts a list of strings by their bytes. */
void list_sort_strings(GPtrArray *list);

/* LIST_OF(arena, a, b, c) is a new list of these pointers. */
GPtrArray *list_from(Arena *arena, const void *const *items, size_t count);
#define LIST_OF(arena, ...)                                                                                            \
    list_from((arena), (const void *[]){__VA_ARGS__}, sizeof((const void *[]){__VA_ARGS__}) / sizeof(void *))

/* Loops over a list of pointers that are not NULL: EACH(const Column, column, table->columns) { ... }.
 * The position is `column_index`. `break` and `continue` work as in any loop. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define EACH(T, item, list)                                                                                            \
    for (const GPtrArray *item##_list = (list), *item##_once = (const GPtrArray *)&item##_list; item##_once;)          \
        for (guint item##_index = 0; item##_once; item##_once = NULL)                                                  \
            for (T *item = NULL; item##_index < list_length(item##_list) && (item = item##_list->pdata[item##_index]); \
                 item##_index++)
// NOLINTEND(bugprone-macro-parentheses)
