#include "formats/evidence.h"

#include "base/convert/number.h"
#include "base/convert/plain.h"

#include <float.h>

/* More digits than any type but text has. */
enum { COUNTLESS = 100000 };

static void add_digits(Evidence *evidence, int64_t whole, int64_t scale)
{
    evidence->whole = (int)MAX(evidence->whole, MIN(whole, COUNTLESS));
    evidence->scale = (int)MAX(evidence->scale, MIN(scale, COUNTLESS));
}

static bool exceeds_bigint(const Numeral *numeral)
{
    static const char largest[] = "9223372036854775807";
    int64_t digits = numeral_magnitude(numeral);
    if (digits != (int64_t)strlen(largest) || numeral->has_exponent || numeral->whole.length != strlen(largest))
        return digits > DECIMAL_MAX_NARROW;
    return memcmp(numeral->whole.data, numeral->negative ? "9223372036854775808" : largest, strlen(largest)) > 0;
}

static bool exceeds_double(const Numeral *numeral)
{
    int64_t magnitude = numeral_magnitude(numeral);
    return numeral_significant_digits(numeral) >
               (numeral_scale(numeral) || numeral->has_exponent ? DBL_DECIMAL_DIG : DBL_DIG) ||
           magnitude > DBL_MAX_10_EXP || magnitude <= DBL_MIN_10_EXP;
}

/* 007, +4930123, 5. and 12E3 are codes, telephone numbers and ordinals more often than not. */
static bool is_code(const Numeral *numeral, Text cell)
{
    bool bare_exponent = numeral->has_exponent && !numeral->fraction.length &&
                         !memchr(cell.data + 1, '-', cell.length - 1) && !memchr(cell.data, '+', cell.length);
    return (numeral->whole.length > 1 && *numeral->whole.data == '0') ||
           (*cell.data == '+' && !numeral->fraction.length) || bare_exponent ||
           strchr(".,", cell.data[cell.length - 1]);
}

static unsigned mark_seen(const Numeral *numeral, char mark)
{
    if (numeral->fraction.length)
        return mark == '.' ? SEEN_POINT : SEEN_COMMA | (numeral->grouped_by == '.' ? SEEN_POINT_GROUPS : 0);
    if (numeral->grouped_by == ',')
        return SEEN_COMMA_GROUPS;
    if (numeral->grouped_by == '.')
        return SEEN_POINT_GROUPS | SEEN_MAYBE_CODE;
    return numeral->grouped_by == ' ' || numeral->accounting ? SEEN_MAYBE_CODE : 0;
}

static bool add_number(Evidence *evidence, Text cell, CellOrigin origin)
{
    Numeral pointed;
    Numeral comma;
    bool by_point = numeral_parse(cell, origin == CELL_VALUE ? 0 : '.', &pointed);
    bool by_comma = origin != CELL_VALUE && numeral_parse(cell, ',', &comma);
    if (!by_point && !by_comma)
        return false;
    evidence->seen |= SEEN_NUMBER;
    if (by_point && by_comma && pointed.fraction.length != comma.fraction.length) {
        if (!pointed.has_exponent) {
            evidence->seen |= pointed.fraction.length ? SEEN_POINT_IN_DOUBT : SEEN_COMMA_IN_DOUBT;
            return true;
        }
        by_point = pointed.fraction.length > 0;
    }
    const Numeral *numeral = by_point ? &pointed : &comma;
    if (origin != CELL_VALUE)
        evidence->seen |= mark_seen(numeral, by_point ? '.' : ',') | (is_code(numeral, cell) ? SEEN_TEXT : 0);
    evidence->seen |=
        (exceeds_bigint(numeral) ? SEEN_BEYOND_BIGINT : 0) | (exceeds_double(numeral) ? SEEN_BEYOND_DOUBLE : 0);
    add_digits(evidence, numeral_magnitude(numeral), numeral_scale(numeral));
    return true;
}

static unsigned moment_kind(const Moment *moment, Text cell)
{
    if (moment->finer)
        return SEEN_TEXT;
    /* 10:30 may be a score or a duration, and 1:02:03 is a duration. */
    if (!moment->has_date)
        return moment->has_seconds && !moment->has_offset && cell.data[2] == ':' ? SEEN_TIME : SEEN_TEXT;
    if (moment->offset && (moment->year == 1 || moment->year == 9999))
        return SEEN_TEXT;
    return moment->has_offset ? SEEN_TIMESTAMPTZ : moment->has_time ? SEEN_TIMESTAMP : SEEN_DATE;
}

static bool add_moment(Evidence *evidence, Text cell, CellOrigin origin)
{
    Moment moment;
    Moment other;
    bool iso = cell.length >= PLAIN_DATE_LENGTH && cell.data[4] == '-' && cell.data[7] == '-';
    if (origin == CELL_STRING && !iso && !(cell.length > 2 && cell.data[2] == ':'))
        return false;
    bool day_first = moment_parse(cell, ORDER_DAY_FIRST, &moment);
    bool month_first = (!day_first || moment.needs_order) && moment_parse(cell, ORDER_MONTH_FIRST, &other);
    if (!day_first && !month_first)
        return false;
    const Moment *found = day_first ? &moment : &other;
    evidence->seen |= moment_kind(found, cell);
    if (found->needs_order) {
        evidence->seen |= !month_first ? SEEN_DAY_FIRST : day_first ? SEEN_ORDER_IN_DOUBT : SEEN_MONTH_FIRST;
        evidence->date_separator = cell.data[g_ascii_isdigit(cell.data[1]) ? 2 : 1];
    }
    return true;
}

static void evidence_add(Evidence *evidence, Text cell, CellOrigin origin)
{
    if (origin == CELL_NESTED) {
        evidence->seen |= SEEN_NESTED;
        return;
    }
    bool string = origin == CELL_STRING;
    if (!string && (cell = text_trimmed(cell)).length == 0)
        return;
    if (!string && (text_is_word(cell, "true") || text_is_word(cell, "false")))
        evidence->seen |= SEEN_BOOLEAN;
    else if ((string || !add_number(evidence, cell, origin)) && !add_moment(evidence, cell, origin))
        evidence->seen |= SEEN_TEXT;
}

unsigned evidence_of(Text cell)
{
    Evidence evidence = {0};
    evidence_add(&evidence, cell, CELL_TEXT);
    return evidence.seen;
}

static inline bool add_plain_number(Evidence *evidence, Text cell, CellOrigin origin)
{
    char mark = evidence->seen & SEEN_COMMA ? ',' : '.';
    PlainNumber number = {.whole_digits = cell.length};
    if (origin > CELL_VALUE || (!(evidence->scale == 0 && plain_digits(cell.data, cell.length, &number.whole)) &&
                                !plain_number(cell, mark, &number)))
        return false;
    if ((cell.data[number.negative] == '0' && number.whole_digits > 1) ||
        number.whole_digits + number.fraction_digits > DBL_DIG)
        return false;
    if (origin == CELL_TEXT && plain_number_may_be_grouped(&number)) {
        evidence->seen |= mark == '.' ? SEEN_POINT_IN_DOUBT : SEEN_COMMA_IN_DOUBT;
        return true;
    }
    evidence->seen |= origin == CELL_TEXT && number.fraction_digits && mark == '.' ? SEEN_POINT : 0;
    add_digits(evidence, (int64_t)number.whole_digits, (int64_t)number.fraction_digits);
    return true;
}

/* True for a plain value of a kind that the column has shown before. */
static inline bool add_plain(Evidence *evidence, Text cell, CellOrigin origin)
{
    if (evidence->seen & SEEN_NUMBER)
        return add_plain_number(evidence, cell, origin);
    int32_t days;
    if (cell.length == PLAIN_DATE_LENGTH)
        return evidence->seen & SEEN_DATE && plain_date(cell.data, &days);
    int64_t micros;
    bool zoned;
    return plain_timestamp(cell, &micros, &zoned) && evidence->seen & (zoned ? SEEN_TIMESTAMPTZ : SEEN_TIMESTAMP);
}

void evidence_add_all(Evidence *evidence, const Vector *cells, const uint8_t *origins, size_t rows, bool thorough)
{
    Evidence found = *evidence;
    for (size_t row = 0; row < rows; row++) {
        bool settled = !thorough && found.seen & (SEEN_TEXT | SEEN_NESTED);
        if (settled && !origins)
            break;
        if (vector_is_null(cells, row))
            continue;
        CellOrigin origin = origins ? origins[row] : CELL_TEXT;
        if (thorough && origin == CELL_STRING)
            origin = CELL_TEXT;
        Text cell = VECTOR_AT(cells, Text, row);
        found.seen |= cell.length ? 0 : SEEN_EMPTY;
        if (origin == CELL_NESTED || (!settled && !add_plain(&found, cell, origin)))
            evidence_add(&found, cell, origin);
    }
    *evidence = found;
}

void evidence_merge(Evidence *evidence, const Evidence *more)
{
    evidence->seen |= more->seen;
    add_digits(evidence, more->whole, more->scale);
    evidence->date_separator = MAX(evidence->date_separator, more->date_separator);
}
