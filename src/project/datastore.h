/* A datastore as a model describes it. */
#pragma once

#include "base/table.h"

/* Reads one member of the `datastores` of the logical schema `schema`. */
Table *datastore_read(Arena *arena, const char *schema, const Node *node, Problems *problems);

/* Sets those options that the map has, and leaves the others. */
void file_options_read(FileOptions *file, const Node *datastore, Problems *problems);

/* The names under which its rejects can be listed: those of its rules, and Weir's own. */
GPtrArray *datastore_rule_names(Arena *arena, const Table *table);
