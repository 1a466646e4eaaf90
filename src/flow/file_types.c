/* Types for the columns of a file that no model types.
 *
 * A column that only travels to the mapping's one target is read as that target wants it: 19.9 stays "19.9" in a text
 * column, and one bad date costs one row, not the column's type. Where the rows go straight into the target, the file
 * is not even scanned first. */
#include "base/names.h"
#include "flow/outline.h"
#include "flow/target/build.h"

#include <string.h>

/* The one target, in a mapping that only filters, joins, sorts and computes on the way to it. */
static Component *only_target(const Frame *frame)
{
    static const ComponentKind *const row_by_row[] = {&kind_source,  &kind_filter, &kind_expression, &kind_deduplicate,
                                                      &kind_join,    &kind_lookup, &kind_sort,       &kind_split,
                                                      &kind_dataset, &kind_query,  &kind_target};
    Component *target = NULL;
    EACH(Component, component, frame->outer ? NULL : frame->components) {
        bool known = false;
        for (size_t i = 0; i < G_N_ELEMENTS(row_by_row); i++)
            known |= component->kind == row_by_row[i];
        const Node *type = node_get(component->node, "type");
        if (!known || (type && name_equal(type->text, "natural")) || (component->kind == &kind_target && target) ||
            (component->kind == &kind_dataset && !node_get(component->node, "joins")))
            return NULL;
        target = component->kind == &kind_target ? component : target;
    }
    return target;
}

typedef struct {
    Arena *arena;
    const Table *file;
    const char *qualifier;
    const Node *attributes; /* the target's */
    GHashTable *mentioned;  /* the words of all that computes */
    bool computes;
} Uses;

/* The file's column that an attribute of the target names, if it does no more than that. */
static const Column *plain_column(const Uses *uses, const Node *attribute)
{
    const Node *node = attribute->kind == NODE_MAP ? node_get(attribute, "expression") : attribute;
    const char *text = node ? node->text : attribute->key;
    const char *qualifier = NULL;
    const char *name = NULL;
    if (!text || node_get(attribute, "execute_on"))
        return NULL;
    if (datastore_name_parts(uses->arena, text, &qualifier, &name) && name_equal(qualifier, uses->qualifier))
        text = name;
    size_t length = strlen(text);
    if (length > 2 && text[0] == '"' && text[length - 1] == '"')
        return columns_find(uses->file->columns, arena_strndup(uses->arena, text + 1, length - 2));
    return g_unichar_isalpha(g_utf8_get_char(text)) ? columns_find(uses->file->columns, text) : NULL;
}

static void note_mentions(Uses *uses, const Node *node)
{
    EACH(const Node, item, node->items) {
        if (node == uses->attributes && plain_column(uses, item))
            continue;
        uses->computes |= node == uses->attributes;
        note_mentions(uses, item);
    }
    if (node->text)
        g_hash_table_add(uses->mentioned, (char *)node->text);
    EACH(char, word, node->text ? text_words(uses->arena, node->text) : NULL)
        g_hash_table_add(uses->mentioned, word);
}

/* Text where nothing reads the column, and unknown where it goes to columns of different types. */
static Type wanted_type(const Uses *uses, const Column *column, const Table *table)
{
    Type wanted = TYPE_OF(TYPE_NULL);
    EACH(const Column, goal, table->columns) {
        const Node *listed = node_get(uses->attributes, goal->name);
        if (listed ? plain_column(uses, listed) != column : !name_equal(goal->name, column->name))
            continue;
        if (wanted.kind != TYPE_NULL)
            return TYPE_OF(TYPE_UNKNOWN);
        wanted = goal->type.kind == TYPE_TEXT ? TYPE_OF(TYPE_TEXT) : goal->type;
    }
    return wanted;
}

static bool goes_straight_in(const Component *source, const Component *target, const TargetDraft *draft,
                             const Uses *uses)
{
    const Table *table = draft->table;
    const Table *model = draft->datastore->model;
    bool has_rules = table->primary_key || table->alternate_keys->len || table->references->len ||
                     table->conditions->len || (model && (model->references->len || model->conditions->len)) ||
                     node_get(target->node, "scope");
    return source->kind == &kind_source && source->frame->components->len == 2 && !uses->computes && !target->hint &&
           target_loads_plainly(draft->target) && !target_option(draft->target, "DISTINCT", false) &&
           !(has_rules && target_option(draft->target, "FLOW_CONTROL", true));
}

static void take_wanted_types(Component *component, Table *file, const char *qualifier)
{
    Component *target = only_target(component->frame);
    const TargetDraft *draft = target && target->state != BROKEN ? target_draft(target) : NULL;
    if (!draft || !draft->table->columns->len)
        return;
    Uses uses = {component->arena,           file, qualifier, node_get(target->node, "attributes"),
                 name_map(component->arena), false};
    EACH(const Component, other, component->frame->components) {
        if (other->kind != &kind_source && other != target)
            note_mentions(&uses, other->node);
    }
    if (uses.attributes)
        note_mentions(&uses, uses.attributes);
    bool straight = goes_straight_in(component, target, draft, &uses);
    const Node *on_new_column = node_get(target->node, "on_new_column");
    bool adds = on_new_column && name_equal(on_new_column->text, "add");
    EACH(Column, column, file->columns) {
        if (column->type.kind != TYPE_UNKNOWN || g_hash_table_contains(uses.mentioned, column->name) ||
            strchr(column->name, '"'))
            continue;
        Type wanted = wanted_type(&uses, column, draft->table);
        if (wanted.kind == TYPE_NULL)
            wanted = TYPE_OF(adds ? TYPE_UNKNOWN : TYPE_TEXT);
        if (straight || wanted.kind == TYPE_TEXT)
            column->type = wanted;
        else
            column->wanted = wanted;
    }
}

static bool has_unknown_types(const Table *table)
{
    EACH(const Column, column, table->columns) {
        if (column->type.kind == TYPE_UNKNOWN)
            return true;
    }
    return false;
}

/* A JSON file without records names no columns. It then has those of the target, and no rows. */
static const Table *with_wanted_columns(Component *component, const Table *table, GError **error)
{
    Component *target = only_target(component->frame);
    const TargetDraft *draft = target && target->state != BROKEN ? target_draft(target) : NULL;
    if (!draft || !draft->table->columns->len) {
        fail(error, "%s has no record, so its columns are not known",
             table->file.path ? table->file.path : table->name);
        error_locate(error, component->head->place);
        error_hint(error, "list them in a model");
        return NULL;
    }
    Table *file = table_copy(component->arena, table);
    EACH(const Column, column, draft->table->columns)
        list_add(file->columns,
                 column_new(component->arena, column->name, column->type.kind ? column->type : TYPE_OF(TYPE_TEXT)));
    return file;
}

const Table *file_typed(Component *component, const Datastore *datastore, const char *qualifier, GError **error)
{
    if (!datastore->table->columns->len)
        return with_wanted_columns(component, datastore->table, error);
    if (!has_unknown_types(datastore->table))
        return datastore->table;
    Table *file = table_copy(component->arena, datastore->table);
    take_wanted_types(component, file, qualifier);
    Catalog *catalog = component->builder->compiler->catalog;
    return has_unknown_types(file) ? catalog->infer(catalog, datastore->schema, file, error) : file;
}
