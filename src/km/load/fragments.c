#include "km/load/fragments.h"

#include "base/names.h"

#include <string.h>

/* Engines limit the depth of an expression, so longer chains are split in halves. */
enum { LONGEST_CHAIN = 64, DATE_LENGTH = 10, SECONDS_LENGTH = 19, FRACTION_DIGITS = 6 };

static const Type TEXT = {.kind = TYPE_TEXT};

static const char *chain(Arena *arena, const GPtrArray *terms, guint from, guint to, const char *separator)
{
    guint middle = (from + to) / 2;
    if (to - from > LONGEST_CHAIN)
        return arena_printf(arena, "(%s%s%s)", chain(arena, terms, from, middle, separator), separator,
                            chain(arena, terms, middle, to, separator));
    GPtrArray *part = list_from(arena, (const void *const *)terms->pdata + from, to - from);
    return arena_printf(arena, "(%s)", arena_join(arena, part, separator));
}

const char *joined_terms(Arena *arena, const GPtrArray *terms, const char *operator, const char * none)
{
    if (terms->len <= 1)
        return terms->len == 1 ? terms->pdata[0] : none;
    return chain(arena, terms, 0, terms->len, arena_printf(arena, " %s ", operator));
}

static bool is_stored(const Subject *subject, const char *alias)
{
    return g_str_equal(alias, "T") || g_str_equal(alias, "P") || (!subject->query && g_str_equal(alias, "S"));
}

const char *fragment_value(const Subject *subject, const Field *field, const char *alias)
{
    const char *sql = arena_printf(subject->arena, "%s.%s", alias, field->name);
    if (is_stored(subject, alias))
        return sql_read_column(subject->arena, subject->dialect, sql, field->column);
    if (g_str_equal(alias, "G"))
        return sql_ungrouped(subject->arena, subject->dialect, sql, field->column->type);
    if (field->position >= 0)
        return sql;
    return field->on_target ? field->on_target
                            : sql_literal(subject->arena, subject->dialect, field->column->type, NULL);
}

const char *fragment_refers(const Subject *subject, const Field *field, const char *alias, const Column *column,
                            const char *parent_alias)
{
    Arena *arena = subject->arena;
    const Dialect *dialect = subject->dialect;
    Field parent = {.column = column, .name = sql_identifier(arena, dialect, column->name)};
    Type type = TYPE_OF(TYPE_TEXT);
    type_common(field->column->type, column->type, &type);
    const char *child = sql_convert(arena, dialect, fragment_value(subject, field, alias), field->column->type, type);
    const char *key = sql_convert(arena, dialect, fragment_value(subject, &parent, parent_alias), column->type, type);
    return sql_same(arena, dialect, child, key, type, false);
}

const char *fragment_written(const Subject *subject, const Field *field, const char *alias)
{
    return sql_write_column(subject->arena, subject->dialect, fragment_value(subject, field, alias), field->column);
}

const char *fragment_has_value(const Subject *subject, const Field *field, const char *alias, const Column *column,
                               const char *other_alias)
{
    Arena *arena = subject->arena;
    const Dialect *dialect = subject->dialect;
    Type type = field->column->type;
    const char *given = arena_printf(arena, "%s.%s", other_alias, sql_identifier(arena, dialect, column->name));
    const char *fits = sql_fits(arena, dialect, given, column->type, type, field->mapped->may_round);
    const char *value = sql_convert(arena, dialect, given, column->type, type);
    if (fits)
        value = arena_printf(arena, "case when %s then %s end", fits, value);
    if (field->column->native && type.kind == TYPE_TEXT)
        value = sql_read_column(arena, dialect, sql_write_column(arena, dialect, value, field->column), field->column);
    return sql_same(arena, dialect, fragment_value(subject, field, alias), value, type, false);
}

bool key_is_respelled(const Subject *subject)
{
    EACH(const Field, field, subject->query && subject->dialect ? subject->held : NULL)
        if (field->in_update_key && field->column->native && field->column->type.kind == TYPE_TEXT &&
            !g_str_equal(fragment_written(subject, field, "S"), fragment_value(subject, field, "S")))
            return true;
    return false;
}

static bool may_match_null(const Field *field)
{
    return !field->column->not_null && !(field->from && field->from->not_null);
}

bool key_is_plain(const Subject *subject)
{
    EACH(const Field, field, subject->fields)
        if (field->in_update_key && (may_match_null(field) || field->column->native || field->column->loose_text))
            return false;
    return true;
}

/* A constant costs a step for each row, which a column does not. */
const char *fragment_match_mark(const Subject *subject, const char *alias)
{
    EACH(const Field, field, subject->fields)
        if (field->in_update_key && !may_match_null(field))
            return arena_printf(subject->arena, "%s.%s", alias, field->name);
    return "1";
}

const char *fragment_same(const Subject *subject, const Field *field, const char *a, const char *b)
{
    return sql_same(subject->arena, subject->dialect, fragment_value(subject, field, a),
                    fragment_value(subject, field, b), field->column->type, may_match_null(field));
}

const char *fragment_as_stored(const Subject *subject, const Field *field, const char *alias)
{
    if (!field->column->native || is_stored(subject, alias) || dialect_has(subject->dialect, "load.stores_as_given"))
        return fragment_value(subject, field, alias);
    return sql_read_column(subject->arena, subject->dialect, fragment_written(subject, field, alias), field->column);
}

const char *fragment_as_server_key(const Subject *subject, const Field *field, const char *alias)
{
    if (!subject->check || !subject->check->loose || !field->column->loose_form)
        return NULL;
    GString *sql = g_string_append(arena_string(subject->arena), field->column->loose_form);
    g_string_replace(sql, "{0}", fragment_value(subject, field, alias), 1);
    return sql->str;
}

const char *fragment_unquoted(const Subject *subject, const char *text)
{
    const char *literal = sql_string(subject->arena, subject->dialect, text);
    const char *opening = strchr(literal, '\'');
    return arena_strndup(subject->arena, opening + 1, (size_t)(strrchr(literal, '\'') - opening - 1));
}

const char *fragment_differs(const Subject *subject, const Field *field, const char *a, const char *b)
{
    return sql_differs(subject->arena, subject->dialect, fragment_as_stored(subject, field, a),
                       fragment_as_stored(subject, field, b), field->column->type, true);
}

typedef struct {
    const Subject *subject;
    const char *alias;
} AliasedRow;

static const char *column_of_row(void *data, const void *attribute)
{
    const AliasedRow *row = data;
    return fragment_value(row->subject, subject_field(row->subject, ((const Column *)attribute)->name), row->alias);
}

const char *fragment_condition(const Subject *subject, const Expr *condition, const char *alias, GError **error)
{
    AliasedRow row = {subject, alias};
    return expr_render(subject->arena, subject->dialect, condition, AS_CONDITION, column_of_row, &row, error);
}

static const char *fill(const Subject *subject, const char *path, const char *a, const char *b)
{
    return dialect_fill(subject->arena, subject->dialect, path, (const char *[]){a, b, NULL});
}

const char *fragment_query(const Subject *subject)
{
    const char *sql = subject->query->sql;
    bool ordered = !subject->crosses && subject->query->order_by && *subject->query->order_by;
    const char *unordered =
        ordered ? arena_strndup(subject->arena, sql, strlen(sql) - strlen(subject->query->order_by)) : sql;
    const char *kept_in_order = ordered ? fill(subject, "load.ordered_subquery", sql, unordered) : NULL;
    return kept_in_order ? kept_in_order : sql;
}

static const char *value_of_query(const Subject *subject, const Field *field)
{
    return arena_printf(subject->arena, "Q.%s", sql_identifier(subject->arena, subject->dialect, field->from->name));
}

const char *fragment_fitted(const Subject *subject, const Field *field)
{
    const char *converted = sql_convert(subject->arena, subject->dialect, value_of_query(subject, field),
                                        field->from->type, field->column->type);
    return field->fits ? arena_printf(subject->arena, "case when %s then %s end", field->fits, converted) : converted;
}

static const char *concatenated(const Subject *subject, const GPtrArray *parts, guint from, guint to)
{
    guint middle = (from + to) / 2;
    if (to - from == 1)
        return parts->pdata[from];
    return fill(subject, "load.concat", concatenated(subject, parts, from, middle),
                concatenated(subject, parts, middle, to));
}

const char *fragment_misfits(const Subject *subject)
{
    Arena *arena = subject->arena;
    GPtrArray *entries = arena_list(arena);
    EACH(const Field, field, subject->held) {
        if (!field->fits)
            continue;
        const char *value = value_of_query(subject, field);
        const char *text = sql_convert(arena, subject->dialect, value, field->from->type, TEXT);
        const char *entry = fill(subject, "load.concat", arena_printf(arena, "'|%d:'", field->position),
                                 fill(subject, "load.escaped", text, NULL));
        list_add(entries,
                 arena_printf(arena, "case when %s is null or %s then '' else %s end", value, field->fits, entry));
    }
    if (entries->len == 0)
        return sql_literal(arena, subject->dialect, TEXT, NULL);
    return arena_printf(arena, "nullif(%s, '')", concatenated(subject, entries, 0, entries->len));
}

void misfits_append(GString *out, guint position, const char *text)
{
    g_autoptr(GString) escaped = g_string_new(text);
    g_string_replace(escaped, "~", "~-", 0);
    g_string_replace(escaped, "|", "~!", 0);
    /* An empty entry behind it keeps a space from the end, where some servers drop it. */
    g_string_append_printf(out, "|%u:%s%s", position, escaped->str, g_str_has_suffix(text, " ") ? "|" : "");
}

void misfits_read(const char *misfits, char **texts, guint count)
{
    g_auto(GStrv) entries = g_strsplit(misfits, "|", -1);
    for (char **entry = entries; *entry; entry++) {
        char *colon = NULL;
        guint64 position = g_ascii_strtoull(*entry, &colon, 10);
        if (*colon != ':' || position >= count || texts[position])
            continue;
        GString *text = g_string_new(colon + 1);
        g_string_replace(text, "~!", "|", 0);
        g_string_replace(text, "~-", "~", 0);
        texts[position] = g_string_free(text, FALSE);
    }
}

const char *fragment_all_fit(const Subject *subject, const GPtrArray *fields, const char *alias)
{
    Arena *arena = subject->arena;
    GPtrArray *terms = arena_list(arena);
    EACH(const Field, field, subject->marks_misfits ? fields : NULL)
        if (field->fits || subject->crosses || subject->recycles)
            list_add(terms, arena_printf(arena, "%s." MISFITS_COLUMN " not like '%%|%d:%%'", alias, field->position));
    if (terms->len == 0)
        return "(1 = 1)";
    return arena_printf(arena, "(%s." MISFITS_COLUMN " is null or %s)", alias, joined_terms(arena, terms, "and", NULL));
}

static const char *quoted_attribute(void *sql, const void *attribute G_GNUC_UNUSED)
{
    return sql;
}

/* Between exact numbers, a cast fails for just the values that do not fit, and costs less than asking first. A merge
 * cannot rely on it, because it does not read every value. */
static const char *failing_cast(const Subject *subject, const Field *field)
{
    Type from = type_as_decimal(field->from->type);
    Type to = type_as_decimal(field->column->type);
    bool may_round = field->mapped->may_round && field->column->type.kind == TYPE_DECIMAL;
    if (subject->changes_only || !field->mapped->insert || from.kind != TYPE_DECIMAL || to.kind != TYPE_DECIMAL ||
        from.size == 0 || (from.scale > to.scale && !may_round))
        return NULL;
    const Expr *cast =
        expr_cast(subject->arena, expr_attribute(subject->arena, field, field->from->type), field->column->type, NULL);
    return cast && expr_supported(subject->dialect, cast)
               ? expr_render(subject->arena, subject->dialect, cast, AS_VALUE, quoted_attribute,
                             (void *)value_of_query(subject, field), NULL)
               : NULL;
}

/* The query in the target's types and under its names. With `guarded`, a value that does not fit fails it. */
static const char *converted_flow(const Subject *subject, bool guarded)
{
    Arena *arena = subject->arena;
    GPtrArray *items = arena_list(arena);
    GPtrArray *misfits = arena_list(arena);
    bool as_it_is = true;
    EACH(const Field, field, subject->held) {
        const char *value = value_of_query(subject, field);
        const char *cast = field->fits ? failing_cast(subject, field) : NULL;
        const char *converted =
            cast ? cast : sql_convert(arena, subject->dialect, value, field->from->type, field->column->type);
        if (field->fits && !cast && guarded)
            list_add(misfits, arena_printf(arena, "(%s is not null and not %s)", value, field->fits));
        as_it_is &= g_str_equal(converted, arena_printf(arena, "Q.%s", field->name));
        list_add(items, arena_printf(arena, "%s as %s", converted, field->name));
    }
    if (as_it_is && misfits->len == 0)
        return arena_printf(arena, "(%s)", fragment_query(subject));
    const char *guard =
        misfits->len > 0 ? fill(subject, "load.refuse_if", joined_terms(arena, misfits, "or", NULL), NULL) : NULL;
    return arena_printf(arena, "(select %s\n  from (%s) Q%s%s)", arena_join(arena, items, ", "),
                        fragment_query(subject), guard ? "\n  where " : "", guard ? guard : "");
}

bool flow_is_insertable(const Subject *subject)
{
    if (!subject->query || !subject->dialect || subject->crosses || subject->staged || !subject->marks_misfits ||
        subject->checks->len > 0 || subject->held->len != list_length(subject->target->columns) ||
        subject->held->len != subject->query->columns->len)
        return false;
    EACH(const Field, field, subject->held)
        if (field->fits || !field->mapped->insert || !type_equal(field->from->type, field->column->type) ||
            !g_str_equal(fragment_written(subject, field, "S"), fragment_value(subject, field, "S")))
            return false;
    return true;
}

static const char *lacks_value(const Subject *subject, const Check *check)
{
    GPtrArray *terms = arena_list(subject->arena);
    EACH(const Field, field, check->fields)
        list_add(terms, arena_printf(subject->arena, "S.%s is null", field->name));
    return joined_terms(subject->arena, terms, "or", NULL);
}

static const char *has_duplicates(const Subject *subject, const Check *check, const char *flow)
{
    Arena *arena = subject->arena;
    GPtrArray *grouped = arena_list(arena);
    GPtrArray *present = arena_list(arena);
    EACH(const Field, field, check->fields) {
        const char *value = fragment_value(subject, field, "D");
        list_add(grouped, sql_groupable(arena, subject->dialect, value, field->column->type));
        if (check->kind != CHECK_UPDATE_KEY)
            list_add(present, arena_printf(arena, "%s is not null", value));
    }
    /* A count is planned to read all rows; EXISTS would be planned to stop early, which here it seldom does. */
    return arena_printf(
        arena, "(select count(*) from (select 1 as one from %s D where %s group by %s having count(*) > 1) D) > 0",
        flow, joined_terms(arena, present, "and", "1 = 1"), arena_join(arena, grouped, ", "));
}

const char *fragment_sifted(const Subject *subject, bool broken)
{
    Arena *arena = subject->arena;
    GPtrArray *items = arena_list(arena);
    GPtrArray *terms = arena_list(arena);
    EACH(const Field, field, subject->held)
        list_add(items, arena_printf(arena, "%s as %s", fragment_fitted(subject, field), field->name));
    EACH(const Check, check, subject->checks)
        if (check->broken)
            list_add(terms, arena_printf(arena, "(%s)", check->broken));
    const char *any = joined_terms(arena, terms, "or", NULL);
    return arena_printf(arena, "(select * from (select %s, %s as " MISFITS_COLUMN "\n  from (%s) Q) S\n  where %s)",
                        arena_join(arena, items, ", "), fragment_misfits(subject), fragment_query(subject),
                        broken ? any : arena_printf(arena, "not coalesce(%s, 1 = 0)", any));
}

const char *fragment_flow(Subject *subject, bool guarded)
{
    Arena *arena = subject->arena;
    if (subject->staged || !subject->marks_misfits)
        return subject_flow_table(subject)->sql;
    if (subject->sifted)
        return fragment_sifted(subject, false);
    const char *flow = converted_flow(subject, guarded);
    GPtrArray *guards = arena_list(arena);
    EACH(const Check, check, guarded ? subject->checks : NULL) {
        const char *broken = check->within_flow ? has_duplicates(subject, check, converted_flow(subject, false))
                             : check->kind == CHECK_VALUES ? lacks_value(subject, check)
                                                           : check->broken;
        if (broken)
            list_add(guards, fill(subject, "load.refuse_if", broken, NULL));
    }
    if (guards->len == 0)
        return flow;
    return arena_printf(arena, "(select * from %s S\n  where %s)", flow, arena_join(arena, guards, "\n  and "));
}

static const char *index_item(const Subject *subject, const Field *field)
{
    Type type = field->column->type;
    int64_t prefix = dialect_number(subject->dialect, "load.index.prefix", 0);
    bool is_long = type.kind == TYPE_BLOB || type.kind == TYPE_JSON ||
                   (type.kind == TYPE_TEXT && (type.size == 0 || type.size > prefix));
    return prefix > 0 && is_long ? arena_printf(subject->arena, "%s(%d)", field->name, (int)prefix) : field->name;
}

const char *fragment_indexes(const Subject *subject, const WorkTable *table, const GPtrArray *keys, bool inside)
{
    Arena *arena = subject->arena;
    const Dialect *dialect = subject->dialect;
    int64_t most = dialect_number(dialect, "load.index.columns", 0);
    GPtrArray *indexed = arena_list(arena);
    GPtrArray *statements = arena_list(arena);
    EACH(const GPtrArray, key, keys) {
        GPtrArray *items = arena_list(arena);
        EACH(const Field, field, key)
            if (field->position >= 0 && items->len < most)
                list_add(items, index_item(subject, field));
        const char *columns = arena_join(arena, items, ", ");
        if (items->len == 0 || names_find(indexed, columns) >= 0)
            continue;
        list_add(indexed, columns);
        const char *name = arena_printf(arena, "%s_%u", table->name, key_index + 1);
        const char *arguments[] = {table->sql, columns, sql_identifier(arena, dialect, table->name),
                                   table->temporary ? sql_identifier(arena, dialect, name)
                                                    : sql_table_name(arena, dialect, table->schema, name),
                                   NULL};
        list_add(statements,
                 dialect_fill(arena, dialect, inside ? "load.index.inside_temporary" : "load.index.create", arguments));
    }
    return arena_join(arena, statements, inside ? "" : ";\n");
}

const char *fragment_time(const Subject *subject, const Field *field, const char *timestamp)
{
    Type type = field->column->type;
    size_t length = type.kind == TYPE_DATE ? DATE_LENGTH : SECONDS_LENGTH + 1 + FRACTION_DIGITS - (size_t)type.coarse;
    length = MIN(length, strlen(timestamp));
    while (length > SECONDS_LENGTH && strchr("0.", timestamp[length - 1]))
        length--;
    const char *text =
        arena_printf(subject->arena, "%.*s%s", (int)length, timestamp, type.kind == TYPE_TIMESTAMPTZ ? "+00" : "");
    return sql_literal(subject->arena, subject->dialect, type, text);
}

const char *fragment_flag(const Subject *subject, const Field *field, bool current)
{
    Type type = field->column->type;
    const char *text = type.kind == TYPE_BOOLEAN ? (current ? "true" : "false") : (current ? "1" : "0");
    return sql_literal(subject->arena, subject->dialect, type, text);
}

const char *fragment_current(const Subject *subject, const char *alias)
{
    const Field *flag = subject_role(subject, SCD_CURRENT_FLAG);
    const Field *end = subject_role(subject, SCD_END);
    if (flag)
        return sql_same(subject->arena, subject->dialect, fragment_value(subject, flag, alias),
                        fragment_flag(subject, flag, true), flag->column->type, false);
    if (!end || !subject->history.open)
        return "(1 = 1)";
    const char *value = fragment_value(subject, end, alias);
    return arena_printf(subject->arena, "(%s >= %s or %s is null)", value,
                        fragment_time(subject, end, subject->history.open), value);
}

static bool joins_highest_key(const Subject *subject, const Field *field)
{
    return type_is_number(field->column->type) && dialect_has(subject->dialect, "load.joins_highest_key");
}

static const char *highest_key(const Subject *subject, const Field *field)
{
    const char *key = sql_convert(subject->arena, subject->dialect, fragment_value(subject, field, "T"),
                                  field->column->type, TYPE_OF(TYPE_BIGINT));
    return arena_printf(subject->arena, "(select coalesce(max(%s), 0) from %s T)", key, subject->table);
}

const char *fragment_key_source(const Subject *subject, const Field *field)
{
    return joins_highest_key(subject, field)
               ? arena_printf(subject->arena, ", %s H (ODI_HIGHEST)", highest_key(subject, field))
               : "";
}

const char *fragment_next_key(const Subject *subject, const Field *field)
{
    Arena *arena = subject->arena;
    if (!type_is_number(field->column->type))
        return dialect_text(subject->dialect, "load.new_uuid");
    GPtrArray *order = arena_list(arena);
    GPtrArray *key = subject_key(subject);
    if (subject_is_dated(subject))
        list_add(key, subject_role(subject, SCD_START));
    EACH(const Field, part, key)
        list_add(order, sql_order(arena, subject->dialect, fragment_value(subject, part, "S"), part->column->type,
                                  false, false));
    Type whole = TYPE_OF(TYPE_BIGINT);
    const char *highest = joins_highest_key(subject, field) ? "H.ODI_HIGHEST" : highest_key(subject, field);
    const char *number = dialect_fill(arena, subject->dialect, "load.row_number",
                                      (const char *[]){arena_join(arena, order, ", "), NULL});
    const char *next = arena_printf(arena, "(%s + %s)", highest, number);
    return sql_convert(arena, subject->dialect, next, whole, field->column->type);
}
