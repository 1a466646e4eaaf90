/* The type of a file's column that no model types is that of one delivery: a code is an integer while it has only
 * digits, and any column is text while it is empty. So such a type yields to what it meets, and a mapping does the same
 * with every delivery. */
#include "flow/component.h"
#include "flow/inspect.h"

static const Column *guessed_column(const Expr *value)
{
    const Attribute *attribute = expr_as_attribute(value);
    return attribute && attribute->stored && attribute->stored->guessed ? attribute->stored : NULL;
}

/* The type to cast all of `values` to; unknown where they stay as they are. */
static Type meeting_type(const GPtrArray *values, Meeting meeting)
{
    Type common = TYPE_OF(TYPE_NULL);
    bool alike = true;
    bool blank = false;
    bool text = false;
    bool guessed_text = false;
    bool others_yield = true;
    EACH(const Expr, value, values) {
        const Column *guessed = guessed_column(value);
        blank |= guessed && guessed->blank;
        if ((guessed && guessed->blank) || value->type.kind == TYPE_NULL)
            continue;
        alike = alike && type_common(common, value->type, &common);
        text |= value->type.kind == TYPE_TEXT;
        guessed_text |= guessed && value->type.kind == TYPE_TEXT;
        /* 1.5 equals 1.50, and a date has many spellings; only an integer can be compared as the text that it was. */
        others_yield &= value->type.kind == TYPE_TEXT ||
                        (guessed && (meeting == MEET_IN_ONE_ATTRIBUTE || type_is_integer(value->type)));
    }
    if (alike)
        return blank && meeting == MEET_IN_ONE_ATTRIBUTE && common.kind > TYPE_NULL && !text ? common
                                                                                             : TYPE_OF(TYPE_UNKNOWN);
    bool as_text = text && (others_yield || (guessed_text && meeting == MEET_IN_ONE_ATTRIBUTE));
    return TYPE_OF(as_text ? TYPE_TEXT : TYPE_UNKNOWN);
}

GPtrArray *guesses_settled(Component *component, const GPtrArray *values, Meeting meeting)
{
    Type type = meeting_type(values, meeting);
    GPtrArray *settled = arena_list(component->arena);
    EACH(const Expr, value, values) {
        bool stays = type.kind == TYPE_UNKNOWN || value->type.kind == type.kind;
        list_add(settled, stays ? value : cast_to(component, value, type, component->node->key_place));
    }
    return settled;
}

static bool is_call_of(const Expr *node, const char *const *names)
{
    return node->kind == EXPR_CALL && g_strv_contains(names, node->name);
}

static bool takes_part(const Expr *call, guint argument, Meeting meeting)
{
    bool odd = argument % 2;
    bool last = argument == call->args->len - 1;
    if (is_call_of(call, KEYS("case value", "decode")))
        return (!argument || (odd && !last)) == (meeting == MEET_TO_COMPARE);
    if (meeting == MEET_TO_COMPARE)
        return is_call_of(call, KEYS("=", "<>", "in", "is distinct from", "is not distinct from", "nullif"));
    return is_call_of(call, KEYS("coalesce", "nvl", "ifnull", "greatest", "least")) ||
           (is_call_of(call, KEYS("nvl2", "iif", "if")) && argument) ||
           (is_call_of(call, KEYS("case")) && (odd || last));
}

static bool meets_a_guess(Arena *arena, const Expr *call, const Binder *binder, Meeting meeting)
{
    EACH(const Expr, argument, call->args) {
        bool named = argument->kind == EXPR_NAME && takes_part(call, argument_index, meeting);
        const Expr *value = named ? expr_bind(arena, argument, binder, NULL) : NULL;
        if (value && guessed_column(value))
            return true;
    }
    return false;
}

/* Mistakes are left for the binding of the whole expression to report. */
static void settle_arguments(Arena *arena, const Expr *call, const Binder *binder, Meeting meeting)
{
    /* A choice that binds has literals that suit the column, as in nvl(amount, '0'). */
    if (!meets_a_guess(arena, call, binder, meeting) ||
        (meeting == MEET_IN_ONE_ATTRIBUTE && expr_bind(arena, call, binder, NULL)))
        return;
    GPtrArray *values = arena_list(arena);
    EACH(const Expr, argument, call->args) {
        const Expr *value = takes_part(call, argument_index, meeting) ? expr_bind(arena, argument, binder, NULL) : NULL;
        if (value)
            list_add(values, value);
    }
    Type type = meeting_type(values, meeting);
    EACH(const Expr, argument, type.kind == TYPE_UNKNOWN ? NULL : call->args) {
        Expr cast = {.kind = EXPR_CAST, .type = type, .place = argument->place, .args = LIST_OF(arena, argument)};
        if (takes_part(call, argument_index, meeting))
            call->args->pdata[argument_index] = ARENA_COPY(arena, Expr, &cast);
    }
}

const Expr *with_guesses_settled(Arena *arena, const Expr *parsed, const Binder *binder)
{
    if (!parsed->args)
        return parsed;
    Expr *copy = ARENA_COPY(arena, Expr, parsed);
    copy->args = arena_list(arena);
    EACH(const Expr, argument, parsed->args)
        list_add(copy->args, with_guesses_settled(arena, argument, binder));
    settle_arguments(arena, copy, binder, MEET_TO_COMPARE);
    settle_arguments(arena, copy, binder, MEET_IN_ONE_ATTRIBUTE);
    return copy;
}
