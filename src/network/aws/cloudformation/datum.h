/* What an expression in a template comes to.
 *
 * Much is not known before deployment: a resource's id, the Region, an unset parameter. Each such
 * thing is a *symbol*, which stands in text as a short run of control characters. So Fn::Join,
 * Fn::Sub and Fn::Split work on plain strings, and an id survives being joined into an export and
 * split out again.
 *
 * A fault is a datum too. It is reported only if something that matters reads it. */
#ifndef NETWORK_AWS_CLOUDFORMATION_DATUM_H
#define NETWORK_AWS_CLOUDFORMATION_DATUM_H

#include "base/table.h"
#include "document/document.h"

struct cfn;
struct declaration;
struct scope;
struct stack;

enum datum_kind {
    DATUM_NONE, /* absent, or AWS::NoValue */
    DATUM_TEXT,
    DATUM_LIST,
    DATUM_MAP,
    DATUM_EITHER, /* the two items, under a condition that is not decided */
    DATUM_UNKNOWN,
    DATUM_FAULT,
};

/* Digests of expressions, by which a diff tells one unknown value from another. */
struct wording {
    uint64_t all;       /* of what has been evaluated, in order */
    uint64_t undecided; /* the sum for the calls whose values are not known */
};

/* A key of a map. Its value is worked out when first asked for. */
struct entry {
    const char *key;
    const struct node *node;
    const struct scope *scope;
    const struct datum *value;
    string_vec assumed; /* to get the value */
    struct wording wording;
    GHashTable *index; /* in the first entry of a large map: all of them, by key */
    uint32_t weight;   /* what each use of the value is charged */
    bool busy;
};

struct datum {
    enum datum_kind kind;
    span at;
    uint32_t count;
    union {
        const char *text;
        const struct datum *items;
        struct entry *entries;
    };
    /* Why it is unknown or undecided, or what the fault is. A list or map with this set has more
     * items than those shown. */
    const char *why;
    span origin;         /* of a fault, where `at` may be a use of it */
    bool is_bare;        /* text that was written without quotes */
    bool may_be_shorter; /* of a list with `why`: an item is there if the template selects it */
};

/* The characters that a symbol's real value may hold. */
enum alphabet { ALPHABET_ANY, ALPHABET_ARN, ALPHABET_ID };

struct symbol {
    enum alphabet alphabet;       /* any but ALPHABET_ANY also means that it is not empty */
    const char *label;            /* "AWS::Region", "Web.PrivateIp" */
    const char *why;              /* what to say where its real value is needed */
    const char *stand_in;         /* text that serves as well in the model, or NULL */
    bool is_address;              /* the stand-in is from aws_address_of */
    struct declaration *resource; /* whose id, ARN or name it is; or NULL */
    struct declaration *owner;    /* that has it made unasked, as a VPC its default group */

    const struct node *allowed; /* it is one of these values */
    const char *hidden;         /* a secret's value, which only conditions may see */
    struct stack *named;        /* the stack whose name it is */
    bool is_computed; /* by a custom resource, so it may even name something of its own stack */
};

enum truth { IS_FALSE, IS_TRUE, IS_UNDECIDED };

static inline struct datum datum_text(const char *text, span at)
{
    return (struct datum){DATUM_TEXT, at, .text = text};
}

static inline struct datum datum_unknown(const char *why, span at)
{
    return (struct datum){DATUM_UNKNOWN, at, .why = why};
}

static inline struct datum datum_list(const struct datum *items, uint32_t count, span at)
{
    return (struct datum){DATUM_LIST, at, count, .items = items};
}

struct datum datum_fault(struct cfn *cfn, span at, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* A fault that says "unknown WHAT 'WORD'", with the likeliest candidate. */
struct datum datum_misspelt(struct cfn *cfn, span at, const char *what, const char *word,
                            const string_vec *candidates);
/* One of the two, or just the first if they are the same. */
struct datum datum_either(struct cfn *cfn, struct datum one, struct datum other, const char *why);
/* Text as a user wrote it. */
struct datum datum_literal(const char *text, span at);
/* Why the datum is not plain text, a whole list or a whole map. NULL if it is. */
const char *datum_doubt(struct cfn *cfn, struct datum datum);
/* Sets `*why` if it is undecided. */
enum truth datum_equal(struct cfn *cfn, struct datum a, struct datum b, const char **why);

/* Returns the text that stands for the symbol. Symbols with the same `identity` are one. */
const char *symbol_text(struct cfn *cfn, const char *identity, struct symbol symbol);
/* Returns the first symbol in `text` or NULL, and sets `*start` and `*end` around it. */
const struct symbol *symbol_find(struct cfn *cfn, const char *text, const char **start,
                                 const char **end);
/* Returns NULL unless the text is exactly one symbol. */
const struct symbol *symbol_alone(struct cfn *cfn, const char *text);
/* The text with each symbol written as ${Label}. */
const char *text_shown(struct cfn *cfn, const char *text);
/* The text with each symbol's stand-in, or NULL if one has none of the kind asked for. */
const char *text_standing_in(struct cfn *cfn, const char *text, bool as_address);
/* Returns a symbol in `text` whose real value could hold the delimiter, or NULL. */
const struct symbol *symbol_hiding(struct cfn *cfn, const char *text, const char *delimiter);

#endif
