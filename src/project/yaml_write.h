/* Nodes as YAML text that reads back as the same nodes. A list, and a map that is `in_braces`, go on one line. */
#pragma once

#include "base/node.h"

/* Appends a line for each member of the map, and deeper ones for theirs. A member's `comment` goes under its key. */
void yaml_append_block(GString *out, const Node *map, int indent);
/* Appends a value on one line. `in_braces` tells whether it will stand inside {...}. */
void yaml_append_value(GString *out, const Node *node, bool in_braces);
/* Appends "key: value, key: value", to stand inside {...}. */
void yaml_append_members(GString *out, const Node *map);
