/* Ctrl-C and SIGTERM. The first cancels the work, so that it can roll back; the second ends the process at once. */
#pragma once

#include <gio/gio.h>

/* Gives what they cancel, which lasts until interrupt_stop(). */
GCancellable *interrupt_start(void);
void interrupt_stop(void);
