/* The files that are built into the program, by their path in the source tree: technologies/, kms/, starter/. */
#pragma once

/* Its text, which lives as long as the process, or NULL. */
const char *asset_text(const char *path);
/* The names in a folder, sorted; those of folders end with a slash. Free with g_strfreev. */
char **asset_list(const char *folder);
