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
        end = span.kind == SPAN_CODE && is_name_character(*at) ? skip_name(at) : span.end;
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

const char *joined_dml(Arena *arena, const Dialect *dialect, const char *sql)
{
    const char *part[MOST_CLAUSES] = {0};
    const char *form = form_of(dialect, "load.update_from");
    if (form && split(arena, dialect, sql, (const char *[]){"update", "as", "set", "from", "where", NULL}, part))
        return dialect_fill(arena, dialect, form, (const char *[]){part[0], part[1], part[3], part[4], part[2], NULL});
    form = form_of(dialect, "load.delete_using");
    if (form && split(arena, dialect, sql, (const char *[]){"delete", "from", "as", "using", "where", NULL}, part))
        return dialect_fill(arena, dialect, form, (const char *[]){part[1], part[2], part[3], part[4], NULL});
    form = form_of(dialect, "load.delete_aliased");
    if (form && split(arena, dialect, sql, (const char *[]){"delete", "from", "as", "where", NULL}, part) && !*part[0])
        return dialect_fill(arena, dialect, form, (const char *[]){part[1], part[2], "", part[3], NULL});
    return sql;
}
