#include "network/aws/records.h"

#include "network/aws/aws.h"
#include "support/test.h"

#include <glib.h>
#include <string.h>

#define NAMED(name) [AWS_##name] = #name

static const char *const kinds[AWS_KIND_COUNT] = {
    NAMED(VPC),
    NAMED(BLOCK),
    NAMED(SUBNET),
    NAMED(SUBNET_GROUP),
    NAMED(ROUTE_TABLE),
    NAMED(ROUTE),
    NAMED(TABLE_ASSOCIATION),
    NAMED(PROPAGATION),
    NAMED(ACL),
    NAMED(ACL_RULE),
    NAMED(ACL_ASSOCIATION),
    NAMED(GROUP),
    NAMED(GROUP_RULE),
    NAMED(PREFIX_LIST),
    NAMED(PREFIX_ENTRY),
    NAMED(HOST),
    NAMED(INTERFACE),
    NAMED(TEMPLATE),
    NAMED(ATTACHMENT),
    NAMED(ELASTIC_IP),
    NAMED(INTERNET_GATEWAY),
    NAMED(EGRESS_GATEWAY),
    NAMED(NAT_GATEWAY),
    NAMED(PEERING),
    NAMED(VPN_GATEWAY),
    NAMED(CONNECTION),
    NAMED(TRANSIT_GATEWAY),
    NAMED(TRANSIT_TABLE),
    NAMED(TRANSIT_ATTACHMENT),
    NAMED(ENDPOINT),
    NAMED(ENDPOINT_SERVICE),
    NAMED(BALANCER),
    NAMED(LISTENER),
    NAMED(LISTENER_RULE),
    NAMED(TARGET_GROUP),
    NAMED(REGISTRATION),
    NAMED(FIREWALL),
    NAMED(FIREWALL_POLICY),
    NAMED(RULE_GROUP_USE),
    NAMED(RULE_GROUP),
    NAMED(FIREWALL_RULE),
    NAMED(PUBLIC_ACCESS),
    NAMED(QUESTION),
    NAMED(UNMODELLED),
};

static const char *const keys[AWS_KEY_COUNT] = {
    NAMED(ID),
    NAMED(PARENT),
    NAMED(SUBJECT),
    NAMED(TARGET),
    NAMED(PEER),
    NAMED(TABLE),
    NAMED(LIST),
    NAMED(IN_VPC),
    NAMED(IN_SUBNET),
    NAMED(IN_GROUP),
    NAMED(FROM_TEMPLATE),
    NAMED(DEFAULT_GROUP),
    NAMED(DEFAULT_ACL),
    NAMED(MAIN_TABLE),
    NAMED(PROPAGATION_TABLE),
    NAMED(SERVICE),
    NAMED(NAME),
    NAMED(TAG),
    NAMED(DESCRIPTION),
    NAMED(ZONE),
    NAMED(ZONE_ID),
    NAMED(REGION),
    NAMED(PEER_REGION),
    NAMED(SOURCE),
    NAMED(DESTINATION),
    NAMED(SOURCE_PORTS),
    NAMED(DESTINATION_PORTS),
    NAMED(VARIABLE),
    NAMED(RULE_TEXT),
    NAMED(OPTION),
    NAMED(TYPE),
    NAMED(MODE),
    NAMED(STATE),
    NAMED(ACTION),
    NAMED(STATEFUL_ACTION),
    NAMED(PROTOCOL_NAME),
    NAMED(DOMAINS),
    NAMED(CIDR),
    NAMED(ADDRESS),
    NAMED(PUBLIC_ADDRESS),
    NAMED(PROTOCOL),
    NAMED(NUMBER),
    NAMED(FROM_PORT),
    NAMED(TO_PORT),
    NAMED(ICMP_TYPE),
    NAMED(ICMP_CODE),
    NAMED(IS_DEFAULT),
    NAMED(PUBLIC),
    NAMED(ASSIGNS_IPV6),
    NAMED(CHECKS_ADDRESSES),
    NAMED(EGRESS),
    NAMED(OPEN_EGRESS),
    NAMED(BLACKHOLE),
    NAMED(PROPAGATED),
    NAMED(STATIC_ONLY),
    NAMED(DEFAULT_ASSOCIATION),
    NAMED(DEFAULT_PROPAGATION),
    NAMED(GROUP_REFERENCES),
    NAMED(APPLIANCE_MODE),
    NAMED(CROSS_ZONE),
    NAMED(KEEPS_CLIENT),
    NAMED(CHECKS_PRIVATE_LINK),
    NAMED(STATEFUL),
    NAMED(DENIES_GATEWAY),
    NAMED(MULTI_ZONE),
};

struct reading *reading_new(struct diags *diags)
{
    struct reading *reading = ARENA_NEW(diags->arena, struct reading);
    *reading = (struct reading){diags->arena, diags, ARENA_NEW(diags->arena, struct budget)};
    budget_start(reading->budget);
    diags_clear(diags);
    return reading;
}

struct aws_model *model_read(struct reading *reading, const char *const *files)
{
    struct aws *aws = aws_new(reading);
    for (; *files; files += 2) {
        struct source *source =
            files[1] ? source_from_text(reading->diags, files[0], files[1], strlen(files[1]))
                     : source_read(reading->diags, files[0]);
        if (source && aws_wants_text(files[0]))
            aws_read_text(aws, source);
        else if (source)
            NODE_EACH (document, document_parse(reading->arena, source, reading->diags, NULL))
                aws_read_document(aws, source, document);
    }
    return reading->diags->error_count ? NULL : aws_finish_model(aws);
}

static void append_word(GString *out, const char *word)
{
    g_autofree char *lower = g_ascii_strdown(word ?: "other", -1);
    g_string_append_printf(out, " %s", lower);
}

static void append_record(GString *out, const struct aws_record *record)
{
    static const char *const before[] = {"=", "?(", "$(", "|"}, *const after[] = {"", ")", ")", ""};
    const struct aws_resource *resource = record->resource;
    g_string_append(out, resource->name);
    append_word(out, kinds[record->kind]);
    g_string_append_c(out, ':');
    for (const struct aws_fact *fact = record->facts; fact < record->facts + record->count;
         fact++) {
        append_word(out, keys[fact->key]);
        g_string_append_printf(out, "%s%s%s", before[fact->form], fact->text, after[fact->form]);
    }
    if (resource->doubt)
        g_string_append_printf(out, " [maybe: %s]", resource->doubt);
    g_string_append(out, resource->is_lookup ? " [lookup]\n" : "\n");
}

const char *records_text(struct reading *reading, const struct aws_model *model)
{
    if (!model)
        return test_errors(reading->diags);
    g_autoptr(GString) out = g_string_new(NULL);
    VEC_EACH (record, &model->records)
        append_record(out, *record);
    return arena_strdup(reading->arena, out->str);
}

const char *records_read(struct reading *reading, const char *const *files)
{
    return records_text(reading, model_read(reading, files));
}
