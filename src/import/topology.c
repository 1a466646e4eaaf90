/* Servers and contexts. */
#include "import/passwords.h"

#define IN_MEMORY "duckdb::memory:"

/* The first part of a JDBC URL, and what it tells. */
static const struct {
    const char *prefix;
    const char *odi_technology;
    const char *technology; /* NULL where Weir has a driver of its own */
} ENGINES[] = {
    {"jdbc:postgresql:", "POSTGRESQL", NULL},
    {"jdbc:mysql:", "MYSQL", NULL},
    {"jdbc:mariadb:", "MYSQL", NULL},
    {"jdbc:snps:dbfile", "FILE", NULL},
    {"jdbc:snps:xml", "XML", NULL},
    {"jdbc:oracle:", "ORACLE", "oracle"},
    {"jdbc:weblogic:oracle:", "ORACLE", "oracle"},
    {"jdbc:sqlserver:", "MICROSOFT_SQL_SERVER", "sqlserver"},
    {"jdbc:weblogic:sqlserver:", "MICROSOFT_SQL_SERVER", "sqlserver"},
    {"jdbc:jtds:sqlserver:", "MICROSOFT_SQL_SERVER", "sqlserver"},
    {"jdbc:db2:", "IBM_DB2_UDB", "db2"},
    {"jdbc:weblogic:db2:", "IBM_DB2_UDB", "db2"},
    {"jdbc:as400:", "IBM_DB2_400", "db2i"},
    {"jdbc:teradata:", "TERADATA", "teradata"},
    {"jdbc:hsqldb:", "HYPERSONIC_SQL", "hsqldb"},
    {"jdbc:h2:", "H2", "h2"},
    {"jdbc:derby:", "DERBY", "derby"},
    {"jdbc:netezza:", "NETEZZA", "netezza"},
    {"jdbc:informix-sqli:", "INFORMIX", "informix"},
    {"jdbc:weblogic:informix:", "INFORMIX", "informix"},
    {"jdbc:weblogic:sybase:", "SYBASE", "sybase_ase"},
    {"jdbc:sybase:", "SYBASE", "sybase_ase"},
};

static const char *url_of(const Object *connection)
{
    return or_else(field_text(connection, "ITxtJavaUrl"), or_else(field(connection, "JavaUrl"), ""));
}

/* Its position in ENGINES, or -1. */
static int engine_of(const Object *connection)
{
    const char *url = url_of(connection);
    for (size_t i = 0; i < G_N_ELEMENTS(ENGINES); i++)
        if (g_ascii_strncasecmp(url, ENGINES[i].prefix, strlen(ENGINES[i].prefix)) == 0)
            return (int)i;
    return -1;
}

static const char *technology_of(const Object *connection)
{
    return engine_of(connection) < 0 ? NULL : ENGINES[engine_of(connection)].odi_technology;
}

const char *bridged_technology(const char *odi_technology)
{
    for (size_t i = 0; i < G_N_ELEMENTS(ENGINES); i++)
        if (name_equal(ENGINES[i].odi_technology, odi_technology))
            return ENGINES[i].technology;
    return NULL;
}

const char *schema_technology(Importer *importer, const char *name)
{
    return name ? g_hash_table_lookup(importer->schemas, tidy_name(importer, name)) : NULL;
}

static bool project_knows_schema(const Importer *importer, const char *logical)
{
    EACH(const char, context, importer->project ? project_context_names(importer->project) : NULL)
        if (names_find(project_logical_schemas(importer->project, context), logical) >= 0)
            return true;
    return false;
}

static Node *first_context(Importer *importer)
{
    Node *contexts = member_map(importer, importer->topology, "contexts");
    const char *own = importer->project ? project_context(importer->project, NULL, NULL) : NULL;
    return own                    ? member_map(importer, contexts, own)
           : contexts->items->len ? contexts->items->pdata[0]
                                  : put_map(importer, contexts, "global");
}

static bool is_placed(const Importer *importer, const char *logical)
{
    EACH(const Node, context, node_get(importer->topology, "contexts")->items)
        if (node_get(context, logical))
            return true;
    return project_knows_schema(importer, logical);
}

static const char *server_name(Importer *importer, const char *text)
{
    g_autoptr(GHashTable) taken = g_hash_table_new(name_hash, name_key_equal);
    EACH(const Node, server, node_get(importer->topology, "servers")->items)
        g_hash_table_insert(taken, (char *)server->key, NULL);
    return unique_name(importer, taken, text);
}

const char *logical_schema(Importer *importer, const char *name)
{
    const char *logical = tidy_name(importer, name);
    if (is_placed(importer, logical))
        return logical;
    const char *server = server_name(importer, logical);
    bool in_memory = matches(importer, logical, "^(?:sunopsis|in)_memory_engine$");
    const char *url = in_memory ? IN_MEMORY : environment_reference(importer, server, "URL");
    Node *node = put(importer, member_map(importer, importer->topology, "servers"), server, url);
    put(importer, first_context(importer), logical, server);
    Item *in_hand = importer->item;
    Node *at = importer->at;
    begin_item(importer, "logical schema", name, node);
    if (!in_memory)
        note(importer, "the exports do not say where it is: write its server's URL in place of %s", url);
    importer->item = in_hand;
    importer->at = at;
    return logical;
}

void forced_context(Importer *importer, const char *code)
{
    if (code && name_equal(tidy_name(importer, code), first_context(importer)->key))
        note(importer, "ODI ran it in the context %s whichever the session had; now it follows the session", code);
    else if (code)
        needs_person(importer,
                     "ODI ran it in the context %s whichever the session had: give it a logical schema of "
                     "its own, or start it with OdiStartScen -CONTEXT",
                     code);
}

static const char *xml_url(Importer *importer, const Object *connection, const char *name)
{
    GString *url = g_string_append(arena_string(importer->arena), url_of(connection));
    static const char *const properties[][2] = {{"file", "f"}, {"dtd", "d"}, {"root_elt", "re"}};
    EACH(const Object, property, children(connection, "ConnectProp", "IConnect", NULL)) {
        const char *value = or_else(field(property, "PropValueClob"), field(property, "PropValue"));
        for (size_t i = 0; value && i < G_N_ELEMENTS(properties); i++)
            if (field_is(property, "PropKey", properties[i][0]) || field_is(property, "PropKey", properties[i][1]))
                g_string_append_printf(url, "%c%s=%s", strchr(url->str, '?') ? '&' : '?', properties[i][1], value);
    }
    if (matches(importer, url->str, "[?&](?:f|file)="))
        return replaced(importer, url->str, "&dp_\\w+=[^&]*", "");
    note(importer, "it names no document: write that file's path in weir.yaml");
    return arena_printf(importer->arena, "xml:%s", environment_reference(importer, name, "FILE"));
}

/* By default Weir rejects what Oracle would change. */
static void keep_empty_as_null(Importer *importer)
{
    const char *path = "technologies/oracle.yaml";
    bool is_there = project_has(importer, path);
    EACH(const Output, output, importer->outputs)
        is_there |= g_str_equal(output->path, path);
    if (!is_there)
        add_output(importer, path, NULL,
                   "# As under ODI, an empty string is stored as NULL.\nlimits: {empty_to_null: true}\n");
}

static Node *database_server(Importer *importer, const Object *connection, const char *name)
{
    Node *server = new_map(importer);
    int engine = engine_of(connection);
    const char *password = environment_reference(importer, name, "PASSWORD");
    const char *url = url_of(connection);
    const char *technology = engine < 0 ? NULL : ENGINES[engine].technology;
    /* Both of Sybase's engines have the same URLs. */
    if (technology && matches(importer, follow_name(connection, "ITechno", "Techno"), "sybase.*iq"))
        technology = "sybase_iq";
    if (name_equal(technology_of(connection), "XML")) {
        put(importer, server, "url", without_passwords(importer, xml_url(importer, connection, name), password));
        return server;
    }
    if (matches(importer, url, "^jdbc:hsqldb:(?:\\.$|mem:)")) {
        note(importer, "DuckDB stands in for ODI's memory engine; its tables last as long as Weir's process");
        put(importer, server, "url", IN_MEMORY);
        return server;
    }
    if (engine < 0) {
        needs_person(importer, "Weir has no technology for %s: give it a server that Weir can reach",
                     or_else(follow_name(connection, "ITechno", "Techno"), "this kind of server"));
        url = g_str_has_prefix(url, "jdbc:") ? url : environment_reference(importer, name, "URL");
    } else if (!technology) {
        if (strchr(url, '?'))
            note(importer, "the JDBC driver's parameters are left out of its URL");
        url = replaced(importer, url, "^jdbc:|\\?.*", "");
    } else {
        note(importer, "it is reached by JDBC, and needs its driver's jar; or point it at another engine");
    }
    if (name_equal(technology, "oracle"))
        keep_empty_as_null(importer);
    put(importer, server, "url", without_passwords(importer, url, password));
    put(importer, server, "technology", technology);
    put(importer, server, "user", field(connection, "UserName"));
    put(importer, server, "password", field(connection, "UserName") || field(connection, "Pass") ? password : NULL);
    if (field(connection, "OnConCmd") || child(connection, "ConnectProp", "IConnect"))
        note(importer, "its connection properties, and any command on connecting, are left out");
    return server;
}

/* A folder of files is a server of its own. */
static const char *server_for(Importer *importer, Object *physical)
{
    Object *connection = follow(physical, "IConnect", "Connect");
    bool is_folder = name_equal(technology_of(connection), "FILE");
    Object *owner = is_folder || !connection ? physical : connection;
    if (name_of(importer, owner))
        return name_of(importer, owner);
    const char *odi_name = or_else(field(connection, "ConName"), follow_name(physical, "IConnect", "Connect"));
    const char *name = server_name(importer, odi_name);
    g_hash_table_insert(importer->names, object_newest(owner), (char *)name);
    Item *item = begin_item(importer, "server", odi_name, NULL);
    Node *server = is_folder ? new_map(importer) : database_server(importer, connection, name);
    if (is_folder) {
        const char *folder = replaced(importer, or_else(field(physical, "SchemaName"), "."), "\\\\", "/");
        put(importer, server, "url", arena_printf(importer->arena, "file:%s", folder));
        if (*folder != '/')
            note(importer, "its folder %s now starts in the project, and not where ODI's agent ran", folder);
        const char *encoding = captured(importer, url_of(connection), "encoding=([\\w-]+)");
        if (encoding && !matches(importer, encoding, "^utf-?8$"))
            note(importer, "its files are in %s: give their datastores that `encoding`", encoding);
    }
    item->node = put_short(importer, member_map(importer, importer->topology, "servers"), name, server, "url");
    return name;
}

static void place_schema(Importer *importer, Node *context, const char *logical, Object *physical)
{
    const char *technology = technology_of(follow(physical, "IConnect", "Connect"));
    Node *node = new_map(importer);
    put(importer, node, "server", server_for(importer, physical));
    bool by_catalog = name_equal(technology, "MYSQL");
    const char *schema = field(physical, by_catalog ? "CatalogName" : "SchemaName");
    const char *work = field(physical, by_catalog ? "WcatalogName" : "WschemaName");
    if (!matches(importer, technology, "^(?:FILE|XML)$")) {
        put(importer, node, "catalog",
            by_catalog || name_equal(technology, "POSTGRESQL") ? NULL : field(physical, "CatalogName"));
        put(importer, node, "schema", schema);
        put(importer, node, "work_schema", name_equal(work, schema) ? NULL : work);
    }
    put_short(importer, context, logical, node, "server");
}

static void import_context(Importer *importer, Object *context, const GPtrArray *links)
{
    const char *code = tidy_name(importer, or_else(field(context, "ContextCode"), field(context, "ContextName")));
    Node *node = member_map(importer, member_map(importer, importer->topology, "contexts"), code);
    Item *item = begin_item(importer, "context", field(context, "ContextName"), node);
    EACH(const Object, link, links) {
        const char *name = field(follow(link, "ILschema", "Lschema"), "LschemaName");
        Object *physical = follow(link, "IPschema", "Pschema");
        const char *logical = tidy_name(importer, name);
        if (object_newest(follow(link, "IContext", "Context")) != context || !name || !physical ||
            node_get(node, logical))
            continue;
        g_hash_table_insert(importer->schemas, (char *)logical,
                            (char *)technology_of(follow(physical, "IConnect", "Connect")));
        if (!project_knows_schema(importer, logical))
            place_schema(importer, node, logical, physical);
    }
    importer->item = item;
    if (!node->items->len)
        note(importer, "it places no logical schema that the project lacks");
}

static int default_first(const void *a, const void *b)
{
    return field_flag(*(Object *const *)b, "DefCont", false) - field_flag(*(Object *const *)a, "DefCont", false);
}

static void import_rest(Importer *importer)
{
    EACH(const Object, schema, export_all(importer->export, "Lschema")) {
        const char *logical = tidy_name(importer, field(schema, "LschemaName"));
        if (is_placed(importer, logical))
            begin_item(importer, "logical schema", field(schema, "LschemaName"),
                       node_get(first_context(importer), logical));
        logical_schema(importer, field(schema, "LschemaName"));
    }
    EACH(Object, connection, export_all(importer->export, "Connect")) {
        bool is_used = name_of(importer, connection);
        EACH(Object, physical, children(connection, "Pschema", "IConnect", NULL))
            is_used |= name_of(importer, physical) != NULL;
        if (is_used)
            continue;
        begin_item(importer, "server", field(connection, "ConName"), NULL);
        note(importer, "it is left out, since no logical schema that the project lacks is on it");
    }
}

void topology_import(Importer *importer)
{
    put_map(importer, importer->topology, "servers");
    put_map(importer, importer->topology, "contexts");
    /* Without contexts each server is a logical schema, and must stay one when the project gets some. */
    const char *own = importer->project ? project_context(importer->project, NULL, NULL) : NULL;
    EACH(const char, logical, own ? project_logical_schemas(importer->project, own) : NULL)
        put(importer, first_context(importer), logical, logical);
    GPtrArray *contexts = export_all(importer->export, "Context");
    g_ptr_array_sort(contexts, default_first);
    const GPtrArray *links = export_all(importer->export, "PschemaCont");
    EACH(Object, context, contexts)
        import_context(importer, context, links);
    import_rest(importer);
    EACH(const Object, model, export_all(importer->export, "Model"))
        if (field(model, "TechIntName"))
            g_hash_table_insert(importer->schemas, (char *)tidy_name(importer, field(model, "LschemaName")),
                                (char *)field(model, "TechIntName"));
}
