/* What expressions and commands can name besides attributes: variables, user functions, sequences and the clock. */
#pragma once

#include "base/node.h"
#include "base/type.h"

typedef struct {
    const char *name;
    Type type;        /* number variables: the narrowest exact type of the value, and at least integer */
    bool is_sql;      /* #name pastes it as it is */
    const char *text; /* canonical (convert.h); NULL for NULL */
    bool unset;       /* no default and no value: using it is an error that says how to give one */
} VariableValue;

typedef struct {
    const char *name;
    GPtrArray *arguments;   /* names */
    const Node *expression; /* portable; may be NULL */
    GPtrArray *native;      /* of Node: the key is a technology, the text its own SQL */
} UserFunction;

typedef struct {
    const char *name;
    int64_t start;
    int64_t increment;
} Sequence;

typedef struct Environment Environment;

struct Environment {
    /* False if there is no such variable. Takes PROJECT.name and GLOBAL.name too. Text is put in the arena. */
    bool (*variable)(const Environment *environment, Arena *arena, const char *name, VariableValue *value);
    const GPtrArray *variable_names;
    const GPtrArray *functions; /* of UserFunction */
    const GPtrArray *sequences; /* of Sequence */
    int64_t now;                /* sysdate, in µs from 1970 (UTC): one value for a whole step, on every engine */
};
