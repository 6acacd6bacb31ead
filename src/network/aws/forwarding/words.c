/* Putting steps into words. */
#include "network/aws/forwarding/stop.h"

void account_detail(const struct step *step, struct account *account, const char *key,
                    const char *value)
{
    if (!value)
        return;
    vec_push(step->arena, &account->details, key);
    vec_push(step->arena, &account->details, value);
}

void account_assumes(const struct step *step, struct account *account, const struct thing *thing)
{
    if (thing->record)
        VEC_EACH (assumption, &thing->record->resource->assumptions)
            strings_add_once(step->arena, &account->assumptions, *assumption);
}

void account_for(const struct step *step, struct account *account, const char *kind,
                 const struct thing *thing)
{
    account->kind = kind;
    account->component = thing_name(thing);
    account->at = thing_span(thing);
    account_detail(step, account, "id", thing_is_dumped(thing) ? thing->id : account->component);
    account_assumes(step, account, thing);
}

void account_cite(const struct step *step, struct account *account, const struct thing *rule)
{
    static const struct {
        enum aws_key key;
        const char *name;
    } shown[] = {
        {AWS_NUMBER, "number"},
        {AWS_ACTION, "action"},
        {AWS_PROTOCOL, "protocol"},
    };
    if (!rule || !rule->record)
        return;
    account->at = thing_span(rule);
    for (size_t i = 0; i < G_N_ELEMENTS(shown); i++)
        account_detail(step, account, shown[i].name, thing_item(rule, shown[i].key).text);
    const char *from = thing_item(rule, AWS_FROM_PORT).text,
               *to = thing_item(rule, AWS_TO_PORT).text;
    if (from && to && (thing_says(rule, AWS_PROTOCOL, "6") || thing_says(rule, AWS_PROTOCOL, "17")))
        account_detail(step, account, "ports",
                       from == to ? from : arena_printf(step->arena, "%s-%s", from, to));
    account_assumes(step, account, rule);
}

void account_says(const struct step *step, struct account *account, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    account->text = arena_vprintf(step->arena, format, args);
    va_end(args);
}

void account_blocks(const struct step *step, struct account *account, const char *code,
                    const char *fix, ...)
{
    account->code = code;
    account->fixed = !fix;
    if (!fix)
        return;
    va_list args;
    va_start(args, fix);
    account->fix = arena_vprintf(step->arena, fix, args);
    va_end(args);
}

void account_asymmetry(const struct step *step, struct account *account, const char *code)
{
    account_says(step, account, "this endpoint did not see the request, and drops its reply");
    account_blocks(step, account, code,
                   "route both directions through one endpoint; behind a transit gateway, turn "
                   "appliance mode on");
}

static bool is_only(const struct value *protocol, unsigned number)
{
    return protocol && value_is_single(protocol) && protocol->low == number;
}

const char *step_service(const struct step *step)
{
    const struct value *protocol = step->values[FIELD_PROTOCOL];
    bool has_ports = !protocol || !value_is_single(protocol) || is_only(protocol, PROTOCOL_TCP) ||
                     is_only(protocol, PROTOCOL_UDP);
    return format_service(step->arena, protocol, has_ports ? step->values[FIELD_DST_PORT] : NULL);
}

const char *step_addresses(const struct step *step, enum field field)
{
    const struct owner *owner = field == FIELD_IP_SRC ? step->spot.src_owner : step->spot.dst_owner;
    const struct ip *ip = owner ? owner->ip : NULL;
    if (ip && ip->is_unassigned) {
        const struct value *block = ranges_first(&ip->nic->subnet->ranges, ip->value.family);
        return block && !ip->is_public
                   ? format_value(step->arena, field, block)
                   : arena_printf(step->arena, "the %saddress of %s",
                                  ip->is_public ? "public " : "", nic_name(ip->nic));
    }
    if (owner_is(owner, OWNER_HOSTED))
        return arena_printf(step->arena, "the address of %s", thing_name(owner->thing));
    if (owner_is(owner, OWNER_SERVICE))
        return arena_printf(step->arena, "the prefix list of %s", thing_name(owner->thing));
    const struct value *values = step->values[field];
    bool is_many = values && values->kind != VALUE_RANGE && owner_is(owner, OWNER_INTERNET);
    if (!values || is_many)
        return step->header.family == FAMILY_V6 ? "::/0" : "0.0.0.0/0";
    const char *text = format_value(step->arena, field, values);
    return value_is_single(values)
               ? arena_printf(step->arena, "%s/%d", text, value_prefix_length(values))
               : text;
}

const char *rule_service(struct arena *arena, struct match match)
{
    const struct value *values[FIELD_COUNT] = {0};
    for (uint32_t i = 0; i < match.count; i++)
        values[match.terms[i].field] = match.terms[i].value;
    if (!values[FIELD_PROTOCOL])
        return "all traffic";
    const char *service = format_service(arena, values[FIELD_PROTOCOL], values[FIELD_DST_PORT]);
    return values[FIELD_ICMP_TYPE]
               ? arena_printf(arena, "%s type %u", service, (unsigned)values[FIELD_ICMP_TYPE]->low)
               : service;
}
