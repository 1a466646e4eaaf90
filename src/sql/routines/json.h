/* Takes JSON apart without parsing its numbers, which so keep every digit. */
#pragma once

#include "sql/routines.h"

/* (json): the items of a list, each behind the character 30, which JSON cannot hold. Any other value is a list of one.
 * NULL for null and for an empty list. */
bool routine_json_items(RoutineCall *call, GError **error);
/* (json, tag): an object's member as JSON, by its exact name, in any letter case, or by a path with dots. */
bool routine_json_member(RoutineCall *call, GError **error);
/* (json): a string's content, or any other value as it is written. NULL for null. */
bool routine_json_text(RoutineCall *call, GError **error);
