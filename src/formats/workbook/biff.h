/* The records of an .xls workbook: BIFF8 (Excel 97 to 2003) and BIFF5 (Excel 5 and 95). */
#pragma once

#include "formats/workbook/compound.h"

typedef struct {
    Text stream;
    size_t next;          /* where the next record starts */
    const char *at, *end; /* what is left of this one */
    uint32_t type;
    bool damaged; /* something was read that is not there */
    bool unicode; /* BIFF8 */
    char code_page[24];
} Biff;

/* False at the end of the stream, and once it is damaged. */
bool biff_next(Biff *biff);

/* These read on in the record, and in those that continue it. */
uint32_t biff_number(Biff *biff, size_t bytes);
double biff_double(Biff *biff);
void biff_skip(Biff *biff, size_t bytes);
/* A string whose length takes `length_bytes`. `out` is set to it, in UTF-8. */
void biff_string(Biff *biff, size_t length_bytes, GString *out);
