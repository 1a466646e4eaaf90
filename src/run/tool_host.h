/* Runs tools on a step. */
#pragma once

#include "km/task.h"
#include "run/step.h"
#include "tools/tool.h"

/* Runs a task's `tool` once, with the variables of `environment`, and adds what it dealt with to *rows. */
bool tool_run(Step *step, const Task *task, const Environment *environment, int64_t *rows, GError **error);

/* Renders a command with its `parameters` (a map, or NULL), and runs it as the step's one task. */
bool tool_run_alone(Step *step, const Node *command, const Node *parameters, GError **error);

/* The command and its parameters, as the log shows them. */
const char *tool_command_text(Arena *arena, const Task *task);
/* As Tool.minds_children; false for a task without a tool. */
bool tool_minds_children(const Task *task);
/* Adds the mistakes in a command, and in its `parameters` (a map, or NULL), that show without running it. Gives the
 * call, in which a value with a # is not known yet; NULL if it cannot be read. */
const ToolCall *tool_check(Arena *arena, const Node *command, const Node *parameters, Problems *problems);
