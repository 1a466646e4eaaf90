/* Which rules a load must check: those that neither types nor the query's proven keys settle. */
#pragma once

#include "km/load/subject.h"

/* As `for_each` names them; ends with NULL. */
extern const char *const check_kind_names[];

/* Fills in `subject->checks`, and each field's `mandatory`. */
bool checks_plan(Subject *subject, GError **error);

/* Whether rows that cross are checked for all of them on their way. */
bool checks_are_streamed(const Subject *subject);
/* Whether each row alone tells its verdict, and does so again when it is read again. */
bool checks_can_sift(const Subject *subject);
/* Whether the load can go ahead without them, because its own statement fails where one is broken. */
bool checks_can_wait(const Subject *subject);
/* Leaves the rest of the keys to the server, once that is decided. */
void checks_leave_to_server(Subject *subject);

/* Whether it is a reference of the target to itself, which `delete_missing` may break for rows that stay. */
bool check_guards_deletes(const Subject *subject, const Check *check);
/* For such a one: a query for the parents that rows of the target refer to, and that it lacks. Where the target
 * changes last, `after_load` makes it foresee them. */
const char *check_missing_parents(const Subject *subject, const Check *check, bool after_load);

/* Those that hold whether flow control is on or off. */
bool check_is_intrinsic(const Check *check);
/* PK, AK, FK, CK or NN, as ODI's error tables have it. */
const char *check_code(CheckKind kind);
