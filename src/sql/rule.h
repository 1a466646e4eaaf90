/* Private to sql/. A rule is a piece of SQL with blanks, which a technology file gives either once or for each class of
 * types. docs/technologies.md lists the classes and the blanks. SQL in here is bare: sql_operand() adds parentheses. */
#pragma once

#include "sql/dialect.h"

typedef struct {
    const char *sql;
    Type type;
} Operand;

/* What fills the blanks. */
typedef struct {
    Arena *arena;
    const Dialect *dialect;
    Type type; /* of the result */
    const Operand *operands;
    guint count;
    const char *over;  /* " OVER (...)", or NULL */
    const char *order; /* " ORDER BY ...", or NULL */
    bool distinct;
} Blanks;

/* The member of `rules` for the most specific class of `type`; `rules` itself unless it is a map. May be NULL. */
const Node *rule_choose(const Dialect *dialect, const Node *rules, Type type);
/* The text of a rule; NULL for no rule, and for the word `none`. */
const char *rule_text(const Node *rule);
/* The text at `path` for `type`. */
const char *rule_find(const Dialect *dialect, const char *path, Type type);
/* The text at `path`, then for the class of `from`, then for that of `to`. */
const char *rule_find_pair(const Dialect *dialect, const char *path, Type from, Type to);

const char *rule_fill(const Blanks *blanks, const char *rule);
/* For a rule with one operand. A NULL rule gives the operand. */
const char *rule_apply(Arena *arena, const Dialect *dialect, const char *rule, Operand operand, Type result);

/* `sql` in parentheses, unless it is a single name, literal or call. */
const char *sql_operand(Arena *arena, const Dialect *dialect, const char *sql);

/* The bare forms of sql_literal() and sql_convert(). */
const char *bare_literal(Arena *arena, const Dialect *dialect, Type type, const char *text);
const char *bare_convert(Arena *arena, const Dialect *dialect, Operand value, Type to);
/* The equality at `path` of two operands, in a form that lets the engine use an index on either. */
const char *bare_equal(Arena *arena, const Dialect *dialect, const char *path, const Operand *operands);
/* A conversion that rounds decimals, and fails the statement for a value that does not fit. */
const char *bare_cast(Arena *arena, const Dialect *dialect, Operand value, Type to);
/* An exact equality, and with it the server's own of the two `plain` operands, which an index can serve. */
const char *bare_with_implied(Arena *arena, const Dialect *dialect, const char *equality, const Operand *plain);
/* Whether SQL from these functions rests on a conversion that the dialect has no exact rule for. */
bool has_unlisted_conversion(const Dialect *dialect, const char *sql);
