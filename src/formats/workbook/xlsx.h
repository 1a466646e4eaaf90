/* What reading and writing an .xlsx package share. */
#pragma once

#include "formats/workbook/book.h"

enum { XLSX_MAX_FORMATS = 1 << 20 };

typedef struct {
    const char *id;
    const char *kind;   /* the last word of its type: worksheet, styles */
    const char *target; /* the part's name in the package; NULL if there is no such part */
} Relationship;

/* Places in a sheet's part, in bytes. */
typedef struct {
    size_t dimension, behind_dimension; /* equal if it has none */
    size_t data;                        /* <sheetData> */
    size_t behind_values;               /* the end of the last row that is not blank; 0 if there is none */
    size_t behind_rows;                 /* </sheetData> */
    bool prefixed;                      /* its elements are not in the default namespace */
} SheetLandmarks;

typedef struct {
    Book book;
    Arena *arena;
    int file;
    GPtrArray *parts;         /* names */
    const char *workbook;     /* the main part */
    GPtrArray *relationships; /* the main part's */
    GArray *formats;          /* of CellFormat, by a cell's style */
    bool awaits_calculation;  /* it asks Excel to calculate all formulas on opening */
    SheetLandmarks landmarks; /* of the sheet that was loaded last */
} Xlsx;

/* The name of the part that lists the relationships of `part`, whether or not there is one. */
const char *xlsx_relationships_part(Arena *arena, const char *part);
/* A list of Relationship. */
GPtrArray *xlsx_relationships(const Xlsx *xlsx, const char *part, GError **error);
/* The first part of that kind, or NULL. */
const char *xlsx_related(const GPtrArray *relationships, const char *kind);

bool xlsx_load(Book *book, const SheetEntry *entry, Sheet *sheet, GError **error);
