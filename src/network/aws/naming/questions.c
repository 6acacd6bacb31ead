/* NetworkInsightsPaths, as questions. */
#include "network/aws/naming/endpoints.h"

#include "network/packets/notation.h"

#include <string.h>

static void add_end(struct question *question, struct selector *selector, const struct thing *path,
                    enum aws_key key)
{
    struct estate *estate = path->estate;
    struct item item = thing_item(path, key);
    const char *address = key == AWS_DESTINATION ? thing_item(path, AWS_PUBLIC_ADDRESS).text : NULL;
    thing_vec things = item.text ? things_named(estate, item.text) : (thing_vec){0};
    const struct thing *thing = item.text ? estate_find(estate, item.text) : NULL;
    if (!thing && things.count)
        thing = things.items[0];
    selector->at = item.at ? item.at : thing_span(path);
    const char *name = thing ? thing->id : !item.text && !item.doubt ? address : NULL;
    EACH_ITEM (each, name || item.text || item.doubt ? NULL : path, AWS_OPTION)
        if (each.item.text && g_str_has_prefix(each.item.text, "source ip_dst="))
            name = strchr(each.item.text, '=') + 1;
    if (!name)
        question->doubt =
            item.doubt ? item.doubt
            : item.text
                ? estate_words(estate, "%s is not in the input; add what describes it", item.text)
                : "the path has no source or no destination";
    vec_push(estate->arena, &selector->patterns,
             (struct pattern){name ? name : "internet", .at = selector->at});
}

static void add_term(struct question *question, const struct thing *path, struct match *match,
                     enum field field, struct item item)
{
    struct estate *estate = path->estate;
    struct value value;
    question->doubt = first_doubt(question->doubt, item.doubt);
    if (!item.text || item.text[0] == '@' || !strcmp(item.text, "-1"))
        return;
    if (parse_field(field, item.text, &value))
        *match = match_with(estate->arena, *match, field, value_keep(estate->arena, value));
    else
        diag_error(estate->index->model->reading->diags, item.at, "'%s' is no value for %s",
                   item.text, field_name(field));
}

static void add_filters(struct question *question, const struct thing *path)
{
    EACH_ITEM (each, path, AWS_OPTION) {
        const char *text = each.item.text, *name = text ? strchr(text, ' ') : NULL;
        const char *equals = name ? strchr(name, '=') : NULL;
        question->doubt = first_doubt(question->doubt, each.item.doubt);
        for (enum field field = 0; equals && field < FIELD_COUNT; field++)
            if (!strncmp(name + 1, field_name(field), (size_t)(equals - name - 1)))
                add_term(question, path, text[0] == 's' ? &question->packets : &question->arriving,
                         field, (struct item){equals + 1, .at = each.item.at});
    }
}

static void read_expectation(struct question *question, const struct thing *path)
{
    static const char key[] = "canreach:expect=";
    static const char *const words[] = {"reachable", "unreachable"};
    EACH_ITEM (each, path, AWS_TAG) {
        const char *tag = each.item.text ? each.item.text : each.item.doubt;
        if (!g_str_has_prefix(tag, key))
            continue;
        if (!each.item.text)
            question->doubt = "the value of its tag canreach:expect is not known";
        else if (!g_ascii_strcasecmp(tag + strlen(key), words[0]))
            question->expect = EXPECT_POSSIBLE;
        else if (!g_ascii_strcasecmp(tag + strlen(key), words[1]))
            question->expect = EXPECT_UNREACHABLE;
        else
            diag_unknown(path->estate->index->model->reading->diags, each.item.at, "expectation",
                         tag + strlen(key), words, G_N_ELEMENTS(words));
    }
}

void aws_add_questions(struct estate *estate, struct reading *reading)
{
    thing_vec paths = estate_all(estate, AWS_QUESTION);
    VEC_EACH (each, &paths) {
        const struct thing *path = *each;
        struct question *question = ARENA_NEW(reading->arena, struct question);
        *question = (struct question){thing_name(path), thing_span(path), .doubt = path->doubt};
        add_end(question, &question->from, path, AWS_SOURCE);
        add_end(question, &question->to, path, AWS_DESTINATION);
        add_term(question, path, &question->packets, FIELD_IP_SRC, thing_item(path, AWS_ADDRESS));
        add_term(question, path, &question->arriving, FIELD_IP_DST,
                 thing_item(path, AWS_PUBLIC_ADDRESS));
        add_term(question, path, &question->packets, FIELD_PROTOCOL,
                 thing_item(path, AWS_PROTOCOL));
        add_term(question, path, &question->packets, FIELD_DST_PORT,
                 thing_item(path, AWS_FROM_PORT));
        add_filters(question, path);
        read_expectation(question, path);
        vec_push(reading->arena, &reading->questions, question);
    }
}
