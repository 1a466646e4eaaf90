/* OdiFileCopy and OdiFileMove */
#include "tools/files/actions.h"
#include "tools/files/drafts.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>

const char *target_file(const ToolCall *call, GError **error)
{
    const char *file = tool_given(call, "TOFILE");
    const char *folder = tool_given(call, "TODIR");
    if (!file) {
        fail_at(error, call->place, "%s needs -TOFILE", call->tool->name);
        return NULL;
    }
    bool joins = folder && !g_path_is_absolute(file);
    return tool_target_path(call, joins ? arena_printf(call->arena, "%s/%s", folder, file) : file, error);
}

/* What a * in the target stands for: what the mask's only * matched, or else the name without its extension. */
static const char *starred_part(Arena *arena, const char *mask, const char *name)
{
    const char *star = strchr(mask, '*');
    if (star && !strchr(star + 1, '*') && g_utf8_validate(name, -1, NULL)) {
        long first = g_utf8_strlen(mask, star - mask);
        long end = g_utf8_strlen(name, -1) - g_utf8_strlen(star + 1, -1);
        if (first <= end)
            return arena_own(arena, g_utf8_substring(name, first, end), g_free);
    }
    const char *dot = strrchr(name, '.');
    return dot && dot > name ? arena_strndup(arena, name, dot - name) : name;
}

static const char *target_of(Arena *arena, const Selection *selection, const Entry *entry, const char *to,
                             bool is_folder)
{
    if (is_folder)
        return arena_printf(arena, "%s/%s", to, entry->relative);
    const char *name = strrchr(to, '/') + 1;
    const char *star = strchr(name, '*');
    if (!star)
        return to;
    return arena_printf(arena, "%.*s%.*s%.*s%s%s", (int)(name - to), to, (int)(entry->name - entry->relative),
                        entry->relative, (int)(star - name), name, starred_part(arena, selection->mask, entry->name),
                        star + 1);
}

/* `taken` has the paths of all sources, and of the targets so far. */
static bool check_target(const ToolCall *call, const Entry *entry, const char *target, GHashTable *taken,
                         GError **error)
{
    struct stat there;
    if (stat(target, &there) == 0 && there.st_dev == entry->status.st_dev && there.st_ino == entry->status.st_ino)
        return fail(error, "%s and %s are the same file", entry->path, target);
    if (g_hash_table_add(taken, (void *)target))
        return check_overwrite(call, target, error);
    fail(error, "%s would replace another of the files as %s", entry->path, target);
    return error_hint(error, "use -TODIR, or a * in -TOFILE");
}

/* A path for each entry. */
static GPtrArray *plan_targets(ToolCall *call, const Selection *selection, const char *to, bool is_folder,
                               GError **error)
{
    GPtrArray *targets = arena_list(call->arena);
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    EACH(const Entry, entry, selection->entries)
        g_hash_table_add(taken, (void *)entry->path);
    EACH(const Entry, entry, selection->entries) {
        const char *target = target_of(call->arena, selection, entry, to, is_folder);
        if (!S_ISDIR(entry->status.st_mode) && !check_target(call, entry, target, taken, error))
            return NULL;
        list_add(targets, target);
    }
    return targets;
}

static bool copy_file(Drafts *drafts, const Entry *entry, const char *target, GError **error)
{
    g_autoptr(FILE) from = entry_open(entry, error);
    return from && draft_begin(drafts, target, error) && draft_write_rest(drafts, from, entry->path, error) &&
           draft_end(drafts, &entry->status, error) && entry_check_unchanged(entry, error);
}

/* Leaves *renamed false where only a copy will do: on another file system, and for a link to a file, which might lead
 * elsewhere from its new place. */
static bool try_rename(const ToolCall *call, const Entry *entry, const char *target, bool *renamed, GError **error)
{
    if (S_ISREG(entry->status.st_mode) && g_file_test(entry->path, G_FILE_TEST_IS_SYMLINK))
        return true;
    if (!make_parent(target, error))
        return false;
    unsigned flags = tool_flag(call, "OVERWRITE", false) ? 0 : RENAME_NOREPLACE;
    *renamed = renameat2(AT_FDCWD, entry->path, AT_FDCWD, target, flags) == 0;
    /* EINVAL: the file system does not know the flag. */
    return *renamed || errno == EXDEV || errno == EINVAL || fail_on_path(error, "move", entry->path);
}

static bool transfer_all(ToolCall *call, const Selection *selection, const GPtrArray *targets, bool move,
                         GError **error)
{
    g_autoptr(Drafts) drafts = drafts_new(call);
    GPtrArray *left = arena_list(call->arena);
    int64_t files = 0;
    EACH(const Entry, entry, selection->entries) {
        const char *target = targets->pdata[entry_index];
        bool is_folder = S_ISDIR(entry->status.st_mode);
        bool renamed = false;
        if (move && !is_folder && !try_rename(call, entry, target, &renamed, error))
            return false;
        if (!renamed && !(is_folder ? make_folder(target, error) : copy_file(drafts, entry, target, error)))
            return false;
        if (!renamed)
            list_add(left, entry);
        files += !is_folder;
    }
    if (!drafts_commit(drafts, error) || (move && !entries_remove(left, true, error)))
        return false;
    call->rows += files;
    return true;
}

bool files_transfer(ToolCall *call, const Selection *selection, bool move, GError **error)
{
    const char *folder = tool_given(call, "TODIR");
    bool is_folder = !tool_given(call, "TOFILE");
    if (is_folder ? !folder : !selection->mask)
        return fail_at(error, call->place, "%s needs %s", call->tool->name,
                       selection->mask ? "-TODIR or -TOFILE" : "-TODIR, and no -TOFILE, for a folder");
    const char *to = is_folder ? tool_target_path(call, folder, error) : target_file(call, error);
    if (!to)
        return false;
    if (is_folder && selection->recurse && path_is_within(to, selection->folder))
        return fail(error, "%s lies within %s, which is taken with all below it", to, selection->folder);
    const GPtrArray *targets = plan_targets(call, selection, to, is_folder, error);
    bool is_whole = !selection->mask && g_file_test(selection->folder, G_FILE_TEST_IS_DIR);
    if (!targets || (is_whole && !make_folder(to, error)) || !transfer_all(call, selection, targets, move, error))
        return false;
    return !is_whole || !move || remove_if_empty(selection->folder, error);
}

static bool run_copy(ToolCall *call, GError **error)
{
    Selection selection;
    call->host->let_go(call);
    return selection_of(call, &selection, error) && files_transfer(call, &selection, false, error);
}

static bool run_move(ToolCall *call, GError **error)
{
    Selection selection;
    call->host->let_go(call);
    return selection_to_remove(call, &selection, error) && files_transfer(call, &selection, true, error);
}

static const ToolParameter parameters[] = {
    SELECTION_PARAMETERS, TARGET_PARAMETERS, {.name = "TODIR", .required = true, .instead = "TOFILE"}, {0}};

const Tool tool_file_copy = {
    .name = "OdiFileCopy",
    .summary = "Copy files or a folder",
    .parameters = parameters,
    .run = run_copy,
};

const Tool tool_file_move = {
    .name = "OdiFileMove",
    .summary = "Move or rename files or a folder",
    .parameters = parameters,
    .run = run_move,
};
