/* Where a document or schema lies: a path, or an HTTP or FTP address. */
#pragma once

#include "formats/spool.h"

#include <gio/gio.h>

typedef struct {
    const char *location;
    const char *label;           /* for messages */
    const char *user, *password; /* may be NULL */
    GCancellable *cancel;        /* may be NULL */
} Address;

bool address_is_remote(const char *location);
/* The address that `reference` names, seen from `base`. The login goes along only on the same host. */
Address address_beside(Arena *arena, const Address *base, const char *reference);

/* Downloads a remote one into an empty spool, and seals that. */
bool address_download(const Address *address, Spool *spool, GError **error);
/* All of a small file, local or remote, in the arena. */
bool address_read(Arena *arena, const Address *address, Text *bytes, GError **error);
