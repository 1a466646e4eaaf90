#include "base/convert/moment.h"

#include "base/convert/date_mask.h"
#include "base/convert/number.h"

/* Days in 400 years, and from 1 March of the year 0 to 1970. */
enum { DAYS_PER_ERA = 146097, EPOCH_SHIFT = 719468 };
/* Counting starts so many eras before the year 0, which keeps every server's dates positive. */
enum { ERAS_BEFORE = 1000, DAYS_BEFORE = ERAS_BEFORE * DAYS_PER_ERA + EPOCH_SHIFT };

const char *const MONTH_NAMES[12] = {"January", "February", "March",     "April",   "May",      "June",
                                     "July",    "August",   "September", "October", "November", "December"};

/* Years are counted from March, so that the leap day is the last. */
int32_t days_from_civil(int year, int month, int day)
{
    unsigned years = (unsigned)(year + 400 * ERAS_BEFORE - (month <= 2));
    unsigned day_of_year = (153 * (unsigned)(month > 2 ? month - 3 : month + 9) + 2) / 5 + (unsigned)day - 1;
    return (int32_t)(years * 365 + years / 4 - years / 100 + years / 400 + day_of_year - DAYS_BEFORE);
}

void civil_from_days(int32_t days, int *year, int *month, int *day)
{
    uint64_t quarters = 4 * (uint64_t)((unsigned)days + DAYS_BEFORE) + 3;
    unsigned century = quarters / DAYS_PER_ERA;
    unsigned in_century = quarters % DAYS_PER_ERA | 3;
    unsigned day_of_year = in_century % 1461 / 4;
    unsigned from_march = (5 * day_of_year + 2) / 153;
    *day = (int)(day_of_year - (153 * from_march + 2) / 5 + 1);
    *month = (int)(from_march < 10 ? from_march + 3 : from_march - 9);
    *year = (int)(century * 100 + in_century / 1461) - 400 * ERAS_BEFORE + (*month <= 2);
}

bool date_is_valid(int year, int month, int day)
{
    static const uint8_t longest[] = {31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    if (year < 1 || year > 9999 || month < 1 || month > 12 || day < 1 || day > longest[month - 1])
        return false;
    return month * 100 + day != 229 || g_date_is_leap_year((GDateYear)year);
}

bool moment_is_valid(const Moment *moment)
{
    return (!moment->has_date || date_is_valid(moment->year, moment->month, moment->day)) && moment->hour < 24 &&
           moment->minute < 60 && moment->second < 60;
}

static void advance(Text *text, size_t count)
{
    *text = (Text){text->data + count, text->length - count};
}

bool take_character(Text *text, const char *any_of)
{
    for (; text->length && *any_of; any_of++)
        if (*text->data == *any_of) {
            advance(text, 1);
            return true;
        }
    return false;
}

bool take_word(Text *text, const char *word, size_t length)
{
    if (text->length < length || g_ascii_strncasecmp(text->data, word, length) != 0)
        return false;
    advance(text, length);
    return true;
}

bool take_number(Text *text, int fewest, int most, int *number)
{
    int count = 0;
    int value = 0;
    for (; count < most && (size_t)count < text->length && g_ascii_isdigit(text->data[count]); count++)
        value = value * 10 + (text->data[count] - '0');
    if (count < fewest)
        return false;
    advance(text, (size_t)count);
    *number = value;
    return true;
}

bool take_month_name(Text *text, int *month)
{
    if (!text->length || !g_ascii_isalpha(*text->data))
        return false;
    for (int i = 0; i < 12; i++) {
        const char *name = MONTH_NAMES[i];
        if (take_word(text, name, strlen(name)) || (i == 8 && take_word(text, name, 4)) || take_word(text, name, 3)) {
            *month = i + 1;
            return true;
        }
    }
    return false;
}

bool take_second_fraction(Text *text, Moment *moment)
{
    size_t before = text->length;
    if (!take_number(text, 1, 6, &moment->micros))
        return false;
    moment->micros *= (int)power_of_ten(6 - (int)(before - text->length));
    moment->rounds_up = text->length && *text->data >= '5' && *text->data <= '9';
    for (int digit; take_number(text, 1, 1, &digit);)
        moment->finer |= digit != 0;
    return true;
}

bool take_offset(Text *text, Moment *moment)
{
    moment->has_offset = take_character(text, "Zz") || take_word(text, "UTC", 3) || take_word(text, "GMT", 3);
    bool west = take_character(text, "-");
    if (!west && !take_character(text, "+"))
        return moment->has_offset;
    int hours;
    if (!take_number(text, 2, 2, &hours) || hours > 18)
        return false;
    moment->offset = hours * 3600;
    for (int unit = 60; unit > 0; unit /= 60) {
        bool colon = take_character(text, ":");
        int part = 0;
        if ((!take_number(text, 2, 2, &part) && colon) || part > 59)
            return false;
        moment->offset += part * unit;
    }
    moment->offset *= west ? -1 : 1;
    moment->has_offset = true;
    return true;
}

bool take_meridiem(Text *text, bool *afternoon)
{
    *afternoon = take_word(text, "PM", 2) || take_word(text, "P.M.", 4);
    return *afternoon || take_word(text, "AM", 2) || take_word(text, "A.M.", 4);
}

bool moment_apply_meridiem(Moment *moment, bool afternoon)
{
    if (moment->hour < 1 || moment->hour > 12)
        return false;
    moment->hour = moment->hour % 12 + (afternoon ? 12 : 0);
    return true;
}

static bool take_time(Text *text, Moment *moment)
{
    if (!take_number(text, 1, 2, &moment->hour) || !take_character(text, ":") ||
        !take_number(text, 2, 2, &moment->minute))
        return false;
    moment->has_time = true;
    moment->has_seconds = take_character(text, ":");
    if (moment->has_seconds && (!take_number(text, 2, 2, &moment->second) ||
                                (take_character(text, ".,") && !take_second_fraction(text, moment))))
        return false;
    *text = text_trimmed(*text);
    bool afternoon;
    if (text->length && take_meridiem(text, &afternoon) && !moment_apply_meridiem(moment, afternoon))
        return false;
    *text = text_trimmed(*text);
    return text->length == 0 || take_offset(text, moment);
}

/* What stands around a month's name: "31-Jan-2024", "31. Jan. 2024", "Jan 31, 2024". */
static bool take_gap(Text *text)
{
    bool mark = take_character(text, "-/.,");
    return take_character(text, " ") || mark;
}

static bool take_date_after_year(Text *text, Moment *moment)
{
    if (take_number(text, 2, 2, &moment->month))
        return take_number(text, 2, 2, &moment->day);
    const char separator[] = {text->length ? *text->data : '\0', '\0'};
    return take_character(text, "-/.") &&
           (take_number(text, 1, 2, &moment->month) || take_month_name(text, &moment->month)) &&
           take_character(text, separator) && take_number(text, 1, 2, &moment->day);
}

static bool take_date_after_number(Text *text, int first, DateOrder order, Moment *moment)
{
    const char separator[] = {text->length ? *text->data : '\0', '\0'};
    bool gap = take_gap(text);
    moment->day = first;
    if (take_month_name(text, &moment->month))
        return take_gap(text) == gap && take_number(text, 4, 4, &moment->year);
    if (!gap || !strchr("-/.", *separator) || !take_number(text, 1, 2, &moment->month) ||
        !take_character(text, separator))
        return false;
    take_character(text, " ");
    if (!take_number(text, 4, 4, &moment->year))
        return false;
    moment->needs_order = first != moment->month;
    if (order == ORDER_MONTH_FIRST) {
        moment->day = moment->month;
        moment->month = first;
    }
    return order != ORDER_UNKNOWN || !moment->needs_order;
}

static bool take_date(Text *text, DateOrder order, Moment *moment)
{
    moment->has_date = true;
    int first;
    if (take_number(text, 4, 4, &moment->year))
        return take_date_after_year(text, moment);
    if (take_number(text, 1, 2, &first))
        return take_date_after_number(text, first, order, moment);
    return take_month_name(text, &moment->month) && take_gap(text) && take_number(text, 1, 2, &moment->day) &&
           take_gap(text) && take_number(text, 4, 4, &moment->year);
}

bool moment_parse(Text text, DateOrder order, Moment *moment)
{
    *moment = (Moment){0};
    bool time_alone = text.length > 2 && (text.data[1] == ':' || text.data[2] == ':');
    if (!time_alone) {
        if (!take_date(&text, order, moment))
            return false;
        if (text.length == 0)
            return moment_is_valid(moment);
        if (!take_character(&text, "Tt ,"))
            return false;
    }
    text = text_trimmed(text);
    return take_time(&text, moment) && text.length == 0 && moment_is_valid(moment);
}

const char *moment_from_micros(Vector *vector, size_t row, int64_t micros, bool round)
{
    TypeKind kind = vector->type.kind;
    if (kind == TYPE_DATE && micros % MICROS_PER_DAY)
        return "has a time of day, which a date cannot hold";
    if (vector->type.coarse) {
        int64_t unit = (int64_t)power_of_ten(vector->type.coarse);
        if (micros % unit && !round)
            return "has too many digits of a second";
        micros = floor_divide(micros + unit / 2, unit) * unit;
    }
    int64_t days = floor_divide(micros, MICROS_PER_DAY);
    if (kind == TYPE_TIME ? days != 0 : days < DATE_FIRST || days > DATE_LAST)
        return "is out of range";
    if (kind == TYPE_DATE)
        VECTOR_AT(vector, int32_t, row) = (int32_t)days;
    else
        VECTOR_AT(vector, int64_t, row) = micros;
    return NULL;
}

/* A mask says how to read what is in doubt; a date that is written plainly needs none. */
static bool parse_spelled(Text text, const Spelling *spelling, Moment *moment)
{
    if (!spelling->format)
        return moment_parse(text, spelling->order, moment);
    if (moment_parse_masked(text, spelling->format, moment))
        return true;
    DateOrder order = mask_order(spelling->format);
    if (g_ascii_toupper(*spelling->format) == 'Y')
        return order == ORDER_MONTH_FIRST && moment_parse(text, ORDER_UNKNOWN, moment);
    return moment_parse(text, order, moment);
}

static const char *why_no_moment(TypeKind kind, Text text, const Spelling *spelling)
{
    if (kind == TYPE_TIME)
        return "is not a time";
    int part;
    if (!spelling->format && take_number(&text, 1, 2, &part) && take_gap(&text) &&
        (take_number(&text, 1, 2, &part) || take_month_name(&text, &part)) && take_gap(&text) &&
        take_number(&text, 2, 2, &part) && (!text.length || *text.data == ' '))
        return "has a year of two digits, which needs a `format` such as DD/MM/YY";
    return kind == TYPE_DATE ? "is not a date" : "is not a timestamp";
}

int64_t moment_to_micros(const Moment *moment)
{
    int64_t days = moment->has_date ? days_from_civil(moment->year, moment->month, moment->day) : 0;
    int64_t seconds = ((days * 24 + moment->hour) * 60 + moment->minute) * 60 + moment->second - moment->offset;
    return seconds * MICROS_PER_SECOND + moment->micros;
}

const char *moment_from_text(Vector *vector, size_t row, Text text, const Spelling *spelling)
{
    TypeKind kind = vector->type.kind;
    Moment moment;
    if (!parse_spelled(text, spelling, &moment) || moment.has_date == (kind == TYPE_TIME))
        return why_no_moment(kind, text, spelling);
    if (moment.finer && !spelling->round)
        return "has too many digits of a second";
    if (moment.offset && (kind == TYPE_DATE || kind == TYPE_TIME))
        return "has a time zone, which its column cannot hold";
    /* The end of a day, as 23:59:59.9999999 writes it, stays on that day. */
    bool up = moment.rounds_up && moment.micros < MICROS_PER_SECOND - 1;
    return moment_from_micros(vector, row, moment_to_micros(&moment) + up, spelling->round);
}

int64_t moment_micros(const Vector *vector, size_t row)
{
    return vector->type.kind == TYPE_DATE ? VECTOR_AT(vector, int32_t, row) * MICROS_PER_DAY
                                          : VECTOR_AT(vector, int64_t, row);
}

Moment moment_of(const Vector *vector, size_t row)
{
    TypeKind kind = vector->type.kind;
    Moment moment = {
        .has_date = kind != TYPE_TIME, .has_time = kind != TYPE_DATE, .has_offset = kind == TYPE_TIMESTAMPTZ};
    int64_t micros = moment_micros(vector, row);
    int64_t days = moment.has_date ? floor_divide(micros, MICROS_PER_DAY) : 0;
    civil_from_days((int32_t)days, &moment.year, &moment.month, &moment.day);
    micros -= days * MICROS_PER_DAY;
    int seconds = (int)(micros / MICROS_PER_SECOND);
    moment.hour = seconds / 3600;
    moment.minute = seconds / 60 % 60;
    moment.second = seconds % 60;
    moment.micros = (int)(micros % MICROS_PER_SECOND);
    return moment;
}
