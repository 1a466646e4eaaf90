#include "text_files.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!size)
        return 0;
    g_autoptr(Arena) arena = arena_new();
    Table *table = table_new(arena, "t");
    const FileOptions options[] = {{0},
                                   {.delimiter = "||"},
                                   {.quote = "none", .null = "NA"},
                                   {.header = HEADER_NO},
                                   {.skip = 1, .decimal = ","},
                                   {.encoding = "windows-1252"},
                                   {.header = HEADER_YES, .quote = "'"},
                                   {0}};
    table->file = options[data[0] % G_N_ELEMENTS(options)];
    if (data[0] >> 3 == 1) {
        declare(arena, table, "a", DECIMAL_OF(8, 2));
        declare(arena, table, "b", TYPE_OF(TYPE_DATE));
    }
    read_as_file(arena, table, "csv", data, size);
    return 0;
}
