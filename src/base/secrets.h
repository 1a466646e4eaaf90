/* The passwords that this process has read, and the names that stand for one, so that none is ever shown or logged.
 * Thread-safe. */
#pragma once

#include <stdbool.h>

void secret_remember(const char *secret);
/* Whether a variable of this name is secret unless it says otherwise. */
bool secret_by_name(const char *name);
/* For a variable that is secret whatever its name. */
void secret_declare(const char *name);
/* Whether it is secret by name or has been declared so; also with a project's code in front, as in DWH.NAME. */
bool secret_is_named(const char *name);

/* A new copy of `text` with stars for each remembered secret, the password of any URL, and the value of any -NAME= that
 * is named as a secret. */
char *secrets_masked(const char *text);
/* Whether it has a password of the last two kinds that no variable, template or environment gives. The names that
 * have been declared count only where its parameters set variables. */
bool secret_is_written_out(const char *text, bool sets_variables);
