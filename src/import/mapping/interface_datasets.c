/* The sources of an interface, with their joins, lookups and filters. */
#include "import/mapping/interface.h"
#include "import/modules.h"

Datastore *datastore_at(Importer *importer, const Object *object)
{
    Datastore *datastore = datastore_of(importer, follow(object, "ITable", "Table"));
    const char *name = or_else(field(object, "ResName"), or_else(field(object, "TableName"), field(object, "PopName")));
    /* An interface's own schema is its staging area, which need not be the target's. */
    const char *logical = field(object, "ITable") && !field_flag(object, "IndWorkTarg", true)
                              ? or_else(field(follow(object, "IMod", "Model"), "LschemaName"), field(object, "ModCode"))
                              : field(object, "LschemaName");
    return datastore ? datastore : datastore_named(importer, logical, or_else(name, "unnamed"));
}

bool is_aggregate(Importer *importer, const char *expression)
{
    const char *code = replaced(importer, or_else(expression, ""), "'[^']*'", "''");
    return matches(importer, code, "\\b(?:sum|min|max|avg|count|stddev|variance|median|listagg)\\s*\\(") &&
           !matches(importer, code, "\\bover\\s*\\(|\\bselect\\b");
}

static const char *source_alias(const Object *source)
{
    return or_else(field(source, "SrcTabAlias"), or_else(field(source, "TableName"), "source"));
}

const Object *subquery_of(Importer *importer, const Object *source)
{
    if (!field_flag(source, "IndSubAsDrvd", false))
        return NULL;
    const Object *found = object_newest(follow(source, "IPopSub", "Pop"));
    int count = 0;
    EACH(const Object, each, found ? NULL : export_all(importer->export, "Pop")) {
        if (field(each, "ITable") || !field_is(each, "TableName", field(source, "TableName")))
            continue;
        found = count++ ? NULL : each;
    }
    return found;
}

const char *subquery_name(Importer *importer, const Object *interface)
{
    /* The interface has a name already, so its first column bears this one. */
    Object *column = child(interface, "PopCol", "IPop");
    const char *name = arena_printf(importer->arena, "%s rows", or_else(field(interface, "PopName"), ""));
    return column ? runnable_name(importer, column, name) : NULL;
}

static bool is_journal_filter(Importer *importer, const Object *clause)
{
    return matches(importer, field_text(clause, "ITxtSql"), "\\bJRN_SUBSCRIBER\\b");
}

static const char *journal_filter(Importer *importer, const Dataset *dataset)
{
    EACH(const Object, clause, children(dataset->object, "PopClause", dataset->owner_field, NULL))
        if (field_flag(clause, "IndEnable", true) && is_journal_filter(importer, clause))
            return field_text(clause, "ITxtSql");
    return NULL;
}

/* A dataset's member has no settings, so a source that has some is read through a reusable mapping. */
static const char *member_of(Interface *interface, const Dataset *dataset, Object *source, const Alias *alias)
{
    Importer *importer = interface->importer;
    const char *table = datastore_used(importer, alias->datastore);
    const char *context = field(source, "ContextCode");
    const char *partition = field(follow(source, "IPartition", "Partition"), "PartitionName");
    bool journalized = field_flag(source, "IndJrn", false);
    interface->draft.journalized |= journalized;
    if (field(source, "IPartition") && !partition)
        needs_person(importer, "%s read one partition, which is not in the exports", alias->name);
    if (!context && !partition && !journalized)
        return table;
    if (name_of(importer, source))
        return name_of(importer, source);
    const char *name = runnable_name(
        importer, source, arena_printf(importer->arena, "%s %s", name_of(importer, interface->interface), alias->name));
    Node *components = put_map(importer, add_document(importer, "mappings", interface->interface, name), "components");
    Node *node = put_map(importer, components, "stored");
    put(importer, node, "source", table);
    put(importer, node, "context", context ? tidy_name(importer, context) : NULL);
    put(importer, node, "partition", partition);
    if (journalized)
        source_journalized(importer, node, alias->datastore, journal_filter(importer, dataset));
    put(importer, put_map(importer, components, "result"), "output", "stored");
    return name;
}

static void add_source(Interface *interface, Dataset *dataset, Object *source, Node *members)
{
    Importer *importer = interface->importer;
    Alias *alias = ARENA_NEW(importer->arena, Alias);
    const char *subquery = subquery_name(importer, subquery_of(importer, source));
    *alias = (Alias){component_name(importer, interface->taken, source_alias(source)),
                     subquery ? NULL : datastore_at(importer, source)};
    g_hash_table_insert(dataset->aliases, (char *)stored_name(importer, source_alias(source)), alias);
    put(importer, members, alias->name, subquery ? subquery : member_of(interface, dataset, source, alias));
    if (interface->visible && !subquery && alias->datastore->columns)
        list_add_all(interface->visible, alias->datastore->columns);
    else
        interface->visible = NULL;
    if (!subquery && field_flag(source, "IndSubAsDrvd", false))
        needs_person(importer, "%s was a temporary interface used as a subquery: import that with it", alias->name);
    const char *lkm = field(follow(follow(source, "ISrcSet", "SrcSet"), "ITrtKlm", "Trt"), "TrtName");
    if (module_kept(importer, lkm))
        note(importer, "%s is in a dataset, and is loaded by Weir's module and not by %s", alias->name, lkm);
}

static const Alias *alias_of(Importer *importer, const Dataset *dataset, const Object *source)
{
    return source ? g_hash_table_lookup(dataset->aliases, stored_name(importer, source_alias(source))) : NULL;
}

/* The source that a field of a clause or of a column's expression names, or NULL. */
static const Object *source_at(const Dataset *dataset, const Object *object, const char *key)
{
    EACH(const Object, source, dataset->sources)
        if (field_is(source, "ISourceTab", field(object, key)))
            return source;
    return NULL;
}

SqlScope scope_at(const Interface *interface, const Dataset *dataset, const Object *object)
{
    Importer *importer = interface->importer;
    const Object *source = source_at(dataset, object, field(object, "ITable1") ? "ITable1" : "ISourceTab");
    const Alias *alias =
        alias_of(importer, dataset, source || !dataset->sources->len ? source : dataset->sources->pdata[0]);
    const char *own = alias && alias->datastore && field_is(object, "ExeDb", "S") ? alias->datastore->technology : NULL;
    return sql_scope(importer, dataset->aliases, own && !name_equal(own, "FILE") ? own : interface->technology);
}

/* The alias of a clause's first or second table. */
static const char *clause_alias(Importer *importer, const Dataset *dataset, const Object *clause, const char *key)
{
    const Alias *alias = alias_of(importer, dataset, source_at(dataset, clause, key));
    if (!alias)
        needs_person(importer, "the exports do not tell the sides of an outer join");
    return alias ? alias->name : "";
}

static bool is_filter(const Object *clause)
{
    return !field(clause, "ITable2") && !field_is(clause, "ClauseType", "1");
}

static bool is_looked_up(const Dataset *dataset, const Object *clause, const char *key)
{
    return field_flag(source_at(dataset, clause, key), "IndLookup", false);
}

static bool is_lookup(const Dataset *dataset, const Object *clause)
{
    return is_looked_up(dataset, clause, "ITable1") || is_looked_up(dataset, clause, "ITable2");
}

static bool has_mark(Importer *importer, const Object *clause, const Object *source)
{
    g_autofree char *alias = g_regex_escape_string(source_alias(source), -1);
    return matches(importer, field_text(clause, "ITxtSql"),
                   arena_printf(importer->arena, "\\b%s\\.\\w+\\s*\\(\\+\\)", alias));
}

/* Whether a join keeps the rows that have no match in the table of this key, "ITable1" or "ITable2". */
static bool is_optional(Importer *importer, const Dataset *dataset, const Object *clause, const char *key)
{
    return field_flag(clause, g_str_equal(key, "ITable1") ? "IndOuter2" : "IndOuter1", false) ||
           is_looked_up(dataset, clause, key) || has_mark(importer, clause, source_at(dataset, clause, key));
}

static Node *add_lookup(Interface *interface, const Dataset *dataset, const Object *clause)
{
    Importer *importer = interface->importer;
    const char *key = is_looked_up(dataset, clause, "ITable2") ? "ITable2" : "ITable1";
    const char *text = or_else(field_text(clause, "ITxtSql"), "true");
    SqlScope scope = scope_at(interface, dataset, clause);
    Node *node = put_map(importer, (Node *)node_get(dataset->node, "lookups"), NULL);
    const char *looked_up = clause_alias(importer, dataset, clause, key);
    put(importer, node, "condition", with_driver_first(importer, sql_expression(importer, &scope, text), looked_up));
    /* A nested select failed on several matches. */
    put(importer, node, "multiple", field_flag(source_at(dataset, clause, key), "IndSelectLk", false) ? NULL : "all");
    if (is_looked_up(dataset, clause, "ITable1") && is_looked_up(dataset, clause, "ITable2"))
        needs_person(importer, "confirm that %s is the table that is looked up in: %s", looked_up, text);
    return node;
}

static Node *add_join(Interface *interface, const Dataset *dataset, const Object *clause)
{
    Importer *importer = interface->importer;
    const char *text = field_text(clause, "ITxtSql");
    bool left = field_flag(clause, "IndOuter1", false), right = field_flag(clause, "IndOuter2", false);
    const char *kept = left && right   ? "*"
                       : left || right ? clause_alias(importer, dataset, clause, left ? "ITable1" : "ITable2")
                                       : NULL;
    if (left != right)
        note(importer, "check the outer join that keeps all rows of %s: %s", kept, or_else(text, ""));
    if (field_is(clause, "JoinType", "N"))
        needs_person(importer, "write the condition of its natural join");
    SqlScope scope = scope_at(interface, dataset, clause);
    Node *join =
        dataset_join(importer, &scope, (Node *)node_get(dataset->node, "joins"),
                     (Node *)node_get(dataset->node, "filters"), field_is(clause, "JoinType", "C") ? NULL : text, kept);
    put(importer, join, "order", field_number(clause, "OrdClause", 0) > 0 ? field(clause, "OrdClause") : NULL);
    return join;
}

/* A filter with (+), or one that ran on another server than an outer join, came before that, and so took no row from
 * the side that stays. This is the clause of such a join, or NULL. */
static const Object *later_outer_join(Importer *importer, const Dataset *dataset, const Object *filter)
{
    const Object *source = source_at(dataset, filter, "ITable1");
    bool is_marked = has_mark(importer, filter, source);
    if (!is_marked && (!field_is(filter, "ExeDb", "S") || !field(follow(source, "ISrcSet", "SrcSet"), "ITrtKlm")))
        return NULL;
    EACH(const Object, clause, children(dataset->object, "PopClause", dataset->owner_field, NULL)) {
        if (!g_hash_table_contains(dataset->joins, clause) || (!is_marked && field_is(clause, "ExeDb", "S")))
            continue;
        EACH(const char, key, LIST_OF(importer->arena, "ITable1", "ITable2")) {
            const Object *side = source_at(dataset, clause, key);
            if ((is_marked ? side == source : field_is(side, "ISrcSet", field(source, "ISrcSet"))) &&
                is_optional(importer, dataset, clause, key))
                return clause;
        }
    }
    return NULL;
}

static void add_filter(Interface *interface, const Dataset *dataset, const Object *clause, const char *written)
{
    Importer *importer = interface->importer;
    SqlScope scope = scope_at(interface, dataset, clause);
    const Object *later = later_outer_join(importer, dataset, clause);
    /* Of a filter with (+), only the terms that have one belong to the join. */
    if (!strstr(written, "(+)") && strstr(field_text(clause, "ITxtSql"), "(+)"))
        later = NULL;
    const char *text = later ? sql_expression(importer, &scope, written).text : sql_value(importer, &scope, written);
    if (is_aggregate(importer, text)) {
        list_add(dataset->having, arena_printf(importer->arena, "(%s)", text));
        return;
    }
    const Node *join = g_hash_table_lookup(dataset->joins, later);
    Node *condition = (Node *)node_get(join, "condition");
    const char *own = field(clause, "ITable1");
    bool can_join = condition && !(node_get(join, "type") && g_str_equal(node_get(join, "type")->text, "full")) &&
                    (field_is(later, "ITable1", own) || field_is(later, "ITable2", own));
    if (can_join)
        condition->text = arena_printf(importer->arena, "(%s) and (%s)", condition->text, text);
    else
        put(importer, (Node *)node_get(dataset->node, "filters"), NULL, text);
    if (later && !can_join)
        needs_person(importer, "the filter %s ran before an outer join: make it a component before that", text);
}

static void add_clauses(Interface *interface, const Dataset *dataset)
{
    Importer *importer = interface->importer;
    GPtrArray *filters = arena_list(importer->arena);
    EACH(const Object, clause, children(dataset->object, "PopClause", dataset->owner_field, "OrdClause")) {
        const char *text = field_text(clause, "ITxtSql");
        if (!field_flag(clause, "IndEnable", true))
            note(importer, "a join or filter that was not active is left out: %s", or_else(text, ""));
        else if (!is_filter(clause))
            g_hash_table_insert(dataset->joins, (void *)clause,
                                (is_lookup(dataset, clause) ? add_lookup : add_join)(interface, dataset, clause));
        else if (text && !(interface->draft.journalized && is_journal_filter(importer, clause)))
            list_add(filters, clause);
    }
    EACH(const Object, clause, filters) {
        const char *text = field_text(clause, "ITxtSql");
        EACH(const char, term, strstr(text, "(+)") ? sql_conjuncts(importer, text) : LIST_OF(importer->arena, text))
            add_filter(interface, dataset, clause, term);
    }
}

Dataset *interface_dataset(Interface *interface, const Object *object, const char *owner_field)
{
    Importer *importer = interface->importer;
    Dataset *dataset = ARENA_NEW(importer->arena, Dataset);
    const char *name = field_is(object, "DsName", "Default") ? NULL : field(object, "DsName");
    *dataset = (Dataset){object,
                         owner_field,
                         component_name(importer, interface->taken, or_else(name, "sources")),
                         name_map(importer->arena),
                         children(object, "SourceTab", owner_field, NULL),
                         .joins = arena_map(importer->arena, NULL, NULL),
                         .having = arena_list(importer->arena)};
    dataset->node = importer->at = put_map(importer, interface->components, dataset->name);
    Node *members = dataset_begin(importer, dataset->node);
    EACH(Object, source, dataset->sources)
        add_source(interface, dataset, source, members);
    add_clauses(interface, dataset);
    if (!dataset->sources->len)
        needs_person(importer, "it has no source");
    dataset_end(importer, dataset->node);
    return dataset;
}
