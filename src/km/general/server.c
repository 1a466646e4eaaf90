/* The methods about servers, schemas and the names in them. */
#include "base/names.h"
#include "base/secrets.h"
#include "km/general/methods.h"
#include "km/moment.h"
#include "plan/work_table.h"
#include "sql/dialect.h"

#include <string.h>

static const Schema *need_schema(const Asking *asking, const Schema *schema, GError **error)
{
    if (!schema) {
        fail_at(error, NOWHERE, "odiRef.%s needs a schema here", asking->call->method);
        error_hint(error, "give the task a `schema`, or a `source` for what starts with SRC_");
    }
    return schema;
}

/* From the arguments at `first` and after: [logical schema, [context,]] location. */
static const Schema *located_schema(const Asking *asking, guint first, GError **error)
{
    const TemplateCall *call = asking->call;
    const Compiler *compiler = asking->rendering->compiler;
    guint count = call->arguments->len - first;
    const char *location = count ? call->arguments->pdata[first + count - 1] : "D";
    bool has_location = strlen(location) == 1 && strchr("DWAdwa", *location);
    if (!has_location && count > 1) {
        fail_at(error, NOWHERE, "the location in odiRef.%s is D or W, not %s", call->method, location);
        return NULL;
    }
    count -= count && has_location;
    const char *context =
        project_context(compiler->project, count > 1 ? call_argument(call, first + 1, NULL) : compiler->context, error);
    if (!context)
        return NULL;
    const Schema *schema =
        count ? project_schema(compiler->project, context, call_argument(call, first, NULL), NOWHERE, error)
              : need_schema(asking, asking->current, error);
    if (!schema || !name_equal(location, "W") || !schema->work_schema)
        return schema;
    Schema *work = ARENA_COPY(asking->arena, Schema, schema);
    work->name = schema->work_schema;
    return work;
}

/* On a file server, the folder. */
static const char *schema_name(Arena *arena, const Schema *schema, const char *name)
{
    if (schema->server->technology || !schema->server->path)
        return name;
    return arena_own(arena, g_canonicalize_filename(name ? name : ".", schema->server->path), g_free);
}

static bool get_schema_name(const Asking *asking, GError **error)
{
    const Schema *schema = located_schema(asking, 0, error);
    return schema && call_answer(asking->call, schema_name(asking->arena, schema, schema->name));
}

static bool get_catalog_name(const Asking *asking, GError **error)
{
    const Schema *schema = located_schema(asking, 0, error);
    return schema && call_answer(asking->call, schema->catalog);
}

static const char *with_prefixes(const Asking *asking, const char *name)
{
    static const Property prefixes[] = {{"%COL_PRF", "C$_"}, {"%INT_PRF", "I$_"}, {"%ERR_PRF", "E$_"}};
    const Schema *schema = asking->rendering->schema;
    const Dialect *dialect = schema && schema->server->technology ? dialect_of(schema->server, NULL) : NULL;
    GString *out = g_string_append(arena_string(asking->arena), name);
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        g_string_replace(out, prefixes[i].name,
                         dialect ? work_prefix(asking->arena, dialect, prefixes[i].text) : prefixes[i].text, 0);
    return out->str;
}

/* ODI's authors write names in capitals and leave the rest to the server; here they are quoted, so the spelling of a
 * table that exists is looked up. */
static const char *stored_name(const Asking *asking, const Schema *schema, const Dialect *dialect, const char *name)
{
    Catalog *catalog = asking->rendering->compiler->catalog;
    const Table *table = NULL;
    if (strpbrk(name, G_CSET_A_2_Z) && catalog->table(catalog, schema, name, NULL, &table, NULL) && table)
        return table->name;
    return sql_stored_name(asking->arena, dialect, name);
}

/* (name[, location]) or (mode, name, [logical schema, [context,]] location). */
static bool answer_object(const Asking *asking, bool qualified, GError **error)
{
    TemplateCall *call = asking->call;
    guint position = call->arguments->len > 2;
    const char *given = with_prefixes(asking, call_argument(call, position, ""));
    const char *name = template_unprotect(asking->arena, given);
    const Schema *schema = located_schema(asking, position + 1, error);
    const Dialect *dialect = schema ? dialect_or_standard(schema->server, error) : NULL;
    if (!dialect)
        return false;
    if (!schema->server->technology && qualified)
        name = arena_printf(asking->arena, "%s/%s", schema_name(asking->arena, schema, schema->name), name);
    else if (qualified)
        name = sql_table_name(asking->arena, dialect, schema, stored_name(asking, schema, dialect, name));
    else if (schema->server->technology)
        name = sql_identifier(asking->arena, dialect, stored_name(asking, schema, dialect, name));
    call_answer(call, name);
    /* The author's own #name stays a variable. */
    if (strchr(given, '#'))
        call->text = name;
    return true;
}

static bool get_object_name(const Asking *asking, GError **error)
{
    return answer_object(asking, true, error);
}

static bool get_object_short_name(const Asking *asking, GError **error)
{
    return answer_object(asking, false, error);
}

static bool get_formatted_name(const Asking *asking, GError **error G_GNUC_UNUSED)
{
    return call_answer(asking->call, with_prefixes(asking, call_argument(asking->call, 0, "")));
}

/* The schema that a name which starts with SRC_ or DEST_ is about; *name loses that prefix. */
static const Schema *side_of(const Asking *asking, const char **name, GError **error)
{
    bool source = g_ascii_strncasecmp(*name, "SRC_", 4) == 0;
    if (!source && g_ascii_strncasecmp(*name, "DEST_", 5) != 0) {
        fail_at(error, NOWHERE, "odiRef.%s has no property %s here", asking->call->method, *name);
        error_hint(error, "those about servers start with DEST_ or SRC_");
        return NULL;
    }
    *name = strchr(*name, '_') + 1;
    return need_schema(asking, source ? asking->rendering->source_schema : asking->rendering->schema, error);
}

static bool get_info(const Asking *asking, GError **error)
{
    Arena *arena = asking->arena;
    const char *name = call_argument(asking->call, 0, "");
    const Schema *schema = side_of(asking, &name, error);
    const Dialect *dialect = schema ? dialect_or_standard(schema->server, error) : NULL;
    if (!dialect)
        return false;
    const Server *server = schema->server;
    const Compiler *compiler = asking->rendering->compiler;
    g_autoptr(GUri) url =
        server->path ? NULL : g_uri_parse(server->url, G_URI_FLAGS_HAS_PASSWORD | G_URI_FLAGS_PARSE_RELAXED, NULL);
    const char *password = arena_strdup(arena, server->password || !url ? server->password : g_uri_get_password(url));
    const char *work_schema = schema_name(arena, schema, schema->work_schema ? schema->work_schema : schema->name);
    const Property properties[] = {
        {"CATALOG", schema->catalog},
        {"WORK_CATALOG", schema->catalog},
        {"SCHEMA", schema_name(arena, schema, schema->name)},
        {"WORK_SCHEMA", work_schema},
        {"LSCHEMA_NAME", schema->logical},
        {"CONTEXT", compiler->context},
        {"CON_NAME", server->name},
        {"DSERV_NAME", url ? arena_strdup(arena, g_uri_get_host(url)) : server->path},
        {"TECHNO_NAME", server->technology ? server->technology : server->driver},
        {"JAVA_URL", arena_own(arena, secrets_masked(server->url ? server->url : ""), g_free)},
        {"USER_NAME", arena_strdup(arena, server->user || !url ? server->user : g_uri_get_user(url))},
        {"PASS", password},
        {"ENCODED_PASS", password},
        {"DDL_NULL", "NULL"},
        {"TAB_ALIAS_WORD", ""},
        {"COL_ALIAS_WORD", "AS"},
        {"DATE_FCT",
         sql_literal(arena, dialect, TYPE_OF(TYPE_TIMESTAMP), moment_text(arena, compiler->environment->now))},
        {0}};
    return call_answer_property(asking->call, name, properties, error);
}

static bool get_data_type(const Asking *asking, GError **error)
{
    const char *name = call_argument(asking->call, 0, "");
    const char *length = call_argument(asking->call, 1, ""), *scale = call_argument(asking->call, 2, "");
    const Schema *schema = side_of(asking, &name, error);
    const Dialect *dialect = schema ? dialect_or_standard(schema->server, error) : NULL;
    /* ODI's DATE holds a time as well. */
    const char *spelled = name_equal(name, "DATE") ? "timestamp" : name;
    if (*length && name_equal(name, "NUMERIC"))
        spelled = arena_printf(asking->arena, "decimal(%s,%s)", length, *scale ? scale : "0");
    else if (*length && name_equal(name, "VARCHAR"))
        spelled = arena_printf(asking->arena, "varchar(%s)", length);
    Type type;
    return dialect && type_parse(spelled, NOWHERE, &type, error) &&
           call_answer(asking->call, sql_type(asking->arena, dialect, type, false));
}

/* In a reverse-engineering module, the hook answers for the pattern. */
static bool get_model(const Asking *asking, GError **error)
{
    const Schema *schema = need_schema(asking, asking->rendering->schema, error);
    if (!schema)
        return false;
    const Property properties[] = {{"ID", schema->logical},
                                   {"GLOBAL_ID", schema->logical},
                                   {"MOD_NAME", schema->logical},
                                   {"COD_MOD", schema->logical},
                                   {"LSCHEMA_NAME", schema->logical},
                                   {"SCHEMA_NAME", schema_name(asking->arena, schema, schema->name)},
                                   {"CATALOG_NAME", schema->catalog},
                                   {"TECHNO_NAME", schema->server->technology},
                                   {"REV_CONTEXT", asking->rendering->compiler->context},
                                   {"REV_OBJ_PATT", "%"},
                                   {"REV_OBJ_TYPE", ";T;V;"},
                                   {"REV_ALIAS_LTRIM", ""},
                                   {0}};
    return call_answer_property(asking->call, call_argument(asking->call, 0, ""), properties, error);
}

const GeneralMethod server_methods[] = {{"getObjectName", 1, 5, get_object_name},
                                        {"getObjectNameDefaultPSchema", 1, 5, get_object_name},
                                        {"getObjectShortName", 1, 5, get_object_short_name},
                                        {"getFormattedName", 1, 2, get_formatted_name},
                                        {"getSchemaName", 0, 3, get_schema_name},
                                        {"getSchemaNameDefaultPSchema", 0, 3, get_schema_name},
                                        {"getCatalogName", 0, 3, get_catalog_name},
                                        {"getCatalogNameDefaultPSchema", 0, 3, get_catalog_name},
                                        {"getInfo", 1, 1, get_info},
                                        {"getDataType", 1, 3, get_data_type},
                                        {"getModel", 1, 1, get_model},
                                        {0}};
