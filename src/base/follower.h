/* A cancellable that is cancelled with another, and can be cancelled alone. */
#pragma once

#include <gio/gio.h>

typedef struct {
    GCancellable *own, *followed;
    gulong handler;
} Follower;

/* `followed` may be NULL. */
void follower_begin(Follower *follower, GCancellable *followed);
void follower_end(Follower *follower);
