/* Terraform and OpenTofu: plans and states, with the .tf files that explain them. */
#ifndef NETWORK_AWS_TERRAFORM_TERRAFORM_H
#define NETWORK_AWS_TERRAFORM_TERRAFORM_H

#include "network/aws/reader.h"

extern const struct aws_reader aws_terraform_reader;
/* The parts of a plan or state that mostly repeat others: see struct item_sink. */
bool tf_defers(const char *top, const char *parent, const char *key);

#endif
