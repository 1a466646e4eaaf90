/* Private to sql/: what the routines share. */
#pragma once

#include "sql/routines.h"
#include "sql/routines/decimal.h"

/* What is made from an argument that seldom changes, such as a mask. */
typedef struct {
    Arena *arena;
    Text source;
    const void *made;
} Remembered;

struct RoutineMemory {
    Decimal decimals[3];
    GString *scratch;
    Remembered remembered[ROUTINE_MAX_ARITY];
};

/* What `make` gives for the argument, which is made anew only when that has changed. */
const void *routine_remember(RoutineCall *call, int argument, const void *(*make)(Arena *, const char *, GError **),
                             GError **error);
bool routine_integer(const RoutineCall *call, int argument, int64_t *value, GError **error);

typedef bool RoutineBody(RoutineCall *call, GError **error);

/* text.c */
RoutineBody routine_upper, routine_lower, routine_initcap, routine_reverse, routine_instr, routine_split_part,
    routine_pad, routine_glob;
/* dates.c */
RoutineBody routine_date_text, routine_text_date, routine_date_add, routine_month_end, routine_epoch_microseconds;
/* numbers.c */
RoutineBody routine_add, routine_subtract, routine_multiply, routine_long_division, routine_quotient, routine_remainder,
    routine_round_decimal, routine_fraction, routine_sum, routine_trim, routine_key, routine_number_text,
    routine_text_number, routine_divide, routine_round, routine_trunc, routine_power, routine_exp, routine_log10;
