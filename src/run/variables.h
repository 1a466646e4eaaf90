/* The values that a project's variables have in one session. Names may start with PROJECT. or GLOBAL. Thread-safe. */
#pragma once

#include "project/project.h"
#include "repo/values.h"

typedef struct Variables Variables;

typedef enum {
    VALUE_NONE,
    VALUE_DEFAULT,
    VALUE_STORED,
    VALUE_GIVEN,    /* for this session alone */
    VALUE_ASSIGNED, /* by a step; it is stored if the session ends well */
} ValueOrigin;

/* Each starts with its default for the context. */
Variables *variables_new(Project *project, const char *context);
void variables_free(Variables *variables);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Variables, variables_free)

/* Takes over a list of StoredValue. Those of variables that are gone, or that keep no history, are passed over. */
void variables_restore(Variables *variables, const GPtrArray *stored);
/* Takes a list of "name=value". */
bool variables_give(Variables *variables, const GPtrArray *assignments, GError **error);
/* `text` is NULL for NULL, as is "" unless the variable is text. */
bool variables_assign(Variables *variables, const Variable *variable, const char *text, GError **error);
/* For :session_id, :error_step and :error_message. */
void variables_set_built_in(Variables *variables, const char *name, const char *text);

/* As Environment.variable. With `stand_in`, one that has no value gets some value of its type. */
bool variables_get(Variables *variables, Arena *arena, const char *name, bool stand_in, VariableValue *value);
ValueOrigin variables_origin(Variables *variables, const Variable *variable);
/* The StoredValue list of those that were assigned, and that keep a history. */
GPtrArray *variables_assigned(Variables *variables, Arena *arena, int64_t session);
/* All of an Environment but `variable` and `now`. */
Environment variables_environment(const Variables *variables);

const Variable *variable_find(const Project *project, const char *name, Place place, GError **error);
const Variable *variable_among(const GPtrArray *variables, const char *name, Place place, GError **error);
/* The two parts of "name=value". */
const char *assignment_name(Arena *arena, const char *assignment);
const char *assignment_value(const char *assignment, GError **error);
/* As it was typed; NULL where there is none. */
const char *variable_default(Arena *arena, const Variable *variable, const char *context);
/* Turns *text into canonical form. */
bool variable_convert(Arena *arena, const Variable *variable, const char **text, GError **error);
