#include "model/btor2/reader.h"

const char *btor2_word(struct reader *reader)
{
    const struct source *source = reader->model->source;
    reader->at += strspn(reader->at, " \t");
    reader->word_at = source_span(source, (size_t)(reader->at - source->text));
    size_t length = *reader->at == ';' ? 0 : strcspn(reader->at, " \t\r\n");
    g_string_append_len(g_string_truncate(reader->word, 0), reader->at, (gssize)length);
    reader->at += length;
    return reader->word->str;
}

bool btor2_number(struct reader *reader, const char *what, int64_t min, int64_t max, int64_t *out)
{
    return g_ascii_string_to_signed(btor2_word(reader), 10, min, max, out, NULL) ||
           diag_error(reader->diags, reader->word_at,
                      "expected %s, from %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT, what, min,
                      max);
}

struct node *btor2_reference(struct reader *reader, const char *what, int64_t *id)
{
    if (!g_ascii_string_to_signed(btor2_word(reader), 10, -INT32_MAX, INT32_MAX, id, NULL))
        return diag_error(reader->diags, reader->word_at, "expected the id of %s", what), NULL;
    if (!*reader->at && ABS(*id) * 10 < reader->largest_id)
        return diag_error(reader->diags, reader->word_at,
                          "the file may be cut short within this id; if not, end the line"),
               NULL;
    struct node *node = g_hash_table_lookup(reader->nodes, GINT_TO_POINTER(ABS(*id)));
    if (!node)
        diag_error(reader->diags, reader->word_at, "no earlier line has the id %s",
                   reader->word->str);
    return node;
}

bool btor2_sort(struct reader *reader, struct sort *sort)
{
    int64_t id;
    const struct node *node = btor2_reference(reader, "a sort", &id);
    if (!node)
        return false;
    *sort = node->sort;
    return (node->kind == NODE_SORT && id > 0) ||
           diag_error(reader->diags, reader->word_at, "%s is not a sort", reader->word->str);
}

static const char *describe(struct reader *reader, struct sort sort)
{
    if (!sort.index_width)
        return arena_printf(reader->model->arena, "bitvec %u", sort.width);
    return arena_printf(reader->model->arena, "array %u of %u", sort.index_width, sort.width);
}

bool btor2_check_sort(struct reader *reader, span at, struct sort found, struct sort wanted)
{
    return (found.width == wanted.width && found.index_width == wanted.index_width) ||
           diag_error(reader->diags, at, "expected the sort %s, not %s", describe(reader, wanted),
                      describe(reader, found));
}

bool btor2_value(struct reader *reader, struct node *value)
{
    int64_t id;
    const struct node *node = btor2_reference(reader, "a value", &id);
    if (!node)
        return false;
    if (node->kind == NODE_SORT || node->kind == NODE_OTHER || (id < 0 && node->sort.index_width))
        return diag_error(reader->diags, reader->word_at, "%s is not a value", reader->word->str),
               false;
    *value = *node;
    if (id < 0)
        value->bits = bv_not(reader->aig, node->bits);
    return true;
}

bool btor2_operand(struct reader *reader, struct sort sort, struct bv *bits)
{
    struct node value;
    if (!btor2_value(reader, &value))
        return false;
    *bits = value.bits;
    return btor2_check_sort(reader, reader->word_at, value.sort, sort);
}

bool btor2_vector(struct reader *reader, struct bv *bits)
{
    struct node value;
    if (!btor2_value(reader, &value))
        return false;
    *bits = value.bits;
    return !value.sort.index_width ||
           diag_error(reader->diags, reader->word_at, "expected a bit-vector, not an array");
}

bool btor2_bit(struct reader *reader, aig_lit *bit)
{
    struct bv bits;
    if (!btor2_operand(reader, (struct sort){1}, &bits))
        return false;
    *bit = bits.bits[0];
    return true;
}
