/* Lengths of time, as files and the command line write them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Reads 90s, 500ms, 5m, 1h30m or 2d; a bare number is seconds. */
bool duration_parse(const char *text, int64_t *milliseconds);
