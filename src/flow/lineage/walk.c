/* Walks from one datastore or column through the mappings, and compiles only those that it meets. */
#include "flow/lineage.h"

#include "base/names.h"
#include "flow/datastore.h"
#include "flow/outline.h"

#include <string.h>

typedef struct {
    Arena *arena;
    const Compiler *compiler;
    GPtrArray *outlines;
    GHashTable *compiled; /* of Outline */
    GPtrArray *links;     /* of those */
    Lineage *lineage;
} Walk;

static const char *full_name(Arena *arena, const DatastoreName *name)
{
    return arena_printf(arena, "%s.%s", name->logical, name->name);
}

static bool names_datastore(const GPtrArray *names, const char *datastore)
{
    const char *dot = strchr(datastore, '.');
    g_autofree char *logical = g_strndup(datastore, dot - datastore);
    EACH(const DatastoreName, name, names) {
        if (name_equal(name->name, dot + 1) && name_equal(name->logical, logical))
            return true;
    }
    return false;
}

static void add_outline_links(const Walk *walk, const Outline *outline)
{
    list_add(walk->lineage->unknown, outline->mapping->name);
    EACH(const DatastoreName, read, outline->reads) {
        EACH(const DatastoreName, loaded, outline->loads) {
            LineageLink link = {{full_name(walk->arena, read), NULL},
                                {full_name(walk->arena, loaded), NULL},
                                outline->mapping->name,
                                LINK_READ};
            list_add(walk->links, ARENA_COPY(walk->arena, LineageLink, &link));
        }
    }
}

static void compile_neighbours(const Walk *walk, const char *datastore, bool up)
{
    EACH(const Outline, outline, walk->outlines) {
        bool near =
            names_datastore(outline->loads, datastore) ||
            (!up && (names_datastore(outline->reads, datastore) || names_datastore(outline->may_read, datastore)));
        if (!near || !g_hash_table_add(walk->compiled, (void *)outline))
            continue;
        g_autoptr(Problems) problems = problems_new();
        const Flow *flow = flow_build(walk->arena, walk->compiler, outline->mapping, problems);
        if (flow)
            list_add_all(walk->links, lineage_links(walk->arena, walk->compiler, flow));
        else
            add_outline_links(walk, outline);
    }
}

/* Whether a link with this end belongs to the lineage of `point`. */
static bool touches(LineagePoint point, LineagePoint end)
{
    return name_equal(point.datastore, end.datastore) &&
           (!point.column || !end.column || name_equal(point.column, end.column));
}

/* Where nothing is known of the columns, as for native SQL, any of them may be involved. */
static bool is_opaque(const Walk *walk, const LineageLink *link)
{
    return link->kind == LINK_READ &&
           (strstr(link->to.datastore, ".(") || names_find(walk->lineage->unknown, link->mapping) >= 0);
}

static bool leads_on(const Walk *walk, LineagePoint point, const LineageLink *link, bool up)
{
    LineagePoint near = up ? link->to : link->from;
    return touches(point, near) && (!walk->lineage->point.column || !point.column || near.column ||
                                    link->kind == LINK_DECIDES || is_opaque(walk, link));
}

static GPtrArray *follow(const Walk *walk, bool up)
{
    Arena *arena = walk->arena;
    GPtrArray *found = arena_list(arena);
    GPtrArray *points = LIST_OF(arena, &walk->lineage->point);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GHashTable *reached = name_map(arena);
    EACH(const LineagePoint, point, points) {
        compile_neighbours(walk, point->datastore, up);
        EACH(const LineageLink, link, walk->links) {
            if (!leads_on(walk, *point, link, up) || !g_hash_table_add(seen, (void *)link))
                continue;
            list_add(found, link);
            LineagePoint far = up ? link->from : link->to;
            far.column = point->column ? far.column : NULL;
            bool ends = point->column && link->kind == LINK_DECIDES;
            if (!ends &&
                g_hash_table_add(reached, arena_printf(arena, "%s\n%s", far.datastore, far.column ? far.column : "")))
                list_add(points, ARENA_COPY(arena, LineagePoint, &far));
        }
    }
    return found;
}

static GPtrArray *known_datastores(const Walk *walk)
{
    GPtrArray *known = arena_list(walk->arena);
    GHashTable *seen = name_map(walk->arena);
    EACH(const Outline, outline, walk->outlines) {
        GPtrArray *names = arena_list_copy(walk->arena, outline->reads);
        list_add_all(names, outline->loads);
        EACH(const DatastoreName, name, names) {
            if (g_hash_table_add(seen, (char *)full_name(walk->arena, name)))
                list_add(known, full_name(walk->arena, name));
        }
    }
    return known;
}

static bool is_used(const Walk *walk, const GPtrArray *known, const char *datastore)
{
    EACH(const Outline, outline, strchr(datastore, '.') ? walk->outlines : NULL) {
        if (names_datastore(outline->may_read, datastore))
            return true;
    }
    return names_find(known, datastore) >= 0;
}

static bool read_point(const Walk *walk, const char *name, GError **error)
{
    const GPtrArray *known = known_datastores(walk);
    const char *dot = strrchr(name, '.');
    LineagePoint *point = &walk->lineage->point;
    *point = (LineagePoint){name, NULL};
    if (!is_used(walk, known, name) && dot && dot != strchr(name, '.'))
        *point = (LineagePoint){arena_strndup(walk->arena, name, dot - name), dot + 1};
    if (is_used(walk, known, point->datastore))
        return true;
    fail_at(error, NOWHERE, "no mapping reads or loads %s", point->datastore);
    return error_suggest(error, point->datastore, known);
}

/* A column without links may be one that nothing uses, or a slip of the pen. */
static bool check_column(const Walk *walk, GError **error)
{
    const Compiler *compiler = walk->compiler;
    LineagePoint point = walk->lineage->point;
    const Target *stored = point.column ? flow_datastore(walk->arena, compiler, point.datastore, NULL) : NULL;
    GPtrArray *known = columns_names(walk->arena, stored ? stored->table->columns : NULL);
    EACH(const LineageLink, link, walk->links) {
        const LineagePoint *end = name_equal(link->to.datastore, point.datastore) ? &link->to : &link->from;
        if (end->column && name_equal(end->datastore, point.datastore) && names_find(known, end->column) < 0)
            list_add(known, end->column);
    }
    if (!point.column || !known->len || names_find(known, point.column) >= 0)
        return true;
    fail_at(error, NOWHERE, "%s has no column %s", point.datastore, point.column);
    return error_suggest(error, point.column, known);
}

Lineage *lineage_of(Arena *arena, const Compiler *compiler, const char *name, bool up, bool down, GError **error)
{
    Lineage *lineage = ARENA_COPY(arena, Lineage, &(Lineage){.unknown = arena_list(arena)});
    Walk walk = {arena,
                 compiler,
                 project_outlines(arena, compiler->project, error),
                 arena_map(arena, NULL, NULL),
                 arena_list(arena),
                 lineage};
    if (!walk.outlines || !read_point(&walk, name, error))
        return NULL;
    lineage->upstream = up ? follow(&walk, true) : NULL;
    lineage->downstream = down ? follow(&walk, false) : NULL;
    return check_column(&walk, error) ? lineage : NULL;
}
