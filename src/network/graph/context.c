#include "network/graph/context.h"

#include <string.h>

struct connection {
    const void *tracker;
    struct saved saved;
    binding tuple[TUPLE_FIELDS]; /* as the request left the tracker */
    uint32_t next;
};

struct slot {
    const struct value *value;
    uint32_t variable, next;
};

void contexts_start(struct contexts *contexts, struct compiler *compiler)
{
    *contexts = (struct contexts){compiler, INTERNER(struct context), INTERNER(u128),
                                  INTERNER(struct connection), INTERNER(struct slot)};
}

void contexts_clear(struct contexts *contexts)
{
    interner_clear(&contexts->all);
    interner_clear(&contexts->addresses);
    interner_clear(&contexts->connections);
    interner_clear(&contexts->slots);
}

static enum field mirror(enum field field)
{
    static const enum field others[TUPLE_FIELDS] = {FIELD_IP_SRC, FIELD_IP_DST, FIELD_PROTOCOL,
                                                    FIELD_SRC_PORT, FIELD_DST_PORT};
    return (int)field < TUPLE_FIELDS ? others[field] : field;
}

static bool is_variable(binding bound)
{
    return bound < VARIABLE_COUNT;
}

static u128 constant_of(const struct contexts *contexts, enum field field, binding bound)
{
    bound -= VARIABLE_COUNT;
    return field_is_address(field) ? *(const u128 *)interned(&contexts->addresses, bound) : bound;
}

void context_set(struct contexts *contexts, struct context *context, enum field field, u128 value)
{
    context->fields[field] =
        VARIABLE_COUNT +
        (field_is_address(field) ? intern(&contexts->addresses, &value) : (binding)value);
}

struct context context_new(enum family family, const void *src_owner, const void *dst_owner,
                           bool tracking)
{
    struct context context = {
        .family = (uint8_t)family, .entered = (uint8_t)family, .tracking = tracking};
    context.owners[FIELD_IP_SRC] = src_owner;
    context.owners[FIELD_IP_DST] = dst_owner;
    for (enum field field = 0; field < FIELD_STATE; field++)
        context.fields[field] = field_variable(field);
    context.fields[FIELD_STATE] = VARIABLE_COUNT;
    return context;
}

void context_turn(struct context *context)
{
    struct context request = *context;
    for (enum field field = 0; (int)field < TUPLE_FIELDS; field++)
        context->fields[field] = request.fields[mirror(field)];
    for (enum field field = 0; field_is_address(field); field++)
        context->owners[field] = request.owners[mirror(field)];
    context->reply = true;
    context->tracking = false;
    context->saved = (struct saved){0};
}

static struct connection connection_at(const struct contexts *contexts, uint32_t list)
{
    return *(const struct connection *)interned(&contexts->connections, list - 1);
}

/* Sorted by tracker, so that paths which cross the same trackers in another order merge. One
 * tracker's connections stay oldest first, and the first of a kind wins. */
static uint32_t with_connection(struct contexts *contexts, uint32_t list, struct connection added)
{
    struct connection head = list ? connection_at(contexts, list) : added;
    if (!list || (uintptr_t)head.tracker < (uintptr_t)added.tracker) {
        added.next = list;
        return intern(&contexts->connections, &added) + 1;
    }
    if (head.tracker == added.tracker && memcmp(head.tuple, added.tuple, sizeof head.tuple) == 0)
        return list;
    head.next = with_connection(contexts, head.next, added);
    return intern(&contexts->connections, &head) + 1;
}

static void remember(struct contexts *contexts, struct context *context,
                     const struct action *action)
{
    if (!context->tracking)
        return;
    struct connection connection = {action->owner, context->saved};
    connection.saved.owed |= action->undone;
    memcpy(connection.tuple, context->fields, sizeof connection.tuple);
    context->connections = with_connection(contexts, context->connections, connection);
    context->saved = (struct saved){0};
}

static bool merges(const struct context *context, const struct action *action)
{
    return action->one_of_many && (context->loose || !context->tracking) && !context->reply;
}

/* Returns the variable that holds the choice of this value, or 0 if none is left. */
static unsigned slot_for(struct contexts *contexts, struct context *context,
                         const struct action *action, struct picks *picks)
{
    unsigned variable = FIRST_SLOT;
    for (uint32_t list = context->slots; list; variable++) {
        const struct slot *slot = interned(&contexts->slots, list - 1);
        if (slot->value == action->value)
            return slot->variable;
        list = slot->next;
    }
    if (variable == VARIABLE_COUNT)
        return 0;
    context->slots =
        intern(&contexts->slots, &(struct slot){merges(context, action) ? NULL : action->value,
                                                variable, context->slots}) +
        1;
    struct packet_space *space = contexts->compiler->space;
    packet_set values =
        packets_restrict(space, packets_of_value(space, action->field, variable, action->value),
                         VARIABLE_FAMILY, 1, context->family == FAMILY_V6);
    if (action->kind == ACTION_SET) {
        picks->chosen |= 1U << variable;
        picks->chosen_values = packets_and(space, picks->chosen_values, values);
    } else {
        picks->unassigned |= 1U << variable;
        picks->unassigned_values = packets_and(space, picks->unassigned_values, values);
        picks->doubt =
            action->doubt ? action->doubt : "it depends on an address that is not assigned yet";
    }
    return variable;
}

static bool has_family(const struct value *value, enum family family)
{
    for (uint32_t i = 0; value->kind == VALUE_ANY_OF && i < value->count; i++)
        if (has_family(&value->items[i], family))
            return true;
    return value->kind == VALUE_NOT || value->family == family;
}

static bool rewrite(struct contexts *contexts, struct context *context, const struct action *action,
                    struct picks *picks)
{
    enum field field = action->field;
    /* Nothing ever undoes NAT that is done to a reply. */
    context->saved.owed |= action->undone && context->reply;
    if (action->undone && context->tracking && !context->saved.fields[field]) {
        context->saved.owed = true;
        context->saved.fields[field] = context->fields[field];
        if (field_is_address(field))
            context->saved.owners[field] = context->owners[field];
    }
    if (field_is_address(field))
        context->owners[field] = action->owner;
    if (value_is_single(action->value) && !merges(context, action))
        context_set(contexts, context, field, action->value->low);
    else
        context->fields[field] = slot_for(contexts, context, action, picks);
    return context->fields[field];
}

static uint32_t without_values(struct contexts *contexts, uint32_t slots)
{
    if (!slots)
        return 0;
    struct slot slot = *(const struct slot *)interned(&contexts->slots, slots - 1);
    slot = (struct slot){NULL, slot.variable, without_values(contexts, slot.next)};
    return intern(&contexts->slots, &slot) + 1;
}

/* With no connection left to undo, what a loose search's packets once were no longer matters. */
static void forget_past(struct contexts *contexts, struct context *context, struct picks *picks)
{
    context->slots = without_values(contexts, context->slots);
    picks->forgotten = ~(1U << VARIABLE_FAMILY);
    for (enum field field = 0; field < FIELD_COUNT; field++)
        if (is_variable(context->fields[field]))
            picks->forgotten &= ~(1U << context->fields[field]);
}

static void blur(struct contexts *contexts, struct context *context, const struct action *action,
                 struct picks *picks)
{
    if (!context->loose || context->reply)
        return;
    context->connections = 0;
    context->saved = (struct saved){0};
    context->owners[action->field] = action->owner;
    forget_past(contexts, context, picks);
}

static void switch_family(struct context *context)
{
    if (context->tracking && !context->saved.family)
        context->saved.family = context->family;
    context->family = context->family == FAMILY_V4 ? FAMILY_V6 : FAMILY_V4;
}

bool context_act(struct contexts *contexts, struct context *context, const struct move *move,
                 struct picks *picks)
{
    bool foreign = false; /* then the port that goes with the address stays too */
    if (context->loose && context->reply && context->slots && !context->connections)
        forget_past(contexts, context, picks);
    VEC_EACH (action, &move->actions) {
        if (action->kind == ACTION_REMEMBER) {
            remember(contexts, context, action);
        } else if (action->kind == ACTION_BLUR) {
            blur(contexts, context, action, picks);
        } else if (action->kind == ACTION_OWN) {
            context->owners[action->field] = action->owner;
        } else {
            bool address = field_is_address(action->field);
            if (action->translates && !has_family(action->value, context->family))
                switch_family(context);
            foreign =
                address ? !has_family(action->value, context->family) : foreign && action->undone;
            if (!foreign && !rewrite(contexts, context, action, picks))
                return false;
        }
    }
    return true;
}

/* The values that a slot may take, on another variable. */
static packet_set slot_values(struct contexts *contexts, const struct context *context,
                              enum field field, unsigned slot, unsigned variable)
{
    const struct slot *cell = interned(&contexts->slots, context->slots - 1);
    while (cell->variable != slot)
        cell = interned(&contexts->slots, cell->next - 1);
    return packets_restrict(
        contexts->compiler->space,
        packets_of_value(contexts->compiler->space, field, variable, cell->value), VARIABLE_FAMILY,
        1, context->family == FAMILY_V6);
}

/* The packets for which the two are equal. Two different variables can be equal only by chance;
 * saying when would take a node for every value, so this sets `*by_chance` instead. */
static packet_set bindings_agree(struct contexts *contexts, const struct context *context,
                                 enum field field, binding a, binding b, bool *by_chance)
{
    struct packet_space *space = contexts->compiler->space;
    if (a > b)
        return bindings_agree(contexts, context, field, b, a, by_chance);
    if (a == b || !is_variable(a))
        return a == b ? ALL_PACKETS : NO_PACKETS;
    if (!is_variable(b)) {
        u128 constant = constant_of(contexts, field, b);
        return packets_in_intervals(space, a, field_bytes(field, context->family),
                                    &(struct interval){constant, constant}, 1, ALL_PACKETS);
    }
    /* A field never holds the other side's variable, so the later one is a slot. */
    *by_chance = true;
    packet_set possible = slot_values(contexts, context, field, b, a);
    if (a >= FIRST_SLOT)
        possible = packets_and(space, possible, slot_values(contexts, context, field, a, b));
    return possible;
}

classifier context_recognise(struct contexts *contexts, const struct context *context,
                             const void *tracker, uint32_t after)
{
    struct packet_space *space = contexts->compiler->space;
    classifier sure = UNCLASSIFIED, doubted = UNCLASSIFIED;
    for (uint32_t list = context->reply ? context->connections : 0, nth = 1; list; nth++) {
        struct connection connection = connection_at(contexts, list);
        packet_set same = connection.tracker == tracker ? ALL_PACKETS : NO_PACKETS;
        bool by_chance = false;
        for (enum field field = 0; (int)field < TUPLE_FIELDS && same; field++)
            same = packets_and(space, same,
                               bindings_agree(contexts, context, field, context->fields[field],
                                              connection.tuple[mirror(field)], &by_chance));
        if (!by_chance)
            sure =
                classifier_first(space, sure, classifier_of_set(space, same, class_of_exit(nth)));
        else if (nth >= after + 1)
            doubted = classifier_first(space, doubted,
                                       classifier_of_set(space, same, class_of_doubt(nth)));
        list = connection.next;
    }
    return classifier_first(space, sure, doubted);
}

/* Notes that the reply has come back for the Nth connection, or forgets that connection. */
static uint32_t with_recalled(struct contexts *contexts, uint32_t list, uint32_t nth, bool forgets)
{
    struct connection head = connection_at(contexts, list);
    if (nth > 1)
        head.next = with_recalled(contexts, head.next, nth - 1, forgets);
    else if (forgets)
        return head.next;
    else
        head.saved.owed = false;
    return intern(&contexts->connections, &head) + 1;
}

void context_recall(struct contexts *contexts, struct context *context, uint32_t nth)
{
    struct connection connection = connection_at(contexts, context->connections);
    for (uint32_t i = 1; i < nth; i++)
        connection = connection_at(contexts, connection.next);
    if (connection.saved.owed)
        context->connections = with_recalled(contexts, context->connections, nth, context->loose);
    if (connection.saved.family)
        context->family = (uint8_t)connection.saved.family;
    for (enum field field = 0; (int)field < TUPLE_FIELDS; field++) {
        if (!connection.saved.fields[field])
            continue;
        context->fields[mirror(field)] = connection.saved.fields[field];
        if (field_is_address(field))
            context->owners[mirror(field)] = connection.saved.owners[field];
    }
}

bool context_is_translated(const struct contexts *contexts, const struct context *context)
{
    for (uint32_t list = context->connections; list;) {
        struct connection connection = connection_at(contexts, list);
        if (connection.saved.owed)
            return true;
        list = connection.next;
    }
    return context->saved.owed;
}

/* A constant's field borrows the variable that it started with, which nothing else now holds. */
static void find_variables(const struct context *context, uint8_t variables[FIELD_COUNT])
{
    for (enum field field = 0; field < FIELD_COUNT; field++)
        variables[field] = (uint8_t)(is_variable(context->fields[field])
                                         ? context->fields[field]
                                         : field_variable(context->reply ? mirror(field) : field));
}

classifier context_classifier(struct contexts *contexts, const struct context *context,
                              struct table_view view)
{
    find_variables(context, view.variables);
    classifier result = compiler_classifier(contexts->compiler, view);
    if (context->family != context->entered)
        result = classifier_restrict(contexts->compiler->space, result, VARIABLE_FAMILY, 1,
                                     context->family == FAMILY_V6);
    for (enum field field = 0; field < FIELD_COUNT; field++)
        if (!is_variable(context->fields[field]))
            result = classifier_restrict(contexts->compiler->space, result, view.variables[field],
                                         field_bytes(field, context->family),
                                         constant_of(contexts, field, context->fields[field]));
    return result;
}

packet_set context_match(struct contexts *contexts, const struct context *context,
                         struct match match)
{
    struct packet_space *space = contexts->compiler->space;
    packet_set set = ALL_PACKETS;
    for (const struct term *term = match.terms; match.count--; term++) {
        binding bound = context->fields[term->field];
        if (is_variable(bound))
            set = packets_and(space, set, packets_of_value(space, term->field, bound, term->value));
        else if (!value_contains(term->value, context->family,
                                 constant_of(contexts, term->field, bound)))
            return NO_PACKETS;
    }
    return context->family == context->entered
               ? set
               : packets_restrict(space, set, VARIABLE_FAMILY, 1, context->family == FAMILY_V6);
}

struct header context_header(const struct contexts *contexts, const struct context *context,
                             const struct assignment *assignment)
{
    struct header header = {context->family};
    for (enum field field = 0; field < FIELD_COUNT; field++) {
        binding bound = context->fields[field];
        header.fields[field] = is_variable(bound)
                                   ? assignment_value(assignment, context->family, field, bound)
                                   : constant_of(contexts, field, bound);
    }
    return header;
}

const struct value *context_values(struct contexts *contexts, const struct context *context,
                                   enum field field, packet_set packets, struct arena *arena)
{
    binding bound = context->fields[field];
    if (context->family != context->entered)
        packets = packets_exists(contexts->compiler->space, packets, 1U << VARIABLE_FAMILY);
    if (is_variable(bound))
        return packets_values(contexts->compiler->space, packets, context->family, field, bound,
                              arena);
    u128 constant = constant_of(contexts, field, bound);
    return value_keep(
        arena, (struct value){.low = constant,
                              .high = constant,
                              .family = field_is_address(field) ? (uint8_t)context->family : 0});
}
