#include "sql/masks.h"
#include "sql/routines/routine.h"

/* More days or months than lie between any two dates. */
enum { MAX_SHIFT = 4000000 };

static bool read_moment(Text text, Moment *moment, GError **error)
{
    if (moment_parse(text, ORDER_UNKNOWN, moment))
        return true;
    g_autoptr(GString) value = g_string_new(NULL);
    text_append_excerpt(value, text);
    return fail(error, "%s is not a date", value->str);
}

static int64_t micros_of(const Moment *moment)
{
    int64_t days = days_from_civil(moment->year, moment->month, moment->day);
    return (((days * 24 + moment->hour) * 60 + moment->minute) * 60 + moment->second) * MICROS_PER_SECOND +
           moment->micros;
}

/* In the type that `like` is written as. */
static bool append_moment(GString *out, int64_t micros, const Moment *like, GError **error)
{
    int64_t cell = 0;
    uint64_t valid = 1;
    TypeKind kind = like->has_offset ? TYPE_TIMESTAMPTZ : like->has_time ? TYPE_TIMESTAMP : TYPE_DATE;
    Vector vector = {.type = TYPE_OF(kind), .values = &cell, .valid = &valid};
    if (moment_from_micros(&vector, 0, micros, false))
        return fail(error, "a date is out of range");
    value_append_text(out, &vector, 0);
    return true;
}

static int days_in_month(const Moment *moment)
{
    return g_date_get_days_in_month((GDateMonth)moment->month, (GDateYear)moment->year);
}

static const void *make_mask(Arena *arena, const char *mask, GError **error)
{
    return date_mask_parse(arena, mask, error);
}

/* weir_date_text(date or time, mask) */
bool routine_date_text(RoutineCall *call, GError **error)
{
    const GPtrArray *mask = routine_remember(call, 1, make_mask, error);
    Moment moment;
    if (!mask || !read_moment(call->texts[0], &moment, error))
        return false;
    if (!moment.has_date)
        moment.year = moment.month = moment.day = 1;
    date_mask_append(call->text, mask, &moment);
    return true;
}

static const void *make_reading_mask(Arena *arena G_GNUC_UNUSED, const char *mask, GError **error)
{
    bool has_time = false;
    return reading_mask_check(mask, &has_time, error) ? mask : NULL;
}

/* weir_text_date(text, mask, 'date' or 'timestamp') */
bool routine_text_date(RoutineCall *call, GError **error)
{
    const char *mask = routine_remember(call, 1, make_reading_mask, error);
    Type type = TYPE_OF(text_is_word(call->texts[2], "date") ? TYPE_DATE : TYPE_TIMESTAMP);
    return mask && date_from_masked(call->text, call->texts[0], mask, type, error);
}

/* weir_date_add(date, count, 'month', 'day' or 'microsecond') */
bool routine_date_add(RoutineCall *call, GError **error)
{
    Moment moment;
    int64_t count = 0;
    if (!read_moment(call->texts[0], &moment, error) || !routine_integer(call, 1, &count, error))
        return false;
    int64_t unit = text_is_word(call->texts[2], "microsecond") ? 1 : MICROS_PER_DAY;
    int64_t bound = MAX_SHIFT * MICROS_PER_DAY / unit;
    count = CLAMP(count, -bound, bound);
    if (!text_is_word(call->texts[2], "month"))
        return append_moment(call->text, micros_of(&moment) + count * unit, &moment, error);
    int months = moment.year * 12 + moment.month - 1 + (int)count;
    moment.year = months / 12;
    moment.month = months % 12 + 1;
    if (!date_is_valid(moment.year, moment.month, 1))
        return fail(error, "a date is out of range");
    moment.day = MIN(moment.day, days_in_month(&moment));
    return append_moment(call->text, micros_of(&moment), &moment, error);
}

bool routine_month_end(RoutineCall *call, GError **error)
{
    Moment moment;
    if (!read_moment(call->texts[0], &moment, error))
        return false;
    if (!moment.has_date)
        return fail(error, "a time has no month");
    moment.day = days_in_month(&moment);
    return append_moment(call->text, micros_of(&moment), &moment, error);
}

bool routine_epoch_microseconds(RoutineCall *call, GError **error)
{
    Moment moment;
    if (!read_moment(call->texts[0], &moment, error))
        return false;
    g_string_append_printf(call->text, "%" G_GINT64_FORMAT, micros_of(&moment));
    return true;
}
