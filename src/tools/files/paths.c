#include "tools/files/paths.h"

#include "drivers/file/locate.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

const char *tool_path_in(const ToolCall *call, const char *logical, const char *path, GError **error)
{
    const Schema *schema = logical ? tool_schema(call, logical, error) : NULL;
    if (logical && !schema)
        return NULL;
    if (schema && !g_str_equal(schema->server->driver, "file")) {
        fail_at(error, call->place, "%s needs a folder, and the server of %s is no file: server", call->tool->name,
                logical);
        return NULL;
    }
    const char *folder = schema ? locate_folder(call->arena, schema) : project_folder(call->compiler->project);
    return arena_own(call->arena, g_canonicalize_filename(path, folder), g_free);
}

const char *tool_path(const ToolCall *call, const char *path, GError **error)
{
    return tool_path_in(call, tool_given(call, "LSCHEMA"), path, error);
}

const char *tool_target_path(const ToolCall *call, const char *path, GError **error)
{
    const char *logical = tool_given(call, "TGT_LSCHEMA");
    return logical ? tool_path_in(call, logical, path, error) : tool_path(call, path, error);
}

bool fail_on_path(GError **error, const char *verb, const char *path)
{
    const char *cause = g_strerror(errno);
    g_autofree char *shown = g_utf8_make_valid(path, -1);
    return fail(error, "cannot %s %s: %s", verb, shown, cause);
}

static char *real_path(const char *path)
{
    char *real = realpath(path, NULL);
    if (real)
        return real;
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *real_folder = real_path(folder);
    return g_build_filename(real_folder, strrchr(path, '/'), NULL);
}

bool path_is_within(const char *path, const char *folder)
{
    g_autofree char *inner = real_path(path);
    g_autofree char *outer = real_path(folder);
    size_t length = g_str_equal(outer, "/") ? 0 : strlen(outer);
    return strncmp(inner, outer, length) == 0 && (inner[length] == '/' || inner[length] == '\0');
}

bool make_folder(const char *path, GError **error)
{
    return g_mkdir_with_parents(path, ACCESSPERMS) == 0 || fail_on_path(error, "make the folder", path);
}

bool make_parent(const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    return make_folder(folder, error);
}
