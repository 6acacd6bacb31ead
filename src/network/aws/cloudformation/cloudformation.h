/* Reads CloudFormation templates, with what the CDK, SAM and deployment tools put beside them. */
#ifndef NETWORK_AWS_CLOUDFORMATION_CLOUDFORMATION_H
#define NETWORK_AWS_CLOUDFORMATION_CLOUDFORMATION_H

#include "network/aws/reader.h"

extern const struct aws_reader aws_cloudformation_reader;

/* Makes the records of a resource whose type is a CloudFormation type, from a document that has
 * that type's properties. Some of AWS's APIs describe things so. */
void aws_put_as_template(struct aws_model *model, struct aws_resource *resource, const char *id,
                         const struct node *properties);
/* Adds the questions of an access scope that has the form of Network Access Analyzer's JSON. */
void aws_put_access_scope(struct aws_model *model, const char *name, const struct node *scope,
                          const char *doubt);

#endif
