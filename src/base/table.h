/* What a datastore looks like, whether a model or a server describes it. All parts live in an arena. */
#pragma once

#include "base/node.h"
#include "base/type.h"

typedef enum {
    SCD_UNMARKED,
    SCD_SURROGATE_KEY,
    SCD_NATURAL_KEY,
    SCD_ADD_ROW,
    SCD_OVERWRITE,
    SCD_CURRENT_FLAG,
    SCD_START,
    SCD_END,
} ScdRole;

typedef struct {
    const char *name;
    Type type;
    bool not_null;
    const char *description;
    Place place;

    /* From a server's catalog. */
    const char *native;            /* its own type, where that is none of the portable ones; `type` then stands in */
    const char *native_technology; /* set where every server of this technology has that type */
    const char *allows;            /* where `native` holds fewer values than `type`: a portable condition on {0} */
    const char *keeps; /* where it would change others without an error: the server's own condition on {0} */
    const char *default_sql;
    bool automatic;         /* the server fills it where an insert leaves it out: identity, auto-increment */
    bool read_only;         /* a generated column */
    bool loose_text;        /* the server finds texts equal that differ, in letter case or trailing spaces, say */
    const char *loose_form; /* then, if known: SQL that makes the text {0} compare as the column's values do */

    /* From a model. */
    bool declared; /* a model gives its type */
    ScdRole scd;
    const char *previous_of;
    const char *format; /* a date or number mask; inference also records here the spelling that it found */
    int start;          /* fixed-width files: from 1, in characters */
    int width;

    /* For a file's column that no model types: the type of the target column that it goes to unchanged. */
    Type wanted;
    bool guessed; /* its type is that of this delivery's values; the next may have another */
    bool blank;   /* it has no value in this delivery, and is text for want of any */
} Column;

typedef struct {
    const char *name;
    GPtrArray *columns; /* names */
    bool enforced;      /* the server guarantees it */
    Place place;
} Key;

typedef struct {
    const char *name;
    GPtrArray *columns;    /* names */
    const char *to_schema; /* logical in a model; physical in a catalog, where NULL is the table's own */
    const char *to_table;
    GPtrArray *to_columns; /* names; empty for the primary key */
    Place place;
} Reference;

typedef struct {
    const char *name;
    const char *text; /* a portable expression in a model; the server's own SQL in a catalog */
    const char *message;
    Place place;
} Condition;

typedef enum { HEADER_FOUND, HEADER_YES, HEADER_NO } HeaderChoice;

typedef enum { PAYLOAD_JSON, PAYLOAD_XML, PAYLOAD_DELIMITED } Payload;

/* What a model says of a queue or a topic. What is NULL or 0 has a default. */
typedef struct {
    const char *queue, *topic;
    const char *subscription;
    const char *selector;
    Payload payload;
    const char *record; /* the XML element that is a row */
    int max_messages;
    int64_t wait; /* milliseconds */
} MessageOptions;

/* What a model says of a file. What is NULL is found from the file. */
typedef struct {
    const char *path; /* or a glob; relative to the schema's folder */
    const char *delimiter;
    const char *quote;
    const char *encoding;
    const char *decimal;
    const char *null;
    const char *sheet;
    const char *date_format; /* the mask of date columns that have no `format` of their own */
    HeaderChoice header;
    int skip;
    MessageOptions messages;
} FileOptions;

typedef struct {
    const char *name;
    const char *description;
    bool is_view;
    bool is_transactional; /* it is known that a rollback restores it, and that a transaction can read it twice alike */
    bool in_document;      /* one of several related tables in a file, whose structure outlives its rows */
    GPtrArray *columns;    /* of Column; a model may leave it empty */
    Key *primary_key;
    GPtrArray *alternate_keys;
    GPtrArray *indexes; /* of Key: those that are not unique, where the server cannot join without one */
    GPtrArray *references;
    GPtrArray *conditions;
    FileOptions file;
    Place place;
} Table;

/* With empty lists. */
Table *table_new(Arena *arena, const char *name);
/* With lists and columns of its own; strings and constraints are shared with the original. */
Table *table_copy(Arena *arena, const Table *table);
Column *column_new(Arena *arena, const char *name, Type type);
Key *key_new(Arena *arena, const char *name);

/* By exact spelling first, then in any letter case. -1 or NULL if there is none. */
int columns_index(const GPtrArray *columns, const char *name);
Column *columns_find(const GPtrArray *columns, const char *name);
GPtrArray *columns_names(Arena *arena, const GPtrArray *columns);
