#include "network/aws/cloudformation/stack.h"

#include <string.h>

/* A symbol is OPEN, its index in hexadecimal digits from DIGIT_0 on, and CLOSE. */
enum { OPEN = 1, CLOSE = 2, DIGIT_0 = 0x10 };
static const char symbol_bytes[] = "\x01\x02\x10\x11\x12\x13\x14\x15\x16\x17\x18\x19\x1a\x1b\x1c"
                                   "\x1d\x1e\x1f";

struct datum datum_fault(struct cfn *cfn, span at, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *message = arena_vprintf(cfn->arena, format, args);
    va_end(args);
    return (struct datum){DATUM_FAULT, at, .why = text_shown(cfn, message), .origin = at};
}

struct datum datum_misspelt(struct cfn *cfn, span at, const char *what, const char *word,
                            const string_vec *candidates)
{
    const char *likely = charge(cfn, 4 * (size_t)candidates->count)
                             ? closest_word(word, candidates->items, candidates->count)
                             : NULL;
    return likely ? datum_fault(cfn, at, "unknown %s '%s'; did you mean '%s'?", what, word, likely)
                  : datum_fault(cfn, at, "unknown %s '%s'", what, word);
}

static bool same_datum(struct datum a, struct datum b)
{
    if (a.kind != b.kind || a.why || b.why)
        return false;
    if (a.kind == DATUM_TEXT)
        return strcmp(a.text, b.text) == 0;
    if (a.kind != DATUM_LIST || a.count != b.count)
        return a.kind == DATUM_NONE;
    for (uint32_t i = 0; i < a.count; i++)
        if (!same_datum(a.items[i], b.items[i]))
            return false;
    return true;
}

struct datum datum_either(struct cfn *cfn, struct datum one, struct datum other, const char *why)
{
    if (same_datum(one, other))
        return one;
    struct datum both[] = {one, other};
    span at = one.kind == DATUM_NONE ? other.at : one.at;
    /* A fault may lie in the branch that is not taken. */
    for (size_t i = 0; i < 2; i++)
        if (both[i].kind == DATUM_FAULT)
            both[i] = datum_unknown(why, at);
    return (struct datum){DATUM_EITHER, at, 2, .items = arena_copy(cfn->arena, both, sizeof both),
                          .why = why};
}

struct datum datum_literal(const char *text, span at)
{
    if (strpbrk(text, symbol_bytes))
        return datum_unknown("a value holds control characters", at);
    return datum_text(text, at);
}

const char *symbol_text(struct cfn *cfn, const char *identity, struct symbol symbol)
{
    const char *known = identity ? g_hash_table_lookup(cfn->symbol_texts, identity) : NULL;
    if (known)
        return known;
    uint32_t index =
        vec_push(cfn->arena, &cfn->symbols, arena_copy(cfn->arena, &symbol, sizeof symbol));
    char bytes[12] = {OPEN};
    size_t length = 1;
    for (; index; index >>= 4)
        bytes[length++] = (char)(DIGIT_0 + (index & 15));
    bytes[length++] = CLOSE;
    char *text = arena_strndup(cfn->arena, bytes, length);
    if (identity)
        g_hash_table_insert(cfn->symbol_texts, arena_strdup(cfn->arena, identity), text);
    return text;
}

const struct symbol *symbol_find(struct cfn *cfn, const char *text, const char **start,
                                 const char **end)
{
    /* Messages quote users' keys and names, so what looks like a symbol need not be one. */
    for (; (text = strchr(text, OPEN)); text++) {
        const char *digit = text + 1;
        uint32_t index = 0;
        for (unsigned shift = 0; (*digit & ~15) == DIGIT_0 && shift < 32; shift += 4)
            index |= (uint32_t)(*digit++ - DIGIT_0) << shift;
        if (*digit == CLOSE && index < cfn->symbols.count) {
            *start = text;
            *end = digit + 1;
            return cfn->symbols.items[index];
        }
    }
    return NULL;
}

const struct symbol *symbol_alone(struct cfn *cfn, const char *text)
{
    const char *start, *end;
    const struct symbol *symbol = *text == OPEN ? symbol_find(cfn, text, &start, &end) : NULL;
    return symbol && start == text && !*end ? symbol : NULL;
}

const char *text_shown(struct cfn *cfn, const char *text)
{
    if (!strchr(text, OPEN))
        return text;
    g_autoptr(GString) shown = g_string_new(NULL);
    const char *start, *end;
    for (const struct symbol *symbol; (symbol = symbol_find(cfn, text, &start, &end)); text = end)
        g_string_append_printf(shown, "%.*s${%s}", (int)(start - text), text, symbol->label);
    return arena_printf(cfn->arena, "%s%s", shown->str, text);
}

const char *text_standing_in(struct cfn *cfn, const char *text, bool as_address)
{
    if (!strchr(text, OPEN))
        return text;
    g_autoptr(GString) done = g_string_new(NULL);
    const char *start, *end;
    for (const struct symbol *symbol; (symbol = symbol_find(cfn, text, &start, &end)); text = end) {
        if (!symbol->stand_in || (as_address && !symbol->is_address))
            return NULL;
        g_string_append(g_string_append_len(done, text, start - text), symbol->stand_in);
    }
    return arena_strdup(cfn->arena, g_string_append(done, text)->str);
}

static bool could_hold(enum alphabet alphabet, const char *text)
{
    for (; *text && alphabet != ALPHABET_ANY; text++)
        if (!g_ascii_isalnum(*text) && !strchr(alphabet == ALPHABET_ID ? "-" : "-_.:/", *text))
            return false;
    return true;
}

const struct symbol *symbol_hiding(struct cfn *cfn, const char *text, const char *delimiter)
{
    const char *start;
    for (const struct symbol *symbol; (symbol = symbol_find(cfn, text, &start, &text));) {
        /* A longer delimiter could straddle the symbol's edge. */
        for (const char *at = delimiter; *at; at++)
            if (could_hold(symbol->alphabet, (char[]){*at, 0}))
                return symbol;
    }
    return NULL;
}

const char *datum_doubt(struct cfn *cfn, struct datum datum)
{
    const char *start, *end;
    const struct symbol *symbol =
        datum.kind == DATUM_TEXT ? symbol_find(cfn, datum.text, &start, &end) : NULL;
    return symbol ? symbol->why : datum.why;
}

/* Whether the text before the first symbol, or after the last, tells the two apart. */
static bool edges_differ(const char *a, const char *b)
{
    size_t i = 0, a_end = strlen(a), b_end = strlen(b);
    while (a[i] == b[i] && a[i] && a[i] != OPEN)
        i++;
    if (a[i] != b[i] && a[i] != OPEN && b[i] != OPEN)
        return true;
    while (a_end && b_end && a[a_end - 1] == b[b_end - 1] && a[a_end - 1] != CLOSE)
        a_end--, b_end--;
    int a_last = a_end ? a[a_end - 1] : 0, b_last = b_end ? b[b_end - 1] : 0;
    return a_last != b_last && a_last != CLOSE && b_last != CLOSE;
}

static bool cannot_be(const struct symbol *symbol, const char *text)
{
    if (!symbol || strchr(text, OPEN))
        return false;
    NODE_EACH (allowed, symbol->allowed)
        if (!node_text(allowed) || g_ascii_strcasecmp(allowed->text, text) == 0)
            return false;
    return node_count(symbol->allowed) ||
           (symbol->alphabet != ALPHABET_ANY && (!*text || !could_hold(symbol->alphabet, text)));
}

static struct datum uncover(struct cfn *cfn, struct datum datum)
{
    const struct symbol *symbol = datum.kind == DATUM_TEXT ? symbol_alone(cfn, datum.text) : NULL;
    return symbol && symbol->hidden ? datum_text(symbol->hidden, datum.at) : datum;
}

static enum truth lists_equal(struct cfn *cfn, struct datum a, struct datum b, const char **why)
{
    bool whole = true;
    for (uint32_t i = 0; i < MAX(a.count, b.count); i++)
        whole &= (i >= a.count || a.items[i].kind == DATUM_TEXT) &&
                 (i >= b.count || b.items[i].kind == DATUM_TEXT);
    if (!whole) {
        *why = "a list that a condition compares is not known";
        return IS_UNDECIDED;
    }
    enum truth all = a.count == b.count ? IS_TRUE : IS_FALSE;
    for (uint32_t i = 0; i < a.count && all != IS_FALSE; i++) {
        enum truth one = datum_equal(cfn, a.items[i], b.items[i], why);
        all = one == IS_TRUE ? all : one;
    }
    return all;
}

enum truth datum_equal(struct cfn *cfn, struct datum a, struct datum b, const char **why)
{
    a = uncover(cfn, a), b = uncover(cfn, b);
    if (same_datum(a, b))
        return IS_TRUE;
    if (a.kind == DATUM_LIST && b.kind == DATUM_LIST && !a.why && !b.why)
        return lists_equal(cfn, a, b, why);
    const char *doubt = datum_doubt(cfn, a) ?: datum_doubt(cfn, b);
    if (a.kind == DATUM_TEXT && b.kind == DATUM_TEXT &&
        (edges_differ(a.text, b.text) || cannot_be(symbol_alone(cfn, a.text), b.text) ||
         cannot_be(symbol_alone(cfn, b.text), a.text)))
        return IS_FALSE;
    *why = doubt ?: "a condition compares values that are not both text";
    return IS_UNDECIDED;
}
