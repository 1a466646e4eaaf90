#include "project/server.h"

#include "base/names.h"
#include "base/path.h"
#include "base/secrets.h"
#include "project/bridge_url.h"
#include "project/keys.h"

#define ODI_XML_PREFIX "jdbc:snps:xml"

typedef struct {
    const char *prefix;
    const char *driver;
    bool has_sql;
    bool has_path;
} Scheme;

static const Scheme SCHEMES[] = {
    {"duckdb", "duckdb", true, true},
    {"sqlite", "sqlite", true, true},
    {"postgresql", "postgresql", true, false},
    {"postgres", "postgresql", true, false},
    {"mysql", "mysql", true, false},
    {"mariadb", "mysql", true, false},
    {"file", "file", false, true},
    {"xml", "xml", false, true},
    {"access", "access", false, true},
    {"trino", "trino", true, false},
    {"odbc", "odbc", true, false},
    {"jdbc", "jdbc", true, false},
    {"jms", "jms", false, false},
};

const char *const server_keys[] = {"url",   "user",      "password",       "technology", "description", "schema_file",
                                   "root",  "read_only", "case_sensitive", "classpath",  "driver",      "properties",
                                   "links", NULL};

/* The properties of ODI's XML URL that bear on the tables, in their short and long forms. */
static const struct {
    const char *brief, *full, *key;
} XML_PROPERTIES[] = {
    {"f", "file", "file"},
    {"d", "dtd", "schema_file"},
    {"re", "root_elt", "root"},
    {"ro", "read_only", "read_only"},
    {"cs", "case_sens", "case_sensitive"},
    {"s", "schema", "schema"},
};

static const Scheme *scheme_of(const char *url)
{
    size_t length = strcspn(url, ":");
    for (size_t i = 0; url[length] && i < G_N_ELEMENTS(SCHEMES); i++)
        if (strlen(SCHEMES[i].prefix) == length && g_ascii_strncasecmp(url, SCHEMES[i].prefix, length) == 0)
            return &SCHEMES[i];
    return NULL;
}

bool url_has_scheme(const char *text)
{
    return scheme_of(text) != NULL;
}

static bool is_odi_xml(const char *url)
{
    return g_ascii_strncasecmp(url, ODI_XML_PREFIX, strlen(ODI_XML_PREFIX)) == 0;
}

bool server_has_sql(const Node *declared)
{
    const char *url = (declared->kind == NODE_MAP ? node_get(declared, "url") : declared)->text;
    const Scheme *scheme = scheme_of(url);
    return !is_odi_xml(url) && (!scheme || scheme->has_sql);
}

/* The URL is not shown: in one that is malformed, nothing can tell where a password stands. */
static bool fail_scheme(const char *server, Place place, GError **error)
{
    fail_at(error, place, "the URL of %s does not start with a scheme that Weir has a driver for", server);
    return error_hint(error, "write duckdb:PATH, sqlite:PATH, postgresql://USER@HOST/DATABASE, "
                             "mysql://USER@HOST/DATABASE, trino://USER@HOST/CATALOG/SCHEMA, jdbc:..., odbc:..., "
                             "jms:stomp://HOST, access:FILE, file:FOLDER or xml:FILE");
}

/* Values are scalars, but for a list of jars and maps of a driver's properties and of links. */
static void check_setting(const Node *member, Problems *problems)
{
    bool is_jars = name_equal(member->key, "classpath") && member->kind == NODE_LIST;
    if (!is_jars && !name_equal(member->key, "properties") && !name_equal(member->key, "links"))
        node_expect(member, NODE_SCALAR, problems);
    else if (is_jars || node_expect(member, NODE_MAP, problems))
        EACH(const Node, item, member->items)
            node_expect(item, NODE_SCALAR, problems);
}

void server_check(const Node *declared, Problems *problems)
{
    const Node *url = declared;
    if (declared->kind == NODE_MAP) {
        if (node_check_keys(declared, server_keys, problems))
            EACH(const Node, member, declared->items)
                check_setting(member, problems);
        url = node_require(declared, "url", problems);
    }
    if (!url || !node_expect(url, NODE_SCALAR, problems) || strstr(url->text, "${") || scheme_of(url->text))
        return;
    GError *error = NULL;
    fail_scheme(declared->key, url->place, &error);
    problems_take(problems, &error);
}

static void remember_escaped(const char *start, size_t length)
{
    g_autofree char *secret = g_strndup(start, length);
    g_autofree char *plain = g_uri_unescape_string(secret, NULL);
    secret_remember(secret);
    secret_remember(plain);
}

static void remember_url_secrets(const char *url)
{
    const char *authority = strstr(url, "://");
    const char *user = authority ? authority + strlen("://") : "";
    const char *colon = user + strcspn(user, ":/");
    const char *at = *colon == ':' ? strrchr(colon, '@') : NULL;
    if (at)
        remember_escaped(colon + 1, at - colon - 1);
    for (const char *found = url; (found = strcasestr(found, "token="));) {
        found += strlen("token=");
        remember_escaped(found, strcspn(found, "&"));
    }
    for (const char *found = url; (found = strcasestr(found, "password="));) {
        found += strlen("password=");
        remember_escaped(found, strcspn(found, "&"));
    }
}

static const char *setting(const Node *settings, const char *key)
{
    const Node *node = node_get(settings, key);
    return node && *node->text ? node->text : NULL;
}

/* Turns the properties of jdbc:snps:xml?f=...&re=... into settings. Those that only tune ODI's driver are ignored. */
static void read_xml_properties(Arena *arena, const char *url, Node *settings)
{
    const char *query = strchr(url, '?');
    g_auto(GStrv) properties = g_strsplit(query ? query + 1 : "", "&", -1);
    for (char **property = properties; *property; property++) {
        char *value = strchr(*property, '=');
        if (!value)
            continue;
        *value++ = '\0';
        for (size_t i = 0; i < G_N_ELEMENTS(XML_PROPERTIES); i++) {
            bool is_this =
                name_equal(*property, XML_PROPERTIES[i].brief) || name_equal(*property, XML_PROPERTIES[i].full);
            if (is_this && !node_get(settings, XML_PROPERTIES[i].key))
                node_put(settings, XML_PROPERTIES[i].key, node_new(arena, NODE_SCALAR, value))->place = settings->place;
        }
    }
}

static const char *absolute_path(Arena *arena, const char *path, const char *folder)
{
    if (g_str_has_prefix(path, "file:/"))
        path += strlen("file:");
    if (g_str_has_prefix(path, "//"))
        path += strlen("//");
    if (g_str_equal(path, ":memory:") || strstr(path, "://"))
        return path;
    return path_resolve(arena, path, folder);
}

/* A server behind JDBC or ODBC. Its URL or its driver's name tells its technology, unless that is given. */
static bool identify_bridged(Arena *arena, Server *server, GError **error)
{
    bridge_url_remember_secrets(arena, server->url, node_get(server->settings, "properties"));
    server->product = bridge_url_product(arena, server->url);
    if (!setting(server->settings, "technology"))
        server->technology = server->product;
    if (server->technology)
        return true;
    fail_at(error, server->place, "the URL of %s does not tell which SQL its server speaks", server->name);
    return error_hint(error, "in weir.yaml, give the server a `technology`: a built-in one, your own, or `standard`");
}

static const Server *server_new(Arena *arena, const char *name, Node *settings, const char *folder, GError **error)
{
    const char *url = node_get(settings, "url")->text;
    Place place = node_get(settings, "url")->place;
    secret_remember(setting(settings, "password"));
    remember_url_secrets(url);
    if (is_odi_xml(url)) {
        read_xml_properties(arena, url, settings);
        url = arena_printf(arena, "xml:%s", setting(settings, "file") ? setting(settings, "file") : "");
    }
    /* SQLite's driver for Java has a copy of the engine to itself, which would lack Weir's functions. */
    if (g_str_has_prefix(url, "jdbc:sqlite:"))
        url = arena_strndup(arena, url + strlen("jdbc:"), strcspn(url, "?") - strlen("jdbc:"));
    const Scheme *scheme = scheme_of(url);
    if (!scheme) {
        fail_scheme(name, place, error);
        return NULL;
    }
    const char *rest = url + strlen(scheme->prefix) + 1;
    if (!*rest && !g_str_equal(scheme->driver, "file")) {
        fail_at(error, place, "the URL of %s has nothing behind %s:", name, scheme->prefix);
        error_hint(error, scheme->has_path ? "add the file's path" : "add //USER@HOST/DATABASE");
        return NULL;
    }
    const char *technology = setting(settings, "technology");
    Server server = {
        .name = name,
        .driver = scheme->driver,
        .technology = !scheme->has_sql ? NULL
                      : technology     ? technology
                                       : scheme->driver,
        .url = arena_printf(arena, "%s:%s", scheme->driver, rest),
        .path = scheme->has_path ? absolute_path(arena, rest, folder) : NULL,
        .user = setting(settings, "user"),
        .password = setting(settings, "password"),
        .folder = folder,
        .settings = settings,
        .has_messages = g_str_equal(scheme->driver, "jms"),
        .place = place,
    };
    bool is_bridged = g_str_equal(server.driver, "jdbc") || g_str_equal(server.driver, "odbc");
    return !is_bridged || identify_bridged(arena, &server, error) ? ARENA_COPY(arena, Server, &server) : NULL;
}

static bool put_with_environment(Arena *arena, Node *parent, const char *key, const Node *node, GError **error)
{
    Node *copy = node_put(parent, key, ARENA_COPY(arena, Node, node));
    if (node->kind == NODE_SCALAR)
        return (copy->text = text_with_environment(arena, node, error)) != NULL;
    copy->items = arena_list(arena);
    EACH(const Node, item, node->items)
        if (!put_with_environment(arena, copy, item->key, item, error))
            return false;
    return true;
}

const Server *server_resolve(Arena *arena, const Node *declared, const char *folder, GError **error)
{
    g_autoptr(Problems) problems = problems_new();
    server_check(declared, problems);
    if (!problems_check(problems, error))
        return NULL;
    bool is_map = declared->kind == NODE_MAP;
    Node *settings = node_new(arena, NODE_MAP, NULL);
    settings->place = declared->place;
    EACH(const Node, member, is_map ? declared->items : LIST_OF(arena, declared))
        if (!put_with_environment(arena, settings, is_map ? member->key : "url", member, error))
            return NULL;
    return server_new(arena, declared->key, settings, folder, error);
}

const Server *server_from_url(Arena *arena, const char *name, const char *url, const char *folder, GError **error)
{
    Node *settings = node_new(arena, NODE_MAP, NULL);
    node_put(settings, "url", node_new(arena, NODE_SCALAR, url));
    return server_new(arena, name, settings, arena_strdup(arena, folder), error);
}
