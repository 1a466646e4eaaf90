/* YAML text to nodes, through libyaml's events. */
#include "base/node.h"
#include "base/yaml_cursor.h"

#include <string.h>
#include <yaml.h>

typedef struct {
    const Node *node;
    size_t count; /* of the nodes that it stands for */
    int height;
} Anchor;

typedef struct {
    Arena *arena;
    const char *file;
    yaml_parser_t yaml;
    yaml_event_t event;
    GHashTable *anchors;
    size_t count; /* with aliases spelled out, so that a small file cannot stand for a huge tree */
    int deepest;
    const char *text;
    YamlCursor cursor;
} Reader;

static Place place_of(const Reader *reader, yaml_mark_t mark)
{
    return (Place){reader->file, (int)mark.line + 1, (int)mark.column + 1};
}

static bool fail_syntax(const Reader *reader, GError **error)
{
    const yaml_parser_t *yaml = &reader->yaml;
    if (yaml->error == YAML_READER_ERROR) {
        Place place = {reader->file, 1, 0};
        for (size_t i = 0; i < yaml->problem_offset && reader->text[i]; i++)
            place.line += reader->text[i] == '\n';
        fail_at(error, place, "%s", yaml->problem);
        return error_hint(error, "save the file as UTF-8 text");
    }
    fail_at(error, place_of(reader, yaml->problem_mark), "this is not valid YAML: %s%s%s", yaml->problem,
            yaml->context ? " " : "", yaml->context ? yaml->context : "");
    return error_hint(error, "indent with spaces, and put a value in quotes if it holds \": \" or starts with a quote, "
                             "a colon, a bracket or one of * & ! %% @");
}

static bool advance(Reader *reader, GError **error)
{
    yaml_event_delete(&reader->event);
    return yaml_parser_parse(&reader->yaml, &reader->event) || fail_syntax(reader, error);
}

/* What follows the current event on its line, after any spaces. */
static const char *text_behind(Reader *reader)
{
    const char *end = yaml_cursor_move(&reader->cursor, reader->event.end_mark);
    return end + strspn(end, " \t");
}

static bool has_open_parenthesis(const char *text)
{
    int open = 0;
    for (; *text; text++)
        open += (*text == '(') - (*text == ')');
    return open > 0;
}

static bool read_scalar(Reader *reader, Node *node, GError **error)
{
    yaml_scalar_style_t style = reader->event.data.scalar.style;
    node->text = arena_strdup(reader->arena, (const char *)reader->event.data.scalar.value);
    node->plain = style == YAML_PLAIN_SCALAR_STYLE;
    if (strlen(node->text) != reader->event.data.scalar.length)
        return fail_at(error, node->place, "a value cannot hold the character U+0000");
    if (style == YAML_LITERAL_SCALAR_STYLE || style == YAML_FOLDED_SCALAR_STYLE)
        node->place = (Place){reader->file, node->place.line + 1, 0};
    else if (!node->plain)
        node->place.column++;
    if (!node->plain)
        return true;
    const char *behind = text_behind(reader);
    if (*behind == '#')
        node->comment = arena_strndup(reader->arena, behind + 1, strcspn(behind + 1, "\r\n"));
    if (*behind == ',' && node->in_braces && has_open_parenthesis(node->text)) {
        fail_at(error, node->place, "inside {...} or [...], YAML splits this value at the comma behind %s", node->text);
        return error_hint(error, "put the whole value in quotes: \"%s,...)\"", node->text);
    }
    return true;
}

static Node *read_node(Reader *reader, int depth, bool in_braces, GError **error);

static bool read_list(Reader *reader, Node *list, int depth, GError **error)
{
    bool in_braces = reader->event.data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
    while (advance(reader, error)) {
        if (reader->event.type == YAML_SEQUENCE_END_EVENT)
            return true;
        Node *item = read_node(reader, depth + 1, in_braces, error);
        if (!item)
            return false;
        node_put(list, NULL, item);
    }
    return false;
}

static bool read_map(Reader *reader, Node *map, int depth, GError **error)
{
    bool in_braces = reader->event.data.mapping_start.style == YAML_FLOW_MAPPING_STYLE;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    while (advance(reader, error)) {
        if (reader->event.type == YAML_MAPPING_END_EVENT)
            return true;
        Node *key = read_node(reader, depth + 1, in_braces, error);
        if (!key)
            return false;
        if (key->kind != NODE_SCALAR)
            return fail_at(error, key->place, "a key must be a name, not a list or a map");
        const Node *earlier = g_hash_table_lookup(seen, key->text);
        if (earlier) {
            fail_at(error, key->place, "%s is given twice", key->text);
            return error_hint(error, "remove or rename this one, or the one on line %d", earlier->place.line);
        }
        g_hash_table_insert(seen, (char *)key->text, key);
        Node *value = advance(reader, error) ? read_node(reader, depth + 1, in_braces, error) : NULL;
        if (!value)
            return false;
        node_put(map, key->text, value)->key_place = key->place;
    }
    return false;
}

static bool within_limits(Reader *reader, size_t count, int depth, GError **error)
{
    Place place = place_of(reader, reader->event.start_mark);
    reader->count += count;
    reader->deepest = MAX(reader->deepest, depth);
    if (depth > NODE_MAX_DEPTH)
        return fail_at(error, place, "the file nests deeper than the limit of %d levels", NODE_MAX_DEPTH);
    return reader->count <= NODE_MAX_COUNT ||
           fail_at(error, place, "the file holds more than the limit of %d values", NODE_MAX_COUNT);
}

static Node *read_alias(Reader *reader, int depth, GError **error)
{
    const char *name = (const char *)reader->event.data.alias.anchor;
    const Anchor *anchor = g_hash_table_lookup(reader->anchors, name);
    if (!anchor) {
        fail_at(error, place_of(reader, reader->event.start_mark), "*%s names no earlier &%s", name, name);
        error_hint(error, "put a value that starts with * in quotes");
        return NULL;
    }
    bool fits = within_limits(reader, anchor->count, depth + anchor->height, error);
    return fits ? ARENA_COPY(reader->arena, Node, anchor->node) : NULL;
}

static Node *read_node(Reader *reader, int depth, bool in_braces, GError **error)
{
    const yaml_event_t *event = &reader->event;
    if (event->type == YAML_ALIAS_EVENT)
        return read_alias(reader, depth, error);
    size_t count_before = reader->count;
    int deepest_before = reader->deepest;
    reader->deepest = depth;
    if (!within_limits(reader, 1, depth, error))
        return NULL;

    NodeKind kind = event->type == YAML_SCALAR_EVENT           ? NODE_SCALAR
                    : event->type == YAML_SEQUENCE_START_EVENT ? NODE_LIST
                                                               : NODE_MAP;
    Node *node = node_new(reader->arena, kind, NULL);
    node->place = place_of(reader, event->start_mark);
    node->in_braces = in_braces;
    /* The three kinds of event start with the same two fields. */
    char *name = arena_strdup(reader->arena, (const char *)event->data.scalar.anchor);
    if (event->data.scalar.tag && event->data.scalar.tag[0] == '!') {
        fail_at(error, node->place, "YAML reads %s as a tag, and drops it", (const char *)event->data.scalar.tag);
        error_hint(error, "put a value that starts with ! in quotes");
        return NULL;
    }
    bool read = kind == NODE_SCALAR ? read_scalar(reader, node, error)
                : kind == NODE_LIST ? read_list(reader, node, depth, error)
                                    : read_map(reader, node, depth, error);
    if (read && name) {
        Anchor anchor = {node, reader->count - count_before, reader->deepest - depth};
        g_hash_table_insert(reader->anchors, name, ARENA_COPY(reader->arena, Anchor, &anchor));
    }
    reader->deepest = MAX(reader->deepest, deepest_before);
    return read ? node : NULL;
}

static bool advance_twice(Reader *reader, GError **error)
{
    for (int i = 0; i < 2; i++) {
        if (!advance(reader, error))
            return false;
    }
    return true;
}

static Node *read_document(Reader *reader, GError **error)
{
    Node *empty = node_new(reader->arena, NODE_MAP, NULL);
    empty->place = (Place){reader->file, 1, 1};
    if (!advance_twice(reader, error))
        return NULL;
    if (reader->event.type == YAML_STREAM_END_EVENT)
        return empty;
    Node *root = advance(reader, error) ? read_node(reader, 0, false, error) : NULL;
    if (!root || !advance_twice(reader, error))
        return NULL;
    if (reader->event.type != YAML_STREAM_END_EVENT) {
        fail_at(error, place_of(reader, reader->event.start_mark), "a second document starts here");
        error_hint(error, "give each its own file");
        return NULL;
    }
    return node_is_empty(root) ? empty : root;
}

Node *node_parse(Arena *arena, const char *text, const char *file, GError **error)
{
    YamlCursor start = yaml_cursor(text);
    g_autoptr(GHashTable) anchors = g_hash_table_new(g_str_hash, g_str_equal);
    Reader reader = {
        .arena = arena, .file = arena_strdup(arena, file), .anchors = anchors, .text = start.at, .cursor = start};
    yaml_parser_initialize(&reader.yaml);
    yaml_parser_set_input_string(&reader.yaml, (const unsigned char *)start.at, strlen(start.at));
    Node *root = read_document(&reader, error);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.yaml);
    return root;
}
