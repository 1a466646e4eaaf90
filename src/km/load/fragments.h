/* The pieces of SQL that modules ask for. An alias T or P stands for a stored row, and so does S under static control;
 * any other stands for a row of a work table, in portable types; those of G are in the form for grouping. */
#pragma once

#include "km/load/subject.h"

/* Strings joined by "and" or "or", as one operand; `none` for an empty list. */
const char *joined_terms(Arena *arena, const GPtrArray *terms, const char *operator, const char * none);

/* The field's value in its portable type. */
const char *fragment_value(const Subject *subject, const Field *field, const char *alias);
/* What an insert or an update writes to the field's column. */
const char *fragment_written(const Subject *subject, const Field *field, const char *alias);
/* The value as the target would give it back: jsonb orders its keys, an array drops its spaces. */
const char *fragment_as_stored(const Subject *subject, const Field *field, const char *alias);
/* Whether the target may spell the flow's update key in another way, as CHAR(n) does by dropping trailing spaces. */
bool key_is_respelled(const Subject *subject);
/* True where the field equals the parent's `column`. */
const char *fragment_refers(const Subject *subject, const Field *field, const char *alias, const Column *column,
                            const char *parent_alias);
/* Whether the update key's columns are compared as they are, with `=`, so that an index on them serves. */
bool key_is_plain(const Subject *subject);
/* A value that is not NULL in any row of the target that matches one of the flow. */
const char *fragment_match_mark(const Subject *subject, const char *alias);
/* NULL matches NULL, unless one side can hold none. */
const char *fragment_same(const Subject *subject, const Field *field, const char *a, const char *b);
/* The value as the server compares it for the key that is being checked; NULL where that is the exact way. */
const char *fragment_as_server_key(const Subject *subject, const Field *field, const char *alias);
/* For a template that writes it between single quotes of its own. */
const char *fragment_unquoted(const Subject *subject, const char *text);
const char *fragment_differs(const Subject *subject, const Field *field, const char *a, const char *b);
/* A condition of the target's, over one alias. A column that the alias lacks counts as NULL. */
const char *fragment_condition(const Subject *subject, const Expr *condition, const char *alias, GError **error);

/* The query, fit to be a derived table Q. */
const char *fragment_query(const Subject *subject);
/* Q's value in the type of the field's column, or NULL where it does not fit. */
const char *fragment_fitted(const Subject *subject, const Field *field);
/* The value of MISFITS_COLUMN for a row of Q. */
const char *fragment_misfits(const Subject *subject);
/* The flow in the target's types: its work table; the good rows of a sifted load; or a derived table that fails at a
 * row which breaks a rule, if it is `guarded`. */
const char *fragment_flow(Subject *subject, bool guarded);
/* A derived table of the flow's rows that break some rule, or of the others, as the flow table would hold them. */
const char *fragment_sifted(const Subject *subject, bool broken);
/* Whether the query itself gives the values to insert, with nothing to convert or check. */
bool flow_is_insertable(const Subject *subject);
/* Statements that index a work table on each list of Field in `keys`, where the engine needs that; else "". With
 * `inside`, they are what follows the columns in its CREATE TABLE. */
const char *fragment_indexes(const Subject *subject, const WorkTable *table, const GPtrArray *keys, bool inside);

/* MISFITS_COLUMN holds "|position:text" for each value of the row that did not fit, and NULL in its place. In the text,
 * ~ is written ~- and | is written ~!. */
void misfits_append(GString *out, guint position, const char *text);
/* Sets texts[position], for positions below `count`, to a new string. */
void misfits_read(const char *misfits, char **texts, guint count);

/* Whether none of these fields is NULL only because its value did not fit. */
const char *fragment_all_fit(const Subject *subject, const GPtrArray *fields, const char *alias);

/* Type 2 history. Whether the row is the current version of its key. */
const char *fragment_current(const Subject *subject, const char *alias);
/* A canonical timestamp as a literal of the field's type. */
const char *fragment_time(const Subject *subject, const Field *field, const char *timestamp);
const char *fragment_flag(const Subject *subject, const Field *field, bool current);
/* A surrogate key that no row has. */
const char *fragment_next_key(const Subject *subject, const Field *field);
/* Whether row `alias` has, in a mapped field, what the target would store for a work table's column. */
const char *fragment_has_value(const Subject *subject, const Field *field, const char *alias, const Column *column,
                               const char *other_alias);
/* What that needs at the end of FROM; nothing on most servers. */
const char *fragment_key_source(const Subject *subject, const Field *field);
