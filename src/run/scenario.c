#include "run/scenario.h"

#include "base/names.h"
#include "run/passwords.h"
#include "run/runnable.h"

#include <string.h>
#include <yaml.h>

enum { FORMAT = 1 };
#define FOLDER "scenarios"

/* Runs of digits compare as numbers, so 9 comes before 010, and 1.9 before 1.10. */
static int compare_versions(const char *a, const char *b)
{
    while (*a && *b) {
        bool numbers = g_ascii_isdigit(*a) && g_ascii_isdigit(*b);
        a += numbers ? strspn(a, "0") : 0;
        b += numbers ? strspn(b, "0") : 0;
        size_t length = numbers ? strspn(a, G_CSET_DIGITS) : 1, other = numbers ? strspn(b, G_CSET_DIGITS) : 1;
        int order = length == other ? g_ascii_strncasecmp(a, b, length) : (int)length - (int)other;
        if (order)
            return order;
        a += length;
        b += length;
    }
    return (*a != 0) - (*b != 0);
}

static int by_name_and_version(const void *a, const void *b)
{
    const Scenario *first = *(const Scenario *const *)a, *second = *(const Scenario *const *)b;
    int order = g_ascii_strcasecmp(first->name, second->name);
    return order ? order : compare_versions(first->version, second->version);
}

static void add_scenario(Arena *arena, GPtrArray *scenarios, const char *entry, const char *name, const char *text)
{
    const char *sign = strrchr(entry, '@');
    if (!sign || !g_str_has_suffix(sign, ".yaml") || !g_utf8_validate(entry, -1, NULL))
        return;
    Scenario scenario = {arena_strndup(arena, entry, sign - entry),
                         arena_strndup(arena, sign + 1, strlen(sign + 1) - strlen(".yaml")),
                         arena_printf(arena, FOLDER "/%s", entry), text};
    if (!name || name_equal(name, scenario.name))
        list_add(scenarios, ARENA_COPY(arena, Scenario, &scenario));
}

GPtrArray *scenarios_list(Arena *arena, const char *folder, const char *name)
{
    GPtrArray *scenarios = arena_list(arena);
    g_autoptr(GDir) directory = g_dir_open(arena_printf(arena, "%s/" FOLDER, folder), 0, NULL);
    for (const char *entry; directory && (entry = g_dir_read_name(directory));)
        add_scenario(arena, scenarios, entry, name, NULL);
    g_ptr_array_sort(scenarios, by_name_and_version);
    return scenarios;
}

static GPtrArray *scenarios_held(Arena *arena, const Project *project, const char *name)
{
    GPtrArray *scenarios = arena_list(arena);
    GHashTable *files = project_frozen_files(project);
    g_autoptr(GList) paths = files ? g_hash_table_get_keys(files) : NULL;
    for (const GList *path = paths; path; path = path->next)
        if (g_str_has_prefix(path->data, FOLDER "/"))
            add_scenario(arena, scenarios, (const char *)path->data + strlen(FOLDER "/"), name,
                         g_hash_table_lookup(files, path->data));
    return scenarios;
}

bool scenario_find(Arena *arena, const Project *project, const char *name, const char *version, const Scenario **found,
                   GError **error)
{
    bool latest = strcmp(version, "-1") == 0;
    GPtrArray *versions = arena_list(arena);
    GPtrArray *scenarios = latest ? arena_list(arena) : scenarios_held(arena, project, name);
    list_add_all(scenarios, scenarios_list(arena, project_folder(project), name));
    *found = NULL;
    EACH(const Scenario, scenario, scenarios) {
        list_add(versions, scenario->version);
        if (latest || compare_versions(scenario->version, version) == 0)
            *found = scenario;
    }
    if (*found || latest)
        return true;
    fail_at(error, NOWHERE, "the scenario %s has no version %s", name, version);
    if (versions->len)
        return error_hint(error, "it has %s", arena_join(arena, versions, ", "));
    return error_hint(error, "`weir scenario build %s --version %s` makes it", name, version);
}

static GHashTable *frozen_files(const Node *root, Problems *problems)
{
    GHashTable *files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    if (node_integer(root, "format", FORMAT, problems) > FORMAT)
        problem_at(problems, node_get(root, "format")->place, "upgrade Weir", "a newer Weir has built this scenario");
    else if (node_check_keys(root, (const char *const[]){"format", "built_by", "files", NULL}, problems))
        node_require(root, "files", problems);
    EACH(const Node, file, problems->len ? NULL : node_members(root, "files", problems))
        if (node_expect(file, NODE_SCALAR, problems))
            g_hash_table_insert(files, g_strdup(file->key), g_strdup(file->text));
    return files;
}

Project *scenario_open(const Project *outer, const Scenario *scenario, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    g_autofree char *text = g_strdup(scenario->text);
    const char *path = arena_printf(arena, "%s/%s", project_folder(outer), scenario->file);
    const Node *root =
        text || (project_may_read(outer, scenario->file, error) && g_file_get_contents(path, &text, NULL, error))
            ? node_parse(arena, text, scenario->file, error)
            : NULL;
    if (!root)
        return NULL;
    g_autoptr(Problems) problems = problems_new();
    g_autoptr(GHashTable) files = frozen_files(root, problems);
    g_autoptr(Project) project = problems->len ? NULL : project_open_within(outer, files, problems);
    return problems_check(problems, error) ? g_steal_pointer(&project) : NULL;
}

/* Which models and modules a mapping uses depends on the context and on what exists, so all go in. */
static GPtrArray *files_to_freeze(Arena *arena, Project *project, const Document *document, GError **error)
{
    GPtrArray *called = arena_list(arena), *files = arena_list(arena);
    if (!runnable_gather(arena, project, document, called, files, error))
        return NULL;
    bool has_mapping = false;
    EACH(const Document, each, called) {
        list_add(files, each->file);
        has_mapping = has_mapping || each->kind != DOCUMENT_PROCEDURE;
    }
    if (g_file_test(arena_printf(arena, "%s/variables.yaml", project_folder(project)), G_FILE_TEST_EXISTS))
        list_add(files, "variables.yaml");
    EACH(const char, context, project_context_names(project)) {
        EACH(const char, logical, project_logical_schemas(project, context)) {
            const Model *model = project_model(project, logical);
            EACH(const char, file, model ? model->files : NULL)
                if (names_find(files, file) < 0)
                    list_add(files, file);
        }
    }
    g_autoptr(Problems) problems = problems_new();
    EACH(const Module, module, has_mapping ? modules_all(project, problems) : NULL) {
        if (module->built_in)
            continue;
        list_add(files, module->file);
        passwords_in_module(project, module, problems);
    }
    return problems_check(problems, error) ? files : NULL;
}

static int append_output(void *out, unsigned char *bytes, size_t size)
{
    return g_string_append_len(out, (const char *)bytes, (gssize)size) != NULL;
}

static void add_pair(yaml_document_t *document, int map, const char *key, int value)
{
    int name = yaml_document_add_scalar(document, NULL, (const yaml_char_t *)key, -1, YAML_ANY_SCALAR_STYLE);
    yaml_document_append_mapping_pair(document, map, name, value);
}

/* Blanks at the end of a line make the emitter quote the text, which is still exact. */
static bool add_file(yaml_document_t *document, int map, const char *folder, const char *file, GError **error)
{
    g_autofree char *path = g_build_filename(folder, file, NULL);
    g_autofree char *content = NULL;
    if (!g_file_get_contents(path, &content, NULL, error))
        return false;
    g_autoptr(GString) text = g_string_new(content);
    g_string_replace(text, "\r\n", "\n", 0);
    int value = yaml_document_add_scalar(document, NULL, (const yaml_char_t *)text->str, -1, YAML_LITERAL_SCALAR_STYLE);
    if (value)
        add_pair(document, map, file, value);
    return value || fail_at(error, (Place){.file = file}, "this file is not UTF-8 text");
}

static bool write_scenario(const char *folder, const GPtrArray *files, GString *out, GError **error)
{
    yaml_document_t document;
    yaml_document_initialize(&document, NULL, NULL, NULL, true, true);
    int root = yaml_document_add_mapping(&document, NULL, YAML_BLOCK_MAPPING_STYLE);
    int map = yaml_document_add_mapping(&document, NULL, YAML_BLOCK_MAPPING_STYLE);
    g_autofree char *format = g_strdup_printf("%d", FORMAT);
    add_pair(&document, root, "format",
             yaml_document_add_scalar(&document, NULL, (const yaml_char_t *)format, -1, YAML_PLAIN_SCALAR_STYLE));
    add_pair(&document, root, "built_by",
             yaml_document_add_scalar(&document, NULL, (const yaml_char_t *)"weir " WEIR_VERSION, -1,
                                      YAML_PLAIN_SCALAR_STYLE));
    add_pair(&document, root, "files", map);
    EACH(const char, file, files) {
        if (!add_file(&document, map, folder, file, error)) {
            yaml_document_delete(&document);
            return false;
        }
    }
    yaml_emitter_t emitter;
    yaml_emitter_initialize(&emitter);
    yaml_emitter_set_unicode(&emitter, true);
    yaml_emitter_set_output(&emitter, append_output, out);
    bool written = yaml_emitter_dump(&emitter, &document) && yaml_emitter_flush(&emitter);
    yaml_emitter_delete(&emitter);
    return written || fail(error, "the scenario cannot be written as YAML");
}

static const char *next_version(Arena *arena, const GPtrArray *earlier)
{
    guint64 highest = 0, number = 0;
    EACH(const Scenario, scenario, earlier)
        if (g_ascii_string_to_unsigned(scenario->version, 10, 0, G_MAXINT64, &number, NULL))
            highest = MAX(highest, number);
    return arena_printf(arena, "%03" G_GUINT64_FORMAT, highest + 1);
}

static const Scenario *name_scenario(Arena *arena, const Project *project, const char *name, const char *version,
                                     bool replace, GError **error)
{
    version = version ? version : next_version(arena, scenarios_list(arena, project_folder(project), name));
    if (!g_ascii_isalnum(*version) || version[strspn(version, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "._-")]) {
        fail_at(error, NOWHERE, "a version starts with a letter or a digit, and has only those and . _ -");
        return NULL;
    }
    const Scenario *existing = NULL;
    scenario_find(arena, project, name, version, &existing, NULL);
    if (existing && !replace) {
        fail_at(error, NOWHERE, "%s is built already", existing->file);
        error_hint(error, "leave out --version for the next number, or add --replace");
        return NULL;
    }
    Scenario fresh = {name, version, arena_printf(arena, FOLDER "/%s@%s.yaml", name, version), NULL};
    return existing ? existing : ARENA_COPY(arena, Scenario, &fresh);
}

const Scenario *scenario_build(Arena *arena, Project *project, const char *name, const char *version, bool replace,
                               GError **error)
{
    const char *folder = project_folder(project);
    const Document *document = runnable_find(project, name, NOWHERE, error);
    const Scenario *scenario = document ? name_scenario(arena, project, document->name, version, replace, error) : NULL;
    GPtrArray *files = scenario ? files_to_freeze(arena, project, document, error) : NULL;
    /* One that starts itself does not hold the version that it replaces. */
    int itself = files ? names_find(files, scenario->file) : -1;
    if (itself >= 0)
        g_ptr_array_remove_index(files, itself);
    GString *text = g_string_append(
        arena_string(arena), "# Frozen by `weir scenario build`. Change the sources, and build another version.\n");
    if (!files || !write_scenario(folder, files, text, error))
        return NULL;
    return project_write_file(folder, scenario->file, text->str, error) ? scenario : NULL;
}
