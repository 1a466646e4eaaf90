/* The portable types. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

typedef enum {
    TYPE_UNKNOWN, /* not known yet: a file's column before inference, a function that Weir passes through */
    TYPE_NULL,    /* the literal NULL, which takes any type */
    TYPE_BOOLEAN,
    TYPE_SMALLINT,
    TYPE_INTEGER,
    TYPE_BIGINT,
    TYPE_DECIMAL,
    TYPE_REAL,
    TYPE_DOUBLE,
    TYPE_TEXT,
    TYPE_BLOB,
    TYPE_DATE,
    TYPE_TIME,
    TYPE_TIMESTAMP,
    TYPE_TIMESTAMPTZ,
    TYPE_UUID,
    TYPE_JSON,
    TYPE_KIND_COUNT
} TypeKind;

enum { DECIMAL_MAX_NARROW = 18, DECIMAL_MAX_FIXED = 38 };

typedef struct {
    TypeKind kind;
    int size;   /* text: the most characters; decimal: the precision; 0: no bound */
    int scale;  /* decimal, where it has a precision */
    int coarse; /* times and timestamps: how many of a second's six digits the type lacks */
} Type;

#define TYPE_OF(k) ((Type){.kind = (k)})
#define DECIMAL_OF(precision, digits) ((Type){.kind = TYPE_DECIMAL, .size = (precision), .scale = (digits)})

/* Reads a portable type, in standard or Oracle's spelling. */
bool type_parse(const char *text, Place place, Type *type, GError **error);
/* As models spell it: "decimal(10,2)". */
const char *type_text(Arena *arena, Type type);
/* Without sizes: "decimal", "text". */
const char *type_kind_name(TypeKind kind);

bool type_equal(Type a, Type b);
bool type_is_integer(Type type);
bool type_is_float(Type type);
bool type_is_number(Type type);
/* A date, or a timestamp with or without a zone. */
bool type_is_dated(Type type);
/* An integer type as the decimal that holds it; any other type as it is. */
Type type_as_decimal(Type type);
/* True if every value of `from` is a value of `to`, so that no row needs checking. */
bool type_holds(Type to, Type from);
/* The type that holds the values of both, as for CASE and UNION. False if there is none. */
bool type_common(Type a, Type b, Type *common);
