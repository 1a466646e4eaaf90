/* The paths that a tool's parameters give. */
#pragma once

#include "tools/tool.h"

/* The parameters that say where relative paths start. */
#define FOLDER_PARAMETERS                                                                                              \
    {.name = "LSCHEMA"},                                                                                               \
    {                                                                                                                  \
        .name = "CONTEXT"                                                                                              \
    }

/* `path` made absolute, from the folder of a logical schema or, for NULL, the project's. */
const char *tool_path_in(const ToolCall *call, const char *logical, const char *path, GError **error);
/* The same by LSCHEMA. */
const char *tool_path(const ToolCall *call, const char *path, GError **error);
/* The same for what is written, where TGT_LSCHEMA comes first. */
const char *tool_target_path(const ToolCall *call, const char *path, GError **error);
/* "cannot `verb` `path`: " and the cause in errno. */
bool fail_on_path(GError **error, const char *verb, const char *path);
/* True if `path`, which need not exist, is `folder` or lies below it, once links are followed. */
bool path_is_within(const char *path, const char *folder);
/* With the folders above it. */
bool make_folder(const char *path, GError **error);
/* The same for the folder that holds `path`. */
bool make_parent(const char *path, GError **error);
