#include "formats/xml/extend.h"

#include "base/names.h"
#include "formats/xml/escape.h"

typedef struct {
    Arena *arena;
    Document *document;
    GPtrArray *loaded; /* of Table */
    const XmlTables *tables;
} Extension;

static void lay_out(Extension *extension)
{
    extension->tables = tables_lay_out(extension->arena, extension->document->shape, extension->loaded);
}

static const Table *find_loaded(const Extension *extension, const char *name)
{
    EACH(const Table, table, extension->loaded)
        if (name_equal(table->name, name))
            return table;
    return NULL;
}

static bool has_column(const Extension *extension, const Table *table, const char *ending)
{
    return columns_find(table->columns, arena_printf(extension->arena, "%s%s", table->name, ending));
}

/* The names of the parents that a table's columns name, itself aside. */
static GPtrArray *parents_of(const Extension *extension, const Table *table)
{
    GPtrArray *names = arena_list(extension->arena);
    EACH(const Column, column, table->columns) {
        const char *parent = tables_parent_name(extension->arena, column->name);
        if (parent && !name_equal(parent, table->name))
            list_add(names, parent);
    }
    return names;
}

/* Tables that were read from a document show its root: as the one row without a parent, or the one parent that is not
 * among them. */
static const char *root_shown(const Extension *extension, const GPtrArray *changes)
{
    EACH(const XmlChange, change, changes) {
        const GPtrArray *parents = parents_of(extension, change->table);
        if (!has_column(extension, change->table, "pk") || !has_column(extension, change->table, "order"))
            continue;
        if (!parents->len && change->count == 1)
            return change->table->name;
        if (parents->len == 1 && !find_loaded(extension, parents->pdata[0]))
            return parents->pdata[0];
    }
    return NULL;
}

static bool add_root(Extension *extension, const GPtrArray *changes, const char *root, const char *spare,
                     GError **error)
{
    if (!root)
        root = root_shown(extension, changes);
    if (!root)
        root = find_loaded(extension, spare) ? arena_printf(extension->arena, "%s_list", spare) : spare;
    return shape_add(extension->document->shape, NULL, escape_name(extension->arena, root), NULL, false, error);
}

static Element *row_element(const Extension *extension, const char *name)
{
    const XmlTable *table = name ? tables_find(extension->tables, name) : NULL;
    return table ? table->elements->pdata[0] : NULL;
}

static Element *add_child(const Extension *extension, Element *parent, const char *name, GError **error)
{
    Element *child =
        shape_add(extension->document->shape, parent, escape_name(extension->arena, name), parent->space, false, error);
    if (child)
        child->prefix = parent->prefix;
    return child;
}

/* Parents that are new too are added first; `depth` ends a circle among them. */
static bool add_table(Extension *extension, const Table *table, guint depth, GError **error)
{
    Element *parent = NULL;
    if (row_element(extension, table->name))
        return true;
    EACH(const char, name, parents_of(extension, table)) {
        const Table *loaded = find_loaded(extension, name);
        if (loaded && depth < extension->loaded->len && !add_table(extension, loaded, depth + 1, error))
            return false;
        parent = parent ? parent : row_element(extension, name);
    }
    if (row_element(extension, table->name))
        return true;
    Element *element = add_child(extension, parent ? parent : extension->document->shape->root, table->name, error);
    if (!element)
        return false;
    element->repeats = element->closed = true; /* so that it has a column for its text only if the load has one */
    lay_out(extension);
    return true;
}

static bool add_columns(Extension *extension, const Table *table, GError **error)
{
    const XmlTable *known = tables_find(extension->tables, table->name);
    Element *element = known->elements->pdata[0];
    EACH(const Column, column, table->columns) {
        if (columns_find(known->table->columns, column->name))
            continue;
        Element *parent = row_element(extension, tables_parent_name(extension->arena, column->name));
        if (parent)
            shape_link(parent, element);
        else if (name_equal(column->name, arena_printf(extension->arena, "%s_data", table->name)))
            element->has_text = true;
        else if (!add_child(extension, element, column->name, error))
            return false;
    }
    lay_out(extension);
    return true;
}

static bool check_places(const Extension *extension, GError **error)
{
    const char *label = extension->document->label;
    EACH(const Table, table, extension->loaded) {
        const XmlTable *known = tables_find(extension->tables, table->name);
        if (!known)
            return fail(error, "%s: its schema has no table %s", label, table->name);
        EACH(const Column, column, table->columns) {
            if (columns_find(known->table->columns, column->name))
                continue;
            fail(error, "%s: %s has no place for the column %s", label, table->name, column->name);
            return error_suggest(error, column->name, columns_names(extension->arena, known->table->columns));
        }
    }
    return true;
}

/* Where an element contains itself, those of its children that hold only text are written as it is. */
static void join_namesakes(Shape *shape)
{
    EACH(Element, element, shape->elements) {
        const Element *namesake = list_has(element->children, element) ? shape_namesake(shape, element) : NULL;
        element->has_text |= namesake != NULL;
    }
}

const XmlTables *extend_shape(Document *document, const GPtrArray *changes, const char *root, const char *spare_root,
                              GError **error)
{
    Arena *arena = document->shape->arena;
    Extension extension = {.arena = arena, .document = document, .loaded = arena_list(arena)};
    EACH(const XmlChange, change, changes)
        list_add(extension.loaded, change->table);
    if (!document->shape->root && !add_root(&extension, changes, root, spare_root, error))
        return NULL;
    join_namesakes(document->shape);
    lay_out(&extension);
    EACH(const Table, table, document->has_schema ? NULL : extension.loaded)
        if (!add_table(&extension, table, 0, error) || !add_columns(&extension, table, error))
            return NULL;
    return check_places(&extension, error) ? extension.tables : NULL;
}
