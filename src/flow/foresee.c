/* Tables that do not exist yet, as the mappings that load them would create them. */
#include "base/names.h"
#include "flow/datastore.h"
#include "flow/outline.h"

#include <string.h>

enum { MOST_MAPPINGS_IN_A_CHAIN = 200 };

struct Foresight {
    GPtrArray *outlines;
    GHashTable *flows; /* of Flow, by Document; NULL for one that is broken */
};

static const Flow *flow_of(Builder *builder, const Document *mapping)
{
    struct Foresight *foresight = builder->foresight;
    if (g_hash_table_contains(foresight->flows, mapping))
        return g_hash_table_lookup(foresight->flows, mapping);
    int chain = 0;
    for (const Builder *asker = builder; asker; asker = asker->asker) {
        if (asker->flow->mapping == mapping || ++chain > MOST_MAPPINGS_IN_A_CHAIN)
            return NULL;
    }
    /* Its mistakes are reported when it is checked itself. */
    g_autoptr(Problems) ignored = problems_new();
    const Builder *other = builder_run(builder->arena, builder->compiler, mapping, builder, ignored);
    g_hash_table_insert(foresight->flows, (void *)mapping, other->failed ? NULL : other->flow);
    return other->failed ? NULL : other->flow;
}

static bool loads(const Outline *outline, const char *logical, const char *name)
{
    EACH(const DatastoreName, loaded, outline->loads) {
        if (name_equal(loaded->name, name) && name_equal(loaded->logical, logical))
            return true;
    }
    return false;
}

const Table *foresee_table(Builder *builder, const char *logical, const char *name)
{
    if (!builder->foresight) {
        builder->foresight = ARENA_NEW(builder->arena, struct Foresight);
        builder->foresight->outlines = project_outlines(builder->arena, builder->compiler->project, NULL);
        builder->foresight->flows = arena_map(builder->arena, NULL, NULL);
    }
    EACH(const Outline, outline, builder->foresight->outlines) {
        const Flow *flow = loads(outline, logical, name) ? flow_of(builder, outline->mapping) : NULL;
        EACH(const Outlet, outlet, flow ? flow->loads : NULL) {
            if (name_equal(outlet->target->table->name, name) && name_equal(outlet->target->schema->logical, logical))
                return outlet->target->table;
        }
    }
    return NULL;
}

const char *foreseen_tables(Component *component, const Schema *schema, const Dialect *dialect, const char *sql)
{
    if (!component->builder->compiler->foresee || !schema->logical || !strcasestr(sql, "from"))
        return "";
    Arena *arena = component->arena;
    Catalog *catalog = component->builder->compiler->catalog;
    const GPtrArray *present = catalog->names(catalog, schema, NULL);
    GPtrArray *stand_ins = arena_list(arena);
    EACH(const char, word, text_words(arena, sql)) {
        const Table *table =
            names_find(present, word) < 0 ? foresee_table(component->builder, schema->logical, word) : NULL;
        if (table)
            list_add(stand_ins, arena_printf(arena, "%s as (%s)", sql_identifier(arena, dialect, table->name),
                                             native_null_row(arena, dialect, table->columns)));
    }
    return stand_ins->len ? arena_printf(arena, "with %s ", arena_join(arena, stand_ins, ", ")) : "";
}
