#include "formats/xml/recorder.h"

#include "formats/xml/escape.h"

enum { XML_MAX_NAMESPACES = 1000 };

typedef enum {
    TO_CHILD,
    TO_ATTRIBUTE,
    TO_NAMESAKE, /* a child with its parent's name and only text: <city><city>Cairo</city></city> is no recursion */
} StepKind;

/* The way from a parent to a child or attribute of some name. */
typedef struct Step {
    const Element *parent;
    const char *local, *space;
    StepKind kind;
    Element *element;
    struct Step *first, *then; /* where the way went on last time: down, and along */
} Step;

typedef struct {
    Step *step;
    Step *latest;        /* its attribute or child that came last */
    Element *last_child; /* NULL until it has one */
    guint sightings;     /* where its own start in Recorder.sightings */
    bool has_text, nil;
} Frame;

/* A kind of child has appeared in an open element; `before` is put back when that one closes. */
typedef struct {
    guint id;
    uint16_t before;
} Sighting;

struct Recorder {
    Arena *arena;
    Shape *shape;
    Spool *events;
    GHashTable *steps;
    Step root;
    Frame frames[XML_MAX_DEPTH + 1]; /* from 1 */
    int depth;
    int64_t line;
    GString *text; /* since the last tag */
    /* A child with its parent's name, until it shows whether it has more than text; else `local` is NULL. */
    XmlName undecided;
    int64_t undecided_line;

    uint16_t *seen_at; /* by element: the depth of the innermost open element in which it has appeared */
    Sighting *sightings;
    guint sighted, room;
};

static guint step_hash(const void *key)
{
    const Step *step = key;
    return (guint)(((uintptr_t)step->parent * 31 + (uintptr_t)step->local) * 31 + (uintptr_t)step->space);
}

static inline gboolean step_equal(const void *a, const void *b)
{
    const Step *one = a, *other = b;
    return one->local == other->local && one->parent == other->parent && one->space == other->space &&
           one->kind == other->kind;
}

static void recorder_clear(void *data)
{
    Recorder *recorder = data;
    g_free(recorder->sightings);
    g_free(recorder->seen_at);
}

Recorder *recorder_new(Arena *arena, Document *document)
{
    Recorder *recorder = arena_own(arena, ARENA_NEW(arena, Recorder), recorder_clear);
    recorder->arena = arena;
    recorder->shape = document->shape;
    recorder->events = &document->events;
    recorder->steps = arena_map(arena, step_hash, step_equal);
    recorder->text = arena_string(arena);
    recorder->seen_at = g_new0(uint16_t, XML_MAX_ELEMENTS);
    return recorder;
}

int recorder_depth(const Recorder *recorder)
{
    return recorder->depth + (recorder->undecided.local != NULL);
}

static bool has_name(const Recorder *recorder, const Element *element, XmlName name)
{
    return shape_same_name(recorder->shape, element->name, name.local) && g_strcmp0(element->space, name.space) == 0;
}

static Element *ancestor_named(const Recorder *recorder, XmlName name)
{
    for (int depth = recorder->depth; depth > 0; depth--) {
        Element *open = recorder->frames[depth].step->element;
        if (!open->declared && has_name(recorder, open, name))
            return open;
    }
    return NULL;
}

/* A child that is new goes behind the one that it follows here, so that a written document keeps their order. */
static Element *discover_child(Recorder *recorder, Frame *frame, XmlName name, StepKind kind, GError **error)
{
    Element *parent = frame->step->element;
    if (parent->closed) {
        fail(error, "the schema allows no <%s> inside <%s>", name.local, parent->name);
        error_hint(error, "correct the document, or name the schema that it follows in `schema_file`");
        return NULL;
    }
    Element *child = kind == TO_CHILD ? ancestor_named(recorder, name) : NULL;
    if (child)
        shape_link(parent, child);
    else if (!(child = shape_add(recorder->shape, parent, name.local, name.space, false, error)))
        return NULL;
    guint place = 0;
    bool follows = g_ptr_array_find(parent->children, frame->last_child, &place);
    g_ptr_array_remove(parent->children, child);
    g_ptr_array_insert(parent->children, (int)MIN(place + follows, parent->children->len), child);
    return child;
}

/* What the document shows of a name counts for more than what a schema says. */
static void take_name(Recorder *recorder, Element *element, XmlName name)
{
    element->occurs = true;
    if (g_strcmp0(element->space, name.space) != 0)
        element->space = arena_strdup(recorder->shape->arena, name.space);
    if (!element->prefix)
        element->prefix = arena_strdup(recorder->shape->arena, name.prefix);
}

static Step *new_step(Recorder *recorder, Frame *frame, Step step, XmlName name, GError **error)
{
    Element *parent = frame->step->element;
    bool is_attribute = step.kind == TO_ATTRIBUTE;
    if (step.kind == TO_NAMESAKE)
        step.element = shape_namesake(recorder->shape, parent);
    else if (!is_attribute && !parent->declared && has_name(recorder, parent, name))
        step.element = list_has(parent->children, parent) ? parent : NULL;
    else
        step.element =
            shape_find(recorder->shape, is_attribute ? parent->attributes : parent->children, name.local, name.space);
    if (!step.element)
        step.element = is_attribute ? shape_add(recorder->shape, parent, name.local, name.space, true, error)
                                    : discover_child(recorder, frame, name, step.kind, error);
    if (!step.element)
        return NULL;
    take_name(recorder, step.element, name);
    Step *kept = ARENA_COPY(recorder->arena, Step, &step);
    g_hash_table_add(recorder->steps, kept);
    return kept;
}

/* Most records have the names of the one before them, in the same order. */
static inline Step *take_step(Recorder *recorder, Frame *frame, XmlName name, StepKind kind, GError **error)
{
    Step wanted = {.parent = frame->step->element, .local = name.local, .space = name.space, .kind = kind};
    Step **guess = frame->latest ? &frame->latest->then : &frame->step->first;
    if (!*guess || !step_equal(*guess, &wanted)) {
        Step *known = g_hash_table_lookup(recorder->steps, &wanted);
        *guess = known ? known : new_step(recorder, frame, wanted, name, error);
    }
    return frame->latest = *guess;
}

/* False if the open element has had one of these before. */
static inline bool sight(Recorder *recorder, const Element *element)
{
    uint16_t *seen_at = &recorder->seen_at[element->id];
    if (*seen_at == recorder->depth)
        return false;
    if (recorder->sighted == recorder->room) {
        recorder->room = 2 * recorder->room + 64;
        recorder->sightings = g_renew(Sighting, recorder->sightings, recorder->room);
    }
    recorder->sightings[recorder->sighted++] = (Sighting){element->id, *seen_at};
    *seen_at = (uint16_t)recorder->depth;
    return true;
}

static bool note_repeat(Frame *frame, Element *child, GError **error)
{
    Element *parent = frame->step->element;
    if (child->declared && !child->repeats && parent->closed)
        return fail(error, "the schema allows only one <%s> inside <%s>", child->name, parent->name);
    child->repeats = true;
    parent->alternates |= frame->last_child != child;
    return true;
}

/* Takes the text since the last tag. Beside child elements, white space that only lays them out is dropped. */
static inline Text take_text(Recorder *recorder, Frame *frame, bool beside_children)
{
    Text text = {recorder->text->str, recorder->text->len};
    Element *element = frame->step->element;
    recorder->text->len = 0;
    frame->has_text |= escape_trimmed(text).length > 0;
    element->has_text |= frame->has_text;
    element->mixed |= frame->has_text && beside_children;
    if (beside_children && !frame->has_text && text.length && memchr(text.data, '\n', text.length))
        text.length = 0;
    return text;
}

static inline void push(Recorder *recorder, Step *step, int64_t line)
{
    recorder->frames[++recorder->depth] = (Frame){.step = step, .sightings = recorder->sighted};
    spool_put_number(recorder->events, step->element->id << EVENT_BITS | EVENT_OPEN);
    spool_put_number(recorder->events, (uint64_t)MAX(line - recorder->line, 0));
    recorder->line = MAX(line, recorder->line);
}

static bool open_child(Recorder *recorder, XmlName name, StepKind kind, int64_t line, GError **error)
{
    Frame *frame = &recorder->frames[recorder->depth];
    if (recorder->depth == XML_MAX_DEPTH)
        return fail(error, "elements are nested deeper than the limit of %d", XML_MAX_DEPTH);
    Step *step = take_step(recorder, frame, name, kind, error);
    if (!step || (!sight(recorder, step->element) && !note_repeat(frame, step->element, error)))
        return false;
    frame->last_child = step->element;
    push(recorder, step, line);
    return true;
}

static inline bool decide(Recorder *recorder, StepKind kind, GError **error)
{
    if (!recorder->undecided.local)
        return true;
    XmlName name = recorder->undecided;
    recorder->undecided.local = NULL;
    return open_child(recorder, name, kind, recorder->undecided_line, error);
}

static bool open_root(Recorder *recorder, XmlName name, int64_t line, GError **error)
{
    Shape *shape = recorder->shape;
    if (!shape->root && !shape_add(shape, NULL, name.local, name.space, false, error))
        return false;
    take_name(recorder, shape->root, name);
    recorder->root.element = shape->root;
    recorder->root.local = name.local;
    push(recorder, &recorder->root, line);
    return true;
}

bool recorder_open(Recorder *recorder, XmlName name, int64_t line, GError **error)
{
    if (!recorder->depth)
        return open_root(recorder, name, line, error);
    if (!decide(recorder, TO_CHILD, error))
        return false;
    Frame *frame = &recorder->frames[recorder->depth];
    Text text = take_text(recorder, frame, true);
    if (text.length) {
        spool_put_number(recorder->events, EVENT_TEXT);
        spool_put_text(recorder->events, text);
    }
    const Element *parent = frame->step->element;
    if (name.local != frame->step->local || parent->declared || !has_name(recorder, parent, name))
        return open_child(recorder, name, TO_CHILD, line, error);
    recorder->undecided = name;
    recorder->undecided_line = line;
    return true;
}

bool recorder_attribute(Recorder *recorder, XmlName name, Text value, GError **error)
{
    if (!decide(recorder, TO_CHILD, error))
        return false;

    Frame *frame = &recorder->frames[recorder->depth];
    if (name.space && g_str_equal(name.local, "nil") && g_str_equal(name.space, XML_INSTANCE_SPACE)) {
        frame->nil = value.length && (value.data[0] == 't' || value.data[0] == '1');
        return true;
    }
    Step *step = take_step(recorder, frame, name, TO_ATTRIBUTE, error);
    if (!step)
        return false;
    if (!sight(recorder, step->element))
        return fail(error, "two attributes are named %s, in different letter case; set `case_sensitive`", name.local);
    spool_put_number(recorder->events, step->element->id << EVENT_BITS | EVENT_ATTRIBUTE);
    spool_put_text(recorder->events, value);
    return true;
}

bool recorder_text(Recorder *recorder, Text text, GError **error)
{
    if (recorder->depth)
        g_string_append_len(recorder->text, text.data, (gssize)text.length);
    return recorder->text->len <= XML_MAX_TEXT ||
           fail(error, "a text is longer than the limit of %d MiB", XML_MAX_TEXT >> 20);
}

bool recorder_close(Recorder *recorder, GError **error)
{
    if (!decide(recorder, TO_NAMESAKE, error))
        return false;

    Frame *frame = &recorder->frames[recorder->depth--];
    Text text = take_text(recorder, frame, frame->last_child);
    bool nil = frame->nil && !frame->has_text;
    spool_put_number(recorder->events, nil ? EVENT_CLOSE_NIL : EVENT_CLOSE);
    if (!nil)
        spool_put_text(recorder->events, text);
    while (recorder->sighted > frame->sightings) {
        Sighting sighting = recorder->sightings[--recorder->sighted];
        recorder->seen_at[sighting.id] = sighting.before;
    }
    return true;
}

bool recorder_key(Recorder *recorder, int64_t key, GError **error)
{
    if (!decide(recorder, TO_CHILD, error))
        return false;
    spool_put_number(recorder->events, EVENT_KEY);
    spool_put_number(recorder->events, (uint64_t)key);
    return true;
}

void recorder_namespace(Recorder *recorder, const char *prefix, const char *space)
{
    Shape *shape = recorder->shape;
    if (!prefix || !space || shape->namespaces->len == XML_MAX_NAMESPACES)
        return;
    EACH(const Namespace, known, shape->namespaces)
        if (g_str_equal(known->prefix, prefix))
            return;
    Namespace added = {arena_strdup(shape->arena, prefix), arena_strdup(shape->arena, space)};
    list_add(shape->namespaces, ARENA_COPY(shape->arena, Namespace, &added));
}
