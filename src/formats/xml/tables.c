#include "formats/xml/tables.h"

#include "base/names.h"
#include "formats/xml/escape.h"

typedef struct {
    Arena *arena;
    const Shape *shape;
    XmlTables *result;
    const Element **first_of; /* by element: the first that has the same name and namespace */
    GHashTable *by_path;      /* of the table that is being laid out: positions of its columns */
} Layer;

static bool is_row(const Layer *layer, const Element *element)
{
    return layer->result->placements[element->id].is_row;
}

static void make_row(const Layer *layer, const Element *element)
{
    layer->result->placements[element->id].is_row = true;
}

static const char *plain_name(Arena *arena, const Element *element)
{
    GString *name = g_string_append(arena_string(arena), element->name);
    escape_undo(name);
    return name->str;
}

const char *tables_parent_name(Arena *arena, const char *column)
{
    size_t length = strlen(column);
    return length > 2 && g_ascii_strcasecmp(column + length - 2, "fk") == 0 ? arena_strndup(arena, column, length - 2)
                                                                            : NULL;
}

static bool is_plural_of(const char *plural, const char *singular)
{
    static const char *const endings[] = {"s", "es", "list", "_list", "-list", NULL};
    g_autofree char *many = g_utf8_strdown(plural, -1), *one = g_utf8_strdown(singular, -1);
    size_t stem = strlen(one) - 1;
    if (one[stem] == 'y' && strncmp(many, one, stem) == 0 && g_str_equal(many + stem, "ies"))
        return true;
    return g_str_has_prefix(many, one) && g_strv_contains(endings, many + stem + 1);
}

/* A list that happens to have one item: <phones><phone>, or the only kind of record in the root. */
static bool looks_like_item(const Element *element)
{
    const Element *parent = element->parent;
    bool alone = parent->children->len == 1, complex = element_is_complex(element);
    if (alone && complex && !parent->parent)
        return true;
    return (alone || complex) && *element->name && is_plural_of(parent->name, element->name);
}

static GHashTable *wanted_names(Arena *arena, const GPtrArray *wanted)
{
    GHashTable *names = name_map(arena);
    EACH(const Table, table, wanted) {
        g_hash_table_add(names, (char *)table->name);
        EACH(const Column, column, table->columns) {
            const char *parent = tables_parent_name(arena, column->name);
            if (parent)
                g_hash_table_add(names, (char *)parent);
        }
    }
    return names;
}

static void choose_rows(const Layer *layer, const GPtrArray *wanted)
{
    GHashTable *names = wanted_names(layer->arena, wanted), *firsts = arena_map(layer->arena, g_str_hash, g_str_equal);
    GHashTable *repeating = arena_map(layer->arena, NULL, NULL);
    EACH(const Element, element, layer->shape->elements) {
        if (element->is_attribute)
            continue;
        const Element *named = layer->shape->case_sensitive ? element : layer->shape->elements->pdata[element->counter];
        char *key = arena_printf(layer->arena, "%s %s", named->name, element->space ? element->space : "");
        if (!g_hash_table_contains(firsts, key))
            g_hash_table_insert(firsts, key, (Element *)element);
        layer->first_of[element->id] = g_hash_table_lookup(firsts, key);
        if (!element->parent || element->repeats || (!element->declared && looks_like_item(element))) {
            make_row(layer, element);
            g_hash_table_add(repeating, (Element *)layer->first_of[element->id]);
        }
    }
    EACH(const Element, element, layer->shape->elements) {
        if (element->is_attribute || element->declared)
            continue;
        bool repeats_elsewhere = g_hash_table_contains(repeating, layer->first_of[element->id]);
        const Element *parent = element->parent;
        bool is_namesake = parent && layer->first_of[parent->id] == layer->first_of[element->id];
        bool is_wanted = !is_namesake && g_hash_table_contains(names, plain_name(layer->arena, element));
        bool ends_recursion = is_namesake && list_has(parent->children, parent);
        if (ends_recursion || (repeats_elsewhere ? element_is_complex(element) : is_wanted))
            make_row(layer, element);
    }
}

/* Where two ways lead from one row to one table (<home><phone> and <work><phone>), a key to that row would not tell
 * them apart. The elements on the way then become rows. `holders` has the parent by which each table was reached. */
static bool separate_ways(const Layer *layer, const Element *holder, GHashTable *holders)
{
    bool changed = false;
    EACH(const Element, child, holder->children) {
        if (!is_row(layer, child)) {
            changed |= separate_ways(layer, child, holders);
            continue;
        }
        const Element *table = layer->first_of[child->id], *other = g_hash_table_lookup(holders, table);
        if (other && other != holder && !(is_row(layer, other) && is_row(layer, holder))) {
            make_row(layer, other);
            make_row(layer, holder);
            changed = true;
        }
        g_hash_table_insert(holders, (Element *)table, (Element *)holder);
    }
    return changed;
}

static void separate_all_ways(const Layer *layer)
{
    g_autoptr(GHashTable) holders = g_hash_table_new(NULL, NULL);
    for (bool changed = true; changed;) {
        changed = false;
        EACH(const Element, element, layer->shape->elements) {
            g_hash_table_remove_all(holders);
            changed |= is_row(layer, element) && separate_ways(layer, element, holders);
        }
    }
}

/* The name itself, else with the element's prefix, else with a number. `taken` counts the tries for each name. */
static const char *free_name(Arena *arena, GHashTable *taken, const char *name, const char *prefix)
{
    const char *free = name;
    if (prefix && g_hash_table_contains(taken, free))
        free = arena_printf(arena, "%s_%s", prefix, name);
    while (g_hash_table_contains(taken, free))
        free = arena_printf(arena, "%s_%u", name, ++*(guint *)g_hash_table_lookup(taken, name) + 1);
    g_hash_table_insert(taken, (char *)free, ARENA_NEW(arena, guint));
    return free;
}

static void make_tables(const Layer *layer)
{
    Arena *arena = layer->arena;
    GHashTable *taken = name_map(arena), *by_first = arena_map(arena, NULL, NULL);
    EACH(const Element, element, layer->shape->elements) {
        Placement *placement = &layer->result->placements[element->id];
        placement->value = placement->whole_text = -1;
        if (!placement->is_row) {
            placement->table = layer->result->placements[element->parent->id].table;
            continue;
        }
        XmlTable *table = g_hash_table_lookup(by_first, layer->first_of[element->id]);
        if (!table) {
            table = ARENA_NEW(arena, XmlTable);
            *table = (XmlTable){
                .index = layer->result->tables->len,
                .table = table_new(arena, free_name(arena, taken, plain_name(arena, element), element->prefix)),
                .roles = arena_list(arena),
                .elements = arena_list(arena),
                .children = arena_list(arena),
                .taken = name_map(arena),
                .folded = name_map(arena)};
            g_hash_table_insert(by_first, (Element *)layer->first_of[element->id], table);
            list_add(layer->result->tables, table);
        }
        list_add(table->elements, element);
        placement->table = table;
    }
}

static Column *add_column(Arena *arena, XmlTable *table, const char *name, const char *prefix, XmlColumn role)
{
    Column *column = column_new(arena, free_name(arena, table->taken, name, prefix), TYPE_OF(TYPE_BIGINT));
    list_add(table->table->columns, column);
    list_add(table->roles, ARENA_COPY(arena, XmlColumn, &role));
    return column;
}

/* The ending takes the name's letter case: personpk, PERSONPK. */
static const char *with_ending(Arena *arena, const char *name, const char *ending)
{
    g_autofree char *upper = g_utf8_strup(name, -1), *lower = g_utf8_strdown(name, -1),
                    *loud = g_ascii_strup(ending, -1);
    return arena_printf(arena, "%s%s", name, g_str_equal(name, upper) && !g_str_equal(name, lower) ? loud : ending);
}

static void add_parent_key(Arena *arena, XmlTable *parent, XmlTable *child)
{
    if (list_has(parent->children, child))
        return;
    list_add(parent->children, child);
    const char *name = parent->table->name;
    Column *column = add_column(arena, child, with_ending(arena, name, "fk"), NULL, (XmlColumn){ROLE_PARENT, parent});
    column->automatic = true;
    Reference reference = {.name = arena_printf(arena, "fk_%s_%s", child->table->name, name),
                           .columns = LIST_OF(arena, column->name),
                           .to_table = name,
                           .to_columns = arena_list(arena)};
    list_add(child->table->references, ARENA_COPY(arena, Reference, &reference));
}

static void add_keys(const Layer *layer)
{
    Arena *arena = layer->arena;
    const Placement *placements = layer->result->placements;
    EACH(XmlTable, table, layer->result->tables) {
        Column *key =
            add_column(arena, table, with_ending(arena, table->table->name, "pk"), NULL, (XmlColumn){.role = ROLE_KEY});
        key->automatic = true;
        table->table->primary_key = key_new(arena, arena_printf(arena, "pk_%s", table->table->name));
        list_add(table->table->primary_key->columns, key->name);
    }
    EACH(const Element, element, layer->shape->elements)
        EACH(const Element, child, element->children)
            if (placements[child->id].is_row)
                add_parent_key(arena, placements[element->id].table, placements[child->id].table);
    EACH(XmlTable, table, layer->result->tables)
        add_column(arena, table, with_ending(arena, table->table->name, "order"), NULL, (XmlColumn){.role = ROLE_ORDER})
            ->automatic = true;
}

/* Elements that share a table share the columns that lie on the same path. */
static int value_column(const Layer *layer, const Element *element, const char *path, const char *name, ColumnRole role)
{
    XmlTable *table = layer->result->placements[element->id].table;
    Type type = role == ROLE_WHOLE_TEXT || element->mixed ? TYPE_OF(TYPE_TEXT) : element->type;
    int *position = g_hash_table_lookup(layer->by_path, path);
    if (position) {
        Column *shared = table->table->columns->pdata[*position];
        shared->type = type_equal(shared->type, type) ? type : TYPE_OF(TYPE_UNKNOWN);
        return *position;
    }
    position = ARENA_NEW(layer->arena, int);
    *position = (int)table->roles->len;
    g_hash_table_insert(layer->by_path, (char *)path, position);
    add_column(layer->arena, table, name, element->prefix, (XmlColumn){.role = role})->type = type;
    return *position;
}

/* `name` is NULL for the row's own element. */
static void fold(const Layer *layer, const Element *element, const char *path, const char *name)
{
    Arena *arena = layer->arena;
    Placement *placement = &layer->result->placements[element->id];
    const char *stem = name ? name : placement->table->table->name;
    if (element->has_text || (!element_is_complex(element) && !(element->closed && !name) && element->parent))
        placement->value =
            value_column(layer, element, path, name ? name : with_ending(arena, stem, "_data"), ROLE_VALUE);
    if (element->mixed && element->parent)
        placement->whole_text = value_column(layer, element, arena_printf(arena, "%s *", path),
                                             with_ending(arena, stem, "_text"), ROLE_WHOLE_TEXT);

    const GPtrArray *lists[] = {element->attributes, element->children};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        EACH(const Element, part, lists[i]) {
            const char *own = plain_name(arena, part), *full = name ? arena_printf(arena, "%s_%s", name, own) : own;
            guint id = part->is_attribute ? 0 : layer->first_of[part->id]->id;
            if (is_row(layer, part))
                g_hash_table_add(placement->table->folded, (char *)full);
            else if (part->is_attribute)
                fold(layer, part, arena_printf(arena, "%s @%s %s", path, part->name, part->space ? part->space : ""),
                     full);
            else
                fold(layer, part, arena_printf(arena, "%s/%u", path, id), full);
        }
    }
}

XmlTables *tables_lay_out(Arena *arena, const Shape *shape, const GPtrArray *wanted)
{
    XmlTables *result = ARENA_NEW(arena, XmlTables);
    result->tables = arena_list(arena);
    result->placements = arena_alloc(arena, shape->elements->len * sizeof(Placement));
    Layer layer = {.arena = arena,
                   .shape = shape,
                   .result = result,
                   .first_of = (const Element **)arena_alloc(arena, shape->elements->len * sizeof(void *)),
                   .by_path = arena_map(arena, g_str_hash, g_str_equal)};
    choose_rows(&layer, wanted);
    separate_all_ways(&layer);
    make_tables(&layer);
    add_keys(&layer);
    EACH(XmlTable, table, result->tables) {
        g_hash_table_remove_all(layer.by_path);
        EACH(const Element, element, table->elements)
            fold(&layer, element, "", NULL);
    }
    return result;
}

XmlTable *tables_find(const XmlTables *tables, const char *name)
{
    XmlTable *nearly = NULL;
    EACH(XmlTable, table, tables->tables) {
        if (g_str_equal(table->table->name, name))
            return table;
        if (!nearly && name_equal(table->table->name, name))
            nearly = table;
    }
    return nearly;
}
