#include "formats/xml/schema.h"

typedef struct {
    xmlDtd *dtd;
    Shape *shape;
    GHashTable *shared; /* by declaration: its Element that repeats, or that is being declared */
    int depth;
    GError **error;
} Walk;

static bool declare_content(Walk *walk, Element *element, const xmlElement *declaration);

static bool declare_child(Walk *walk, Element *parent, const xmlElementContent *content, Occurrence occurrence)
{
    const char *name = (const char *)content->name;
    Element *child = shape_find(walk->shape, parent->children, name, NULL);
    xmlElement *declaration = xmlGetDtdQElementDesc(walk->dtd, content->name, content->prefix);
    if (shape_declare_again(parent, child, g_hash_table_lookup(walk->shared, declaration), occurrence))
        return true;
    child = shape_declare(walk->shape, parent, name, NULL, occurrence, walk->error);
    return child && declare_content(walk, child, declaration);
}

/* A list of any length is a chain of pairs, which is followed without recursion. */
static bool declare_particle(Walk *walk, Element *parent, const xmlElementContent *content, Occurrence occurrence)
{
    for (; content; content = content->c2) {
        occurrence.repeats |= content->ocur == XML_ELEMENT_CONTENT_MULT || content->ocur == XML_ELEMENT_CONTENT_PLUS;
        occurrence.optional |= content->ocur == XML_ELEMENT_CONTENT_MULT || content->ocur == XML_ELEMENT_CONTENT_OPT ||
                               content->type == XML_ELEMENT_CONTENT_OR;
        if (content->type == XML_ELEMENT_CONTENT_ELEMENT)
            return declare_child(walk, parent, content, occurrence);
        parent->has_text |= content->type == XML_ELEMENT_CONTENT_PCDATA;
        parent->alternates |= occurrence.repeats;
        if (!declare_particle(walk, parent, content->c1, occurrence))
            return false;
    }
    return true;
}

static bool declare_attributes(Walk *walk, Element *element, const xmlAttribute *first)
{
    for (const xmlAttribute *given = first; given; given = given->nexth) {
        bool is_xml = xmlStrEqual(given->prefix, BAD_CAST "xml");
        if ((given->prefix && !is_xml) || xmlStrEqual(given->name, BAD_CAST "xmlns"))
            continue; /* only a document tells what its other prefixes stand for */
        const char *space = is_xml ? (const char *)XML_XML_NAMESPACE : NULL;
        Element *attribute = shape_add(walk->shape, element, (const char *)given->name, space, true, walk->error);
        if (!attribute)
            return false;
        attribute->fallback = arena_strdup(walk->shape->arena, (const char *)given->defaultValue);
    }
    return true;
}

static bool declare_content(Walk *walk, Element *element, const xmlElement *declaration)
{
    if (!declaration)
        return true;
    if (++walk->depth > XML_MAX_DEPTH)
        return fail(walk->error, "elements are nested deeper than the limit of %d", XML_MAX_DEPTH);
    element->declared = true;
    element->closed = declaration->etype != XML_ELEMENT_TYPE_ANY && declaration->etype != XML_ELEMENT_TYPE_UNDEFINED;
    g_hash_table_insert(walk->shared, (xmlElement *)declaration, element);
    bool done = declare_attributes(walk, element, declaration->attributes) &&
                declare_particle(walk, element, declaration->content, (Occurrence){0});
    if (!element->repeats)
        g_hash_table_remove(walk->shared, declaration);
    walk->depth--;
    return done;
}

static bool declare(XmlSchema *schema, Shape *shape, const char *root, GError **error)
{
    g_autoptr(GHashTable) shared = g_hash_table_new(NULL, NULL);
    Walk walk = {.dtd = schema->dtd, .shape = shape, .shared = shared, .error = error};
    const xmlNode *node = schema->dtd->children;
    while (node->type != XML_ELEMENT_DECL || !xmlStrEqual(node->name, BAD_CAST root))
        node = node->next;
    Element *element = shape_add(shape, NULL, root, NULL, false, error);
    return element && declare_content(&walk, element, (const xmlElement *)node);
}

static void note_contained(const xmlElementContent *content, const xmlChar *parent, GHashTable *contained)
{
    for (; content; content = content->c2) {
        if (content->name && !xmlStrEqual(content->name, parent))
            g_hash_table_add(contained, (char *)content->name);
        note_contained(content->c1, parent, contained);
    }
}

XmlSchema *dtd_schema(Arena *arena, const char *label, xmlDtd *dtd)
{
    XmlSchema *schema = ARENA_NEW(arena, XmlSchema);
    *schema = (XmlSchema){
        .label = label, .names = arena_list(arena), .tops = arena_list(arena), .dtd = dtd, .declare = declare};
    g_autoptr(GHashTable) contained = g_hash_table_new(g_str_hash, g_str_equal);
    for (const xmlNode *node = dtd->children; node; node = node->next) {
        if (node->type == XML_ELEMENT_DECL) {
            list_add(schema->names, node->name);
            note_contained(((const xmlElement *)node)->content, node->name, contained);
        }
    }
    EACH(const char, name, schema->names)
        if (!g_hash_table_contains(contained, name))
            list_add(schema->tops, name);
    return schema;
}

XmlSchema *dtd_open(Arena *arena, const char *label, Text text, GError **error)
{
    tree_start_library();
    xmlResetLastError();
    xmlParserInputBuffer *input = xmlParserInputBufferCreateMem(text.data, (int)text.length, XML_CHAR_ENCODING_NONE);
    xmlDtd *dtd = xmlIOParseDTD(NULL, input, XML_CHAR_ENCODING_NONE);
    if (dtd)
        return dtd_schema(arena, label, arena_own(arena, dtd, (GDestroyNotify)xmlFreeDtd));
    tree_fail(xmlGetLastError(), label, error);
    return NULL;
}
