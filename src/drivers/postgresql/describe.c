/* The types of a result's columns. */
#include "drivers/postgresql/postgresql.h"

#include "drivers/postgresql/wire.h"

static const WireType WIRE_TYPES[] = {
    {16, WIRE_BOOL, TYPE_BOOLEAN, "boolean", ""},
    {17, WIRE_BYTES, TYPE_BLOB, "bytea", ""},
    {20, WIRE_INT64, TYPE_BIGINT, "bigint", ""},
    {21, WIRE_INT16, TYPE_SMALLINT, "smallint", ""},
    {23, WIRE_INT32, TYPE_INTEGER, "integer", ""},
    {OID_TEXT, WIRE_BYTES, TYPE_TEXT, "text", ""},
    {114, WIRE_BYTES, TYPE_JSON, "json", ""},
    {700, WIRE_INT32, TYPE_REAL, "real", ""},
    {701, WIRE_INT64, TYPE_DOUBLE, "double precision", ""},
    {1042, WIRE_BYTES, TYPE_TEXT, "bpchar", ""},
    {1043, WIRE_BYTES, TYPE_TEXT, "character varying", ""},
    {1082, WIRE_DATE, TYPE_DATE, "date", ""},
    {1083, WIRE_TIME, TYPE_TIME, "time", " without time zone"},
    {1114, WIRE_TIMESTAMP, TYPE_TIMESTAMP, "timestamp", " without time zone"},
    {1184, WIRE_TIMESTAMP, TYPE_TIMESTAMPTZ, "timestamp", " with time zone"},
    {1700, WIRE_NUMERIC, TYPE_DECIMAL, "numeric", ""},
    {2950, WIRE_UUID, TYPE_UUID, "uuid", ""},
    {3802, WIRE_JSONB, TYPE_JSON, "jsonb", ""},
};

const WireType *wire_type(Oid oid)
{
    for (size_t i = 0; i < G_N_ELEMENTS(WIRE_TYPES); i++)
        if (WIRE_TYPES[i].oid == oid)
            return &WIRE_TYPES[i];
    return NULL;
}

/* As format_type() would, without a round trip. */
static const char *spelled(Arena *arena, const WireType *type, int modifier)
{
    enum { HEADER = 4, SCALE_SIGN = 1024 };
    int packed = modifier - HEADER;
    if (modifier < 0)
        return arena_printf(arena, "%s%s", type->name, type->zone);
    if (type->kind == TYPE_DECIMAL)
        return arena_printf(arena, "numeric(%d,%d)", packed >> 16, ((packed & 0x7ff) ^ SCALE_SIGN) - SCALE_SIGN);
    if (type->kind == TYPE_TEXT)
        return arena_printf(arena, "%s(%d)", g_str_equal(type->name, "bpchar") ? "character" : type->name, packed);
    return arena_printf(arena, "%s(%d)%s", type->name, modifier, type->zone);
}

Column *pg_column(Postgres *pg, Arena *arena, const PGresult *shape, int index)
{
    Column *column = column_new(arena, PQfname(shape, index), TYPE_OF(TYPE_TEXT));
    const WireType *type = wire_type(PQftype(shape, index));
    if (type)
        sql_read_type(arena, pg->base.dialect, spelled(arena, type, PQfmod(shape, index)), column);
    return column;
}

static PGresult *answer(Postgres *pg, bool sent, GError **error)
{
    return (sent && pg_flush(pg)) || pg_fail(pg, NULL, error) ? pg_finish(pg, error) : NULL;
}

/* A pipeline makes one round trip of the two requests. */
PGresult *pg_shape(Postgres *pg, const char *sql, GError **error)
{
    bool sent = PQenterPipelineMode(pg->link) && PQsendPrepare(pg->link, "", sql, 0, NULL) &&
                PQsendDescribePrepared(pg->link, "") && PQpipelineSync(pg->link);
    g_autoptr(PGresult) prepared = answer(pg, sent, error);
    if (!sent || pg->base.broken)
        return NULL;
    g_autoptr(PGresult) shape = pg_finish(pg, prepared ? error : NULL);
    PQclear(pg_result(pg));
    pg->base.broken |= !PQexitPipelineMode(pg->link);
    return prepared ? g_steal_pointer(&shape) : NULL;
}

static bool name_other_types(Postgres *pg, Arena *arena, const PGresult *shape, const GPtrArray *columns,
                             GError **error)
{
    GPtrArray *others = arena_list(arena);
    GPtrArray *calls = arena_list(arena);
    EACH(Column, column, columns) {
        int i = (int)column_index;
        if (wire_type(PQftype(shape, i)))
            continue;
        list_add(others, column);
        list_add(calls, arena_printf(arena, "format_type(%u, %d)", PQftype(shape, i), PQfmod(shape, i)));
    }
    if (!others->len)
        return true;
    g_autoptr(PGresult) names = pg_run(pg, arena_printf(arena, "select %s", arena_join(arena, calls, ", ")), error);
    if (!names)
        return false;
    EACH(Column, column, others)
        sql_read_type(arena, pg->base.dialect, arena_strdup(arena, PQgetvalue(names, 0, (int)column_index)), column);
    return true;
}

GPtrArray *pg_describe(Connection *connection, Arena *arena, const char *sql, GError **error)
{
    Postgres *pg = (Postgres *)connection;
    g_autoptr(PGresult) shape = pg_shape(pg, sql, error);
    if (!shape)
        return NULL;
    GPtrArray *columns = arena_list(arena);
    for (int i = 0; i < PQnfields(shape); i++)
        list_add(columns, pg_column(pg, arena, shape, i));
    return name_other_types(pg, arena, shape, columns, error) ? columns : NULL;
}
