#include "engine/conversion.h"

#include "base/convert/moment.h"

Conversion *conversion_new(Text from, Text to, GError **error)
{
    Arena *arena = arena_new();
    g_autoptr(Conversion) conversion = ARENA_NEW(arena, Conversion);
    conversion->arena = arena;
    conversion->text = arena_string(arena);
    conversion->names[CONVERSION_FROM] = arena_strndup(arena, from.data, from.length);
    conversion->names[CONVERSION_TO] = arena_strndup(arena, to.data, to.length);
    GPtrArray *columns = arena_list(arena);
    for (int i = CONVERSION_FROM; i <= CONVERSION_TO; i++) {
        Column *column = column_new(arena, "value", TYPE_OF(TYPE_TEXT));
        if (!type_parse(conversion->names[i], NOWHERE, &column->type, error))
            return NULL;
        list_add(columns, column);
    }
    conversion->batch = arena_own(arena, batch_new(columns, 1), (GDestroyNotify)batch_free);
    return g_steal_pointer(&conversion);
}

void conversion_free(Conversion *conversion)
{
    if (conversion)
        arena_free(conversion->arena);
}

static Text text_of_value(Conversion *conversion)
{
    const Batch *batch = conversion->batch;
    const Vector *from = &batch->vectors[CONVERSION_FROM];
    if (batch->misfits->len > 0)
        return g_array_index(batch->misfits, Misfit, 0).text;
    if (from->type.kind == TYPE_TEXT)
        return VECTOR_AT(from, Text, 0);
    if (from->type.kind == TYPE_BOOLEAN && type_is_number(batch->vectors[CONVERSION_TO].type))
        return (Text){VECTOR_AT(from, bool, 0) ? "1" : "0", 1};
    value_append_text(g_string_truncate(conversion->text, 0), from, 0);
    return (Text){conversion->text->str, conversion->text->len};
}

static const char *convert(Conversion *conversion, bool may_round)
{
    Batch *batch = conversion->batch;
    const Vector *from = &batch->vectors[CONVERSION_FROM];
    Vector *to = &batch->vectors[CONVERSION_TO];
    if (batch->misfits->len == 0 && type_equal(from->type, to->type)) {
        memcpy(to->values, from->values, layout_width(type_layout(to->type)));
        return NULL;
    }
    if (batch->misfits->len == 0 && type_is_dated(from->type) && type_is_dated(to->type))
        return moment_from_micros(to, 0, moment_micros(from, 0), may_round);
    return value_from_text(batch, to, 0, text_of_value(conversion), may_round ? &(Spelling){.round = true} : NULL);
}

bool conversion_run(Conversion *conversion, bool may_round, GError **error)
{
    const char *why = convert(conversion, may_round);
    if (!why || !error)
        return !why;
    g_autoptr(GString) shown = g_string_new(NULL);
    text_append_excerpt(shown, text_of_value(conversion));
    return fail(error, "%s %s, so it does not fit %s", shown->str, why, conversion->names[CONVERSION_TO]);
}
