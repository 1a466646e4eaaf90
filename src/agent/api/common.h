/* What the routes of the API share. */
#pragma once

#include "agent/state.h"
#include "base/source.h"
#include "repo/sessions.h"
#include "repo/steps.h"
#include "run/dry_run.h"
#include "run/session.h"

/* The shape of a query that takes nothing else. */
#define IN_CONTEXT "{context?: string}"

/* The body's `variables` as a list of "name=value". */
const GPtrArray *request_variables(Request *request, GError **error);
/* A value of a variable, which JSON may give as a string, a number or null; NULL with an error for any other. */
const char *variable_text(Arena *arena, const char *name, const json_t *value, GError **error);
/* The request's `limit`, from 1 to `most`; 0 with an error. */
int64_t request_limit(const Request *request, int64_t usual, int64_t most, GError **error);
/* The last good project, once any edit has been read, and its context. */
Project *request_latest(Request *request, const char **context, GError **error);
DryRun *request_dry_run(Request *request, bool stand_ins, GError **error);
/* For a session of the request's own, on request_draft(): what the user has just saved must count, or be refused. */
bool request_options(Request *request, SessionOptions *options, GError **error);

/* A SourceReader that puts the members of the shape Rows in `object`. */
bool rows_read(void *object, Source *source, GError **error);

/* The session that the path names; 404 if there is none. */
const SessionRecord *request_session(Request *request, Arena *arena, GError **error);
json_t *session_json(const SessionRecord *session);
json_t *step_json(const StepRecord *step);
json_t *task_json(const TaskRecord *task);

/* events.c */
bool follow_session(Request *request, GError **error);
bool follow_agent(Request *request, GError **error);
