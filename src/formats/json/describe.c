/* The columns of JSON files are the keys of all their records, in the order in which they first come. */
#include "formats/json/records.h"

/* What one worker knows. */
typedef struct {
    Arena *arena;
    GArray *members;
    GHashTable *seen; /* keys as they are written */
    GArray *latest;   /* of Text: the keys of the record before, which are most likely those of the next */
    GPtrArray *fresh; /* those that the latest chunk added */
    GString *key;
} Keys;

static void keys_free(void *data)
{
    Keys *keys = data;
    g_array_unref(keys->members);
    g_array_unref(keys->latest);
    arena_free(keys->arena);
}

static void note_keys(Chunk *chunk, const Record *record)
{
    Keys *keys = chunk->scratch;
    if (keys->latest->len < record->count)
        g_array_set_size(keys->latest, (guint)record->count);
    for (size_t i = 0; i < record->count; i++) {
        Text key = record->members[i].key;
        Text *latest = &g_array_index(keys->latest, Text, i);
        if (latest->data && latest->length == key.length && memcmp(latest->data, key.data, key.length) == 0)
            continue;
        g_string_append_len(g_string_truncate(keys->key, 0), key.data, (gssize)key.length);
        char *known = g_hash_table_lookup(keys->seen, keys->key->str);
        if (!known) {
            g_hash_table_add(keys->seen, known = arena_strdup(keys->arena, keys->key->str));
            list_add(keys->fresh, known);
        }
        *latest = (Text){known, key.length};
    }
}

static bool parse_keys(Chunk *chunk, GError **error)
{
    Keys *keys = chunk->scratch;
    if (!keys) {
        Arena *arena = arena_new();
        chunk->scratch = keys = ARENA_NEW(arena, Keys);
        *keys = (Keys){arena,
                       g_array_new(FALSE, FALSE, sizeof(Member)),
                       arena_map(arena, g_str_hash, g_str_equal),
                       g_array_new(FALSE, TRUE, sizeof(Text)),
                       arena_list(arena),
                       arena_string(arena)};
    }
    g_ptr_array_set_size(keys->fresh, 0);
    return json_visit_records(chunk, keys->members, note_keys, error);
}

typedef struct {
    Arena *arena;
    const CellSource *source;
    GPtrArray *names;
    GHashTable *seen;
    char *first_reject;
} Found;

static bool collect(void *data, int worker, const Batch *batch, GError **error)
{
    Found *found = data;
    const Chunk *chunk = chunks_latest(found->source, worker);
    EACH(const char, key, ((const Keys *)chunk->scratch)->fresh) {
        char *name = json_key_name(found->arena, text_from(key));
        if (g_hash_table_add(found->seen, name))
            list_add(found->names, name);
    }
    if (batch->rejects->len && !found->first_reject) {
        const Reject *reject = batch->rejects->pdata[0];
        found->first_reject =
            arena_printf(found->arena, "%s:%" G_GINT64_FORMAT ": %s", reject->file, reject->line, reject->message);
    }
    if (found->names->len <= COLUMNS_MAX)
        return true;
    fail(error, "%s: the records have more than %d different keys, which is the limit", batch->file, COLUMNS_MAX);
    return error_hint(error, "list the columns to read in a model");
}

GPtrArray *json_describe(Arena *arena, const FileSet *files, GError **error)
{
    static const Syntax syntax = {json_open, json_cut, parse_keys, keys_free, false};
    g_autoptr(Arena) scratch = arena_new();
    CellSource *cells = chunks_open(&syntax, files, arena_list(scratch), error);
    g_autoptr(Source) source = (Source *)cells;
    Found found = {scratch, cells, arena_list(scratch), .seen = arena_map(scratch, g_str_hash, g_str_equal)};
    if (!source || !source_drain(source, NULL, collect, &found, error))
        return NULL;
    if (!found.names->len && found.first_reject) {
        fail(error, "%s", found.first_reject);
        return NULL;
    }
    GPtrArray *columns = arena_list(arena);
    EACH(const char, name, header_names(scratch, found.names))
        list_add(columns, column_new(arena, name, TYPE_OF(TYPE_UNKNOWN)));
    return columns;
}
