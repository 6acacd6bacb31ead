/* Feeds libyaml's events to the builder, resolving aliases and tags on the way. */
#include "document/builder.h"

#include "base/table.h"

#include <string.h>
#include <yaml.h>

/* Aliases share nodes, but a reader still walks each use. Long text counts as several. */
enum { MAX_EXPANDED_NODES = 10 * 1000 * 1000, BYTES_IN_A_NODE = 64 };

struct anchor {
    struct node node;
    uint64_t size; /* in nodes, with aliases expanded */
    uint32_t height;
};

struct level {
    char *anchor;
    bool tagged;
    uint64_t size_before;
    uint32_t deepest;
};

struct reader {
    struct builder *builder;
    struct arena *scratch;
    GHashTable *anchors;
    struct level levels[DOCUMENT_MAX_DEPTH + 2];
    uint32_t depth;
    uint64_t size, aliased;
    bool ascii;
    size_t characters, bytes; /* a known position, in both units */
};

/* libyaml counts characters. Positions mostly move forwards, so go on from the last one. */
static size_t offset_of(struct reader *reader, yaml_mark_t mark)
{
    const struct source *source = reader->builder->source;
    if (reader->ascii)
        return mark.index;
    glong step = (glong)mark.index - (glong)reader->characters;
    const char *at = g_utf8_offset_to_pointer(source->text + reader->bytes, step);
    reader->characters = mark.index;
    return reader->bytes = (size_t)(at - source->text);
}

static bool wants_key(const struct builder *builder)
{
    return !builder->key &&
           builder->nodes.items[builder->open[builder->depth - 1]].kind == NODE_MAP;
}

static bool begin_node(struct reader *reader, const yaml_char_t *anchor, const yaml_char_t *tag,
                       size_t offset)
{
    struct builder *builder = reader->builder;
    if (wants_key(builder))
        return builder_error(builder, offset,
                             "a key must be plain text; if this is a value, quote it");
    bool tagged = tag && tag[0] == '!' && tag[1];
    reader->levels[++reader->depth] =
        (struct level){arena_strdup(reader->scratch, (const char *)anchor), tagged, reader->size++,
                       builder->depth};
    return !tagged || (builder_open(builder, NODE_TAGGED, offset) &&
                       builder_key(builder, (const char *)tag, strlen((const char *)tag), offset));
}

static bool end_node(struct reader *reader)
{
    struct builder *builder = reader->builder;
    struct level *level = &reader->levels[reader->depth--], *outer = level - 1;
    if (level->tagged && !builder_close(builder))
        return false;
    outer->deepest = MAX(outer->deepest, level->deepest + level->tagged);
    if (level->anchor) {
        struct anchor anchor = {vec_last(&builder->nodes), reader->size - level->size_before,
                                level->deepest + level->tagged - builder->depth + 1};
        g_hash_table_insert(reader->anchors, level->anchor,
                            arena_copy(reader->scratch, &anchor, sizeof anchor));
    }
    return true;
}

static bool read_alias(struct reader *reader, const char *name, size_t offset)
{
    struct builder *builder = reader->builder;
    const struct anchor *anchor = g_hash_table_lookup(reader->anchors, name);
    if (!anchor)
        return diag_error(builder->diags, source_span(builder->source, offset),
                          "no anchor '&%s' ends before this alias; if this is a value, quote it",
                          name);
    reader->size += anchor->size;
    if ((reader->aliased += anchor->size) > MAX_EXPANDED_NODES)
        return builder_error(builder, offset, "aliases expand to more than 10 million values");
    if (wants_key(builder))
        return anchor->node.kind == NODE_SCALAR
                   ? builder_key(builder, anchor->node.text, anchor->node.count, offset)
                   : builder_error(builder, offset, "a key must be plain text");
    struct level *level = &reader->levels[reader->depth];
    level->deepest = MAX(level->deepest, builder->depth + anchor->height - 1);
    if (level->deepest > DOCUMENT_MAX_DEPTH)
        return builder_error(builder, offset, "aliases nest too many levels deep");
    builder_add(builder, anchor->node);
    return true;
}

static bool is_null(const char *text, size_t length)
{
    return length == 0 || (length == 1 && text[0] == '~') ||
           (length == 4 &&
            (!strcmp(text, "null") || !strcmp(text, "Null") || !strcmp(text, "NULL")));
}

/* Whether nothing but indentation follows, without the line ending that a whole file would have. */
static bool ends_file(struct reader *reader, yaml_mark_t mark)
{
    const struct source *source = reader->builder->source;
    const char *rest = source->text + MIN(offset_of(reader, mark), source->size);
    return !rest[strspn(rest, " \r\n")] && !strchr("\r\n", source->text[source->size - 1]);
}

static bool read_scalar(struct reader *reader, const yaml_event_t *event, size_t offset)
{
    struct builder *builder = reader->builder;
    const char *text = (const char *)event->data.scalar.value;
    size_t length = event->data.scalar.length;
    bool is_key = wants_key(builder), plain = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    if (!is_key && !begin_node(reader, event->data.scalar.anchor, event->data.scalar.tag, offset))
        return false;
    reader->size += length / BYTES_IN_A_NODE;
    if (is_key)
        return builder_key(builder, text, length, offset);
    if (plain && !length && builder->depth > 1 && ends_file(reader, event->end_mark))
        return builder_error(builder, offset, "the last value is missing; is the file cut short?");
    if (plain && !event->data.scalar.tag && is_null(text, length))
        builder_null(builder, offset);
    else if (!builder_scalar(builder, text, length, !plain, offset))
        return false;
    return end_node(reader);
}

static bool read_event(struct reader *reader, const yaml_event_t *event)
{
    size_t offset = offset_of(reader, event->start_mark);
    switch (event->type) {
    case YAML_SCALAR_EVENT:
        return read_scalar(reader, event, offset);
    case YAML_ALIAS_EVENT:
        return read_alias(reader, (const char *)event->data.alias.anchor, offset);
    case YAML_SEQUENCE_START_EVENT:
        return begin_node(reader, event->data.sequence_start.anchor, event->data.sequence_start.tag,
                          offset) &&
               builder_open(reader->builder, NODE_LIST, offset);
    case YAML_MAPPING_START_EVENT:
        return begin_node(reader, event->data.mapping_start.anchor, event->data.mapping_start.tag,
                          offset) &&
               builder_open(reader->builder, NODE_MAP, offset);
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT:
        return builder_close(reader->builder) && end_node(reader);
    default:
        return true;
    }
}

static bool report_syntax(struct reader *reader, const yaml_parser_t *parser)
{
    struct builder *builder = reader->builder;
    const struct source *source = builder->source;
    if (parser->error == YAML_READER_ERROR)
        return diag_error(builder->diags, source_span(source, parser->problem_offset),
                          "not UTF-8 or UTF-16 text: %s", parser->problem);
    size_t offset = MIN(offset_of(reader, parser->problem_mark), source->size);
    const char *hint = "";
    if (offset == source->size)
        hint = "; is the file cut short?";
    else if (memmem(source->text, offset, "\xc2\xa0", 2))
        hint = "; the file has no-break spaces, which YAML does not take for spaces";
    else if (source->text[offset] == '\t')
        hint = "; indent with spaces, not tabs";
    else if (strchr(":*", source->text[offset]) || (offset && source->text[offset - 1] == '*') ||
             (parser->context && strstr(parser->context, "plain scalar")))
        hint = "; if this is part of a value, quote it";
    return diag_error(builder->diags, source_span(source, offset), "invalid YAML: %s%s",
                      parser->problem ? parser->problem : "out of memory", hint);
}

static bool all_ascii(const struct source *source)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < source->size; i += sizeof bits) {
        uint64_t word;
        memcpy(&word, source->text + i, sizeof word);
        bits |= word;
    }
    return !(bits & 0x8080808080808080U);
}

bool read_yaml(struct builder *builder)
{
    struct reader reader = {builder, arena_new(), .ascii = all_ascii(builder->source)};
    reader.anchors = table_by_name(reader.scratch);
    yaml_parser_t parser;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const yaml_char_t *)builder->source->text,
                                 builder->source->size);
    bool ok = true;
    for (bool more = true; ok && more;) {
        yaml_event_t event;
        ok = yaml_parser_parse(&parser, &event) ? read_event(&reader, &event)
                                                : report_syntax(&reader, &parser);
        more = event.type != YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
        /* One list of plain values closes nothing for the builder to count. */
        ok = ok && (reader.size % 4096 || !builder->budget || !budget_spent(builder->budget));
    }
    yaml_parser_delete(&parser);
    arena_free(reader.scratch);
    return ok;
}
