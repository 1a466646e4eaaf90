/* A scenario holds no passwords. Each function adds a mistake for every one that is written out. */
#pragma once

#include "project/module.h"
#include "project/package.h"
#include "tools/tool.h"

/* In the defaults of secret variables. */
void passwords_in_variables(const Project *project, Problems *problems);
/* In the defaults of its options, and in the map `given`, which may be NULL. */
void passwords_in_options(const Module *procedure, const Node *given, Problems *problems);
/* In the options that its components give to their modules. */
void passwords_in_components(const Document *mapping, Problems *problems);
/* In the value of a step `set`. */
void passwords_in_set(const Project *project, const PackageStep *step, Problems *problems);
/* `parameters` may be NULL, as may `call` where only a run can read the command. */
void passwords_in_tool(const Project *project, const Node *command, const Node *parameters, const ToolCall *call,
                       Problems *problems);
/* In the options and the tools of a knowledge module. */
void passwords_in_module(const Project *project, const Module *module, Problems *problems);
