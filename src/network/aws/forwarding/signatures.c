#include "network/aws/forwarding/signatures.h"

#include <string.h>

enum { DEEPEST = 16, MOST_TERMS = 100000 };

struct parser {
    const struct variables *variables;
    struct estate *estate;
    enum field field;
    const char *at, *doubt;
    int depth, terms;
};

typedef VEC(struct value) value_vec;

static const struct value *parse_value(struct parser *parser);

static const struct value *give_up(struct parser *parser, const char *what)
{
    if (!parser->doubt)
        parser->doubt = estate_words(
            parser->estate, "a rule of %s has %s, which is not understood or not in the input",
            thing_name(parser->variables->group), what);
    parser->at += strlen(parser->at);
    return NULL;
}

static const struct value *everything(struct parser *parser)
{
    struct arena *arena = parser->estate->arena;
    return value_not(arena, value_any_of(arena, parser->estate->public_addresses, 0));
}

/* What is among the plain items, or with none anything, and not among the negated ones. */
static const struct value *combine(struct parser *parser, value_vec plain, value_vec negated)
{
    struct arena *arena = parser->estate->arena;
    if (!negated.count)
        return value_any_of(arena, plain.items ? plain.items : everything(parser), plain.count);
    if (plain.count)
        vec_push(arena, &negated, *value_not(arena, value_any_of(arena, plain.items, plain.count)));
    return value_not(arena, value_any_of(arena, negated.items, negated.count));
}

static bool parse_item(struct parser *parser, value_vec *plain, value_vec *negated)
{
    parser->at += strspn(parser->at, " \t");
    bool is_negated = *parser->at == '!';
    parser->at += is_negated;
    const struct value *value = parse_value(parser);
    if (value)
        vec_push(parser->estate->arena, is_negated ? negated : plain, *value);
    parser->at += strspn(parser->at, " \t");
    return value != NULL;
}

static const struct value *parse_list(struct parser *parser)
{
    value_vec plain = {0}, negated = {0};
    do {
        parser->at++;
        if (!parse_item(parser, &plain, &negated))
            return NULL;
    } while (*parser->at == ',');
    if (*parser->at != ']')
        return give_up(parser, "an unclosed list");
    parser->at++;
    return combine(parser, plain, negated);
}

static const struct value *parse_variable(struct parser *parser, const char *name)
{
    const struct variables *variables = parser->variables;
    const struct thing *scopes[] = {variables->group, variables->policy};
    const char *resume = parser->at;
    size_t length = strlen(name);
    value_vec plain = {0}, negated = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(scopes) && !plain.count && !negated.count; i++)
        EACH_ITEM (each, scopes[i], AWS_VARIABLE) {
            parser->doubt = first_doubt(parser->doubt, each.item.doubt);
            if (!each.item.text || strncmp(each.item.text, name, length) != 0 ||
                each.item.text[length] != '=')
                continue;
            parser->at = each.item.text + length + 1;
            if (!parse_item(parser, &plain, &negated))
                return NULL;
        }
    parser->at = resume;
    if (plain.count || negated.count)
        return combine(parser, plain, negated);
    if (!strcmp(name, "HOME_NET")) {
        parser->doubt = first_doubt(parser->doubt, variables->vpc->ranges.doubt);
        return variables->vpc->ranges.all;
    }
    const struct value *home =
        strcmp(name, "EXTERNAL_NET") ? NULL : parse_variable(parser, "HOME_NET");
    return home ? value_not(parser->estate->arena, home)
                : give_up(parser, estate_words(parser->estate, "$%s", name));
}

static const struct value *parse_word(struct parser *parser, char *word)
{
    struct value value;
    char *colon = field_is_address(parser->field) ? NULL : strchr(word, ':');
    if (!g_ascii_strcasecmp(word, "any"))
        return everything(parser);
    if (word[0] == '$')
        return parse_variable(parser, word + 1);
    if (colon) {
        *colon = '\0';
        word = (char *)estate_words(parser->estate, "%s-%s", *word ? word : "0",
                                    colon[1] ? colon + 1 : "65535");
    }
    return parse_field(parser->field, word, &value) ? value_keep(parser->estate->arena, value)
                                                    : give_up(parser, word);
}

static const struct value *parse_value(struct parser *parser)
{
    if (parser->depth == DEEPEST || ++parser->terms > MOST_TERMS)
        return give_up(parser, "lists or variables nested too deeply");
    parser->depth++;
    size_t length = *parser->at == '[' ? 0 : strcspn(parser->at, ",] \t");
    char *word = arena_strndup(parser->estate->arena, parser->at, length);
    parser->at += length;
    const struct value *value =
        !length && *parser->at == '[' ? parse_list(parser) : parse_word(parser, word);
    parser->depth--;
    return value;
}

const struct value *signature_value(const struct variables *variables, enum field field,
                                    const char *text, const char **doubt)
{
    struct parser parser = {variables, variables->group->estate, field, text};
    value_vec plain = {0}, negated = {0};
    if (!g_ascii_strcasecmp(text, "any"))
        return NULL;
    while (parse_item(&parser, &plain, &negated) && *parser.at == ',')
        parser.at++;
    if (*parser.at)
        give_up(&parser, text);
    *doubt = first_doubt(*doubt, parser.doubt);
    return parser.doubt ? NULL : combine(&parser, plain, negated);
}

/* A rule as text, in either notation. */
struct written {
    const char *action, *protocol;
    const char *ends[4]; /* source, its ports, destination, its ports */
    bool is_both_ways;
    string_vec options;
    const char *doubt;
    span at;
};

static void read_option(struct signature *signature, const char *option)
{
    static const char *const harmless[] = {"sid",       "rev",      "gid",       "msg",
                                           "classtype", "metadata", "reference", "priority",
                                           "target",    NULL};
    char *name = g_strstrip(g_strndup(option, strcspn(option, ":")));
    if (!g_ascii_strcasecmp(name, "flow")) {
        bool to_server = strstr(option, "to_server") || strstr(option, "from_client");
        bool to_client = strstr(option, "to_client") || strstr(option, "from_server");
        signature->to_server = !to_client;
        signature->to_client = !to_server;
        signature->needs_handshake =
            strstr(option, "established") && !strstr(option, "not_established");
        if (strstr(option, "not_established") && signature->passes)
            signature->doubt = first_doubt(signature->doubt,
                                           "a firewall rule passes only the start of a connection");
    } else if (*name && !g_strv_contains(harmless, name) && !signature->doubt) {
        signature->doubt =
            estate_words(signature->group->estate,
                         "a rule of %s tests `%s`, and only addresses and ports are modelled",
                         thing_name(signature->group), name);
    }
    g_free(name);
}

static const struct value *read_protocol(struct signature *signature, const char *name)
{
    struct estate *estate = signature->group->estate;
    if (!g_ascii_strcasecmp(name, "ip"))
        return NULL;
    if (!g_ascii_strcasecmp(name, "icmp"))
        return values_of(estate, FIELD_PROTOCOL, "1 58");
    if (!g_ascii_strcasecmp(name, "tcp") || !g_ascii_strcasecmp(name, "udp"))
        return values_of(estate, FIELD_PROTOCOL, g_ascii_tolower(name[0]) == 't' ? "6" : "17");
    if (!signature->doubt)
        signature->doubt = estate_words(
            estate, "a rule of %s is for %s, and only addresses and ports are modelled",
            thing_name(signature->group), name);
    return values_of(estate, FIELD_PROTOCOL, "6 17");
}

static void add_written(signature_vec *signatures, const struct variables *variables,
                        const struct written *written)
{
    static const enum field fields[] = {FIELD_IP_SRC, FIELD_SRC_PORT, FIELD_IP_DST, FIELD_DST_PORT};
    struct estate *estate = variables->group->estate;
    if (!g_ascii_strcasecmp(written->action, "alert"))
        return;
    struct signature signature = {
        variables->group,  written->action,   !g_ascii_strcasecmp(written->action, "pass"),
        .to_server = true, .to_client = true, .doubt = written->doubt,
        .at = written->at};
    VEC_EACH (option, &written->options)
        read_option(&signature, *option);
    const struct value *protocol = read_protocol(&signature, written->protocol), *ends[4];
    for (int i = 0; i < 4; i++)
        ends[i] = signature_value(variables, fields[i], written->ends[i], &signature.doubt);
    if (!protocol && (ends[1] || ends[3]))
        protocol = values_of(estate, FIELD_PROTOCOL, "6 17 132");
    for (int way = 0; way <= written->is_both_ways; way++) {
        signature.match = match_of(estate, FIELD_PROTOCOL, protocol);
        for (int i = 0; i < 4; i++)
            signature.match =
                match_with(estate->arena, signature.match, fields[i], ends[(i + 2 * way) % 4]);
        vec_push(estate->arena, signatures, signature);
    }
}

/* Rules that could do anything. */
static void add_opaque(signature_vec *signatures, struct thing *group, struct match match,
                       const char *doubt)
{
    for (int passes = 0; passes < 2; passes++)
        vec_push(group->estate->arena, signatures,
                 (struct signature){group, passes ? "pass" : "drop", passes, match, true, false,
                                    .doubt = doubt, .at = thing_span(group)});
}

static void add_record(signature_vec *signatures, const struct variables *variables,
                       const struct link *rule, const char *doubt)
{
    static const enum aws_key keys[] = {AWS_SOURCE, AWS_SOURCE_PORTS, AWS_DESTINATION,
                                        AWS_DESTINATION_PORTS};
    struct item action = thing_item(rule->thing, AWS_ACTION),
                protocol = thing_item(rule->thing, AWS_PROTOCOL_NAME);
    struct item direction = thing_item(rule->thing, AWS_MODE);
    struct written written = {action.text, protocol.text ? protocol.text : "ip",
                              .is_both_ways = direction.doubt || !g_strcmp0(direction.text, "any"),
                              .at = thing_span(rule->thing)};
    written.doubt =
        first_doubt(first_doubt(doubt, rule->doubt), first_doubt(protocol.doubt, direction.doubt));
    for (int i = 0; i < 4; i++) {
        struct item end = thing_item(rule->thing, keys[i]);
        written.ends[i] = end.text ? end.text : "any";
        written.doubt = first_doubt(written.doubt, end.doubt);
    }
    EACH_ITEM (each, rule->thing, AWS_OPTION) {
        written.doubt = first_doubt(written.doubt, each.item.doubt);
        if (each.item.text)
            vec_push(rule->thing->estate->arena, &written.options, each.item.text);
    }
    if (action.text)
        add_written(signatures, variables, &written);
    else
        add_opaque(signatures, variables->group, (struct match){0},
                   first_doubt(action.doubt, "a firewall rule has no action"));
}

/* The next word of a rule's header, in which brackets hold spaces. */
static const char *next_word(struct arena *arena, const char **at)
{
    const char *start = *at + strspn(*at, " \t"), *end = start;
    for (int depth = 0; *end && *end != '(' && (depth > 0 || !g_ascii_isspace(*end)); end++)
        depth += (*end == '[') - (*end == ']');
    *at = end;
    return arena_strndup(arena, start, (size_t)(end - start));
}

static void split_options(struct arena *arena, const char *at, string_vec *options)
{
    const char *start = at;
    bool is_quoted = false;
    for (; *at; at++) {
        if (*at == '\\' && at[1]) {
            at++;
        } else if (*at == '"') {
            is_quoted = !is_quoted;
        } else if (!is_quoted && (*at == ';' || (*at == ')' && !at[1]))) {
            vec_push(arena, options, arena_strndup(arena, start, (size_t)(at - start)));
            start = at + 1;
        }
    }
}

static void add_line(signature_vec *signatures, const struct variables *variables, const char *line,
                     struct written written)
{
    static const char *const actions[] = {"pass", "drop", "reject", "alert", NULL};
    struct estate *estate = variables->group->estate;
    written.action = next_word(estate->arena, &line);
    written.protocol = next_word(estate->arena, &line);
    written.ends[0] = next_word(estate->arena, &line);
    written.ends[1] = next_word(estate->arena, &line);
    const char *arrow = next_word(estate->arena, &line);
    written.ends[2] = next_word(estate->arena, &line);
    written.ends[3] = next_word(estate->arena, &line);
    written.is_both_ways = !strcmp(arrow, "<>");
    if (strchr(line, '('))
        split_options(estate->arena, strchr(line, '(') + 1, &written.options);
    if (g_strv_contains(actions, written.action) && (written.is_both_ways || !strcmp(arrow, "->")))
        add_written(signatures, variables, &written);
    else
        add_opaque(signatures, variables->group, (struct match){0},
                   estate_words(estate, "a line of the rules of %s is not understood",
                                thing_name(variables->group)));
}

static void add_text(signature_vec *signatures, const struct variables *variables,
                     const struct item *text, const char *doubt)
{
    GString *joined = g_string_new(text->text);
    g_string_replace(joined, "\r", "", 0);
    g_string_replace(joined, "\\\n", "", 0);
    char **lines = g_strsplit(joined->str, "\n", -1);
    for (char **line = lines; *line; line++)
        if (*g_strstrip(*line) && **line != '#')
            add_line(signatures, variables, *line,
                     (struct written){.doubt = first_doubt(doubt, text->doubt), .at = text->at});
    g_strfreev(lines);
    g_string_free(joined, TRUE);
}

void add_signatures(signature_vec *signatures, struct variables variables, const char *doubt)
{
    struct thing *group = variables.group;
    struct estate *estate = group->estate;
    link_vec rules = thing_referrers(group, AWS_FIREWALL_RULE, AWS_PARENT);
    VEC_EACH (rule, &rules)
        add_record(signatures, &variables, rule, doubt);
    EACH_ITEM (each, group, AWS_RULE_TEXT) {
        if (each.item.text)
            add_text(signatures, &variables, &each.item, doubt);
        else
            add_opaque(signatures, group, (struct match){0}, each.item.doubt);
    }
    if (thing_has(group, AWS_DOMAINS) && !thing_says(group, AWS_DOMAINS, "alertlist")) {
        const char *ignored = NULL;
        struct match web = match_with(
            estate->arena, service_match(estate, PROTOCOL_TCP, -1, -1, -1, -1), FIELD_IP_SRC,
            signature_value(&variables, FIELD_IP_SRC, "$HOME_NET", &ignored));
        add_opaque(signatures, group, web,
                   estate_words(estate,
                                "%s filters by domain name, which a packet's header does not tell",
                                thing_name(group)));
    }
    if (thing_hides(group))
        add_opaque(signatures, group, (struct match){0}, thing_hides(group));
}
