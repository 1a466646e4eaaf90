/* A datastore as a model describes it. */
#pragma once

#include "base/table.h"

/* Reads one member of the `datastores` of the logical schema `schema`. */
Table *datastore_read(Arena *arena, const char *schema, const Node *node, Problems *problems);

/* Sets those options that the map has, and leaves the others. */
void file_options_read(FileOptions *file, const Node *datastore, Problems *problems);
