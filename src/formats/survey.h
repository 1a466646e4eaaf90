/* One pass over all values of some columns, and the spellings that follow from it. Each file has its own; one that does
 * not tell follows the others of its datastore, if they agree. */
#pragma once

#include "formats/evidence.h"

typedef struct Survey Survey;

/* Borrows `columns`. Of a column whose type is known or `wanted`, every value counts, even among some that are text. */
Survey *survey_files(CellsOpen open, const FileSet *files, const GPtrArray *columns, GError **error);
void survey_free(Survey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Survey, survey_free)

/* The labels of the files that have rows. */
const GPtrArray *survey_labels(const Survey *survey);
/* The line of the last record, if that is unreadable; else 0. */
int64_t survey_unreadable_end(const Survey *survey);
const Evidence *survey_evidence(const Survey *survey, const char *file, guint column);

/* '.' or ',', or 0 where the files do not tell. */
char survey_decimal_mark(const Survey *survey, const char *file, guint column);
/* True where the column's commas may as well part the items of a list, since the file has decimal points too. */
bool survey_doubts_comma(const Survey *survey, const char *file, guint column);
DateOrder survey_date_order(const Survey *survey, const char *file, guint column);
/* DD.MM.YYYY and the like, where the column has dates that need an order and all files agree on it; else NULL. */
const char *survey_date_mask(const Survey *survey, Arena *arena, guint column);

/* What the model says of a column's spelling. */
Spelling spelling_given(const FileOptions *options, const Column *column, Type type);
