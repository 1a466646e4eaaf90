/* For the commands that read the log. They work even where the project's files have mistakes. */
#pragma once

#include "cli/command.h"
#include "repo/repository.h"

/* The repository of the current folder's project. It is not created. */
Repository *log_open(GError **error);
/* The first argument as a session's number; 0 where there is none. */
bool call_session_id(const Call *call, int64_t *id, GError **error);
