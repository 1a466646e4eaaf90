#include "project/duration.h"

#include <glib.h>
#include <string.h>

static double unit_milliseconds(const char *unit, size_t length)
{
    static const struct {
        const char *name;
        double milliseconds;
    } units[] = {{"ms", 1}, {"s", 1e3}, {"m", 6e4}, {"min", 6e4}, {"h", 36e5}, {"d", 864e5}};
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (strlen(units[i].name) == length && strncmp(unit, units[i].name, length) == 0)
            return units[i].milliseconds;
    return 0;
}

bool duration_parse(const char *text, int64_t *milliseconds)
{
    static const double longest = 864e5 * 36500;
    double total = 0;
    for (const char *at = text; *at; at += strspn(at, " ")) {
        char *end = NULL;
        double number = g_ascii_strtod(at, &end);
        if (end == at || (size_t)(end - at) != strspn(at, "0123456789."))
            return false;
        const char *unit = end + strspn(end, " ");
        size_t length = strspn(unit, G_CSET_a_2_z);
        double scale = at == text && !*unit ? 1e3 : unit_milliseconds(unit, length);
        total += number * scale;
        if (scale == 0 || total > longest)
            return false;
        at = unit + length;
    }
    *milliseconds = (int64_t)(total + 0.5);
    return *text;
}
