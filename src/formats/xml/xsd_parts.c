#include "formats/xml/xsd.h"

enum { XSD_MAX_FILES = 1000 };

const char *xsd_split(xmlNode *user, const char *reference, const char **local)
{
    const char *colon = strchr(reference, ':');
    g_autofree char *prefix = colon ? g_strndup(reference, (size_t)(colon - reference)) : NULL;
    const xmlNs *space = xmlSearchNs(user->doc, user, BAD_CAST prefix);
    *local = colon ? colon + 1 : reference;
    return space ? (const char *)space->href : NULL;
}

xmlNode *xsd_part(const Xsd *xsd, xmlNode *user, const char *attribute, const char *kind)
{
    const char *reference = tree_attribute(user, attribute), *local;
    if (!reference)
        return NULL;
    const char *space = xsd_split(user, reference, &local);
    g_autofree char *exact = g_strjoin(" ", kind, local, space ? space : "", NULL),
                    *any = g_strjoin(" ", kind, local, NULL);
    xmlNode *part = g_hash_table_lookup(xsd->parts, exact);
    return part || g_strcmp0(space, XSD_SPACE) == 0 ? part : g_hash_table_lookup(xsd->parts, any);
}

/* A schema's target namespace is kept on its node, because an included one may take over that of the includer. */
const char *xsd_space(const xmlNode *declaration)
{
    const xmlNode *schema = declaration;
    while (!tree_is(schema, "schema"))
        schema = schema->parent;
    const char *form = tree_attribute(declaration, "form");
    if (!form)
        form = tree_attribute(schema, tree_is(declaration, "element") ? "elementFormDefault" : "attributeFormDefault");
    return declaration->parent == schema || g_strcmp0(form, "qualified") == 0 ? schema->_private : NULL;
}

static void add_part(Xsd *xsd, xmlNode *node, const char *name, const char *space)
{
    const char *kind = g_str_has_suffix((const char *)node->name, "Type") ? "type" : (const char *)node->name;
    char *any = arena_printf(xsd->arena, "%s %s", kind, name);
    g_hash_table_insert(xsd->parts, arena_printf(xsd->arena, "%s %s", any, space ? space : ""), node);
    if (g_hash_table_contains(xsd->parts, any))
        return;
    g_hash_table_insert(xsd->parts, any, node);
    if (tree_is(node, "element"))
        list_add(xsd->schema.names, name);
}

static bool add_file(Xsd *xsd, const Address *address, Text text, const char *space, GPtrArray *schemas,
                     GError **error);

/* Only files that lie beside the schema are read. What an address elsewhere would have declared is missed when used. */
static bool add_included(Xsd *xsd, const Address *from, xmlNode *node, GPtrArray *schemas, GError **error)
{
    const char *location = tree_attribute(node, "schemaLocation");
    if (!location || strchr(location, ':') || g_str_has_prefix(location, "//"))
        return true;
    Address address = address_beside(xsd->arena, from, location);
    if (!g_hash_table_add(xsd->opened, (char *)address.location))
        return true;
    if (g_hash_table_size(xsd->opened) > XSD_MAX_FILES)
        return fail(error, "%s: the schema has more than %d files, which is the limit", xsd->schema.label,
                    XSD_MAX_FILES);
    Text text;
    return address_read(xsd->arena, &address, &text, error) &&
           add_file(xsd, &address, text, tree_is(node, "import") ? NULL : node->parent->_private, schemas, error);
}

static bool add_schemas(Xsd *xsd, const Address *address, xmlNode *node, const char *space, GPtrArray *schemas,
                        GError **error)
{
    bool is_schema = tree_is(node, "schema") && node->ns && xmlStrEqual(node->ns->href, BAD_CAST XSD_SPACE);
    if (is_schema) {
        const char *own = tree_attribute(node, "targetNamespace");
        node->_private = (char *)(own && *own ? own : space);
        list_add(schemas, node);
    }
    for (xmlNode *child = xmlFirstElementChild(node); child; child = xmlNextElementSibling(child)) {
        const char *name = tree_attribute(child, "name");
        if (is_schema && name)
            add_part(xsd, child, name, node->_private);
        else if (!(is_schema ? add_included(xsd, address, child, schemas, error)
                             : add_schemas(xsd, address, child, space, schemas, error)))
            return false;
    }
    return true;
}

static bool add_file(Xsd *xsd, const Address *address, Text text, const char *space, GPtrArray *schemas, GError **error)
{
    xmlNode *root = tree_parse(xsd->arena, text, address->label, error);
    return root && add_schemas(xsd, address, root, space, schemas, error);
}

static void add_variant(Xsd *xsd, xmlNode *base, xmlNode *variant)
{
    if (!base)
        return;
    if (!g_hash_table_contains(xsd->variants, base))
        g_hash_table_insert(xsd->variants, base, arena_list(xsd->arena));
    list_add(g_hash_table_lookup(xsd->variants, base), variant);
}

/* Notes which elements others contain, and what may stand for what. */
static void relate(Xsd *xsd, xmlNode *node, const xmlNode *top, GHashTable *contained)
{
    if (tree_is(node, "element")) {
        xmlNode *head = xsd_part(xsd, node, "substitutionGroup", "element"),
                *used = xsd_part(xsd, node, "ref", "element");
        add_variant(xsd, head, node);
        if (head || used != top)
            g_hash_table_add(contained, head ? node : used);
    } else if (tree_is(node, "extension") && node->parent->parent == top && tree_is(top, "complexType")) {
        add_variant(xsd, xsd_part(xsd, node, "base", "type"), node);
    }
    for (xmlNode *child = xmlFirstElementChild(node); child; child = xmlNextElementSibling(child))
        relate(xsd, child, top ? top : child, contained);
}

XmlSchema *xsd_open(Arena *arena, const Address *address, Text text, GError **error)
{
    Xsd *xsd = ARENA_NEW(arena, Xsd);
    *xsd = (Xsd){.schema = {.label = address->label,
                            .names = arena_list(arena),
                            .tops = arena_list(arena),
                            .declare = xsd_declare},
                 .arena = arena,
                 .parts = arena_map(arena, g_str_hash, g_str_equal),
                 .variants = arena_map(arena, NULL, NULL),
                 .opened = arena_map(arena, g_str_hash, g_str_equal)};
    GPtrArray *schemas = arena_list(arena);
    g_hash_table_add(xsd->opened, (char *)address->location);
    if (!add_file(xsd, address, text, NULL, schemas, error))
        return NULL;
    if (!xsd->schema.names->len) {
        fail(error, "%s: this is no XSD that declares an element", address->label);
        return NULL;
    }
    GHashTable *contained = arena_map(arena, NULL, NULL);
    EACH(xmlNode, schema, schemas)
        relate(xsd, schema, NULL, contained);
    EACH(const char, name, xsd->schema.names)
        if (!g_hash_table_contains(contained, g_hash_table_lookup(xsd->parts, arena_printf(arena, "element %s", name))))
            list_add(xsd->schema.tops, name);
    return &xsd->schema;
}
