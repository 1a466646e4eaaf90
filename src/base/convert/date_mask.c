#include "base/convert/date_mask.h"

#include "base/convert/number.h"

/* Two-digit years below it are of this century, as with Oracle's RR. */
enum { CENTURY_PIVOT = 50 };

/* From that of 1 January of the year 1. */
static const char *const WEEKDAYS[] = {"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"};

/* Longer spellings come before those that they start with. */
static const MaskPart PARTS[] = {
    {"YYYY", PART_YEAR, 4},       {"RRRR", PART_YEAR, 4},       {"YY", PART_SHORT_YEAR, 2},
    {"RR", PART_SHORT_YEAR, 2},   {"DAY", PART_WEEKDAY, 0},     {"DY", PART_WEEKDAY, 3},
    {"EEEE", PART_WEEKDAY, 0},    {"EEE", PART_WEEKDAY, 3},     {"DDD", PART_DAY_OF_YEAR, 3},
    {"DD", PART_DAY, 2},          {"D", PART_DAY, 1},           {"MONTH", PART_MONTH_NAME, 0},
    {"MMMM", PART_MONTH_NAME, 0}, {"MON", PART_MONTH_NAME, 3},  {"MMM", PART_MONTH_NAME, 3},
    {"MM", PART_MONTH, 2},        {"MI", PART_MINUTE, 2},       {"M", PART_MONTH, 1},
    {"HH24", PART_HOUR, 2},       {"HH12", PART_HOUR, 2},       {"HH", PART_HOUR, 2},
    {"H", PART_HOUR, 1},          {"SSSSSS", PART_FRACTION, 6}, {"SSS", PART_FRACTION, 3},
    {"SS", PART_SECOND, 2},       {"FF", PART_FRACTION, 6},     {"AM", PART_MERIDIEM, 0},
    {"PM", PART_MERIDIEM, 0},     {"A", PART_MERIDIEM, 0},      {"TZH:TZM", PART_OFFSET, 0},
    {"TZH", PART_OFFSET, 0},      {"XXX", PART_OFFSET, 0},      {"Z", PART_OFFSET, 0},
};

bool mask_next_part(MaskReader *mask, MaskPart *part)
{
    while (*mask->at && (mask->quote ? *mask->at == mask->quote : *mask->at == '"' || *mask->at == '\''))
        mask->quote = mask->quote ? (mask->at++, '\0') : *mask->at++;
    if (!*mask->at)
        return false;
    *part = (MaskPart){mask->at, PART_LITERAL, 0};
    char letter = g_ascii_toupper(*mask->at);
    for (size_t i = 0; i < G_N_ELEMENTS(PARTS) && !mask->quote && letter >= 'A'; i++) {
        const char *letters = PARTS[i].letters;
        if (*letters != letter || g_ascii_strncasecmp(mask->at, letters, strlen(letters)) != 0)
            continue;
        part->kind = PARTS[i].kind == PART_MONTH && mask->previous == PART_HOUR ? PART_MINUTE : PARTS[i].kind;
        part->width = PARTS[i].width;
        mask->at += strlen(letters);
        if (letter == 'F' && *mask->at >= '1' && *mask->at <= '9')
            part->width = *mask->at++ - '0';
        mask->previous = part->kind;
        return true;
    }
    mask->at++;
    return true;
}

bool mask_part_touches(const char *mask, const MaskReader *reader, const MaskPart *part)
{
    return g_ascii_isalpha(*reader->at) || (part->letters > mask && g_ascii_isalnum(part->letters[-1]));
}

bool mask_has(const char *mask, MaskPartKind kind)
{
    MaskPart part;
    for (MaskReader reader = {.at = mask}; mask_next_part(&reader, &part);)
        if (part.kind == kind)
            return true;
    return false;
}

DateOrder mask_order(const char *mask)
{
    MaskPart part;
    for (MaskReader reader = {.at = mask}; mask_next_part(&reader, &part);)
        if (part.kind == PART_DAY || part.kind == PART_MONTH)
            return part.kind == PART_DAY ? ORDER_DAY_FIRST : ORDER_MONTH_FIRST;
    return ORDER_UNKNOWN;
}

typedef struct {
    Text text;
    Moment *moment;
    int day_of_year;
    bool twelve_hours, afternoon;
} MaskedValue;

static bool take_weekday(Text *text)
{
    for (size_t i = 0; i < G_N_ELEMENTS(WEEKDAYS); i++)
        if (take_word(text, WEEKDAYS[i], strlen(WEEKDAYS[i])) || take_word(text, WEEKDAYS[i], 3))
            return true;
    return false;
}

/* Where numbers touch, as in DDMMYYYY, each must have all its digits. */
static bool take_part(MaskedValue *value, const MaskPart *part, bool touches)
{
    Text *text = &value->text;
    Moment *moment = value->moment;
    int fewest = touches ? part->width : 1;
    switch (part->kind) {
    case PART_YEAR:
        moment->has_date = true;
        return take_number(text, 4, 4, &moment->year);
    case PART_SHORT_YEAR:
        moment->has_date = take_number(text, 2, 2, &moment->year);
        moment->year += moment->year < CENTURY_PIVOT ? 2000 : 1900;
        return moment->has_date;
    case PART_MONTH:
        return take_number(text, fewest, 2, &moment->month);
    case PART_MONTH_NAME:
        return take_month_name(text, &moment->month);
    case PART_WEEKDAY:
        return take_weekday(text);
    case PART_DAY:
        return take_number(text, fewest, 2, &moment->day);
    case PART_DAY_OF_YEAR:
        return take_number(text, fewest, 3, &value->day_of_year) && value->day_of_year > 0;
    case PART_HOUR:
        moment->has_time = true;
        return take_number(text, fewest, 2, &moment->hour);
    case PART_MINUTE:
        return take_number(text, fewest, 2, &moment->minute);
    case PART_SECOND:
        return take_number(text, fewest, 2, &moment->second);
    case PART_FRACTION:
        return take_second_fraction(text, moment);
    case PART_MERIDIEM:
        value->twelve_hours = true;
        return take_meridiem(text, &value->afternoon);
    case PART_OFFSET:
        return take_offset(text, moment);
    default:
        return take_character(text, (const char[]){*part->letters, '\0'});
    }
}

bool moment_parse_masked(Text text, const char *mask, Moment *moment)
{
    *moment = (Moment){.month = 1, .day = 1};
    MaskedValue value = {.text = text, .moment = moment};
    MaskPart part;
    for (MaskReader reader = {.at = mask}; mask_next_part(&reader, &part);) {
        if (!take_part(&value, &part, mask_part_touches(mask, &reader, &part)))
            return false;
    }
    if (value.day_of_year) {
        int year = moment->year;
        civil_from_days(days_from_civil(year, 1, value.day_of_year), &moment->year, &moment->month, &moment->day);
        if (moment->year != year)
            return false;
    }
    return value.text.length == 0 && (moment->has_date || moment->has_time) &&
           (!value.twelve_hours || moment_apply_meridiem(moment, value.afternoon)) && moment_is_valid(moment);
}

static int part_number(const MaskPart *part, const Moment *moment, const char *mask)
{
    switch (part->kind) {
    case PART_YEAR:
        return moment->year;
    case PART_SHORT_YEAR:
        return moment->year % 100;
    case PART_MONTH:
        return moment->month;
    case PART_DAY:
        return moment->day;
    case PART_DAY_OF_YEAR:
        return days_from_civil(moment->year, moment->month, moment->day) - days_from_civil(moment->year, 1, 1) + 1;
    case PART_HOUR:
        return mask_has(mask, PART_MERIDIEM) ? (moment->hour + 11) % 12 + 1 : moment->hour;
    case PART_MINUTE:
        return moment->minute;
    case PART_SECOND:
        return moment->second;
    default:
        return (int)(moment->micros * power_of_ten(part->width) / MICROS_PER_SECOND);
    }
}

/* Oracle's letters give the case: MON, Mon, mon. */
static void append_name(GString *out, const MaskPart *part, const char *name)
{
    size_t length = part->width ? (size_t)part->width : strlen(name);
    bool oracle = part->letters[0] != part->letters[1];
    for (size_t i = 0; i < length; i++) {
        bool upper = oracle ? g_ascii_isupper(part->letters[i > 0]) : i == 0;
        g_string_append_c(out, upper ? g_ascii_toupper(name[i]) : g_ascii_tolower(name[i]));
    }
}

void moment_append_masked(GString *out, const Moment *moment, const char *mask)
{
    MaskPart part;
    for (MaskReader reader = {.at = mask}; mask_next_part(&reader, &part);) {
        if (part.kind == PART_LITERAL) {
            g_string_append_c(out, *part.letters);
        } else if (part.kind == PART_MONTH_NAME) {
            append_name(out, &part, MONTH_NAMES[moment->month - 1]);
        } else if (part.kind == PART_WEEKDAY) {
            int32_t days = days_from_civil(moment->year, moment->month, moment->day) - DATE_FIRST;
            append_name(out, &part, WEEKDAYS[(unsigned)days % 7]);
        } else if (part.kind == PART_MERIDIEM) {
            g_string_append(out, moment->hour < 12 ? "AM" : "PM");
        } else if (part.kind == PART_OFFSET) {
            g_string_append(out, "+00:00");
        } else {
            char digits[VALUE_TEXT_MAX];
            int number = part_number(&part, moment, mask);
            int width = number > 9 ? MAX(part.width, 2) : part.width;
            g_string_append_len(out, digits, print_padded(digits, (uint64_t)number, width) - digits);
        }
    }
}
