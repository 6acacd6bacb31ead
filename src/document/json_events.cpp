// simdjson's On-Demand parser checks only what is visited, so this visits everything that is not
// deferred.
#include "document/json_events.h"

#include <cstring>
#include <simdjson.h>

using namespace simdjson;

namespace
{

struct walker {
    const char *start, *limit;
    void *data;
    const char *at;
    const char *backslash = start; // the next one, once it has been looked for
    error_code error = SUCCESS;

    bool ok(error_code code)
    {
        error = code;
        return code == SUCCESS;
    }

    bool emit(json_event event, std::string_view text = {})
    {
        return json_handle(data, event, text.data(), text.size(), static_cast<size_t>(at - start));
    }

    // Most text has no escapes, and can be handed on without a copy.
    bool plain(const char *text, std::string_view &out)
    {
        if (backslash < text) {
            const void *next = memchr(text, '\\', static_cast<size_t>(limit - text));
            backslash = next ? static_cast<const char *>(next) : limit;
        }
        const char *end = static_cast<const char *>(rawmemchr(text, '"'));
        out = {text, static_cast<size_t>(end - text)};
        return end < backslash;
    }

    bool object(ondemand::object members)
    {
        if (!emit(JSON_EVENT_MAP))
            return false;
        for (auto member : members) {
            ondemand::field field;
            std::string_view key;
            if (!ok(std::move(member).get(field)))
                return false;
            at = field.key().raw() - 1;
            if (!plain(at + 1, key) && !ok(field.unescaped_key().get(key)))
                return false;
            if (!emit(JSON_EVENT_KEY, key) || !value(field.value()))
                return false;
        }
        return emit(JSON_EVENT_CLOSE);
    }

    bool array(ondemand::array elements)
    {
        if (!emit(JSON_EVENT_LIST))
            return false;
        for (auto element : elements) {
            ondemand::value item;
            if (!ok(element.get(item)) || !value(item))
                return false;
        }
        return emit(JSON_EVENT_CLOSE);
    }

    template <typename T> bool raw(T &item)
    {
        std::string_view text;
        if (!ok(item.raw_json().get(text)))
            return false;
        // What simdjson gives may run on past the closing bracket, and it takes either kind.
        size_t close = text.find_last_of(*at == '{' ? '}' : ']');
        return close == text.npos ? ok(TAPE_ERROR)
                                  : emit(JSON_EVENT_RAW, text.substr(0, close + 1));
    }

    template <typename T> bool collection(T &item)
    {
        ondemand::object members;
        ondemand::array elements;
        bool deferred = json_defers(data);
        if (*at == '{')
            return ok(item.get_object().get(members)) &&
                   (deferred ? raw(members) : object(members));
        return ok(item.get_array().get(elements)) && (deferred ? raw(elements) : array(elements));
    }

    bool value(ondemand::value item)
    {
        std::string_view token = item.raw_json_token(), text;
        at = token.data();
        if (*at == '{' || *at == '[')
            return collection(item);
        if (*at == '"')
            return plain(at + 1, text)
                       ? ok(item.get_raw_json_string().error()) && emit(JSON_EVENT_STRING, text)
                       : ok(item.get_string().get(text)) && emit(JSON_EVENT_ESCAPED, text);
        token = token.substr(0, token.find_first_of(" \t\r\n"));
        if (token == "null")
            return emit(JSON_EVENT_NULL);
        return (token == "true" || token == "false" || ok(item.get_double().error())) &&
               emit(JSON_EVENT_LITERAL, token);
    }
};

} // namespace

json_outcome json_parse_events(const char *text, size_t size, void *data)
{
    ondemand::parser parser;
    ondemand::document document;
    walker walk{text, text + size, data, text};
    bool complete = walk.ok(parser.iterate(text, size, size + SIMDJSON_PADDING).get(document));
    if (!complete)
        return {false, error_message(walk.error), size};

    walk.at = text + strspn(text, " \t\r\n");
    complete = walk.collection(document);
    const char *rest;
    if (document.current_location().get(rest) == SUCCESS) {
        if (complete)
            return {true, nullptr, static_cast<size_t>(rest - text)};
        walk.at = std::max(walk.at, rest);
    }
    if (complete)
        return {true, nullptr, size};
    return {false, walk.error ? error_message(walk.error) : nullptr,
            static_cast<size_t>(walk.at - text)};
}
