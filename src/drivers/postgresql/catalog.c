/* Reverse-engineering. The queries join little, because planning them would take longer than running them. */
#include "drivers/postgresql/postgresql.h"

#include "drivers/catalog_rows.h"

/* A domain counts as the type that it is built on, with its NOT NULL. {tables} picks the rows of pg_class c. */
static const char *const COLUMNS =
    "select c.relname,"
    "  case when c.relkind in ('v', 'm') then '1' when c.relkind = 'r' and not c.relhassubclass then 'transactional' "
    "end,"
    "  (select description from pg_description where objoid = c.oid and classoid = c.tableoid and objsubid = 0),"
    "  a.attname,"
    "  case when t.typtype <> 'd' then format_type(a.atttypid, a.atttypmod) else ("
    "    with recursive base (id, modifier, depth) as (select t.typbasetype, t.typtypmod, 0 union all"
    "      select typbasetype, typtypmod, depth + 1 from base join pg_type on oid = id and typtype = 'd')"
    "    select format_type(id, modifier) from base order by depth desc limit 1) end,"
    "  a.attnotnull or t.typnotnull,"
    "  case when a.attgenerated = '' then coalesce(pg_get_expr(d.adbin, d.adrelid), t.typdefault) end,"
    "  a.attidentity <> '' or starts_with(pg_get_expr(d.adbin, d.adrelid), 'nextval('),"
    "  a.attgenerated <> '',"
    "  case when t.typname = 'citext' then 'CAST({0} AS ' || format_type(t.oid, null) || ')' else ("
    "    select format('{0} COLLATE %s.%I', collnamespace::regnamespace, collname) from pg_collation"
    "    where oid = a.attcollation and not collisdeterministic) end,"
    "  (select description from pg_description where objoid = c.oid and classoid = c.tableoid and objsubid = a.attnum)"
    " from pg_class c"
    " left join pg_attribute a on a.attrelid = c.oid and a.attnum > 0 and not a.attisdropped"
    " left join pg_type t on t.oid = a.atttypid"
    " left join pg_attrdef d on d.adrelid = c.oid and d.adnum = a.attnum"
    " where {tables} order by c.relname, a.attnum";

/* Keys come from indexes, which hold both unique constraints and unique indexes. A partial one proves nothing; a
 * deferrable one, or that of a table with heirs, does not hold at all times or for all rows. */
static const char *const CONSTRAINTS =
    "select c.relname,"
    "  case when i.indimmediate and not (c.relkind = 'r' and c.relhassubclass) then kind else upper(kind) end,"
    "  (select relname from pg_class where oid = i.indexrelid),"
    "  (select attname::text from pg_attribute where attrelid = c.oid and attnum = i.indkey[n]),"
    "  null::name, null::name, null::name, n"
    " from pg_class c join pg_index i on i.indrelid = c.oid, generate_series(0, i.indnkeyatts - 1) n,"
    "  lateral (select case when i.indisprimary then 'p' else 'u' end) k (kind)"
    " where {tables} and i.indisunique and i.indisvalid and i.indpred is null"
    " union all "
    "select c.relname, k.contype::text, k.conname,"
    "  coalesce(pg_get_expr(k.conbin, c.oid, true),"
    "    (select attname from pg_attribute where attrelid = c.oid and attnum = k.conkey[n])),"
    "  (select nspname from pg_namespace where oid = nullif(f.relnamespace, c.relnamespace)), f.relname,"
    "  (select attname from pg_attribute where attrelid = f.oid and attnum = k.confkey[n]), n"
    " from pg_class c join pg_constraint k on k.conrelid = c.oid left join pg_class f on f.oid = k.confrelid,"
    "  generate_series(1, coalesce(cardinality(k.confkey), 1)) n"
    " where {tables} and (k.contype = 'c' or k.contype = 'f' and not (f.relispartition and k.conparentid <> 0))"
    " order by 1, 2, 3, 8";

/* An enum's labels; and a domain's checks as the column's, unless they have the word VALUE inside a string. */
static const char *const TYPE_RULES =
    "select c.relname, 't', a.attname::text,"
    "  (select '{0} in (' || string_agg('''' || replace(enumlabel, '''', '''''') || '''', ', ') || ')'"
    "   from pg_enum where enumtypid = a.atttypid), null, null, null"
    " from pg_class c join pg_attribute a on a.attrelid = c.oid"
    " where {tables} and a.atttypid in (select enumtypid from pg_enum)"
    " union all "
    "select c.relname, 'c', a.attname || '_' || k.conname,"
    "  replace(pg_get_expr(k.conbin, k.conrelid, true), 'VALUE', quote_ident(a.attname)), null, null, null"
    " from pg_class c join pg_attribute a on a.attrelid = c.oid join pg_constraint k on k.contypid = a.atttypid"
    " where {tables} and k.contype = 'c'"
    "  and pg_get_expr(k.conbin, k.conrelid, true) ~ '^([^'']|''((?!VALUE)[^''])*'')*$'";

static const char *with_tables(Arena *arena, const char *query, const char *tables)
{
    GString *sql = g_string_assign(arena_string(arena), query);
    g_string_replace(sql, "{tables}", tables, 0);
    return sql->str;
}

/* Without a schema, what a name alone would mean: the tables along the search path. */
static const char *schema_condition(Arena *arena, const Dialect *dialect, const Schema *schema)
{
    if (!schema->name)
        return "c.relnamespace = any (array(select oid from pg_namespace where nspname = any (current_schemas(false))))"
               " and pg_table_is_visible(c.oid)";
    const char *name = sql_schema_name(arena, dialect, &(Schema){.server = schema->server, .name = schema->name});
    return arena_printf(arena, "c.relnamespace = to_regnamespace(%s)", sql_string(arena, dialect, name));
}

char *pg_about_table(const Postgres *pg, const char *table, const char *what)
{
    g_autoptr(Arena) arena = arena_new();
    return g_strdup_printf("select %s from pg_class c where c.oid = to_regclass(%s)", what,
                           sql_string(arena, pg->base.dialect, table));
}

GPtrArray *pg_tables(Connection *connection, Arena *arena, const Schema *schema, const char *only, GError **error)
{
    const Dialect *dialect = connection->dialect;
    /* A list leaves partitions out, because their rows are their table's. */
    const char *named = only ? arena_printf(arena, "lower(c.relname::text collate \"default\") = lower(%s)",
                                            sql_string(arena, dialect, only))
                             : "not c.relispartition";
    const char *tables = arena_printf(arena, "c.relkind in ('r', 'p', 'v', 'm', 'f') and %s and %s",
                                      schema_condition(arena, dialect, schema), named);
    const char *constraints[] = {with_tables(arena, CONSTRAINTS, tables), with_tables(arena, TYPE_RULES, tables), NULL};
    return tables_from_queries(connection, arena, with_tables(arena, COLUMNS, tables), constraints, error);
}
