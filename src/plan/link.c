/* Rows that one server fetches from another by a link of its own, so that they do not pass through Weir. */
#include "plan/block.h"

/* The link has a session of its own, which sees neither this one's work tables nor its changes nor its snapshot. */
static bool needs_own_session(const Block *block)
{
    EACH(const Stage, stage, block->needs)
        if (stage->table && server_same(stage->table->schema->server, block->site->server))
            return true;
    EACH(const QuerySource, source, block->sources)
        if (source->journalized)
            return true;
    return block->after_target;
}

/* Until the commit, that session keeps the source's view from being dropped. */
static bool may_defer_commit(const Flow *flow)
{
    EACH(const Outlet, outlet, flow->loads)
        if (node_get(outlet->target->options, "COMMIT"))
            return true;
    return false;
}

const char *block_link(const Block *block, const Schema *site)
{
    const Server *from = block->site->server, *to = site->server;
    const Node *link = node_get(node_get(to->settings, "links"), from->name);
    if (node_is_empty(link) || !block->dialect || server_same(from, to))
        return NULL;
    Planner *planner = block->planner;
    if (g_strcmp0(from->technology, to->technology) != 0 || !dialect_has(block->dialect, "load.link_module")) {
        fail_at(planner_error(planner), link->key_place,
                "%s cannot fetch the rows of %s by a link: both must be of one technology that has links", to->name,
                from->name);
        return NULL;
    }
    return needs_own_session(block) || may_defer_commit(planner->flow) ? NULL : link->text;
}
