/* Launch templates. A plan or state describes only the latest version of each. */
#include "network/aws/terraform/types/types.h"

#define TEMPLATE "aws_launch_template"

void tf_put_launch_template(struct tf_draft *template)
{
    if (tf_blocks(template, "network_interfaces").count > 1 ||
        tf_has(template, "network_interfaces.network_interface_id")) {
        tf_put_doubt(template, AWS_IN_GROUP,
                     "has several interfaces, or an existing one, which is not modelled");
        tf_put_doubt(template, AWS_PUBLIC,
                     "has several interfaces, or an existing one, which is not modelled");
        return;
    }
    tf_put(template, FIELDS({"network_interfaces.subnet_id", AWS_IN_SUBNET},
                            {"network_interfaces.security_groups", AWS_IN_GROUP},
                            {"network_interfaces.associate_public_ip_address", AWS_PUBLIC}));
    tf_put_choice(template, "network_interfaces.ipv6_address_count", AWS_ASSIGNS_IPV6, "0", NULL,
                  "true");
    if (tf_has(template, "network_interfaces.ipv6_addresses"))
        aws_put_truth(&template->draft, AWS_ASSIGNS_IPV6, true);
}

/* Whether that version has the network settings that the template's record has. */
static bool is_described(struct tf_instance *template, const char *version)
{
    struct tf_draft view = tf_view(template);
    if (version && strcmp(version, "$Default") == 0)
        version = tf_text(&view, "default_version");
    if (template->is_new || g_strcmp0(version, "$Latest") == 0)
        return true;
    return version && g_strcmp0(version, node_get_text(template->before, "latest_version")) == 0 &&
           !tf_is_changed(template, "vpc_security_group_ids") &&
           !tf_is_changed(template, "security_group_names") &&
           !tf_is_changed(template, "network_interfaces");
}

struct tf_instance *tf_put_template_use(struct tf_draft *host, const char *block,
                                        const char *prefix)
{
    const char *id = arena_printf(host->arena, "%s.%sid", block, prefix);
    const char *name = arena_printf(host->arena, "%s.%sname", block, prefix);
    const char *version = arena_printf(host->arena, "%s.version", block);
    /* It is given by id or by name. For the other, a plan may have the word "unknown". */
    const char *path = !tf_has(host, id) || tf_says(host, id, "unknown") ? name : id;
    struct tf_instance *template = tf_named_at(host, path, TEMPLATE);
    struct tf_instance *seen = template ?: tf_named_at(host, path, "data." TEMPLATE);
    if (seen && !is_described(seen, tf_has(host, version) ? tf_text(host, version) : "$Default")) {
        tf_put_doubt(host, AWS_FROM_TEMPLATE,
                     arena_printf(host->arena,
                                  "may use an older version of %s, and Terraform records only the "
                                  "latest; give the AWS CLI's output instead",
                                  seen->address));
        return NULL;
    }
    tf_put(host, FIELDS({path, AWS_FROM_TEMPLATE, TEMPLATE}));
    return template;
}
