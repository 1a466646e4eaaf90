/* The options and tasks of a module or a procedure. */
#include "import/modules.h"
#include "import/passwords.h"
#include "import/sql_text.h"
#include "km/template.h"
#include "tools/tool.h"

#define SCRIPTS "^(?:JYTHON|GROOVY|JAVASCRIPT|NETREXX|JAVA_BEANSHELL|JAVA BEANSHELL|SPARK_PYTHON|PIG)$"
#define REFUSAL "<% throw new OdiKMException(\"this task was not converted from ODI\"); %>"
#define TAGS "<([%?@$]).*?\\1>"

typedef struct {
    Importer *importer;
    const Object *module;
    bool is_procedure;
    Node *root, *options, *tasks;
    GHashTable *names; /* of the tasks */
} Tasks;

const char *option_value(const Object *object)
{
    return or_else(field(object, "ShortValue"), field_text(object, "ITxtValue"));
}

const char *option_text(Importer *importer, const Object *option, const char *name, const char *value)
{
    if (field_is(option, "UeType", "C"))
        return matches(importer, value, "^(?:1|true|yes)$") ? "true" : "false";
    if (value && is_secret_name(importer, name) && !matches(importer, value, "^(?:#|<[%?@$]|[01]$|true$|false$)")) {
        note(importer, "the option %s held a password, which is left out", name);
        return environment_reference(importer, name, "VALUE");
    }
    /* The first pass has run by the time it prints the value. */
    value = replaced(importer, value, "<%(.*?)%>", "<?\\1?>");
    if (without_passwords(importer, value, "") != value)
        needs_person(importer, "the option %s held a password: write a secret variable in place of the stars", name);
    return without_passwords(importer, with_variables(importer, value, false), "***");
}

static void import_option(Tasks *tasks, const Object *option)
{
    Importer *importer = tasks->importer;
    const char *name = option_name(importer, field(option, "UeName"));
    if (node_get(tasks->options, name))
        return;
    Node *node = put_map(importer, tasks->options, name);
    put(importer, node, "type", field_is(option, "UeType", "C") ? "boolean" : "text");
    put(importer, node, "default", option_text(importer, option, name, option_value(option)));
    const char *description = field(option, "UeSdesc");
    put(importer, node, "description", description ? g_strstrip(arena_strdup(importer->arena, description)) : NULL);
}

static gboolean rename_option(const GMatchInfo *match, GString *out, void *importer)
{
    g_autofree char *name = g_match_info_fetch(match, 0);
    g_string_append(out, option_name(importer, name));
    return FALSE;
}

static const char *with_option_names(Importer *importer, const char *text)
{
    const GRegex *regex = compiled(importer, "get(?:Option|UserExit)\\s*\\(\\s*\"\\K[^\"\\\\\\n]+(?=\"\\s*\\))");
    char *renamed = g_regex_replace_eval(regex, text, -1, 0, 0, rename_option, importer, NULL);
    return renamed ? arena_own(importer->arena, renamed, g_free) : text;
}

static const char *without_secrets(Importer *importer, const char *text, const char *name)
{
    const char *reference = environment_reference(importer, name, "PASSWORD");
    const char *clean = without_passwords(importer, text, reference);
    if (clean != text && matches(importer, name, "^(?:Odi|Snps)(?:SendMail|SqlUnload)$"))
        note(importer, "its password is now read from %s", reference);
    else if (clean != text)
        needs_person(importer, "it held a password: write a secret variable in place of %s", reference);
    return clean;
}

/* A child's variable may be secret whatever its name. */
static const char *without_secret_values(Importer *importer, const char *text)
{
    const Node *variables = node_get(importer->definitions, "variables");
    EACH(const Node, variable, variables ? variables->items : NULL) {
        if (!node_get(variable, "secret"))
            continue;
        const char *given = arena_printf(
            importer->arena, "[\\s\"]-%s=\"?+\\K(?![#<\\s\"]|\\$\\{).+?(?=[\"\\n]|\\s+\"?-\\w|$)", variable->key);
        if (matches(importer, text, given))
            needs_person(importer, "it set a password: give %s a default that reads the environment", variable->key);
        text = replaced(importer, text, given, "***");
    }
    return text;
}

const char *tool_command(Importer *importer, const char *text)
{
    const char *name = captured(importer, text, "^\\s*((?:Odi|Snps)\\w+)");
    if (name && !tool_find(name, NOWHERE, NULL))
        needs_person(importer, "Weir has no tool %s", name);
    else if (!name && !matches(importer, text, "^<"))
        needs_person(importer, "it calls a tool that is a Java class of its own");
    if (matches(importer, name, "StartScen$")) {
        /* The scenario is gone, and its source has a name of its own. */
        const char *scenario = captured(importer, text, "-SCEN_NAME=\"?([\\w-]+)(?:[\"\\s]|$)");
        if (scenario)
            text = replaced(importer, text, "-SCEN_NAME=\"?\\K[\\w-]+", scenario_runnable(importer, scenario));
        text = replaced(importer, text, "\\s+(\"?)-SCEN_VERSION=(?:\"[-\\w.]*\"|[-\\w.]*)\\1(?=\\s|$)", "");
        for (const char *variable = NULL; (variable = captured(importer, text, "[\\s\"]-(\\w+\\.\\w+)="));) {
            GString *renamed = g_string_append(arena_string(importer->arena), text);
            g_string_replace(renamed, arena_printf(importer->arena, "-%s=", variable),
                             arena_printf(importer->arena, "-%s=", variable_node(importer, variable)->key), 0);
            text = renamed->str;
        }
    }
    text = without_secrets(importer, with_variables(importer, text, false), or_else(name, "tool"));
    return matches(importer, name, "StartScen$") ? without_secret_values(importer, text) : text;
}

const char *shell_command(Importer *importer, const char *text)
{
    return tool_command(importer, arena_printf(importer->arena, "OdiOSCommand\n%s", text));
}

/* Why Weir cannot run this command, or NULL. */
static const char *command_obstacle(Importer *importer, const char *text, const char *technology)
{
    bool only_tags = text && !matches(importer, replaced(importer, text, TAGS, ""), "\\S");
    if (text && matches(importer, technology, SCRIPTS) && !(only_tags && matches(importer, technology, "BEANSHELL")))
        return arena_printf(importer->arena, "it is written in %c%s", *technology, tidy_name(importer, technology + 1));
    if (matches(importer, text,
                "<([%?@$])(?:(?!\\1>).)*?(?:getJDBCConnection|java\\.(?:sql|io|net)\\.|oracle\\.odi\\.|"
                "com\\.sunopsis\\.|getOdiInstance)"))
        return "its template calls Java classes";
    g_autoptr(GError) error = NULL;
    if (text && !matches(importer, text, "^<%@\\s*INCLUDE") && !template_check(text, NOWHERE, &error))
        return arena_printf(importer->arena, "its template has Java that Weir does not run: %.*s",
                            (int)strcspn(error->message, "\n"), error->message);
    return NULL;
}

static GPtrArray *linked_options(Tasks *tasks, const Object *line)
{
    Importer *importer = tasks->importer;
    GPtrArray *links = children(line, "LineTrtUe", "ILineTrt", NULL);
    EACH(const Object, link, children(tasks->module, "LineTrtUe", "ITrt", NULL))
        if (!field(link, "ILineTrt") && field_is(link, "OrdTrt", field(line, "OrdTrt")))
            list_add(links, link);
    GPtrArray *names = arena_list(importer->arena);
    EACH(const Object, link, links) {
        const Object *option = follow(link, "IUserExit", "UserExit");
        const char *name = option_name(importer, field(option, "UeName"));
        if (field_is(option, "UeType", "C") && node_get(tasks->options, name) && names_find(names, name) < 0)
            list_add(names, name);
    }
    return names;
}

/* A fact that must hold too, whichever option does; or NULL. */
static const char *task_fact(const Tasks *tasks, const Object *line)
{
    if (field_is(tasks->module, "TrtType", "KC"))
        return field_flag(line, "KcmErrDel", false) ? "DELETE_ERRORS" : NULL;
    bool for_journal =
        field_flag(line, "KimJrn", false) || field_flag(line, "KimJrnPop", false) || field_flag(line, "KlmJrn", false);
    return for_journal && !tasks->is_procedure ? "JOURNALIZED" : NULL;
}

static void put_conditions(Tasks *tasks, const Object *line, Node *node, const GPtrArray *options)
{
    static const char *const rules[][2] = {{"KcmPk", "primary_key"},
                                           {"KcmAk", "alternate_key"},
                                           {"KcmJoin", "reference"},
                                           {"KcmCond", "condition"},
                                           {"KcmNull", "not_null"}};
    Importer *importer = tasks->importer;
    const char *fact = task_fact(tasks, line);
    GPtrArray *when = arena_list(importer->arena);
    EACH(const char, option, options)
        list_add(when, fact ? arena_printf(importer->arena, "%s and %s", option, fact) : option);
    if (when->len > 1)
        put_list(importer, node, "when", when);
    else
        put(importer, node, "when", when->len ? when->pdata[0] : fact);
    Node *kinds = put_list(importer, node, "for_each", NULL);
    for (size_t i = 0; field_is(tasks->module, "TrtType", "KC") && i < G_N_ELEMENTS(rules); i++)
        put(importer, kinds, NULL, field_flag(line, rules[i][0], false) ? rules[i][1] : NULL);
}

static void put_flags(Tasks *tasks, const Object *line, Node *node)
{
    static const char *const counters[][2] = {{"I", "insert"}, {"U", "update"}, {"D", "delete"}, {"E", "error"}};
    Importer *importer = tasks->importer;
    for (size_t i = 0; i < G_N_ELEMENTS(counters); i++)
        put(importer, node, "counter", field_is(line, "IndLogNb", counters[i][0]) ? counters[i][1] : NULL);
    put(importer, node, "ignore_errors", field_flag(line, "IndErr", false) ? "true" : NULL);
    bool cleans = field_is(line, "MapTaskType", "MC") ||
                  (field_is(tasks->module, "TrtType", "KL") && field_flag(line, "KlmAfterInt", false));
    put(importer, node, "always",
        cleans && (!tasks->is_procedure || field_flag(tasks->module, "CleanupOnError", false)) ? "true" : NULL);
}

static const char *side_field(const Object *line, const char *side, const char *name)
{
    g_autofree char *key = g_strconcat(side, name, NULL);
    return field(line, key);
}

static void put_code(Importer *importer, Node *node, const char *text, const char *technology, const char *schema,
                     bool in_procedure)
{
    if (matches(importer, technology, "^(?:SUNOPSIS.API|ODI.TOOLS|OPERATING.SYSTEM)$")) {
        put(importer, node, "tool",
            (matches(importer, technology, "^OP") ? shell_command : tool_command)(importer, text));
        return;
    }
    if (!schema && in_procedure)
        needs_person(importer, "it names no logical schema");
    put(importer, node, "schema", schema ? logical_schema(importer, schema) : NULL);
    text = in_procedure ? sql_native(importer, text, or_else(technology, schema_technology(importer, schema)), node)
                        : with_variables(importer, text, false);
    put(importer, node, "sql", without_secrets(importer, text, "task"));
}

/* `side` is "Def" for the target's command, and "Col" for the source's. */
static void put_command(Tasks *tasks, const Object *line, const char *side, const char *text, Node *node)
{
    Importer *importer = tasks->importer;
    text = replaced(importer, with_option_names(importer, text), "^<%@\\s*INCLUDE\\s+\\KKCM_", "CKM_");
    forced_context(importer, side_field(line, side, "ContextCode"));
    put_code(importer, node, text, side_field(line, side, "Techno"), side_field(line, side, "LschemaName"),
             tasks->is_procedure);
}

void lone_task(Importer *importer, Node *node, const char *text, const char *technology, const char *schema)
{
    const char *why = command_obstacle(importer, text, technology);
    importer->at = node;
    if (why)
        needs_person(importer, "%s", why);
    if (!put(importer, node, "description", why ? text : NULL))
        put_code(importer, node, text, technology, schema, true);
}

/* Whether the block that is open before `text` closes only with its last brace. */
static bool is_one_block(Importer *importer, const char *text)
{
    const char *code = replaced(importer, text, "(?:^|%>).*?(?:<%|$)", " ");
    int depth = 1;
    for (; *code && depth; code++)
        depth += (*code == '{') - (*code == '}');
    return !strchr(code, '}');
}

/* A task that only an option switches on need not keep mappings from using the rest of its module. */
static void put_unconverted(Tasks *tasks, Node *node, const GPtrArray *options, const char *why, const char *code)
{
    Importer *importer = tasks->importer;
    bool is_optional = list_length(options) && !tasks->is_procedure;
    EACH(const char, option, options)
        is_optional &= name_equal(node_get(node_get(tasks->options, option), "default")->text, "false");
    /* Or its template has one `if` on options around all of it. */
    const char *guard =
        tasks->is_procedure || matches(importer, code, "<%[^=%]*\\belse\\b")
            ? NULL
            : captured(importer, code,
                       "^(<%\\s*if\\s*\\([^%{]*get(?:Option|UserExit)[^%{]*\\{\\s*%>).*<%\\s*\\}\\s*;?\\s*%>$");
    if (is_optional || (guard && is_one_block(importer, code + strlen(guard)))) {
        importer->at = NULL;
        needs_person(importer, "the task \"%s\" fails where an option turns it on: %s", node_get(node, "name")->text,
                     why);
        put(importer, node, "sql",
            is_optional
                ? REFUSAL
                : arena_printf(importer->arena, "%s\n%s\n<%% } %%>", with_option_names(importer, guard), REFUSAL));
    } else {
        needs_person(importer, "%s", why);
    }
    put(importer, node, "description", code);
}

static const char *task_name(Tasks *tasks, const Object *line)
{
    Arena *arena = tasks->importer->arena;
    const char *plain = g_strstrip(arena_strdup(arena, or_else(field(line, "SqlName"), "Task")));
    const char *name = plain;
    for (int number = 2; !g_hash_table_add(tasks->names, (char *)name); number++)
        name = arena_printf(arena, "%s %d", plain, number);
    return name;
}

static bool is_encrypted(const Object *line, const char *key)
{
    const GPtrArray *headers = objects_with(line, "TxtHeader", "ITxt", field(line, key));
    return headers && field_flag(headers->pdata[0], "Enc", false);
}

static void import_task(Tasks *tasks, const Object *line)
{
    Importer *importer = tasks->importer;
    const char *name = task_name(tasks, line);
    const char *target = field_text(line, "DefITxt");
    const char *source = field_text(line, "ColITxt");
    GPtrArray *options = field_flag(line, "AlwaysExe", true) ? NULL : linked_options(tasks, line);
    importer->at = NULL;
    if (matches(importer, or_else(target, source), "getTemporaryIndex")) {
        note(importer, "the task \"%s\" gives way to Weir's own choice of temporary indexes", name);
        if (!matches(importer, target, "create\\b.*\\bindex\\b") || !field_is(tasks->module, "TrtType", "KL"))
            return;
        target = "<%=odiRef.getIndexes(\"COLL_NAME\")%>";
    }
    if ((options && !options->len) || (!target && !source)) {
        note(importer, "the task \"%s\" is left out, since it is empty or never ran", name);
        return;
    }
    Node *node = importer->at = put_map(importer, tasks->tasks, NULL);
    put(importer, node, "name", name);
    put_conditions(tasks, line, node, options);
    put_flags(tasks, line, node);
    if (is_encrypted(line, "DefITxt") || is_encrypted(line, "ColITxt")) {
        needs_person(importer, "its code is encrypted: decrypt it in ODI, and export it again");
        return;
    }
    const char *why = or_else(command_obstacle(importer, target, field(line, "DefTechno")),
                              command_obstacle(importer, source, field(line, "ColTechno")));
    if (why) {
        put_unconverted(tasks, node, options, why,
                        source && target ? arena_printf(importer->arena, "%s\n\n%s", source, target)
                                         : or_else(target, source));
    } else if (target || tasks->is_procedure) {
        Node *rows = new_map(importer);
        if (target && source)
            put_command(tasks, line, "Col", source, rows);
        put_short(importer, node, "source", rows, "sql");
        put_command(tasks, line, target ? "Def" : "Col", or_else(target, source), node);
    } else {
        /* A module's task cannot name the source's server, except for the rows that it reads. */
        put_command(tasks, line, "Col", source, put_map(importer, node, "source"));
        put(importer, node, "sql", "/* the source's command does the work */");
    }
}

static void put_transaction(Tasks *tasks, const GPtrArray *lines)
{
    guint within = 0, outside = 0, commits = 0;
    EACH(const Object, line, lines) {
        bool in_transaction = field(line, "DefConnectId") != NULL;
        within += in_transaction;
        outside += !in_transaction && field(line, "DefLschemaName");
        commits += in_transaction && field_flag(line, "DefIndCommit", false) && line_index + 1 < lines->len;
    }
    if (within && !outside && !commits)
        put(tasks->importer, tasks->root, "transaction", "true");
    else if (within)
        note(tasks->importer, "some of its tasks shared a transaction; now each commits by itself");
}

/* A schema that all tasks have is written once. */
static void hoist_schema(Tasks *tasks)
{
    const char *common = NULL;
    EACH(const Node, task, tasks->tasks->items) {
        const Node *schema = node_get(task, "schema");
        if (schema && common && !name_equal(schema->text, common))
            return;
        common = schema ? schema->text : common;
    }
    EACH(Node, task, tasks->tasks->items)
        g_ptr_array_remove(task->items, (Node *)node_get(task, "schema"));
    put(tasks->importer, tasks->root, "schema", common);
}

void tasks_import(Importer *importer, const Object *module, Node *root)
{
    Tasks tasks = {importer,
                   module,
                   !node_get(root, "kind"),
                   root,
                   new_map(importer),
                   node_new(importer->arena, NODE_LIST, NULL),
                   name_map(importer->arena)};
    const GPtrArray *lines = children(module, "LineTrt", "ITrt", "OrdTrt");
    EACH(const Object, option, children(module, "UserExit", "ITrt", "Position"))
        import_option(&tasks, option);
    EACH(const Object, line, lines)
        import_task(&tasks, line);
    importer->at = root;
    if (!tasks.tasks->items->len)
        needs_person(importer, "the exports hold none of its tasks");
    if (tasks.is_procedure) {
        hoist_schema(&tasks);
        put_transaction(&tasks, lines);
    }
    node_put(root, "options", tasks.options);
    node_put(root, "tasks", tasks.tasks);
}
