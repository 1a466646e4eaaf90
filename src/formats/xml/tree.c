#include "formats/xml/tree.h"

#include <string.h>

static xmlParserInput *load_nothing(G_GNUC_UNUSED const char *url, G_GNUC_UNUSED const char *id,
                                    G_GNUC_UNUSED xmlParserCtxt *parser)
{
    return NULL;
}

static void say_nothing(G_GNUC_UNUSED void *data, G_GNUC_UNUSED const char *format, ...)
{
}

void tree_start_library(void)
{
    static gsize started;
    if (g_once_init_enter(&started)) {
        xmlInitParser();
        xmlSetExternalEntityLoader(load_nothing);
        g_once_init_leave(&started, 1);
    }
    xmlSetGenericErrorFunc(NULL, say_nothing); /* a setting of each thread */
}

bool tree_fail(const xmlError *cause, const char *label, GError **error)
{
    if (!cause || !cause->message)
        return fail(error, "%s: this is not well-formed XML", label);
    g_autofree char *message = g_strchomp(g_strdelimit(g_utf8_make_valid(cause->message, -1), "\n", ' '));
    fail(error, "%s:%d:%d: this is not well-formed XML: %s", label, cause->line, cause->int2, message);
    if (cause->code == XML_ERR_INVALID_CHAR && strstr(message, "UTF-8"))
        return error_hint(error, "name the encoding in its first line: <?xml version=\"1.0\" encoding=\"...\"?>");
    if (cause->code == XML_ERR_INVALID_ENCODING && strstr(message, "labelled"))
        return error_hint(error, "correct the encoding that its first line names");
    if (cause->code == XML_ERR_ENTITYREF_SEMICOL_MISSING || strstr(message, "EntityRef: no name"))
        return error_hint(error, "a plain & must be written &amp;");
    if (cause->code == XML_ERR_TAG_NOT_FINISHED)
        return error_hint(error, "it is cut short: wait until it has arrived whole, or have it sent again");
    return false;
}

xmlNode *tree_parse(Arena *arena, Text text, const char *label, GError **error)
{
    tree_start_library();
    xmlParserCtxt *parser = xmlNewParserCtxt();
    int options = XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING | XML_PARSE_BIG_LINES;
    xmlDoc *document = xmlCtxtReadMemory(parser, text.data, (int)text.length, NULL, NULL, options);
    if (document)
        arena_own(arena, document, (GDestroyNotify)xmlFreeDoc);
    else
        tree_fail(xmlCtxtGetLastError(parser), label, error);
    xmlFreeParserCtxt(parser);
    return document ? xmlDocGetRootElement(document) : NULL;
}

bool tree_is(const xmlNode *node, const char *name)
{
    return node->type == XML_ELEMENT_NODE && strcmp((const char *)node->name, name) == 0;
}

xmlNode *tree_child(const xmlNode *parent, const char *name)
{
    for (xmlNode *child = parent->children; child; child = child->next)
        if (tree_is(child, name))
            return child;
    return NULL;
}

const char *tree_attribute(const xmlNode *element, const char *name)
{
    for (const xmlAttr *attribute = element->properties; attribute; attribute = attribute->next) {
        const xmlNode *value = attribute->children;
        if (!attribute->ns && strcmp((const char *)attribute->name, name) == 0)
            return value && value->type == XML_TEXT_NODE ? (const char *)value->content : "";
    }
    return NULL;
}
