/* Parses modules, their sections and types. */
#include "model/smv/parser.h"

static const struct section {
    const char *keyword;
    enum item_kind kind;
} sections[] = {
    {"VAR", ITEM_VAR},
    {"IVAR", ITEM_IVAR},
    {"FROZENVAR", ITEM_FROZENVAR},
    {"DEFINE", ITEM_DEFINE},
    {"MDEFINE", ITEM_DEFINE},
    {"CONSTANTS", ITEM_CONSTANT},
    {"ISA", ITEM_ISA},
    {"ASSIGN", ITEM_ASSIGN_ALWAYS},
    {"INIT", ITEM_INIT},
    {"INVAR", ITEM_INVAR},
    {"TRANS", ITEM_TRANS},
    {"FAIRNESS", ITEM_FAIRNESS},
    {"JUSTICE", ITEM_FAIRNESS},
    {"COMPASSION", ITEM_COMPASSION},
    {"INVARSPEC", ITEM_INVARSPEC},
    {"SPEC", ITEM_CTLSPEC},
    {"CTLSPEC", ITEM_CTLSPEC},
    {"LTLSPEC", ITEM_LTLSPEC},
    {"PSLSPEC", ITEM_OTHER_SPEC},
    {"COMPUTE", ITEM_OTHER_SPEC},
};

static const struct section *find_section(const struct token *token)
{
    for (size_t i = 0; i < G_N_ELEMENTS(sections) && g_ascii_isupper(*token->text); i++)
        if (g_str_equal(token->text, sections[i].keyword))
            return &sections[i];
    return NULL;
}

bool smv_ends_section(const struct token *token)
{
    return token->kind == TOKEN_END || g_str_equal(token->text, "MODULE") || find_section(token);
}

/* instance = name ["(" [expression {"," expression}] ")"] */
static bool parse_instance(struct parser *p, struct type *type)
{
    struct expr *call = smv_parse_name(p);
    type->kind = SMV_MODULE;
    type->expr = call;
    return call && (!take(p, "(") || take(p, ")") || smv_parse_list(p, call, ")"));
}

static bool sees_instance(const struct parser *p)
{
    if (p->token->kind != TOKEN_NAME)
        return false;
    int depth = 0;
    for (const struct token *token = p->token + 1; token->kind != TOKEN_END; token++) {
        depth += (*token->text == '(') - (*token->text == ')');
        if (!depth && *token->text != ')')
            return *token->text == ';' || token->kind == TOKEN_NAME;
    }
    return true;
}

static bool parse_type_into(struct parser *p, struct type *type)
{
    if (take(p, "boolean"))
        return true;
    if (sees(p, "integer") || sees(p, "real") || sees(p, "clock"))
        return diag_error(p->diags, type->at,
                          "the type '%s' has no bounds; give a range, such as 0..255",
                          p->token->text);
    if ((type->is_signed = take(p, "signed")) || take(p, "unsigned") || sees(p, "word")) {
        type->kind = SMV_WORD;
        return smv_parse_mark(p, "word") && smv_parse_mark(p, "[") &&
               (type->expr = smv_parse_expression(p)) && smv_parse_mark(p, "]");
    }
    if (take(p, "array")) {
        type->kind = SMV_ARRAY;
        if (!(type->index = smv_parse_type(p)))
            return false;
        if (type->index->kind != SMV_RANGE && type->index->kind != SMV_WORD)
            return diag_error(p->diags, type->index->at, "an array's index is a range or a word");
        return smv_parse_mark(p, "of") && (type->element = smv_parse_type(p));
    }
    if ((type->is_process = take(p, "process")) ||
        (sees_instance(p) && !g_str_equal(p->token[1].text, "mod")))
        return parse_instance(p, type);
    if (!(type->expr = smv_parse_set(p)))
        return false;
    type->kind = type->expr->kind == EXPR_SET ? SMV_ENUM : SMV_RANGE;
    return type->kind == SMV_ENUM ||
           (type->expr->kind == EXPR_BINARY && g_str_equal(type->expr->text, "..")) ||
           diag_error(p->diags, type->at, "expected a type");
}

const struct type *smv_parse_type(struct parser *p)
{
    struct type *type = ARENA_NEW(p->diags->arena, struct type);
    type->at = p->token->at;
    bool parsed = smv_parse_deeper(p) && parse_type_into(p, type);
    p->depth--;
    return parsed ? type : NULL;
}

/* assignment = (reference | "init" "(" reference ")" | "next" "(" reference ")") ":=" expression */
static bool parse_assignment(struct parser *p, struct item *item)
{
    bool wrapped = item->kind != ITEM_DEFINE && (sees(p, "init") || sees(p, "next"));
    if (wrapped)
        item->kind = *p->token++->text == 'i' ? ITEM_ASSIGN_INIT : ITEM_ASSIGN_NEXT;
    return (!wrapped || smv_parse_mark(p, "(")) && (item->target = smv_parse_reference(p)) &&
           (!wrapped || smv_parse_mark(p, ")")) && smv_parse_mark(p, ":=") &&
           (item->expr = smv_parse_expression(p));
}

/* The tokens as written, with one space wherever there was a gap. */
static const char *quote(struct parser *p, const struct token *first)
{
    GString *text = g_string_new("");
    for (const struct token *token = first; token < p->token; token++) {
        if (token > first && token[-1].at + token[-1].length < token->at)
            g_string_append_c(text, ' ');
        g_string_append(text, token->text);
    }
    return arena_defer(p->diags->arena, g_free, g_string_free(text, FALSE));
}

/* specification = ["NAME" name ":="] expression ["IN" reference] */
static bool parse_specification(struct parser *p, struct item *item)
{
    const char *keyword = p->token[-1].text;
    if (take(p, "NAME")) {
        const struct token *first = p->token;
        if (!smv_parse_reference(p))
            return false;
        item->name = quote(p, first);
        if (!smv_parse_mark(p, ":="))
            return false;
    }
    const struct token *first = p->token;
    p->logic = item->kind == ITEM_CTLSPEC   ? LOGIC_CTL
               : item->kind == ITEM_LTLSPEC ? LOGIC_LTL
                                            : LOGIC_NONE;
    while (item->kind == ITEM_OTHER_SPEC && !smv_ends_section(p->token))
        p->token++;
    if (item->kind != ITEM_OTHER_SPEC && !(item->expr = smv_parse_expression(p)))
        return false;
    p->logic = LOGIC_NONE;
    item->text = arena_printf(p->diags->arena, "%s %s", keyword, quote(p, first));
    return !take(p, "IN") || (item->target = smv_parse_reference(p));
}

static bool parse_item(struct parser *p, struct item *item)
{
    switch (item->kind) {
    case ITEM_VAR:
    case ITEM_IVAR:
    case ITEM_FROZENVAR:
        return (item->target = smv_parse_reference(p)) && smv_parse_mark(p, ":") &&
               (item->type = smv_parse_type(p)) && smv_parse_mark(p, ";");
    case ITEM_DEFINE:
    case ITEM_ASSIGN_ALWAYS:
        return parse_assignment(p, item) && smv_parse_mark(p, ";");
    case ITEM_CONSTANT:
        return (item->target = smv_parse_reference(p)) && (take(p, ",") || smv_parse_mark(p, ";"));
    case ITEM_ISA:
        return (item->target = smv_parse_name(p));
    case ITEM_COMPASSION:
        return smv_parse_mark(p, "(") && (item->target = smv_parse_expression(p)) &&
               smv_parse_mark(p, ",") && (item->expr = smv_parse_expression(p)) &&
               smv_parse_mark(p, ")");
    default:
        return item->kind >= ITEM_INVARSPEC ? parse_specification(p, item)
                                            : !!(item->expr = smv_parse_expression(p));
    }
}

static bool parse_section(struct parser *p, struct module *module)
{
    const struct section *section = find_section(p->token);
    if (!section)
        return smv_parse_expected(p, "a section, such as VAR, ASSIGN or SPEC");
    bool repeats = section->kind <= ITEM_CONSTANT || section->kind == ITEM_ASSIGN_ALWAYS;
    span keyword_at = p->token++->at;
    while (!repeats || !smv_ends_section(p->token)) {
        struct item item = {section->kind, repeats ? p->token->at : keyword_at};
        if (budget_spent(p->budget) || !parse_item(p, &item))
            return false;
        vec_push(p->diags->arena, &module->items, item);
        if (!repeats)
            return take(p, ";"), true;
    }
    return true;
}

/* module = "MODULE" name ["(" [name {"," name}] ")"] {section} */
static bool parse_module(struct parser *p, GHashTable *modules)
{
    if (!take(p, "MODULE"))
        return smv_parse_expected(p, "'MODULE', or an AIGER or BTOR2 file");
    const struct expr *name = smv_parse_name(p);
    if (!name)
        return false;
    struct module *module = ARENA_NEW(p->diags->arena, struct module);
    *module = (struct module){name->text, name->at};
    if (!g_hash_table_insert(modules, (char *)name->text, module))
        return diag_error(p->diags, name->at, "the module '%s' is declared twice", name->text);
    if (take(p, "(") && !take(p, ")")) {
        do
            vec_push(p->diags->arena, &module->parameters, name = smv_parse_name(p));
        while (name && take(p, ","));
        if (!name || !smv_parse_mark(p, ")"))
            return false;
    }
    while (p->token->kind != TOKEN_END && !sees(p, "MODULE"))
        if (!parse_section(p, module))
            return false;
    return true;
}

GHashTable *smv_parse(struct diags *diags, const struct source *source, struct budget *budget)
{
    struct parser parser = {diags, smv_tokens(diags, source, budget), .budget = budget};
    GHashTable *modules = table_by_name(diags->arena);
    do
        if (!parser.token || !parse_module(&parser, modules))
            return NULL;
    while (parser.token->kind != TOKEN_END);
    return modules;
}
