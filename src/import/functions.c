/* User functions. */
#include "import/sql_text.h"
#include "sql/signature.h"

/* That for Oracle, or else the first. */
static const Object *main_implementation(const Object *function, bool *oracle)
{
    const GPtrArray *all = children(function, "UfuncImpl", "IUfunc", NULL);
    EACH(const Object, implementation, all)
        EACH(const Object, technology, children(implementation, "UfuncTechno", "IUfuncImpl", NULL))
            if ((*oracle = field_is(technology, "TechIntName", "ORACLE")))
                return implementation;
    return all->len ? all->pdata[0] : NULL;
}

#define PARAMETER "\\$\\((\\w+)\\)"

static const char *function_name(Importer *importer, const Object *function)
{
    const char *name = captured(importer, field_text(function, "ITxtDef"), "^([a-z_]\\w*)");
    return arena_own(importer->arena,
                     g_ascii_strdown(or_else(name, tidy_name(importer, field(function, "UfuncName"))), -1), g_free);
}

static const char *function_obstacle(Importer *importer, const Object *function)
{
    bool oracle = false;
    const char *name = function_name(importer, function);
    const char *body = field_text(main_implementation(function, &oracle), "ITxtImpl");
    if (!matches(importer, field_text(function, "ITxtDef"),
                 "^\\w+\\s*\\(\\s*(?:" PARAMETER "[snd]?\\s*(?:,\\s*|(?=\\))))*\\)$"))
        return "whose syntax is not that of a call";
    if (!body || matches(importer, body, "<[%?@$]|'[^']*" PARAMETER "[^']*'(?=(?:[^']*'[^']*')*[^']*$)"))
        return "whose body is missing, or is more than an expression";
    return function_find(name) || g_hash_table_contains(importer->functions, name) ? "whose name is taken" : "";
}

static void import_function(Importer *importer, const Object *function, const char *obstacle)
{
    Item *item = begin_item(importer, "user function", field(function, "UfuncName"), NULL);
    if (*obstacle) {
        needs_person(importer, "this is a function %s", obstacle);
        return;
    }
    Node *node =
        put_map(importer, member_map(importer, importer->definitions, "functions"), function_name(importer, function));
    item->node = node;
    Node *arguments = put_list(importer, node, "arguments", NULL);
    EACH(const char, parameter, sql_list(importer, captured(importer, field_text(function, "ITxtDef"), "\\((.*)\\)")))
        put(importer, arguments, NULL, stored_name(importer, captured(importer, parameter, PARAMETER)));
    SqlScope scope = {0};
    importer->project_code = project_code(function);
    const char *body = field_text(main_implementation(function, &scope.oracle), "ITxtImpl");
    put(importer, node, "expression", sql_value(importer, &scope, replaced(importer, body, PARAMETER, "\\1")));
    if (children(function, "UfuncImpl", "IUfunc", NULL)->len > 1)
        note(importer, "of its implementations, %s serves every engine", scope.oracle ? "Oracle's" : "the first");
    EACH(const Remark, remark, item->remarks)
        if (remark->needs_person)
            g_hash_table_insert(importer->functions, (char *)node->key, "which needs a person");
}

void functions_import(Importer *importer)
{
    GPtrArray *functions = export_all(importer->export, "Ufunc");
    GPtrArray *obstacles = arena_list(importer->arena);
    EACH(const Object, function, functions) {
        const char *name = function_name(importer, function);
        list_add(obstacles, function_obstacle(importer, function));
        g_hash_table_insert(importer->functions, (char *)name, obstacles->pdata[function_index]);
    }
    EACH(const Object, function, functions)
        import_function(importer, function, obstacles->pdata[function_index]);
}
