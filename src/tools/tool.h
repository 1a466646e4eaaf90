/* ODI's tools. Each is a `const Tool`, listed in table.c. */
#pragma once

#include "base/sleep.h"
#include "drivers/pool.h"
#include "km/odiref.h"
#include "repo/repository.h"

typedef enum {
    PARAMETER_TEXT,
    PARAMETER_INTEGER, /* not negative */
    PARAMETER_FLAG,    /* YES or NO; -NAME alone is YES */
    PARAMETER_CHOICE,
} ParameterKind;

/* Values are checked before the tool runs, and by `weir validate` where they name no variable. An empty value is an
 * absent one, unless it is text. */
typedef struct {
    const char *name; /* in capitals */
    ParameterKind kind;
    bool required;
    const char *instead; /* another parameter that will do for a required one */
    bool body;           /* the lines below the command are its value, as is a first word without a dash */
    bool raw;            /* #name and the marks of template_protect() stay in it: the tool replaces them safely */
    const char *const *choices; /* ends with NULL */
} ToolParameter;

typedef struct ToolCall ToolCall;

typedef struct {
    const char *name;
    const char *summary;
    const ToolParameter *parameters; /* ends with one that has no name */
    bool takes_variables;            /* any other parameter gives a variable its value */
    bool only_waits;                 /* so `weir stop` need not let it finish */
    bool minds_children;             /* a restart runs it again, since they may have failed after it */
    bool (*run)(ToolCall *call, GError **error);
} Tool;

typedef struct {
    const char *name;
    const char *version; /* "-1": the latest, or the current files where none is built */
    const char *context;
    const char *session_name; /* may be NULL, as may the keywords */
    const char *keywords;
    const char *agent; /* or NULL */
    int log_level;
    const GPtrArray *variables; /* each "name=value" */
    bool synchronous;
} ScenarioStart;

/* Asks for the keys that a subscriber has yet to consume. */
typedef struct {
    const char *logical;
    const char *subscriber;
    const char *tables; /* names or masks, with commas between them; NULL for all of the journal */
    void (*take)(void *data, const char *table, int64_t count);
    void *data;
} ChangeCount;

/* What a tool asks of the session that runs it. */
typedef struct {
    void (*note)(ToolCall *call, const char *text);
    void (*warn)(ToolCall *call, const char *text); /* the step then ends as a warning */
    /* As `warn`, for work that has failed: the session then stores no variable's value. */
    void (*excuse)(ToolCall *call, const char *text);
    /* Closes the idle connections, so that other processes can open the database files: before waits and commands. */
    void (*let_go)(ToolCall *call);
    bool (*start_scenario)(ToolCall *call, const ScenarioStart *start, GError **error);
    /* Empties the SNP_REV_ tables, or takes their rows as the model. */
    bool (*reverse)(ToolCall *call, bool take, GError **error);
    /* Collects a journal's changes, and counts them. The session's next mapping reads a new window of it. */
    bool (*count_changes)(ToolCall *call, const ChangeCount *count, GError **error);
} ToolHost;

struct ToolCall {
    Arena *arena;
    const Compiler *compiler; /* the project, the context, the catalog, and the variables' values */
    Pool *pool;
    Repository *repository;
    GCancellable *cancel;
    const StepFacts *step;
    const Schema *schema; /* the task's; may be NULL */
    Place place;
    const ToolHost *host;
    void *host_data;

    const Tool *tool;     /* tool_parse() sets these three */
    GHashTable *values;   /* by the parameters' names */
    GPtrArray *variables; /* each "name=value", for a tool that takes them */

    int64_t rows; /* the tool may set it: the rows or files that it dealt with */
};

/* Ends with NULL. */
extern const Tool *const tools[];
/* Snps... means Odi.... */
const Tool *tool_find(const char *name, Place place, GError **error);

/* Reads "OdiSleep -DELAY=100" and `parameters` (each "NAME=value"; may be NULL) into `call`, whose arena and place are
 * set. Variables are replaced after the command is split, so a value stays inside its parameter. With `environment`
 * NULL, only the form is checked. */
bool tool_parse(ToolCall *call, const char *command, const GPtrArray *parameters, const Environment *environment,
                GError **error);

/* A parameter's value; a choice is spelled as declared. */
const char *tool_text(const ToolCall *call, const char *name, const char *absent);
/* A parameter's text; NULL where it is absent or empty. */
const char *tool_given(const ToolCall *call, const char *name);
/* A parameter's text with ${NAME} read from the environment, remembered as a secret. */
const char *tool_password(const ToolCall *call, const char *name, GError **error);
/* In µs from 1970; *moment stays where it is absent. An empty one, as from a variable without a value, is an error, and
 * no licence to delete everything. */
bool tool_moment(const ToolCall *call, const char *name, int64_t *moment, GError **error);
int64_t tool_integer(const ToolCall *call, const char *name, int64_t absent);
bool tool_flag(const ToolCall *call, const char *name, bool absent);
/* The position of its value among the choices. */
int tool_choice(const ToolCall *call, const char *name, int absent);

/* The parameter CONTEXT where that is given, else the session's. */
const char *tool_context(const ToolCall *call);
/* A logical schema in that context. */
const Schema *tool_schema(const ToolCall *call, const char *logical, GError **error);
void tool_note(ToolCall *call, const char *format, ...) G_GNUC_PRINTF(2, 3);
