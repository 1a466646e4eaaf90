/* Turns what a parser reports into a document's events, and adds to its shape what that lacks. */
#pragma once

#include "formats/xml/document.h"

/* The parser keeps each string once, so that equal names have equal addresses. */
typedef struct {
    const char *local, *prefix, *space;
} XmlName;

typedef struct Recorder Recorder;

/* It lives in the arena. */
Recorder *recorder_new(Arena *arena, Document *document);
/* How many elements are open. */
int recorder_depth(const Recorder *recorder);

/* Errors have no place: the parser knows it. */
bool recorder_open(Recorder *recorder, XmlName name, int64_t line, GError **error);
bool recorder_attribute(Recorder *recorder, XmlName name, Text value, GError **error);
bool recorder_text(Recorder *recorder, Text text, GError **error);
bool recorder_close(Recorder *recorder, GError **error);
bool recorder_key(Recorder *recorder, int64_t key, GError **error);
void recorder_namespace(Recorder *recorder, const char *prefix, const char *space);
