#include "model/aiger/aiger.h"

#include <glib.h>
#include <string.h>

/* The sections, in the order of the header's counts. The letters name them in the symbol table. */
enum section { INPUTS, LATCHES, OUTPUTS, GATES, BAD, CONSTRAINTS, JUSTICE, FAIRNESS, SECTIONS };
static const char letters[] = "ilo bcjf";

/* A binary file does not list its inputs, so a few bytes could ask for gigabytes. */
enum { MAX_INPUTS = 1 << 22 };

/* One line of a section: an input or a latch that it defines, or a literal that it uses. */
struct entry {
    uint32_t literal, next, init;
    span at;
    const char *name;
};

struct definition {
    enum { UNDEFINED, WAITING, OPEN, BUILT } state;
    uint32_t left, right;
    aig_lit built;
    span at;
};

struct reader {
    struct model *model;
    struct diags *diags;
    struct budget *budget;
    const char *at, *end;
    bool binary;
    uint32_t max_variable, counts[SECTIONS];
    VEC(struct entry) entries[SECTIONS], justice_literals;
    struct definition *definitions; /* by the file's variable */
    u32_vec stack;
};

static span here(const struct reader *reader)
{
    return source_span(reader->model->source, (size_t)(reader->at - reader->model->source->text));
}

static bool expected(struct reader *reader, const char *what)
{
    if (reader->at >= reader->end)
        return diag_error(reader->diags, here(reader), "the file is cut short: expected %s", what);
    return diag_error(reader->diags, here(reader), "expected %s", what);
}

static bool has_number(struct reader *reader)
{
    reader->at += strspn(reader->at, " \t");
    return g_ascii_isdigit(*reader->at);
}

static bool read_number(struct reader *reader, const char *what, uint32_t max, uint32_t *out)
{
    if (!has_number(reader))
        return expected(reader, what);
    span at = here(reader);
    uint64_t value = 0;
    while (g_ascii_isdigit(*reader->at) && value <= max)
        value = value * 10 + (uint64_t)(*reader->at++ - '0');
    *out = (uint32_t)value;
    return value <= max || diag_error(reader->diags, at, "%s may be at most %u", what, max);
}

/* A number cut short is still a number, so one that could go on must not end the file. */
static bool read_literal(struct reader *reader, uint32_t *out)
{
    uint32_t max = 2 * reader->max_variable + 1;
    return read_number(reader, "a literal", max, out) &&
           (reader->at < reader->end || !*out || *out * 10 > max ||
            expected(reader, "the end of the line"));
}

static bool end_line(struct reader *reader)
{
    reader->at += strspn(reader->at, " \t");
    if (*reader->at == '\r' && reader->binary)
        return diag_error(reader->diags, here(reader),
                          "this binary file was damaged by a conversion of line endings");
    if (*reader->at != '\n' && *reader->at != '\r')
        return (reader->at == reader->end && !reader->binary) ||
               expected(reader, "the end of the line");
    reader->at += reader->binary ? 1 : strspn(reader->at, " \t\r\n");
    return true;
}

static bool read_header(struct reader *reader)
{
    reader->at += strspn(reader->at, " \t\r\n\v\f");
    span at = here(reader);
    reader->binary = reader->at[1] == 'i';
    reader->at += strlen("aig");
    uint32_t *counts = reader->counts;
    if (!read_number(reader, "the number of variables", MODEL_MAX_NODES - 1, &reader->max_variable))
        return false;
    for (int i = 0; i < SECTIONS && (i < BAD || has_number(reader)); i++)
        if (!read_number(reader, "a count", MODEL_MAX_NODES - 1, &counts[i]))
            return false;
    if (counts[INPUTS] > MAX_INPUTS)
        return diag_error(reader->diags, at, "a circuit may have at most 2^22 inputs");
    uint32_t defined = counts[INPUTS] + counts[LATCHES] + counts[GATES];
    if (reader->binary ? defined != reader->max_variable : defined > reader->max_variable)
        return diag_error(reader->diags, at,
                          "the header has %u variables, but %u inputs, latches and gates",
                          reader->max_variable, defined);
    reader->definitions = g_new0(struct definition, reader->max_variable + 1);
    reader->definitions[0].state = BUILT;
    return end_line(reader);
}

static bool define(struct reader *reader, uint32_t literal, struct definition definition)
{
    if (literal < 2 || literal & 1)
        return diag_error(reader->diags, definition.at,
                          "literal %u cannot be defined: it is constant or negated", literal);
    if (reader->definitions[literal >> 1].state != UNDEFINED)
        return diag_error(reader->diags, definition.at, "literal %u is defined twice", literal);
    reader->definitions[literal >> 1] = definition;
    return literal % 1024 ||
           model_may_grow(reader->model, reader->diags, reader->budget, definition.at);
}

static bool read_leaf(struct reader *reader, enum section section, uint32_t number)
{
    struct circuit *circuit = &reader->model->circuit;
    struct entry entry = {2 * number, .at = here(reader)};
    if (!reader->binary && !read_literal(reader, &entry.literal))
        return false;
    if (section == LATCHES && (!read_literal(reader, &entry.next) ||
                               (has_number(reader) && !read_literal(reader, &entry.init))))
        return false;
    if (section == LATCHES && reader->at == reader->end)
        return expected(reader, "the end of the line");
    if (entry.init > 1 && entry.init != entry.literal)
        return diag_error(reader->diags, entry.at, "a latch starts as 0, 1 or its own literal");
    aig_lit built =
        section == LATCHES ? circuit_add_latch(circuit, entry.init) : circuit_add_input(circuit);
    vec_push(NULL, &reader->entries[section], entry);
    return define(reader, entry.literal, (struct definition){BUILT, .built = built, entry.at}) &&
           ((reader->binary && section == INPUTS) || end_line(reader));
}

static bool read_uses(struct reader *reader, enum section section)
{
    for (uint32_t i = 0; i < reader->counts[section]; i++) {
        struct entry entry = {.at = here(reader)};
        if (!(section == JUSTICE ? read_number(reader, "a count", MODEL_MAX_NODES, &entry.next)
                                 : read_literal(reader, &entry.literal)) ||
            !end_line(reader))
            return false;
        vec_push(NULL, &reader->entries[section], entry);
    }
    return true;
}

static bool read_justice(struct reader *reader)
{
    if (!read_uses(reader, JUSTICE))
        return false;
    VEC_EACH (property, &reader->entries[JUSTICE])
        for (uint32_t i = 0; i < property->next; i++) {
            struct entry entry = {.at = here(reader)};
            if (!read_literal(reader, &entry.literal) || !end_line(reader))
                return false;
            vec_push(NULL, &reader->justice_literals, entry);
        }
    return true;
}

/* A binary gate gives each operand as its distance below the one before, seven bits a byte. */
static bool read_delta(struct reader *reader, uint32_t from, uint32_t *out)
{
    uint64_t delta = 0;
    for (int shift = 0; shift < 35; shift += 7) {
        if (reader->at == reader->end)
            return expected(reader, "more gates");
        unsigned char byte = (unsigned char)*reader->at++;
        delta |= (uint64_t)(byte & 0x7f) << shift;
        *out = from - (uint32_t)delta;
        if (byte < 0x80 && delta <= from)
            return true;
        if (byte < 0x80)
            break;
    }
    return diag_error(reader->diags, here(reader), "damaged gate: an operand is out of range");
}

static bool read_gate(struct reader *reader, uint32_t number)
{
    struct definition gate = {WAITING, .at = here(reader)};
    uint32_t literal = 2 * number;
    if (reader->binary)
        return read_delta(reader, literal, &gate.left) &&
               read_delta(reader, gate.left, &gate.right) && define(reader, literal, gate);
    return read_literal(reader, &literal) && read_literal(reader, &gate.left) &&
           read_literal(reader, &gate.right) && end_line(reader) && define(reader, literal, gate);
}

static bool read_symbols(struct reader *reader)
{
    while ((reader->at += strspn(reader->at, " \t\r\n")) < reader->end) {
        const char *letter = *reader->at ? strchr(letters, *reader->at) : NULL;
        if (*reader->at == 'c' && !g_ascii_isdigit(reader->at[1]))
            return true;
        if (!letter || !reader->counts[letter - letters])
            return expected(reader, "a symbol or a comment; are the header's counts right?");
        uint32_t position;
        reader->at++;
        if (!read_number(reader, "a position", reader->counts[letter - letters] - 1, &position))
            return false;
        size_t length = strcspn(reader->at, "\r\n");
        char *name = g_strstrip(arena_strndup(reader->model->arena, reader->at, length));
        reader->entries[letter - letters].items[position].name = *name ? name : NULL;
        reader->at += length;
        if (!end_line(reader))
            return false;
    }
    return true;
}

static bool read_sections(struct reader *reader)
{
    uint32_t number = 1;
    for (enum section section = INPUTS; section <= LATCHES; section++)
        for (uint32_t i = 0; i < reader->counts[section]; i++)
            if (!read_leaf(reader, section, number++))
                return false;
    if (!read_uses(reader, OUTPUTS) || !read_uses(reader, BAD) || !read_uses(reader, CONSTRAINTS) ||
        !read_justice(reader) || !read_uses(reader, FAIRNESS))
        return false;
    for (uint32_t i = 0; i < reader->counts[GATES]; i++)
        if (!read_gate(reader, number++))
            return false;
    return read_symbols(reader);
}

static aig_lit built(const struct reader *reader, uint32_t literal)
{
    return reader->definitions[literal >> 1].built ^ (literal & 1);
}

static bool demand(struct reader *reader, uint32_t literal, span at)
{
    switch (reader->definitions[literal >> 1].state) {
    case UNDEFINED:
        return diag_error(reader->diags, at, "literal %u is not defined", literal);
    case OPEN:
        return diag_error(reader->diags, at, "gate %u depends on itself", literal & ~1U);
    case WAITING:
        vec_push(NULL, &reader->stack, literal >> 1);
        return true;
    default:
        return true;
    }
}

/* ASCII files may list gates in any order. */
static bool build(struct reader *reader, uint32_t literal, span at)
{
    if (!demand(reader, literal, at))
        return false;
    while (reader->stack.count) {
        struct definition *gate = &reader->definitions[vec_last(&reader->stack)];
        if (gate->state == WAITING) {
            gate->state = OPEN;
            if (!demand(reader, gate->left, gate->at) || !demand(reader, gate->right, gate->at))
                return false;
            continue;
        }
        gate->built = aig_and(reader->model->circuit.aig, built(reader, gate->left),
                              built(reader, gate->right));
        gate->state = BUILT;
        reader->stack.count--;
    }
    return true;
}

static bool build_all(struct reader *reader)
{
    for (uint32_t variable = 1; variable <= reader->max_variable; variable++)
        if (reader->definitions[variable].state == WAITING && !build(reader, 2 * variable, NO_SPAN))
            return false;
    for (enum section section = LATCHES; section < SECTIONS; section++)
        VEC_EACH (entry, &reader->entries[section])
            if (!build(reader, section == LATCHES ? entry->next : entry->literal, entry->at))
                return false;
    VEC_EACH (entry, &reader->justice_literals)
        if (!build(reader, entry->literal, entry->at))
            return false;
    return true;
}

static void add_variables(struct reader *reader, enum section section)
{
    struct model *model = reader->model;
    for (uint32_t i = 0; i < reader->counts[section]; i++) {
        struct entry entry = reader->entries[section].items[i];
        struct variable variable = {
            entry.name ? entry.name : arena_printf(model->arena, "%c%u", letters[section], i),
            entry.at,
            section == LATCHES ? ROLE_STATE : ROLE_INPUT,
            TYPE_BIT,
            bv_from_bit(model->circuit.aig, built(reader, entry.literal)),
            .position = i};
        vec_push(model->arena, &model->variables, variable);
        if (section == LATCHES)
            model->circuit.latches.items[i].next = built(reader, entry.next);
    }
}

static void add_spec(struct model *model, struct spec spec, struct entry entry, char letter,
                     uint32_t position)
{
    spec.witness_name = arena_printf(model->arena, "%c%u", letter, position);
    spec.id = entry.name ? entry.name : spec.witness_name;
    spec.at = entry.at;
    vec_push(model->arena, &model->specs, spec);
}

static void add_specs(struct reader *reader)
{
    struct model *model = reader->model;
    /* Before version 1.9, outputs stood for bad states. */
    enum section bad = reader->counts[BAD] || reader->counts[JUSTICE] ? BAD : OUTPUTS;
    for (uint32_t i = 0; i < reader->counts[bad]; i++) {
        struct entry entry = reader->entries[bad].items[i];
        struct spec spec = {.formula = formula_atom(model, aig_not(built(reader, entry.literal)))};
        add_spec(model, spec, entry, 'b', i);
    }
    for (uint32_t i = 0, used = 0; i < reader->counts[JUSTICE]; i++) {
        struct entry entry = reader->entries[JUSTICE].items[i];
        u32_vec literals = {0};
        while (literals.count < entry.next)
            vec_push(model->arena, &literals,
                     built(reader, reader->justice_literals.items[used++].literal));
        add_spec(model, model_justice_spec(model, &literals), entry, 'j', i);
    }
    VEC_EACH (entry, &reader->entries[CONSTRAINTS])
        vec_push(model->circuit.aig->arena, &model->circuit.constraints,
                 built(reader, entry->literal));
    model->assumption_count = reader->counts[CONSTRAINTS];
    VEC_EACH (entry, &reader->entries[FAIRNESS])
        vec_push(model->arena, &model->fairness,
                 (struct fairness){AIG_TRUE, built(reader, entry->literal)});
}

bool aiger_read(struct model *model, struct diags *diags, struct budget *budget)
{
    const struct source *source = model->source;
    struct reader reader = {model, diags, budget, source->text, source->text + source->size};
    bool read = read_header(&reader) && read_sections(&reader) && build_all(&reader);
    if (read) {
        add_variables(&reader, INPUTS);
        add_variables(&reader, LATCHES);
        add_specs(&reader);
    }
    for (int section = 0; section < SECTIONS; section++)
        vec_free(&reader.entries[section]);
    vec_free(&reader.justice_literals);
    vec_free(&reader.stack);
    g_free(reader.definitions);
    return read;
}
