#include "model/describe.h"

#include <glib.h>
#include <inttypes.h>

/* Up to this many values, a condition on a variable is told by its values and not by its bits. */
enum { MOST_VALUES = 64, RANGE_WIDTH = 32 };

const char *variable_label(struct arena *arena, const struct variable *variable, uint64_t code)
{
    uint32_t spare = 64 - variable->bits.width;
    switch (variable->type) {
    case TYPE_BOOLEAN:
        return code ? "TRUE" : "FALSE";
    case TYPE_BIT:
        return code ? "1" : "0";
    case TYPE_ENUM:
        return arena_strdup(arena, variable->labels[code]);
    case TYPE_RANGE:
        return arena_printf(arena, "%" PRId64, variable->lowest + (int64_t)code);
    case TYPE_SIGNED:
        return arena_printf(arena, "%" PRId64, (int64_t)(code << spare) >> spare);
    default:
        return arena_printf(arena, "%" PRIu64, code);
    }
}

static const char *hexadecimal(struct arena *arena, const char *bits, size_t width)
{
    size_t digits = (width + 3) / 4;
    char *text = arena_alloc(arena, digits + sizeof "0x");
    for (size_t digit = 0; digit < digits; digit++) {
        unsigned value = 0;
        for (size_t i = 4 * digit; i < MIN(4 * digit + 4, width); i++)
            value |= (unsigned)(bits[width - 1 - i] == '1') << i % 4;
        text[1 + digits - digit] = "0123456789abcdef"[value];
    }
    text[0] = '0', text[1] = 'x';
    return text;
}

/* A range is shown by its numbers, in two's complement, and not by its codes. */
static uint32_t shown_width(const struct variable *variable)
{
    int64_t high = variable->lowest + (int64_t)(variable->size - 1);
    if (variable->type != TYPE_RANGE || variable->lowest >= 0)
        return variable->type == TYPE_RANGE ? g_bit_storage((uint64_t)high) : variable->bits.width;
    return variable->lowest >= INT32_MIN && high <= INT32_MAX ? RANGE_WIDTH : 2 * RANGE_WIDTH;
}

uint64_t variable_code(const struct variable *variable, const struct simulation *simulation)
{
    uint64_t code = 0;
    for (uint32_t i = variable->bits.width; i--;)
        code = code << 1 | simulation_value(simulation, variable->bits.bits[i]);
    return variable->size ? MIN(code, variable->size - 1) : code;
}

/* Writes the variable's bits, highest first. Returns its code, if that fits. */
static uint64_t read_bits(const struct simulation *simulation, const struct variable *variable,
                          char *bits, uint32_t width)
{
    uint64_t code = variable_code(variable, simulation);
    for (uint32_t i = 0; i < width; i++)
        bits[width - 1 - i] =
            (variable->size ? (code + (uint64_t)variable->lowest) >> i & 1
                            : simulation_value(simulation, variable->bits.bits[i]))
                ? '1'
                : '0';
    bits[width] = '\0';
    return code;
}

bool variable_is_in(const struct variable *variable, const bool *cone)
{
    for (uint32_t i = 0; i < variable->bits.width; i++)
        if (variable->bits.bits[i] > AIG_TRUE && cone[variable->bits.bits[i] >> 1])
            return true;
    return false;
}

static struct model_signal describe_signal(struct results *results, const struct model *model,
                                           const struct variable *variable, const char *file)
{
    static const enum signal_role roles[] = {
        [ROLE_STATE] = SIGNAL_STATE, [ROLE_INPUT] = SIGNAL_INPUT, [ROLE_DERIVED] = SIGNAL_DERIVED};
    struct model_signal signal = {arena_strdup(results->arena, variable->name),
                                  roles[variable->role],
                                  shown_width(variable),
                                  sources_locate(model->sources, variable->at),
                                  .position = variable->position,
                                  variable->index,
                                  variable->index_width,
                                  variable->free_at_start,
                                  variable->free_later};
    signal.source.file = signal.source.file ? file : NULL;
    for (uint64_t code = 0; variable->type == TYPE_ENUM && code < variable->size; code++)
        vec_push(results->arena, &signal.labels, variable_label(results->arena, variable, code));
    return signal;
}

static struct model_change change_of(struct arena *arena, const struct variable *variable,
                                     uint32_t signal, uint64_t code, const char *bits)
{
    size_t width = strlen(bits);
    return (struct model_change){signal,
                                 width > 64 ? hexadecimal(arena, bits, width)
                                            : variable_label(arena, variable, code),
                                 width > 1      ? arena_strdup(arena, bits)
                                 : *bits == '1' ? "1"
                                                : "0"};
}

static void add_steps(struct arena *arena, struct model_trace *out,
                      const struct variable *const *variables, struct simulation *simulation,
                      const struct trace *trace, const struct model_trace *like)
{
    g_autofree const char **last = g_new0(const char *, out->signals.count);
    g_autofree char *bits = g_malloc(MODEL_MAX_WIDTH + 1);
    for (uint32_t time = 0; time < trace->ends.count; time++) {
        model_step step = {0};
        vec_reserve(arena, &step, time ? 0 : out->signals.count);
        simulation_follow(simulation, trace, time);
        for (uint32_t i = 0; i < out->signals.count; i++) {
            uint64_t code = read_bits(simulation, variables[i], bits, out->signals.items[i].width);
            const struct model_change *known = like && !time ? &like->steps.items->items[i] : NULL;
            if (last[i] && strcmp(last[i], bits) == 0)
                continue;
            known = known && strcmp(known->bits, bits) == 0 ? known : NULL;
            vec_push(arena, &step, known ? *known : change_of(arena, variables[i], i, code, bits));
            last[i] = vec_last(&step).bits;
        }
        vec_push(arena, &out->steps, step);
    }
}

struct model_trace *describe_trace(struct results *results, const struct model *model,
                                   const struct circuit *circuit, const struct trace *trace,
                                   const bool *shown, const struct model_trace *like)
{
    struct arena *arena = results->arena;
    bool *relevant = ARENA_ARRAY(arena, bool, model->variables.count + 1);
    struct model_trace out = {.relevant = relevant};
    g_autofree bool *cone = circuit_cone(circuit),
                    *last_cone = g_new0(bool, circuit->aig->nodes.count);
    g_autofree const struct variable **variables =
        g_new(const struct variable *, model->variables.count);
    const char *file = arena_strdup(arena, model->source->path);
    uint32_t count = 0;
    cone_mark(circuit->aig, circuit->bad, last_cone);
    if (like)
        out.signals = like->signals;
    VEC_EACH (variable, &model->variables) {
        out.last_inputs_matter |=
            variable->role == ROLE_INPUT && variable_is_in(variable, last_cone);
        if (shown && !shown[variable - model->variables.items])
            continue;
        if (!like)
            vec_push(arena, &out.signals, describe_signal(results, model, variable, file));
        relevant[count] = variable_is_in(variable, cone);
        variables[count++] = variable;
    }
    struct simulation simulation = simulation_start(circuit);
    add_steps(arena, &out, variables, &simulation, trace, like);
    simulation_release(&simulation);
    return arena_copy(arena, &out, sizeof out);
}

struct owner {
    const struct variable *variable; /* NULL for a latch that canreach added, and for a gate */
    uint32_t bit;
};

struct namer {
    const struct model *model;
    struct arena *arena;
    struct model_invariant *invariant;
    struct owner *owners; /* by node */
    bool *mentioned;      /* by variable */
    GString *text;
};

static void name_bit(struct namer *namer, aig_lit a)
{
    struct owner owner = namer->owners[a >> 1];
    g_string_append(namer->text, a & 1 ? "!" : "");
    if (a >> 1 == namer->model->first >> 1)
        g_string_append(namer->text, "@first");
    else if (!owner.variable)
        g_string_append_printf(namer->text, "@monitor%u", a >> 1);
    else if (owner.variable->bits.width == 1 && !owner.variable->size)
        g_string_append(namer->text, owner.variable->name);
    else
        g_string_append_printf(namer->text, owner.variable->size ? "%s@bit%u" : "%s[%u]",
                               owner.variable->name, owner.bit);
}

/* Says that a variable's code has the bits `wanted` under `mask`. Returns false if none has. */
static bool name_values(struct namer *namer, const struct variable *variable, uint64_t mask,
                        uint64_t wanted)
{
    uint64_t count = 0;
    for (uint64_t code = 0; code < variable->size; code++)
        count += (code & mask) == wanted;
    bool inverted = count + 1 == variable->size && count > 1, is_set = count > 1 && !inverted;
    g_string_append_printf(namer->text, "%s %s", variable->name,
                           is_set     ? "in {"
                           : inverted ? "!= "
                                      : "= ");
    for (uint64_t code = 0, written = 0; code < variable->size; code++)
        if (((code & mask) == wanted) != inverted)
            g_string_append(g_string_append(namer->text, written++ ? ", " : ""),
                            variable_label(namer->arena, variable, code));
    g_string_append(namer->text, is_set ? "}" : "");
    return count;
}

static int by_literal(const void *a, const void *b)
{
    return (*(const aig_lit *)a > *(const aig_lit *)b) -
           (*(const aig_lit *)a < *(const aig_lit *)b);
}

static void mention(struct namer *namer, aig_lit a)
{
    if (namer->owners[a >> 1].variable)
        namer->mentioned[namer->owners[a >> 1].variable - namer->model->variables.items] = true;
}

/* Writes a clause as the conjunction that it rules out. Sorting brings a variable's bits together.
 */
static void name_clause(struct namer *namer, aig_lit *literals, uint32_t count)
{
    qsort(literals, count, sizeof *literals, by_literal);
    g_string_assign(namer->text, "!(");
    for (uint32_t i = 0; i < count;) {
        const struct variable *variable = namer->owners[literals[i] >> 1].variable;
        g_string_append(namer->text, i ? " & " : "");
        mention(namer, literals[i]);
        if (!variable || !variable->size || variable->size > MOST_VALUES) {
            if (count == 1)
                g_string_truncate(namer->text, 0);
            name_bit(namer, literals[i++] ^ (count > 1));
            continue;
        }
        uint64_t mask = 0, wanted = 0;
        for (; i < count && namer->owners[literals[i] >> 1].variable == variable; i++) {
            mask |= UINT64_C(1) << namer->owners[literals[i] >> 1].bit;
            wanted |= (uint64_t)(literals[i] & 1) << namer->owners[literals[i] >> 1].bit;
        }
        if (!name_values(namer, variable, mask, wanted))
            return;
    }
    g_string_append(namer->text, g_str_has_prefix(namer->text->str, "!(") ? ")" : "");
    vec_push(namer->arena, &namer->invariant->clauses,
             arena_strdup(namer->arena, namer->text->str));
}

static void name_equality(struct namer *namer, struct equality equality)
{
    aig_lit a = 2 * equality.node, b = equality.same;
    if (!namer->owners[a >> 1].variable || (b > AIG_TRUE && !namer->owners[b >> 1].variable)) {
        namer->invariant->unnamed++;
    } else if (b <= AIG_TRUE) {
        name_clause(namer, &(aig_lit){a ^ b ^ 1}, 1);
    } else {
        name_clause(namer, (aig_lit[]){a, aig_not(b)}, 2);
        name_clause(namer, (aig_lit[]){aig_not(a), b}, 2);
    }
}

struct model_invariant *describe_proof(struct results *results, const struct model *model,
                                       const struct circuit *circuit, const struct proof *proof)
{
    struct model_invariant *invariant = ARENA_NEW(results->arena, struct model_invariant);
    g_autofree struct owner *owners = g_new0(struct owner, circuit->aig->nodes.count);
    g_autofree bool *mentioned = g_new0(bool, model->variables.count);
    g_autoptr(GString) text = g_string_new("");
    struct namer namer = {model, results->arena, invariant, owners, mentioned, text};
    VEC_EACH (variable, &model->variables)
        for (uint32_t i = 0; variable->role == ROLE_STATE && i < variable->bits.width; i++)
            owners[variable->bits.bits[i] >> 1] = (struct owner){variable, i};
    for (uint32_t start = 0, end = 0; end < proof->clauses.count; end++)
        if (proof->clauses.items[end] == AIG_FALSE) {
            if (aig_is_gate(circuit->aig, proof->clauses.items[start] >> 1))
                invariant->unnamed++;
            else if (proof->clauses.items[start] > AIG_TRUE)
                name_clause(&namer, proof->clauses.items + start, end - start);
            start = end + 1;
        }
    VEC_EACH (equality, &proof->equalities)
        name_equality(&namer, *equality);
    for (uint32_t i = 0; i < model->variables.count; i++)
        if (mentioned[i])
            vec_push(results->arena, &invariant->variables,
                     arena_strdup(results->arena, model->variables.items[i].name));
    invariant->depth = proof->depth;
    return invariant;
}
