/* A journal feeds a target correctly where each row of the flow comes from one row of the source alone. The rows that a
 * changed key gave before are then those to replace or delete. */
#include "base/names.h"
#include "flow/inspect.h"
#include "flow/journalized.h"
#include "flow/target/build.h"

/* The rows of an operator that come from a journal. */
typedef struct {
    const Rel *scan;
    GPtrArray *key;        /* of Attribute: the scan's */
    bool tests_flag;       /* a condition on the way reads jrn_flag */
    bool loses_rows;       /* a row of the source may give none */
    GPtrArray *conditions; /* of Expr: those that decide it */
} Trail;

typedef struct {
    Arena *arena;
    Component *component;
    GHashTable *trails;   /* by Rel */
    GHashTable *from_key; /* from each Attribute that is computed from the key alone, to the Rel that defines it */
    AttributeSet flagged; /* those that are computed from jrn_flag */
} Survey;

/* The attributes that a list of Expr reads, and those that these are computed from. */
static GPtrArray *exprs_origins(Arena *arena, const GPtrArray *exprs)
{
    GPtrArray *found = arena_list(arena);
    EACH(const Expr, expr, exprs)
        expr_attributes(expr, found);
    for (guint i = 0; i < found->len; i++) {
        const Attribute *attribute = found->pdata[i];
        if (attribute->expr)
            expr_attributes(attribute->expr, found);
    }
    return found;
}

static Journalized *source_of(const Trail *trail)
{
    return trail->scan->datastore->journalized;
}

static const Attribute *flag_of(const Trail *trail)
{
    return trail->scan->defined->pdata[source_of(trail)->table->columns->len];
}

static bool tests_date(Arena *arena, const Trail *trail)
{
    return list_has(exprs_origins(arena, trail->conditions),
                    trail->scan->defined->pdata[source_of(trail)->table->columns->len + 1]);
}

static void refuse(const Survey *survey, Place place, const Trail *trail, const char *what, const char *hint)
{
    const Journalized *source = source_of(trail);
    problem_at(survey->component->problems, place, hint, "the journal of %s.%s cannot feed %s", source->schema->logical,
               source->table->name, what);
}

static const Attribute *original_of(const Attribute *attribute)
{
    while (attribute->expr && expr_as_attribute(attribute->expr))
        attribute = attribute->expr->attribute;
    return attribute;
}

static bool has_whole_key(const Trail *trail, const GPtrArray *attributes)
{
    g_autoptr(GPtrArray) originals = g_ptr_array_new();
    EACH(const Attribute, attribute, attributes) {
        if (attribute->tells_rows_apart)
            return true;
        list_add(originals, original_of(attribute));
    }
    EACH(const Attribute, part, trail->key)
        if (!list_has(originals, part))
            return false;
    return true;
}

static bool looks_at_other_keys(const Trail *trail, const Expr *expr)
{
    g_autoptr(GPtrArray) partition = g_ptr_array_new();
    EACH(const Expr, argument, expr->args) {
        if (looks_at_other_keys(trail, argument))
            return true;
        if (expr_as_attribute(argument))
            list_add(partition, argument->attribute);
    }
    return expr_is_window(expr) && !has_whole_key(trail, partition);
}

/* What the operator is, if changed rows are not enough for it. `input` is the one that they come from. */
static const char *needs_all_rows(const Trail *trail, const Rel *rel, guint input)
{
    EACH(const Attribute, attribute, rel->defined)
        if (attribute->expr && !attribute->tells_rows_apart && looks_at_other_keys(trail, attribute->expr))
            return "a window function or a deduplicate over several keys";
    if (rel->kind == REL_AGGREGATE && !has_whole_key(trail, rel->groups))
        return "an aggregate or a distinct over several keys";
    if (rel->kind == REL_SET)
        return "a set operation";
    if (rel->kind == REL_JOIN && (rel->join == JOIN_FULL || (input > 0 && rel->join != JOIN_INNER)))
        return "the optional side of a join, a lookup's table or a subquery";
    return rel->kind == REL_CALL && input > 0 ? "a cursor" : NULL;
}

static bool follows_from_key(const Survey *survey, const Expr *expr)
{
    EACH(const Expr, argument, expr->args)
        if (!follows_from_key(survey, argument))
            return false;
    if (expr_as_attribute(expr))
        return g_hash_table_contains(survey->from_key, expr->attribute);
    return !expr_is_volatile(expr) && !expr_is_window(expr);
}

static void note_definitions(Survey *survey, const Rel *rel)
{
    Arena *arena = survey->arena;
    EACH(const Attribute, attribute, rel->defined) {
        if (!attribute->expr)
            continue;
        if (sets_meet(expr_uses(arena, attribute->expr), survey->flagged))
            survey->flagged = set_union(arena, survey->flagged, expr_uses(arena, attribute->reference));
        if (rel->kind == REL_EXTEND && follows_from_key(survey, attribute->expr))
            g_hash_table_insert(survey->from_key, (void *)attribute, (void *)rel);
    }
}

static void begin_trail(Survey *survey, const Rel *scan)
{
    Arena *arena = survey->arena;
    Trail *trail = ARENA_NEW(arena, Trail);
    *trail = (Trail){scan, scan_attributes(arena, scan, columns_names(arena, scan->datastore->journalized->key)),
                     .tests_flag = false};
    EACH(const Attribute, part, trail->key)
        g_hash_table_insert(survey->from_key, (void *)part, (void *)scan);
    survey->flagged = set_union(arena, survey->flagged, expr_uses(arena, flag_of(trail)->reference));
    g_hash_table_insert(survey->trails, (void *)scan, trail);
}

static void follow(Survey *survey, const Rel *rel)
{
    Trail *trail = NULL;
    EACH(const Rel, input, rel->inputs) {
        const Trail *before = g_hash_table_lookup(survey->trails, input);
        const char *obstacle = before ? needs_all_rows(before, rel, input_index) : NULL;
        if (obstacle || (before && trail)) {
            refuse(survey, rel->place, before, obstacle ? obstacle : "a join with other journalized rows",
                   "that needs the rows that have not changed too: keep a copy in step from the journal and read the "
                   "copy, or remove `journalized`");
            return;
        }
        trail = before ? ARENA_COPY(survey->arena, Trail, before) : trail;
    }
    if (!trail)
        return;
    trail->tests_flag |= sets_meet(exprs_use(survey->arena, rel->conditions), survey->flagged);
    trail->loses_rows |= rel->kind != REL_EXTEND;
    if (list_length(rel->conditions) &&
        !(rel->kind == REL_JOIN && (rel->join == JOIN_LEFT || rel->join == JOIN_NESTED))) {
        trail->conditions = arena_list_copy(survey->arena, trail->conditions);
        list_add_all(trail->conditions, rel->conditions);
    }
    note_definitions(survey, rel);
    g_hash_table_insert(survey->trails, (void *)rel, trail);
}

/* Makes `keys` compute an attribute as the flow does. */
static void compute_from_key(const Survey *survey, Outlet *keys, const Attribute *attribute)
{
    if (set_has(keys->rel->provides, attribute))
        return;
    GPtrArray *used = arena_list(survey->arena);
    expr_attributes(attribute->expr, used);
    EACH(const Attribute, part, used)
        compute_from_key(survey, keys, part);
    const Rel *original = g_hash_table_lookup(survey->from_key, attribute);
    Rel *rel = rel_new(survey->component, REL_EXTEND, LIST_OF(survey->arena, keys->rel));
    rel->component = original->component;
    rel->pinned = original->pinned;
    list_add(rel->defined, attribute);
    keys->rel = rel_derive(survey->arena, rel);
}

/* Whether the node gives other values for other values of its arguments. Joined texts and digests are taken to. */
static bool keeps_apart(const Expr *expr)
{
    static const char *const always[] = {"||", "negate", "md5", "sha256", NULL};
    static const char *const with_literal[] = {"+", "-", "*", "coalesce", NULL};
    if (expr->kind == EXPR_CAST) {
        Type from = ((const Expr *)expr->args->pdata[0])->type;
        return expr->type.kind == TYPE_TEXT ||
               (type_is_integer(from) && (type_is_integer(expr->type) || expr->type.kind == TYPE_DECIMAL));
    }
    if (expr->kind != EXPR_CALL)
        return false;
    bool has_literal = false;
    EACH(const Expr, argument, expr->args)
        has_literal |= !expr_find(argument, expr_is_attribute);
    return g_strv_contains(always, expr->name) ||
           (has_literal && !type_is_float(expr->type) && g_strv_contains(with_literal, expr->name));
}

/* Adds the attributes whose values can be told from that of the expression. */
static void add_told(const Expr *expr, GPtrArray *found)
{
    const Attribute *attribute = expr_as_attribute(expr);
    if (attribute && !list_has(found, attribute)) {
        list_add(found, attribute);
        if (attribute->expr)
            add_told(attribute->expr, found);
    }
    EACH(const Expr, argument, !attribute && keeps_apart(expr) ? expr->args : NULL)
        add_told(argument, found);
}

/* Whether the column follows its row when that takes the place of another key's. */
static bool is_kept_up(const Target *target, const char *name)
{
    EACH(const TargetColumn, mapped, target->columns)
        if (g_str_equal(mapped->column->name, name))
            return mapped->insert && mapped->compare && target_option(target, "UPDATE", true);
    return false;
}

/* The columns by which the target's rows of a changed key are found: those of the update key that follow from the
 * source's key and, if these do not tell all of it, any plain copies of it. NULL if that is still not enough. */
static Outlet *key_columns(const Survey *survey, const Trail *trail, const Outlet *outlet)
{
    Arena *arena = survey->arena;
    Outlet keys = {.staging = outlet->staging, .attributes = arena_list(arena), .names = arena_list(arena)};
    GPtrArray *held = arena_list(arena);
    for (int copies = 0; copies <= 1; copies++) {
        EACH(const Attribute, attribute, outlet->attributes) {
            const char *name = outlet->names->pdata[attribute_index];
            GPtrArray *told = arena_list(arena);
            add_told(attribute->reference, told);
            bool serves = copies ? list_has(trail->key, original_of(attribute)) && is_kept_up(outlet->target, name)
                                 : columns_find(outlet->target->update_key, name) &&
                                       g_hash_table_contains(survey->from_key, attribute) &&
                                       sets_meet(set_of(arena, told), set_of(arena, trail->key));
            if (!serves || list_has(keys.attributes, attribute))
                continue;
            list_add(keys.attributes, attribute);
            list_add(keys.names, name);
            list_add_all(held, told);
        }
        if (set_covers(set_of(arena, held), set_of(arena, trail->key)))
            return ARENA_COPY(arena, Outlet, &keys);
    }
    return NULL;
}

static const Outlet *changed_keys(const Survey *survey, const Trail *trail, Outlet *keys)
{
    Datastore *datastore = ARENA_COPY(survey->arena, Datastore, trail->scan->datastore);
    datastore->keys_only = true;
    datastore->lkm = NULL;
    Rel *scan = rel_new(survey->component, REL_SCAN, NULL);
    scan->datastore = datastore;
    scan->component = trail->scan->component;
    list_add_all(scan->defined, trail->scan->defined);
    keys->rel = rel_derive(survey->arena, scan);
    EACH(const Attribute, attribute, keys->attributes)
        compute_from_key(survey, keys, attribute);
    return keys;
}

static void arrange_deletes(const Survey *survey, const Trail *trail, Outlet *outlet)
{
    Target *target = (Target *)outlet->target;
    const Journalized *source = source_of(trail);
    bool is_complete = capture_is_complete(source->settings->capture);
    Outlet *keys = key_columns(survey, trail, outlet);
    if (!is_complete && target->delete_missing)
        refuse(survey, target->place, trail, "delete_missing", "only `capture: trigger` and `log` can see deletes");
    if (is_complete && !keys)
        refuse(survey, target->place, trail, "a target that does not hold the source's key",
               "a deleted row is known by its key alone: map the key as it is to a column that is updated, or set "
               "`delete_missing: false`");
    if (tests_date(survey->arena, trail))
        refuse(survey, target->place, trail, "a target that loses rows through a filter on jrn_date",
               "a row would be deleted for the time of its change: filter on a column of the table, or set "
               "`delete_missing: false`");
    target->deletes_changed = keys && (is_complete || trail->loses_rows);
    /* A search cannot see deletes, so its whole loads too remove only the rows that have changed. */
    bool by_key = !source->window.whole || (!is_complete && source->window.adds_deleted);
    target->delete_missing = target->deletes_changed && (is_complete || by_key);
    target->allow_empty |= !source->window.is_first;
    target->gets_all = source->window.whole;
    if (target->deletes_changed && by_key)
        outlet->changed_keys = changed_keys(survey, trail, keys);
}

static void settle_keyed(const Survey *survey, const Trail *trail, Outlet *outlet, bool deletes)
{
    Journalized *source = source_of(trail);
    if (!source->feeds_keyed)
        shape_add_files(source->shape, survey->component->builder);
    source->feeds_keyed = true;
    journalized_add_others(source, outlet);
    Target *target = (Target *)outlet->target;
    target->owed_rejects = !node_get(target->options, "RECYCLE_ERRORS");
    GPtrArray *deciding = arena_list_copy(survey->arena, tests_date(survey->arena, trail) ? NULL : trail->conditions);
    g_string_append_printf(source->shape, "|%s",
                           target->table->file.path ? target->table->file.path : target->table->name);
    EACH(const char, name, outlet->names) {
        g_string_append_printf(source->shape, "|%s", name);
        if (columns_find(target->update_key, name))
            list_add(deciding, ((const Attribute *)outlet->attributes->pdata[name_index])->reference);
    }
    shape_add_values(source->shape, target->scope);
    EACH(const Expr, expr, deciding)
        shape_add_values(source->shape, expr);
    EACH(const Attribute, origin, exprs_origins(survey->arena, deciding))
        shape_add_values(source->shape, origin->expr);
    if (deletes)
        arrange_deletes(survey, trail, outlet);
}

static bool is_emptied(const Target *target)
{
    return target->integration == INTEGRATION_REPLACE || target_option(target, "TRUNCATE", false) ||
           target_option(target, "DELETE_ALL", false);
}

/* A file of changes may be gone because its reader has taken it. */
static bool is_new_append(const Target *target)
{
    return !target->exists && target->integration < INTEGRATION_INCREMENTAL && !is_emptied(target) &&
           target->schema->server->technology;
}

/* Whether the rows flagged D are to reach the target as rows. */
static bool settle_target(const Survey *survey, const Trail *trail, const Component *component)
{
    Outlet *outlet = component->loads->pdata[0];
    Target *target = (Target *)outlet->target;
    bool is_keyed = target->integration >= INTEGRATION_INCREMENTAL;
    bool deletes = is_keyed && node_flag(component->node, "delete_missing", true, survey->component->problems);
    bool keeps_flag = sets_meet(set_of(survey->arena, outlet->attributes), survey->flagged);
    bool empties = is_emptied(target);
    if (empties && (is_keyed || !keeps_flag))
        refuse(survey, target->place, trail, "a target that is emptied first",
               "only the latest changes would be left: use `integration: incremental`, or map jrn_flag to a column "
               "if a table of changes is what you want");
    target->allow_empty |= empties;
    source_of(trail)->lacks_append |= is_new_append(target);
    source_of(trail)->lacks_target |= is_new_append(target) || (is_keyed && !target->exists);
    if (is_keyed)
        settle_keyed(survey, trail, outlet, deletes);
    return !deletes && (keeps_flag || trail->tests_flag);
}

static void drop_deleted(const Survey *survey, const Trail *trail, Outlet *outlet)
{
    Stream stream = {.rel = outlet->rel};
    if (set_has(stream.rel->provides, flag_of(trail)))
        stream_filter(survey->component, &stream, COMPOSE(survey->component, "$1 = 'I'", flag_of(trail)->reference));
    else
        refuse(survey, outlet->target->place, trail, "this target beside one that takes deleted rows",
               "give it a journalized source of its own");
    outlet->rel = stream.rel;
}

/* The whole load that a keyed or new target needs must not be appended to another. */
static void drop_unchanged(const Survey *survey, const Trail *trail, Outlet *outlet)
{
    Journalized *source = source_of(trail);
    const Attribute *pending = trail->scan->defined->pdata[trail->scan->defined->len - 1];
    Stream stream = {.rel = outlet->rel};
    bool is_spared = source->window.for_keyed && !is_new_append(outlet->target);
    if (!source->feeds_keyed && !source->lacks_append) {
        source->window.whole &= !source->window.for_keyed;
    } else if (!set_has(stream.rel->provides, pending)) {
        if (source->feeds_keyed || is_spared)
            refuse(survey, outlet->target->place, trail, "this target beside an incremental, history or new one",
                   "give it a journalized source of its own");
    } else if (is_spared) {
        source->tells_pending = true;
        stream_filter(survey->component, &stream, COMPOSE(survey->component, "$1 = 'I'", pending->reference));
    }
    outlet->rel = stream.rel;
}

void journalized_settle_targets(Builder *builder)
{
    Arena *arena = builder->arena;
    Component *component = component_detached(builder, builder->flow->mapping->root);
    Survey survey = {arena, component, arena_map(arena, NULL, NULL), arena_map(arena, NULL, NULL), {0}};
    EACH(const Rel, rel, builder->flow->rels) {
        if (rel->kind == REL_SCAN && rel->datastore->journalized)
            begin_trail(&survey, rel);
        else
            follow(&survey, rel);
    }
    GPtrArray *without_deleted = arena_list(arena);
    EACH(const Component, target, builder->targets) {
        Outlet *outlet = target->loads->pdata[0];
        const Trail *trail = g_hash_table_lookup(survey.trails, outlet->rel);
        if (trail && settle_target(&survey, trail, target) && source_of(trail)->may_pass_deleted)
            source_of(trail)->passes_deleted = true;
        else if (trail)
            list_add(without_deleted, outlet);
    }
    EACH(const Component, target, builder->targets) {
        Outlet *outlet = target->loads->pdata[0];
        const Trail *trail = g_hash_table_lookup(survey.trails, outlet->rel);
        if (trail && source_of(trail)->passes_deleted && list_has(without_deleted, outlet))
            drop_deleted(&survey, trail, outlet);
        if (trail && outlet->target->integration < INTEGRATION_INCREMENTAL)
            drop_unchanged(&survey, trail, outlet);
    }
    component_settle(component);
}
