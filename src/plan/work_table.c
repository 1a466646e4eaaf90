#include "plan/work_table.h"

#include "base/digest.h"

#include <inttypes.h>
#include <string.h>

enum { OWNER_DIGITS = 10, DIGEST_DIGITS = 6, DEFAULT_NAME_BYTES = 30 };

struct WorkTables {
    Arena *arena;
    WorkOptions options;
    const char *owner;
    int count;
    bool lasting;
    GPtrArray *at_risk;
    GHashTable *probed; /* Server to whether its temporary tables will do */
};

WorkTables *work_tables_new(Arena *arena, const WorkOptions *options)
{
    WorkTables *work = ARENA_NEW(arena, WorkTables);
    const char *seed = options->session_guid ? arena_printf(arena, "%s %u", options->session_guid, g_random_int()) : "";
    *work = (WorkTables){
        .arena = arena,
        .options = *options,
        .owner = digest_in(arena, seed, OWNER_DIGITS),
        .at_risk = arena_list(arena),
        .probed = arena_map(arena, NULL, NULL),
    };
    return work;
}

void work_tables_make_lasting(WorkTables *work)
{
    work->lasting = true;
}

const Schema *work_schema(Arena *arena, const Schema *schema)
{
    if (!schema->work_schema)
        return schema;
    Schema *work = ARENA_COPY(arena, Schema, schema);
    work->name = schema->work_schema;
    return work;
}

const char *work_prefix(Arena *arena, const Dialect *dialect, const char *prefix)
{
    const char *dollar = dialect_text(dialect, "names.dollar");
    return dollar ? g_strdelimit(arena_strdup(arena, prefix), "$", *dollar) : prefix;
}

const char *work_name(Arena *arena, const Dialect *dialect, const char *prefix, const char *stem, const char *suffix)
{
    prefix = work_prefix(arena, dialect, prefix);
    const char *letter = sql_stored_name(arena, dialect, arena_strndup(arena, prefix, 1));
    int64_t most = dialect_number(dialect, "names.max_length", DEFAULT_NAME_BYTES);
    int64_t room = most - (int64_t)(strlen(prefix) + strlen(suffix));
    if ((int64_t)strlen(stem) > room) {
        const char *end = NULL;
        g_utf8_validate(stem, MAX(room - DIGEST_DIGITS - 1, 0), &end);
        stem = arena_printf(arena, "%.*s_%s", (int)(end - stem), stem, digest_in(arena, stem, DIGEST_DIGITS));
    }
    return arena_printf(arena, "%s%s%s%s", letter, prefix + 1, stem, suffix);
}

/* One query may name a work table twice, which not every server of a technology allows for a temporary one. */
static bool temporary_will_do(WorkTables *work, const Schema *schema, const Dialect *dialect)
{
    const char *probe = dialect_text(dialect, "load.temporary_if");
    if (!dialect_text(dialect, "load.create_temporary"))
        return false;
    if (!probe)
        return true;
    if (!g_hash_table_contains(work->probed, schema->server)) {
        Catalog *catalog = work->options.catalog;
        g_autoptr(GError) refusal = NULL;
        bool accepted = catalog->describe(catalog, schema, probe, &refusal) != NULL;
        g_hash_table_insert(work->probed, (void *)schema->server, GINT_TO_POINTER(accepted));
    }
    return g_hash_table_lookup(work->probed, schema->server) != NULL;
}

const WorkTable *work_table_new(WorkTables *work, const Schema *schema, const Dialect *dialect, const char *prefix,
                                const char *stem)
{
    Arena *arena = work->arena;
    WorkTable *table = ARENA_NEW(arena, WorkTable);
    bool keep = work->options.keep && !server_same(schema->server, schema_embedded()->server);
    int number = ++work->count;
    table->schema = work_schema(arena, schema);
    table->temporary = !keep && !work->lasting && !schema->work_schema && temporary_will_do(work, schema, dialect);

    const char *suffix = arena_printf(arena, "_%d", number);
    if (keep)
        suffix =
            arena_printf(arena, "_s%" PRId64 "_%.*s_%d", work->options.session, DIGEST_DIGITS, work->owner, number);
    else if (!table->temporary)
        suffix = arena_printf(arena, "_w%s_%d", work->owner, number);
    table->name = work_name(arena, dialect, prefix, stem, suffix);
    table->sql = table->temporary ? sql_identifier(arena, dialect, table->name)
                                  : sql_table_name(arena, dialect, table->schema, table->name);
    if (!keep && !table->temporary)
        list_add(work->at_risk, table);
    return table;
}

const WorkTable *work_view_new(WorkTables *work, const Schema *schema, const Dialect *dialect, const char *stem)
{
    WorkTables lasting = *work;
    lasting.lasting = true;
    lasting.options.keep = false;
    work->count++;
    return work_table_new(&lasting, schema, dialect, "V$_", stem);
}

const GPtrArray *work_tables_at_risk(const WorkTables *work)
{
    return work->at_risk;
}

const char *work_tables_owner(const WorkTables *work)
{
    return work->owner;
}

const char *work_table_owner(Arena *arena, const char *name)
{
    if (!g_regex_match_simple("^[a-z][$_]_.*_w[0-9a-f]{10}_[0-9]+$", name, G_REGEX_CASELESS | G_REGEX_DOTALL, 0))
        return NULL;
    return arena_strndup(arena, strrchr(name, '_') - OWNER_DIGITS, OWNER_DIGITS);
}

bool work_table_is_view(Arena *arena, const char *name)
{
    return g_ascii_toupper(*name) == 'V' && work_table_owner(arena, name);
}
