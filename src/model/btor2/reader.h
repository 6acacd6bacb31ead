/* What the parts of the BTOR2 reader share. Functions return false or NULL after reporting an
 * error. */
#ifndef MODEL_BTOR2_READER_H
#define MODEL_BTOR2_READER_H

#include "base/table.h"
#include "model/model.h"

struct sort {
    uint32_t width;       /* of an element, in an array */
    uint32_t index_width; /* 0 for a bit-vector */
};

struct node {
    enum { NODE_SORT, NODE_VALUE, NODE_STATE, NODE_INPUT, NODE_OTHER } kind;
    struct sort sort;
    struct bv bits; /* an array's elements lie end to end */
    const char *name;
    span at;
    uint32_t first_latch;
    bool has_init, has_next;
};

struct reader {
    struct model *model;
    struct diags *diags;
    struct aig *aig;
    const char *at;
    span word_at;
    GString *word;
    GHashTable *nodes; /* by id */
    VEC(struct node *) leaves, named;
    u32_vec starts; /* conditions on the first step */
    uint32_t bad_count, justice_count;
    uint64_t total_bits;
    int64_t largest_id;
};

#define IS(name, ...) g_strv_contains((const char *const[]){__VA_ARGS__, NULL}, name)

/* words.c reads the next word of the line, which is empty at its end, as one of these. */
const char *btor2_word(struct reader *reader);
bool btor2_number(struct reader *reader, const char *what, int64_t min, int64_t max, int64_t *out);
struct node *btor2_reference(struct reader *reader, const char *what, int64_t *id);
bool btor2_sort(struct reader *reader, struct sort *sort);
bool btor2_check_sort(struct reader *reader, span at, struct sort found, struct sort wanted);
bool btor2_value(struct reader *reader, struct node *value);
bool btor2_operand(struct reader *reader, struct sort sort, struct bv *bits);
bool btor2_vector(struct reader *reader, struct bv *bits);
bool btor2_bit(struct reader *reader, aig_lit *bit);

/* values.c reads the rest of a line that makes a sort or a value. */
bool btor2_sort_line(struct reader *reader, struct node *node);
bool btor2_value_line(struct reader *reader, struct node *node, const char *name, span name_at);

#endif
