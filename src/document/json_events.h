/* The one doorway to simdjson, which is C++. */
#ifndef DOCUMENT_JSON_EVENTS_H
#define DOCUMENT_JSON_EVENTS_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum json_event {
    JSON_EVENT_MAP,
    JSON_EVENT_LIST,
    JSON_EVENT_CLOSE,
    JSON_EVENT_KEY,
    JSON_EVENT_STRING,
    JSON_EVENT_ESCAPED, /* a string that had escapes, and so may hold a NUL */
    JSON_EVENT_LITERAL, /* a number or a boolean */
    JSON_EVENT_NULL,
    JSON_EVENT_RAW, /* a whole object or array, for which json_defers was true */
};

/* Handles one event; false stops the parse. It must refuse to open without end. */
bool json_handle(void *data, enum json_event event, const char *text, size_t length, size_t offset);

bool json_defers(void *data);

struct json_outcome {
    bool complete;
    const char *problem; /* NULL if json_handle stopped it */
    size_t offset;       /* of the problem, or of what follows the document */
};

/* Calls json_handle for the object or array that `text` begins with. SOURCE_PADDING readable bytes
 * must follow the text. */
struct json_outcome json_parse_events(const char *text, size_t size, void *data);

#ifdef __cplusplus
}
#endif

#endif
