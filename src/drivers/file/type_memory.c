#include "drivers/file/type_memory.h"

#include "base/digest.h"
#include "drivers/file/identity.h"
#include "drivers/file/locate.h"

enum { MOST_TABLES = 1000 };

static GMutex mutex;
static Arena *memory;
static GHashTable *known; /* from a question to its Column list, of which only what take_types() copies is set */

static void add_text(GString *question, const char *text)
{
    g_string_append_printf(question, "%zd:%s", text ? (gssize)strlen(text) : -1, text ? text : "");
}

/* All that the answer depends on. NULL where the files cannot be listed, which inference then reports. */
static const char *question_of(Arena *arena, const Schema *schema, const Table *table)
{
    const FileOptions *file = &table->file;
    const Staging *nothing_staged = arena_own(arena, staging_new(schema->server->path), (GDestroyNotify)staging_free);
    const GPtrArray *paths = locate_files(arena, nothing_staged, locate_folder(arena, schema), file->path, NULL);
    if (!paths)
        return NULL;
    GString *question = arena_string(arena);
    EACH(const char, path, paths) {
        add_text(question, path);
        add_text(question, file_identity(arena, path));
    }
    const char *const options[] = {table->name,   file->path, file->delimiter, file->quote,      file->encoding,
                                   file->decimal, file->null, file->sheet,     file->date_format};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
        add_text(question, options[i]);
    g_string_append_printf(question, "%d %d;", file->header, file->skip);
    EACH(const Column, column, table->columns) {
        add_text(question, column->name);
        add_text(question, column->format);
        add_text(question, type_text(arena, column->type));
        add_text(question, type_text(arena, column->wanted));
        g_string_append_printf(question, "%d %d %d;", column->declared, column->start, column->width);
    }
    return digest_in(arena, question->str, DIGEST_ALL);
}

static void take_types(Arena *arena, Column *to, const Column *from)
{
    to->type = from->type;
    to->wanted = from->wanted;
    to->format = from->format ? arena_strdup(arena, from->format) : NULL;
    to->guessed = from->guessed;
    to->blank = from->blank;
}

static const Table *recall(Arena *arena, const char *question, const Table *table)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);
    const GPtrArray *columns = known ? g_hash_table_lookup(known, question) : NULL;
    Table *typed = columns ? table_copy(arena, table) : NULL;
    EACH(const Column, column, columns)
        take_types(arena, typed->columns->pdata[column_index], column);
    return typed;
}

static void remember(const char *question, const Table *typed)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);
    if (!known || g_hash_table_size(known) >= MOST_TABLES) {
        g_clear_pointer(&memory, arena_free);
        memory = arena_new();
        known = arena_map(memory, g_str_hash, g_str_equal);
    }
    GPtrArray *columns = arena_list(memory);
    EACH(const Column, column, typed->columns) {
        Column *kept = ARENA_NEW(memory, Column);
        take_types(memory, kept, column);
        list_add(columns, kept);
    }
    g_hash_table_insert(known, arena_strdup(memory, question), columns);
}

const Table *file_infer_once(Connection *connection, Arena *arena, const Schema *schema, const Table *table,
                             GError **error)
{
    g_autoptr(Arena) scratch = arena_new();
    const char *question = question_of(scratch, schema, table);
    const Table *typed = question ? recall(arena, question, table) : NULL;
    if (typed)
        return typed;
    typed = driver_file.infer(connection, arena, schema, table, error);
    if (typed && question)
        remember(question, typed);
    return typed;
}
