#include "drivers/mysql/binlog/statements.h"

#include "base/names.h"

#include <string.h>

/* Which of a statement's names count. */
typedef enum {
    REACH_OBJECTS,  /* those where a table's name must stand, as behind TABLE */
    REACH_NAMES,    /* all */
    REACH_DATABASE, /* all tables of a database that it names */
    REACH_ANY,      /* those too of the default database: views, triggers and functions hide what it changes */
} Reach;

struct LoggedStatement {
    const char *database;
    GPtrArray *words; /* names without their quotes, and dots */
    bool recoded;     /* it is not in UTF-8 */
    Reach reach;
    const char *effect;
};

/* A comment that starts with ! or M! holds code, behind an optional version. */
static const char *skip_comment(const char *at)
{
    if (g_str_has_prefix(at, "/*!") || g_str_has_prefix(at, "/*M!")) {
        at = strchr(at, '!') + 1;
        return at + strspn(at, "0123456789");
    }
    const char *end = strstr(at + 2, "*/");
    return end ? end + 2 : at + strlen(at);
}

static const char *take_quoted(const char *at, GString *word)
{
    char quote = *at++;
    for (; *at && (*at != quote || at[1] == quote); at++) {
        at += (*at == quote || (*at == '\\' && quote != '`')) && at[1];
        g_string_append_c(word, *at);
    }
    return at + (*at != '\0');
}

static GPtrArray *split(Arena *arena, const char *at)
{
    GPtrArray *words = arena_list(arena);
    g_autoptr(GString) word = g_string_new(NULL);
    while (*at) {
        char first = *at;
        g_string_truncate(word, 0);
        if (first == '/' && at[1] == '*')
            at = skip_comment(at);
        else if (first == '#' || (first == '-' && at[1] == '-' && (guchar)at[2] <= ' '))
            at += strcspn(at, "\n");
        else if (strchr("`\"'", first))
            at = take_quoted(at, word);
        else if (is_name_byte(first))
            while (is_name_byte(*at))
                g_string_append_c(word, *at++);
        else if (*at++ == '.')
            g_string_append_c(word, '.');
        if (word->len && first != '\'')
            list_add(words, arena_strdup(arena, word->str));
    }
    return words;
}

/* `choices` has a space before and behind each keyword. */
static bool word_is(const GPtrArray *words, int index, const char *choices)
{
    enum { LONGEST = 16 };
    if (index < 0 || index >= (int)words->len)
        return false;
    char spaced[LONGEST + 3];
    return g_snprintf(spaced, sizeof spaced, " %s ", (const char *)words->pdata[index]) < (int)sizeof spaced &&
           strcasestr(choices, spaced);
}

static bool aim(LoggedStatement *statement, Reach reach, const char *effect)
{
    statement->reach = reach;
    statement->effect = effect;
    return true;
}

static bool classify_definition(LoggedStatement *statement, int verb)
{
    const GPtrArray *words = statement->words;
    bool drops = word_is(words, verb, " drop ");
    int object = verb + 1;
    while (word_is(words, object, " or replace online ignore "))
        object++;
    if (word_is(words, object, " database schema "))
        return (drops || word_is(words, object - 1, " replace ")) &&
               aim(statement, REACH_DATABASE, "its database was dropped");
    return word_is(words, object, " table tables ") &&
           aim(statement, drops ? REACH_NAMES : REACH_OBJECTS, "it was altered or made anew");
}

static bool classify(LoggedStatement *statement)
{
    const GPtrArray *words = statement->words;
    int verb = 0;
    if (word_is(words, 0, " set ") && word_is(words, 1, " statement "))
        while (verb < (int)words->len && !word_is(words, verb - 1, " for "))
            verb++;
    if (verb == (int)words->len ||
        word_is(
            words, verb,
            " begin commit rollback savepoint release xa grant revoke analyze optimize flush set install uninstall "))
        return false;
    if (word_is(words, verb, " create alter drop "))
        return classify_definition(statement, verb);
    if (word_is(words, verb, " truncate "))
        return aim(statement, REACH_NAMES, "it was truncated");
    if (word_is(words, verb, " rename repair "))
        return aim(statement, REACH_NAMES, "it was renamed or repaired");
    return aim(statement, REACH_ANY, "a session logged a statement in place of its rows");
}

LoggedStatement *logged_statement(Arena *arena, Text database, Text sql)
{
    char *text = arena_alloc(arena, sql.length + 1);
    for (size_t i = 0; i < sql.length; i++)
        text[i] = (char)(sql.data[i] ? sql.data[i] : ' ');
    LoggedStatement statement = {arena_own(arena, g_utf8_make_valid(database.data, (gssize)database.length), g_free),
                                 split(arena, arena_own(arena, g_utf8_make_valid(text, -1), g_free)),
                                 .recoded = !g_utf8_validate(text, -1, NULL)};
    return classify(&statement) ? ARENA_COPY(arena, LoggedStatement, &statement) : NULL;
}

static bool names(const LoggedStatement *statement, guint index, const char *name)
{
    const char *word = statement->words->pdata[index];
    return name_equal(word, name) || (statement->recoded && !g_str_is_ascii(word) && !g_str_is_ascii(name));
}

static bool names_table(const LoggedStatement *statement, guint index, const char *database, const char *table)
{
    if (!names(statement, index, table))
        return false;
    bool qualified = index >= 2 && word_is(statement->words, (int)index - 1, " . ");
    if (qualified ? !names(statement, index - 2, database) : !name_equal(statement->database, database))
        return false;
    return statement->reach == REACH_NAMES ||
           word_is(statement->words, (int)index - (qualified ? 3 : 1), " table exists rename to as ");
}

const char *logged_statement_effect(const LoggedStatement *statement, const char *database, const char *table)
{
    bool reached = statement->reach == REACH_ANY && name_equal(statement->database, database);
    for (guint i = 0; !reached && i < statement->words->len; i++)
        reached = statement->reach >= REACH_DATABASE ? names(statement, i, database)
                                                     : names_table(statement, i, database, table);
    return reached ? statement->effect : NULL;
}
