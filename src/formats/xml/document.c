#include "formats/xml/parse.h"

#include <errno.h>

static bool is_dtd(const Address *address, Text text)
{
    g_autofree char *location = g_ascii_strdown(address->location, -1);
    if (g_str_has_suffix(location, ".dtd") || g_str_has_suffix(location, ".xsd"))
        return g_str_has_suffix(location, ".dtd");
    return memmem(text.data, text.length, "<!ELEMENT", strlen("<!ELEMENT"));
}

static XmlSchema *open_schema(Arena *arena, const Address *address, GError **error)
{
    Text text;
    if (!address_read(arena, address, &text, error))
        return NULL;
    return is_dtd(address, text) ? dtd_open(arena, address->label, text, error) : xsd_open(arena, address, text, error);
}

bool declare_from_schema(XmlSchema *schema, Shape *shape, const char *root, GError **error)
{
    const char *declared = NULL;
    EACH(const char, name, schema->names)
        if (g_str_equal(name, root) || (!declared && shape_same_name(shape, name, root)))
            declared = name;
    if (!declared) {
        fail(error, "%s declares no element <%s> that could be the root", schema->label, root);
        return error_hint(error, "name the element that is the root table with `root`: %s",
                          arena_join(shape->arena, schema->tops->len ? schema->tops : schema->names, ", "));
    }
    if (schema->declare(schema, shape, declared, error))
        return true;
    g_prefix_error(error, "%s: ", schema->label);
    return false;
}

static bool declare_without_document(XmlSchema *schema, Shape *shape, const char *root, GError **error)
{
    if (root || schema->tops->len == 1)
        return declare_from_schema(schema, shape, root ? root : schema->tops->pdata[0], error);
    fail(error, "%s does not tell which element is the root", schema->label);
    return error_hint(error, "name it with the server's key `root`: %s",
                      arena_join(shape->arena, schema->tops->len ? schema->tops : schema->names, ", "));
}

static void close_file(void *file)
{
    fclose(file);
}

/* Leaves `input` empty for a file that is not there. */
static bool open_input(Arena *arena, const Address *address, XmlInput *input, GError **error)
{
    if (address_is_remote(address->location)) {
        input->download = arena_own(arena, ARENA_NEW(arena, Spool), (GDestroyNotify)spool_clear);
        return address_download(address, input->download, error);
    }
    input->file = fopen(address->location, "rbe");
    if (input->file)
        arena_own(arena, input->file, close_file);
    return input->file || errno == ENOENT || fail(error, "%s: %s", address->label, g_strerror(errno));
}

Document *document_open(Arena *arena, const XmlOptions *options, GError **error)
{
    g_autoptr(Arena) scratch = arena_new();
    XmlSchema *schema = NULL;
    XmlInput input = {0};
    if ((options->schema.location && !(schema = open_schema(scratch, &options->schema, error))) ||
        !open_input(scratch, &options->document, &input, error))
        return NULL;
    Document *document = ARENA_NEW(arena, Document);
    *document = (Document){.label = arena_strdup(arena, options->document.label),
                           .shape = shape_new(arena, options->case_sensitive),
                           .exists = input.file || input.download,
                           .has_schema = schema};
    arena_own(arena, &document->events, (GDestroyNotify)spool_clear);
    bool done = document->exists ? parse_document(document, options, schema, &input, error)
                                 : !schema || declare_without_document(schema, document->shape, options->root, error);
    return done && spool_seal(&document->events, error) ? document : NULL;
}
