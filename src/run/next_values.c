#include "run/next_values.h"

#include "base/names.h"

#include <inttypes.h>
#include <string.h>

/* Each reservation waits for the disk, so a long run takes a tenth more at a time, and may leave a gap at its end. */
enum { SINGLE_DRAWS = 100 };

typedef struct {
    int64_t next, left, drawn;
} Stock;

typedef struct {
    Environment environment; /* first, so that it leads to the rest */
    const Environment *outer;
    Step *step;
    Stock *stocks; /* one for each sequence */
} NextValues;

static bool draw(Step *step, const Sequence *sequence, Stock *stock, int64_t *value)
{
    if (!stock->left) {
        int64_t count = stock->drawn < SINGLE_DRAWS ? 1 : stock->drawn / 10;
        g_autoptr(GError) error = NULL;
        if (!step_reserve_sequence(step, sequence, count, &stock->next, &error)) {
            step_warn(step, "%s", error->message);
            return false;
        }
        stock->left = count;
    }
    *value = stock->next;
    stock->next += sequence->increment;
    stock->left--;
    stock->drawn++;
    return true;
}

static bool read_variable(const Environment *environment, Arena *arena, const char *name, VariableValue *value)
{
    const NextValues *values = (const NextValues *)environment;
    if (values->outer->variable(values->outer, arena, name, value))
        return true;
    const char *dot = strchr(name, '.');
    EACH(const Sequence, sequence, environment->sequences) {
        g_autofree char *spelling = g_strconcat(sequence->name, "_NEXTVAL", NULL);
        if (!name_equal(spelling, dot ? dot + 1 : name))
            continue;
        int64_t number = sequence->start;
        bool drawn = !values->step || draw(values->step, sequence, &values->stocks[sequence_index], &number);
        *value = (VariableValue){.name = sequence->name,
                                 .type = TYPE_OF(TYPE_BIGINT),
                                 .text = arena_printf(arena, "%" PRId64, number),
                                 .unset = !drawn};
        return true;
    }
    return false;
}

const Environment *with_next_values(Arena *arena, const Environment *outer, Step *step)
{
    if (!list_length(outer->sequences))
        return outer;
    NextValues *values = ARENA_NEW(arena, NextValues);
    *values = (NextValues){*outer, outer, step, arena_alloc(arena, outer->sequences->len * sizeof(Stock))};
    values->environment.variable = read_variable;
    return &values->environment;
}
