#include "base/names.h"
#include "flow/inspect.h"
#include "flow/joining.h"

typedef enum { MULTIPLE_ERROR, MULTIPLE_ALL, MULTIPLE_ANY, MULTIPLE_FIRST, MULTIPLE_LAST, MULTIPLE_NTH } Multiple;

typedef struct {
    Component *component;
    const Node *settings;
    Stream stream; /* the driver, and then the result */
    Stream lookup;
    GPtrArray *conditions;
    Multiple multiple;
    int64_t nth;
    GPtrArray *order;
    bool drop;
    bool nested;
    const Expr *matched; /* of the result: whether the row found its match */
    bool may_hold_other; /* a row without its match may hold the values of another */
} Lookup;

static void read_order(Lookup *lookup)
{
    Component *component = lookup->component;
    const Node *order_by = node_get(lookup->settings, "order_by");
    if (lookup->multiple > MULTIPLE_ANY && !lookup->lookup.order)
        node_require(lookup->settings, "order_by", component->problems);
    else if (order_by && lookup->multiple < MULTIPLE_ANY)
        problem_at(component->problems, order_by->key_place, "add multiple: first, last or nth",
                   "order_by has no use here");
    GPtrArray *order = bind_order(component, &lookup->lookup, order_by);
    list_add_all(order, lookup->lookup.order);
    lookup->order = arena_list(component->arena);
    EACH(const Expr, item, order) {
        bool descending = item->descending != (lookup->multiple == MULTIPLE_LAST);
        list_add(lookup->order, expr_order(component->arena, item->args->pdata[0], descending, false));
    }
}

static void read_settings(Lookup *lookup)
{
    Component *component = lookup->component;
    Problems *problems = component->problems;
    const Node *settings = lookup->settings;
    Stream both = stream_beside(component, &lookup->stream, &lookup->lookup);
    const Expr *condition =
        bind_condition(component, &both, node_require(settings, "condition", problems), ALLOW_PLAIN);
    lookup->conditions = expr_conjuncts(component->arena, condition);
    lookup->multiple =
        (Multiple)node_choice(settings, "multiple", KEYS("error", "all", "any", "first", "last", "nth"), 0, problems);
    lookup->drop = node_choice(settings, "no_match", KEYS("defaults", "drop"), 0, problems) == 1;
    lookup->nested = node_flag(settings, "nested_select", false, problems);
    lookup->nth = node_integer(settings, "nth", 1, problems);
    const Node *nth =
        lookup->multiple == MULTIPLE_NTH ? node_require(settings, "nth", problems) : node_get(settings, "nth");
    if (nth && (lookup->multiple != MULTIPLE_NTH || lookup->nth < 1))
        problem_at(problems, nth->place, "write multiple: nth, and an nth from 1 on", "nth cannot be used like this");
    if (lookup->nested && lookup->multiple == MULTIPLE_ALL)
        problem_at(problems, node_get(settings, "nested_select")->key_place, "remove it",
                   "a nested select cannot give all matches");
    read_order(lookup);
}

/* An attribute of the lookup that is NULL only where no row matched. */
static const Expr *match_marker(Lookup *lookup, const JoinTerms *terms)
{
    EACH(const Expr, key, terms->right_keys) {
        if (expr_as_attribute(key))
            return key;
    }
    return stream_define(lookup->component, &lookup->lookup, "found", integer_literal(lookup->component->arena, 1))
        ->reference;
}

static Rel *join(Lookup *lookup, const JoinTerms *terms)
{
    Component *component = lookup->component;
    lookup->matched = COMPOSE(component, "$1 is not null", match_marker(lookup, terms));
    JoinType type = lookup->nested ? JOIN_NESTED : lookup->drop ? JOIN_INNER : JOIN_LEFT;
    return stream_join(component, &lookup->stream, &lookup->lookup, type, lookup->conditions);
}

/* With equalities alone, the match of each key can be picked before the join. */
static void pick_then_join(Lookup *lookup, const JoinTerms *terms)
{
    Component *component = lookup->component;
    EACH(const Expr, condition, terms->right_only)
        stream_filter(component, &lookup->lookup, condition);
    lookup->conditions = arena_list_copy(component->arena, terms->left_only);
    GPtrArray *keys = arena_list(component->arena);
    EACH(const Expr, key, terms->right_keys) {
        const Expr *plain = stream_define(component, &lookup->lookup, "key", key)->reference;
        list_add(keys, plain);
        list_add(lookup->conditions, COMPOSE(component, "$1 = $2", terms->left_keys->pdata[key_index], plain));
    }
    stream_keep_nth(component, &lookup->lookup, keys, lookup->order, lookup->nth);
    rel_done(component, join(lookup, &(JoinTerms){.right_keys = keys}));
}

/* Otherwise each driver row gets a number, and its match is picked among those that the join gave it. */
static void join_then_pick(Lookup *lookup, const JoinTerms *terms)
{
    Component *component = lookup->component;
    Stream *stream = &lookup->stream;
    const Expr *row =
        stream_define(component, stream, "driver_row", compose(component, NOWHERE, "row_number() over ()", NULL))
            ->reference;
    ((Attribute *)row->attribute)->tells_rows_apart = true;
    const Rel *driver = stream->rel;
    rel_done(component, join(lookup, terms));
    const Expr *rank = stream_number(component, stream, LIST_OF(component->arena, row), lookup->order)->reference;
    const Expr *nth = integer_literal(component->arena, lookup->nth);
    if (lookup->nth == 1 || lookup->drop) {
        stream_filter(component, stream, COMPOSE(component, "$1 = $2", rank, nth));
    } else {
        const Expr *count =
            stream_define(component, stream, "matches", COMPOSE(component, "count(*) over (partition by $1)", row))
                ->reference;
        stream_filter(component, stream, COMPOSE(component, "$1 = $2 or ($1 = 1 and $3 < $2)", rank, nth, count));
        lookup->matched = COMPOSE(component, "$1 >= $2", count, nth);
        lookup->may_hold_other = true;
    }
    stream->rel->unique = arena_list_copy(component->arena, driver->unique);
}

static const Node *default_for(const Lookup *lookup, const GPtrArray *defaults, const Entry *entry, GPtrArray *used)
{
    EACH(const Node, given, defaults) {
        const char *qualified = arena_printf(lookup->component->arena, "%s.%s", entry->qualifier, entry->name);
        if ((!entry->shadowed && name_equal(given->key, entry->name)) || name_equal(given->key, qualified)) {
            list_add(used, given);
            return given;
        }
    }
    return NULL;
}

static void report_unused(const Lookup *lookup, const Node *given)
{
    GPtrArray *names = arena_list(lookup->component->arena);
    EACH(const Entry, entry, lookup->lookup.entries)
        list_add(names, entry->name);
    problem_unknown(lookup->component->problems, given->key_place, given->key, names,
                    "the lookup side has no attribute %s", given->key);
}

static const Expr *found_or(const Lookup *lookup, const Expr *found, const Expr *otherwise, Place place)
{
    Component *component = lookup->component;
    const char *text = "case when $3 then $1 else $2 end";
    GPtrArray *parts = LIST_OF(component->arena, found, otherwise, lookup->matched);
    const Expr *as_they_are = expr_compose(component->arena, text, parts, place, NULL);
    if (as_they_are)
        return as_they_are;
    parts = guesses_settled(component, LIST_OF(component->arena, found, otherwise), MEET_IN_ONE_ATTRIBUTE);
    list_add(parts, lookup->matched);
    return compose(component, place, text, parts);
}

static void apply_defaults(Lookup *lookup, const Stream *driver)
{
    Component *component = lookup->component;
    Arena *arena = component->arena;
    const GPtrArray *defaults = node_members(lookup->settings, "defaults", component->problems);
    GPtrArray *used = arena_list(arena);
    GPtrArray *entries = arena_list_copy(arena, driver->entries);
    EACH(const Entry, entry, lookup->lookup.entries) {
        const Node *given = default_for(lookup, defaults, entry, used);
        Entry *result = ARENA_COPY(arena, Entry, entry);
        const Expr *found = entry->attribute->reference;
        if (!lookup->drop && (given || lookup->may_hold_other)) {
            const Expr *otherwise =
                given ? bind_value(component, driver, given, ALLOW_PLAIN) : expr_literal(arena, found->type, NULL);
            const Expr *value = found_or(lookup, found, otherwise, given ? given->place : NOWHERE);
            result->attribute =
                stream_define_choice(component, &lookup->stream, entry->name, value, LIST_OF(arena, found, otherwise));
        }
        list_add(entries, result);
    }
    lookup->stream.entries = entries;
    EACH(const Node, given, defaults) {
        if (!list_has(used, given))
            report_unused(lookup, given);
    }
}

Stream look_up(Component *component, const Stream *driver, const Stream *looked_up, const Node *settings,
               const char *name)
{
    Lookup lookup = {.component = component, .settings = settings, .stream = *driver, .lookup = *looked_up};
    read_settings(&lookup);
    JoinTerms terms = join_terms(component->arena, lookup.conditions, driver->rel->provides);
    if (lookup.multiple >= MULTIPLE_ANY && !lookup.nested) {
        (terms.others->len ? join_then_pick : pick_then_join)(&lookup, &terms);
    } else {
        Rel *rel = join(&lookup, &terms);
        rel->order = lookup.order;
        rel->count = lookup.nth;
        if (lookup.multiple == MULTIPLE_ERROR)
            rel->guard =
                arena_printf(component->arena,
                             "the lookup %s found several rows, and `multiple` does not say which to take, for", name);
        rel_done(component, rel);
    }
    if (lookup.nested && lookup.drop)
        stream_filter(component, &lookup.stream, lookup.matched);
    if (lookup.multiple == MULTIPLE_ALL)
        lookup.stream.primary_key = NULL;
    apply_defaults(&lookup, driver);
    return lookup.stream;
}

static void build(Component *component, const GPtrArray *inputs)
{
    const Stream *driver = inputs->pdata[0];
    Stream lookup = *(const Stream *)inputs->pdata[1];
    stream_set_apart(component, &lookup, driver->rel->provides);
    Stream result = look_up(component, driver, &lookup, component->node, component->name);
    component_output(component, NULL, &result);
}

const ComponentKind kind_lookup = {"lookup", KEYS(LOOKUP_KEYS), 2, 2, build};
