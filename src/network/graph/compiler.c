/* Adding rules one by one to a growing diagram is quadratic. So runs of prefixes are swept in
 * one pass, and everything else is merged by halves. */
#include "network/graph/compiler.h"

#include <glib.h>

struct list_key {
    const struct value *items;
    uint32_t count, variable;
};

struct job {
    struct compiler *compiler;
    struct table_view view;
};

void compiler_start(struct compiler *compiler, struct budget *budget)
{
    *compiler = (struct compiler){packet_space_new(budget), INTERNER(const struct table *),
                                  INTERNER(struct table_view), INTERNER(struct list_key)};
}

void compiler_release(struct compiler *compiler)
{
    packet_space_free(compiler->space);
    compiler_forget(compiler);
}

void compiler_forget(struct compiler *compiler)
{
    interner_clear(&compiler->tables);
    interner_clear(&compiler->variants);
    interner_clear(&compiler->lists);
    vec_free(&compiler->table_fields);
    vec_free(&compiler->classifiers);
    vec_free(&compiler->list_sets);
}

bool compiler_is_cluttered(const struct compiler *compiler)
{
    return packet_space_bytes(compiler->space) > 2 * compiler->kept_bytes + (8 << 20);
}

void compiler_collect(struct compiler *compiler)
{
    interner_clear(&compiler->lists);
    compiler->list_sets.count = 0;
    packet_space_collect(compiler->space, compiler->classifiers.items, compiler->classifiers.count);
    compiler->kept_bytes = packet_space_bytes(compiler->space);
}

struct choice choice_of_class(const struct table *table, uint32_t class)
{
    uint32_t code = class >> WAIVED_BITS;
    struct choice choice = {table ? table->otherwise : 0, NO_RULE, class & MOST_WAIVED};
    if (code % 2) {
        choice.doubted = code / 2;
        choice.exit = table ? table->rules[choice.doubted].exit : 0;
    } else if (code) {
        choice.exit = code / 2 - 1;
    }
    return choice;
}

static uint32_t class_of_rule(const struct job *job, uint32_t index)
{
    const struct table *table = job->view.table;
    const struct rule *rule = &table->rules[index];
    if (job->view.by_rule)
        return rule->doubt ? UNCLASSIFIED : class_of_exit(index);
    if (rule->doubt)
        return class_of_doubt(index);
    return job->view.waiving && rule->exit == table->waivable_exit ? 1 : class_of_exit(rule->exit);
}

static packet_set compile_list(struct compiler *compiler, enum field field, unsigned variable,
                               const struct value *value)
{
    if (value->kind == VALUE_NOT)
        return packets_minus(compiler->space, ALL_PACKETS,
                             compile_list(compiler, field, variable, value->items));
    if (value->kind != VALUE_ANY_OF)
        return packets_of_value(compiler->space, field, variable, value);
    uint32_t number = intern(&compiler->lists, &(struct list_key){value->items, value->count,
                                                                  variable * FIELD_COUNT + field});
    if (number == compiler->list_sets.count)
        vec_push(NULL, &compiler->list_sets,
                 packets_of_value(compiler->space, field, variable, value));
    return compiler->list_sets.items[number];
}

packet_set compiler_match(struct compiler *compiler, struct match match,
                          const uint8_t variables[FIELD_COUNT])
{
    struct term ranges[FIELD_COUNT];
    uint32_t count = 0;
    packet_set lists = ALL_PACKETS;
    for (const struct term *term = match.terms; match.count--; term++) {
        unsigned variable = variables ? variables[term->field] : field_variable(term->field);
        if (term->value->kind == VALUE_RANGE && count < FIELD_COUNT)
            ranges[count++] = *term;
        else
            lists = packets_and(compiler->space, lists,
                                compile_list(compiler, term->field, variable, term->value));
    }
    return packets_and(compiler->space, lists,
                       packets_of_match(compiler->space, (struct match){ranges, count}, variables));
}

struct prefix {
    const struct value *block;
    uint32_t rule;
};

static int compare_prefixes(const void *a, const void *b)
{
    const struct prefix *left = a, *right = b;
    int order = value_compare(left->block, right->block);
    return order ? order : left->rule < right->rule ? -1 : 1;
}

/* Blocks nest or are disjoint, so a stack holds all that cover the current address. */
static classifier sweep_family(const struct job *job, const struct prefix *prefixes, uint32_t count,
                               unsigned variable)
{
    struct prefix stack[129];
    struct interval *intervals = g_new(struct interval, 2 * (size_t)count);
    size_t depth = 0, used = 0;
    u128 next = 0;
    bool exhausted = false;
    for (uint32_t i = 0; i <= count; i++) {
        const struct value *block = i < count ? prefixes[i].block : NULL;
        for (; depth && (!block || stack[depth - 1].block->high < block->low); depth--) {
            const struct prefix *top = &stack[depth - 1];
            if (!exhausted && next <= top->block->high)
                intervals[used++] =
                    (struct interval){next, top->block->high, class_of_rule(job, top->rule)};
            next = top->block->high + 1;
            exhausted = next == 0;
        }
        if (!block)
            break;
        struct prefix entry = prefixes[i];
        const struct prefix *outer = depth ? &stack[depth - 1] : NULL;
        if (outer && ((outer->block->low == block->low && outer->block->high == block->high) ||
                      (!job->view.table->longest_prefix && outer->rule < entry.rule)))
            continue;
        if (outer && next < block->low)
            intervals[used++] =
                (struct interval){next, block->low - 1, class_of_rule(job, outer->rule)};
        next = block->low;
        stack[depth++] = entry;
    }
    classifier result = classifier_of_intervals(job->compiler->space, prefixes->block->family,
                                                variable, intervals, used);
    g_free(intervals);
    return result;
}

static classifier sweep_prefixes(const struct job *job, uint32_t first, uint32_t end)
{
    const struct table *table = job->view.table;
    struct prefix *prefixes = g_new(struct prefix, end - first);
    uint32_t count = 0, v4 = 0;
    bool sorted = true;
    for (uint32_t i = first; i < end; i++) {
        if (job->view.after != NO_RULE && !table_precedes(table, job->view.after, i))
            continue;
        prefixes[count] = (struct prefix){table->rules[i].match.terms->value, i};
        v4 += prefixes[count].block->family == FAMILY_V4;
        sorted = sorted && (!count || compare_prefixes(prefixes + count - 1, prefixes + count) < 0);
        count++;
    }
    if (!sorted)
        qsort(prefixes, count, sizeof *prefixes, compare_prefixes);
    unsigned variable = job->view.variables[table->rules[first].match.terms->field];
    classifier result = classifier_first(
        job->compiler->space, v4 ? sweep_family(job, prefixes, v4, variable) : UNCLASSIFIED,
        v4 < count ? sweep_family(job, prefixes + v4, count - v4, variable) : UNCLASSIFIED);
    g_free(prefixes);
    return result;
}

static bool are_prefixes(const struct job *job, const struct rule *rules, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (rules[i].match.count != 1 || rules[i].match.terms->field != rules->match.terms->field ||
            value_prefix_length(rules[i].match.terms->value) < 0 ||
            (job->view.by_rule && rules[i].doubt))
            return false;
    return true;
}

static classifier compile_rules(const struct job *job, uint32_t first, uint32_t end)
{
    struct packet_space *space = job->compiler->space;
    const struct rule *rules = job->view.table->rules;
    if (end - first == 1)
        return classifier_of_set(
            space, compiler_match(job->compiler, rules[first].match, job->view.variables),
            class_of_rule(job, first));
    if (!job->view.waiving && are_prefixes(job, rules + first, end - first))
        return sweep_prefixes(job, first, end);
    uint32_t middle = first + (end - first) / 2;
    classifier early = compile_rules(job, first, middle);
    return classifier_first(space, early, compile_rules(job, middle, end));
}

uint32_t compiler_fields(struct compiler *compiler, const struct table *table)
{
    if (table->longest_prefix)
        return 1U << FIELD_IP_DST;
    uint32_t number = intern(&compiler->tables, &table);
    if (number == compiler->table_fields.count) {
        uint32_t fields = 0;
        for (uint32_t i = 0; i < table->count; i++)
            for (uint32_t j = 0; j < table->rules[i].match.count; j++)
                fields |= 1U << table->rules[i].match.terms[j].field;
        vec_push(NULL, &compiler->table_fields, fields);
    }
    return compiler->table_fields.items[number];
}

classifier compiler_classifier(struct compiler *compiler, struct table_view view)
{
    const struct table *table = view.table;
    uint32_t fields = compiler_fields(compiler, table);
    for (enum field field = 0; field < FIELD_COUNT; field++)
        if (!(fields >> field & 1))
            view.variables[field] = 0;
    uint32_t number = intern(&compiler->variants, &view);
    if (number == compiler->classifiers.count) {
        struct job job = {compiler, view};
        uint32_t first = table->longest_prefix ? 0 : view.after + 1;
        vec_push(NULL, &compiler->classifiers,
                 first >= table->count   ? UNCLASSIFIED
                 : table->longest_prefix ? sweep_prefixes(&job, 0, table->count)
                                         : compile_rules(&job, first, table->count));
    }
    return compiler->classifiers.items[number];
}

struct table_view table_view_plain(const struct table *table)
{
    struct table_view view = {table, NO_RULE};
    for (enum field field = 0; field < FIELD_COUNT; field++)
        view.variables[field] = (uint8_t)field_variable(field);
    return view;
}

classifier compiler_by_rule(struct compiler *compiler, const struct table *table)
{
    struct table_view view = table_view_plain(table);
    view.by_rule = true;
    return compiler_classifier(compiler, view);
}
