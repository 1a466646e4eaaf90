/* The general methods of odiRef. Private to km/. */
#pragma once

#include "km/odiref.h"

typedef struct {
    const Rendering *rendering;
    const Schema *current;
    TemplateCall *call;
    Arena *arena;
} Asking;

typedef struct {
    const char *name;
    guint least, most; /* arguments */
    bool (*answer)(const Asking *asking, GError **error);
} GeneralMethod;

/* Each ends with a method without a name. */
extern const GeneralMethod session_methods[], server_methods[];
