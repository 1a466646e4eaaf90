/* One value as each row format spells it. A Text whose `data` is NULL is NULL. */
#pragma once

#include "base/batch.h"

void cell_append_csv(GString *out, Text value);
void cell_append_json(GString *out, Text value, Type type);
/* For a terminal: on one line, with no control character, and the empty string as "". */
void cell_append_visible(GString *out, Text value);
/* How many of a terminal's columns the text takes. */
int cell_width(const char *text);
