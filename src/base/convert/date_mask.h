/* Date masks, in Oracle's letters (DD/MM/YYYY HH24:MI) or in Java's (dd/MM/yyyy HH:mm). */
#pragma once

#include "base/convert/moment.h"

typedef enum {
    PART_LITERAL,
    PART_YEAR,
    PART_SHORT_YEAR,
    PART_MONTH,
    PART_MONTH_NAME,
    PART_WEEKDAY,
    PART_DAY,
    PART_DAY_OF_YEAR,
    PART_HOUR,
    PART_MINUTE,
    PART_SECOND,
    PART_FRACTION,
    PART_MERIDIEM,
    PART_OFFSET,
} MaskPartKind;

typedef struct {
    const char *letters;
    MaskPartKind kind;
    int width; /* digits or letters; 0: as many as there are */
} MaskPart;

typedef struct {
    const char *at;
    char quote; /* inside a quoted literal */
    MaskPartKind previous;
} MaskReader;

/* Start with (MaskReader){.at = mask}. False at the end. The part's `letters` point into the mask; a literal is one
 * byte. */
bool mask_next_part(MaskReader *mask, MaskPart *part);
/* Whether nothing parts the part that was just read from a neighbour, as in DDMMYYYY. */
bool mask_part_touches(const char *mask, const MaskReader *reader, const MaskPart *part);
bool mask_has(const char *mask, MaskPartKind kind);

bool moment_parse_masked(Text text, const char *mask, Moment *moment);
/* Which of day and month a mask has first. */
DateOrder mask_order(const char *mask);
void moment_append_masked(GString *out, const Moment *moment, const char *mask);
