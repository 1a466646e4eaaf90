/* Packages, and what scenarios stand for. */
#include "import/modules.h"
#include "import/sql_text.h"
#include "import/steps.h"

typedef struct {
    Importer *importer;
    GPtrArray *order;  /* the steps as they are written: the main line first */
    GHashTable *names; /* from each to its name */
    bool excuses, stores;
} Steps;

static bool is_runnable(const Importer *importer, const char *name)
{
    for (DocumentKind kind = DOCUMENT_MAPPING; importer->project && kind <= DOCUMENT_PACKAGE; kind++)
        if (project_has_document(importer->project, kind, name))
            return true;
    return g_hash_table_contains(importer->runnables, name);
}

static const char *known_runnable(Importer *importer, const char *odi_name)
{
    const char *name = tidy_name(importer, odi_name);
    if (!is_runnable(importer, name))
        note(importer, "it runs %s, which is not in these exports", name);
    return name;
}

const char *scenario_runnable(Importer *importer, const char *scenario)
{
    const char *name = g_hash_table_lookup(importer->scenarios, or_else(scenario, ""));
    return name ? name : known_runnable(importer, scenario);
}

static const char *runnable_at(Importer *importer, const Object *step, const char *key, const char *class)
{
    Object *object = follow(step, key, class);
    const char *name = object ? name_of(importer, object) : NULL;
    return name ? name : known_runnable(importer, or_else(follow_name(step, key, class), field(step, "StepName")));
}

static const Node *variable_at(Importer *importer, const Object *step)
{
    Object *variable = follow(step, "IVar", "Var");
    if (variable)
        return node_get(node_get(importer->definitions, "variables"), name_of(importer, variable));
    return variable_node(importer,
                         or_else(follow_name(step, "IVar", "Var"), or_else(field(step, "StepName"), "unnamed")));
}

static void put_procedure(Importer *importer, const Object *step, Node *node)
{
    put(importer, node, "run", runnable_at(importer, step, "ITrt", "Trt"));
    Node *options = put_map(importer, node, "options");
    EACH(const Object, used, children(step, "UeUsed", "IInstance", NULL)) {
        const Object *option = follow(used, "IUserExit", "UserExit");
        const char *odi_name = option ? field(option, "UeName") : follow_name(used, "IUserExit", "UserExit");
        const char *name = option_name(importer, odi_name);
        if (!odi_name)
            needs_person(importer, "it sets an option of a procedure that is not in the exports");
        else if ((!option ||
                  object_newest(follow(option, "ITrt", "Trt")) == object_newest(follow(step, "ITrt", "Trt"))) &&
                 !node_get(options, name) && g_strcmp0(option_value(used), option_value(option)) != 0)
            put(importer, options, name, option_text(importer, option, name, option_value(used)));
    }
}

static void put_variable_step(Steps *steps, const Object *step, Node *node)
{
    Importer *importer = steps->importer;
    const Node *variable = variable_at(importer, step);
    const char *value = given_value(step);
    const Node *history = node_get(variable, "history");
    if (field_is(step, "StepType", "VD")) {
        put(importer, node, "declare", variable->key);
        return;
    }
    if (field_is(step, "StepType", "VE")) {
        put(importer, node, "evaluate", step_comparison(importer, variable, field(step, "VarOp"), value));
        return;
    }
    steps->stores |= !history || !g_str_equal(history->text, "none");
    if (field_is(step, "StepType", "V")) {
        step_refresh(importer, node, variable);
    } else if (field(step, "VarOp") && !field_is(step, "VarOp", "=")) {
        put(importer, node, "increment", variable->key);
        put(importer, node, "by", field_is(step, "VarIncr", "1") ? NULL : field(step, "VarIncr"));
    } else {
        step_set(importer, node, variable, value);
    }
}

static void put_model_step(Importer *importer, const Object *step, Node *node)
{
    const Datastore *datastore = datastore_of(importer, follow(step, "ITable", "Table"));
    const char *logical = field(follow(step, "IMod", "Model"), "LschemaName");
    if (field_is(step, "StepType", "CD") ? !datastore : !logical || field_is(step, "StepType", "CS")) {
        needs_person(importer, "it works on a sub-model, or on a model that is not in the exports");
        return;
    }
    const char *subject =
        field_is(step, "StepType", "CD") ? datastore_used(importer, datastore) : logical_schema(importer, logical);
    put(importer, node, field_is(step, "StepType", "RM") ? "reverse" : "check", subject);
    put(importer, node, "delete", field_flag(step, "DeleteErrors", false) ? "true" : NULL);
    /* ODI listed the violations, and went on. */
    if (!field_is(step, "StepType", "RM") && !field(step, "KoNextStep"))
        put(importer, node, "optional", "true");
}

static void put_journal_step(Importer *importer, const Object *step, Node *node)
{
    static const char *const actions[][2] = {{"CreateJournal", "start"},        {"CreateSubcriber", "subscribe"},
                                             {"ExtendJrn", "extend"},           {"LockJrn", "lock"},
                                             {"UnlockJrn", "unlock"},           {"PurgeJrn", "purge"},
                                             {"DropSubscriber", "unsubscribe"}, {"DropJournal", "stop"}};
    const Datastore *datastore = datastore_of(importer, follow(step, "ITable", "Table"));
    const char *logical = datastore ? datastore->schema : field(follow(step, "IMod", "Model"), "LschemaName");
    if (!logical)
        needs_person(importer, "it works on the journal of a model that is not in the exports");
    else if (datastore || field_is(step, "StepType", "JS"))
        note(importer, "the step for the journal of %s now acts on all journals of %s",
             datastore ? datastore->name : "a sub-model", logical);
    put(importer, node, "journal", logical ? logical_schema(importer, logical) : NULL);
    Node *list = put_list(importer, node, "action", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(actions); i++)
        put(importer, list, NULL, field_flag(step, actions[i][0], false) ? actions[i][1] : NULL);
    Node *subscribers = put_list(importer, node, "subscriber", NULL);
    const char *names = or_else(field_text(step, "ITxtSubscribers"), field(step, "SubscriberLst"));
    EACH(const char, name, sql_list(importer, replaced(importer, names, "[\\n;]", ",")))
        put(importer, subscribers, NULL, tidy_name(importer, name));
}

static void put_action(Steps *steps, const Object *step, Node *node)
{
    Importer *importer = steps->importer;
    const char *type = or_else(field(step, "StepType"), "");
    const char *command = or_else(field_text(step, "ITxtAction"), "");
    Object *design = follow(step, "IDeploySpec", "DeploySpec");
    if (name_equal(type, "M"))
        put(importer, node, "run",
            design && name_of(importer, design) ? name_of(importer, design)
                                                : runnable_at(importer, step, "IMapping", "Mapping"));
    else if (name_equal(type, "F"))
        put(importer, node, "run", runnable_at(importer, step, "IPop", "Pop"));
    else if (name_equal(type, "T"))
        put_procedure(importer, step, node);
    else if (matches(importer, type, "^V[DSE]?$"))
        put_variable_step(steps, step, node);
    else if (matches(importer, type, "^[SO]E$"))
        put(importer, node, "tool", (name_equal(type, "OE") ? shell_command : tool_command)(importer, command));
    else if (matches(importer, type, "^(?:C[MSD]|RM)$"))
        put_model_step(importer, step, node);
    else if (matches(importer, type, "^J"))
        put_journal_step(importer, step, node);
    else
        needs_person(importer, "Weir does not know steps of the type %s", type);
    forced_context(importer, field(step, "ContextCode"));
}

/* `side` is "Ok" or "Ko". */
static const Object *successor(Importer *importer, const Object *step, const char *side)
{
    if (field_flag(step, arena_printf(importer->arena, "%sExit", side), false))
        return NULL;
    return follow(step, arena_printf(importer->arena, "%sNextStep", side), "Step");
}

static const char *name_or_end(const Steps *steps, const Object *step)
{
    return or_else(g_hash_table_lookup(steps->names, step), "end");
}

static void put_links(Steps *steps, const Object *step, const Object *below, Node *node)
{
    Importer *importer = steps->importer;
    const Object *next = successor(importer, step, "Ok");
    const Object *other = successor(importer, step, "Ko");
    if (node_get(node, "evaluate")) {
        put(importer, node, "on_true", name_or_end(steps, next));
        put(importer, node, "on_false", name_or_end(steps, other));
        return;
    }
    put(importer, node, "on_success", next == below ? NULL : name_or_end(steps, next));
    /* An ODI session takes the status of its last step, so one that goes on has excused the failure. */
    if (other) {
        put(importer, node, "optional", "true");
        put(importer, node, "on_failure", other == next ? NULL : name_or_end(steps, other));
        steps->excuses = true;
    }
    if (field_number(step, "KoRetry", 0) > 0) {
        put(importer, node, "retries", field(step, "KoRetry"));
        if (field_number(step, "KoRetryInterv", 0) > 0)
            put(importer, node, "retry_delay", arena_printf(importer->arena, "%ss", field(step, "KoRetryInterv")));
    }
}

static void add_line(Steps *steps, GHashTable *taken, const Object *step)
{
    for (; step && !g_hash_table_contains(steps->names, step); step = successor(steps->importer, step, "Ok")) {
        g_hash_table_insert(steps->names, (void *)step,
                            (char *)step_name(steps->importer, taken, field(step, "StepName")));
        list_add(steps->order, step);
    }
}

static void convert_package(Importer *importer, const Object *package, Node *root)
{
    Steps steps = {importer, arena_list(importer->arena), .names = arena_map(importer->arena, NULL, NULL)};
    GHashTable *taken = name_map(importer->arena);
    const GPtrArray *all = children(package, "Step", "IPackage", "Nno");
    EACH(const Object, step, all)
        if (!steps.order->len && field_number(step, "Nno", -1) >= 0)
            add_line(&steps, taken, step);
    EACH(const Object, step, steps.order)
        add_line(&steps, taken, successor(importer, step, "Ko"));
    EACH(const Object, step, all)
        if (!g_hash_table_contains(steps.names, step))
            note(importer, "the step \"%s\" is left out, since no step leads to it",
                 or_else(field(step, "StepName"), ""));
    put(importer, root, "description", field_text(package, "ITxtPack"));
    Node *listed = put_map(importer, root, "steps");
    EACH(const Object, step, steps.order) {
        Node *node = importer->at = put_map(importer, listed, name_or_end(&steps, step));
        put_action(&steps, step, node);
        put_links(&steps, step, step_index + 1 < steps.order->len ? steps.order->pdata[step_index + 1] : NULL, node);
    }
    importer->at = root;
    if (!steps.order->len)
        needs_person(importer, "it has no first step");
    if (steps.excuses && steps.stores)
        note(importer, "where one of its optional steps fails, Weir does not store the variables that it has set");
}

void packages_import(Importer *importer)
{
    EACH(Object, package, export_all(importer->export, "Package")) {
        Node *root = add_document(importer, "packages", package, name_of(importer, package));
        begin_item(importer, "package", field(package, "PackName"), root);
        convert_package(importer, package, root);
    }
}

/* The name of what it was generated from, where the project has that; else NULL. */
static const char *scenario_source(Importer *importer, const Object *scenario)
{
    static const char *const sources[][2] = {
        {"IPackage", "Package"}, {"IMapping", "Mapping"}, {"IPop", "Pop"}, {"ITrt", "Trt"}};
    const char *name = field(scenario, "ScenName");
    Object *design = follow(scenario, "IDeploySpec", "DeploySpec");
    if (design && name_of(importer, design))
        return name_of(importer, design);
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++) {
        Object *source = follow(scenario, sources[i][0], sources[i][1]);
        if (source)
            return name_of(importer, source);
        name = or_else(follow_name(scenario, sources[i][0], sources[i][1]), name);
    }
    name = tidy_name(importer, name);
    return is_runnable(importer, name) ? name : NULL;
}

void scenarios_import(Importer *importer)
{
    EACH(Object, scenario, export_all(importer->export, "Scen")) {
        const char *odi_name = or_else(field(scenario, "ScenName"), "unnamed");
        const char *name = scenario_source(importer, scenario);
        Item *item = begin_item(
            importer, "scenario",
            arena_printf(importer->arena, "%s %s", odi_name, or_else(field(scenario, "ScenVersion"), "")), NULL);
        if (name) {
            note(importer, "its callers run %s as it is now; `weir scenario build %s` freezes that", name, name);
        } else {
            name = runnable_name(importer, scenario, odi_name);
            item->node = importer->at = add_document(importer, "packages", NULL, name);
            if (follow(scenario, "IVar", "Var"))
                step_refresh(importer, put_map(importer, put_map(importer, importer->at, "steps"), "refresh"),
                             variable_at(importer, scenario));
            else
                needs_person(importer,
                             "a scenario is generated code: import what it was made from, and delete this file");
        }
        g_hash_table_insert(importer->scenarios, (char *)odi_name, (char *)name);
    }
}
