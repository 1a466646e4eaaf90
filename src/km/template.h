/* ODI's template language: text with Java-like code in <% %>, <? ?>, <$ $> and <@ @> tags, run in that order. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

typedef enum { ANSWER_TEXT, ANSWER_INTEGER, ANSWER_BOOLEAN } AnswerKind;

/* One call of odiRef.method(...). */
typedef struct {
    Arena *arena;
    const char *method;
    const GPtrArray *arguments; /* as text */
    AnswerKind kind;            /* the method sets this, */
    const char *text;           /* and one of these */
    int64_t number;
} TemplateCall;

/* Answers a call. An error becomes one at the template's line. */
typedef bool (*TemplateHost)(void *data, TemplateCall *call, GError **error);

/* The script variables that the tasks of one module share. Cheap to make; for one thread. */
typedef struct TemplateScope TemplateScope;

TemplateScope *template_scope_new(void);
void template_scope_free(TemplateScope *scope);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TemplateScope, template_scope_free)

/* Runs all four passes. `variables`, which may be NULL, rewrites the text between the second and the third. */
typedef struct {
    TemplateHost call;
    const char *(*variables)(void *data, Arena *arena, const char *text, GError **error);
    void *data;
} TemplateHooks;

const char *template_render(TemplateScope *scope, Arena *arena, const char *text, Place place,
                            const TemplateHooks *hooks, GError **error);

/* Marks names, literals and generated SQL that a method hands to a template, so that no later pass takes any of it for
 * a tag or a variable. template_render() removes the marks at the end. */
const char *template_protect(Arena *arena, const char *text);
