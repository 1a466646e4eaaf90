/* Small changes to a YAML file that leave the rest of its text, comments and layout as they are. */
#pragma once

#include "base/node.h"

typedef struct YamlEdit YamlEdit;

/* It lives in the arena. */
YamlEdit *yaml_edit_new(Arena *arena, const char *text, const char *file, GError **error);
/* The document before any change. The functions below take its root, or members of its maps. */
const Node *yaml_edit_root(const YamlEdit *edit);

/* False for an alias or a node with an anchor, whose text serves several places. */
bool yaml_edit_is_own(const YamlEdit *edit, const Node *member);

/* Adds the members of `additions` at the end of a map, or to a key with nothing behind it. Once for each map, and for
 * inner maps first. */
void yaml_edit_extend(YamlEdit *edit, const Node *map, const Node *additions);
/* Writes `value`, on one line, in place of a scalar. */
void yaml_edit_replace(YamlEdit *edit, const Node *scalar, const Node *value);

const char *yaml_edit_text(YamlEdit *edit);
