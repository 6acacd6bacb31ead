/* ECS tasks in bridge or host mode, which use the interfaces of their cluster's instances. Nothing
 * declares those: an instance joins the cluster that its start-up script names. */
#include "network/aws/cloudformation/making.h"

#include <string.h>

typedef VEC(struct declaration *) declaration_vec;

static bool has_text(const struct node *node, const char *part, bool is_whole)
{
    NODE_EACH (item, node)
        if (has_text(item, part, is_whole))
            return true;
    return node_text(node) &&
           (is_whole ? !strcmp(node->text, part) : strstr(node->text, part) != NULL);
}

static bool joins_a_cluster(const struct declaration *launch)
{
    return launch && (has_text(launch->node, "ECS_CLUSTER", false) ||
                      has_text(launch->node, "settings.ecs", false) ||
                      has_text(launch->node, "Initialize-ECSAgent", false));
}

/* Returns NULL unless it names just one. */
static struct declaration *cluster_joined(const struct declaration *launch)
{
    struct declaration *found = NULL;
    VEC_EACH (each, &launch->stack->declarations) {
        if (!declaration_is(*each, "AWS::ECS::Cluster"))
            continue;
        g_autofree char *variable = g_strdup_printf("${%s}", (*each)->logical_id);
        if (!has_text(launch->node, (*each)->logical_id, true) &&
            !has_text(launch->node, variable, false))
            continue;
        if (found)
            return NULL;
        found = *each;
    }
    return found;
}

/* What has the script that a host starts with. */
static struct declaration *launch_of(struct declaration *host)
{
    static const char *const paths[] = {
        "LaunchConfigurationName", "LaunchTemplate.LaunchTemplateId",
        "MixedInstancesPolicy.LaunchTemplate.LaunchTemplateSpecification.LaunchTemplateId"};
    struct making view = {host->stack->cfn, host, declaration_properties(host)};
    for (size_t i = 0; i < G_N_ELEMENTS(paths) && !joins_a_cluster(host); i++)
        if (making_has(&view, paths[i]))
            return declaration_of(view.cfn, making_get(&view, paths[i]));
    return making_has(&view, "LaunchTemplate") && !joins_a_cluster(host) ? NULL : host;
}

/* Gives none unless it is known of every host whether it joins. */
static declaration_vec instances_of(struct cfn *cfn, const struct declaration *cluster)
{
    declaration_vec hosts = {0};
    VEC_EACH (stack, &cfn->stacks)
        VEC_EACH (each, &(*stack)->declarations) {
            if ((!declaration_is(*each, "AWS::EC2::Instance") &&
                 !declaration_is(*each, "AWS::AutoScaling::AutoScalingGroup")) ||
                existence(*each) == IS_FALSE)
                continue;
            struct declaration *launch = launch_of(*each);
            struct declaration *joined = joins_a_cluster(launch) ? cluster_joined(launch) : NULL;
            if (!launch || (joins_a_cluster(launch) && !joined))
                return (declaration_vec){0};
            if (joined && joined == cluster)
                vec_push(cfn->arena, &hosts, *each);
        }
    return hosts;
}

/* The item of a list whose key has this value. */
static struct datum item_with(struct cfn *cfn, struct datum list, const char *key,
                              struct datum wanted)
{
    for (uint32_t i = 0; list.kind == DATUM_LIST && i < list.count; i++) {
        struct datum value = datum_field(cfn, list.items[i], key);
        if (value.kind == DATUM_TEXT && wanted.kind == DATUM_TEXT &&
            !strcmp(value.text, wanted.text))
            return list.items[i];
    }
    return (struct datum){DATUM_NONE};
}

static void put_host_port(struct making *registration, const struct making *item)
{
    struct cfn *cfn = item->cfn;
    struct declaration *definition =
        declaration_of(cfn, declaration_property(item->declaration, "TaskDefinition"));
    struct making task = {cfn, definition,
                          definition ? declaration_properties(definition)
                                     : (struct datum){DATUM_NONE}};
    struct datum container = item_with(cfn, making_get(&task, "ContainerDefinitions"), "Name",
                                       making_get(item, "ContainerName"));
    struct making mapping = {cfn, definition,
                             item_with(cfn, datum_field(cfn, container, "PortMappings"),
                                       "ContainerPort", making_get(item, "ContainerPort"))};
    enum truth is_shared = making_is(&task, "NetworkMode", "host");
    if (is_shared == IS_TRUE) {
        put_datum(registration, AWS_FROM_PORT, making_get(item, "ContainerPort"));
    } else if (is_shared != IS_FALSE || mapping.properties.kind != DATUM_MAP) {
        aws_put_unknown(
            &registration->draft, AWS_FROM_PORT,
            arena_printf(
                cfn->arena,
                "the host port of %s is not known; give the template of its task definition",
                item->declaration->logical_id),
            item->properties.at);
    } else if (making_is(&mapping, "HostPort", "0") == IS_TRUE ||
               !put_datum(registration, AWS_FROM_PORT, making_get(&mapping, "HostPort"))) {
        /* Docker picks one of Linux's ephemeral ports. */
        aws_put(&registration->draft, AWS_FROM_PORT, "32768", NO_SPAN);
        aws_put(&registration->draft, AWS_TO_PORT, "60999", NO_SPAN);
    }
}

static declaration_vec hosts_of(const struct making *service)
{
    return instances_of(service->cfn, declaration_of(service->cfn, making_get(service, "Cluster")));
}

static void put_target(struct making *service, const struct making *item)
{
    declaration_vec hosts = hosts_of(service);
    struct making registration;
    making_begin(&registration, item, AWS_REGISTRATION, item->properties);
    put_properties(&registration, service_balancers);
    VEC_EACH (host, &hosts)
        aws_put(&registration.draft, AWS_TARGET, (*host)->id, NO_SPAN);
    if (hosts.count)
        put_host_port(&registration, item);
    else
        put_own_id(&registration, AWS_TARGET);
    aws_end(&registration.draft);
}

void put_tasks_on_instances(struct making *service)
{
    declaration_vec hosts = hosts_of(service);
    each_item(service, "LoadBalancers", put_target);
    VEC_EACH (host, &hosts)
        aws_put(&service->draft, AWS_SUBJECT, (*host)->id, NO_SPAN);
    if (hosts.count)
        return;
    service->draft.kind = AWS_UNMODELLED;
    aws_put(&service->draft, AWS_DESCRIPTION,
            arena_printf(service->cfn->arena,
                         "the tasks of %s share the interfaces of its cluster's instances, and the "
                         "input does not show which those are; ask about the instances",
                         service->declaration->logical_id),
            NO_SPAN);
}
