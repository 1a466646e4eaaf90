/* Finds a project, and reads its files. */
#include "base/names.h"
#include "project/files.h"
#include "project/loader.h"
#include "project/overlay.h"

#include <errno.h>
#include <gio/gio.h>

#define TOPOLOGY_FILE "weir.yaml"

/* Also ends the walk of a folder that links to itself. */
enum { MAX_FOLDER_DEPTH = 16 };

static bool is_yaml(const char *name)
{
    return g_str_has_suffix(name, ".yaml") || g_str_has_suffix(name, ".yml");
}

static const char *unsaved_text(const Project *project, const char *file)
{
    return project->unsaved ? g_hash_table_lookup(project->unsaved, file) : NULL;
}

static void list_folder(Project *project, const char *folder, int depth, GPtrArray *files)
{
    g_autofree char *path = g_build_filename(project->folder, folder, NULL);
    g_autoptr(GDir) dir = depth < MAX_FOLDER_DEPTH ? g_dir_open(path, 0, NULL) : NULL;
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        if (name[0] == '.')
            continue;
        const char *file = arena_printf(project->arena, "%s/%s", folder, name);
        if (!is_yaml(name))
            list_folder(project, file, depth + 1, files);
        else if (!unsaved_text(project, file))
            list_add(files, file);
    }
}

static void list_texts(GHashTable *texts, const char *folder, GPtrArray *files)
{
    g_autofree char *prefix = g_strconcat(folder, "/", NULL);
    GHashTableIter all;
    g_hash_table_iter_init(&all, texts);
    for (void *file; g_hash_table_iter_next(&all, &file, NULL);)
        if (g_str_has_prefix(file, prefix) && is_yaml(file))
            list_add(files, file);
}

GPtrArray *project_list_files(Project *project, const char *folder)
{
    GPtrArray *files = arena_list(project->arena);
    if (project->frozen)
        list_texts(project->frozen, folder, files);
    else
        list_folder(project, folder, 0, files);
    if (project->unsaved)
        list_texts(project->unsaved, folder, files);
    list_sort_strings(files);
    return files;
}

GHashTable *project_frozen_files(const Project *project)
{
    return project->frozen;
}

bool project_has_file(const Project *project, const char *file)
{
    g_autofree char *path = g_build_filename(project->folder, file, NULL);
    return project->frozen ? g_hash_table_contains(project->frozen, file)
                           : unsaved_text(project, file) || g_file_test(path, G_FILE_TEST_EXISTS);
}

bool project_may_read(const Project *project, const char *file, GError **error)
{
    if (!project->confined || project_holds(project->folder, file))
        return true;
    fail_at(error, (Place){file, 0, 0}, "a symbolic link takes this file out of the project");
    return error_hint(error, "the agent reads nothing outside the project: copy the file in");
}

static const Node *parse_from_disk(Project *project, const char *file, GError **error)
{
    if (unsaved_text(project, file))
        return node_parse(project->arena, unsaved_text(project, file), file, error);
    if (!project_may_read(project, file, error))
        return NULL;
    g_autofree char *path = g_build_filename(project->folder, file, NULL);
    g_autofree char *text = NULL;
    g_autoptr(GError) cause = NULL;
    size_t length = 0;
    if (!g_file_get_contents(path, &text, &length, &cause)) {
        fail_at(error, (Place){file, 0, 0}, "%s", cause->message);
        return NULL;
    }
    if (strlen(text) != length) {
        fail_at(error, (Place){file, 1, 1}, "this file holds NUL bytes, as UTF-16 text does");
        error_hint(error, "save it as UTF-8 text");
        return NULL;
    }
    return node_parse(project->arena, text, file, error);
}

const Node *project_read_file(Project *project, const char *file, GError **error)
{
    const Node *root = project->frozen
                           ? node_parse(project->arena, g_hash_table_lookup(project->frozen, file), file, error)
                           : parse_from_disk(project, file, error);
    if (!root)
        return NULL;
    g_autoptr(Problems) problems = problems_new();
    if (node_expect(root, NODE_MAP, problems))
        comments_check(project, root, problems);
    return problems_check(problems, error) ? root : NULL;
}

bool project_write_file(const char *folder, const char *file, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(folder, file, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    if (g_mkdir_with_parents(parent, 0777) != 0)
        return fail(error, "cannot make the folder %s: %s", parent, g_strerror(errno));
    /* Unlike g_file_set_contents(), this keeps a symbolic link and the file's mode. */
    g_autoptr(GFile) target = g_vfs_get_file_for_path(g_vfs_get_local(), path);
    return g_file_replace_contents(target, text, strlen(text), NULL, FALSE, G_FILE_CREATE_NONE, NULL, NULL, error);
}

const char *file_stem(Arena *arena, const char *file)
{
    const char *slash = strrchr(file, '/');
    const char *name = slash ? slash + 1 : file;
    return arena_strndup(arena, name, strrchr(name, '.') - name);
}

char *project_find(const char *folder)
{
    char *here = g_canonicalize_filename(folder, NULL);
    for (;;) {
        g_autofree char *file = g_build_filename(here, TOPOLOGY_FILE, NULL);
        if (g_file_test(file, G_FILE_TEST_EXISTS))
            return here;
        g_autofree char *child = here;
        if (g_str_equal(child, "/") || g_str_equal(child, "//"))
            return NULL;
        here = g_path_get_dirname(child);
    }
}

static Project *project_allocate(const char *folder, GHashTable *frozen)
{
    Arena *arena = arena_new();
    Project *project = ARENA_NEW(arena, Project);
    *project = (Project){
        .arena = arena,
        .folder = arena_strdup(arena, folder),
        .frozen = frozen ? arena_own(arena, g_hash_table_ref(frozen), (GDestroyNotify)g_hash_table_unref) : NULL,
        .live_servers = name_map(arena),
        .contexts = arena_list(arena),
        .context_names = arena_list(arena),
        .models = arena_list(arena),
        .datastores = arena_map(arena, NULL, NULL),
        .variables = arena_list(arena),
        .functions = arena_list(arena),
        .sequences = arena_list(arena),
    };
    g_rec_mutex_init(&project->lock);
    return project;
}

Project *project_new(const char *folder)
{
    g_autoptr(GHashTable) no_files = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(Problems) none = problems_new();
    Project *project = project_allocate(folder, no_files);
    contexts_read(project, NULL, none);
    return project;
}

static void report_no_project(const char *folder, Problems *problems)
{
    g_autofree char *misnamed = g_build_filename(folder, "weir.yml", NULL);
    problem_at(problems, NOWHERE,
               g_file_test(misnamed, G_FILE_TEST_EXISTS) ? "rename weir.yml to " TOPOLOGY_FILE
                                                         : "go to a project's folder, or make one with `weir init`",
               "there is no " TOPOLOGY_FILE " in %s or above it", folder);
}

static Project *read_project(Project *project, const Node *topology, Problems *problems)
{
    project->topology = topology;
    contexts_read(project, topology, problems);
    variables_read(project, problems);
    models_read(project, problems);
    return project;
}

static Project *open_project(const char *folder, GHashTable *files, GHashTable *unsaved, bool confined,
                             Problems *problems)
{
    g_autofree char *found = project_find(folder);
    if (!found) {
        report_no_project(folder, problems);
        return NULL;
    }
    g_autoptr(Project) project = project_allocate(found, files);
    project->unsaved = unsaved;
    project->confined = confined;
    GError *error = NULL;
    const Node *root = parse_from_disk(project, TOPOLOGY_FILE, &error);
    problems_take(problems, &error);
    if (!root || !node_expect(root, NODE_MAP, problems))
        return NULL;
    /* Dialects read these themselves. */
    GString *stamps = arena_string(project->arena);
    EACH(const char, file, confined ? project_list_files(project, "technologies") : NULL) {
        if (!project_may_read(project, file, &error)) {
            problems_take(problems, &error);
            return NULL;
        }
        g_string_append_printf(stamps, "%s %s\n", file, project_file_stamp(project->arena, project->folder, file));
    }
    project->edition = stamps->str;
    return read_project(g_steal_pointer(&project), root, problems);
}

Project *project_open_within(const Project *outer, GHashTable *files, Problems *problems)
{
    Project *project = project_allocate(outer->folder, files);
    project->confined = outer->confined;
    project->edition = outer->edition;
    return read_project(project, outer->topology, problems);
}

Project *project_open(const char *folder, Problems *problems)
{
    return open_project(folder, NULL, NULL, false, problems);
}

Project *project_open_frozen(const char *folder, GHashTable *files, Problems *problems)
{
    return open_project(folder, files, NULL, false, problems);
}

Project *project_open_confined(const char *folder, GHashTable *unsaved, Problems *problems)
{
    return open_project(folder, NULL, unsaved, true, problems);
}

void project_free(Project *project)
{
    if (!project)
        return;
    g_dataset_destroy(project);
    g_rec_mutex_clear(&project->lock);
    arena_free(project->arena);
}

const char *project_folder(const Project *project)
{
    return project->folder;
}

Arena *project_arena(Project *project)
{
    return project->arena;
}
