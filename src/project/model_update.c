#include "project/model_update.h"

#include "base/names.h"
#include "project/datastore.h"
#include "project/yaml_edit.h"

typedef struct {
    const char *file;
    const char *before;
    YamlEdit *edit;
} ModelFile;

typedef struct {
    Arena *arena;
    const ModelUpdate *update;
    GPtrArray *files; /* of ModelFile; new datastores go to the first */
    const char *name; /* of the datastore at hand, */
    YamlEdit *edit;   /* and its file; NULL for a new one */
} Merge;

G_GNUC_PRINTF(2, 3) static void report(const Merge *merge, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (merge->edit)
        list_add(merge->update->report, arena_printf(merge->arena, "%s: %s", merge->name, text));
}

static void put_text(Arena *arena, Node *map, const char *key, const char *text)
{
    if (text && *text)
        node_put(map, key, node_new(arena, NODE_SCALAR, text));
}

static Node *names_node(Arena *arena, const GPtrArray *names)
{
    Node *list = node_new(arena, NODE_LIST, NULL);
    EACH(const char, name, names)
        node_put(list, NULL, node_new(arena, NODE_SCALAR, name));
    return list;
}

static Node *braces(Arena *arena)
{
    Node *map = node_new(arena, NODE_MAP, NULL);
    map->in_braces = true;
    return map;
}

static const char *spell_type(Arena *arena, const Column *column)
{
    Type type = column->type.kind > TYPE_NULL ? column->type : TYPE_OF(TYPE_TEXT);
    return arena_printf(arena, "%s%s", type_text(arena, type), column->not_null ? " not null" : "");
}

static Node *column_node(Arena *arena, const Column *column)
{
    Node *map = braces(arena);
    put_text(arena, map, "type", spell_type(arena, column));
    put_text(arena, map, "start", column->start ? arena_printf(arena, "%d", column->start) : NULL);
    put_text(arena, map, "width", column->width ? arena_printf(arena, "%d", column->width) : NULL);
    put_text(arena, map, "format", column->format);
    put_text(arena, map, "description", column->description);
    return map->items->len > 1 ? map : map->items->pdata[0];
}

static bool is_editable(const Merge *merge, const Node *node)
{
    if (yaml_edit_is_own(merge->edit, node))
        return true;
    report(merge, "%s is left as it is, because an anchor shares its text", node->key);
    return false;
}

/* NOT NULL and descriptions that the model has and the server lacks are the user's, and stay. */
static void merge_column(const Merge *merge, const Node *node, const Column *modelled, const Column *found)
{
    Arena *arena = merge->arena;
    const ModelUpdate *update = merge->update;
    Column wanted = *modelled;
    if (!modelled->declared ||
        !(type_equal(modelled->type, found->type) || update->type_may_stay(update->data, modelled->type, found)))
        wanted.type = found->type;
    wanted.not_null |= found->not_null && !node_get(node, "not_null");
    bool is_retyped =
        !modelled->declared || !type_equal(wanted.type, modelled->type) || wanted.not_null != modelled->not_null;
    wanted.description = node_get(node, "description") ? NULL : found->description;
    if (!(is_retyped || wanted.description) || !is_editable(merge, node))
        return;
    if (is_retyped)
        report(merge, "%s is now %s", modelled->name, spell_type(arena, &wanted));
    if (wanted.description)
        report(merge, "added the description of %s", modelled->name);
    if (node->kind != NODE_MAP) {
        yaml_edit_replace(merge->edit, node, column_node(arena, &wanted));
        return;
    }
    Node *additions = braces(arena);
    const Node *type = node_get(node, "type");
    if (!type)
        put_text(arena, additions, "type", spell_type(arena, &wanted));
    else if (is_retyped && is_editable(merge, type))
        yaml_edit_replace(merge->edit, type, node_new(arena, NODE_SCALAR, spell_type(arena, &wanted)));
    put_text(arena, additions, "description", wanted.description);
    yaml_edit_extend(merge->edit, node, additions);
}

static Node *new_columns(const Merge *merge, const Node *datastore, const Table *modelled, const Table *found)
{
    Node *additions = node_new(merge->arena, NODE_MAP, NULL);
    const Node *columns = node_get(datastore, "columns");
    EACH(const Column, column, found->columns) {
        const Column *known = columns_find(modelled->columns, column->name);
        if (!known)
            node_put(additions, column->name, column_node(merge->arena, column));
        else if (yaml_edit_is_own(merge->edit, columns))
            merge_column(merge, node_get(columns, known->name), known, column);
    }
    EACH(const Column, column, modelled->columns)
        if (!columns_find(found->columns, column->name))
            report(merge, "%s was not found; remove it from the model if it is gone for good", column->name);
    return additions;
}

/* A name that no rule of the datastore has. */
static const char *rule_name(Arena *arena, GPtrArray *taken, const char *wanted)
{
    const char *name = wanted;
    for (int n = 2; names_find(taken, name) >= 0; n++)
        name = arena_printf(arena, "%s_%d", wanted, n);
    list_add(taken, name);
    return name;
}

static Node *new_keys(Arena *arena, const Table *modelled, const Table *found, GPtrArray *taken)
{
    Node *additions = node_new(arena, NODE_MAP, NULL);
    EACH(const Key, key, found->alternate_keys) {
        bool is_known = modelled->primary_key && names_same(modelled->primary_key->columns, key->columns);
        EACH(const Key, known, modelled->alternate_keys)
            is_known |= names_same(known->columns, key->columns);
        if (!is_known)
            node_put(additions, rule_name(arena, taken, key->name), names_node(arena, key->columns));
    }
    return additions;
}

static Node *new_references(Arena *arena, const Table *modelled, const Table *found, GPtrArray *taken)
{
    Node *additions = node_new(arena, NODE_MAP, NULL);
    EACH(const Reference, reference, found->references) {
        bool is_known = false;
        EACH(const Reference, known, modelled->references)
            is_known |=
                names_same(known->columns, reference->columns) && name_equal(known->to_table, reference->to_table);
        if (is_known)
            continue;
        Node *map = node_put(additions, rule_name(arena, taken, reference->name), braces(arena));
        node_put(map, "columns", names_node(arena, reference->columns));
        put_text(arena, map, "to", arena_printf(arena, "%s.%s", reference->to_schema, reference->to_table));
        if (list_length(reference->to_columns))
            node_put(map, "to_columns", names_node(arena, reference->to_columns));
    }
    return additions;
}

static Node *new_conditions(Arena *arena, const Table *modelled, const Table *found, GPtrArray *taken)
{
    Node *additions = node_new(arena, NODE_MAP, NULL);
    EACH(const Condition, condition, found->conditions) {
        bool is_known = false;
        EACH(const Condition, known, modelled->conditions)
            is_known |= name_equal(known->name, condition->name) || g_str_equal(known->text, condition->text);
        if (is_known)
            continue;
        Node *map = node_put(additions, rule_name(arena, taken, condition->name), braces(arena));
        put_text(arena, map, "condition", condition->text);
        put_text(arena, map, "message", condition->message);
    }
    return additions;
}

/* Puts `members` in the datastore's section `key`, which goes to `additions` if it is new. */
static void add_section(const Merge *merge, const Node *datastore, Node *additions, const char *key, Node *members)
{
    const Node *section = node_get(datastore, key);
    if (!members->items->len || (section && !is_editable(merge, section)))
        return;
    EACH(const Node, member, members->items)
        report(merge, "added %s to its %s", member->key, key);
    if (section)
        yaml_edit_extend(merge->edit, section, members);
    else
        node_put(additions, key, members);
}

static void add_file_options(Arena *arena, Node *additions, const FileOptions *file)
{
    put_text(arena, additions, "file", file->path);
    put_text(arena, additions, "sheet", file->sheet);
    put_text(arena, additions, "delimiter", file->delimiter);
    put_text(arena, additions, "quote", file->quote);
    put_text(arena, additions, "encoding", file->encoding);
    put_text(arena, additions, "decimal", file->decimal);
    put_text(arena, additions, "skip", file->skip ? arena_printf(arena, "%d", file->skip) : NULL);
    if (file->header != HEADER_FOUND)
        put_text(arena, additions, "header", file->header == HEADER_YES ? "true" : "false");
}

static void add_primary_key(const Merge *merge, Node *additions, const Table *modelled, const Table *found)
{
    if (!found->primary_key)
        return;
    const GPtrArray *columns = found->primary_key->columns;
    if (!modelled->primary_key) {
        node_put(additions, "primary_key", names_node(merge->arena, columns));
        report(merge, "added its primary_key");
    } else if (!names_same(modelled->primary_key->columns, columns)) {
        report(merge, "the server's primary key is (%s); the model keeps its own",
               arena_join(merge->arena, columns, ", "));
    }
}

/* Changes what `datastore`, which is NULL for a new one, has already, and returns the keys that it lacks. */
static Node *merge_datastore(const Merge *merge, const Node *datastore, const Table *found)
{
    Arena *arena = merge->arena;
    g_autoptr(Problems) ignored = problems_new();
    const Table *modelled =
        datastore ? datastore_read(arena, merge->update->logical, datastore, ignored) : table_new(arena, found->name);
    GPtrArray *taken = datastore_rule_names(arena, modelled);

    Node *additions = node_new(arena, NODE_MAP, NULL);
    if (!node_get(datastore, "description"))
        put_text(arena, additions, "description", found->description);
    if (!datastore) {
        put_text(arena, additions, "view", found->is_view ? "true" : NULL);
        add_file_options(arena, additions, &found->file);
    }
    add_section(merge, datastore, additions, "columns", new_columns(merge, datastore, modelled, found));
    add_primary_key(merge, additions, modelled, found);
    add_section(merge, datastore, additions, "alternate_keys", new_keys(arena, modelled, found, taken));
    add_section(merge, datastore, additions, "references", new_references(arena, modelled, found, taken));
    add_section(merge, datastore, additions, "conditions", new_conditions(arena, modelled, found, taken));
    return additions;
}

static void merge_table(Merge *merge, const FoundTable *found, Node *new_datastores)
{
    merge->name = found->table->name;
    EACH(const ModelFile, file, merge->files) {
        const Node *datastore = node_get(node_get(yaml_edit_root(file->edit), "datastores"), merge->name);
        merge->edit = file->edit;
        if (datastore && is_editable(merge, datastore))
            yaml_edit_extend(file->edit, datastore, merge_datastore(merge, datastore, found->table));
        if (datastore)
            return;
    }
    merge->edit = NULL;
    node_put(new_datastores, merge->name, merge_datastore(merge, NULL, found->table))->comment = found->remarks;
    list_add(merge->update->report, arena_printf(merge->arena, "%s: added", merge->name));
}

static void add_datastores(const Merge *merge, Node *datastores)
{
    YamlEdit *edit = ((const ModelFile *)merge->files->pdata[0])->edit;
    const Node *root = yaml_edit_root(edit);
    if (node_get(root, "datastores")) {
        yaml_edit_extend(edit, node_get(root, "datastores"), datastores);
    } else if (datastores->items->len) {
        Node *additions = node_new(merge->arena, NODE_MAP, NULL);
        put_text(merge->arena, additions, "schema", node_get(root, "schema") ? NULL : merge->update->logical);
        node_put(additions, "datastores", datastores);
        yaml_edit_extend(edit, root, additions);
    }
}

static const char *path_of(const Merge *merge, const char *file)
{
    return arena_printf(merge->arena, "%s/%s", project_folder(merge->update->project), file);
}

static bool open_file(Merge *merge, const char *name, GError **error)
{
    g_autofree char *text = NULL;
    const char *path = path_of(merge, name);
    if (!project_may_read(merge->update->project, name, error))
        return false;
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_get_contents(path, &text, NULL, error))
        return false;
    ModelFile file = {name, arena_strdup(merge->arena, text ? text : ""), NULL};
    file.edit = yaml_edit_new(merge->arena, file.before, name, error);
    if (!file.edit)
        return false;
    const Node *schema = node_get(yaml_edit_root(file.edit), "schema");
    if (!node_is_empty(schema) && !name_equal(schema->text, merge->update->logical)) {
        fail_at(error, schema->place, "this file describes another schema than %s", merge->update->logical);
        return error_hint(error, "rename it, so that the model of %s can have its name", merge->update->logical);
    }
    list_add(merge->files, ARENA_COPY(merge->arena, ModelFile, &file));
    return true;
}

static bool open_files(Merge *merge, GError **error)
{
    const char *logical = merge->update->logical;
    const Model *model = project_model(merge->update->project, logical);
    const char *usual = arena_printf(merge->arena, "models/%s.yaml", logical);
    GPtrArray *names =
        model && model->files->len ? arena_list_copy(merge->arena, model->files) : LIST_OF(merge->arena, usual);
    if (names_find(names, usual) > 0)
        g_ptr_array_insert(names, 0, g_ptr_array_steal_index(names, names_find(names, usual)));
    EACH(const char, name, names)
        if (!open_file(merge, name, error))
            return false;
    return true;
}

static bool check_texts(const Merge *merge, GHashTable *texts, GError **error)
{
    g_autoptr(Problems) problems = problems_new();
    project_free(project_open_frozen(project_folder(merge->update->project), texts, problems));
    if (problems_check(problems, error))
        return true;
    g_prefix_error(error, "the model was left as it is, because with the changes it would not load:\n");
    return false;
}

bool model_update(Arena *arena, const ModelUpdate *update, const GPtrArray *found, GError **error)
{
    Merge merge = {arena, update, .files = arena_list(arena)};
    if (!open_files(&merge, error))
        return false;
    Node *new_datastores = node_new(arena, NODE_MAP, NULL);
    EACH(const FoundTable, table, found)
        merge_table(&merge, table, new_datastores);
    add_datastores(&merge, new_datastores);

    GHashTable *texts = arena_map(arena, g_str_hash, g_str_equal);
    EACH(const ModelFile, file, merge.files)
        g_hash_table_insert(texts, (char *)file->file, (char *)yaml_edit_text(file->edit));
    if (!check_texts(&merge, texts, error))
        return false;
    EACH(const ModelFile, file, merge.files) {
        const char *text = g_hash_table_lookup(texts, file->file);
        bool is_same = g_str_equal(text, file->before);
        if (!is_same && !project_write_file(project_folder(update->project), file->file, text, error))
            return false;
        list_add(update->report, arena_printf(arena, is_same ? "%s is up to date" : "wrote %s", file->file));
    }
    return true;
}
