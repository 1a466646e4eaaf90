#include "sql/joined_dml.h"

#include "sql/scan.h"

#include <string.h>

enum { MOST_CLAUSES = 6 };

static bool is_word(const char *at, const char *end, const char *word)
{
    return word && (size_t)(end - at) == strlen(word) && g_ascii_strncasecmp(at, word, strlen(word)) == 0;
}

/* Cuts one statement at `keywords`, which must all come, in order and outside brackets, the first at its start.
 * clauses[i] is the text behind keywords[i]. */
static bool split(Arena *arena, const Dialect *dialect, const char *sql, const char *const *keywords,
                  const char **clauses)
{
    Syntax syntax = syntax_of(dialect);
    const char *clause = NULL;
    bool after_distinct = false;
    int found = 0;
    int depth = 0;
    for (const char *at = sql, *end = NULL; *at; at = end) {
        Span span = scan_span(&syntax, sql, at);
        end = span.kind == SPAN_CODE && is_name_byte(*at) ? skip_name(at) : span.end;
        if (span.kind != SPAN_CODE || g_ascii_isspace(*at))
            continue;
        depth += (*at == '(') - (*at == ')');
        if (depth == 0 && !after_distinct && is_word(at, end, keywords[found])) {
            if (clause)
                clauses[found - 1] = g_strstrip(arena_strndup(arena, clause, (size_t)(at - clause)));
            clause = end;
            found++;
        } else if (found == 0 || *at == ';') {
            return false;
        }
        after_distinct = is_word(at, end, "distinct");
    }
    if (clause && !keywords[found])
        clauses[found - 1] = g_strstrip(arena_strdup(arena, clause));
    return !keywords[found];
}

static const char *form_of(const Dialect *dialect, const char *path)
{
    const char *form = dialect_text(dialect, path);
    return form && !g_str_equal(form, "as written") ? path : NULL;
}

/* The pieces between those `separator`s that stand outside brackets and quotes. */
static GPtrArray *pieces_of(Arena *arena, const Dialect *dialect, const char *sql, char separator)
{
    Syntax syntax = syntax_of(dialect);
    GPtrArray *pieces = arena_list(arena);
    const char *start = sql;
    int depth = 0;
    for (const char *at = sql; *at; at = scan_span(&syntax, sql, at).end) {
        depth += (*at == '(') - (*at == ')');
        if (depth == 0 && *at == separator) {
            list_add(pieces, arena_strndup(arena, start, (size_t)(at - start)));
            start = at + 1;
        }
    }
    list_add(pieces, start);
    return pieces;
}

/* Not every engine takes AS before a table's alias, and all do without. */
static const char *without_as(Arena *arena, const char *table)
{
    g_autoptr(GRegex) regex = g_regex_new("\\s+as(?=\\s+\\w+$)", G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    return arena_own(arena, g_regex_replace_literal(regex, table, -1, 0, "", 0, NULL), g_free);
}

/* The pattern for each assignment, in which {0} is its column, {1} its value, {2} its number, {3} the other table and
 * {4} the condition. */
static const char *for_each_assignment(Arena *arena, const Dialect *dialect, const char *path, const char **clauses)
{
    GPtrArray *items = arena_list(arena);
    EACH(const char, assignment, dialect_text(dialect, path) ? pieces_of(arena, dialect, clauses[4], ',') : NULL) {
        const char *column = pieces_of(arena, dialect, assignment, '=')->pdata[0];
        const char *value = assignment + strlen(column) + (assignment[strlen(column)] == '=');
        const char *blanks[] = {g_strstrip(arena_strdup(arena, column)),
                                g_strstrip(arena_strdup(arena, value)),
                                arena_printf(arena, "%u", assignment_index + 1),
                                clauses[2],
                                clauses[3],
                                NULL};
        list_add(items, dialect_fill(arena, dialect, path, blanks));
    }
    return arena_join(arena, items, ", ");
}

static const char *joined_update(Arena *arena, const Dialect *dialect, const char *const *part)
{
    const char *clauses[] = {part[0], part[1], without_as(arena, part[3]), part[4], part[2], NULL, NULL, NULL};
    clauses[5] = for_each_assignment(arena, dialect, "load.each_column", clauses);
    clauses[6] = for_each_assignment(arena, dialect, "load.each_value", clauses);
    return dialect_fill(arena, dialect, "load.update_from", clauses);
}

const char *joined_dml(Arena *arena, const Dialect *dialect, const char *sql)
{
    const char *part[MOST_CLAUSES] = {0};
    const char *form = form_of(dialect, "load.update_from");
    if (form && split(arena, dialect, sql, (const char *[]){"update", "as", "set", "from", "where", NULL}, part))
        return joined_update(arena, dialect, part);
    form = form_of(dialect, "load.update_aliased");
    if (form && split(arena, dialect, sql, (const char *[]){"update", "as", "set", "where", NULL}, part))
        return dialect_fill(arena, dialect, form, (const char *[]){part[0], part[1], "", part[3], part[2], NULL});
    form = form_of(dialect, "load.delete_using");
    if (form && split(arena, dialect, sql, (const char *[]){"delete", "from", "as", "using", "where", NULL}, part))
        return dialect_fill(arena, dialect, form,
                            (const char *[]){part[1], part[2], without_as(arena, part[3]), part[4], NULL});
    form = form_of(dialect, "load.delete_aliased");
    if (form && split(arena, dialect, sql, (const char *[]){"delete", "from", "as", "where", NULL}, part) && !*part[0])
        return dialect_fill(arena, dialect, form, (const char *[]){part[1], part[2], "", part[3], NULL});
    return sql;
}
