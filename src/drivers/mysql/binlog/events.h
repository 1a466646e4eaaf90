/* The events of a binary log, as a server sends them to a replica. Checksums are verified and taken off, and a
 * transaction that MySQL compressed comes as the events in it. */
#pragma once

#include "drivers/cursor.h"
#include "drivers/mysql/mysql.h"

/* From 160 on they are MariaDB's. */
enum {
    EVENT_NONE = 0, /* the server has sent all that it has */
    EVENT_QUERY = 2,
    EVENT_ROTATE = 4,
    EVENT_FORMAT = 15,
    EVENT_LOAD_QUERY = 18,
    EVENT_TABLE_MAP = 19,
    EVENT_ROWS_V1 = 23, /* each kind of rows event has three numbers: insert, update, delete */
    EVENT_INCIDENT = 26,
    EVENT_ROWS_V2 = 30,
    EVENT_GTID = 33,
    EVENT_ANONYMOUS_GTID = 34,
    EVENT_XA_PREPARE = 38,
    EVENT_PARTIAL_UPDATE = 39,
    EVENT_PAYLOAD = 40,
    EVENT_TAGGED_GTID = 42,
    EVENT_ANNOTATION = 160,
    EVENT_MARIADB_GTID = 162,
    EVENT_COMPRESSED_QUERY = 165,
    EVENT_COMPRESSED_ROWS_V1 = 166,
    EVENT_COMPRESSED_ROWS_V2 = 169,
    EVENT_FIRST_UNKNOWN = 172,
};

/* A place between two events. */
typedef struct {
    const char *file;
    uint64_t offset;
    uint64_t origin; /* the file's server and time of creation, which tell it from another of its name; 0: unknown */
} Mark;

/* Negative, zero or positive, as `a` lies before, at or behind `b`. */
int mark_compare(Mark a, Mark b);

typedef struct {
    int type;
    bool ignorable; /* by a reader that does not know its type */
    int64_t date;
    Mark start;
    Cursor body; /* lasts until the next event */
} Event;

typedef struct Events Events;

/* Over a link of its own. File names are put in the arena. */
Events *events_open(Connection *connection, Arena *arena, Mark from, GError **error);
void events_close(Events *events);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Events, events_close)

bool events_next(Events *events, Event *event, GError **error);
/* True once every event before `mark` has been given, and the origin of its file is known. */
bool events_reached(const Events *events, Mark mark);
/* Of the file in hand. */
uint64_t events_origin(const Events *events);

/* A number of one, three, four or nine bytes, as the protocol packs it. */
uint64_t cursor_packed(Cursor *cursor);
/* Replaces the rest of one of MariaDB's compressed events by its contents, which last until the next event. */
void events_inflate(Events *events, Cursor *body);
