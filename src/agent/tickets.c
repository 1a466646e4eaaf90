#include "agent/tickets.h"

#include "base/names.h"
#include "run/variables.h"

static GMutex vaults_lock;
static json_t *vaults; /* from a ticket's `vault` to its secret assignments */

/* Adds the variables to the ticket, which it takes. */
static void seal(const Agent *agent, Arena *arena, json_t *ticket, const GPtrArray *open, const GPtrArray *secret,
                 QueueEntry *entry)
{
    json_object_set_new(ticket, "variables", texts_to_json(open));
    if (secret->len) {
        g_autofree char *vault = g_uuid_string_random();
        GPtrArray *names = arena_list(arena);
        EACH(const char, assignment, secret)
            list_add(names, assignment_name(arena, assignment));
        json_object_set_new(ticket, "secrets", texts_to_json(names));
        json_object_set_new(ticket, "vault", json_string(vault));
        G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&vaults_lock);
        vaults = vaults ? vaults : json_object();
        json_object_set_new(vaults, vault, texts_to_json(secret));
    }
    entry->pinned = entry->pinned || secret->len || agent->options.personal;
    entry->ticket = json_text_in(arena, ticket);
    json_decref(ticket);
}

bool ticket_prepare(const Agent *agent, Arena *arena, const Order *order, QueueEntry *entry, GError **error)
{
    const SessionOptions *options = &order->options;
    GPtrArray *open = arena_list(arena), *secret = arena_list(arena);
    entry->context = project_context(options->project, options->context, error);
    if (!entry->context || !session_check(options, order->names, open, secret, error))
        return false;
    entry->name = options->name ? options->name : session_name(arena, order->names);
    entry->version = options->version;
    json_t *ticket =
        json_pack("{s:o*, s:s, s:s*, s:s*, s:s*, s:i, s:i}", "names", order->names ? texts_to_json(order->names) : NULL,
                  "context", entry->context, "version", options->version, "name", options->name, "keywords",
                  options->keywords, "jobs", options->jobs, "log_level", options->log_level);
    seal(agent, arena, ticket, open, secret, entry);
    return true;
}

static Order order_of(Arena *arena, const json_t *ticket)
{
    const json_t *names = json_object_get(ticket, "names");
    return (Order){{.context = member_text(ticket, "context"),
                    .variables = texts_from_json(arena, json_object_get(ticket, "variables")),
                    .version = member_text(ticket, "version"),
                    .name = member_text(ticket, "name"),
                    .keywords = member_text(ticket, "keywords"),
                    .jobs = (int)member_integer(ticket, "jobs"),
                    .log_level = (int)member_integer(ticket, "log_level")},
                   names ? texts_from_json(arena, names) : NULL};
}

static json_t *ticket_in(Arena *arena, const char *text)
{
    return arena_own(arena, json_loads(text, 0, NULL), (GDestroyNotify)json_decref);
}

/* A session that never began is ordered anew, with what its ticket had. */
static bool prepare_again(const Agent *agent, Arena *arena, Project *project, const char *unused,
                          const GPtrArray *variables, QueueEntry *entry, GError **error)
{
    const json_t *ticket = ticket_in(arena, unused);
    GPtrArray *given = arena_list(arena);
    EACH(const char, assignment, variables)
        list_add(given, assignment_name(arena, assignment));
    EACH(const char, name, texts_from_json(arena, json_object_get(ticket, "secrets")))
        if (names_find(given, name) < 0)
            return fail_at(error, NOWHERE, "%s is secret, so its value was not kept: give it again", name);
    Order order = order_of(arena, ticket);
    GPtrArray *all = arena_list_copy(arena, order.options.variables);
    list_add_all(all, variables);
    order.options.variables = all;
    order.options.project = project;
    return ticket_prepare(agent, arena, &order, entry, error);
}

bool ticket_prepare_restart(const Agent *agent, Arena *arena, Project *project, const SessionRecord *session,
                            const GPtrArray *variables, QueueEntry *entry, GError **error)
{
    const char *unused = repository_unused_ticket(agent->repository, arena, session->id);
    if (unused)
        return prepare_again(agent, arena, project, unused, variables, entry, error);
    GPtrArray *open = arena_list(arena), *secret = arena_list(arena);
    EACH(const char, assignment, variables) {
        /* Only its scenario knows which of a scenario's are secret. */
        const Variable *variable =
            session->version ? NULL : variable_find(project, assignment_name(arena, assignment), NOWHERE, error);
        if (!variable && !session->version)
            return false;
        list_add(!variable || variable->secret ? secret : open, assignment);
    }
    seal(agent, arena, json_object(), open, secret, entry);
    return true;
}

Order ticket_order(Arena *arena, const char *text)
{
    const json_t *ticket = ticket_in(arena, text);
    Order order = order_of(arena, ticket);
    GPtrArray *all = arena_list_copy(arena, order.options.variables);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&vaults_lock);
    list_add_all(all, texts_from_json(arena, json_object_get(vaults, member_text(ticket, "vault"))));
    order.options.variables = all;
    return order;
}

void ticket_spend(const char *text)
{
    g_autoptr(json_t) ticket = json_loads(text, 0, NULL);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&vaults_lock);
    json_object_del(vaults, member_text(ticket, "vault"));
}
