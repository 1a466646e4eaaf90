/* The input is read once: it is joined to a list of the locator's values, and CASE picks each row's expressions. */
#include "base/names.h"
#include "flow/component.h"

static GPtrArray *value_names(Component *component, const GPtrArray *rows)
{
    GPtrArray *names = arena_list(component->arena);
    EACH(const Node, row, rows) {
        EACH(const Node, value, node_expect(row, NODE_MAP, component->problems) ? row->items : NULL) {
            if (names_find(names, value->key) < 0)
                list_add(names, value->key);
        }
    }
    return names;
}

static const Attribute *join_locators(Component *component, Stream *stream, const char *name, const GPtrArray *rows)
{
    Attribute *locator = new_attribute(component, name, TYPE_OF(TYPE_TEXT));
    locator->arguments = arena_list(component->arena);
    EACH(const Node, row, rows)
        list_add(locator->arguments, expr_literal(component->arena, locator->type, row->key));
    Stream locators = stream_of_values(component, rows->len, LIST_OF(component->arena, locator));
    rel_done(component, stream_join(component, stream, &locators, JOIN_INNER, NULL));
    stream->primary_key = NULL;
    return locator;
}

static const Attribute *pick_value(Component *component, Stream *stream, const Attribute *locator, const char *name,
                                   const GPtrArray *rows)
{
    Arena *arena = component->arena;
    GPtrArray *locators = arena_list(arena);
    GPtrArray *values = arena_list(arena);
    EACH(const Node, row, rows) {
        if (!node_get(row, name))
            continue;
        list_add(locators, locator->arguments->pdata[row_index]);
        list_add(values, bind_value(component, stream, node_get(row, name), ALLOW_PLAIN));
    }
    const GPtrArray *settled = guesses_settled(component, values, MEET_IN_ONE_ATTRIBUTE);
    GPtrArray *parts = LIST_OF(arena, locator->reference);
    GString *text = g_string_append(arena_string(arena), "case");
    EACH(const Expr, value, settled) {
        g_string_append_printf(text, " when $1 = $%u then $%u", parts->len + 1, parts->len + 2);
        list_add(parts, locators->pdata[value_index]);
        list_add(parts, value);
    }
    Place place = component->node->key_place;
    common_type(component, settled, name, place);
    return stream_define_choice(component, stream, name,
                                compose(component, place, g_string_append(text, " end")->str, parts), values);
}

static void check_names_differ(Component *component, const GPtrArray *entries)
{
    GPtrArray *names = arena_list(component->arena);
    EACH(const Entry, entry, entries) {
        if (names_find(names, entry->name) >= 0)
            problem_at(component->problems, component->node->key_place, "rename one", "%s has two attributes named %s",
                       component->name, entry->name);
        list_add(names, entry->name);
    }
}

static void build(Component *component, const GPtrArray *inputs)
{
    Arena *arena = component->arena;
    Problems *problems = component->problems;
    const Node *node = component->node;
    Stream stream = *(const Stream *)inputs->pdata[0];
    const char *locator_name =
        node_require(node, "row_locator", problems) ? node_text(node, "row_locator", problems) : NULL;
    /* Locator values are data, so two may differ in letter case alone. */
    const Node *rows = node_require(node, "rows", problems);
    const GPtrArray *names = rows && node_expect(rows, NODE_MAP, problems) ? value_names(component, rows->items) : NULL;
    if (names && !names->len)
        problem_at(problems, rows->place, "write rows: {Q1: {amount: q1}, Q2: {amount: q2}}",
                   "no row gives an attribute");
    GPtrArray *entries =
        node_members(node, "attributes", problems) ? stream_project(component, &stream, node) : arena_list(arena);
    if (!locator_name || !list_length(names))
        return;

    const Attribute *locator = join_locators(component, &stream, locator_name, rows->items);
    list_add(entries, entry_new(component, component->name, locator_name, locator));
    GPtrArray *present = arena_list(arena);
    EACH(const char, name, names) {
        const Attribute *value = pick_value(component, &stream, locator, name, rows->items);
        list_add(entries, entry_new(component, component->name, name, value));
        list_add(present, COMPOSE(component, "$1 is not null", value->reference));
    }
    if (!node_flag(node, "include_nulls", false, problems))
        stream_filter(component, &stream,
                      compose(component, node->key_place, placeholders(arena, 1, present->len, " or "), present));
    check_names_differ(component, entries);
    stream.entries = entries;
    component_output(component, NULL, &stream);
}

const ComponentKind kind_unpivot = {"unpivot", KEYS("row_locator", "attributes", "rows", "include_nulls"), 1, 1, build};
