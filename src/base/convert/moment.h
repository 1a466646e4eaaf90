/* Dates and times as they are written, before they have a type. */
#pragma once

#include "base/convert.h"

#define MICROS_PER_SECOND INT64_C(1000000)
#define MICROS_PER_DAY (86400 * MICROS_PER_SECOND)

static inline int64_t floor_divide(int64_t value, int64_t unit)
{
    return value / unit - (value % unit < 0);
}

typedef struct {
    bool has_date, has_time, has_seconds, has_offset;
    bool needs_order; /* its day and month are numbers that come before the year */
    int year, month, day;
    int hour, minute, second;
    int micros;
    bool finer;     /* it has more than six digits of a second, */
    bool rounds_up; /* which come to half a microsecond or more */
    int offset;     /* seconds east of UTC */
} Moment;

/* Reads ISO's forms, 2024/01/31, 31 Jan 2024, Jan 31, 2024, 31.01.2024 and 1/31/2024, each with a time or without, or a
 * time alone. False unless it is a moment of the calendar; also where it needs an order and is given none. */
bool moment_parse(Text text, DateOrder order, Moment *moment);

/* value_from_text() for a vector of dates, times or timestamps. */
const char *moment_from_text(Vector *vector, size_t row, Text text, const Spelling *spelling);
/* Stores µs from 1970, or from midnight, or returns why they do not fit. */
const char *moment_from_micros(Vector *vector, size_t row, int64_t micros, bool round);
int64_t moment_micros(const Vector *vector, size_t row);
Moment moment_of(const Vector *vector, size_t row);

/* From 1970 in UTC, or from midnight where it has no date. */
int64_t moment_to_micros(const Moment *moment);

bool date_is_valid(int year, int month, int day);
bool moment_is_valid(const Moment *moment);

/* The parts that both parsers read. Each moves `text` on, and returns false where it finds nothing of the kind. */
bool take_number(Text *text, int fewest, int most, int *number);
bool take_month_name(Text *text, int *month);
bool take_second_fraction(Text *text, Moment *moment);
bool take_offset(Text *text, Moment *moment);
bool take_meridiem(Text *text, bool *afternoon);
/* The first `length` letters of `word`, in any case. */
bool take_word(Text *text, const char *word, size_t length);
bool take_character(Text *text, const char *any_of);
/* False if the hour is none of a clock of twelve hours. */
bool moment_apply_meridiem(Moment *moment, bool afternoon);

extern const char *const MONTH_NAMES[12];
