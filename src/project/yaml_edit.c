#include "project/yaml_edit.h"

#include "base/yaml_cursor.h"
#include "project/yaml_write.h"

#include <yaml.h>

/* Where a value stands in the text. */
typedef struct {
    const char *start;
    const char *end;      /* of a block, that of its last value */
    const char *last_end; /* of the last value in it */
    bool has_braces;
    bool is_shared;
} Extent;

typedef struct {
    const char *start, *end;
    GString *text;
} Change;

struct YamlEdit {
    Arena *arena;
    const char *text;
    const Node *root;
    GHashTable *extents; /* by Node */
    GPtrArray *changes;
};

typedef struct {
    YamlEdit *edit;
    yaml_parser_t yaml;
    yaml_event_t event;
    YamlCursor cursor;
} Scanner;

static void advance(Scanner *scanner)
{
    yaml_event_delete(&scanner->event);
    yaml_parser_parse(&scanner->yaml, &scanner->event);
}

/* The events are those from which `node` was made, so the two are walked side by side. */
static const Extent *scan_node(Scanner *scanner, const Node *node)
{
    const yaml_event_t *event = &scanner->event;
    Extent *extent = ARENA_NEW(scanner->edit->arena, Extent);
    g_hash_table_insert(scanner->edit->extents, (Node *)node, extent);
    extent->start = yaml_cursor_move(&scanner->cursor, event->start_mark);
    extent->end = extent->last_end = yaml_cursor_move(&scanner->cursor, event->end_mark);
    extent->is_shared = *extent->start == '&' || event->type == YAML_ALIAS_EVENT;
    if (event->type != YAML_MAPPING_START_EVENT && event->type != YAML_SEQUENCE_START_EVENT)
        return extent;

    extent->has_braces = node->kind == NODE_MAP ? event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE
                                                : event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
    EACH(const Node, item, node->items) {
        advance(scanner);
        if (node->kind == NODE_MAP)
            advance(scanner);
        extent->last_end = scan_node(scanner, item)->end;
    }
    advance(scanner);
    extent->end = extent->has_braces ? yaml_cursor_move(&scanner->cursor, event->end_mark) : extent->last_end;
    return extent;
}

YamlEdit *yaml_edit_new(Arena *arena, const char *text, const char *file, GError **error)
{
    YamlEdit *edit = ARENA_NEW(arena, YamlEdit);
    *edit = (YamlEdit){arena, arena_strdup(arena, text), node_parse(arena, text, file, error),
                       arena_map(arena, NULL, NULL), arena_list(arena)};
    if (!edit->root)
        return NULL;
    Scanner scanner = {edit, .cursor = yaml_cursor(edit->text)};
    yaml_parser_initialize(&scanner.yaml);
    yaml_parser_set_input_string(&scanner.yaml, (const unsigned char *)scanner.cursor.at, strlen(scanner.cursor.at));
    do
        advance(&scanner);
    while (scanner.event.type == YAML_STREAM_START_EVENT || scanner.event.type == YAML_DOCUMENT_START_EVENT);
    scan_node(&scanner, edit->root);
    yaml_event_delete(&scanner.event);
    yaml_parser_delete(&scanner.yaml);
    return edit;
}

const Node *yaml_edit_root(const YamlEdit *edit)
{
    return edit->root;
}

bool yaml_edit_is_own(const YamlEdit *edit, const Node *member)
{
    const Extent *extent = g_hash_table_lookup(edit->extents, member);
    return extent && !extent->is_shared;
}

static GString *add_change(YamlEdit *edit, const char *start, const char *end)
{
    Change change = {start, end, arena_string(edit->arena)};
    list_add(edit->changes, ARENA_COPY(edit->arena, Change, &change));
    return change.text;
}

/* Adds lines behind the one on which a value ends. Block scalars end at the start of the next line. */
static void add_lines(YamlEdit *edit, const char *value_end, const Node *additions, int indent)
{
    bool is_at_line_start = value_end == edit->text || value_end[-1] == '\n';
    const char *at = is_at_line_start ? value_end : value_end + strcspn(value_end, "\r\n");
    GString *lines = add_change(edit, at, at);
    g_string_append(lines, is_at_line_start ? "" : "\n");
    yaml_append_block(lines, additions, indent);
    if (!is_at_line_start)
        g_string_truncate(lines, lines->len - 1);
    if (strstr(edit->text, "\r\n"))
        g_string_replace(lines, "\n", "\r\n", 0);
}

void yaml_edit_extend(YamlEdit *edit, const Node *map, const Node *additions)
{
    if (!additions->items->len)
        return;
    const Extent *extent = g_hash_table_lookup(edit->extents, map);
    const Node *first = list_length(map->items) ? map->items->pdata[0] : NULL;
    if (first && extent->has_braces) {
        GString *text = add_change(edit, extent->last_end, extent->last_end);
        yaml_append_members(g_string_append(text, ", "), additions);
    } else if (first) {
        add_lines(edit, extent->end, additions, first->key_place.column - 1);
    } else if (map->in_braces) {
        yaml_edit_replace(edit, map, additions);
    } else {
        add_change(edit, extent->start - (map->key && extent->start[-1] == ' '), extent->end);
        add_lines(edit, extent->end, additions, map->key ? map->key_place.column + 1 : 0);
    }
}

void yaml_edit_replace(YamlEdit *edit, const Node *scalar, const Node *value)
{
    const Extent *extent = g_hash_table_lookup(edit->extents, scalar);
    GString *text = add_change(edit, extent->start, extent->end);
    g_string_append(text, extent->start[-1] == ':' ? " " : "");
    yaml_append_value(text, value, scalar->in_braces);
}

static int by_start(const void *a, const void *b)
{
    const char *first = (*(const Change *const *)a)->start;
    const char *second = (*(const Change *const *)b)->start;
    return (first > second) - (first < second);
}

const char *yaml_edit_text(YamlEdit *edit)
{
    /* The sort is stable: where an inner and an outer map end together, the inner one's lines stay first. */
    g_ptr_array_sort(edit->changes, by_start);
    GString *out = arena_string(edit->arena);
    const char *copied = edit->text;
    EACH(const Change, change, edit->changes) {
        g_string_append_len(out, copied, change->start - copied);
        g_string_append(out, change->text->str);
        copied = change->end;
    }
    return g_string_append(out, copied)->str;
}
