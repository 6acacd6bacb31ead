/* Errors as compilers show them: position, message, the offending line and a caret. */
#include "report/text.h"

#include <string.h>

enum { CONTEXT_BYTES = 60 };

size_t report_length_before_secret(const char *line, size_t length)
{
    static const char *const words[] = {"password",
                                        "passwd",
                                        "secret",
                                        "token",
                                        "sharedkey",
                                        "shared_key",
                                        "psk",
                                        "private_key",
                                        "privatekey",
                                        "authkey",
                                        "auth_key",
                                        "credential",
                                        "userdata",
                                        "user_data",
                                        "gatewayconfiguration",
                                        "gateway_configuration"};
    g_autofree char *lower = g_ascii_strdown(line, (gssize)length);
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        const char *found = strstr(lower, words[i]);
        if (found)
            length = MIN(length, (size_t)(found - lower) + strlen(words[i]));
    }
    return length;
}

static void append_piece(GString *out, const char *text, size_t length)
{
    g_autofree char *piece = g_strndup(text, length);
    text_escape(out, g_strdelimit(piece, "\t", ' '));
}

static void write_excerpt(GString *out, struct sources *sources, span at, struct place place)
{
    struct source *source = sources_find(sources, at);
    if (!source->text || source->is_secret)
        return;
    size_t start = source_line_start(sources, source, place.line);
    const char *line = source->text + start;
    size_t length = strcspn(line, "\r\n"), column = MIN(at - source->start - start, length);
    size_t shown = MIN(report_length_before_secret(line, length), column + 2 * CONTEXT_BYTES);
    size_t from = column > 2 * CONTEXT_BYTES ? column - CONTEXT_BYTES : 0;
    if (length == 0 || from > shown)
        return;
    column = MIN(column, shown);

    size_t mark = out->len;
    g_string_append(out, from ? "  ..." : "  ");
    append_piece(out, line + from, column - from);
    int indent = (int)g_utf8_strlen(out->str + mark, -1);
    append_piece(out, line + column, shown - column);
    g_string_append_printf(out, "%s\n%*s^\n", shown < length ? "..." : "", indent, "");
}

/* A word that was cut in two looks like any other mistake. */
static bool may_be_cut(struct sources *sources, const struct diag *diag)
{
    const struct source *source = sources_find(sources, diag->at);
    return source && source->text && source->size && !diag->is_note &&
           !strstr(diag->message, "cut short") &&
           !strchr("\r\n}];", source->text[source->size - 1]) &&
           !strchr(source->text + MIN(diag->at - source->start, source->size), '\n');
}

void report_diags(GString *out, struct diags *diags)
{
    uint32_t shown = 0;
    VEC_EACH (diag, &diags->list) {
        struct place place = sources_locate(diags->sources, diag->at);
        text_escape(out, place.file ? place.file : "canreach");
        if (place.file)
            g_string_append_printf(out, ":%u:%u", place.line, place.column);
        g_string_append(out, diag->is_note ? ": note: " : ": error: ");
        text_escape(out, diag->message);
        g_string_append(out,
                        may_be_cut(diags->sources, diag) ? " (is the file cut short?)\n" : "\n");
        if (place.file)
            write_excerpt(out, diags->sources, diag->at, place);
        shown += !diag->is_note;
    }
    if (shown < diags->error_count)
        g_string_append_printf(out, "canreach: and %u more errors\n", diags->error_count - shown);
}
