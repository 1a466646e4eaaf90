#include "drivers/postgresql/calendar.h"

#include "base/convert.h"
#include "base/convert/moment.h"
#include "drivers/postgresql/wire.h"

/* The calendar repeats every 400 years, and one such cycle starts at PostgreSQL's epoch. So any date is a portable one
 * in the years 2000 to 2399, and a number of cycles. */
enum { CYCLE_YEARS = 400, CYCLE_DAYS = 146097, EPOCH_YEAR = 2000, YEAR_DIGITS = 4 };
enum { FIRST_YEAR = -4713, LAST_DATE_YEAR = 5874897, LAST_TIMESTAMP_YEAR = 294276 };
static const char *const END_OF_DAY = "24:00:00";

static int64_t units_per_day(TypeKind kind)
{
    return kind == TYPE_DATE ? 1 : G_TIME_SPAN_DAY;
}

static int64_t infinity_of(TypeKind kind)
{
    return kind == TYPE_DATE ? INT32_MAX : INT64_MAX;
}

Text calendar_to_text(Batch *batch, TypeKind kind, int64_t value)
{
    if (kind == TYPE_TIME)
        return text_from(END_OF_DAY);
    if (value == infinity_of(kind) || value == -infinity_of(kind) - 1)
        return text_from(value > 0 ? "infinity" : "-infinity");
    int64_t cycle = CYCLE_DAYS * units_per_day(kind);
    int64_t cycles = floor_divide(value, cycle);
    int64_t moment = value - cycles * cycle + WIRE_EPOCH_DAYS * units_per_day(kind);
    int32_t day = (int32_t)moment;
    g_autoptr(GString) within = g_string_new(NULL);
    value_append_text(within, &(Vector){TYPE_OF(kind), kind == TYPE_DATE ? (void *)&day : (void *)&moment, NULL}, 0);
    int year = (int)(g_ascii_strtoll(within->str, NULL, 10) + cycles * CYCLE_YEARS);
    g_autofree char *text =
        g_strdup_printf("%04d%s%s", year > 0 ? year : 1 - year, within->str + YEAR_DIGITS, year > 0 ? "" : " BC");
    return batch_keep(batch, text, strlen(text));
}

static bool far_date_from_text(TypeKind kind, char *text, int64_t *value)
{
    bool before_christ = g_str_has_suffix(text, " BC");
    if (before_christ)
        text[strlen(text) - strlen(" BC")] = '\0';
    char *rest = NULL;
    int64_t written = g_ascii_strtoll(text, &rest, 10);
    if (written < 1 || rest - text < YEAR_DIGITS || *rest != '-')
        return false;
    int64_t year = before_christ ? 1 - written : written;
    if (year < FIRST_YEAR || year > (kind == TYPE_DATE ? LAST_DATE_YEAR : LAST_TIMESTAMP_YEAR))
        return false;
    int64_t cycles = floor_divide(year - EPOCH_YEAR, CYCLE_YEARS);
    g_autofree char *within = g_strdup_printf("%d%s", (int)(year - cycles * CYCLE_YEARS), rest);
    int64_t moment = 0;
    int32_t day = 0;
    Vector vector = {TYPE_OF(kind), kind == TYPE_DATE ? (void *)&day : (void *)&moment, NULL};
    if (value_from_text(NULL, &vector, 0, text_from(within), NULL))
        return false;
    *value = moment + day + (cycles * CYCLE_DAYS - WIRE_EPOCH_DAYS) * units_per_day(kind);
    return true;
}

bool calendar_from_text(TypeKind kind, Text text, int64_t *value)
{
    g_autofree char *copy = g_strndup(text.data, text.length);
    if (kind == TYPE_TIME) {
        *value = G_TIME_SPAN_DAY;
        return g_str_equal(copy, END_OF_DAY);
    }
    *value = copy[0] == '-' ? -infinity_of(kind) - 1 : infinity_of(kind);
    return g_str_equal(copy + (copy[0] == '-'), "infinity") || far_date_from_text(kind, copy, value);
}
