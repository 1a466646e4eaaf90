/* Variables and sequences: their declarations, and their names in any text. */
#include "import/passwords.h"
#include "import/sql_text.h"

#define PLAIN_VALUE "^(?:-?[0-9.]+|[\\w$.]*)$"

static const char *definition_name(Importer *importer, Node *section, const char *text)
{
    const char *plain = tidy_name(importer, text);
    if (g_ascii_isdigit(*plain) || matches(importer, plain, "^(?:session_id|context|error_step|error_message)$"))
        plain = arena_printf(importer->arena, "odi_%s", plain);
    const char *name = plain;
    for (int number = 2; node_get(section, name); number++)
        name = arena_printf(importer->arena, "%s_%d", plain, number);
    return name;
}

static void remember(Importer *importer, GHashTable *known, const Object *object, const char *odi_name, Node *node)
{
    if (!g_hash_table_contains(known, odi_name))
        g_hash_table_insert(known, (char *)odi_name, node);
    if (object)
        g_hash_table_insert(known, arena_printf(importer->arena, "%s.%s", project_code(object), odi_name), node);
}

static Node *declare(Importer *importer, const char *section, GHashTable *known, Object *object, const char *odi_name)
{
    Node *entries = member_map(importer, importer->definitions, section);
    const char *name = definition_name(importer, entries, odi_name);
    Node *node = put_map(importer, entries, name);
    remember(importer, known, object, or_else(odi_name, name), node);
    if (object)
        g_hash_table_insert(importer->names, object, (char *)name);
    return node;
}

static const char *last_part(const char *reference)
{
    return strrchr(reference, '.') ? strrchr(reference, '.') + 1 : reference;
}

/* A name alone means that of the project in hand, and else a global one. */
static Node *look_up_exactly(const Importer *importer, GHashTable *known, const char *reference)
{
    const char *const codes[] = {or_else(importer->project_code, "GLOBAL"), "GLOBAL"};
    for (size_t i = 0; i < G_N_ELEMENTS(codes); i++) {
        g_autofree char *qualified = g_strconcat(codes[i], ".", reference, NULL);
        if (g_hash_table_contains(known, qualified))
            return g_hash_table_lookup(known, qualified);
    }
    return g_hash_table_lookup(known, reference);
}

static Node *look_up(const Importer *importer, GHashTable *known, const char *reference)
{
    Node *node = look_up_exactly(importer, known, reference);
    return node ? node : g_hash_table_lookup(known, last_part(reference));
}

static bool project_has_variable(const Importer *importer, const char *name)
{
    EACH(const Variable, variable, importer->project ? project_variables(importer->project) : NULL)
        if (name_equal(variable->name, name))
            return true;
    return false;
}

Node *variable_node(Importer *importer, const char *reference)
{
    Node *node = look_up(importer, importer->variables, reference);
    if (node)
        return node;
    node = declare(importer, "variables", importer->variables, NULL, last_part(reference));
    if (!project_has_variable(importer, node->key)) {
        put(importer, node, "type", "text");
        note(importer, "the variable %s is not in the exports; it is declared as text, without a value", node->key);
    }
    return node;
}

typedef struct {
    Importer *importer;
    bool in_expression;
} Renaming;

static bool append_sequence(const Renaming *renaming, const char *reference, bool is_pasted, GString *out)
{
    Importer *importer = renaming->importer;
    const char *name = captured(importer, reference, "^(.+)_NEXTVAL$");
    if (!name)
        return false;
    const Node *node = look_up(importer, importer->sequences, name);
    if (!node) {
        Node *missing = declare(importer, "sequences", importer->sequences, NULL, last_part(name));
        put(importer, missing, "increment", "1");
        node = missing;
    }
    if (is_pasted && renaming->in_expression && !node_get(node, "database"))
        needs_person(importer, "#%s gave all rows one value: let a package set a variable to %s.nextval, and use that",
                     reference, node->key);
    g_string_append(out, sequence_use(importer, node, renaming->in_expression));
    return true;
}

static gboolean rename_reference(const GMatchInfo *match, GString *out, void *data)
{
    const Renaming *renaming = data;
    Importer *importer = renaming->importer;
    g_autofree char *whole = g_match_info_fetch(match, 0);
    const char *reference = arena_strdup(importer->arena, whole + 1);
    const char *dot = strchr(reference, '.');
    if (append_sequence(renaming, reference, *whole == '#', out))
        return FALSE;
    /* In #DIR.txt the variable ends at the dot. */
    const char *first = dot ? arena_strndup(importer->arena, reference, (size_t)(dot - reference)) : reference;
    Node *node = look_up_exactly(importer, importer->variables, reference);
    const Node *leading = node ? NULL : look_up_exactly(importer, importer->variables, first);
    if (!node && !leading && dot)
        node = *whole == '#' && matches(importer, reference, "(?-i)^[A-Z][A-Z0-9_]*\\.")
                   ? variable_node(importer, reference)
                   : look_up(importer, importer->variables, reference);
    /* Left as it is, a variable that the exports lack would be loaded as its own name. */
    if (!node && !dot && renaming->in_expression && matches(importer, whole, "(?-i)^#[A-Z][A-Z0-9]*_\\w+$"))
        node = variable_node(importer, reference);
    /* What follows a colon may be the text of a string, whose letter case must stay. */
    bool stays = *whole == ':' && node && name_equal(node->key, reference);
    if ((node || leading) && !stays)
        g_string_append_printf(out, "%c%s%s", *whole, node ? node->key : leading->key, node || !dot ? "" : dot);
    else
        g_string_append(out, whole);
    return FALSE;
}

/* Weir pastes only numbers and names outside quotes, unless a variable is declared to hold SQL. */
static void allow_pasted_sql(Importer *importer, const char *text)
{
    const char *code = replaced(importer, text, "'[^']*'", "");
    for (const char *at = strchr(code, '#'); at; at = strchr(at + 1, '#')) {
        g_autofree char *name = g_strndup(at + 1, strspn(at + 1, G_CSET_a_2_z G_CSET_DIGITS "_"));
        const Node *node = node_get(node_get(importer->definitions, "variables"), name);
        Node *type = (Node *)node_get(node, "type");
        const Node *value = node_get(node, "default");
        if (type && value && g_str_equal(type->text, "text") && !matches(importer, value->text, PLAIN_VALUE))
            type->text = "sql";
    }
}

const char *with_variables(Importer *importer, const char *text, bool in_expression)
{
    if (!text || !strpbrk(text, "#:"))
        return text;
    Renaming renaming = {importer, in_expression};
    char *renamed = g_regex_replace_eval(compiled(importer, "(?:#|(?<![\\w:]):)[a-z_]\\w*(?:\\.[a-z_]\\w*)?"), text, -1,
                                         0, 0, rename_reference, &renaming, NULL);
    text = renamed ? arena_own(importer->arena, renamed, g_free) : text;
    if (in_expression || matches(importer, text, "^\\s*(?:select|with|insert|update|delete|merge|create)\\b"))
        allow_pasted_sql(importer, text);
    return text;
}

static const char *default_of(Importer *importer, const Object *variable, const char *type)
{
    if (g_str_equal(type, "number"))
        return captured(importer, field(variable, "DefN"), "^(\\S*e\\S*|-?\\d+(?:\\.\\d*[1-9])?)");
    if (g_str_equal(type, "timestamp"))
        return captured(importer, field(variable, "DefDate"), "^(\\d{4}-\\d\\d-\\d\\d(?: \\d\\d:\\d\\d:\\d\\d)?)");
    return or_else(field(variable, "DefV"), field_text(variable, "ITxtVarValTxt"));
}

const char *variable_type(const Object *variable)
{
    return field_is(variable, "VarDatatype", "N")   ? "number"
           : field_is(variable, "VarDatatype", "D") ? "timestamp"
                                                    : "text";
}

static void describe_variable(Importer *importer, const Object *variable, Node *node)
{
    const char *type = variable_type(variable);
    const char *value = default_of(importer, variable, type);
    put(importer, node, "type", type);
    if (g_str_equal(type, "text") && (is_secret_name(importer, node->key) || field_is(variable, "IndStore", "S") ||
                                      without_passwords(importer, value, "") != value)) {
        value = environment_reference(importer, node->key, "VALUE");
        put(importer, node, "default", value);
        put(importer, node, "secret", "true");
        note(importer, "it holds a password, and now reads %s from the environment", value);
        return;
    }
    put(importer, node, "default", value);
    put(importer, node, "history",
        field_is(variable, "IndStore", "N")   ? "none"
        : field_is(variable, "IndStore", "H") ? "all"
                                              : NULL);
    put(importer, node, "description", field_text(variable, "ITxtVar"));
}

void variable_refresh(Importer *importer, Node *node, const char *query, const char *schema)
{
    if (!schema || without_passwords(importer, query, "") != query) {
        needs_person(importer, "its query %s, and is left out",
                     schema ? "holds a password" : "names no logical schema");
        return;
    }
    Node *refresh = put_map(importer, node, "refresh");
    const char *technology = schema_technology(importer, schema);
    const char *expression =
        name_equal(or_else(technology, "ORACLE"), "ORACLE") ? sql_without_table(importer, query) : NULL;
    if (put(importer, refresh, "expression", expression)) {
        if (matches(importer, expression, "sys(?:date|timestamp)|current_"))
            note(importer, "its clock is now in UTC, and no longer the database's");
    } else {
        put(importer, refresh, "schema", logical_schema(importer, schema));
        put(importer, refresh, "sql", sql_native(importer, query, technology, refresh));
    }
    if (!node_get(node, "history"))
        note(importer, "exports hold no stored values: to go on from ODI's, use `weir variables set %s`", node->key);
}

static void import_sequence(Importer *importer, Object *sequence)
{
    const char *name = or_else(field(sequence, "SeqName"), "unnamed");
    const char *stored = captured(importer, field(sequence, "DbSeqName"), "^([\\w$.]+)$");
    if (!stored || !field_is(sequence, "IndStd", "2")) {
        Node *node = declare(importer, "sequences", importer->sequences, sequence, name);
        begin_item(importer, "sequence", name, node);
        sequence_describe(importer, sequence, node);
        return;
    }
    Node *node = new_map(importer);
    put(importer, node, "database", stored);
    put(importer, node, "schema", field(sequence, "LschemaName"));
    remember(importer, importer->sequences, sequence, name, node);
    begin_item(importer, "sequence", name, NULL);
    note(importer, "it stands for the database's sequence %s, which its users now name", stored);
}

void variables_import(Importer *importer)
{
    GPtrArray *variables = export_all(importer->export, "Var");
    GPtrArray *items = arena_list(importer->arena);
    EACH(Object, variable, variables) {
        Node *node = declare(importer, "variables", importer->variables, variable, field(variable, "VarName"));
        list_add(items, begin_item(importer, "variable", field(variable, "VarName"), node));
        if (!name_equal(node->key, field(variable, "VarName")))
            note(importer, "it is now called %s", node->key);
        describe_variable(importer, variable, node);
    }
    EACH(Object, sequence, export_all(importer->export, "Sequence"))
        import_sequence(importer, sequence);
    functions_import(importer);
    EACH(Item, item, items) {
        importer->item = item;
        const Object *variable = variables->pdata[item_index];
        const char *query = field_text(variable, "ITxtVarIn");
        importer->project_code = project_code(variable);
        if (query)
            variable_refresh(importer, (Node *)item->node, query, field(variable, "LschemaName"));
    }
}
