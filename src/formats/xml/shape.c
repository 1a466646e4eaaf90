#include "formats/xml/shape.h"

#include "base/names.h"

Shape *shape_new(Arena *arena, bool case_sensitive)
{
    Shape shape = {.arena = arena,
                   .case_sensitive = case_sensitive,
                   .elements = arena_list(arena),
                   .counters = name_map(arena),
                   .namespaces = arena_list(arena)};
    return ARENA_COPY(arena, Shape, &shape);
}

static guint counter_for(Shape *shape, const Element *element)
{
    const Element *first = g_hash_table_lookup(shape->counters, element->name);
    if (!first)
        g_hash_table_insert(shape->counters, (char *)element->name, (Element *)element);
    return first ? first->id : element->id;
}

Element *shape_add(Shape *shape, Element *parent, const char *name, const char *space, bool is_attribute,
                   GError **error)
{
    if (shape->elements->len == XML_MAX_ELEMENTS) {
        fail(error, "the structure has more than %d places for elements and attributes, which is the limit",
             XML_MAX_ELEMENTS);
        return NULL;
    }
    if (parent && parent->children->len + parent->attributes->len >= XML_MAX_CHILDREN) {
        fail(error, "<%s> has more than %d kinds of children and attributes, which is the limit", parent->name,
             XML_MAX_CHILDREN);
        return NULL;
    }
    Arena *arena = shape->arena;
    Element *element = ARENA_NEW(arena, Element);
    *element = (Element){.id = shape->elements->len,
                         .name = arena_strdup(arena, name),
                         .space = arena_strdup(arena, space),
                         .parent = parent,
                         .attributes = arena_list(arena),
                         .children = arena_list(arena),
                         .is_attribute = is_attribute};
    element->counter = counter_for(shape, element);
    list_add(shape->elements, element);
    if (parent)
        list_add(is_attribute ? parent->attributes : parent->children, element);
    else
        shape->root = element;
    return element;
}

void shape_link(Element *parent, Element *child)
{
    child->repeats = true;
    if (!list_has(parent->children, child))
        list_add(parent->children, child);
}

bool shape_same_name(const Shape *shape, const char *a, const char *b)
{
    return shape->case_sensitive ? g_str_equal(a, b) : name_equal(a, b);
}

Element *shape_find(const Shape *shape, const GPtrArray *list, const char *name, const char *space)
{
    Element *nearly = NULL;
    EACH(Element, element, list) {
        if (!shape_same_name(shape, element->name, name))
            continue;
        if (g_strcmp0(element->space, space) == 0)
            return element;
        if (element->declared && !nearly && (!element->space || !space) && !element->is_attribute)
            nearly = element;
    }
    return nearly;
}

Element *shape_namesake(const Shape *shape, const Element *parent)
{
    EACH(Element, child, parent->children)
        if (child != parent && shape_same_name(shape, child->name, parent->name) &&
            g_strcmp0(child->space, parent->space) == 0)
            return child;
    return NULL;
}

bool element_is_complex(const Element *element)
{
    return element->children->len || element->attributes->len;
}

/* True if `ancestor` is the element itself, or lies on its way to the root. */
static bool is_inside(const Element *element, const Element *ancestor)
{
    while (element && element != ancestor)
        element = element->parent;
    return element;
}

bool shape_declare_again(Element *parent, Element *sibling, Element *shared, Occurrence occurrence)
{
    if (sibling) {
        sibling->repeats |= !occurrence.optional || sibling->required || occurrence.repeats;
        return true;
    }
    if (!shared || !(occurrence.repeats || is_inside(parent, shared)))
        return false;
    shape_link(parent, shared);
    return true;
}

Element *shape_declare(Shape *shape, Element *parent, const char *name, const char *space, Occurrence occurrence,
                       GError **error)
{
    Element *child = shape_add(shape, parent, name, space, false, error);
    if (child) {
        child->repeats = occurrence.repeats;
        child->required = !occurrence.optional;
    }
    return child;
}
