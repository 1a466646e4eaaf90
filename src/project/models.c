/* models/: one or more files for each logical schema, and the references between their datastores. */
#include "base/names.h"
#include "project/datastore.h"
#include "project/keys.h"
#include "project/loader.h"
#include "project/overlay.h"

const Model *project_model(const Project *project, const char *logical)
{
    EACH(const Model, model, project->models)
        if (name_equal(model->schema, logical))
            return model;
    return NULL;
}

const Table *project_datastore(const Project *project, const char *logical, const char *name)
{
    const Model *model = project_model(project, logical);
    return model ? g_hash_table_lookup(g_hash_table_lookup(project->datastores, model), name) : NULL;
}

static Model *model_for(Project *project, const char *logical)
{
    Model *model = (Model *)project_model(project, logical);
    if (model)
        return model;
    model = ARENA_NEW(project->arena, Model);
    *model = (Model){.schema = logical, .datastores = arena_list(project->arena), .files = arena_list(project->arena)};
    list_add(project->models, model);
    g_hash_table_insert(project->datastores, model, name_map(project->arena));
    return model;
}

void project_put_datastore(Project *project, const char *logical, Table *table)
{
    Model *model = model_for(project, logical);
    GHashTable *by_name = g_hash_table_lookup(project->datastores, model);
    Table *earlier = g_hash_table_lookup(by_name, table->name);
    if (earlier)
        g_ptr_array_remove(model->datastores, earlier);
    g_hash_table_insert(by_name, (char *)table->name, table);
    list_add(model->datastores, table);
}

void project_put_journal(Project *project, const char *logical, const JournalSettings *journal)
{
    model_for(project, logical)->journal = journal;
}

static void read_module(const Node *root, const char *key, const Node **module, Problems *problems)
{
    const Node *node = node_get(root, key);
    if (!node_text(root, key, problems))
        return;
    if (*module && !name_equal((*module)->text, node->text))
        problem_at(problems, node->place, "name it in one of the schema's files", "%s names another %s for this schema",
                   (*module)->place.file, key);
    *module = node;
}

static void read_journal(Project *project, Model *model, const Node *node, Problems *problems)
{
    if (node && model->journal)
        problem_at(problems, node->key_place, "describe it in one of the schema's files",
                   "%s also describes the journal of %s", model->journal->place.file, model->schema);
    else if (node)
        model->journal = journal_settings_read(project->arena, node, problems);
}

static void read_services(Project *project, Model *model, const Node *node, Problems *problems)
{
    if (node && model->services)
        problem_at(problems, node->key_place, "list them in one of the schema's files",
                   "%s also lists the services of %s", model->services->place.file, model->schema);
    else if (node)
        model->services = service_settings_read(project->arena, node, problems);
}

static void read_datastore(Project *project, const Model *model, const Node *node, Problems *problems)
{
    const Table *earlier = project_datastore(project, model->schema, node->key);
    if (earlier)
        problem_at(problems, node->key_place, "remove or rename one", "%s.%s is also described at %s:%d", model->schema,
                   node->key, earlier->place.file, earlier->place.line);
    else
        project_put_datastore(project, model->schema, datastore_read(project->arena, model->schema, node, problems));
}

const char *const model_keys[] = {"schema", "datastores", "description", "rkm",      "ckm",
                                  "jkm",    "skm",        "journal",     "services", NULL};

static void read_model(Project *project, const char *file, Problems *problems)
{
    GError *error = NULL;
    const Node *root = project_read_file(project, file, &error);
    problems_take(problems, &error);
    if (!root || !root->items->len)
        return;
    node_check_keys(root, model_keys, problems);
    const char *named = node_text(root, "schema", problems);
    Model *model = model_for(project, named ? named : file_stem(project->arena, file));
    contexts_have_schema(project, model->schema, named ? node_get(root, "schema")->place : root->place, problems);
    list_add(model->files, file);
    read_module(root, "rkm", &model->rkm, problems);
    read_module(root, "ckm", &model->ckm, problems);
    read_module(root, "jkm", &model->jkm, problems);
    read_module(root, "skm", &model->skm, problems);
    read_journal(project, model, node_get(root, "journal"), problems);
    read_services(project, model, node_get(root, "services"), problems);
    EACH(const Node, node, node_members(root, "datastores", problems))
        read_datastore(project, model, node, problems);
}

/* A parent that no model describes is checked when it is read from its server. */
static void check_reference(Project *project, const Reference *reference, Problems *problems)
{
    if (!contexts_have_schema(project, reference->to_schema, reference->place, problems))
        return;
    const Table *parent = project_datastore(project, reference->to_schema, reference->to_table);
    const GPtrArray *to_columns = reference->to_columns;
    if (!to_columns->len && parent && parent->primary_key)
        to_columns = parent->primary_key->columns;
    if (to_columns->len && to_columns->len != reference->columns->len)
        problem_at(problems, reference->place, "give one column for each that it points to, in the same order",
                   "%s has %u columns, and points to %u of %s", reference->name, reference->columns->len,
                   to_columns->len, reference->to_table);
    EACH(const char, name, parent && parent->columns->len ? reference->to_columns : NULL) {
        if (!columns_find(parent->columns, name))
            problem_unknown(problems, reference->place, name, columns_names(project->arena, parent->columns),
                            "%s points to the column %s, which %s lacks", reference->name, name, parent->name);
    }
}

void models_read(Project *project, Problems *problems)
{
    EACH(const char, file, project_list_files(project, "models"))
        read_model(project, file, problems);
    EACH(const Model, model, project->models)
        EACH(const Table, table, model->datastores)
            EACH(const Reference, reference, table->references)
                check_reference(project, reference, problems);
}
