#include "km/load/history.h"

#include "base/convert.h"
#include "sql/script.h"

#include <string.h>

static const Type TIMESTAMP = {.kind = TYPE_TIMESTAMP};

const char *timestamp_text(Arena *arena, int64_t time)
{
    uint64_t valid = 1;
    GString *text = arena_string(arena);
    value_append_text(text, &(Vector){TIMESTAMP, &time, &valid}, 0);
    return text->str;
}

/* A timestamp, a date or a variable. *time is left as it is for a blank option. */
static bool read_time(const Recipe *recipe, const char *option, const char **time, GError **error)
{
    const Subject *subject = recipe->subject;
    Arena *arena = subject->arena;
    const Node *given = node_get(subject->target->options, option);
    Place place = given ? given->place : subject->target->place;
    const char *text = options_text(recipe->options, option);
    if (!text || !*text)
        return true;
    if (*text == ':' || *text == '#') {
        VariableValue value;
        if (!script_variable(arena, subject->compiler->environment, text + 1, place, &value, error))
            return error && *error ? false : fail_at(error, place, "%s names no variable: %s", option, text);
        if (!value.text)
            return fail_at(error, place, "%s must be a timestamp, and %s is NULL", option, text);
        text = value.text;
    }
    const char *why = NULL;
    *time = value_canonical(arena, TIMESTAMP, text, &why);
    *time = *time ? *time : value_canonical(arena, TIMESTAMP, arena_printf(arena, "%s 00:00:00", text), &why);
    if (*time)
        return true;
    fail_at(error, place, "%s must be a timestamp or a :variable, and is %s", option, text);
    return error_hint(error, "write it as 2024-01-31 18:00:00");
}

static bool check_previous(const Subject *subject, GError **error)
{
    EACH(const Field, field, subject->fields) {
        const Column *column = field->column;
        const Field *tracked = column->previous_of ? subject_field(subject, column->previous_of) : NULL;
        if (!column->previous_of ||
            (tracked && !tracked->column->previous_of &&
             (column->type.kind == tracked->column->type.kind || type_holds(column->type, tracked->column->type))))
            continue;
        fail_at(error, column->place, "%s cannot keep the previous value of %s", column->name, column->previous_of);
        return error_hint(error, "previous_of must name a column of the same type that the mapping fills");
    }
    return true;
}

static bool check_roles(const Subject *subject, GError **error)
{
    const Target *target = subject->target;
    const Field *start = subject_role(subject, SCD_START);
    const Field *end = subject_role(subject, SCD_END);
    const Field *key = subject_role(subject, SCD_SURROGATE_KEY);
    if (!start || !end || !type_is_dated(start->column->type) || start->column->type.kind != end->column->type.kind) {
        fail_at(error, target->place, "%s needs a start and an end column, both dates or both timestamps",
                target->table->name);
        return error_hint(error, "mark them in its model with `scd: start` and `scd: end`");
    }
    if (!key || key->mapped || key->column->automatic || key->column->default_sql || type_is_number(key->column->type))
        return true;
    if (key->column->type.kind == TYPE_UUID && dialect_text(subject->dialect, "load.new_uuid"))
        return true;
    fail_at(error, target->place, "Weir cannot fill the surrogate key %s, which is not a number", key->column->name);
    return error_hint(error, "map it under `attributes`, or give the column a default");
}

bool history_prepare(const Setting *setting, Recipe *recipe, GError **error)
{
    Subject *subject = recipe->subject;
    History *history = &subject->history;
    if (subject->target->integration == INTEGRATION_INCREMENTAL)
        return check_previous(subject, error);
    if (subject->target->integration != INTEGRATION_SCD2)
        return true;
    if (subject->never_inserts && subject->marks_misfits) {
        fail_at(error, subject->target->place, "scd2 cannot go with INSERT: false, because each change inserts a row");
        return error_hint(error, "to leave out new keys, filter the flow");
    }
    *history = (History){.effective = timestamp_text(subject->arena, setting->now), .open = "9999-12-31 00:00:00"};
    return (!subject->marks_misfits || check_roles(subject, error)) &&
           read_time(recipe, "EFFECTIVE_AT", &history->effective, error) &&
           read_time(recipe, "FIRST_START", &history->first, error) &&
           read_time(recipe, "OPEN_END", &history->open, error);
}

bool history_is_timed(const Recipe *recipe)
{
    const char *text = options_text(recipe->options, "EFFECTIVE_AT");
    return text && *text;
}
