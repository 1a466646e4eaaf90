/* Any bytes as an XML document, and behind a form feed as its XSD or DTD. All tables are read; what can be written
 * back must then parse again. */
#include "formats/xml/writer.h"

#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    int descriptor;
    char path[32];
} Scratch;

static void open_scratch(Scratch *scratch, const uint8_t *data, size_t size)
{
    scratch->descriptor = memfd_create("scratch", 0);
    g_snprintf(scratch->path, sizeof scratch->path, "/dev/fd/%d", scratch->descriptor);
    if (write(scratch->descriptor, data, size) < 0)
        g_assert_not_reached();
}

static void read_tables(Arena *arena, const Document *document)
{
    const XmlTables *tables = tables_lay_out(arena, document->shape, NULL);
    EACH(const XmlTable, table, tables->tables) {
        XmlView view = {.document = document, .tables = tables, .table = table};
        g_autoptr(Source) source = (Source *)xml_cells(&view, table->table->columns, NULL);
        g_assert(source);
        for (Batch *batch; source->next(source, 0, &batch, NULL) && batch;)
            g_assert(batch->rows <= batch->capacity);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const uint8_t *schema = memchr(data, '\f', size), *end = data + size;
    Scratch files[3];
    open_scratch(&files[0], data, (size_t)((schema ? schema : end) - data));
    open_scratch(&files[1], schema ? schema + 1 : end, schema ? (size_t)(end - schema - 1) : 0);
    open_scratch(&files[2], data, 0);
    XmlOptions options = {.document = {.location = files[0].path, .label = "document"},
                          .schema = {.location = schema ? files[1].path : NULL, .label = "schema"},
                          .case_sensitive = size % 2};

    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) error = NULL;
    const Document *document = document_open(arena, &options, &error);
    if (document)
        read_tables(arena, document);
    if (document && xml_write(&options, NULL, files[2].path, &error)) {
        XmlOptions again = {.document = {.location = files[2].path, .label = "copy"}, .case_sensitive = true};
        document_open(arena, &again, &error);
        g_assert_no_error(error);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        close(files[i].descriptor);
    return 0;
}
