#include "sql/rule.h"

#include "sql/scan.h"

#include <string.h>

enum { MAX_CLASSES = 10, MAX_SNIPPET_DEPTH = 8 };

bool decimal_is_text(const Dialect *dialect, Type type)
{
    if (type.kind != TYPE_DECIMAL || dialect_has(dialect, "limits.unbounded_decimals"))
        return false;
    return type.size == 0 || type.size > dialect_number(dialect, "limits.decimal_digits", DECIMAL_MAX_FIXED) ||
           type.scale > dialect_number(dialect, "limits.decimal_scale", DECIMAL_MAX_FIXED);
}

/* From the most specific to the least; ends with NULL. */
static void list_classes(const Dialect *dialect, Type type, const char **classes)
{
    bool as_text = decimal_is_text(dialect, type);
    if (type.kind == TYPE_DECIMAL && type.size == 0)
        *classes++ = as_text ? "unbounded_text" : "unbounded";
    if (type.kind == TYPE_DECIMAL && !as_text && type.size > 0 && type.size == type.scale)
        *classes++ = "fraction";
    if (type.kind == TYPE_DECIMAL && !as_text && type.size >= DECIMAL_MAX_FIXED)
        *classes++ = "longest_decimal";
    if (type.kind == TYPE_DECIMAL && !as_text && type.size > DECIMAL_MAX_NARROW)
        *classes++ = "wide_decimal";
    if (type.kind == TYPE_TEXT && type.size > dialect_number(dialect, "limits.varchar", INT64_MAX))
        *classes++ = "long_varchar";
    if (type.kind == TYPE_TEXT && type.size > 0)
        *classes++ = "varchar";
    if (type.coarse > 0)
        *classes++ = type.kind == TYPE_TIME ? "coarse_time" : "coarse_moment";
    *classes++ = as_text ? "decimal_text" : type.kind == TYPE_UNKNOWN ? "unknown" : type_kind_name(type.kind);
    if (type_is_integer(type))
        *classes++ = "whole";
    if (type_is_number(type) && !as_text) {
        *classes++ = type_is_float(type) ? "float" : "exact";
        *classes++ = "number";
    }
    if (type.kind == TYPE_TIMESTAMP || type.kind == TYPE_TIMESTAMPTZ)
        *classes++ = "moment";
    if (type_is_dated(type))
        *classes++ = "dated";
    *classes++ = "any";
    *classes = NULL;
}

static const Node *member_named(const Node *map, const char *key)
{
    EACH(const Node, member, map->items)
        if (g_str_equal(member->key, key))
            return member;
    return NULL;
}

const Node *rule_choose(const Dialect *dialect, const Node *rules, Type type)
{
    if (!rules || rules->kind != NODE_MAP)
        return rules;
    const char *classes[MAX_CLASSES];
    list_classes(dialect, type, classes);
    const Node *rule = NULL;
    for (const char **class = classes; *class && !rule; class ++)
        rule = member_named(rules, *class);
    return rule;
}

const char *rule_text(const Node *rule)
{
    return rule && rule->kind == NODE_SCALAR && !g_str_equal(rule->text, "none") ? rule->text : NULL;
}

const char *rule_find(const Dialect *dialect, const char *path, Type type)
{
    return rule_text(rule_choose(dialect, dialect_node(dialect, path), type));
}

const char *rule_find_pair(const Dialect *dialect, const char *path, Type from, Type to)
{
    const Node *rules = dialect_node(dialect, path);
    if (!rules || rules->kind != NODE_MAP)
        return rule_text(rules);
    const char *classes[MAX_CLASSES];
    list_classes(dialect, from, classes);
    const Node *rule = NULL;
    for (const char **class = classes; *class && !rule; class ++)
        rule = rule_choose(dialect, member_named(rules, *class), to);
    return rule_text(rule);
}

const char *sql_operand(Arena *arena, const Dialect *dialect, const char *sql)
{
    Syntax syntax = syntax_of(dialect);
    int depth = 0;
    for (const char *at = sql; *at;) {
        Span span = scan_span(&syntax, sql, at);
        if (span.kind == SPAN_CODE) {
            depth += (*at == '(') - (*at == ')');
            if (depth == 0 && !is_name_byte(*at) && *at != '.' && *at != ')')
                return arena_printf(arena, "(%s)", sql);
        }
        at = span.end;
    }
    return sql;
}

static const char *power_of_ten(Arena *arena, int exponent)
{
    return exponent > 0 ? arena_printf(arena, "1%0*d", exponent, 0) : "1";
}

static const char *integer_bound(Type type, bool highest)
{
    if (type.kind == TYPE_SMALLINT)
        return highest ? "32767" : "-32768";
    if (type.kind == TYPE_INTEGER)
        return highest ? "2147483647" : "-2147483648";
    return highest ? "9223372036854775807" : "-9223372036854775808";
}

static const char *type_fact(const Blanks *blanks, Type type, const char *fact)
{
    Arena *arena = blanks->arena;
    if (g_str_equal(fact, "type")) {
        const char *rule = rule_find(blanks->dialect, "casts", type);
        Blanks sizes = {.arena = arena, .dialect = blanks->dialect, .type = type};
        return rule ? rule_fill(&sizes, rule) : sql_type(arena, blanks->dialect, type, false);
    }
    if (g_str_equal(fact, "portable"))
        return type_text(arena, type);
    if (g_str_equal(fact, "size"))
        return arena_printf(arena, "%d", type_as_decimal(type).size);
    if (g_str_equal(fact, "held_size"))
        return arena_printf(arena, "%d",
                            (int)MIN(type.size, dialect_number(blanks->dialect, "limits.held_digits", INT_MAX)));
    if (g_str_equal(fact, "scale"))
        return arena_printf(arena, "%d", type.scale);
    if (g_str_equal(fact, "whole_digits"))
        return arena_printf(arena, "%d", type.size - type.scale);
    if (g_str_equal(fact, "unit"))
        return power_of_ten(arena, type.scale);
    if (g_str_equal(fact, "limit"))
        return power_of_ten(arena, type.size - type.scale);
    if (g_str_equal(fact, "digits"))
        return arena_printf(arena, "%d", 6 - type.coarse);
    if (g_str_equal(fact, "tick"))
        return power_of_ten(arena, type.coarse);
    if (g_str_equal(fact, "min") || g_str_equal(fact, "max"))
        return integer_bound(type, g_str_equal(fact, "max"));
    if (g_str_equal(fact, "zero"))
        return bare_literal(arena, blanks->dialect, type, rule_find(blanks->dialect, "zeros", type));
    return NULL;
}

/* A pattern in which each <name> is replaced by that pattern. */
static void append_pattern(const Blanks *blanks, const char *name, int depth, GString *out)
{
    const char *text = dialect_text(blanks->dialect, arena_printf(blanks->arena, "patterns.%s", name));
    while (text && *text) {
        const char *end = *text == '<' && depth < MAX_SNIPPET_DEPTH ? strchr(text, '>') : NULL;
        if (end) {
            g_string_append(out, "(?:");
            append_pattern(blanks, arena_strndup(blanks->arena, text + 1, (size_t)(end - text - 1)), depth + 1, out);
            g_string_append_c(out, ')');
        } else {
            g_string_append_c(out, *text);
        }
        text = (end ? end : text) + 1;
    }
}

static const char *pattern_literal(const Blanks *blanks, const char *name)
{
    g_autoptr(GString) pattern = g_string_new(NULL);
    append_pattern(blanks, name, 0, pattern);
    const char *arguments[] = {pattern->str, NULL};
    return sql_string(blanks->arena, blanks->dialect,
                      dialect_fill(blanks->arena, blanks->dialect, "patterns.anchored", arguments));
}

static const char *operands_from(const Blanks *blanks, guint first)
{
    GPtrArray *items = arena_list(blanks->arena);
    for (guint i = first; i < blanks->count; i++)
        list_add(items, blanks->operands[i].sql);
    return arena_join(blanks->arena, items, ", ");
}

/* {0}, {1*}, a fact of its type, or the operand as text, as the result's type, or as it is. */
static const char *operand_blank(const Blanks *blanks, const char *name, bool delimited)
{
    guint index = (guint)(name[0] - '0');
    if (index >= blanks->count)
        return NULL;
    Operand operand = blanks->operands[index];
    if (g_str_equal(name + 1, "*"))
        return operands_from(blanks, index);
    if (g_str_equal(name + 1, ".text"))
        operand.sql = bare_convert(blanks->arena, blanks->dialect, operand, TYPE_OF(TYPE_TEXT));
    else if (g_str_equal(name + 1, ".result"))
        operand.sql = bare_convert(blanks->arena, blanks->dialect, operand, blanks->type);
    else if (g_str_equal(name + 1, ".raw"))
        return operand.sql;
    else if (name[1])
        return name[1] == '.' ? type_fact(blanks, operand.type, name + 2) : NULL;
    return delimited ? operand.sql : sql_operand(blanks->arena, blanks->dialect, operand.sql);
}

static const char *fill(const Blanks *blanks, const char *rule, int depth);

static const char *blank_value(const Blanks *blanks, const char *name, bool delimited, int depth)
{
    if (g_ascii_isdigit(name[0]))
        return operand_blank(blanks, name, delimited);
    if (name[0] == '@')
        return pattern_literal(blanks, name + 1);
    if (name[0] == '$') {
        const char *path = arena_printf(blanks->arena, "snippets.%s", name + 1);
        const char *snippet =
            rule_find(blanks->dialect, path, blanks->count > 0 ? blanks->operands[0].type : blanks->type);
        return snippet && depth < MAX_SNIPPET_DEPTH ? fill(blanks, snippet, depth + 1) : NULL;
    }
    if (g_str_equal(name, "over"))
        return blanks->over ? blanks->over : "";
    if (g_str_equal(name, "order"))
        return blanks->order ? blanks->order : "";
    if (g_str_equal(name, "distinct"))
        return blanks->distinct ? "DISTINCT " : "";
    return type_fact(blanks, blanks->type, name);
}

static bool ends_with_any(const GString *text, const char *const *endings)
{
    for (; *endings; endings++) {
        size_t length = strlen(*endings);
        if (text->len >= length && memcmp(text->str + text->len - length, *endings, length) == 0)
            return true;
    }
    return text->len == 0;
}

/* Whether what goes between these needs no parentheses. */
static bool is_delimited(const GString *before, const char *after)
{
    static const char *const openers[] = {"(", ", ", "WHEN ", "THEN ", "ELSE ", NULL};
    static const char *const closers[] = {")", ",", " AS ", " THEN", " WHEN", " ELSE", " END", NULL};
    bool closed = *after == '\0';
    for (const char *const *closer = closers; *closer && !closed; closer++)
        closed = g_str_has_prefix(after, *closer);
    return closed && ends_with_any(before, openers);
}

static const char *fill(const Blanks *blanks, const char *rule, int depth)
{
    g_autoptr(GString) out = g_string_new(NULL);
    while (*rule) {
        size_t length = *rule == '{' ? strcspn(rule + 1, "{} ") : 0;
        const char *value = NULL;
        if (length > 0 && rule[length + 1] == '}') {
            const char *after = rule + length + 2;
            bool whole_snippet = depth > 0 && (out->len == 0 || *after == '\0');
            value = blank_value(blanks, arena_strndup(blanks->arena, rule + 1, length),
                                !whole_snippet && is_delimited(out, after), depth);
        }
        if (value)
            g_string_append(out, value);
        else
            g_string_append_c(out, *rule);
        rule += value ? length + 2 : 1;
    }
    return arena_strndup(blanks->arena, out->str, out->len);
}

const char *rule_fill(const Blanks *blanks, const char *rule)
{
    return fill(blanks, rule, 0);
}

const char *rule_apply(Arena *arena, const Dialect *dialect, const char *rule, Operand operand, Type result)
{
    Blanks blanks = {.arena = arena, .dialect = dialect, .type = result, .operands = &operand, .count = 1};
    return rule ? rule_fill(&blanks, rule) : operand.sql;
}
