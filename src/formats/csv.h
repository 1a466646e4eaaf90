/* The one rule by which Weir writes a delimited field, in files and on standard output. */
#pragma once

#include "base/batch.h"

/* Appends the text, in quotes if it is empty or holds the delimiter, a quote or a line break. */
void csv_append_field(GString *out, Text text, const char *delimiter, char quote);
