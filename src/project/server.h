/* A server as weir.yaml declares it: a URL, or a map with one. */
#pragma once

#include "base/topology.h"

/* Finds the mistakes that show without reading the environment. */
void server_check(const Node *declared, Problems *problems);

/* By the scheme as it is written; true where the environment would give that. */
bool server_has_sql(const Node *declared);

/* Reads the environment, and remembers the passwords as secrets. Relative paths start in `folder`. */
const Server *server_resolve(Arena *arena, const Node *declared, const char *folder, GError **error);
/* The same for a URL as it stands, such as one from the command line. */
const Server *server_from_url(Arena *arena, const char *name, const char *url, const char *folder, GError **error);

/* True if the text starts with the scheme of a server's URL. */
bool url_has_scheme(const char *text);

/* A scalar's text with each ${NAME} and ${NAME:-default} read from the environment; $${ stands for ${. */
const char *text_with_environment(Arena *arena, const Node *node, GError **error);
