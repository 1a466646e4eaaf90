/* Which files a tool's parameters name. */
#pragma once

#include "tools/files/paths.h"

#include <sys/stat.h>

/* Those that selection_of() reads. */
#define SELECTION_PARAMETERS                                                                                           \
    FOLDER_PARAMETERS, {.name = "FILE", .required = true, .instead = "DIR"}, {.name = "DIR"},                          \
        {.name = "RECURSE", .kind = PARAMETER_FLAG}, {.name = "CASESENS", .kind = PARAMETER_FLAG},                     \
    {                                                                                                                  \
        .name = "NOFILE_ERROR", .kind = PARAMETER_FLAG                                                                 \
    }

typedef struct {
    const char *path;
    const char *relative; /* to the selection's folder; points into `path` */
    const char *name;     /* likewise */
    struct stat status;   /* of what a link leads to, if that is a file */
} Entry;

typedef struct {
    const char *folder;
    /* With * and ?, for files alone; it passes over hidden ones unless it starts with a dot. NULL takes everything. */
    const char *mask;
    bool recurse;
    bool case_sensitive;
    bool skips_missing; /* a folder that is not there is empty, and no error */
    GPtrArray *entries; /* of Entry, in name order, each folder before its content. Links to folders are not entered */
} Selection;

bool selection_fill(Arena *arena, Selection *selection, GCancellable *cancel, GError **error);
/* By -FILE or -DIR. Finding no file or folder is an error, unless -NOFILE_ERROR=NO. */
bool selection_of(ToolCall *call, Selection *selection, GError **error);
/* The same for files that are to go. It refuses to sweep a folder that holds the project, as where a variable in the
 * path was empty. */
bool selection_to_remove(ToolCall *call, Selection *selection, GError **error);
/* Leaves out the file at `path`, so that a tool does not take its own result. */
void selection_exclude(Selection *selection, const char *path);
