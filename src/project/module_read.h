/* From a module's or a procedure's YAML to the typed object. Private to project/. */
#pragma once

#include "project/module.h"

/* Fills in `module`, whose `node`, `name`, `base` and `built_in` are set, as is the `kind` of a procedure. */
void module_read(Arena *arena, Module *module, Problems *problems);

/* Adds the options that the map declares to module->options, or changes those that it has. */
void options_declare(Arena *arena, Module *module, const GPtrArray *members, Problems *problems);
