/* The joins of a dataset, where the first alias of a condition is its left side. */
#include "import/mapping/target.h"

const char *all_of(Importer *importer, const GPtrArray *terms)
{
    return terms->len ? arena_join(importer->arena, terms, " and ") : NULL;
}

Node *dataset_begin(Importer *importer, Node *dataset)
{
    Node *members = put_map(importer, dataset, "dataset");
    EACH(const char, key, LIST_OF(importer->arena, "joins", "lookups", "filters"))
        put_list(importer, dataset, key, NULL);
    return members;
}

/* Without any join, Weir would join by the references. */
void dataset_end(Importer *importer, Node *dataset)
{
    Node *joins = (Node *)node_get(dataset, "joins");
    if (!joins->items->len && node_get(dataset, "dataset")->items->len > node_get(dataset, "lookups")->items->len + 1)
        put(importer, put_map(importer, joins, NULL), "type", "cross");
}

Node *dataset_join(Importer *importer, const SqlScope *scope, Node *joins, Node *filters, const char *condition,
                   const char *kept)
{
    bool has_marks = condition && strstr(condition, "(+)");
    GPtrArray *terms = arena_list(importer->arena);
    const char *first = NULL, *optional = NULL;
    EACH(const char, part, has_marks ? sql_conjuncts(importer, condition) : LIST_OF(importer->arena, condition)) {
        Converted term = sql_expression(importer, scope, part);
        if (has_marks && !term.optional->len) {
            put(importer, filters, NULL, term.text);
            continue;
        }
        list_add(terms, term.text);
        first = first || !term.aliases->len ? first : term.aliases->pdata[0];
        EACH(const char, alias, term.optional) {
            if (optional && !g_str_equal(alias, optional))
                needs_person(importer, "one condition has (+) on both %s and %s: make it two joins", optional, alias);
            optional = alias;
        }
    }
    const char *type = !terms->len ? "cross" : NULL;
    if (optional)
        type = name_equal(first, optional) ? "right" : "left";
    else if (kept && terms->len)
        type = g_str_equal(kept, "*") ? "full" : name_equal(first, kept) ? "left" : "right";
    Node *join = new_map(importer);
    put(importer, join, "condition", all_of(importer, terms));
    put(importer, join, "type", type);
    /* Inner joins come first, as they do among conditions with (+). */
    guint position = type ? joins->items->len : 0;
    while (position < joins->items->len && !node_get(joins->items->pdata[position], "type"))
        position++;
    g_ptr_array_insert(joins->items, (int)position, join);
    return join;
}

const char *with_driver_first(Importer *importer, Converted condition, const char *looked_up)
{
    const GPtrArray *aliases = condition.aliases;
    if (looked_up && aliases->len && !name_equal(looked_up, aliases->pdata[0]))
        return condition.text;
    const char *turned =
        replaced(importer, condition.text, "^(\\w+\\.\\w+)\\s*=\\s*(\\w+\\.\\w+)(?=\\s+and\\b|$)", "\\2 = \\1");
    if (!looked_up || turned == condition.text || aliases->len < 2 || name_equal(looked_up, aliases->pdata[1]))
        needs_person(importer, "write %s so that its first alias is the one that drives", condition.text);
    return turned;
}
