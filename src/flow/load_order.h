/* The order in which the targets of one mapping load. */
#pragma once

#include "flow/component.h"

/* Notes what the frame's `load_order` asks for. False after a mistake. */
bool load_order_read(Builder *builder, const Frame *frame);

/* Sorts the flow's loads: a target before those that read it, then as `load_order` says, then parents first. */
bool load_order_apply(Builder *builder);

/* The table of the mapping's own target of that name, or NULL. */
const Table *loaded_table(const Builder *builder, const Schema *schema, const char *name);
