/* Which attribute of the flow fills which column of a target, and the columns that the flow adds to it. */
#include "base/names.h"
#include "flow/inspect.h"
#include "flow/journalized.h"
#include "flow/target/build.h"

typedef enum { NEW_FAIL, NEW_ADD, NEW_IGNORE, NEW_UNSAID } OnNewColumn;

enum { MOST_USER_FLAGS = 10 };

/* An entry of the target's `attributes`, or a name of the flow. */
typedef struct {
    const char *name;
    const Node *node; /* NULL if it is mapped by name */
    const Attribute *attribute;
    const Expr *on_target;
    bool draws;    /* from a sequence */
    bool inactive; /* listed only so that nothing is mapped to it by name */
} Offer;

typedef struct {
    Component *component;
    TargetDraft *draft;
    Stream *stream;
    GPtrArray *offers;
    GHashTable *listed; /* of Offer, by name */
} Matching;

static Hint hint_of_attribute(Component *component, const Node *member)
{
    Hint own = hint_of(member, component->problems);
    return own != HINT_NONE ? own : component->hint;
}

/* "Now" is meant as finely as its column can tell time: today, in a date. */
static const Expr *clock_for_column(const Matching *matching, const Offer *offer, const Expr *expr)
{
    static const char *const clocks[] = {"sysdate", "systimestamp", "localtimestamp", "current_timestamp", NULL};
    Arena *arena = matching->component->arena;
    const Node *text = offer->node->kind == NODE_MAP ? node_get(offer->node, "expression") : offer->node;
    const Column *column = columns_find(matching->draft->table->columns, offer->name);
    if (!column || !type_is_dated(column->type) || (column->type.kind != TYPE_DATE && !column->type.coarse) || !text ||
        !type_is_dated(expr->type) || names_find(names_from(arena, clocks), text->text) < 0)
        return expr;
    const Expr *cast = expr_compose(arena, arena_printf(arena, "cast($1 as %s)", type_text(arena, column->type)),
                                    LIST_OF(arena, expr), text->place, NULL);
    return cast ? cast : expr;
}

static bool may_lose_empty_text(const Server *server, const Expr *expr)
{
    return server_has(server, "limits.empty_is_null") &&
           expr_tells_empty_from_null(expr, server_has(server, "limits.empty_to_null"));
}

static void define_offer(Matching *matching, Offer *offer, Hint hint)
{
    Component *component = matching->component;
    const Expr *expr =
        clock_for_column(matching, offer, bind_member(component, matching->stream, offer->node, ALLOW_ROW));
    offer->draws = expr_find(expr, expr_is_nextval) != NULL;
    if (hint == HINT_TARGET && matching->draft->target->schema->server->technology && !offer->draws &&
        !may_lose_empty_text(matching->draft->target->schema->server, expr) && !expr_has_window(expr) &&
        set_is_empty(expr_uses(component->arena, expr))) {
        offer->on_target = expr;
        return;
    }
    Hint whole = component->hint;
    component->hint = hint;
    offer->attribute = stream_define(component, matching->stream, offer->name, expr);
    component->hint = whole;
}

/* What is to run nearer the source is defined first. */
static void read_listed(Matching *matching)
{
    static const Hint places[] = {HINT_SOURCE, HINT_NONE, HINT_STAGING, HINT_TARGET};
    Component *component = matching->component;
    EACH(const Node, member, node_members(component->node, "attributes", component->problems)) {
        if (member->kind == NODE_MAP)
            node_check_keys(member, KEYS("expression", "insert", "update", "compare", "ud", "execute_on", "active"),
                            component->problems);
        Offer *offer = ARENA_COPY(component->arena, Offer, (&(Offer){.name = member->key, .node = member}));
        offer->inactive = !node_flag(member, "active", true, component->problems);
        if (!offer->inactive)
            list_add(matching->offers, offer);
        g_hash_table_insert(matching->listed, (char *)offer->name, offer);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        EACH(Offer, offer, matching->offers) {
            if (hint_of_attribute(component, offer->node) != places[i])
                continue;
            const Entry *named = offer->node->kind == NODE_MAP && !node_get(offer->node, "expression")
                                     ? stream_only(component, matching->stream, offer->name, offer->node->key_place)
                                     : NULL;
            if (named)
                offer->attribute = named->attribute;
            else
                define_offer(matching, offer, places[i]);
        }
    }
}

static Column *column_for(const Matching *matching, const Offer *offer, bool with_table)
{
    Component *component = matching->component;
    Type type = offer->attribute ? offer->attribute->type : offer->on_target->type;
    const char *name = target_stored_name(component, matching->draft->target->schema, offer->name);
    Column *column = column_new(component->arena, name, type.kind <= TYPE_NULL ? TYPE_OF(TYPE_TEXT) : type);
    const Column *stored = offer->attribute ? offer->attribute->stored : NULL;
    if (!stored)
        return column;
    column->not_null = with_table && stored->not_null && set_has(matching->stream->rel->not_null, offer->attribute);
    /* Elsewhere the column gets the portable type that stands in for it. */
    const Server *server = matching->draft->target->schema->server;
    const Dialect *dialect = server_dialect(server);
    if (!dialect || g_strcmp0(stored->native_technology, dialect_name(dialect)) == 0) {
        column->native = stored->native;
        column->native_technology = stored->native_technology;
    }
    return column;
}

/* jrn_flag and jrn_date become columns unasked only in a new table of changes. */
static bool takes_journal_marks(const TargetDraft *draft)
{
    return draft->target->integration == INTEGRATION_APPEND && !draft->table->columns->len;
}

/* The flow's names in their order, each replaced by the listed attribute of that name; then the other listed ones. */
static GPtrArray *flow_offers(const Matching *matching, bool skip_ambiguous)
{
    Component *component = matching->component;
    GPtrArray *offers = arena_list(component->arena);
    EACH(const Entry, entry, stream_visible(component->arena, matching->stream)) {
        const Offer *listed = g_hash_table_lookup(matching->listed, entry->name);
        if (listed) {
            if (!listed->inactive && !list_has(offers, listed))
                list_add(offers, listed);
            continue;
        }
        if (attribute_is_journal_mark(entry->attribute) && entry->name == entry->attribute->column->name &&
            !takes_journal_marks(matching->draft))
            continue;
        const GPtrArray *same = stream_named(component->arena, matching->stream, entry->name);
        if (same->len > 1 && (skip_ambiguous || same->pdata[0] != entry))
            continue;
        if (same->len > 1)
            stream_only(component, matching->stream, entry->name, component->node->key_place);
        list_add(offers,
                 ARENA_COPY(component->arena, Offer, (&(Offer){.name = entry->name, .attribute = entry->attribute})));
    }
    EACH(const Offer, listed, matching->offers) {
        if (!list_has(offers, listed))
            list_add(offers, listed);
    }
    return offers;
}

static void report_new_column(const Matching *matching, const Offer *offer)
{
    Component *component = matching->component;
    const Table *table = matching->draft->table;
    GError *error = NULL;
    fail_at(&error, offer->node ? offer->node->key_place : component->node->key_place,
            "the flow has the column %s, which %s lacks", offer->name, table->name);
    const char *nearest = names_nearest(columns_names(component->arena, table->columns), offer->name);
    if (nearest)
        error_hint(&error, "did you mean %s?", nearest);
    error_hint(&error, "set on_new_column to add, or to ignore (with weir copy: --on-new-column)");
    /* A delivery that has grown a column is no fault of the project. */
    error->code = offer->node ? ERROR_INVALID : ERROR_FAILED;
    component_report(component, &error);
}

static void add_new_column(const Matching *matching, const Offer *offer)
{
    TargetDraft *draft = matching->draft;
    const Column *modelled = columns_find(draft->lacks, offer->name);
    Column *column =
        modelled ? ARENA_COPY(matching->component->arena, Column, modelled) : column_for(matching, offer, false);
    column->name = target_stored_name(matching->component, draft->target->schema, column->name);
    column->not_null = false;
    list_add(draft->table->columns, column);
    if (draft->target->exists)
        list_add(draft->target->new_columns, column);
}

static void add_first_column(const Matching *matching, const Offer *offer)
{
    Component *component = matching->component;
    const Column *twin = columns_find(matching->draft->table->columns, offer->name);
    if (twin && matching->draft->target->schema->server->technology && !component_failed(component))
        problem_at(component->problems, component->node->key_place, "rename one, in a query or a distinct component",
                   "the new table would have the columns %s and %s, which differ only in letter case", twin->name,
                   offer->name);
    list_add(matching->draft->table->columns, column_for(matching, offer, true));
}

static void settle_columns(const Matching *matching)
{
    Component *component = matching->component;
    TargetDraft *draft = matching->draft;
    OnNewColumn choice = (OnNewColumn)node_choice(component->node, "on_new_column", KEYS("fail", "add", "ignore"),
                                                  NEW_UNSAID, component->problems);
    bool lists = matching->offers->len > 0;
    if (!draft->table->columns->len) {
        EACH(const Offer, offer, lists && choice == NEW_IGNORE ? matching->offers : flow_offers(matching, lists))
            add_first_column(matching, offer);
        draft->from_flow = true;
        return;
    }
    const Table *model = draft->datastore->model;
    bool chosen = lists || (model && model->columns->len);
    EACH(const Offer, offer, flow_offers(matching, true)) {
        if (columns_find(draft->table->columns, offer->name))
            continue;
        if (choice == NEW_ADD)
            add_new_column(matching, offer);
        else if (choice == NEW_FAIL || offer->node ||
                 (choice == NEW_UNSAID && (!chosen || columns_find(draft->lacks, offer->name))))
            report_new_column(matching, offer);
    }
}

static bool is_kept_by_the_load(const Target *target, const Column *column)
{
    if (target->integration == INTEGRATION_SCD2 && (column->scd == SCD_CURRENT_FLAG || column->scd == SCD_END))
        return true;
    return column->read_only || (column->previous_of && target->integration >= INTEGRATION_INCREMENTAL);
}

static unsigned read_user_flags(Component *component, const Node *node)
{
    unsigned flags = 0;
    const Node *given = node_get(node, "ud");
    EACH(const char, text, node_texts(component->arena, given, component->problems)) {
        guint64 number = 0;
        if (g_ascii_string_to_unsigned(text, 10, 1, MOST_USER_FLAGS, &number, NULL))
            flags |= 1U << number;
        else
            problem_at(component->problems, given->place, "write numbers from 1 to 10", "there is no user flag %s",
                       text);
    }
    return flags;
}

static void map_column(const Matching *matching, Column *column, const Offer *offer, Outlet *outlet)
{
    Component *component = matching->component;
    Problems *problems = component->problems;
    TargetColumn mapped = {
        .column = column, .on_target = offer->on_target, .user_flags = read_user_flags(component, offer->node)};
    mapped.insert = node_flag(offer->node, "insert", true, problems);
    /* A number from a sequence is new on every run, and would make every row a changed one. */
    mapped.update = node_flag(offer->node, "update", !offer->draws, problems);
    mapped.compare = node_flag(offer->node, "compare", true, problems) && mapped.update;
    mapped.computed = !offer->attribute || offer->attribute->computed;
    mapped.may_round = column->declared || mapped.computed;
    const Column *stored = offer->attribute ? offer->attribute->stored : NULL;
    /* A value can grow on its way between two types that have the same limit, as latin1 text does in UTF-8. */
    mapped.keeps_type = stored && g_strcmp0(stored->allows, column->allows) == 0 &&
                        g_strcmp0(stored->keeps, column->keeps) == 0 &&
                        (!column->keeps || g_strcmp0(stored->native, column->native) == 0);
    list_add(matching->draft->target->columns, ARENA_COPY(component->arena, TargetColumn, &mapped));
    if (column->type.kind == TYPE_UNKNOWN)
        column->type = column_for(matching, offer, false)->type;
    if (offer->attribute) {
        list_add(outlet->attributes, offer->attribute);
        list_add(outlet->names, column->name);
    }
}

void target_match_columns(Component *component, TargetDraft *draft, Stream *stream, Outlet *outlet)
{
    Arena *arena = component->arena;
    Matching matching = {component, draft, stream, arena_list(arena), name_map(arena)};
    read_listed(&matching);
    settle_columns(&matching);
    draft->target->columns = arena_list(arena);
    EACH(Column, column, draft->table->columns) {
        const Offer *offer = g_hash_table_lookup(matching.listed, column->name);
        bool kept = is_kept_by_the_load(draft->target, column) || (offer && offer->inactive);
        offer = offer && offer->inactive ? NULL : offer;
        const Entry *entry =
            offer || kept ? NULL : stream_only(component, stream, column->name, component->node->key_place);
        if (offer && kept)
            problem_at(component->problems, offer->node->key_place, "remove it",
                       "%s is filled by the load or by the server", column->name);
        else if (offer || entry)
            map_column(&matching, column, offer ? offer : &(Offer){.name = entry->name, .attribute = entry->attribute},
                       outlet);
        else if (column->type.kind == TYPE_UNKNOWN)
            column->type = TYPE_OF(TYPE_TEXT);
    }
    if (!outlet->attributes->len && !component_failed(component))
        problem_at(component->problems, component->node->key_place, "map them under attributes",
                   "the flow fills no column of %s, which has %s", draft->table->name,
                   arena_join(arena, columns_names(arena, draft->table->columns), ", "));
}
