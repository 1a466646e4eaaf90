/* OdiFileDelete and OdiMkDir */
#include "tools/files/actions.h"
#include "tools/files/drafts.h"

#include <errno.h>
#include <glib/gstdio.h>

bool remove_if_empty(const char *folder, GError **error)
{
    /* ENOTDIR: it is a link to the folder. */
    return g_rmdir(folder) == 0 || errno == ENOTEMPTY || errno == ENOENT || errno == ENOTDIR ||
           fail_on_path(error, "remove", folder);
}

bool entries_remove(const GPtrArray *entries, bool if_unchanged, GError **error)
{
    for (guint i = entries->len; i-- > 0;) {
        const Entry *entry = entries->pdata[i];
        if (S_ISDIR(entry->status.st_mode)) {
            if (!remove_if_empty(entry->path, error))
                return false;
        } else if (if_unchanged && !entry_check_unchanged(entry, error)) {
            return false;
        } else if (g_unlink(entry->path) != 0 && errno != ENOENT) {
            return fail_on_path(error, "remove", entry->path);
        }
    }
    return true;
}

/* In seconds from 1970. A date alone starts or ends with its day, whichever includes it. */
static bool read_bound(const ToolCall *call, const char *name, bool is_end, int64_t *bound, GError **error)
{
    const char *text = tool_text(call, name, NULL);
    int64_t micros = 0;
    if (!tool_moment(call, name, &micros, error))
        return false;
    if (text)
        *bound = micros / G_USEC_PER_SEC + (is_end && !strchr(text, ':') ? G_TIME_SPAN_DAY / G_USEC_PER_SEC - 1 : 0);
    return true;
}

static bool run_delete(ToolCall *call, GError **error)
{
    int64_t first = INT64_MIN;
    int64_t last = INT64_MAX;
    Selection selection;
    call->host->let_go(call);
    if (!read_bound(call, "FROMDATE", false, &first, error) || !read_bound(call, "TODATE", true, &last, error) ||
        !selection_to_remove(call, &selection, error))
        return false;
    /* Clearing out old files leaves the folders. */
    bool is_dated = first != INT64_MIN || last != INT64_MAX;
    GPtrArray *doomed = arena_list(call->arena);
    EACH(const Entry, entry, selection.entries) {
        bool is_folder = S_ISDIR(entry->status.st_mode);
        if (is_folder ? is_dated : entry->status.st_mtime < first || entry->status.st_mtime > last)
            continue;
        list_add(doomed, entry);
        call->rows += !is_folder;
    }
    return entries_remove(doomed, false, error) &&
           (selection.mask || is_dated || !selection.recurse || remove_if_empty(selection.folder, error));
}

const Tool tool_file_delete = {
    .name = "OdiFileDelete",
    .summary = "Delete files or a folder",
    .parameters = (const ToolParameter[]){SELECTION_PARAMETERS, {.name = "FROMDATE"}, {.name = "TODATE"}, {0}},
    .run = run_delete,
};

static bool run_make_folder(ToolCall *call, GError **error)
{
    const char *path = tool_path(call, tool_given(call, "DIR"), error);
    return path && make_folder(path, error);
}

const Tool tool_make_folder = {
    .name = "OdiMkDir",
    .summary = "Make a folder, and those above it",
    .parameters = (const ToolParameter[]){FOLDER_PARAMETERS, {.name = "DIR", .required = true}, {0}},
    .run = run_make_folder,
};
