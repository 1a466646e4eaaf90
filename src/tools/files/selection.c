#include "tools/files/selection.h"

#include <dirent.h>
#include <errno.h>

/* The names of files that are still being written by Weir start so. */
#define OWN_PREFIX ".weir-"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DIR, closedir)

typedef struct {
    Arena *arena;
    Selection *selection;
    GPatternSpec *pattern;
    GCancellable *cancel;
} Walk;

static char *comparable(const Selection *selection, const char *name)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    return selection->case_sensitive ? g_steal_pointer(&valid) : g_utf8_casefold(valid, -1);
}

static bool matches(const Walk *walk, const char *name)
{
    g_autofree char *compared = comparable(walk->selection, name);
    return (*name != '.' || *walk->selection->mask == '.') && g_pattern_spec_match_string(walk->pattern, compared);
}

/* NULL if it has gone meanwhile. */
static Entry *entry_new(const Walk *walk, const char *folder, const char *name)
{
    Entry entry = {.path = arena_own(walk->arena, g_build_filename(folder, name, NULL), g_free)};
    entry.name = strrchr(entry.path, '/') + 1;
    entry.relative = entry.path + strlen(walk->selection->folder);
    entry.relative += *entry.relative == '/';
    struct stat linked;
    if (lstat(entry.path, &entry.status) != 0)
        return NULL;
    if (S_ISLNK(entry.status.st_mode) && stat(entry.path, &linked) == 0 && S_ISREG(linked.st_mode))
        entry.status = linked;
    return ARENA_COPY(walk->arena, Entry, &entry);
}

static GPtrArray *sorted_names(const char *folder)
{
    g_autoptr(DIR) listing = opendir(folder);
    if (!listing)
        return NULL;
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (const struct dirent *item; (item = readdir(listing));)
        if (!g_str_equal(item->d_name, ".") && !g_str_equal(item->d_name, "..") &&
            !g_str_has_prefix(item->d_name, OWN_PREFIX))
            list_add(names, g_strdup(item->d_name));
    list_sort_strings(names);
    return names;
}

static bool walk_folder(const Walk *walk, const char *folder, GError **error)
{
    const Selection *selection = walk->selection;
    if (g_cancellable_is_cancelled(walk->cancel))
        return fail_cancelled(error);
    g_autoptr(GPtrArray) names = sorted_names(folder);
    if (!names)
        return (errno == ENOENT && selection->skips_missing) || fail_on_path(error, "read the folder", folder);
    EACH(const char, name, names) {
        bool wanted = !selection->mask || matches(walk, name);
        const Entry *entry = wanted || selection->recurse ? entry_new(walk, folder, name) : NULL;
        if (!entry)
            continue;
        bool is_folder = S_ISDIR(entry->status.st_mode);
        if (selection->mask ? wanted && S_ISREG(entry->status.st_mode) : selection->recurse || !is_folder)
            list_add(selection->entries, entry);
        if (is_folder && selection->recurse && !(selection->mask && *name == '.') &&
            !walk_folder(walk, entry->path, error))
            return false;
    }
    return true;
}

bool selection_fill(Arena *arena, Selection *selection, GCancellable *cancel, GError **error)
{
    g_autofree char *mask = comparable(selection, selection->mask ? selection->mask : "*");
    g_autoptr(GPatternSpec) pattern = g_pattern_spec_new(mask);
    Walk walk = {arena, selection, pattern, cancel};
    selection->entries = arena_list(arena);
    /* A file that is named exactly is the only one meant, even where others differ only in letter case. */
    const Entry *named =
        selection->mask && !selection->recurse ? entry_new(&walk, selection->folder, selection->mask) : NULL;
    if (!named || !S_ISREG(named->status.st_mode))
        return walk_folder(&walk, selection->folder, error);
    list_add(selection->entries, named);
    return true;
}

static bool check_spares_project(const ToolCall *call, const Selection *selection, GError **error)
{
    const char *project = project_folder(call->compiler->project);
    bool holds_project = path_is_within(project, selection->folder);
    bool is_above = holds_project && !path_is_within(selection->folder, project);
    if (selection->mask ? !is_above || !(selection->recurse || g_str_equal(selection->folder, "/")) : !holds_project)
        return true;
    return fail(error, "%s keeps out of %s, because the project is in it", call->tool->name, selection->folder);
}

static bool select_files(ToolCall *call, Selection *selection, bool removes, GError **error)
{
    const char *file = tool_given(call, "FILE");
    const char *folder = tool_given(call, "DIR");
    if (!file == !folder)
        return fail_at(error, call->place, "%s needs either -FILE or -DIR", call->tool->name);
    const char *path = tool_path(call, file ? file : folder, error);
    if (!path)
        return false;
    bool must_find = tool_flag(call, "NOFILE_ERROR", true);
    *selection = (Selection){
        .folder = file ? arena_own(call->arena, g_path_get_dirname(path), g_free) : path,
        .mask = file ? strrchr(path, '/') + 1 : NULL,
        .recurse = tool_flag(call, "RECURSE", !file),
        .case_sensitive = tool_flag(call, "CASESENS", false),
        .skips_missing = !must_find,
    };
    if ((removes && !check_spares_project(call, selection, error)) ||
        !selection_fill(call->arena, selection, call->cancel, error))
        return false;
    if (!file || !must_find || selection->entries->len > 0)
        return true;
    fail(error, "no file matches %s", path);
    return error_hint(error, g_file_test(path, G_FILE_TEST_IS_DIR) ? "that is a folder: name it with -DIR"
                                                                   : "add -NOFILE_ERROR=NO if there may be none");
}

bool selection_of(ToolCall *call, Selection *selection, GError **error)
{
    return select_files(call, selection, false, error);
}

bool selection_to_remove(ToolCall *call, Selection *selection, GError **error)
{
    return select_files(call, selection, true, error);
}

void selection_exclude(Selection *selection, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return;
    for (guint i = selection->entries->len; i-- > 0;) {
        const Entry *entry = selection->entries->pdata[i];
        if (entry->status.st_dev == status.st_dev && entry->status.st_ino == status.st_ino)
            g_ptr_array_remove_index(selection->entries, i);
    }
}
