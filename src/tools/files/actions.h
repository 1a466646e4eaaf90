/* What the file tools do with a selection; OdiFileWait does the same with the files that it finds. Each files_ function
 * adds the files that it dealt with to the call's rows. */
#pragma once

#include "tools/files/selection.h"

#define TARGET_PARAMETERS                                                                                              \
    {.name = "TGT_LSCHEMA"}, {.name = "TOFILE"},                                                                       \
    {                                                                                                                  \
        .name = "OVERWRITE", .kind = PARAMETER_FLAG                                                                    \
    }
#define HEADER_PARAMETERS                                                                                              \
    {.name = "HEADER", .kind = PARAMETER_INTEGER},                                                                     \
    {                                                                                                                  \
        .name = "KEEP_FIRST_HEADER", .kind = PARAMETER_FLAG                                                            \
    }

/* -TOFILE, within -TODIR where there is one. */
const char *target_file(const ToolCall *call, GError **error);

/* To -TODIR or -TOFILE. Nothing changes unless every file has a place of its own that it may take. */
bool files_transfer(ToolCall *call, const Selection *selection, bool move, GError **error);
/* Into `target`, by HEADER_PARAMETERS and -OVERWRITE. With `consume`, the sources then go. */
bool files_append(ToolCall *call, const Selection *selection, const char *target, bool consume, GError **error);
bool files_zip(ToolCall *call, const Selection *selection, const char *target, GError **error);

/* Removes a list of Entry; its folders only where they are empty then. With `if_unchanged`, a file that has changed
 * since it was selected stays, and is an error. */
bool entries_remove(const GPtrArray *entries, bool if_unchanged, GError **error);
bool remove_if_empty(const char *folder, GError **error);
