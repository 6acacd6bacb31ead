/* Feeds simdjson's events to the builder. */
#include "document/builder.h"
#include "document/json_events.h"

#include <jansson.h>
#include <string.h>

struct reader {
    struct builder *builder;
    size_t start; /* of the document being read */
};

bool json_defers(void *data)
{
    return builder_defers(((const struct reader *)data)->builder);
}

bool json_handle(void *data, enum json_event event, const char *text, size_t length, size_t offset)
{
    const struct reader *reader = data;
    struct builder *builder = reader->builder;
    offset += reader->start;
    switch (event) {
    case JSON_EVENT_MAP:
        return builder_open(builder, NODE_MAP, offset);
    case JSON_EVENT_LIST:
        return builder_open(builder, NODE_LIST, offset);
    case JSON_EVENT_CLOSE:
        return builder_close(builder);
    case JSON_EVENT_KEY:
        return builder_key(builder, text, length, offset);
    case JSON_EVENT_RAW:
        builder_raw(builder, length, offset);
        return true;
    case JSON_EVENT_NULL:
        builder_null(builder, offset);
        return true;
    case JSON_EVENT_ESCAPED:
        return builder_scalar(builder, text, length, true, offset);
    default:
        builder_plain(builder, text, length, event == JSON_EVENT_STRING, offset);
        return true;
    }
}

/* simdjson seldom says where a fault is, so a bad file is read again by jansson, which does. */
static bool report_syntax(const struct reader *reader, struct json_outcome outcome)
{
    const struct source *source = reader->builder->source;
    size_t offset = reader->start + outcome.offset;
    const char *problem = outcome.problem;
    json_error_t error;
    json_t *parsed = json_loadb(source->text + reader->start, source->size - reader->start,
                                JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL, &error);
    if (!parsed) {
        offset = reader->start + (size_t)(error.position > 0 ? error.position - 1 : 0);
        char *quote = strstr(error.text, " near "); /* what follows may be a secret */
        if (quote)
            *quote = '\0';
        problem = json_error_code(&error) == json_error_premature_end_of_input
                      ? "the file is cut short"
                      : error.text;
    }
    json_decref(parsed);
    if (!parsed && json_error_code(&error) == json_error_stack_overflow)
        return builder_too_deep(reader->builder, offset);
    return diag_error(reader->builder->diags, source_span(source, offset), "invalid JSON: %s",
                      problem);
}

/* simdjson first indexes all that it is given, so each page is cut off where its brackets close. */
static size_t page_size(const char *text, size_t size)
{
    size_t depth = 0;
    for (size_t i = 0; i < size; i++) {
        if (text[i] == '"') {
            while (++i < size && text[i] != '"')
                i += text[i] == '\\';
        } else if (text[i] == '{' || text[i] == '[') {
            depth++;
        } else if ((text[i] == '}' || text[i] == ']') && --depth == 0) {
            return i + 1 + strspn(text + i + 1, " \t\r\n");
        }
    }
    return size;
}

/* Several documents end to end are pages of output appended to one file. */
bool read_json(struct builder *builder)
{
    const struct source *source = builder->source;
    struct reader reader = {builder, 0};
    while (reader.start < source->size) {
        const char *text = source->text + reader.start;
        if (reader.start && *text != '{' && *text != '[')
            return builder_error(builder, reader.start, "invalid JSON: text follows the end");
        size_t size = source->size - reader.start;
        struct json_outcome outcome =
            json_parse_events(text, reader.start ? page_size(text, size) : size, &reader);
        if (!outcome.complete)
            return outcome.problem && report_syntax(&reader, outcome);
        reader.start += outcome.offset;
    }
    return true;
}
