/* Parses, binds and renders any text as an expression, and splits it as a script. */
#include "base/names.h"
#include "sql/expr.h"
#include "sql/routines.h"
#include "sql/script.h"

#include <string.h>

static const char *const TECHNOLOGIES[] = {"duckdb", "postgresql", "mysql", "sqlite"};

/* A name's first letter gives its type. */
static const Expr *resolve(void *arena, const Expr *name, GError **error)
{
    static const char letters[] = "..bhilnrftyacszuj";
    const char *letter = *name->name ? strchr(letters + 2, *name->name) : NULL;
    if (!letter) {
        fail_at(error, name->place, "unknown attribute");
        return NULL;
    }
    Type type = TYPE_OF((TypeKind)(letter - letters));
    return expr_attribute(arena, letter, type.kind == TYPE_DECIMAL && name->name[1] ? DECIMAL_OF(20, 4) : type);
}

static const char *attribute_sql(void *data G_GNUC_UNUSED, const void *attribute G_GNUC_UNUSED)
{
    return "a";
}

static bool find_variable(const Environment *environment G_GNUC_UNUSED, Arena *arena G_GNUC_UNUSED, const char *name,
                          VariableValue *value)
{
    *value = (VariableValue){.name = "v", .type = TYPE_OF(TYPE_TEXT), .text = name[1] ? NULL : "'\\$$\""};
    return *name == 'v';
}

/* What follows a form feed is the body of the user function f(x). */
static void compile(Arena *arena, const char *text)
{
    const char *body = strchr(text, '\f');
    Node *native = node_put(node_new(arena, NODE_MAP, NULL), "mysql", node_new(arena, NODE_SCALAR, body ? body : "x"));
    UserFunction function = {"f", LIST_OF(arena, "x"), native, LIST_OF(arena, native)};
    Environment environment = {.variable = find_variable, .functions = LIST_OF(arena, &function)};
    g_autoptr(GError) error = NULL;
    const Expr *expr =
        expr_parse(arena, arena_strndup(arena, text, strcspn(text, "\f")), NOWHERE, &environment, &error);
    if (expr)
        expr = expr_bind(arena, expr, &(Binder){resolve, arena, &environment}, &error);
    g_assert(!expr != !error);
    for (size_t i = 0; i < G_N_ELEMENTS(TECHNOLOGIES); i++) {
        const Dialect *dialect = dialect_built_in(TECHNOLOGIES[i]);
        script_statements(arena, dialect, text);
        script_with_variables(arena, dialect, text, &environment, NOWHERE, NULL);
        if (expr && expr_supported(dialect, expr))
            g_assert(expr_render(arena, dialect, expr, AS_VALUE, attribute_sql, NULL, NULL));
    }
}

/* The input's lines are the arguments. */
static void run_routines(const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", ROUTINE_MAX_ARITY);
    int count = (int)g_strv_length(lines);
    for (const Routine *routine = sql_routines; routine->name; routine++) {
        if (routine->arity != count)
            continue;
        RoutineCall *call = routine_call_new();
        for (int i = 0; i < count; i++) {
            call->texts[i] = (Text){lines[i], strlen(lines[i])};
            call->numbers[i] = g_ascii_strtod(lines[i], NULL);
        }
        routine_run(routine, call, NULL);
        routine_call_free(call);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(Arena) arena = arena_new();
    const char *text = arena_strndup(arena, size ? (const char *)data : "", size);
    compile(arena, text);
    run_routines(text);
    return 0;
}
