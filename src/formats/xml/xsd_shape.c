/* Follows an XSD's declarations from the root down. An element may have any type that extends its own, so what those
 * add is declared too, as optional. */
#include "formats/xml/xsd.h"

enum { XSD_MAX_NESTING = 4 * XML_MAX_DEPTH, XSD_MAX_STEPS = 20 * XML_MAX_ELEMENTS };

typedef struct {
    const Xsd *xsd;
    Shape *shape;
    GHashTable *shared; /* by declaration: its Element that repeats, or that is being declared */
    int nesting, steps;
    GError **error;
} Walk;

static bool declare_node(Walk *walk, Element *element, xmlNode *node, Occurrence occurrence);

static bool is_set(const xmlNode *node, const char *attribute)
{
    const char *value = tree_attribute(node, attribute);
    return g_strcmp0(value, "true") == 0 || g_strcmp0(value, "1") == 0;
}

static bool declare_inside(Walk *walk, Element *element, xmlNode *node, Occurrence occurrence)
{
    for (xmlNode *child = xmlFirstElementChild(node); child; child = xmlNextElementSibling(child))
        if (!declare_node(walk, element, child, occurrence))
            return false;
    return true;
}

static bool fail_missing(Walk *walk, xmlNode *user, const char *attribute)
{
    fail(walk->error, "line %ld names %s, which is not declared", xmlGetLineNo(user), tree_attribute(user, attribute));
    return error_hint(walk->error, "schemas at other addresses are not fetched: put a copy beside this one, and name "
                                   "that in schemaLocation");
}

/* The values alone can tell how many digits a decimal needs, and whether a timestamp has a zone. */
static void take_built_in(Element *element, const char *name)
{
    static const struct {
        const char *names;
        TypeKind kind;
    } types[] = {
        {" boolean ", TYPE_BOOLEAN},
        {" byte unsignedByte short ", TYPE_SMALLINT},
        {" unsignedShort int ", TYPE_INTEGER},
        {" unsignedInt long integer positiveInteger negativeInteger nonPositiveInteger nonNegativeInteger ",
         TYPE_BIGINT},
        {" float double ", TYPE_DOUBLE},
        {" date ", TYPE_DATE},
        {" dateTimeStamp ", TYPE_TIMESTAMPTZ},
        {" decimal unsignedLong time dateTime anyType anySimpleType ", TYPE_UNKNOWN},
    };
    g_autofree char *word = g_strconcat(" ", name, " ", NULL);
    element->type = TYPE_OF(TYPE_TEXT);
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        if (strstr(types[i].names, word))
            element->type = TYPE_OF(types[i].kind);
    element->is_timestamp = g_str_has_prefix(name, "dateTime");
    element->closed &= !g_str_equal(name, "anyType");
    element->has_text |= !g_str_equal(name, "anyType");
}

static int facet(const xmlNode *restriction, const char *name)
{
    const xmlNode *node = tree_child(restriction, name);
    const char *value = node ? tree_attribute(node, "value") : NULL;
    gint64 number = -1;
    if (value)
        g_ascii_string_to_signed(value, 10, 0, G_MAXINT16, &number, NULL);
    return (int)number;
}

/* XSD counts a decimal's digits wherever the point stands, so all of them may lie before it. */
static void take_facets(Element *element, const xmlNode *restriction)
{
    int length = MAX(facet(restriction, "maxLength"), facet(restriction, "length"));
    int digits = facet(restriction, "totalDigits"), scale = facet(restriction, "fractionDigits");
    const char *base = tree_attribute(restriction, "base");
    if (element->type.kind == TYPE_TEXT && length > 0 && base && g_str_has_suffix(base, "string"))
        element->type.size = length;
    if (element->type.kind == TYPE_UNKNOWN && scale >= 0 && scale <= DECIMAL_MAX_NARROW &&
        digits + scale <= DECIMAL_MAX_FIXED)
        element->type = DECIMAL_OF(digits > 0 ? digits + scale : DECIMAL_MAX_FIXED, scale);
}

/* The type that an attribute of `user` names, if it has that attribute. */
static bool declare_named_type(Walk *walk, Element *element, xmlNode *user, const char *attribute,
                               Occurrence occurrence)
{
    const char *reference = tree_attribute(user, attribute), *local;
    xmlNode *type = xsd_part(walk->xsd, user, attribute, "type");
    if (type)
        return declare_node(walk, element, type, occurrence);
    if (reference && g_strcmp0(xsd_split(user, reference, &local), XSD_SPACE) != 0)
        return fail_missing(walk, user, attribute);
    if (reference && !(occurrence.attributes_only && g_str_equal(local, "anyType")))
        take_built_in(element, local);
    return true;
}

static bool take_step(Walk *walk)
{
    if (++walk->nesting > XSD_MAX_NESTING || ++walk->steps > XSD_MAX_STEPS)
        return fail(walk->error, "its declarations are circular, or nested beyond the limit");
    return true;
}

static bool declare_extensions(Walk *walk, Element *element, const xmlNode *type)
{
    if (!take_step(walk))
        return false;
    EACH(xmlNode, extension, (GPtrArray *)g_hash_table_lookup(walk->xsd->variants, type))
        if (!declare_inside(walk, element, extension, (Occurrence){.optional = true}) ||
            !declare_extensions(walk, element, extension->parent->parent))
            return false;
    walk->nesting--;
    return true;
}

static bool declare_content(Walk *walk, Element *element, xmlNode *declaration)
{
    element->declared = true;
    element->closed = tree_attribute(declaration, "type") || tree_child(declaration, "complexType") ||
                      tree_child(declaration, "simpleType");
    element->nillable |= is_set(declaration, "nillable");
    g_hash_table_insert(walk->shared, declaration, element);
    bool done = declare_named_type(walk, element, declaration, "type", (Occurrence){0}) &&
                declare_inside(walk, element, declaration, (Occurrence){0}) &&
                declare_extensions(walk, element, xsd_part(walk->xsd, declaration, "type", "type"));
    if (!element->repeats)
        g_hash_table_remove(walk->shared, declaration);
    return done;
}

static bool declare_child(Walk *walk, Element *parent, xmlNode *declaration, Occurrence occurrence)
{
    const char *name = tree_attribute(declaration, "name"), *space = xsd_space(declaration);
    if (!name || is_set(declaration, "abstract"))
        return true;
    Element *child = shape_find(walk->shape, parent->children, name, space);
    Element *sibling = child && g_strcmp0(child->space, space) == 0 ? child : NULL;
    if (shape_declare_again(parent, sibling, g_hash_table_lookup(walk->shared, declaration), occurrence))
        return true;
    child = shape_declare(walk->shape, parent, name, space, occurrence, walk->error);
    return child && declare_content(walk, child, declaration);
}

static bool declare_with_substitutes(Walk *walk, Element *parent, xmlNode *declaration, Occurrence occurrence)
{
    const GPtrArray *substitutes = g_hash_table_lookup(walk->xsd->variants, declaration);
    occurrence.optional |= substitutes != NULL;
    parent->alternates |= substitutes && occurrence.repeats;
    if (!take_step(walk) || !declare_child(walk, parent, declaration, occurrence))
        return false;
    EACH(xmlNode, substitute, substitutes)
        if (!declare_with_substitutes(walk, parent, substitute, occurrence))
            return false;
    walk->nesting--;
    return true;
}

/* One that is referred to and not declared, such as xml:lang, is text. */
static bool declare_attribute(Walk *walk, Element *element, xmlNode *node)
{
    xmlNode *referred = xsd_part(walk->xsd, node, "ref", "attribute"), *declaration = referred ? referred : node;
    const char *name = tree_attribute(declaration, "name"), *space = xsd_space(declaration);
    if (!name && tree_attribute(node, "ref"))
        space = xsd_split(node, tree_attribute(node, "ref"), &name);
    if (!name || g_strcmp0(tree_attribute(node, "use"), "prohibited") == 0 ||
        shape_find(walk->shape, element->attributes, name, space))
        return true;
    Element *attribute = shape_add(walk->shape, element, name, space, true, walk->error);
    if (!attribute)
        return false;
    attribute->declared = true;
    const char *fallback = tree_attribute(node, "default");
    attribute->fallback = arena_strdup(walk->shape->arena, fallback ? fallback : tree_attribute(node, "fixed"));
    xmlNode *own_type = tree_child(declaration, "simpleType");
    return own_type ? declare_node(walk, attribute, own_type, (Occurrence){0})
                    : declare_named_type(walk, attribute, declaration, "type", (Occurrence){0});
}

static bool declare_particle(Walk *walk, Element *element, xmlNode *node, Occurrence occurrence)
{
    const char *most = tree_attribute(node, "maxOccurs");
    if (occurrence.attributes_only || g_strcmp0(most, "0") == 0)
        return true;
    occurrence.repeats |= most && !g_str_equal(most, "1");
    occurrence.optional |= g_strcmp0(tree_attribute(node, "minOccurs"), "0") == 0 || tree_is(node, "choice");
    element->closed &= !tree_is(node, "any");
    xmlNode *referred = xsd_part(walk->xsd, node, "ref", (const char *)node->name);
    if (!referred && tree_attribute(node, "ref"))
        return fail_missing(walk, node, "ref");
    if (tree_is(node, "element"))
        return declare_with_substitutes(walk, element, referred ? referred : node, occurrence);
    element->alternates |= occurrence.repeats && xmlChildElementCount(node) > 1;
    return declare_inside(walk, element, referred ? referred : node, occurrence);
}

static bool declare_by_kind(Walk *walk, Element *element, xmlNode *node, Occurrence occurrence)
{
    static const char *const particles[] = {"element", "sequence", "choice", "all", "group", "any", NULL};
    if (g_strv_contains(particles, (const char *)node->name))
        return declare_particle(walk, element, node, occurrence);
    if (tree_is(node, "attribute"))
        return declare_attribute(walk, element, node);
    if (tree_is(node, "annotation"))
        return true;
    if (tree_is(node, "list") || tree_is(node, "union")) {
        take_built_in(element, "string");
        return true;
    }
    element->has_text |= is_set(node, "mixed");
    Occurrence in_base = occurrence;
    in_base.attributes_only |= tree_is(node, "restriction");
    xmlNode *group = xsd_part(walk->xsd, node, "ref", "attributeGroup");
    if (!declare_named_type(walk, element, node, "base", in_base) ||
        !declare_inside(walk, element, group ? group : node, occurrence))
        return false;
    if (tree_is(node, "restriction"))
        take_facets(element, node);
    return true;
}

static bool declare_node(Walk *walk, Element *element, xmlNode *node, Occurrence occurrence)
{
    bool done = take_step(walk) && declare_by_kind(walk, element, node, occurrence);
    walk->nesting--;
    return done;
}

bool xsd_declare(XmlSchema *schema, Shape *shape, const char *root, GError **error)
{
    g_autoptr(GHashTable) shared = g_hash_table_new(NULL, NULL);
    Walk walk = {.xsd = (Xsd *)schema, .shape = shape, .shared = shared, .error = error};
    g_autofree char *key = g_strconcat("element ", root, NULL);
    xmlNode *declaration = g_hash_table_lookup(walk.xsd->parts, key);
    Element *element = shape_add(shape, NULL, root, xsd_space(declaration), false, error);
    return element && declare_content(&walk, element, declaration);
}
