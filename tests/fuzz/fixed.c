#include "text_files.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!size)
        return 0;
    g_autoptr(Arena) arena = arena_new();
    Table *table = table_new(arena, "t");
    table->file = (FileOptions){.header = data[0] & 1 ? HEADER_YES : HEADER_FOUND, .skip = data[0] >> 1 & 1};
    declare(arena, table, "amount", DECIMAL_OF(6, 2))->format = data[0] & 4 ? "999V99" : NULL;
    declare(arena, table, "name", TYPE_OF(TYPE_UNKNOWN));
    declare(arena, table, "born", TYPE_OF(TYPE_DATE))->format = data[0] & 8 ? "DDMMYYYY" : NULL;
    EACH(Column, column, table->columns) {
        column->start = 1 + 9 * (int)column_index;
        column->width = 10;
    }
    read_as_file(arena, table, "txt", data, size);
    return 0;
}
