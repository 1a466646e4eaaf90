/* A YAML document as a tree in which every node knows its place. Scalars are the text that was typed. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

enum { NODE_MAX_DEPTH = 64, NODE_MAX_COUNT = 5000000 };

typedef enum { NODE_SCALAR, NODE_LIST, NODE_MAP } NodeKind;

typedef struct Node {
    NodeKind kind;
    Place place;         /* of the value; for a quoted scalar, of its first character inside the quotes */
    const char *key;     /* set for a member of a map */
    Place key_place;     /* where that key stands */
    const char *text;    /* scalars; "" where nothing was typed */
    bool plain;          /* a scalar without quotes or a block indicator */
    bool in_braces;      /* it stands inside {...} or [...] */
    const char *comment; /* what follows "#" behind a plain scalar on its line, or NULL */
    GPtrArray *items;    /* of Node: the items of a list or the members of a map, in order */
} Node;

/* An empty document is an empty map. A key that comes twice in a map is an error. */
Node *node_parse(Arena *arena, const char *text, const char *file, GError **error);

/* For documents that are made in code. `node_put` adds to a map, or to a list where `key` is NULL; it returns `value`.
 */
Node *node_new(Arena *arena, NodeKind kind, const char *text);
Node *node_put(Node *parent, const char *key, Node *value);

/* The member `key`, as spelled or else in any letter case. NULL if there is none, or if `map` is NULL or not a map. */
const Node *node_get(const Node *map, const char *key);
/* True for NULL, and for a key with nothing behind it. */
bool node_is_empty(const Node *node);

/* 1 for true, yes, on and 1, and 0 for their opposites, in any letter case; -1 for any other text. */
int flag_parse(const char *text);

/* The readers below put each mistake in `problems` and then answer as if the key were absent. */

/* True if `node` is of this kind; an empty node passes as an empty map or list. */
bool node_expect(const Node *node, NodeKind kind, Problems *problems);
/* True if `map` is a map with no keys but those in `known`, which ends with NULL. */
bool node_check_keys(const Node *map, const char *const *known, Problems *problems);
const Node *node_require(const Node *map, const char *key, Problems *problems);
const char *node_text(const Node *map, const char *key, Problems *problems);
bool node_flag(const Node *map, const char *key, bool absent, Problems *problems);
int64_t node_integer(const Node *map, const char *key, int64_t absent, Problems *problems);
/* The position of the key's value in `choices`, which ends with NULL. */
int node_choice(const Node *map, const char *key, const char *const *choices, int absent, Problems *problems);
/* The members of the map under `key`, whose keys must differ in more than letter case; NULL if there are none. */
const GPtrArray *node_members(const Node *map, const char *key, Problems *problems);
/* The nodes of a list, or any other node as a list of one; empty for an empty node. */
GPtrArray *node_as_list(Arena *arena, const Node *node);
/* The strings of a list of scalars, or of one scalar. */
GPtrArray *node_texts(Arena *arena, const Node *node, Problems *problems);
