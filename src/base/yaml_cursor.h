/* From libyaml's marks, which count lines and characters, to places in the text that it reads. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <yaml.h>

typedef struct {
    const char *at;
    yaml_mark_t mark;
} YamlCursor;

/* At the start of what the parser is to get: behind any byte order mark. */
static inline YamlCursor yaml_cursor(const char *text)
{
    return (YamlCursor){.at = text + (g_str_has_prefix(text, "\xEF\xBB\xBF") ? 3 : 0)};
}

/* The text at `wanted`. A cursor only moves forward. */
static inline const char *yaml_cursor_move(YamlCursor *cursor, yaml_mark_t wanted)
{
    yaml_mark_t *mark = &cursor->mark;
    while (*cursor->at && (mark->line < wanted.line || (mark->line == wanted.line && mark->column < wanted.column))) {
        bool ends_line = *cursor->at == '\n';
        mark->line += ends_line;
        mark->column = ends_line ? 0 : mark->column + 1;
        cursor->at = g_utf8_find_next_char(cursor->at, NULL);
    }
    return cursor->at;
}
