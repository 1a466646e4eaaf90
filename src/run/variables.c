#include "run/variables.h"

#include "base/convert.h"
#include "base/names.h"
#include "base/secrets.h"
#include "project/server.h"

#include <string.h>

typedef struct {
    const Variable *variable;
    char *text;
    ValueOrigin origin;
} Slot;

struct Variables {
    Arena *arena;
    Project *project;
    GMutex lock;
    GHashTable *slots;
    GPtrArray *names;
};

static const Variable built_ins[] = {{.name = "session_id", .type = VARIABLE_NUMBER},
                                     {.name = "context", .type = VARIABLE_TEXT},
                                     {.name = "error_step", .type = VARIABLE_TEXT},
                                     {.name = "error_message", .type = VARIABLE_TEXT}};

static const char *without_project(const char *name)
{
    const char *dot = strchr(name, '.');
    return dot ? dot + 1 : name;
}

const Variable *variable_among(const GPtrArray *variables, const char *name, Place place, GError **error)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    EACH(const Variable, variable, variables) {
        if (name_equal(variable->name, without_project(name)))
            return variable;
        list_add(known, variable->name);
    }
    fail_at(error, place, "variables.yaml declares no variable %s", name);
    error_suggest(error, without_project(name), known);
    return NULL;
}

const Variable *variable_find(const Project *project, const char *name, Place place, GError **error)
{
    return variable_among(project_variables(project), name, place, error);
}

const char *assignment_name(Arena *arena, const char *assignment)
{
    return arena_own(arena, g_utf8_make_valid(assignment, (gssize)strcspn(assignment, "=")), g_free);
}

const char *assignment_value(const char *assignment, GError **error)
{
    const char *equals = strchr(assignment, '=');
    if (equals)
        return equals + 1;
    fail_at(error, NOWHERE, "%s gives no value", assignment);
    error_hint(error, "write NAME=VALUE");
    return NULL;
}

const char *variable_default(Arena *arena, const Variable *variable, const char *context)
{
    const Node *own = node_get(variable->contexts, context);
    const Node *value = own ? own : variable->default_value;
    if (!value || !variable->secret)
        return value ? value->text : NULL;
    const char *text = text_with_environment(arena, value, NULL);
    secret_remember(text);
    return text;
}

static TypeKind kind_of(const Variable *variable)
{
    static const TypeKind kinds[] = {TYPE_DECIMAL, TYPE_TEXT, TYPE_DATE, TYPE_TIMESTAMP, TYPE_TEXT};
    return kinds[variable->type];
}

bool variable_convert(Arena *arena, const Variable *variable, const char **text, GError **error)
{
    const char *given = *text, *why = "is not UTF-8 text";
    TypeKind kind = kind_of(variable);
    if (!given || (!*given && kind != TYPE_TEXT)) {
        *text = NULL;
        return true;
    }
    if (variable->secret)
        secret_remember(given);
    if (!g_utf8_validate(given, -1, NULL))
        return fail_at(error, NOWHERE, "the value of the variable %s %s", variable->name, why);
    /* A time with a zone is kept in UTC. */
    const char *utc =
        type_is_dated(TYPE_OF(kind)) ? value_canonical(arena, TYPE_OF(TYPE_TIMESTAMPTZ), given, &why) : NULL;
    *text = value_canonical(arena, TYPE_OF(kind), utc ? arena_strndup(arena, utc, strcspn(utc, "+")) : given, &why);
    if (*text)
        return true;
    fail_at(error, NOWHERE, "the value \"%s\" of the variable %s %s", given, variable->name, why);
    return utc && error_hint(error, "give the variable the type timestamp, or cut the time off");
}

static void slot_clear(void *slot)
{
    g_free(((Slot *)slot)->text);
}

static bool set_value(Variables *variables, const Variable *variable, const char *text, ValueOrigin origin,
                      GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    bool fits = variable_convert(arena, variable, &text, error);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&variables->lock);
    Slot *slot = g_hash_table_lookup(variables->slots, variable->name);
    /* After a change of type, a stored value must not give way to the default unnoticed. */
    if (fits || origin == VALUE_STORED) {
        g_free(slot->text);
        *slot = (Slot){variable, g_strdup(fits ? text : NULL), fits ? origin : VALUE_NONE};
    }
    return fits;
}

static void add_slot(Variables *variables, const Variable *variable, ValueOrigin origin)
{
    Slot *slot = arena_own(variables->arena, ARENA_NEW(variables->arena, Slot), slot_clear);
    *slot = (Slot){.variable = variable, .origin = origin};
    g_hash_table_insert(variables->slots, (char *)variable->name, slot);
    list_add(variables->names, variable->name);
}

Variables *variables_new(Project *project, const char *context)
{
    Arena *arena = arena_new();
    Variables *variables = ARENA_NEW(arena, Variables);
    *variables = (Variables){.arena = arena, .project = project, .slots = name_map(arena), .names = arena_list(arena)};
    g_mutex_init(&variables->lock);
    for (size_t i = 0; i < G_N_ELEMENTS(built_ins); i++)
        add_slot(variables, &built_ins[i], VALUE_DEFAULT);
    variables_set_built_in(variables, "session_id", "0");
    variables_set_built_in(variables, "context", context);
    EACH(const Variable, variable, project_variables(project)) {
        add_slot(variables, variable, VALUE_NONE);
        const char *text = variable_default(arena, variable, context);
        if (text)
            set_value(variables, variable, text, VALUE_DEFAULT, NULL);
    }
    return variables;
}

void variables_free(Variables *variables)
{
    if (!variables)
        return;
    g_mutex_clear(&variables->lock);
    arena_free(variables->arena);
}

void variables_restore(Variables *variables, const GPtrArray *stored)
{
    EACH(const StoredValue, value, stored) {
        const Variable *variable = variable_find(variables->project, value->name, NOWHERE, NULL);
        if (variable && variable->history != HISTORY_NONE)
            set_value(variables, variable, value->text, VALUE_STORED, NULL);
    }
}

bool variables_give(Variables *variables, const GPtrArray *assignments, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    EACH(const char, assignment, assignments) {
        const char *value = assignment_value(assignment, error);
        const Variable *variable =
            value ? variable_find(variables->project, assignment_name(arena, assignment), NOWHERE, error) : NULL;
        if (!variable || !set_value(variables, variable, value, VALUE_GIVEN, error))
            return false;
    }
    return true;
}

bool variables_assign(Variables *variables, const Variable *variable, const char *text, GError **error)
{
    return set_value(variables, variable, text, VALUE_ASSIGNED, error);
}

void variables_set_built_in(Variables *variables, const char *name, const char *text)
{
    for (size_t i = 0; i < G_N_ELEMENTS(built_ins); i++)
        if (strcmp(built_ins[i].name, name) == 0)
            set_value(variables, &built_ins[i], text, VALUE_DEFAULT, NULL);
}

static Type number_type(const char *text)
{
    gint64 whole = 0;
    if (!text || g_ascii_string_to_signed(text, 10, INT64_MIN, INT64_MAX, &whole, NULL))
        return TYPE_OF(whole >= INT32_MIN && whole <= INT32_MAX ? TYPE_INTEGER : TYPE_BIGINT);
    const char *point = strchr(text, '.');
    int digits = (int)strlen(text) - (*text == '-') - (point != NULL);
    return digits > DECIMAL_MAX_FIXED ? TYPE_OF(TYPE_DECIMAL) : DECIMAL_OF(digits, point ? (int)strlen(point + 1) : 0);
}

bool variables_get(Variables *variables, Arena *arena, const char *name, bool stand_in, VariableValue *value)
{
    static const char *const stand_ins[] = {"1", NULL, "2000-01-01", "2000-01-01 00:00:00", "NULL"};
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&variables->lock);
    const Slot *slot = g_hash_table_lookup(variables->slots, without_project(name));
    if (!slot)
        return false;
    const Variable *variable = slot->variable;
    *value = (VariableValue){.name = variable->name,
                             .is_sql = variable->type == VARIABLE_SQL,
                             .text = arena_strdup(arena, slot->text),
                             .unset = slot->origin == VALUE_NONE && !stand_in};
    if (slot->origin == VALUE_NONE && stand_in)
        value->text = stand_ins[variable->type] ? stand_ins[variable->type] : variable->name;
    value->type = variable->type == VARIABLE_NUMBER ? number_type(value->text) : TYPE_OF(kind_of(variable));
    return true;
}

ValueOrigin variables_origin(Variables *variables, const Variable *variable)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&variables->lock);
    return ((const Slot *)g_hash_table_lookup(variables->slots, variable->name))->origin;
}

GPtrArray *variables_assigned(Variables *variables, Arena *arena, int64_t session)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&variables->lock);
    GPtrArray *values = arena_list(arena);
    EACH(const Variable, variable, project_variables(variables->project)) {
        const Slot *slot = g_hash_table_lookup(variables->slots, variable->name);
        StoredValue value = {variable->name, arena_strdup(arena, slot->text), session,
                             .keeps_history = variable->history == HISTORY_ALL};
        if (slot->origin == VALUE_ASSIGNED && variable->history != HISTORY_NONE)
            list_add(values, ARENA_COPY(arena, StoredValue, &value));
    }
    return values;
}

Environment variables_environment(const Variables *variables)
{
    return (Environment){.variable_names = variables->names,
                         .functions = project_functions(variables->project),
                         .sequences = project_sequences(variables->project)};
}
