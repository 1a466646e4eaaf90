/* Private to sql/. Oracle's masks, as to_char, to_date and to_number take them. Names are in English, and the week of
 * the element D starts on Sunday. */
#pragma once

#include "base/convert/moment.h"
#include "sql/dialect.h"

/* What stands for itself in the masks of every engine. */
#define PLAIN_MASK_SIGNS " -/.,:;_()"

/* For writing a date: a list of its elements. */
GPtrArray *date_mask_parse(Arena *arena, const char *mask, GError **error);
void date_mask_append(GString *out, const GPtrArray *elements, const Moment *moment);
/* The most digits that it writes; 0 if it writes anything else. */
int date_mask_digits(const GPtrArray *elements);
/* The mask in the engine's own letters; NULL if one of its elements has none. */
const char *date_mask_translate(Arena *arena, const Dialect *dialect, const GPtrArray *elements);

/* For reading a date. */
bool reading_mask_check(const char *mask, bool *has_time, GError **error);
/* Appends the canonical form of a date or a timestamp. */
bool date_from_masked(GString *out, Text text, const char *mask, Type type, GError **error);
/* The mask in the engine's own letters, and a pattern of the texts that it reads; false if the engine has none. */
bool reading_mask_translate(Arena *arena, const Dialect *dialect, const char *mask, const char **native,
                            const char **pattern);

typedef struct NumberPicture NumberPicture;

const NumberPicture *number_picture_parse(Arena *arena, const char *mask, GError **error);
/* The decimal that holds all that it can show. */
Type number_picture_type(const NumberPicture *picture);
/* Appends a number that has the picture's scale, in canonical form. */
void number_picture_append(GString *out, const NumberPicture *picture, const char *number);
/* Appends the plain digits of a number that is written as the picture says; false if it is not. */
bool number_picture_read(GString *out, const NumberPicture *picture, Text text);
