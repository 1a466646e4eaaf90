/* Checks, converts and compares values. A conversion for which a dialect has no rule goes by way of canonical text. */
#include "sql/rule.h"

#include <float.h>
#include <string.h>

static const Type TEXT = {.kind = TYPE_TEXT};

/* In place of a rule that a dialect lacks, where nothing that it does not list is known to be exact. */
#define UNLISTED "weir_unlisted_conversion"

static bool lists_all(const Dialect *dialect)
{
    return dialect_has(dialect, "limits.listed_conversions");
}

bool has_unlisted_conversion(const Dialect *dialect, const char *sql)
{
    return sql && lists_all(dialect) && strstr(sql, UNLISTED);
}

static bool is_untyped(Type type)
{
    return type.kind == TYPE_UNKNOWN || type.kind == TYPE_NULL;
}

static Operand as_text(Arena *arena, const Dialect *dialect, Operand value)
{
    return (Operand){bare_convert(arena, dialect, value, TEXT), TEXT};
}

/* The rule "via TYPE" takes two steps. */
static bool goes_via(const char *rule, Type *via)
{
    return rule && g_str_has_prefix(rule, "via ") && type_parse(rule + strlen("via "), NOWHERE, via, NULL);
}

static bool is_plain_text(Type type)
{
    return type.kind == TYPE_TEXT && type.size == 0;
}

const char *bare_convert(Arena *arena, const Dialect *dialect, Operand value, Type to)
{
    if (type_equal(value.type, to) || is_untyped(to) || (value.type.kind == TYPE_TEXT && to.kind == TYPE_TEXT))
        return value.sql;
    if (value.type.kind == TYPE_NULL)
        return bare_literal(arena, dialect, to, NULL);
    const char *rule = rule_find_pair(dialect, "convert", value.type, to);
    Type via;
    if (goes_via(rule, &via))
        return bare_convert(arena, dialect, (Operand){bare_convert(arena, dialect, value, via), via}, to);
    if (rule || value.type.kind == TYPE_TEXT || is_plain_text(to))
        return rule_apply(arena, dialect,
                          rule                 ? rule
                          : lists_all(dialect) ? UNLISTED "({0})"
                                               : "CAST({0} AS {type})",
                          value, to);
    return bare_convert(arena, dialect, as_text(arena, dialect, value), to);
}

static const char *bare_fits(Arena *arena, const Dialect *dialect, Operand value, Type to, bool may_round);

static const char *fits_via(Arena *arena, const Dialect *dialect, Operand value, Type via, Type to, bool may_round)
{
    const char *first = bare_fits(arena, dialect, value, via, may_round);
    const char *second =
        bare_fits(arena, dialect, (Operand){bare_convert(arena, dialect, value, via), via}, to, may_round);
    if (!first || !second)
        return first ? first : second;
    return dialect_fill(arena, dialect, "booleans.and_then", (const char *[]){first, second, NULL});
}

static bool fits_once_rounded(Type from, Type to)
{
    from = type_as_decimal(from);
    if (from.kind != TYPE_DECIMAL || from.size == 0)
        return false;
    return (to.kind == TYPE_DECIMAL && from.size - from.scale < to.size - to.scale) ||
           (type_is_float(to) && from.size <= DECIMAL_MAX_FIXED);
}

/* A float gives back any number of few digits, which spares most values the way through text. */
static const char *fits_float(Arena *arena, const Dialect *dialect, Operand value, Type to)
{
    Type from = type_as_decimal(value.type);
    int digits = to.kind == TYPE_REAL ? FLT_DIG : DBL_DIG;
    if (from.size <= digits)
        return NULL;
    const char *by_text = fits_via(arena, dialect, value, TEXT, to, false);
    if (from.scale > digits || !by_text)
        return by_text;
    const char *is_short =
        rule_apply(arena, dialect, "{0} > -{limit} AND {0} < {limit}", value, DECIMAL_OF(digits, from.scale));
    return dialect_fill(arena, dialect, "booleans.or_else", (const char *[]){is_short, by_text, NULL});
}

static const char *bare_fits(Arena *arena, const Dialect *dialect, Operand value, Type to, bool may_round)
{
    if (is_untyped(to) || type_holds(to, value.type) || (may_round && fits_once_rounded(value.type, to)))
        return NULL;
    if (!may_round && type_is_float(to) && type_is_number(value.type) && type_as_decimal(value.type).size > 0 &&
        !decimal_is_text(dialect, value.type))
        return fits_float(arena, dialect, value, to);
    bool rounds = may_round && ((to.kind == TYPE_DECIMAL && to.size > 0) || type_is_float(to) || to.coarse > 0);
    bool keeps_scale = value.type.kind == TYPE_DECIMAL && value.type.size > 0 && value.type.scale <= to.scale &&
                       !decimal_is_text(dialect, value.type) && !decimal_is_text(dialect, to);
    const char *rule = keeps_scale ? rule_find_pair(dialect, "fits_in_scale", value.type, to) : NULL;
    if (!rule && rounds)
        rule = rule_find_pair(dialect, "fits_rounded", value.type, to);
    if (!rule)
        rule = rule_find_pair(dialect, "fits", value.type, to);
    if (!rule && value.type.kind == TYPE_TEXT && lists_all(dialect))
        rule = UNLISTED "({0})";
    Type via = TEXT;
    if (g_strcmp0(rule, "always") == 0 || (!rule && value.type.kind == TYPE_TEXT))
        return NULL;
    if (!rule || goes_via(rule, &via))
        return fits_via(arena, dialect, value, via, to, may_round);
    return rule_apply(arena, dialect, rule, value, to);
}

const char *bare_cast(Arena *arena, const Dialect *dialect, Operand value, Type to)
{
    const char *converted = bare_convert(arena, dialect, value, to);
    if (g_strcmp0(rule_find_pair(dialect, "convert_raises", value.type, to), "true") == 0)
        return converted;
    const char *fits = bare_fits(arena, dialect, value, to, true);
    const char *rule = dialect_text(dialect, "checked_cast");
    if (!rule && lists_all(dialect))
        rule = UNLISTED "({0})";
    if (!fits || !rule)
        return converted;
    Operand operands[] = {value, {fits, TYPE_OF(TYPE_BOOLEAN)}, {converted, to}};
    return rule_fill(&(Blanks){.arena = arena, .dialect = dialect, .type = to, .operands = operands, .count = 3}, rule);
}

const char *sql_fits(Arena *arena, const Dialect *dialect, const char *sql, Type from, Type to, bool may_round)
{
    const char *fits = bare_fits(arena, dialect, (Operand){sql, from}, to, may_round);
    return fits ? sql_operand(arena, dialect, fits) : NULL;
}

const char *sql_convert(Arena *arena, const Dialect *dialect, const char *sql, Type from, Type to)
{
    return sql_operand(arena, dialect, bare_convert(arena, dialect, (Operand){sql, from}, to));
}

bool sql_can_convert(const Dialect *dialect, Type from, Type to, bool may_round)
{
    if (!lists_all(dialect))
        return true;
    g_autoptr(Arena) arena = arena_new();
    Operand value = {"a", from};
    const char *fits = bare_fits(arena, dialect, value, to, may_round);
    return !has_unlisted_conversion(dialect, bare_convert(arena, dialect, value, to)) &&
           !has_unlisted_conversion(dialect, fits) &&
           (!fits || (dialect_has(dialect, "load.escaped") &&
                      !has_unlisted_conversion(dialect, bare_convert(arena, dialect, value, TEXT))));
}

const char *sql_in_set(Arena *arena, const Dialect *dialect, const char *sql, Type type)
{
    return rule_apply(arena, dialect, rule_find(dialect, "plan.in_set", type), (Operand){sql, type}, type);
}

const char *sql_ungrouped(Arena *arena, const Dialect *dialect, const char *sql, Type type)
{
    const char *rule = rule_find(dialect, "compare.ungrouped", type);
    return rule ? sql_operand(arena, dialect, rule_apply(arena, dialect, rule, (Operand){sql, type}, type)) : sql;
}

const char *sql_parameter(Arena *arena, const Dialect *dialect, const char *parameter, Type type)
{
    const char *rule = rule_find(dialect, "parameters", type);
    if (rule)
        return rule_apply(arena, dialect, rule, (Operand){parameter, TEXT}, type);
    const char *sql = type.kind == TYPE_TEXT ? parameter : sql_convert(arena, dialect, parameter, TEXT, type);
    return has_unlisted_conversion(dialect, sql) ? NULL : sql;
}

const char *sql_groupable(Arena *arena, const Dialect *dialect, const char *sql, Type type)
{
    const char *rule = rule_find(dialect, "compare.groupable", type);
    return sql_operand(arena, dialect, rule_apply(arena, dialect, rule, (Operand){sql, type}, type));
}

static const char *compare(Arena *arena, const Dialect *dialect, const char *path, const Operand *operands)
{
    Blanks blanks = {.arena = arena, .dialect = dialect, .type = operands[0].type, .operands = operands, .count = 2};
    const char *rule = rule_find(dialect, path, operands[0].type);
    return rule_fill(&blanks, rule ? rule : "NULL");
}

/* The column, if `value` is one as sql_read_column() gives it where it compares loosely; else NULL. */
static const char *loose_column(Arena *arena, const Dialect *dialect, Operand value)
{
    const char *rule = rule_find(dialect, "columns.read_loose", value.type);
    const char *blank = rule ? strstr(rule, "{0}") : NULL;
    size_t before = blank ? (size_t)(blank - rule) : 0;
    if (!blank || strncmp(value.sql, rule, before) != 0 || !g_str_has_suffix(value.sql + before, blank + strlen("{0}")))
        return NULL;
    const char *column = arena_strndup(arena, value.sql + before, strlen(value.sql) + strlen("{0}") - strlen(rule));
    return sql_operand(arena, dialect, column) == column && !g_str_has_suffix(column, ")") ? column : NULL;
}

const char *bare_equal(Arena *arena, const Dialect *dialect, const char *path, const Operand *operands)
{
    const char *sql = compare(arena, dialect, path, operands);
    const char *rule = dialect_text(dialect, "compare.for_index");
    for (int side = 0; side < 2 && rule; side++) {
        Operand other = operands[1 - side];
        const char *column = other.type.kind == TYPE_TEXT ? loose_column(arena, dialect, operands[side]) : NULL;
        if (!column)
            continue;
        Operand implied[] = {{column, TEXT}, {rule_apply(arena, dialect, rule, other, TEXT), TEXT}};
        sql = arena_printf(arena, "%s AND %s", sql, compare(arena, dialect, path, implied));
    }
    return sql;
}

const char *bare_with_implied(Arena *arena, const Dialect *dialect, const char *equality, const Operand *plain)
{
    bool implies =
        rule_find(dialect, "compare.implied", plain[0].type) && rule_find(dialect, "compare.implied", plain[1].type);
    return implies ? arena_printf(arena, "%s AND %s", equality, compare(arena, dialect, "compare.implied", plain))
                   : equality;
}

static const Operand *groupable_pair(Arena *arena, const Dialect *dialect, const char *a, const char *b, Type type)
{
    Type compared = type.kind == TYPE_JSON ? TEXT : type;
    Operand operands[] = {{sql_groupable(arena, dialect, a, type), compared},
                          {sql_groupable(arena, dialect, b, type), compared}};
    return arena_copy(arena, operands, sizeof operands);
}

const char *sql_same(Arena *arena, const Dialect *dialect, const char *a, const char *b, Type type, bool nullable)
{
    const char *path = nullable ? "compare.same" : "functions.=";
    const char *sql = bare_equal(arena, dialect, path, groupable_pair(arena, dialect, a, b, type));
    return sql_operand(arena, dialect,
                       nullable ? sql : bare_with_implied(arena, dialect, sql, (Operand[]){{a, type}, {b, type}}));
}

const char *sql_differs(Arena *arena, const Dialect *dialect, const char *a, const char *b, Type type, bool nullable)
{
    const char *path = nullable ? "functions.is distinct from" : "functions.<>";
    return sql_operand(arena, dialect, compare(arena, dialect, path, groupable_pair(arena, dialect, a, b, type)));
}

const char *sql_order(Arena *arena, const Dialect *dialect, const char *sql, Type type, bool descending,
                      bool nulls_first)
{
    const char *path = arena_printf(arena, "order.%s_nulls_%s", descending ? "descending" : "ascending",
                                    nulls_first ? "first" : "last");
    Operand key = {rule_apply(arena, dialect, rule_find(dialect, "compare.ordered", type), (Operand){sql, type}, type),
                   type};
    return rule_apply(arena, dialect, rule_find(dialect, path, type), key, type);
}
