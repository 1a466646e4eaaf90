/* The odiRef methods that repeat a pattern for each column or table. */
#pragma once

#include "km/load/subject.h"
#include "km/odiref.h"

/* The arguments of getColList and its kin: ([dataset,] start, pattern, separator, end[, selector]), or the short form
 * (pattern, separator[, selector]). */
typedef struct {
    int dataset;
    const char *start, *pattern, *separator, *end, *selector;
} ListForm;

bool list_form_read(const TemplateCall *call, ListForm *form, GError **error);

/* A pair of brackets in a pattern. */
typedef struct {
    const char *name;   /* what they hold */
    char quote;         /* the kind that they stand between, or 0 */
    char before, after; /* their neighbours, or 0 */
} Slot;

/* The slot's value for item number `index`, or NULL where it holds no placeholder. */
typedef const char *(*Placeholder)(const void *data, guint index, const Slot *slot);

/* Answers with the pattern for each of `count` items; with nothing at all for none. */
bool list_answer(TemplateCall *call, const ListForm *form, guint count, Placeholder placeholder, const void *data);

/* For a list of Field. */
bool list_answer_columns(Subject *subject, TemplateCall *call, const GPtrArray *fields, GError **error);
bool list_answer_sources(Subject *subject, TemplateCall *call, GError **error);

/* The flow's select block number `dataset`, as a template sees it. NULL with an error where there is none. */
const SelectBlock *flow_block(Subject *subject, int dataset, GError **error);
int flow_block_count(const Subject *subject);
