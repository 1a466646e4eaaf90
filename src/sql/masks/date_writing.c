#include "base/convert/number.h"
#include "sql/masks.h"

/* The longest name of a month or a day; the Julian day of 1970. */
enum { NAME_WIDTH = 9, JULIAN_EPOCH = 2440588 };

typedef enum {
    FIELD_YEAR,
    FIELD_ISO_YEAR,
    FIELD_QUARTER,
    FIELD_MONTH,
    FIELD_ISO_WEEK,
    FIELD_WEEK,
    FIELD_WEEK_OF_MONTH,
    FIELD_DAY_OF_YEAR,
    FIELD_DAY,
    FIELD_WEEKDAY,
    FIELD_JULIAN,
    FIELD_HOUR,
    FIELD_HOUR_OF_TWELVE,
    FIELD_MINUTE,
    FIELD_SECOND,
    FIELD_SECOND_OF_DAY,
    FIELD_FRACTION,
    /* Not numbers: */
    FIELD_MONTH_NAME,
    FIELD_DAY_NAME,
    FIELD_MERIDIEM,
    FIELD_ZONE,
    FIELD_LITERAL,
} Field;

typedef struct {
    const char *letters;
    Field field;
    int width;
    const char *typed; /* its letters as they were typed; a literal's one byte */
    bool compact;      /* under FM: no zeros in front, no blanks behind */
} Element;

/* Longer spellings come before those that they start with. */
static const struct {
    const char *letters;
    Field field;
    int width;
} SPELLINGS[] = {
    {"YYYY", FIELD_YEAR, 4},
    {"RRRR", FIELD_YEAR, 4},
    {"YYY", FIELD_YEAR, 3},
    {"YY", FIELD_YEAR, 2},
    {"RR", FIELD_YEAR, 2},
    {"Y", FIELD_YEAR, 1},
    {"IYYY", FIELD_ISO_YEAR, 4},
    {"IY", FIELD_ISO_YEAR, 2},
    {"IW", FIELD_ISO_WEEK, 2},
    {"Q", FIELD_QUARTER, 1},
    {"MONTH", FIELD_MONTH_NAME, NAME_WIDTH},
    {"MON", FIELD_MONTH_NAME, 3},
    {"MM", FIELD_MONTH, 2},
    {"MI", FIELD_MINUTE, 2},
    {"WW", FIELD_WEEK, 2},
    {"W", FIELD_WEEK_OF_MONTH, 1},
    {"DAY", FIELD_DAY_NAME, NAME_WIDTH},
    {"DY", FIELD_DAY_NAME, 3},
    {"DDD", FIELD_DAY_OF_YEAR, 3},
    {"DD", FIELD_DAY, 2},
    {"D", FIELD_WEEKDAY, 1},
    {"J", FIELD_JULIAN, 7},
    {"HH24", FIELD_HOUR, 2},
    {"HH12", FIELD_HOUR_OF_TWELVE, 2},
    {"HH", FIELD_HOUR_OF_TWELVE, 2},
    {"SSSSS", FIELD_SECOND_OF_DAY, 5},
    {"SS", FIELD_SECOND, 2},
    {"FF1", FIELD_FRACTION, 1},
    {"FF2", FIELD_FRACTION, 2},
    {"FF3", FIELD_FRACTION, 3},
    {"FF4", FIELD_FRACTION, 4},
    {"FF5", FIELD_FRACTION, 5},
    {"FF6", FIELD_FRACTION, 6},
    {"FF7", FIELD_FRACTION, 7},
    {"FF8", FIELD_FRACTION, 8},
    {"FF9", FIELD_FRACTION, 9},
    {"FF", FIELD_FRACTION, 6},
    {"AM", FIELD_MERIDIEM, 2},
    {"PM", FIELD_MERIDIEM, 2},
    {"TZH", FIELD_ZONE, 3},
    {"TZM", FIELD_ZONE, 2},
};

static bool read_element(Arena *arena, const char *at, Element *element)
{
    for (size_t i = 0; i < G_N_ELEMENTS(SPELLINGS); i++) {
        size_t length = strlen(SPELLINGS[i].letters);
        if (g_ascii_strncasecmp(at, SPELLINGS[i].letters, length) != 0)
            continue;
        *element = (Element){SPELLINGS[i].letters, SPELLINGS[i].field, SPELLINGS[i].width,
                             arena_strndup(arena, at, length), element->compact};
        return true;
    }
    return false;
}

GPtrArray *date_mask_parse(Arena *arena, const char *mask, GError **error)
{
    GPtrArray *elements = arena_list(arena);
    bool quoted = false;
    bool compact = false;
    for (const char *at = mask; *at;) {
        Element element = {.field = FIELD_LITERAL, .typed = arena_strndup(arena, at, 1), .compact = compact};
        if (*at == '"') {
            quoted = !quoted;
            at++;
        } else if (!quoted && g_ascii_strncasecmp(at, "FM", 2) == 0) {
            compact = !compact;
            at += 2;
        } else if (quoted || !g_ascii_isalpha(*at) || read_element(arena, at, &element)) {
            list_add(elements, ARENA_COPY(arena, Element, &element));
            at += strlen(element.typed);
        } else {
            fail(error, "the date mask '%s' has no known element at '%s'", mask, at);
            error_hint(error, "put other text in double quotes");
            return NULL;
        }
    }
    return elements;
}

int date_mask_digits(const GPtrArray *elements)
{
    int digits = 0;
    EACH(const Element, element, elements) {
        if (element->field >= FIELD_MONTH_NAME)
            return 0;
        digits += element->width;
    }
    return digits;
}

/* Monday is 0. */
static int weekday(int32_t days)
{
    return (days - DATE_FIRST) % 7;
}

static int day_of_year(int32_t days, int *year)
{
    int month = 0;
    int day = 0;
    civil_from_days(days, year, &month, &day);
    return days - days_from_civil(*year, 1, 1) + 1;
}

static int date_number(Field field, const Moment *moment)
{
    int32_t days = days_from_civil(moment->year, moment->month, moment->day);
    int year = 0;
    /* A week belongs to the year of its Thursday. */
    bool iso = field == FIELD_ISO_YEAR || field == FIELD_ISO_WEEK;
    int day = day_of_year(iso ? days - weekday(days) + 3 : days, &year);
    switch (field) {
    case FIELD_ISO_YEAR:
        return year;
    case FIELD_ISO_WEEK:
    case FIELD_WEEK:
        return (day + 6) / 7;
    case FIELD_DAY_OF_YEAR:
        return day;
    case FIELD_WEEKDAY:
        return (weekday(days) + 1) % 7 + 1;
    default:
        return days + JULIAN_EPOCH;
    }
}

static int field_number(Field field, const Moment *moment)
{
    switch (field) {
    case FIELD_YEAR:
        return moment->year;
    case FIELD_QUARTER:
        return (moment->month + 2) / 3;
    case FIELD_MONTH:
        return moment->month;
    case FIELD_WEEK_OF_MONTH:
        return (moment->day + 6) / 7;
    case FIELD_DAY:
        return moment->day;
    case FIELD_HOUR:
        return moment->hour;
    case FIELD_HOUR_OF_TWELVE:
        return (moment->hour + 11) % 12 + 1;
    case FIELD_MINUTE:
        return moment->minute;
    case FIELD_SECOND:
        return moment->second;
    case FIELD_SECOND_OF_DAY:
        return (moment->hour * 60 + moment->minute) * 60 + moment->second;
    case FIELD_FRACTION:
        return moment->micros * 1000;
    default:
        return date_number(field, moment);
    }
}

static void append_number(GString *out, const Element *element, const Moment *moment)
{
    enum { NANO_DIGITS = 9 };
    char digits[NANO_DIGITS];
    print_padded(digits, (uint64_t)field_number(element->field, moment), NANO_DIGITS);
    bool fraction = element->field == FIELD_FRACTION;
    const char *start = fraction ? digits : digits + NANO_DIGITS - element->width;
    const char *end = start + element->width;
    while (element->compact && !fraction && start + 1 < end && *start == '0')
        start++;
    g_string_append_len(out, start, end - start);
}

/* The first two letters of the element give the case: MON, Mon, mon. */
static bool is_upper_at(const Element *element, size_t position)
{
    return g_ascii_isupper(element->typed[0]) &&
           (position == 0 || element->field == FIELD_MERIDIEM || g_ascii_isupper(element->typed[1]));
}

static void append_name(GString *out, const Element *element, const char *name)
{
    size_t length = MIN(strlen(name), (size_t)element->width);
    for (size_t i = 0; i < length; i++)
        g_string_append_c(out, is_upper_at(element, i) ? g_ascii_toupper(name[i]) : g_ascii_tolower(name[i]));
    for (; length < (size_t)element->width && !element->compact; length++)
        g_string_append_c(out, ' ');
}

void date_mask_append(GString *out, const GPtrArray *elements, const Moment *moment)
{
    static const char *const days[] = {"Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"};
    EACH(const Element, element, elements) {
        if (element->field == FIELD_LITERAL)
            g_string_append_c(out, *element->typed);
        else if (element->field == FIELD_ZONE)
            g_string_append(out, element->width == 2 ? "00" : "+00");
        else if (element->field == FIELD_MERIDIEM)
            append_name(out, element, moment->hour < 12 ? "AM" : "PM");
        else if (element->field == FIELD_MONTH_NAME)
            append_name(out, element, MONTH_NAMES[moment->month - 1]);
        else if (element->field == FIELD_DAY_NAME)
            append_name(out, element, days[field_number(FIELD_WEEKDAY, moment) - 1]);
        else
            append_number(out, element, moment);
    }
}

/* As technology files spell it: YYYY, FMDD, Mon. */
static const char *element_key(Arena *arena, const Element *element)
{
    char *letters = arena_strdup(arena, element->letters);
    for (size_t i = 0; letters[i] && element->field >= FIELD_MONTH_NAME; i++)
        letters[i] = is_upper_at(element, i) ? letters[i] : g_ascii_tolower(letters[i]);
    bool unaffected = element->width == 1 || element->field == FIELD_FRACTION ||
                      (element->field >= FIELD_MONTH_NAME && element->width < NAME_WIDTH);
    return arena_printf(arena, "masks.write.%s%s", element->compact && !unaffected ? "FM" : "", letters);
}

const char *date_mask_translate(Arena *arena, const Dialect *dialect, const GPtrArray *elements)
{
    GString *native = arena_string(arena);
    EACH(const Element, element, elements) {
        const char *letters = NULL;
        if (element->field != FIELD_LITERAL)
            letters = dialect_text(dialect, element_key(arena, element));
        else if (strchr(PLAIN_MASK_SIGNS, *element->typed))
            letters = element->typed;
        else if (g_ascii_isalnum(*element->typed))
            letters = dialect_fill(arena, dialect, "masks.letter", (const char *[]){element->typed, NULL});
        if (!letters)
            return NULL;
        g_string_append(native, letters);
    }
    return native->len > 0 ? native->str : NULL;
}
