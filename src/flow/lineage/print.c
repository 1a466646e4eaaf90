/* Lineage as text, JSON and Mermaid. */
#include "base/names.h"
#include "flow/lineage.h"

static const char *const kind_names[] = {"copied", "computed", "decides rows", "read"};

static const char *point_name(Arena *arena, LineagePoint point)
{
    return point.column ? arena_printf(arena, "%s.%s", point.datastore, point.column) : point.datastore;
}

static bool same_hop(const LineageLink *a, const LineageLink *b)
{
    return name_equal(a->from.datastore, b->from.datastore) && name_equal(a->to.datastore, b->to.datastore) &&
           a->mapping == b->mapping;
}

/* Lists of the links that join the same two datastores by the same mapping, the nearest first. */
static GPtrArray *hops_of(Arena *arena, const GPtrArray *links)
{
    GPtrArray *hops = arena_list(arena);
    EACH(const LineageLink, link, links) {
        guint i = hops->len;
        while (i > 0 && !same_hop(((GPtrArray *)hops->pdata[i - 1])->pdata[0], link))
            i--;
        if (!i)
            list_add(hops, arena_list(arena));
        list_add(hops->pdata[(i ? i : hops->len) - 1], link);
    }
    return hops;
}

static void print_hops(Arena *arena, const char *title, const GPtrArray *links, GString *out)
{
    if (!links)
        return;
    g_string_append_printf(out, "%s%s\n", title, links->len ? "" : ": nothing");
    EACH(const GPtrArray, hop, hops_of(arena, links)) {
        const LineageLink *first = hop->pdata[0];
        g_string_append_printf(out, "  %s -> %s, by %s\n", first->from.datastore, first->to.datastore, first->mapping);
        EACH(const LineageLink, link, hop) {
            if (link->kind != LINK_READ)
                g_string_append_printf(out, "    %s -> %s (%s)\n", point_name(arena, link->from),
                                       point_name(arena, link->to), kind_names[link->kind]);
        }
    }
}

static json_t *point_json(LineagePoint point)
{
    return json_pack("{s:s, s:s?}", "datastore", point.datastore, "column", point.column);
}

static json_t *links_json(const GPtrArray *links)
{
    json_t *list = json_array();
    EACH(const LineageLink, link, links) {
        json_array_append_new(list, json_pack("{s:o, s:o, s:s, s:s}", "from", point_json(link->from), "to",
                                              point_json(link->to), "mapping", link->mapping, "kind",
                                              kind_names[link->kind]));
    }
    return list;
}

json_t *lineage_json(const Lineage *lineage)
{
    json_t *all = point_json(lineage->point);
    if (lineage->upstream)
        json_object_set_new(all, "upstream", links_json(lineage->upstream));
    if (lineage->downstream)
        json_object_set_new(all, "downstream", links_json(lineage->downstream));
    return all;
}

static void print_json(const Lineage *lineage, GString *out)
{
    g_autoptr(json_t) all = lineage_json(lineage);
    char *text = json_dumps(all, JSON_INDENT(2));
    g_string_append_printf(out, "%s\n", text);
    free(text);
}

/* Whatever could be Mermaid's or HTML's own syntax is written as an entity. */
static const char *label(Arena *arena, const char *text)
{
    GString *escaped = arena_string(arena);
    for (; *text; text++) {
        if (g_ascii_isalnum(*text) || (*text & 0x80) || *text == '.' || *text == '_' || *text == ' ')
            g_string_append_c(escaped, *text);
        else
            g_string_append_printf(escaped, "#%d;", *text);
    }
    return escaped->str;
}

static guint mermaid_node(Arena *arena, GHashTable *nodes, const char *name, GString *out)
{
    if (!g_hash_table_contains(nodes, name)) {
        g_hash_table_insert(nodes, (char *)name, GUINT_TO_POINTER(g_hash_table_size(nodes) + 1));
        g_string_append_printf(out, "  n%u[\"%s\"]\n", g_hash_table_size(nodes), label(arena, name));
    }
    return GPOINTER_TO_UINT(g_hash_table_lookup(nodes, name));
}

static void print_mermaid(Arena *arena, const Lineage *lineage, GString *out)
{
    GHashTable *nodes = name_map(arena);
    GHashTable *arrows = arena_map(arena, g_str_hash, g_str_equal);
    GPtrArray *links = arena_list_copy(arena, lineage->upstream);
    list_add_all(links, lineage->downstream);
    bool columns = lineage->point.column != NULL;
    g_string_append(out, "flowchart LR\n");
    mermaid_node(arena, nodes, point_name(arena, lineage->point), out);
    EACH(const LineageLink, link, links) {
        guint from = mermaid_node(arena, nodes, columns ? point_name(arena, link->from) : link->from.datastore, out);
        guint to = mermaid_node(arena, nodes, columns ? point_name(arena, link->to) : link->to.datastore, out);
        char *arrow =
            arena_printf(arena, "  n%u %s|\"%s\"| n%u\n", from, columns && link->kind >= LINK_DECIDES ? "-.->" : "-->",
                         label(arena, link->mapping), to);
        if (g_hash_table_add(arrows, arrow))
            g_string_append(out, arrow);
    }
    g_string_append(out, "  style n1 stroke-width:3px\n");
}

void lineage_print(const Lineage *lineage, LineageFormat format, GString *out)
{
    g_autoptr(Arena) arena = arena_new();
    if (format == LINEAGE_JSON) {
        print_json(lineage, out);
    } else if (format == LINEAGE_MERMAID) {
        print_mermaid(arena, lineage, out);
    } else {
        print_hops(arena, "Upstream", lineage->upstream, out);
        print_hops(arena, "Downstream", lineage->downstream, out);
    }
}
