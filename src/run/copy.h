/* Loads without a mapping file. Each becomes a mapping of two components, in the project's memory. */
#pragma once

#include "flow/flow.h"

typedef struct {
    /* Each is a file, FILE#SHEET, URL#TABLE or SCHEMA.DATASTORE. Several tables are copied where `from` is a pattern or
     * a whole workbook, and `to` is a folder or ends with a * for the table. */
    const char *from, *to;
    const char *folder;    /* where their relative paths start */
    const char *extension; /* of the files that are written to a folder; NULL is csv */
    const Node *reading;   /* options for the source's file, as a model's datastore has them */
    const Node *loading;   /* keys of the target component */
} Copy;

/* Adds the mappings to the compiler's project, and gives their Document list. */
GPtrArray *copy_prepare(const Compiler *compiler, const Copy *copy, GError **error);
