/* For the commands that read the log. They work even where the project's files have mistakes. */
#pragma once

#include "cli/command.h"
#include "repo/repository.h"

/* The repository of the current folder's project. `create` is as for repository_of(). */
Repository *log_open(const Call *call, bool create, GError **error);
/* The first argument as a session's number; 0 where there is none. */
bool call_session_id(const Call *call, int64_t *id, GError **error);
