/* Native SQL, as users write it in procedures, modules and `weir sql`. */
#pragma once

#include "base/environment.h"
#include "sql/dialect.h"

/* Its statements, without those that are only comments. Knows the dialect's quotes, and the bodies of triggers and
 * functions. */
GPtrArray *script_statements(Arena *arena, const Dialect *dialect, const char *sql);

/* Replaces :name by a literal, and #name by the contract's textual form. What names no variable stays. A value is never
 * scanned again. A NULL dialect is the portable syntax. */
const char *script_with_variables(Arena *arena, const Dialect *dialect, const char *sql, const Environment *environment,
                                  Place place, GError **error);
/* The same for #name alone, in the portable syntax. */
const char *script_with_textual_variables(Arena *arena, const char *text, const Environment *environment, Place place,
                                          GError **error);
/* The value of a variable that is used at `place`. False, with no error, where there is no such variable. */
bool script_variable(Arena *arena, const Environment *environment, const char *name, Place place, VariableValue *value,
                     GError **error);
