/* Passwords that this process has read, so that none is ever shown or logged. Thread-safe. */
#pragma once

void secret_remember(const char *secret);
/* A new copy of `text` with each remembered secret, and the password of any URL, replaced by stars. */
char *secrets_masked(const char *text);
