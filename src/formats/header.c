/* Names of columns and files, as cells.h describes them. */
#include "base/names.h"
#include "formats/cells.h"

const char *file_label(const FileSet *files, guint index)
{
    const char *path = files->paths->pdata[index];
    size_t length = files->folder ? strlen(files->folder) : 0;
    if (!length || strncmp(path, files->folder, length) != 0 || (path[length] != '/' && path[length - 1] != '/'))
        return path;
    return path + length + (path[length] == '/');
}

GPtrArray *header_names(Arena *arena, const GPtrArray *cells)
{
    g_autoptr(Arena) scratch = arena_new();
    GHashTable *written = name_map(scratch);
    GHashTable *counts = name_map(scratch);
    GPtrArray *names = arena_list(arena);
    for (guint i = 0; i < cells->len; i++) {
        Text cell = text_trimmed(text_from(cells->pdata[i] ? cells->pdata[i] : ""));
        list_add(names, arena_strndup(arena, cell.data, cell.length));
        g_hash_table_add(written, names->pdata[i]);
    }
    for (guint i = 0; i < names->len; i++) {
        bool empty = !*(char *)names->pdata[i];
        char *base = empty ? arena_printf(arena, "column_%u", i + 1) : names->pdata[i];
        guint *count = g_hash_table_lookup(counts, base);
        if (!count)
            g_hash_table_insert(counts, base, count = ARENA_NEW(scratch, guint));
        names->pdata[i] = base;
        if (empty ? !g_hash_table_contains(written, base) : ++*count == 1)
            continue;
        for (*count = MAX(*count, 2);; ++*count) {
            names->pdata[i] = arena_printf(arena, "%s_%u", base, *count);
            if (g_hash_table_add(written, names->pdata[i]))
                break;
        }
    }
    return names;
}

/* In one case and one Unicode form, without what parts its words. A sign before them counts: _id is not id. */
static char *loose_name(const char *name)
{
    enum { LONGEST_NAME = 1024 };
    g_autofree char *normal = strlen(name) > LONGEST_NAME ? NULL : g_utf8_normalize(name, -1, G_NORMALIZE_ALL_COMPOSE);
    GString *loose = g_string_new(NULL);
    for (const char *at = normal; at && *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (at == normal || !(g_unichar_isspace(character) || strchr("_-./()[]", *at)))
            g_string_append_unichar(loose, g_unichar_tolower(character));
    }
    return g_string_free(loose, FALSE);
}

typedef enum { MATCH_EXACT, MATCH_ANY_CASE, MATCH_LOOSE, MATCH_KINDS } Match;

struct HeaderIndex {
    Arena *arena;
    const GPtrArray *names;
    GHashTable *tables[MATCH_KINDS]; /* from a name to its place in `names`; NULL where several share it */
};

HeaderIndex *header_index_new(Arena *arena, const GPtrArray *names)
{
    return ARENA_COPY(arena, HeaderIndex, (&(HeaderIndex){.arena = arena, .names = names}));
}

static GHashTable *index_table(HeaderIndex *index, Match match)
{
    Arena *arena = index->arena;
    if (index->tables[match])
        return index->tables[match];
    GHashTable *table = match == MATCH_ANY_CASE ? name_map(arena) : arena_map(arena, g_str_hash, g_str_equal);
    for (guint i = 0; i < index->names->len; i++) {
        char *name = index->names->pdata[i];
        if (match == MATCH_LOOSE)
            name = arena_own(arena, loose_name(name), g_free);
        if (!g_hash_table_contains(table, name))
            g_hash_table_insert(table, name, &index->names->pdata[i]);
        else if (match == MATCH_LOOSE)
            g_hash_table_insert(table, name, NULL);
    }
    return index->tables[match] = table;
}

int header_index_find(HeaderIndex *index, const char *column)
{
    void **place = g_hash_table_lookup(index_table(index, MATCH_EXACT), column);
    if (!place)
        place = g_hash_table_lookup(index_table(index, MATCH_ANY_CASE), column);
    if (!place) {
        g_autofree char *loose = loose_name(column);
        place = *loose ? g_hash_table_lookup(index_table(index, MATCH_LOOSE), loose) : NULL;
    }
    return place ? (int)(place - index->names->pdata) : -1;
}

int header_find(const GPtrArray *names, const char *column)
{
    g_autoptr(Arena) arena = arena_new();
    return header_index_find(header_index_new(arena, names), column);
}

bool table_is_modelled(const Table *table)
{
    EACH(const Column, column, table->columns)
        if (column->declared || column->place.file)
            return true;
    return false;
}
