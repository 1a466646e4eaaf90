#include "base/names.h"
#include "flow/component.h"
#include "flow/inspect.h"

/* One of the set's attributes. */
typedef struct {
    const char *name;
    Place place;
    GPtrArray *values; /* of Expr, one for each input */
    Type type;
} SetColumn;

static const char *operator_spelled(Component *component, const Node *node)
{
    static const char *const spellings[] = {
        "union",  "union distinct",  "union all",  "intersect", "intersect distinct", "intersect all",
        "except", "except distinct", "except all", "minus",     "minus distinct",     "minus all",
        NULL};
    static const char *const meanings[] = {"union",  "union",  "union all",  "intersect", "intersect", "intersect all",
                                           "except", "except", "except all", "except",    "except",    "except all"};
    if (!node_expect(node, NODE_SCALAR, component->problems))
        return meanings[0];
    const GPtrArray *known = names_from(component->arena, spellings);
    int position = names_find(known, g_strdelimit(arena_strdup(component->arena, node->text), "_", ' '));
    if (position < 0)
        problem_unknown(component->problems, node->place, node->text, known, "unknown set operator %s", node->text);
    return meanings[MAX(position, 0)];
}

static GPtrArray *read_operators(Component *component, guint count)
{
    const Node *node = node_require(component->node, "operator", component->problems);
    const GPtrArray *given = node_as_list(component->arena, node);
    GPtrArray *operators = arena_list(component->arena);
    if (node && given->len != 1 && given->len != count)
        problem_at(component->problems, node->place, "give one, or one for each input after the first",
                   "%u inputs need %u operator%s, not %u", count + 1, count, count > 1 ? "s" : "", given->len);
    for (guint i = 0; i < count && given->len; i++)
        list_add(operators, operator_spelled(component, given->pdata[MIN(i, given->len - 1)]));
    return operators;
}

static SetColumn *add_column(Component *component, GPtrArray *columns, const char *name, Place place)
{
    SetColumn *column =
        ARENA_COPY(component->arena, SetColumn,
                   (&(SetColumn){.name = name, .place = place, .values = arena_list(component->arena)}));
    list_add(columns, column);
    return column;
}

static GPtrArray *listed_columns(Component *component, const GPtrArray *streams, const GPtrArray *members)
{
    GPtrArray *columns = arena_list(component->arena);
    EACH(const Node, member, members) {
        SetColumn *column = add_column(component, columns, member->key, member->key_place);
        const GPtrArray *items = node_as_list(component->arena, member);
        if (items->len != streams->len) {
            problem_at(component->problems, member->place, "write one for each, as in [a.id, b.id]",
                       "%s has %u expression%s for %u inputs", member->key, items->len, items->len == 1 ? "" : "s",
                       streams->len);
            continue;
        }
        EACH(const Stream, stream, streams)
            list_add(column->values, bind_value(component, stream, items->pdata[stream_index], ALLOW_WINDOW));
    }
    return columns;
}

static GPtrArray *columns_by_name(Component *component, const GPtrArray *streams)
{
    GPtrArray *columns = arena_list(component->arena);
    GPtrArray *names = arena_list(component->arena);
    EACH(const Stream, stream, streams) {
        EACH(const Entry, entry, stream_visible(component->arena, stream)) {
            if (!stream_index || names_find(names, entry->name) < 0)
                list_add(names, entry->name);
        }
    }
    EACH(const char, name, names) {
        SetColumn *column = add_column(component, columns, name, component->head->place);
        EACH(const Stream, stream, streams) {
            const Node *input = component->head->items->pdata[stream_index];
            const Entry *entry = stream_only(component, stream, name, input->place);
            if (entry)
                list_add(column->values, entry->attribute->reference);
            else
                problem_at(component->problems, input->place,
                           "list the set's attributes, each with an expression for every input",
                           "the inputs are unlike: %s has no attribute %s", input->text, name);
        }
    }
    return columns;
}

/* Makes each value a plain attribute of its input, of the type that the inputs have in common. */
static void settle_values(Component *component, const GPtrArray *streams, const GPtrArray *columns)
{
    EACH(SetColumn, column, columns) {
        EACH(const Expr, value, column->values) {
            if (value->type.kind == TYPE_UNKNOWN)
                column->values->pdata[value_index] =
                    (void *)stream_define(component, streams->pdata[value_index], column->name, value)->reference;
        }
        const GPtrArray *settled = guesses_settled(component, column->values, MEET_IN_ONE_ATTRIBUTE);
        column->type = common_type(component, settled, column->name, column->place);
    }
    EACH(Stream, stream, streams) {
        EACH(SetColumn, column, columns) {
            const Expr *value = column->values->pdata[stream_index];
            const Expr *cast = cast_to(component, value, column->type, column->place);
            const Attribute *attribute =
                stream_define_choice(component, stream, column->name, cast, LIST_OF(component->arena, value));
            column->values->pdata[stream_index] = (void *)attribute->reference;
        }
    }
}

/* Joins `count` inputs from `first` on. The last of them then stands for the result. */
static void combine(Component *component, const GPtrArray *streams, const char *set_operator, const GPtrArray *columns,
                    guint first, guint count)
{
    Arena *arena = component->arena;
    guint last = first + count - 1;
    Rel *rel = rel_new(component, REL_SET, NULL);
    rel->set_operator = set_operator;
    for (guint i = first; i <= last; i++)
        list_add(rel->inputs, ((const Stream *)streams->pdata[i])->rel);
    Stream result = {.rel = rel, .entries = arena_list(arena)};
    EACH(SetColumn, column, columns) {
        Attribute *attribute = new_attribute(component, column->name, column->type);
        attribute->arguments = list_from(arena, (const void *const *)column->values->pdata + first, count);
        attribute->computed = any_computed(attribute->arguments);
        column->values->pdata[last] = (void *)attribute->reference;
        list_add(rel->defined, attribute);
        list_add(result.entries, entry_new(component, component->name, column->name, attribute));
    }
    rel_done(component, rel);
    *(Stream *)streams->pdata[last] = result;
}

static void build(Component *component, const GPtrArray *inputs)
{
    enum { MOST_INPUTS_AT_ONCE = 200 };
    GPtrArray *streams = arena_list(component->arena);
    EACH(const Stream, input, inputs)
        list_add(streams, ARENA_COPY(component->arena, Stream, input));
    const GPtrArray *operators = read_operators(component, inputs->len - 1);
    const GPtrArray *members = node_members(component->node, "attributes", component->problems);
    const GPtrArray *columns =
        members ? listed_columns(component, streams, members) : columns_by_name(component, streams);
    if (component_failed(component))
        return;
    settle_values(component, streams, columns);
    /* Engines differ in which operator binds first, so each run of one operator is a set of its own. */
    guint first = 0;
    for (guint i = 1; i <= operators->len; i++) {
        if (i < operators->len && g_str_equal(operators->pdata[i], operators->pdata[first]) &&
            i - first < MOST_INPUTS_AT_ONCE)
            continue;
        combine(component, streams, operators->pdata[first], columns, first, i - first + 1);
        first = i;
    }
    component_output(component, NULL, streams->pdata[first]);
}

const ComponentKind kind_set = {"set", KEYS("operator", "attributes"), 2, G_MAXINT, build};
