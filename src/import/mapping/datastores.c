/* The sources and targets of a 12c mapping, with what its physical design says of them. */
#include "import/mapping/graph.h"

enum { MOST_NODES_DEEP = 1000 };

/* A component's own node, and not an access point before it. */
static const Object *physical_node(const Graph *graph, const Object *component)
{
    EACH(const Object, node, children(component, "PhyNode", "IMapComp", NULL))
        if (!field_is(node, "NodeType", "A") &&
            (!graph->design || field_is(node, "IOwnerDs", field(graph->design, "IDeploySpec"))))
            return node;
    return NULL;
}

const char *unit_schema(const Graph *graph, const Object *component)
{
    const Object *unit = follow(physical_node(graph, component), "IExecUnit", "ExecUnit");
    return field(follow(unit, "ILschemaRef", "MapRef"), "QualifiedName");
}

Datastore *part_datastore(Graph *graph, const Object *component)
{
    Importer *importer = graph->importer;
    const Object *reference = follow(component, "IMapRef", "MapRef");
    Object *table =
        field(reference, "RefGuid") ? export_find(importer->export, "Table", field(reference, "RefGuid")) : NULL;
    const char *model = captured(importer, field(reference, "QualifiedName"), "^([^.]+)\\.");
    const char *name =
        or_else(captured(importer, field(reference, "QualifiedName"), "\\.(.+)"), field(component, "Name"));
    EACH(Object, each, table ? NULL : export_all(importer->export, "Table"))
        if (field_is(each, "TableName", name) && field_is(follow(each, "IMod", "Model"), "CodMod", model))
            table = each;
    if (table)
        return datastore_of(importer, table);
    Datastore *datastore =
        datastore_named(importer, or_else(unit_schema(graph, component), model), or_else(name, "unnamed"));
    /* The types of its attributes are named after their technology. */
    EACH(const Object, point, children(component, "MapCp", "IOwnerMapComp", NULL)) {
        const Object *type = follow(child(point, "MapAttr", "IOwnerMapCp"), "IDataMapRef", "MapRef");
        datastore->technology =
            or_else(datastore->technology, captured(importer, field(type, "QualifiedName"), "^([^.]+)\\."));
    }
    return datastore;
}

const char *part_mapping(Graph *graph, const Object *component)
{
    Importer *importer = graph->importer;
    const Object *reference = follow(component, "IMapRef", "MapRef");
    Object *mapping = export_find(importer->export, "Mapping", field(reference, "RefGuid"));
    if (mapping)
        return name_of(importer, mapping);
    const char *name = tidy_name(importer, or_else(reference_name(graph, reference), field(component, "Name")));
    if (!g_hash_table_contains(importer->runnables, name))
        note(importer, "it uses the reusable mapping %s, which is not in these exports", name);
    return name;
}

static const char *module_at(Graph *graph, const Object *node, const char *key)
{
    Importer *importer = graph->importer;
    const Object *reference = follow(node, key, "MapRef");
    const char *own = field(export_find(importer->export, "Trt", field(reference, "RefGuid")), "TrtName");
    const char *path = replaced(importer, field(reference, "QualifiedName"), "\\.GLOBAL$", "");
    const char *name =
        or_else(own, or_else(captured(importer, path, "(?:^|\\.)([A-Z]KM .*)"), captured(importer, path, "([^.]+)$")));
    return name ? g_strstrip(arena_strdup(importer->arena, name)) : NULL;
}

static Node *options_at(Graph *graph, const Object *node)
{
    Importer *importer = graph->importer;
    Node *options = new_map(importer);
    EACH(const Object, group, children(node, "MapProp", "IPhyNode", NULL)) {
        EACH(const Object, option, children(group, "MapProp", "IMapPropParent", NULL)) {
            const char *name = option_name(importer, field(option, "Name"));
            if (!node_get(options, name))
                put(importer, options, name, property_text(option));
        }
    }
    return options;
}

static void give_module(Graph *graph, const Object *node, const char *lkm, const Node *options, int depth)
{
    const Part *part = g_hash_table_lookup(graph->by_object, follow(node, "IMapComp", "MapComp"));
    if (depth && part && node_get(part->node, "source")) {
        graph->importer->at = part->node;
        source_module(graph->importer, part->node, lkm, options);
    } else if (depth && part && part->datastore && !part->inputs->len && lkm &&
               !matches(graph->importer, lkm, "^XKM")) {
        /* A dataset's sources cannot name one. */
        Node *scratch = new_map(graph->importer);
        source_module(graph->importer, scratch, lkm, options);
        if (node_get(scratch, "lkm"))
            note(graph->importer, "%s is in a dataset, and is loaded by Weir's module and not by %s", part->name, lkm);
    }
    EACH(const Object, inner, depth < MOST_NODES_DEEP ? children(node, "PhyNode", "IParPhyNode", NULL) : NULL)
        if (!field_is(inner, "NodeType", "A"))
            give_module(graph, inner, lkm, options, depth + 1);
}

void loading_convert(Graph *graph)
{
    Importer *importer = graph->importer;
    Node *root = importer->at = (Node *)importer->item->node;
    EACH(const Object, node, children(graph->design, "PhyNode", "IOwnerDs", NULL)) {
        const Part *part = g_hash_table_lookup(graph->by_object, follow(node, "IMapComp", "MapComp"));
        importer->at = root;
        if (field_is(node, "NodeType", "A")) {
            give_module(graph, node,
                        or_else(module_at(graph, node, "ITgtCompKm"), module_at(graph, node, "ISrcCompKm")),
                        options_at(graph, node), 0);
        } else if (part && !node_get(part->node, "target")) {
            /* An extract module may have been given SQL to run in place of the component's. */
            source_module(importer, new_map(importer), NULL, options_at(graph, node));
        }
    }
}

static MappedColumn *mapped_column(Graph *graph, const Part *part, const Object *attribute)
{
    Importer *importer = graph->importer;
    const char *value =
        setting_flag(graph, attribute, "^ACTIVE", true) ? attribute_value(graph, attribute, NULL) : NULL;
    if (!value && field(child(attribute, "MapExpr", "IOwnerMapAttr"), "Txt") &&
        !setting_flag(graph, attribute, "^ACTIVE", true))
        note(importer, "the expression of %s was not active, and is left out", attribute_name(graph, attribute));
    if (!value)
        return NULL;
    const char *name = attribute_name(graph, attribute);
    int position = part->datastore->columns ? names_find(part->datastore->columns, name) : -1;
    const Object *expression = child(attribute, "MapExpr", "IOwnerMapAttr");
    MappedColumn column = {.name = position < 0 ? name : part->datastore->columns->pdata[position],
                           .expression = value,
                           .insert = setting_flag(graph, attribute, "^INSERT_IND", true),
                           .update = setting_flag(graph, attribute, "^UPDATE_IND", true),
                           .in_key = setting_flag(graph, attribute, "^KEY_IND", false),
                           .on_target = field_is(expression, "ExecOnHint", "T") &&
                                        !matches(importer, value, "[a-z]\\w*\\.(?!nextval)[a-z\"]"),
                           .checks_null = setting_flag(graph, attribute, "^CHECK_NOT_NULL", false),
                           .flags = arena_list(importer->arena)};
    for (int flag = 1; flag <= UD_FLAGS; flag++) {
        g_autofree char *pattern = g_strdup_printf("^UD_?%d(?:_|$)", flag);
        if (setting_flag(graph, attribute, g_intern_string(pattern), false))
            list_add(column.flags, arena_printf(importer->arena, "%d", flag));
    }
    return ARENA_COPY(importer->arena, MappedColumn, &column);
}

static const char *reject_limit(Graph *graph, const Part *part)
{
    const char *limit = captured(graph->importer, setting(graph, part->object, "^REJECT_LIMIT$"), "^(\\d+)");
    const char *unit = setting(graph, part->object, "^REJECT_LIMIT_");
    bool is_share = matches(graph->importer, unit, "percent|%|^true$");
    return limit && is_share ? arena_printf(graph->importer->arena, "%s%%", limit) : limit;
}

/* The rules that the target sets to `value`. Each is a property that is named after its rule, or that refers to it. */
static GPtrArray *rules_set_to(Graph *graph, const Part *part, const char *value)
{
    GPtrArray *names = arena_list(graph->importer->arena);
    GPtrArray *properties = children(part->object, "MapProp", "IMapComp", NULL);
    EACH(Object, group, children(part->object, "MapProp", "IMapComp", NULL))
        list_add_all(properties, children(group, "MapProp", "IMapPropParent", NULL));
    EACH(Object, each, properties) {
        const char *name =
            or_else(reference_name(graph, follow(each, "IPropXrefValue", "MapRef")), field(each, "Name"));
        if (!name || !g_hash_table_contains(part->datastore->rules, name))
            continue;
        each->read = true;
        if (field_is(each, "PropValue", value))
            list_add(names, name);
    }
    return names;
}

static void convert_target(Graph *graph, Part *part)
{
    Importer *importer = graph->importer;
    const Input *input = part->inputs->pdata[0];
    const Object *node = physical_node(graph, part->object);
    put(importer, part->node, "target", datastore_used(importer, part->datastore));
    put(importer, part->node, "from", input_name(graph, input));
    TargetDraft draft = {.datastore = part->datastore,
                         .node = part->node,
                         .columns = arena_list(importer->arena),
                         .unmapped = arena_list(importer->arena),
                         .visible = input->from->visible,
                         .ikm = module_at(graph, node, "ITgtCompKm"),
                         .ckm = module_at(graph, node, "ICheckKm"),
                         .options = options_at(graph, node),
                         .integration = setting(graph, part->object, "^INTEGRATION_TYPE$"),
                         .key = captured(importer, setting(graph, part->object, "^UPDATE_KEY$"), "([^.]+)$"),
                         .max_errors = reject_limit(graph, part),
                         .skipped_rules = rules_set_to(graph, part, "false"),
                         .forced_rules = rules_set_to(graph, part, "true"),
                         .journalized = graph->journalized};
    /* A loading module may write the target itself. */
    if (matches(importer, draft.ikm, "^[XL]KM"))
        draft.ikm = NULL;
    GPtrArray *attributes = part_attributes(graph, part, "O");
    list_add_all(attributes, part_attributes(graph, part, "I"));
    EACH(const Object, attribute, attributes) {
        const MappedColumn *column = mapped_column(graph, part, attribute);
        if (column)
            list_add(draft.columns, column);
        else
            list_add(draft.unmapped, attribute_name(graph, attribute));
    }
    if (!draft.columns->len || part->inputs->len > 1)
        needs_person(importer, "it has no mapped column, or more than one input");
    target_convert(importer, &draft);
}

void datastore_convert(Graph *graph, Part *part)
{
    Importer *importer = graph->importer;
    const char *context = setting(graph, part->object, "CONTEXT$");
    const char *partition = captured(importer, setting(graph, part->object, "PARTITION"), "([^.]+)$");
    part->visible = part->datastore->columns;
    if (part->inputs->len) {
        convert_target(graph, part);
        forced_context(importer, context);
        if (partition)
            needs_person(importer, "it loaded only the partition %s: give it a `scope`", partition);
        return;
    }
    put(importer, part->node, "source", datastore_used(importer, part->datastore));
    put(importer, part->node, "context", context ? tidy_name(importer, context) : NULL);
    put(importer, part->node, "partition", partition);
    if (setting_flag(graph, part->object, "^JOURNALIZING|^JOURNALIZED_DATA_ONLY", false)) {
        source_journalized(importer, part->node, part->datastore, setting(graph, part->object, "^JOURNAL.*FILTER"));
        graph->journalized = true;
    }
}
