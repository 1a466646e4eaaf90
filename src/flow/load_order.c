#include "flow/load_order.h"

#include "base/names.h"

typedef struct {
    const Outlet *first, *then;
    Place place;
} Precedence;

bool load_order_read(Builder *builder, const Frame *frame)
{
    Arena *arena = builder->arena;
    const GPtrArray *earlier = NULL;
    EACH(const Node, name, node_as_list(arena, node_get(frame->mapping->root, "load_order"))) {
        const Component *component = name->text ? g_hash_table_lookup(frame->by_name, name->text) : NULL;
        if (!component || !component->loads->len) {
            builder->failed = true;
            return problem_at(builder->problems, name->place,
                              "list target components, or reusable ones that hold targets",
                              "%s is not a component that loads anything", name->text ? name->text : "this");
        }
        EACH(const Outlet, first, earlier) {
            EACH(const Outlet, then, component->loads)
                list_add(builder->precedence, ARENA_COPY(arena, Precedence, (&(Precedence){first, then, name->place})));
        }
        earlier = component->loads;
    }
    return true;
}

static bool is_table(const Target *target, const Schema *schema, const char *name)
{
    return schema_same(target->schema, schema) && name_equal(target->table->name, name);
}

const Table *loaded_table(const Builder *builder, const Schema *schema, const char *name)
{
    EACH(const Outlet, outlet, builder->flow->loads) {
        if (is_table(outlet->target, schema, name))
            return outlet->target->table;
    }
    return NULL;
}

static void add_targets_read(const Builder *builder, const Outlet *reader, const Rel *rel, GHashTable *seen)
{
    if (!g_hash_table_add(seen, (void *)rel))
        return;
    EACH(const Outlet, outlet, rel->datastore && rel->datastore->loaded_by ? builder->flow->loads : NULL) {
        if (outlet->target == rel->datastore->loaded_by)
            list_add(builder->precedence,
                     ARENA_COPY(builder->arena, Precedence, (&(Precedence){outlet, reader, NOWHERE})));
    }
    EACH(const Rel, input, rel->inputs)
        add_targets_read(builder, reader, input, seen);
}

static const Precedence *holding_back(const Builder *builder, const GPtrArray *waiting, const Outlet *outlet)
{
    EACH(const Precedence, precedence, builder->precedence) {
        if (precedence->then == outlet && list_has(waiting, precedence->first))
            return precedence;
    }
    return NULL;
}

static bool has_waiting_parent(const GPtrArray *waiting, const Outlet *outlet)
{
    EACH(const Rule, rule, outlet->target->rules) {
        EACH(const Outlet, other, rule->parent ? waiting : NULL) {
            if (other != outlet && is_table(other->target, rule->parent_schema, rule->parent->name))
                return true;
        }
    }
    return false;
}

/* References may form a ring, and then yield to the order of the file. */
static int next_load(const Builder *builder, const GPtrArray *waiting)
{
    int first_free = -1;
    EACH(const Outlet, outlet, waiting) {
        if (holding_back(builder, waiting, outlet))
            continue;
        if (!has_waiting_parent(waiting, outlet))
            return (int)outlet_index;
        first_free = first_free < 0 ? (int)outlet_index : first_free;
    }
    return first_free;
}

static bool report_contradiction(const Builder *builder, const GPtrArray *waiting)
{
    EACH(const Precedence, precedence, builder->precedence) {
        if (precedence->place.file && list_has(waiting, precedence->first) && list_has(waiting, precedence->then))
            return problem_at(builder->problems, precedence->place,
                              "a target loads once, and before those that read it", "%s cannot load after %s",
                              precedence->then->target->component, precedence->first->target->component);
    }
    g_assert_not_reached();
}

/* Whether a target reads this one once it is loaded. */
static bool is_read(const Builder *builder, const Outlet *outlet)
{
    EACH(const Precedence, precedence, builder->precedence) {
        if (precedence->first == outlet && !precedence->place.file)
            return true;
    }
    return false;
}

static bool undoes_no_load(const Builder *builder, const Target *target)
{
    bool empties = target->integration == INTEGRATION_REPLACE && !target->scope;
    EACH(const Outlet, earlier, empties ? builder->flow->loads : NULL) {
        const Target *other = earlier->target;
        if (is_table(other, target->schema, target->table->name) && !is_read(builder, earlier))
            return problem_at(builder->problems, target->place,
                              "let the later one append, or join the two flows in a set",
                              "%s would replace the rows that %s has just loaded into %s", target->component,
                              other->component, target->table->name);
    }
    return true;
}

bool load_order_apply(Builder *builder)
{
    GPtrArray *waiting = builder->flow->loads;
    EACH(const Outlet, outlet, waiting->len > 1 ? waiting : NULL) {
        g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
        add_targets_read(builder, outlet, outlet->rel, seen);
    }
    builder->flow->loads = arena_list(builder->arena);
    while (waiting->len) {
        int next = next_load(builder, waiting);
        if (next < 0)
            return report_contradiction(builder, waiting);
        if (!undoes_no_load(builder, ((const Outlet *)waiting->pdata[next])->target))
            return false;
        list_add(builder->flow->loads, g_ptr_array_steal_index(waiting, (guint)next));
    }
    return true;
}
