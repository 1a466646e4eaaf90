#include "drivers/jdbc/classpath.h"

#include "base/path.h"

#include <glob.h>
#include <string.h>

/* A folder stands for itself and its jars. False if nothing is there. */
static bool add_matches(Arena *arena, GPtrArray *paths, const char *folder, const char *entry)
{
    glob_t found = {0};
    glob(path_resolve(arena, entry, folder), GLOB_NOCHECK, NULL, &found);
    guint before = paths->len;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            list_add(paths, arena_strdup(arena, path));
        if (g_file_test(path, G_FILE_TEST_IS_DIR))
            add_matches(arena, paths, path, "*.jar");
    }
    globfree(&found);
    return paths->len > before;
}

/* The first entry at which there is nothing, or NULL. */
static const char *add_entries(Arena *arena, GPtrArray *paths, const char *folder, const char *entries)
{
    const char *missing = NULL;
    g_auto(GStrv) parts = g_strsplit(entries ? entries : "", ":", -1);
    for (char **part = parts; *part; part++)
        if (**part && !add_matches(arena, paths, folder, *part) && !missing)
            missing = arena_strdup(arena, *part);
    return missing;
}

const char *classpath_of(const Bridge *bridge, Arena *arena, GError **error)
{
    const Server *server = bridge->base.server;
    const Node *given = node_get(server->settings, "classpath");
    GPtrArray *paths = arena_list(arena);
    EACH(const Node, item, node_as_list(arena, given)) {
        const char *missing = add_entries(arena, paths, server->folder, item->text);
        if (missing) {
            fail_at(error, item->place, "server %s: there is no %s", server->name, missing);
            error_hint(error,
                       "`classpath` names the jars of the JDBC driver, or their folder, from the project's folder");
            return NULL;
        }
    }
    if (paths->len == 0) {
        add_entries(arena, paths, NULL, g_getenv("CLASSPATH"));
        add_entries(arena, paths, server->folder, "lib/*.jar");
        add_entries(arena, paths, server->folder, bridge_text(bridge, "jars"));
    }
    return arena_join(arena, paths, "\n");
}

bool classpath_fail(const Bridge *bridge, GError **error)
{
    const Server *server = bridge->base.server;
    const char *kind = server->url + strlen("jdbc:");
    const char *install = bridge_text(bridge, "install");
    server_fail(server, error, "no JDBC driver on its class path takes this jdbc:%.*s URL", (int)strcspn(kind, ":/"),
                kind);
    return error_hint(error,
                      "install %s, and name its jar under `classpath` or put it into the project's lib/; "
                      "for a jar that does not announce its driver, give the class under `driver`",
                      install ? install : "the vendor's driver");
}
