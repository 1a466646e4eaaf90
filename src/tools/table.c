#include "base/names.h"
#include "tools/tool.h"

extern const Tool tool_sleep;

const Tool *const tools[] = {
    &tool_sleep,
    NULL,
};

const Tool *tool_find(const char *name, Place place, GError **error)
{
    g_autofree char *modern = g_ascii_strncasecmp(name, "Snps", 4) == 0 ? g_strconcat("Odi", name + 4, NULL) : NULL;
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (const Tool *const *tool = tools; *tool; tool++) {
        if (name_equal((*tool)->name, modern ? modern : name))
            return *tool;
        list_add(known, (*tool)->name);
    }
    fail_at(error, place, "there is no tool %s", name);
    error_suggest(error, modern ? modern : name, known);
    return NULL;
}
