/* Values on their way to the server, as text that it stores exactly. */
#pragma once

#include "drivers/mysql/mysql.h"
#include "drivers/tabbed.h"

typedef struct {
    ValueWriter write;
    const char *before; /* SQL around that text, where the column would misread it; else both are empty */
    const char *after;
} ValueForm;

ValueForm my_value_form(const Column *column);
