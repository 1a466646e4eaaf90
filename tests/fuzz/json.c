#include "text_files.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!size)
        return 0;
    g_autoptr(Arena) arena = arena_new();
    Table *table = table_new(arena, "t");
    if (data[0] % 8 == 2) {
        declare(arena, table, "a", TYPE_OF(TYPE_JSON));
        declare(arena, table, "b", TYPE_OF(TYPE_DOUBLE));
    }
    read_as_file(arena, table, data[0] % 2 ? "json" : "jsonl", data, size);
    return 0;
}
