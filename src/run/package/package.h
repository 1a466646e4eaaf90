/* Runs packages. */
#pragma once

#include "project/package.h"
#include "run/step.h"

bool package_run(Step *step, const Document *document, GError **error);
/* Appends a line for each step. */
bool package_explain(Project *project, const Document *document, GString *out, GError **error);

/* variable_steps.c: declare, set, increment, refresh and evaluate. */
bool variable_step_run(Step *step, const PackageStep *definition, GError **error);
/* Finds its mistakes, and runs nothing. With `environment` NULL it leaves expressions out. */
bool variable_step_check(Project *project, const Environment *environment, const PackageStep *definition,
                         GError **error);
bool step_is_about_variables(const PackageStep *definition);
