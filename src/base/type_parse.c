/* The spellings of the portable types. */
#include "base/names.h"
#include "base/type.h"

#include <stdlib.h>
#include <string.h>

enum { SECOND_DIGITS = 6, DECIMAL_MAX_PRECISION = 1000, REAL_BITS = 24 };

static const char *const kind_names[TYPE_KIND_COUNT] = {
    "unknown", "null", "boolean", "smallint", "integer",   "bigint",      "decimal", "real", "double",
    "text",    "blob", "date",    "time",     "timestamp", "timestamptz", "uuid",    "json"};

static const struct {
    const char *spelling;
    TypeKind kind;
} synonyms[] = {
    {"bool", TYPE_BOOLEAN},
    {"int2", TYPE_SMALLINT},
    {"int", TYPE_INTEGER},
    {"int4", TYPE_INTEGER},
    {"int8", TYPE_BIGINT},
    {"numeric", TYPE_DECIMAL},
    {"number", TYPE_DECIMAL},
    {"dec", TYPE_DECIMAL},
    {"float4", TYPE_REAL},
    {"binary_float", TYPE_REAL},
    {"float", TYPE_DOUBLE},
    {"float8", TYPE_DOUBLE},
    {"double precision", TYPE_DOUBLE},
    {"binary_double", TYPE_DOUBLE},
    {"varchar", TYPE_TEXT},
    {"varchar2", TYPE_TEXT},
    {"nvarchar", TYPE_TEXT},
    {"nvarchar2", TYPE_TEXT},
    {"char", TYPE_TEXT},
    {"nchar", TYPE_TEXT},
    {"character", TYPE_TEXT},
    {"character varying", TYPE_TEXT},
    {"string", TYPE_TEXT},
    {"clob", TYPE_TEXT},
    {"nclob", TYPE_TEXT},
    {"long", TYPE_TEXT},
    {"raw", TYPE_BLOB},
    {"long raw", TYPE_BLOB},
    {"bytea", TYPE_BLOB},
    {"varbinary", TYPE_BLOB},
    {"datetime", TYPE_TIMESTAMP},
    {"time without time zone", TYPE_TIME},
    {"timestamp without time zone", TYPE_TIMESTAMP},
    {"timestamp with time zone", TYPE_TIMESTAMPTZ},
    {"timestamp with local time zone", TYPE_TIMESTAMPTZ},
};

const char *type_kind_name(TypeKind kind)
{
    return kind_names[kind];
}

const char *type_text(Arena *arena, Type type)
{
    if (type.kind == TYPE_TEXT && type.size)
        return arena_printf(arena, "varchar(%d)", type.size);
    if (type.kind == TYPE_DECIMAL && type.size)
        return arena_printf(arena, "decimal(%d,%d)", type.size, type.scale);
    if (type.coarse)
        return arena_printf(arena, "%s(%d)", kind_names[type.kind], SECOND_DIGITS - type.coarse);
    return kind_names[type.kind];
}

static TypeKind kind_spelled(const char *words)
{
    for (TypeKind kind = TYPE_BOOLEAN; kind < TYPE_KIND_COUNT; kind++) {
        if (strcmp(words, kind_names[kind]) == 0)
            return kind;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(synonyms); i++) {
        if (strcmp(words, synonyms[i].spelling) == 0)
            return synonyms[i].kind;
    }
    return TYPE_UNKNOWN;
}

typedef struct {
    int count;
    long values[2];
} Sizes;

/* Reads "(10,2)", "(80 char)" or "(*,0)", and returns what follows; NULL if it is none of those. */
static const char *read_sizes(const char *text, Sizes *sizes)
{
    do {
        text += 1 + strspn(text + 1, " ");
        char *end = (char *)text + 1;
        long value = *text == '*' ? DECIMAL_MAX_FIXED : strtol(text, &end, 10);
        if (end == text || sizes->count == 2 || labs(value) > G_MAXINT / 2)
            return NULL;
        sizes->values[sizes->count++] = value;
        text = end + strspn(end, " ");
        if (g_ascii_strncasecmp(text, "char", 4) == 0 || g_ascii_strncasecmp(text, "byte", 4) == 0)
            text += 4 + strspn(text + 4, " ");
    } while (*text == ',');
    return *text == ')' ? text + 1 : NULL;
}

/* The words in lower case with single spaces, and the sizes from wherever they stand among them. */
static bool split_spelling(const char *text, GString *words, Sizes *sizes)
{
    bool gap = false;
    while (text && *text) {
        if (*text == '(' || g_ascii_isspace(*text)) {
            text = *text == '(' ? read_sizes(text, sizes) : text + 1;
            gap = words->len > 0;
            continue;
        }
        if (gap)
            g_string_append_c(words, ' ');
        g_string_append_c(words, g_ascii_tolower(*text++));
        gap = false;
    }
    return text != NULL;
}

static bool apply_sizes(Type *type, const Sizes *sizes)
{
    int first = (int)sizes->values[0];
    int second = (int)sizes->values[1];
    if (!sizes->count)
        return true;
    switch (type->kind) {
    case TYPE_DECIMAL:
        /* Oracle's scale may be negative, or larger than the precision. */
        *type = DECIMAL_OF(second < 0 ? first - second : MAX(first, second), MAX(second, 0));
        return first > 0 && type->size <= DECIMAL_MAX_PRECISION;
    case TYPE_TEXT:
        type->size = first;
        return sizes->count == 1 && first > 0;
    case TYPE_TIME:
    case TYPE_TIMESTAMP:
    case TYPE_TIMESTAMPTZ:
        type->coarse = MAX(SECOND_DIGITS - first, 0);
        return sizes->count == 1 && first >= 0;
    case TYPE_DOUBLE:
        type->kind = first <= REAL_BITS ? TYPE_REAL : TYPE_DOUBLE;
        return sizes->count == 1;
    default:
        return type->kind == TYPE_BLOB && sizes->count == 1;
    }
}

bool type_parse(const char *text, Place place, Type *type, GError **error)
{
    g_autoptr(GString) words = g_string_new("");
    Sizes sizes = {0};
    bool well_formed = split_spelling(text, words, &sizes);
    *type = TYPE_OF(kind_spelled(words->str));
    if (type->kind == TYPE_UNKNOWN) {
        g_autoptr(Arena) arena = arena_new();
        GPtrArray *known =
            list_from(arena, (const void *const *)kind_names + TYPE_BOOLEAN, TYPE_KIND_COUNT - TYPE_BOOLEAN);
        list_add(known, "varchar");
        fail_at(error, place, "unknown type %s", text);
        return error_suggest(error, words->str, known);
    }
    if (well_formed && apply_sizes(type, &sizes))
        return true;
    fail_at(error, place, "the type %s has a size that it cannot have", text);
    return error_hint(error, "sizes are written as in varchar(80), decimal(10,2) and timestamp(3)");
}
