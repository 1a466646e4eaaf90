/* A command of the program. src/cli/commands/NAME.c defines `const Command command_NAME`, and the build lists it. */
#pragma once

#include "drivers/live_catalog.h"
#include "project/project.h"
#include "repo/repository.h"

typedef enum { ROWS_TABLE, ROWS_CSV, ROWS_JSON } RowFormat;

/* One call of a command. What the functions below return is released when the call ends. */
typedef struct {
    Arena *arena;
    const char *folder;         /* the current one */
    const GPtrArray *arguments; /* those that are not options */
    const char *context;        /* --context or WEIR_CONTEXT, or NULL; after call_project(), its name as declared */
    RowFormat format;
    GCancellable *cancel; /* cancelled by Ctrl-C and SIGTERM */

    Project *project; /* these are made on first use, by the functions below */
    Pool *pool;
    Catalog *catalog;
} Call;

enum { ANY_NUMBER = G_MAXINT };

typedef struct {
    const char *usage;   /* what follows the name: "SCHEMA [PATTERN]" */
    const char *summary; /* one line without a full stop, for the list of commands */
    const char *details; /* optional: more for --help */
    const char *example; /* one or more command lines */
    int min_arguments;
    int max_arguments;
    /* Optional: its own, besides --context and --help. They point at static variables; strings are freed for it. */
    const GOptionEntry *options;
    bool prints_rows;      /* it takes --format */
    bool dashed_arguments; /* words with one dash, as in ODI's -DIR=in, are arguments */

    /* The error is printed, and gives the exit status (error.h). False without an error exits with 1, silently. */
    bool (*run)(Call *call, GError **error);
} Command;

/* NULL past the last. */
const char *call_word(const Call *call, guint index);
/* The values of an option that may be repeated; NULL where it was not given. */
const GPtrArray *call_list(const Call *call, char **values);
/* The folder with the weir.yaml that the call is in or below; NULL outside any project. */
const char *call_project_folder(const Call *call);

/* The project of the current folder, with `call->context` resolved. Any mistake in it is an error. */
Project *call_project(Call *call, GError **error);
/* The same, but mistakes go to `problems`, and what could be read is returned. NULL if there is no project. */
Project *call_project_as_it_is(Call *call, Problems *problems);
/* As call_project(); but outside any project it makes an empty one, and sets *unlogged to a repository that leaves no
 * trace, which the caller closes. */
bool call_project_or_none(Call *call, Repository **unlogged, GError **error);
/* A logical schema, in the call's project and context. */
const Schema *call_schema(Call *call, const char *logical, GError **error);

Pool *call_pool(Call *call);
Catalog *call_catalog(Call *call);

/* Releases all that the call holds. */
void call_end(Call *call);
