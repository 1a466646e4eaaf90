/* A plan as `weir plan` shows it. */
#include "plan/plan.h"

typedef struct {
    Arena *arena;
    GString *out;
    int units;
} Printing;

static const char *server_text(Arena *arena, const Schema *schema)
{
    const Server *server = schema->server;
    return arena_printf(arena, "%s (%s)", server->name, server->technology ? server->technology : server->driver);
}

static void print_unit(Printing *printing, const Query *query)
{
    Arena *arena = printing->arena;
    g_string_append_printf(printing->out, "Unit %d on %s%s%s\n", ++printing->units, server_text(arena, query->schema),
                           query->components->len ? ": " : "", arena_join(arena, query->components, ", "));
    EACH(const QuerySource, source, query->sources)
        g_string_append_printf(printing->out, "  reads    %s.%s\n", source->schema->logical, source->table->name);
}

static void print_result(const Printing *printing, const Query *query, const Schema *to, const char *into)
{
    Arena *arena = printing->arena;
    const char *columns = arena_join(arena, columns_names(arena, query->columns), ", ");
    if (query->dialect && server_same(query->schema->server, to->server))
        g_string_append_printf(printing->out, "  fills    %s: %s\n", into, columns);
    else
        g_string_append_printf(printing->out, "  crosses  to %s on %s: %s\n", into, server_text(arena, to), columns);
}

static void print_stage(Printing *printing, const Stage *stage)
{
    if (stage->kind == STAGE_SEQUENCE) {
        g_string_append_printf(printing->out, "  draws    a value of %s for each row\n", stage->sequence->name);
        return;
    }
    print_unit(printing, stage->query);
    if (stage->kind == STAGE_GUARD)
        g_string_append(printing->out, "  checks   that no row has several matches\n");
    else
        print_result(printing, stage->query, stage->table->schema, stage->table->name);
}

static void print_load(Printing *printing, const Load *load)
{
    EACH(const Stage, stage, load->stages)
        print_stage(printing, stage);
    print_unit(printing, load->query);
    const Target *target = load->target;
    if (target)
        print_result(printing, load->query, target->schema,
                     arena_printf(printing->arena, "%s.%s", target->schema->logical, target->table->name));
    else
        g_string_append(printing->out, "  calls    its table function\n");
}

void plan_print(const Plan *plan, GString *out)
{
    g_autoptr(Arena) arena = arena_new();
    Printing printing = {arena, out, 0};
    EACH(const Load, load, plan->loads)
        print_load(&printing, load);
    EACH(const Load, call, plan->calls)
        print_load(&printing, call);
}
