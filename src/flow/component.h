/* What the code of a component works with. Each kind is one file in components/.
 *
 * A mistake goes into `problems`, and the function that met it returns a harmless stand-in. So a kind is written
 * without error paths, and reports all its mistakes; its outputs are then dropped. */
#pragma once

#include "flow/graph.h"

enum { MAPPING_MAX_COMPONENTS = 10000, MAPPING_MAX_DEPTH = 1000, REUSABLE_MAX_DEPTH = 32 };

typedef struct Component Component;

/* One name in sight. */
typedef struct {
    const char *qualifier; /* NULL for the shared column of a natural join */
    const char *name;
    const Attribute *attribute;
    bool unasked;  /* never mapped by name: _file and _line */
    bool shadowed; /* reached only with its qualifier */
} Entry;

/* Rows and the names of their attributes. Functions that take a Stream * change that copy, and no list in place. */
typedef struct {
    const char *output; /* its name, where the component has several */
    Rel *rel;
    GPtrArray *entries;
    GPtrArray *order;       /* of EXPR_ORDER over attributes; may be NULL */
    bool file_order;        /* no sort asked for that order: it is the file's */
    GPtrArray *primary_key; /* of Attribute: the source's, while each row is still one of the source's */
} Stream;

/* One use of a mapping file: the mapping itself, or a reusable one inside it. */
typedef struct Frame {
    const Document *mapping;
    struct Frame *outer;
    GPtrArray *components;
    GHashTable *by_name;
    const Node *given_inputs; /* the `inputs` of the component that uses it */
    GPtrArray *loads;         /* of Outlet: its own and those of the frames inside it */
} Frame;

typedef struct Builder {
    Arena *arena;
    const Compiler *compiler;
    Problems *problems;
    Flow *flow;
    Frame *top;
    const struct Builder *asker; /* it builds a flow for this one, to foresee a table */
    struct Foresight *foresight; /* foresee.c's; shared with the asker */
    const Schema *named_staging;
    const Schema *staging, *target_schema; /* of the target that is being built */
    GPtrArray *targets;                    /* of Component: those that are built */
    GPtrArray *mappings;                   /* of Document: that of each frame */
    GPtrArray *precedence;                 /* load_order.c's */
    GPtrArray *under_way;                  /* of Component, the innermost last */
    guint component_count;
    bool failed;
    bool sketches; /* sketch.h */
} Builder;

typedef struct {
    const char *name;
    const char *const *keys;       /* besides its name, description and execute_on */
    int least_inputs, most_inputs; /* that the value of its own key names */
    void (*build)(Component *component, const GPtrArray *inputs /* of Stream */);
} ComponentKind;

struct Component {
    Builder *builder;
    Frame *frame;
    Arena *arena;
    Problems *problems;
    const ComponentKind *kind;
    const char *name;
    const Node *node;
    const Node *head; /* the member that gives its kind */
    Hint hint;
    enum { UNBUILT, BUILDING, BUILT, BROKEN } state;
    enum { UNSKETCHED, SKETCH_PARTIAL, SKETCH_WHOLE } sketch;
    bool lacks_input; /* a mistake further up has been reported */
    bool is_read;
    GPtrArray *outputs;
    GPtrArray *loads;  /* of Outlet: a target's own, or those inside a reusable mapping */
    Rel *open_extend;  /* made by this component, and still open to more attributes */
    GHashTable *drawn; /* of Expr, by sequence: a row draws once from each, however often it is named */
    void *prepared;    /* the kind's own */
};

extern const ComponentKind kind_aggregate, kind_dataset, kind_deduplicate, kind_distinct, kind_expression, kind_filter,
    kind_flatten, kind_input, kind_jagged, kind_join, kind_lookup, kind_output, kind_pivot, kind_query, kind_reusable,
    kind_set, kind_sort, kind_source, kind_split, kind_subquery_filter, kind_table_function, kind_target, kind_unpivot;

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* flow.c */

/* Builds a whole mapping. The builder is `failed` after any mistake. */
Builder *builder_run(Arena *arena, const Compiler *compiler, const Document *mapping, const Builder *asker,
                     Problems *problems);

/* builder.c */

/* Every ComponentKind. */
GPtrArray *component_kinds(Arena *arena);
/* All that a component of this kind may have, and those of a mapping's file, which end with NULL. */
GPtrArray *component_keys(Arena *arena, const ComponentKind *kind);
extern const char *const mapping_keys[];
/* A component that belongs to no mapping file, to build on behalf of. */
Component *component_detached(Builder *builder, const Node *node);
/* Hands its mistakes to the builder. */
void component_settle(Component *component);
/* Reads a mapping file's components, and builds none. NULL after a mistake that leaves nothing to build. */
Frame *frame_open(Builder *builder, const Document *mapping, Frame *outer, const Node *given_inputs);
/* Builds them all, targets first. False if one is broken. */
bool frame_build(Builder *builder, Frame *frame);
/* The stream that `name` ("component" or "component.output") gives in `frame`; NULL if it is broken, except in a
 * sketch. */
const Stream *component_read(Component *reader, Frame *frame, const Node *name);
void component_output(Component *component, const char *name, const Stream *stream);
bool component_failed(const Component *component);
/* Takes the error, if it is set. */
void component_report(Component *component, GError **error);
/* The value of a key that `map` must have, with at least one item if it is a list or a map; else NULL. */
const Node *require_filled(Component *component, const Node *map, const char *key);
/* The members of such a map. */
const GPtrArray *required_members(Component *component, const Node *map, const char *key);
Hint hint_of(const Node *map, Problems *problems);

/* stream.c: operators */

Rel *rel_new(Component *component, RelKind kind, const GPtrArray *inputs);
Rel *rel_done(Component *component, Rel *rel);
Attribute *new_attribute(Component *component, const char *name, Type type);
/* `count` rows. Each of `attributes` has its values in `arguments`. */
Stream stream_of_values(Component *component, int64_t count, GPtrArray *attributes);
void stream_filter(Component *component, Stream *stream, const Expr *condition);
/* The attribute that holds an expression's value: the one that it reads, if it does no more, or else a new one. */
const Attribute *stream_define(Component *component, Stream *stream, const char *name, const Expr *expr);
/* The same for an expression that only picks among `choices`, and so computes no value of its own. */
const Attribute *stream_define_choice(Component *component, Stream *stream, const char *name, const Expr *expr,
                                      const GPtrArray *choices);
/* An attribute from a template of the technology; with `expands`, one row for each value that it yields. */
const Attribute *stream_define_form(Component *component, Stream *stream, const char *form, GPtrArray *arguments,
                                    Type type, bool expands);
/* Numbers the rows of each partition (of Expr) from 1, by `order` (of EXPR_ORDER) and then by their other values. */
const Attribute *stream_number(Component *component, Stream *stream, const GPtrArray *partition,
                               const GPtrArray *order);
/* Keeps the `nth` row of each partition. */
void stream_keep_nth(Component *component, Stream *stream, const GPtrArray *partition, const GPtrArray *order,
                     int64_t nth);
/* One row for each set of `groups`, with the attributes of `aggregates` (from attribute_defined). No name is left. */
void stream_aggregate(Component *component, Stream *stream, const GPtrArray *groups, GPtrArray *aggregates);
/* Gives `stream` attributes of its own where it shares some with `other`, so that the two can be joined. */
void stream_set_apart(Component *component, Stream *stream, AttributeSet other);
/* Returns the join, for the caller to add to and pass to rel_done(); `left` has it already, and both sides' names. */
Rel *stream_join(Component *component, Stream *left, const Stream *right, JoinType type, const GPtrArray *conditions);

/* scope.c: names */

Entry *entry_new(Component *component, const char *qualifier, const char *name, const Attribute *attribute);
/* As an expression names it, with its qualifier. */
const char *entry_full_name(Arena *arena, const Entry *entry);
/* What is mapped by name: the entries that are neither unasked nor shadowed. */
GPtrArray *stream_visible(Arena *arena, const Stream *stream);
/* Those of them that have this name. */
GPtrArray *stream_named(Arena *arena, const Stream *stream, const char *name);
/* The only one that has this name; NULL if there is none, and a mistake at `place` if there are several. */
const Entry *stream_only(Component *component, const Stream *stream, const char *name, Place place);
/* The names of both, for binding a condition between them. */
Stream stream_beside(Component *component, const Stream *left, const Stream *right);
/* Adds entries, which shadow those of the same name. */
void stream_shadow(Component *component, Stream *stream, const GPtrArray *entries);
/* The entries of a projector: the `attributes` of `map`, or without any, all that is in sight. */
GPtrArray *stream_project(Component *component, Stream *stream, const Node *map);

/* The bound expression for an EXPR_NAME. */
const Expr *stream_resolve(Arena *arena, const Stream *stream, const Expr *name, GError **error);

/* bind.c: expressions */

typedef enum { ALLOW_PLAIN = 0, ALLOW_WINDOW = 1, ALLOW_AGGREGATE = 2, ALLOW_SEQUENCE = 4 } Allowed;
#define ALLOW_ROW (ALLOW_WINDOW | ALLOW_SEQUENCE)

/* The text of `node`, or of its `expression` where it is a map, bound to the names of `stream`. */
const Expr *bind_value(Component *component, const Stream *stream, const Node *node, unsigned allowed);
/* The same for a map that may have other keys, which the caller checks. */
const Expr *bind_member(Component *component, const Stream *stream, const Node *node, unsigned allowed);
/* A text alone, which must be true or false. */
const Expr *bind_condition(Component *component, const Stream *stream, const Node *node, unsigned allowed);
/* A text with commas, or a list, as a list of EXPR_ORDER; or of the bare expressions. */
GPtrArray *bind_order(Component *component, const Stream *stream, const Node *node);
GPtrArray *bind_list(Component *component, const Stream *stream, const Node *node);

/* expr_compose() and expr_cast(), with mistakes reported at `place`, or at the component for COMPOSE. */
const Expr *compose(Component *component, Place place, const char *text, const GPtrArray *parts);
#define COMPOSE(component, text, ...)                                                                                  \
    compose((component), (component)->node->key_place, (text), LIST_OF((component)->arena, __VA_ARGS__))
const Expr *cast_to(Component *component, const Expr *expr, Type type, Place place);
/* True where the condition is false or NULL. */
const Expr *not_true(Component *component, const Expr *condition);
const Expr *integer_literal(Arena *arena, int64_t value);
/* "$first, $first+1, ..." with `separator` for the comma. */
const char *placeholders(Arena *arena, guint first, guint count, const char *separator);
/* The type that the text of `node` names. */
Type read_type(Component *component, const Node *node);
/* The type that holds all of a list of Expr; a mistake at `place`, about `name`, if there is none. */
Type common_type(Component *component, const GPtrArray *exprs, const char *name, Place place);

/* guessed.c: a type that was found from a file's values yields to those that it meets */

typedef enum { MEET_TO_COMPARE, MEET_IN_ONE_ATTRIBUTE } Meeting;

/* A list of bound Expr, with casts where such a type yields. */
GPtrArray *guesses_settled(Component *component, const GPtrArray *values, Meeting meeting);
/* The same for the comparisons and choices of an expression that is yet to be bound. */
const Expr *with_guesses_settled(Arena *arena, const Expr *parsed, const Binder *binder);

/* native.c: SQL that only a server knows */

/* An array, say, goes to a server's own function as an array, and not as the text that stands for it in the flow. */
const Expr *native_argument(Arena *arena, const Expr *argument);
const Expr *with_native_arguments(Arena *arena, const Expr *expr);
/* The servers that may know it, the likeliest first. */
GPtrArray *native_candidates(Component *component, const GPtrArray *inputs /* of Rel */);
/* SQL for `expr` with a NULL of the right type for each attribute. */
const char *native_probe(Arena *arena, const Dialect *dialect, const Expr *expr, GError **error);
/* A query of one row that has a NULL for each of a list of Column. */
const char *native_null_row(Arena *arena, const Dialect *dialect, const GPtrArray *columns);
/* Pins `rel` to the first server that can describe `expr`, and returns that description. NULL for a portable one. */
const Column *native_pin(Component *component, Rel *rel, const Expr *expr);
/* The same for a new attribute of `rel`, which takes the described type. */
void native_describe(Component *component, Rel *rel, Attribute *attribute);
