/* A technology file, and the one place that quotes, casts and compares. Every function that takes SQL text accepts any
 * expression, and returns one that is safe as an operand. */
#pragma once

#include "base/intake.h"
#include "base/table.h"
#include "base/topology.h"

typedef struct Dialect Dialect;

/* The server's dialect: technologies/standard/, then the technology that it `extends`, then the built-in files of
 * technologies/NAME/, then its project's, each overriding key by key. Read once for each Server.edition; thread-safe. A
 * server without SQL has none: do not ask. */
const Dialect *dialect_of(const Server *server, GError **error);
/* The same, but NULL for a server without SQL, and for one whose technology cannot be read. */
const Dialect *server_dialect(const Server *server);
/* A built-in one that is known to exist, such as "standard". */
const Dialect *dialect_built_in(const char *name);
const char *dialect_name(const Dialect *dialect);

/* Facts from the file, by a dotted path: "capabilities.full_join", "work_tables.create". Each layer keeps its own
 * facts in a section of its own. One that is absent, or `none`, is false, NULL or `absent`. */
bool dialect_has(const Dialect *dialect, const char *path);
const char *dialect_text(const Dialect *dialect, const char *path);
int64_t dialect_number(const Dialect *dialect, const char *path, int64_t absent);
const Node *dialect_node(const Dialect *dialect, const char *path);
/* The text at `path` with {0}, {1}, ... replaced by the strings of `arguments`, which ends with NULL. NULL if absent.
 */
const char *dialect_fill(Arena *arena, const Dialect *dialect, const char *path, const char *const *arguments);
/* Whether the rule at `path` is `true` for this type. */
bool dialect_says(const Dialect *dialect, const char *path, Type type);
ValueLimits dialect_limits(const Dialect *dialect);
/* dialect_has() for a server, which may have no SQL. */
bool server_has(const Server *server, const char *path);

/* The spelling under which a new table or column is created: a plain name in one letter case takes the case that the
 * engine folds to. */
const char *sql_stored_name(Arena *arena, const Dialect *dialect, const char *name);
/* Quotes a name that is spelled as it is stored. */
const char *sql_identifier(Arena *arena, const Dialect *dialect, const char *name);
/* The name that the catalog has for a schema which a context spells so. */
const char *sql_stored_schema(Arena *arena, const Dialect *dialect, const char *name);
/* With its catalog where that is needed; NULL for the connection's default. */
const char *sql_schema_name(Arena *arena, const Dialect *dialect, const Schema *schema);
/* With the schema's catalog and name, where it has them. */
const char *sql_table_name(Arena *arena, const Dialect *dialect, const Schema *schema, const char *name);

const char *sql_string(Arena *arena, const Dialect *dialect, const char *text);
/* From canonical text (convert.h); NULL gives a NULL of that type. */
const char *sql_literal(Arena *arena, const Dialect *dialect, Type type, const char *text);

/* A parameter that is bound to canonical text, as a value of `type`; NULL where no exact conversion is known. */
const char *sql_parameter(Arena *arena, const Dialect *dialect, const char *parameter, Type type);

/* The type, for CREATE TABLE, that holds this one exactly; `in_key` if an index will hold the column. It is not fit for
 * CAST: use sql_convert(), or sql_literal() for a typed NULL. */
const char *sql_type(Arena *arena, const Dialect *dialect, Type type, bool in_key);
/* The same for a column, which keeps its native type where this technology has it. */
const char *sql_column_type(Arena *arena, const Dialect *dialect, const Column *column, bool in_key);
/* What follows the type of a column that may be NULL; "" for most. */
const char *sql_optional(Arena *arena, const Dialect *dialect);
/* The other way: reads a type as the server's catalog spells it into `type`, and `native` if it is not portable. */
void sql_read_type(Arena *arena, const Dialect *dialect, const char *spelled, Column *column);
/* Whether `read_types` has an entry for it. */
bool sql_knows_type(Arena *arena, const Dialect *dialect, const char *spelled);
/* True for a decimal that is too wide for the engine, which keeps it as text. */
bool decimal_is_text(const Dialect *dialect, Type type);

/* A stored column as a value of its portable type that compares exactly; `sql` itself for most. */
const char *sql_read_column(Arena *arena, const Dialect *dialect, const char *sql, const Column *column);
/* The reverse: a value of the column's portable type, as the column takes it. */
const char *sql_write_column(Arena *arena, const Dialect *dialect, const char *sql, const Column *column);

/* A condition that is true where a value of `from` fits `to` under the rules of convert.h, false where it does not,
 * anything for NULL, and that never raises an error. NULL where every value fits. */
const char *sql_fits(Arena *arena, const Dialect *dialect, const char *sql, Type from, Type to, bool may_round);
/* A value that fits, as `to` would store it. To text, it gives the canonical form. */
const char *sql_convert(Arena *arena, const Dialect *dialect, const char *sql, Type from, Type to);
/* False where the engine has no exact way to do these two, or to give a value that does not fit as text. */
bool sql_can_convert(const Dialect *dialect, Type from, Type to, bool may_round);

/* The value for a branch of a set operation, where the first branch decides the type of all; `sql` itself for most. */
const char *sql_in_set(Arena *arena, const Dialect *dialect, const char *sql, Type type);
/* A query of one row with this select list. */
const char *sql_one_row(Arena *arena, const Dialect *dialect, const char *items);

/* Exact comparisons of two values of `type` in which NULL equals NULL. With `nullable` false, a plain = or <>. The
 * engine can join on sql_same() by hashing or by an index. */
const char *sql_same(Arena *arena, const Dialect *dialect, const char *a, const char *b, Type type, bool nullable);
const char *sql_differs(Arena *arena, const Dialect *dialect, const char *a, const char *b, Type type, bool nullable);
/* The value in a form that GROUP BY, DISTINCT and set operators accept and compare exactly; `sql` itself for most. */
const char *sql_groupable(Arena *arena, const Dialect *dialect, const char *sql, Type type);
/* The value again, from that form; `sql` itself where the form is the value. */
const char *sql_ungrouped(Arena *arena, const Dialect *dialect, const char *sql, Type type);
/* Items for ORDER BY that sort numbers as numbers and text by code point; NULLs go where they are told. */
const char *sql_order(Arena *arena, const Dialect *dialect, const char *sql, Type type, bool descending,
                      bool nulls_first);
