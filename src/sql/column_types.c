/* Between portable types and an engine's own. */
#include "sql/rule.h"

#include <stdlib.h>
#include <string.h>

const char *sql_type(Arena *arena, const Dialect *dialect, Type type, bool in_key)
{
    const char *rule = in_key ? rule_find(dialect, "key_types", type) : NULL;
    if (!rule)
        rule = rule_find(dialect, "types", type);
    Blanks blanks = {.arena = arena, .dialect = dialect, .type = type};
    return rule ? rule_fill(&blanks, rule) : type_text(arena, type);
}

const char *sql_column_type(Arena *arena, const Dialect *dialect, const Column *column, bool in_key)
{
    if (column->native && g_strcmp0(column->native_technology, dialect_name(dialect)) == 0)
        return column->native;
    return sql_type(arena, dialect, column->type, in_key);
}

const char *sql_optional(Arena *arena, const Dialect *dialect)
{
    const char *word = dialect_text(dialect, "columns.optional");
    return word ? arena_printf(arena, " %s", word) : "";
}

/* A type as a catalog spells it. */
typedef struct {
    const char *whole; /* in lower case */
    const char *name;  /* and without what stands in parentheses */
    int sizes[2];
    int size_count;
} SpelledType;

static SpelledType split_spelling(Arena *arena, const char *spelled)
{
    SpelledType type = {.whole = g_strstrip(arena_own(arena, g_ascii_strdown(spelled, -1), g_free))};
    const char *open = strchr(type.whole, '(');
    const char *close = strrchr(type.whole, ')');
    type.name = type.whole;
    if (!open || close < open)
        return type;
    type.name = arena_printf(arena, "%s%s", g_strchomp(arena_strndup(arena, type.whole, (size_t)(open - type.whole))),
                             close + 1);
    for (const char *at = open; type.size_count < 2 && (*at == '(' || *at == ',');) {
        char *end = NULL;
        long size = strtol(at + 1, &end, 10);
        if (end == at + 1)
            break;
        type.sizes[type.size_count++] = (int)CLAMP(size, -INT16_MAX, INT32_MAX);
        at = end + strspn(end, " ");
    }
    return type;
}

/* Its entry under `read_types`: by the whole spelling, by its name, or by the first pattern that matches. */
static const Node *find_entry(Arena *arena, const Dialect *dialect, const SpelledType *type)
{
    const Node *entry = dialect_node(dialect, arena_printf(arena, "read_types.%s", type->whole));
    if (!entry)
        entry = dialect_node(dialect, arena_printf(arena, "read_types.%s", type->name));
    const Node *entries = dialect_node(dialect, "read_types");
    if (entry || !entries)
        return entry;
    EACH(const Node, pattern, entries->items)
        if (strchr(pattern->key, '*') && g_pattern_match_simple(pattern->key, type->name))
            return pattern;
    return NULL;
}

static const char *entry_text(const Node *entry, const char *key)
{
    return rule_text(node_get(entry, key));
}

static Type with_sizes(Type type, const SpelledType *spelled)
{
    int first = spelled->sizes[0];
    int second = spelled->sizes[1];
    if (spelled->size_count == 0 || first < 0)
        return type;
    if (type.kind == TYPE_DECIMAL && type.size == 0 && first <= INT16_MAX)
        return DECIMAL_OF(MAX(first - MIN(second, 0), second), MAX(second, 0));
    if (type.kind == TYPE_TEXT && type.size > 0)
        type.size = first;
    if (type.kind == TYPE_TIME || type.kind == TYPE_TIMESTAMP || type.kind == TYPE_TIMESTAMPTZ)
        type.coarse = MAX(0, 6 - first);
    return type;
}

static Type entry_type(const Node *entry, const SpelledType *spelled)
{
    const char *name = entry && entry->kind == NODE_SCALAR ? entry->text : entry_text(entry, "type");
    if (spelled->size_count == 0 && entry_text(entry, "without_size"))
        name = entry_text(entry, "without_size");
    if (g_strcmp0(name, "varchar") == 0)
        return with_sizes((Type){.kind = TYPE_TEXT, .size = spelled->sizes[0] > 0}, spelled);
    Type type;
    return name && type_parse(name, NOWHERE, &type, NULL) ? with_sizes(type, spelled) : TYPE_OF(TYPE_TEXT);
}

/* {1} is what the type has in parentheses. A backslash there may escape, and a question mark may stand for an emoji. */
static const char *allowed_values(Arena *arena, const char *rule, const char *spelled)
{
    if (!rule || !strstr(rule, "{1}"))
        return rule;
    const char *open = strchr(spelled, '(');
    const char *close = strrchr(spelled, ')');
    if (!open || close < open || strpbrk(spelled, "\\?"))
        return NULL;
    GString *condition = g_string_assign(arena_string(arena), rule);
    g_string_replace(condition, "{1}", arena_strndup(arena, open + 1, (size_t)(close - open - 1)), 1);
    return condition->str;
}

bool sql_knows_type(Arena *arena, const Dialect *dialect, const char *spelled)
{
    SpelledType split = split_spelling(arena, spelled);
    return find_entry(arena, dialect, &split) != NULL;
}

void sql_read_type(Arena *arena, const Dialect *dialect, const char *spelled, Column *column)
{
    column->native = column->native_technology = column->allows = column->keeps = NULL;
    if (g_str_has_prefix(spelled, "weir:") && type_parse(spelled + strlen("weir:"), NOWHERE, &column->type, NULL))
        return;
    SpelledType split = split_spelling(arena, spelled);
    const Node *entry = find_entry(arena, dialect, &split);
    column->type = entry_type(entry, &split);
    const char *native = entry ? entry_text(entry, "native") : "local";
    if ((g_strcmp0(native, "if_wide") == 0 && !decimal_is_text(dialect, column->type)) ||
        (g_strcmp0(native, "if_sized") == 0 && split.size_count == 0))
        native = NULL;
    if (native)
        column->native = arena_strdup(arena, spelled);
    column->allows = allowed_values(arena, entry_text(entry, "allows"), spelled);
    column->keeps = allowed_values(arena, entry_text(entry, "keeps"), spelled);
    if (g_strcmp0(native, "shared") == 0)
        column->native_technology = dialect_name(dialect);
}

/* `direction` is "read" or "write". NULL where the column needs nothing. */
static const char *column_rule(Arena *arena, const Dialect *dialect, const Column *column, const char *direction)
{
    if (!column->native)
        return rule_find(dialect, arena_printf(arena, "columns.%s", direction), column->type);
    SpelledType split = split_spelling(arena, column->native);
    const Node *own = node_get(find_entry(arena, dialect, &split), direction);
    return own ? rule_text(own) : rule_find(dialect, arena_printf(arena, "columns.%s_native", direction), column->type);
}

static const char *through_column(Arena *arena, const Dialect *dialect, const char *sql, const Column *column,
                                  const char *direction)
{
    const char *rule = column_rule(arena, dialect, column, direction);
    Operand operands[] = {{sql, column->type}, {column->native ? column->native : "", column->type}};
    Blanks blanks = {.arena = arena, .dialect = dialect, .type = column->type, .operands = operands, .count = 2};
    return rule ? rule_fill(&blanks, rule) : sql;
}

const char *sql_read_column(Arena *arena, const Dialect *dialect, const char *sql, const Column *column)
{
    Operand value = {through_column(arena, dialect, sql, column, "read"), column->type};
    const char *rule = column->loose_text ? rule_find(dialect, "columns.read_loose", column->type) : NULL;
    return sql_operand(arena, dialect, rule_apply(arena, dialect, rule, value, column->type));
}

const char *sql_write_column(Arena *arena, const Dialect *dialect, const char *sql, const Column *column)
{
    return sql_operand(arena, dialect, through_column(arena, dialect, sql, column, "write"));
}
