/* Waiting that can be cancelled, and a clock to wait by. */
#pragma once

#include "base/error.h"

#include <gio/gio.h>
#include <stdint.h>

/* Ends early, with an error, on a cancel. */
bool cancellable_sleep(GCancellable *cancel, int64_t milliseconds, GError **error);

/* A clock that goes on while the machine sleeps. */
int64_t seconds_since_boot(void);
