/* The joins, lookups and datasets of a 12c mapping. */
#include "import/mapping/graph.h"

#define CONDITION "^(?:JOIN|LOOKUP)_CONDITION$"

/* The input whose role says so goes last. */
static GPtrArray *in_roles(Graph *graph, const Part *part, const char *second)
{
    GPtrArray *inputs = arena_list_copy(graph->importer->arena, part->inputs);
    GPtrArray *seconds = arena_list(graph->importer->arena);
    EACH(Input, input, part->inputs)
        if (matches(graph->importer, or_else(setting(graph, input->point, "INPUT_ROLE"), field(input->point, "Name")),
                    second))
            list_add(seconds, input);
    if (inputs->len == 2 && seconds->len == 1 && seconds->pdata[0] == inputs->pdata[0])
        list_add(inputs, g_ptr_array_remove_index(inputs, 0));
    return inputs;
}

static GPtrArray *input_names(Graph *graph, const GPtrArray *inputs)
{
    GPtrArray *names = arena_list(graph->importer->arena);
    EACH(const Input, input, inputs)
        list_add(names, input_name(graph, input));
    return names;
}

/* NULL for an inner join. */
static const char *join_type(Graph *graph, const Part *part)
{
    const char *type = setting(graph, part->object, "^JOIN_TYPE$");
    const char *word = captured(graph->importer, type, "^(left|right|full|cross|natural|inner)");
    if (type && !word)
        needs_person(graph->importer, "Weir does not know the join type %s", type);
    return word && !name_equal(word, "inner") ? tidy_name(graph->importer, word) : NULL;
}

static bool mentions(const GPtrArray *aliases, const Input *input)
{
    EACH(const char, alias, aliases)
        if (input->from->aliases && names_find(input->from->aliases, alias) >= 0)
            return true;
    return false;
}

/* A join with (+) as it is taken apart: the inner join of its other inputs, a left join for each that has a (+), and a
 * filter for the terms that Oracle applied afterwards. */
typedef struct {
    Graph *graph;
    Part *part;
    GPtrArray *terms;    /* of Converted, not yet placed */
    GPtrArray *optional; /* of Input, not yet joined */
    const char *so_far;
    Node *last;
} OuterJoin;

static Node *add_step(OuterJoin *join)
{
    Graph *graph = join->graph;
    if (join->last) {
        const char *name = arena_printf(graph->importer->arena, "%s_part", join->part->name);
        join->so_far = unique_name(graph->importer, graph->taken, name);
        node_put(graph->components, join->so_far, join->last);
    }
    return join->last = new_map(graph->importer);
}

static bool waits(const OuterJoin *join, const Converted *term, const Input *except)
{
    EACH(const Input, input, join->optional)
        if (input != except && mentions(term->aliases, input))
            return true;
    return false;
}

/* The terms with a (+) on `input`; or, for NULL, those that mention nothing which is still to be joined. */
static const char *take_terms(OuterJoin *join, const Input *input)
{
    Importer *importer = join->graph->importer;
    GPtrArray *texts = arena_list(importer->arena);
    GPtrArray *rest = arena_list(importer->arena);
    EACH(const Converted, term, join->terms) {
        bool taken = input ? mentions(term->optional, input) : !waits(join, term, NULL);
        list_add(taken ? texts : rest, taken ? (const void *)term->text : term);
    }
    join->terms = rest;
    return all_of(importer, texts);
}

static Input *next_optional(const OuterJoin *join)
{
    EACH(Input, input, join->optional) {
        bool ready = true;
        EACH(const Converted, term, join->terms)
            ready &= !mentions(term->optional, input) || !waits(join, term, input);
        if (ready)
            return input;
    }
    return NULL;
}

static void convert_marked_join(Graph *graph, Part *part, const char *condition)
{
    Importer *importer = graph->importer;
    Arena *arena = importer->arena;
    OuterJoin join = {graph, part, arena_list(arena), .optional = arena_list(arena)};
    GPtrArray *marked = arena_list(arena), *required = arena_list(arena);
    EACH(const char, text, sql_conjuncts(importer, condition)) {
        Converted term = sql_expression(importer, scope_of(graph, part->object, true), text);
        list_add(join.terms, ARENA_COPY(arena, Converted, &term));
        list_add_all(marked, term.optional);
    }
    EACH(Input, input, part->inputs)
        list_add(mentions(marked, input) ? join.optional : required, input);
    if (required->len > 1) {
        const char *inner = take_terms(&join, NULL);
        put_list(importer, add_step(&join), "join", input_names(graph, required));
        put(importer, join.last, inner ? "condition" : "type", or_else(inner, "cross"));
    }
    join.so_far = required->len ? input_name(graph, required->pdata[0]) : NULL;
    for (Input *input = NULL; join.so_far && (input = next_optional(&join)); g_ptr_array_remove(join.optional, input)) {
        Node *step = add_step(&join);
        put_list(importer, step, "join", LIST_OF(arena, join.so_far, input_name(graph, input)));
        put(importer, step, "type", "left");
        put(importer, step, "condition", take_terms(&join, input));
    }
    if (join.optional->len || !marked->len || !join.last) {
        needs_person(importer, "the (+) in its condition leave no order in which to join: %s", condition);
        return;
    }
    if (join.terms->len) {
        Node *step = add_step(&join);
        put(importer, step, "filter", join.so_far);
        put(importer, step, "condition", take_terms(&join, NULL));
    }
    list_add_all(part->node->items, join.last->items);
}

void join_convert(Graph *graph, Part *part)
{
    Importer *importer = graph->importer;
    const char *condition = setting(graph, part->object, CONDITION);
    const char *type = join_type(graph, part);
    const GPtrArray *inputs = in_roles(graph, part, "RIGHT");
    bool active = setting_flag(graph, part->object, "^ACTIVE", true);
    part->behind_join = true;
    if (active && !type && condition && strstr(condition, "(+)")) {
        convert_marked_join(graph, part, condition);
        return;
    }
    put_list(importer, part->node, "join", input_names(graph, inputs));
    put(importer, part->node, "type", type || condition ? type : "cross");
    if (!matches(importer, type, "cross|natural"))
        put(importer, part->node, "condition", sql_value(importer, scope_of(graph, part->object, true), condition));
    put(importer, part->node, "active", active ? NULL : "false");
    if (inputs->len > 2 && matches(importer, type, "left|right|full"))
        needs_person(importer, "an outer join of more than two inputs does not say which rows stay: make it several");
}

static const char *lookup_order(Graph *graph, const char *order, const char *alias)
{
    Importer *importer = graph->importer;
    GPtrArray *terms = arena_list(importer->arena);
    EACH(const char, term, sql_list(importer, order)) {
        const char *text = sql_value(importer, &graph->on_target, replaced(importer, term, "[\\s:]+(?=asc|desc)", " "));
        list_add(terms, strchr(text, '.') ? text : arena_printf(importer->arena, "%s.%s", alias, text));
    }
    return terms->len ? arena_join(importer->arena, terms, ", ") : NULL;
}

/* The defaults come as one text, in which each attribute's name has its value, if any, behind it. */
static void put_lookup_defaults(Graph *graph, const Part *part, const char *order, Node *node)
{
    Importer *importer = graph->importer;
    const char *text = setting(graph, part->object, "^LAD$|DEFAULT_VALUES?$");
    GPtrArray *names = sql_list(importer, replaced(importer, order, "[\\s:]+(?:asc|desc)\\b", ""));
    EACH(const Input, input, part->inputs)
        list_add_all(names, input->from->visible);
    Node *defaults = put_map(importer, node, "defaults");
    GPtrArray *words = arena_list(importer->arena);
    const char *name = NULL;
    bool last_has_value = false;
    for (const char *word = "", *rest = or_else(text, ""); word;) {
        word = captured(importer, rest, "^\\s*((?:'[^']*'|\\S)+)");
        rest = word ? strstr(rest, word) + strlen(word) : rest;
        if (word && names_find(names, word) < 0) {
            list_add(words, word);
            continue;
        }
        const char *value = arena_join(importer->arena, words, " ");
        last_has_value = name && words->len;
        if (words->len && !name_equal(value, "null"))
            put(importer, defaults, stored_name(importer, name), sql_value(importer, &graph->on_target, value));
        name = word;
        g_ptr_array_set_size(words, 0);
    }
    /* Only such a value proves that none stands before its name. */
    if (defaults->items->len && (!last_has_value || node_get(defaults, "unnamed")))
        needs_person(importer, "confirm that each of its `defaults` is on the right attribute; ODI has:%s", text);
}

static void put_lookup_rules(Graph *graph, const Part *part, Node *node, const char *alias)
{
    static const char *const choices[][2] = {{"ERROR", "error"},  {"ANY", "any"}, {"FIRST", "first"},
                                             {"LAST", "last"},    {"NTH", "nth"}, {"EXPRESSION|SELECT", "error"},
                                             {"ALL|OUTER", "all"}};
    Importer *importer = graph->importer;
    const char *given = or_else(setting(graph, part->object, "^LOOKUP_TYPE$|^MULTI.*MATCH"), "ALL");
    const char *order = setting(graph, part->object, "ORDER_?BY");
    const char *multiple = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(choices) && !multiple; i++)
        multiple = matches(importer, given, choices[i][0]) ? choices[i][1] : NULL;
    if (!multiple)
        needs_person(importer, "Weir does not know the lookup type %s", given);
    put(importer, node, "multiple", name_equal(multiple, "error") ? NULL : multiple);
    put(importer, node, "nth", name_equal(multiple, "nth") ? or_else(setting(graph, part->object, "^NTH"), "1") : NULL);
    if (matches(importer, multiple, "first|last|nth")) {
        put(importer, node, "order_by", lookup_order(graph, order, alias));
        note(importer, "in the order of %s, a NULL now always loses", part->name);
    }
    const char *no_match = setting(graph, part->object, "^NO_?MATCH");
    put(importer, node, "no_match", no_match && !matches(importer, no_match, "DEFAULT") ? "drop" : NULL);
    put_lookup_defaults(graph, part, order, node_get(node, "no_match") ? new_map(importer) : node);
}

/* The lookup's side is optional anyway. */
static Converted lookup_condition(Graph *graph, const Part *part)
{
    const char *condition = setting(graph, part->object, CONDITION);
    if (!condition)
        needs_person(graph->importer, "it has no condition");
    return sql_expression(graph->importer, scope_of(graph, part->object, true), or_else(condition, "true"));
}

void lookup_convert(Graph *graph, Part *part)
{
    Importer *importer = graph->importer;
    const GPtrArray *inputs = in_roles(graph, part, "LOOKUP");
    const Input *looked_up = inputs->pdata[inputs->len - 1];
    part->behind_join = true;
    put_list(importer, part->node, "lookup", input_names(graph, inputs));
    put(importer, part->node, "condition", lookup_condition(graph, part).text);
    const GPtrArray *aliases = looked_up->from->aliases;
    put_lookup_rules(graph, part, part->node, list_length(aliases) ? aliases->pdata[0] : looked_up->from->name);
}

/* The alias whose rows all stay in an outer join of a dataset. */
static const char *kept_alias(Graph *graph, const Part *join, const char *type, const char *condition)
{
    const GPtrArray *inputs = in_roles(graph, join, "RIGHT");
    if (!matches(graph->importer, type, "left|right"))
        return name_equal(type, "full") ? "*" : NULL;
    if (inputs->len == 2 && ((Input *)inputs->pdata[0])->from->datastore &&
        ((Input *)inputs->pdata[1])->from->datastore)
        return ((Input *)inputs->pdata[g_str_equal(type, "right")])->from->name;
    note(graph->importer, "in the outer join %s, the first alias of the condition is taken for the left side",
         join->name);
    const GPtrArray *aliases = sql_expression(graph->importer, &graph->on_sources, or_else(condition, "true")).aliases;
    return g_str_equal(type, "left") && aliases->len ? aliases->pdata[0] : "";
}

static void add_member(Graph *graph, Part *dataset, Part *member)
{
    Importer *importer = graph->importer;
    Node *node = dataset->node;
    Node *filters = (Node *)node_get(node, "filters");
    const char *type = member->type;
    if (!setting_flag(graph, member->object, "^ACTIVE", true)) {
        note(importer, "%s was not active, and is left out", member->name);
        property(graph, member->object, ".");
    } else if (member->datastore || g_str_has_prefix(type, "REUSABLE")) {
        put(importer, member_map(importer, node, "dataset"), member->name,
            member->datastore ? datastore_used(importer, member->datastore) : part_mapping(graph, member->object));
        list_add(dataset->aliases, member->name);
        if (!member->datastore || !member->datastore->columns)
            dataset->visible = NULL;
        else if (dataset->visible)
            list_add_all(dataset->visible, member->datastore->columns);
    } else if (g_str_equal(type, "FILTER")) {
        put(importer, filters, NULL,
            sql_value(importer, scope_of(graph, member->object, true), setting(graph, member->object, "CONDITION$")));
    } else if (g_str_equal(type, "JOIN")) {
        const char *condition = setting(graph, member->object, CONDITION);
        const char *kind = join_type(graph, member);
        Node *join =
            dataset_join(importer, scope_of(graph, member->object, true), (Node *)node_get(node, "joins"), filters,
                         name_equal(kind, "cross") ? NULL : condition, kept_alias(graph, member, kind, condition));
        put(importer, join, "order",
            captured(importer, setting(graph, member->object, "^JOIN_ORDER$"), "^([1-9]\\d*)$"));
        if (name_equal(kind, "natural"))
            needs_person(importer, "write the condition of the natural join %s", member->name);
    } else if (g_str_equal(type, "LOOKUP")) {
        Node *lookup = put_map(importer, (Node *)node_get(node, "lookups"), NULL);
        const GPtrArray *inputs = in_roles(graph, member, "LOOKUP");
        Converted condition = lookup_condition(graph, member);
        const char *looked_up = inputs->len == 2 ? ((Input *)inputs->pdata[1])->from->name : NULL;
        put(importer, lookup, "condition", with_driver_first(importer, condition, looked_up));
        put_lookup_rules(graph, member, lookup, or_else(looked_up, member->name));
    } else {
        needs_person(importer, "a dataset cannot hold %s, which is of the kind %s", member->name, type);
    }
    check_settings(graph, member->object);
}

/* The aliases that an outer join or a lookup of a dataset may leave without a row; NULL for any other member. */
static GPtrArray *optional_aliases(Graph *graph, const Part *member)
{
    const char *text = setting(graph, member->object, CONDITION);
    if (!text || !setting_flag(graph, member->object, "^ACTIVE", true))
        return NULL;
    Converted condition = sql_expression(graph->importer, scope_of(graph, member->object, true), text);
    const GPtrArray *inputs = in_roles(graph, member, "LOOKUP");
    if (g_str_equal(member->type, "LOOKUP") && inputs->len == 2)
        return LIST_OF(graph->importer->arena, ((Input *)inputs->pdata[1])->from->name);
    const char *kept = kept_alias(graph, member, join_type(graph, member), text);
    EACH(const char, alias, kept ? condition.aliases : NULL)
        if (!g_str_equal(alias, kept))
            list_add(condition.optional, alias);
    return condition.optional;
}

/* A dataset's filters come last, but ODI ran one before a join that was on another server. */
static void check_early_filter(Graph *graph, const Part *filter, const GPtrArray *members)
{
    const char *unit = unit_schema(graph, filter->object);
    const char *text = unit ? setting(graph, filter->object, "CONDITION$") : NULL;
    if (!text || !setting_flag(graph, filter->object, "^ACTIVE", true))
        return;
    const GPtrArray *aliases = sql_expression(graph->importer, scope_of(graph, filter->object, true), text).aliases;
    EACH(const Part, member, members) {
        const char *other = unit_schema(graph, member->object);
        EACH(const char, alias, other && !g_str_equal(unit, other) ? optional_aliases(graph, member) : NULL)
            if (names_find(aliases, alias) >= 0)
                needs_person(graph->importer, "the filter %s ran before %s: move it into that condition", text,
                             member->name);
    }
}

void dataset_convert(Graph *graph, Part *part)
{
    Importer *importer = graph->importer;
    dataset_begin(importer, part->node);
    part->visible = arena_list(importer->arena);
    part->behind_join = true;
    GPtrArray *parts = arena_list(importer->arena);
    EACH(const Object, component, children(part->object, "MapComp", "IOwnerMapComp", NULL))
        if (g_hash_table_contains(graph->by_object, component))
            list_add(parts, g_hash_table_lookup(graph->by_object, component));
    EACH(Part, member, parts) {
        add_member(graph, part, member);
        if (g_str_equal(member->type, "FILTER"))
            check_early_filter(graph, member, parts);
    }
    dataset_end(importer, part->node);
}
