/* Interfaces, the mappings of 10g and 11g: datasets, joined by set operators, for one target. */
#include "import/mapping/interface.h"
#include "import/modules.h"

/* NULL where the dataset does not map it. */
static const char *column_value(const Interface *interface, const Object *column, const Dataset *dataset)
{
    const Object *holder = g_str_equal(dataset->owner_field, "IPop") || field(column, "ITxtMap") ? column : NULL;
    EACH(const Object, mapping, field_is(column, "ExeDb", "T") ? NULL : children(column, "PopMapping", "IPopCol", NULL))
        if (field_is(mapping, "IDataSet", field(dataset->object, "IDataSet")) && field_text(mapping, "ITxtMap"))
            holder = mapping;
    SqlScope scope = scope_at(interface, dataset, holder);
    return field_flag(column, "IndEnable", true) ? sql_value(interface->importer, &scope, field_text(holder, "ITxtMap"))
                                                 : NULL;
}

static MappedColumn *mapped_column(Importer *importer, const Object *column, const char *name)
{
    MappedColumn mapped = {name,
                           NULL,
                           field_flag(column, "IndIns", true),
                           field_flag(column, "IndUpd", true),
                           field_flag(column, "IndKeyUpd", false),
                           field_is(column, "ExeDb", "T"),
                           field_flag(column, "CheckNotNull", false),
                           arena_list(importer->arena)};
    for (int flag = 1; flag <= UD_FLAGS; flag++)
        if (field_flag(column, arena_printf(importer->arena, "IndUd%d", flag), false))
            list_add(mapped.flags, arena_printf(importer->arena, "%d", flag));
    return ARENA_COPY(importer->arena, MappedColumn, &mapped);
}

/* What a flow gives for each of the draft's columns. */
typedef struct {
    const char *from;
    GPtrArray *values; /* "null" for a column that it does not map */
} Branch;

static Node *add_component(Interface *interface, const char *text)
{
    Importer *importer = interface->importer;
    return importer->at = put_map(importer, interface->components, component_name(importer, interface->taken, text));
}

/* Makes the column an attribute of `node`, and returns how it is read from there. */
static const char *behind(Interface *interface, const Node *node, const MappedColumn *column)
{
    Importer *importer = interface->importer;
    list_add(interface->visible, column->name);
    return arena_printf(importer->arena, "%s.%s", node->key, spelled_name(importer, column->name));
}

/* Leads the branch through an aggregate or a distinct. */
static Node *project(Interface *interface, Branch *branch, const char *kind, const char *text)
{
    Importer *importer = interface->importer;
    Node *node = add_component(interface, text);
    put(importer, node, kind, branch->from);
    Node *attributes = put_map(importer, node, "attributes");
    interface->visible = arena_list(importer->arena);
    EACH(const MappedColumn, column, interface->draft.columns) {
        const char *value = branch->values->pdata[column_index];
        if (column->on_target || g_str_equal(value, "null"))
            continue;
        put(importer, attributes, column->name, value);
        branch->values->pdata[column_index] = (char *)behind(interface, node, column);
    }
    branch->from = node->key;
    return node;
}

/* ODI groups each dataset on its own, and makes it distinct, before any set operator. */
static void group_branch(Interface *interface, const Dataset *dataset, Branch *branch)
{
    Importer *importer = interface->importer;
    bool groups = dataset->having->len;
    EACH(const char, value, branch->values)
        groups |= is_aggregate(importer, value);
    if (groups)
        put(importer, project(interface, branch, "aggregate", "grouped"), "having", all_of(importer, dataset->having));
    if (field_flag(interface->interface, "DistinctRows", false))
        project(interface, branch, "distinct", "unique_rows");
}

static void combine(Interface *interface, const GPtrArray *datasets, const GPtrArray *branches)
{
    Importer *importer = interface->importer;
    Node *node = add_component(interface, "combined");
    Node *inputs = put_list(importer, node, "set", NULL);
    Node *operators = put_list(importer, node, "operator", NULL);
    Node *attributes = put_map(importer, node, "attributes");
    EACH(const Branch, branch, branches) {
        const Dataset *dataset = datasets->pdata[branch_index];
        const char *given = tidy_name(importer, or_else(field(dataset->object, "DsOperator"), "union"));
        put(importer, inputs, NULL, branch->from);
        put(importer, operators, NULL, branch_index ? replaced(importer, given, "_", " ") : NULL);
    }
    Branch *first = branches->pdata[0];
    interface->visible = arena_list(importer->arena);
    EACH(const MappedColumn, column, interface->draft.columns) {
        if (column->on_target)
            continue;
        Node *values = put_list(importer, attributes, column->name, NULL);
        EACH(const Branch, branch, branches)
            put(importer, values, NULL, branch->values->pdata[column_index]);
        first->values->pdata[column_index] = (char *)behind(interface, node, column);
    }
    first->from = node->key;
}

static void add_column(Interface *interface, const Object *column, const GPtrArray *datasets, const GPtrArray *branches)
{
    Importer *importer = interface->importer;
    const char *name =
        stored_name(importer, or_else(field(follow(column, "ICol", "Col"), "ColName"), field(column, "ColName")));
    GPtrArray *values = arena_list(importer->arena);
    bool is_mapped = false;
    EACH(const Dataset, dataset, datasets) {
        const char *value = column_value(interface, column, dataset);
        list_add(values, or_else(value, "null"));
        is_mapped |= value != NULL;
    }
    if (!is_mapped) {
        list_add(interface->draft.unmapped, name);
        return;
    }
    list_add(interface->draft.columns, mapped_column(importer, column, name));
    EACH(const Branch, branch, branches)
        list_add(branch->values, values->pdata[branch_index]);
}

/* Returns the component that the target reads. */
static const char *convert_columns(Interface *interface, const GPtrArray *datasets)
{
    Arena *arena = interface->importer->arena;
    GPtrArray *branches = arena_list(arena);
    EACH(const Dataset, dataset, datasets) {
        Branch branch = {dataset->name, arena_list(arena)};
        list_add(branches, ARENA_COPY(arena, Branch, &branch));
    }
    EACH(const Object, column, children(interface->interface, "PopCol", "IPop", "Pos"))
        add_column(interface, column, datasets, branches);
    EACH(Branch, branch, branches)
        group_branch(interface, datasets->pdata[branch_index], branch);
    if (branches->len > 1)
        combine(interface, datasets, branches);
    const Branch *result = branches->pdata[0];
    EACH(MappedColumn, column, interface->draft.columns)
        column->expression = result->values->pdata[column_index];
    return result->from;
}

static const char *module_name(Importer *importer, const Object *object, const char *key)
{
    const char *name = or_else(field(follow(object, key, "Trt"), "TrtName"), follow_name(object, key, "Trt"));
    if (!name && field(object, key) && g_str_equal(key, "ITrtKim"))
        needs_person(importer, "its integration module is not in the exports: import that with it");
    return name ? g_strstrip(arena_strdup(importer->arena, name)) : NULL;
}

static void read_settings(Interface *interface)
{
    Importer *importer = interface->importer;
    const Object *object = interface->interface;
    TargetDraft *draft = &interface->draft;
    draft->ikm = module_name(importer, object, "ITrtKim");
    draft->ckm = module_name(importer, object, "ITrtKcm");
    draft->key = field(object, "KeyName");
    draft->max_errors = field(object, "MaxErr");
    if (draft->max_errors && field_flag(object, "MaxErrPrct", false))
        draft->max_errors = arena_printf(importer->arena, "%s%%", draft->max_errors);
    EACH(const Object, used, children(object, "UeUsed", "IInstance", NULL)) {
        const Object *option = follow(used, "IUserExit", "UserExit");
        const char *name = option_name(importer, field(option, "UeName"));
        bool is_own =
            field_is(option, "ITrt", field(object, "ITrtKim")) || field_is(option, "ITrt", field(object, "ITrtKcm"));
        if (is_own && !node_get(draft->options, name) && g_strcmp0(option_value(used), option_value(option)) != 0)
            put(importer, draft->options, name, option_value(used));
    }
    EACH(const Object, rule, children(object, "PopConstraint", "IPop", NULL))
        if (field(rule, "ConstName") && field(rule, "ForcedValue"))
            list_add(field_flag(rule, "ForcedValue", true) ? draft->forced_rules : draft->skipped_rules,
                     field(rule, "ConstName"));
    forced_context(importer, field(object, "TargCtxCod"));
    if (field(object, "IPartition"))
        needs_person(importer, "it loaded only one partition: give it a `scope`");
}

static void put_output(const Interface *interface, const char *from)
{
    Importer *importer = interface->importer;
    put(importer, interface->draft.node, "output", from);
    Node *attributes = put_map(importer, interface->draft.node, "attributes");
    EACH(const MappedColumn, column, interface->draft.columns)
        put(importer, attributes, column->name, column->expression);
}

static void convert_interface(Importer *importer, Object *object, Node *root, bool as_subquery)
{
    Arena *arena = importer->arena;
    Interface interface = {importer, object, new_map(importer), name_map(arena), .visible = arena_list(arena)};
    TargetDraft *draft = &interface.draft;
    *draft = (TargetDraft){datastore_at(importer, object),
                           new_map(importer),
                           arena_list(arena),
                           .unmapped = arena_list(arena),
                           .options = new_map(importer),
                           .skipped_rules = arena_list(arena),
                           .forced_rules = arena_list(arena)};
    const char *staging = field(object, "LschemaName");
    interface.technology =
        or_else(schema_technology(importer, staging), or_else(draft->datastore->technology, "ORACLE"));
    put(importer, root, "description", field_text(object, "ITxtPopLib"));
    if (staging && !as_subquery && !name_equal(tidy_name(importer, staging), draft->datastore->schema))
        put(importer, root, "staging", logical_schema(importer, staging));
    node_put(root, "components", interface.components);
    const char *name = component_name(importer, interface.taken, draft->datastore->name);
    GPtrArray *datasets = arena_list(arena);
    EACH(const Object, dataset, children(object, "DataSet", "IPop", "DsOrder"))
        list_add(datasets, interface_dataset(&interface, dataset, "IDataSet"));
    if (!datasets->len)
        list_add(datasets, interface_dataset(&interface, object, "IPop"));
    importer->at = root;
    const char *from = convert_columns(&interface, datasets);
    importer->at = node_put(interface.components, name, draft->node);
    if (as_subquery) {
        put_output(&interface, from);
        return;
    }
    put(importer, draft->node, "target", datastore_used(importer, draft->datastore));
    put(importer, draft->node, "from", from);
    draft->visible = interface.visible;
    read_settings(&interface);
    if (!draft->columns->len)
        needs_person(importer, "it has no mapped column");
    target_convert(importer, draft);
}

void interfaces_import(Importer *importer)
{
    GHashTable *subqueries = arena_map(importer->arena, NULL, NULL);
    EACH(const Object, source, export_all(importer->export, "SourceTab"))
        g_hash_table_add(subqueries, (void *)subquery_of(importer, source));
    EACH(Object, object, export_all(importer->export, "Pop")) {
        Node *root = add_document(importer, "mappings", object, name_of(importer, object));
        begin_item(importer, "interface", field(object, "PopName"), root);
        convert_interface(importer, object, root, false);
        const char *name = g_hash_table_contains(subqueries, object) ? subquery_name(importer, object) : NULL;
        if (!name)
            continue;
        root = add_document(importer, "mappings", object, name);
        begin_item(importer, "interface as a subquery", field(object, "PopName"), root);
        convert_interface(importer, object, root, true);
    }
}
