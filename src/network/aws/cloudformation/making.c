#include "network/aws/cloudformation/making.h"

#include <string.h>

static bool is_id(enum aws_key key)
{
    return key < AWS_NAME;
}

static bool is_address(enum aws_key key)
{
    return key >= AWS_CIDR && key < AWS_PROTOCOL;
}

struct declaration *resource_in(struct cfn *cfn, const char *text)
{
    const struct symbol *symbol = symbol_alone(cfn, text);
    if (g_str_has_prefix(text, "arn:") && strrchr(text, '/'))
        symbol = symbol_alone(cfn, strrchr(text, '/') + 1);
    else if (g_str_has_prefix(text, "com.amazonaws.vpce."))
        symbol = symbol_alone(cfn, strrchr(text, '.') + 1);
    return symbol ? symbol->resource : NULL;
}

/* Returns the text as the model should have it, or NULL if it is not known. */
static const char *known_text(struct making *making, struct property property, struct datum datum)
{
    struct cfn *cfn = making->cfn;
    enum aws_key key = property.key;
    if (datum.kind != DATUM_TEXT || strstr(datum.text, "{{resolve:"))
        return NULL;
    bool refers = is_id(key) || making->draft.kind == AWS_QUESTION;
    struct declaration *resource = refers && key < AWS_TYPE ? resource_in(cfn, datum.text) : NULL;
    if (!resource && property.named)
        resource = declaration_named(cfn, property.named, datum.text);
    if (resource)
        return resource->id;
    if (key == AWS_ZONE)
        datum = zone_in_region(making->declaration->stack, datum);
    if (key < AWS_TYPE || is_address(key))
        return text_standing_in(cfn, datum.text, is_address(key));
    return datum_doubt(cfn, datum) ? NULL : datum.text;
}

static const char *why_unknown(struct cfn *cfn, struct datum datum)
{
    const char *dynamic = datum.kind == DATUM_TEXT ? strstr(datum.text, "{{resolve:") : NULL;
    if (dynamic)
        return arena_printf(cfn->arena,
                            "%s is looked up at deployment; give the template with its value",
                            text_shown(cfn, dynamic));
    /* The Region has a stand-in, so is seldom what is missing. */
    const char *start, *text = datum.kind == DATUM_TEXT ? datum.text : "";
    for (const struct symbol *symbol; (symbol = symbol_find(cfn, text, &start, &text));)
        if (!symbol->stand_in)
            return symbol->why;
    return datum_doubt(cfn, datum);
}

/* Returns false if the datum could be something that is not known. */
static bool gather_choices(struct making *making, struct property property, struct datum datum,
                           string_vec *choices)
{
    struct cfn *cfn = making->cfn;
    if (datum.kind == DATUM_EITHER || (datum.kind == DATUM_LIST && !datum.why)) {
        for (uint32_t i = 0; i < datum.count; i++)
            if (!gather_choices(making, property, datum.items[i], choices))
                return false;
        return true;
    }
    const char *text = known_text(making, property, datum);
    if (text)
        strings_add_once(cfn->arena, choices, text);
    return text || datum.kind == DATUM_NONE;
}

static void put_not_known(struct making *making, struct property property, struct datum datum)
{
    struct cfn *cfn = making->cfn;
    string_vec choices = {0};
    /* Only ids have choices: a branch that is not taken need not suit the key. */
    bool has_choices = is_id(property.key) && gather_choices(making, property, datum, &choices);
    const struct symbol *symbol = datum.kind == DATUM_TEXT ? symbol_alone(cfn, datum.text) : NULL;
    bool is_one_value =
        symbol && !has_choices && !symbol->is_computed && strcmp(symbol->label, "?") != 0;
    aws_put_form(&making->draft, property.key, is_one_value ? AWS_SYMBOL : AWS_UNKNOWN,
                 why_unknown(cfn, datum), datum.at);
    for (uint32_t i = 0; has_choices && i < choices.count; i++)
        aws_put_form(&making->draft, property.key, AWS_CHOICE, choices.items[i], datum.at);
}

/* A logical id is no id to AWS, though the model knows the resource by it. */
static bool lacks_ref(const struct making *making, struct property property, struct datum datum)
{
    return is_id(property.key) && property.key != AWS_ID && making->draft.kind != AWS_QUESTION &&
           g_hash_table_contains(making->declaration->stack->declared, datum.text) &&
           !(property.named && declaration_named(making->cfn, property.named, datum.text));
}

static bool put_value(struct making *making, struct property property, struct datum datum,
                      bool takes_list)
{
    struct cfn *cfn = making->cfn;
    if (datum.kind == DATUM_NONE || (datum.kind == DATUM_TEXT && !*datum.text))
        return false;
    if (datum.kind == DATUM_FAULT)
        return !report(cfn, datum);
    if (datum.kind == DATUM_LIST && takes_list) {
        bool any = datum.why != NULL;
        for (uint32_t i = 0; i < datum.count && !datum.may_be_shorter; i++)
            any |= put_value(making, property, datum.items[i], true);
        aws_put_unknown(&making->draft, property.key, datum.why, datum.at);
        return any;
    }
    const char *text = known_text(making, property, datum);
    if (text && lacks_ref(making, property, datum))
        aws_put_unknown(
            &making->draft, property.key,
            arena_printf(cfn->arena, "%s is written as plain text; write !Ref %s", text, text),
            datum.at);
    else if (text)
        aws_put(&making->draft, property.key, text, datum.at);
    else if (why_unknown(cfn, datum))
        put_not_known(making, property, datum);
    else
        report(cfn, datum_fault(cfn, datum.at, "%s takes one value, not a %s",
                                property.path ?: "this property",
                                datum.kind == DATUM_LIST ? "list" : "mapping"));
    return true;
}

bool put_datum(struct making *making, enum aws_key key, struct datum datum)
{
    return put_value(making, (struct property){.key = key}, datum, true);
}

/* Follows the path's first key, and moves the path on. */
static struct datum step(const struct making *making, struct datum datum, const char **path,
                         bool *is_list)
{
    char key[64];
    size_t length = strcspn(*path, ".[");
    g_strlcpy(key, *path, MIN(length + 1, sizeof key));
    *is_list = (*path)[length] == '[';
    *path += length + strspn(*path + length, "[].");
    return datum_field(making->cfn, datum, key);
}

/* Applies the rest of a path to each item, where the datum is a list. */
static struct datum follow(const struct making *making, struct datum datum, const char *path,
                           bool *is_list)
{
    struct cfn *cfn = making->cfn;
    if (!*path)
        return datum;
    if (datum.kind == DATUM_EITHER) {
        bool other = *is_list;
        struct datum one = follow(making, datum.items[0], path, is_list);
        return datum_either(cfn, one, follow(making, datum.items[1], path, &other), datum.why);
    }
    if (datum.kind == DATUM_LIST && *is_list) {
        struct datum *items = ARENA_ARRAY(cfn->arena, struct datum, datum.count);
        for (uint32_t i = 0; i < datum.count; i++)
            items[i] = follow(making, datum.items[i], path, &(bool){false});
        datum.items = items;
        return datum;
    }
    datum = step(making, datum, &path, is_list);
    return follow(making, datum, path, is_list);
}

struct datum making_get(const struct making *making, const char *path)
{
    return follow(making, making->properties, path, &(bool){false});
}

bool making_has(const struct making *making, const char *path)
{
    struct datum datum = making_get(making, path);
    return datum.kind != DATUM_NONE && (datum.kind != DATUM_TEXT || *datum.text) &&
           (datum.kind != DATUM_LIST || datum.count || datum.why);
}

enum truth making_is(const struct making *making, const char *path, const char *word)
{
    struct datum datum = making_get(making, path);
    if (datum.kind == DATUM_FAULT)
        report(making->cfn, datum);
    if (why_unknown(making->cfn, datum))
        return IS_UNDECIDED;
    return datum.kind == DATUM_TEXT && !g_ascii_strcasecmp(datum.text, word) ? IS_TRUE : IS_FALSE;
}

static bool put_property(struct making *making, struct property property)
{
    return put_value(making, property, making_get(making, property.path),
                     strchr(property.path, '[') != NULL);
}

bool put_path(struct making *making, const char *path, enum aws_key key)
{
    return put_property(making, (struct property){path, key});
}

void put_properties(struct making *making, const struct property *properties)
{
    for (; properties && properties->path; properties++)
        put_property(making, *properties);
}

void put_unless(struct making *making, enum aws_key key, const char *path, const char *off)
{
    enum truth is_off = making_is(making, path, off);
    if (is_off == IS_UNDECIDED)
        put_path(making, path, key);
    else if (making_has(making, path))
        aws_put_truth(&making->draft, key, is_off == IS_FALSE);
}

void put_own_id(struct making *making, enum aws_key key)
{
    aws_put(&making->draft, key, making->declaration->id, making->declaration->at);
}

void put_prefixed(struct making *making, enum aws_key key, const char *prefix, struct datum datum)
{
    struct cfn *cfn = making->cfn;
    for (uint32_t i = 0; datum.kind == DATUM_LIST && i < datum.count; i++)
        put_prefixed(making, key, prefix, datum.items[i]);
    if (datum.kind == DATUM_TEXT && !why_unknown(cfn, datum))
        put_datum(making, key,
                  datum_text(arena_printf(cfn->arena, "%s%s", prefix, datum.text), datum.at));
    else if (datum.kind != DATUM_FAULT && why_unknown(cfn, datum))
        aws_put_unknown(&making->draft, key, why_unknown(cfn, datum), datum.at);
    else if (datum.kind != DATUM_LIST)
        put_datum(making, key, datum);
}

void put_port_range(struct making *making, enum aws_key key, const char *prefix, char separator,
                    const struct making *range)
{
    struct datum from = making_get(range, "FromPort"), to = making_get(range, "ToPort");
    if (range->doubt)
        aws_put_unknown(&making->draft, key, range->doubt, range->properties.at);
    else if (from.kind == DATUM_TEXT && !datum_doubt(making->cfn, from) && to.kind != DATUM_NONE)
        put_prefixed(making, key,
                     arena_printf(making->cfn->arena, "%s%s%c", prefix, from.text, separator), to);
    else
        put_prefixed(making, key, prefix, from.kind != DATUM_NONE ? from : to);
}

void making_begin(struct making *part, const struct making *whole, enum aws_kind kind,
                  struct datum properties)
{
    struct cfn *cfn = whole->cfn;
    struct declaration *declaration = whole->declaration;
    struct aws_resource *resource = declaration->resource;
    if (whole->doubt) {
        resource = arena_copy(cfn->arena, resource, sizeof *resource);
        resource->doubt = whole->doubt;
        vec_push(cfn->arena, &declaration->parts, resource);
    }
    part->cfn = cfn;
    part->declaration = declaration;
    part->properties = properties;
    part->doubt = whole->doubt;
    aws_begin(&part->draft, cfn->model, resource, kind, properties.at ?: declaration->at);
}

void begin_child(struct making *child, const struct making *item, enum aws_kind kind,
                 const struct property *properties)
{
    making_begin(child, item, kind, item->properties);
    put_own_id(child, AWS_PARENT);
    put_properties(child, properties);
}

struct visit {
    struct making *making;
    void (*visit)(struct making *making, const struct making *item);
};

static void visit_items(const struct visit *visit, struct datum datum, const char *doubt)
{
    struct making *making = visit->making;
    if (datum.kind == DATUM_FAULT) {
        report(making->cfn, datum);
    } else if (datum.kind == DATUM_EITHER || datum.kind == DATUM_LIST) {
        for (uint32_t i = 0; i < datum.count; i++)
            visit_items(visit, datum.items[i], datum.kind == DATUM_EITHER ? datum.why : doubt);
        if (datum.kind == DATUM_LIST && datum.why)
            visit_items(visit, datum_unknown(datum.why, datum.at), doubt);
    } else if (datum.kind != DATUM_NONE) {
        struct making item = {making->cfn, making->declaration, datum};
        item.doubt = datum.kind == DATUM_MAP ? doubt : why_unknown(making->cfn, datum) ?: doubt;
        visit->visit(making, &item);
    }
}

void each_item(struct making *making, const char *path,
               void (*visit)(struct making *making, const struct making *item))
{
    visit_items(&(struct visit){making, visit}, making_get(making, path), making->doubt);
}

static struct datum setting_in(struct cfn *cfn, struct datum datum, const char *key)
{
    if (datum.kind == DATUM_EITHER)
        return datum_either(cfn, setting_in(cfn, datum.items[0], key),
                            setting_in(cfn, datum.items[1], key), datum.why);
    for (uint32_t i = 0; datum.kind == DATUM_LIST && i < datum.count; i++) {
        struct datum value = setting_in(cfn, datum.items[i], key);
        if (value.kind != DATUM_NONE)
            return value;
    }
    struct datum name = datum.kind == DATUM_MAP ? datum_field(cfn, datum, "Key") : datum;
    if (name.kind == DATUM_FAULT)
        return name;
    if (datum_doubt(cfn, name))
        return datum_unknown(datum_doubt(cfn, name), name.at);
    return name.kind == DATUM_TEXT && strcmp(name.text, key) == 0 ? datum_field(cfn, datum, "Value")
                                                                  : (struct datum){DATUM_NONE};
}

struct datum attribute_setting(struct making *making, const char *path, const char *key)
{
    return setting_in(making->cfn, making_get(making, path), key);
}
