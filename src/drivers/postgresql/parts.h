/* A large table as ranges of pages, which several connections read under one snapshot. */
#pragma once

#include "drivers/postgresql/postgresql.h"

typedef struct {
    double rows;   /* the server's estimate; 0 or less if it has none */
    int count;     /* 0 where the table cannot be read in parts, or that would be no faster */
    int64_t pages; /* in each part */
    const char *table;
    const char *identity; /* which table the name means, and to which role */
    const char *snapshot; /* set while the first connection holds it in a transaction */
} Parts;

bool parts_plan(Parts *parts, Postgres *pg, Arena *arena, const char *table, int workers, GError **error);
bool parts_begin(Parts *parts, Postgres *pg, Arena *arena, GError **error);
void parts_end(Parts *parts, Postgres *pg);
/* Another connection that sees what `pg` sees, or NULL if none is to be had: the others then do its share. */
Postgres *parts_join(const Parts *parts, const Postgres *pg);
/* The condition for one part. Free with g_free. */
char *parts_condition(const Parts *parts, int part);
