/* The functions in C that translated templates call. */
#pragma once

#include "km/template.h"

#include <duktape.h>

enum { TEMPLATE_MOST_MEGABYTES = 128 };

/* One pass that is running. */
typedef struct {
    Arena *arena;
    const TemplateHooks *hooks;
    GString *out;
    size_t last;  /* where in it the latest write began */
    size_t bytes; /* written, or kept in the arena */
    int64_t rounds;
    int64_t began;   /* the thread's processor time, in µs; 0 until a loop has run for a while */
    GError *failure; /* the latest that a function threw */
    bool exhausted;  /* it passed a limit, which no catch can undo */
} Pass;

/* Defines them as globals. The heap's user data must start with a pointer to the running Pass. */
void natives_install(duk_context *context);
