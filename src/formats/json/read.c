#include "formats/infer.h"
#include "formats/json/records.h"

/* Keys that are no column are remembered only up to this number. */
enum { KEYS_REMEMBERED = 4 * COLUMNS_MAX };

typedef struct {
    Text key;   /* as it is written */
    int column; /* among those that are read, or -1 */
    bool exact; /* it is the column's name, and so overrules a key that is only alike */
} Binding;

typedef struct {
    Arena *arena;
    GArray *members;
    HeaderIndex *index;     /* of the table's columns */
    const GPtrArray *names; /* theirs */
    int *read_as;           /* for each of them, its place among those that are read, or -1 */
    GHashTable *known;      /* from a key to its Binding */
    GPtrArray *latest;      /* the bindings of the record before, which are most likely those of the next */
    GString *key;
    int64_t *filled_by; /* for each column, twice the number of the record that last named it, plus 1 if exactly */
    int64_t records;
} Reading;

static void reading_free(void *data)
{
    Reading *reading = data;
    g_array_unref(reading->members);
    arena_free(reading->arena);
}

static Reading *reading_new(const JsonLayout *layout)
{
    Arena *arena = arena_new();
    GPtrArray *names = columns_names(arena, layout->table->columns->len ? layout->table->columns : layout->columns);
    Reading *reading = ARENA_NEW(arena, Reading);
    *reading = (Reading){.arena = arena,
                         .members = g_array_new(FALSE, FALSE, sizeof(Member)),
                         .index = header_index_new(arena, names),
                         .names = names,
                         .read_as = arena_alloc(arena, (names->len + 1) * sizeof(int)),
                         .known = arena_map(arena, g_str_hash, g_str_equal),
                         .latest = arena_list(arena),
                         .key = arena_string(arena),
                         .filled_by = arena_alloc(arena, (list_length(layout->columns) + 1) * sizeof(int64_t))};
    for (guint i = 0; i < names->len; i++)
        reading->read_as[i] = -1;
    EACH(const Column, column, layout->columns) {
        int place = header_index_find(reading->index, column->name);
        if (place >= 0)
            reading->read_as[place] = (int)column_index;
    }
    return reading;
}

/* Of two keys that differ only in letter case, the second has the column NAME_2. */
static Binding binding_for(const Reading *reading, Text key)
{
    g_autoptr(Arena) arena = arena_new();
    const char *name = json_key_name(arena, key);
    int place = header_index_find(reading->index, name);
    for (int n = 2; place >= 0 && strcmp(reading->names->pdata[place], name) != 0; n++) {
        const char *numbered = arena_printf(arena, "%s_%d", name, n);
        int other = header_index_find(reading->index, numbered);
        if (other < 0)
            break;
        if (strcmp(reading->names->pdata[other], numbered) == 0)
            return (Binding){key, reading->read_as[other], true};
    }
    return place < 0 ? (Binding){key, -1, false}
                     : (Binding){key, reading->read_as[place], strcmp(reading->names->pdata[place], name) == 0};
}

static Binding bind_anew(Reading *reading, size_t position, Text key)
{
    g_string_append_len(g_string_truncate(reading->key, 0), key.data, (gssize)key.length);
    Binding *binding = g_hash_table_lookup(reading->known, reading->key->str);
    if (!binding && g_hash_table_size(reading->known) >= KEYS_REMEMBERED)
        return binding_for(reading, key);
    if (!binding) {
        char *kept = arena_strdup(reading->arena, reading->key->str);
        binding = ARENA_NEW(reading->arena, Binding);
        *binding = binding_for(reading, (Text){kept, key.length});
        g_hash_table_insert(reading->known, kept, binding);
    }
    if (position >= reading->latest->len)
        g_ptr_array_set_size(reading->latest, (gint)position + 1);
    reading->latest->pdata[position] = binding;
    return *binding;
}

static inline Binding bind_key(Reading *reading, size_t position, Text key)
{
    const Binding *latest = position < reading->latest->len ? reading->latest->pdata[position] : NULL;
    if (latest && latest->key.length == key.length && memcmp(latest->key.data, key.data, key.length) == 0)
        return *latest;
    return bind_anew(reading, position, key);
}

static Text cell_of(Reading *reading, Batch *batch, const Member *member)
{
    if (member->has_escapes) {
        char *room = batch_alloc(batch, member->value.length);
        return (Text){room, (size_t)(json_unescape(room, member->value) - room)};
    }
    if (member->origin != CELL_NESTED)
        return member->value;
    /* So that a value is the same however the file is indented. */
    json_append_compact(g_string_truncate(reading->key, 0), member->value);
    return reading->key->len == member->value.length ? member->value
                                                     : batch_keep(batch, reading->key->str, reading->key->len);
}

static void add_row(Chunk *chunk, const Record *record)
{
    Reading *reading = chunk->scratch;
    Batch *batch = chunk->batch;
    size_t row = batch->rows;
    g_assert(row < batch->capacity);
    reading->records++;
    for (size_t i = 0; i < record->count; i++) {
        const Member *member = &record->members[i];
        Binding binding = bind_key(reading, i, member->key);
        int column = binding.column;
        int64_t claim = 2 * reading->records + binding.exact;
        if (column < 0 || reading->filled_by[column] > claim)
            continue;
        if (reading->filled_by[column] == claim) {
            for (guint other = 0; other < batch->width; other++)
                vector_set_null(&batch->vectors[other], row);
            cells_reject(batch, record->line, record->text, "the record has the key \"%.*s\" twice",
                         (int)member->key.length, member->key.data);
            return;
        }
        reading->filled_by[column] = claim;
        Vector *vector = &batch->vectors[column];
        if (!member->value.data) {
            vector_set_null(vector, row);
            continue;
        }
        VECTOR_AT(vector, Text, row) = cell_of(reading, batch, member);
        vector->valid[row / 64] |= UINT64_C(1) << (row % 64);
        chunk->origins[(size_t)column * batch->capacity + row] = (uint8_t)member->origin;
    }
    chunk->records[row] = record->text;
    batch->lines[batch->rows++] = record->line;
}

static bool parse_rows(Chunk *chunk, GError **error)
{
    if (!chunk->scratch)
        chunk->scratch = reading_new((const JsonLayout *)chunk->layout);
    Batch *batch = chunk->batch;
    for (guint column = 0; column < batch->width; column++)
        memset(batch->vectors[column].valid, 0, validity_bytes(batch->capacity));
    return json_visit_records(chunk, ((Reading *)chunk->scratch)->members, add_row, error);
}

const Syntax json_syntax = {json_open, json_cut, parse_rows, reading_free, true};

static CellSource *json_cells(const FileSet *files, const GPtrArray *columns, GError **error)
{
    return chunks_open(&json_syntax, files, columns, error);
}

static bool infer(Arena *arena, const FileSet *files, GPtrArray *columns, GError **error)
{
    return cells_infer(json_cells, arena, files, columns, error);
}

static Source *read_rows(const FileSet *files, const GPtrArray *columns, GError **error)
{
    return cells_read(json_cells, files, columns, error);
}

const Format format_json = {.name = "JSON",
                            .keeps_misfits = true,
                            .extensions = {"json", "jsonl", "ndjson"},
                            .options = {"encoding", "decimal", "date_format"},
                            .describe = json_describe,
                            .infer = infer,
                            .read = read_rows,
                            .write = json_write};
