/* A text file as a stream of UTF-8, whatever its compression and encoding. */
#pragma once

#include "base/error.h"

#include <stdint.h>

/* A gzip file may expand past this size only by less than this factor. */
enum { GZIP_FREE_MEGABYTES = 256, GZIP_MAX_RATIO = 500 };

typedef struct Input Input;

/* `encoding` may be NULL for UTF-8; a byte-order mark overrules it. `label` names the file in errors, and is borrowed.
 */
Input *input_open(const char *path, const char *label, const char *encoding, GError **error);
void input_free(Input *input);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Input, input_free)

/* Appends about `size` bytes, or none at the end. A file in UTF-8 is passed on unchecked; in another encoding, bytes
 * that are no character become one that is not UTF-8, so that whoever checks the text can tell the line. */
bool input_read(Input *input, GString *text, size_t size, GError **error);

/* How much of the file on disk has been read. */
int64_t input_position(const Input *input);
/* NULL for UTF-8. */
const char *input_encoding(const Input *input);
bool input_has_byte_order_mark(const Input *input);
