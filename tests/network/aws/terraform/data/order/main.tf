variable "changed" {
  type = bool
}

locals {
  hosts = ["plain", "overlapping", "waiting", "racing"]
}

resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_subnet" "main" {
  vpc_id                  = aws_vpc.main.id
  cidr_block              = "10.0.1.0/24"
  map_public_ip_on_launch = true
}

resource "aws_internet_gateway" "main" {
  vpc_id = aws_vpc.main.id
}

resource "aws_route" "out" {
  route_table_id         = aws_vpc.main.main_route_table_id
  destination_cidr_block = "0.0.0.0/0"
  gateway_id             = aws_internet_gateway.main.id
}

resource "aws_security_group" "this" {
  for_each = toset(local.hosts)
  vpc_id   = aws_vpc.main.id
}

resource "aws_instance" "this" {
  for_each               = toset(local.hosts)
  ami                    = "ami-12c6146b"
  instance_type          = "t3.micro"
  subnet_id              = aws_subnet.main.id
  vpc_security_group_ids = [aws_security_group.this[each.key].id]
  tags                   = { Name = each.key }
}

# Two rules are replaced by wider ones.
resource "aws_security_group_rule" "plain" {
  security_group_id = aws_security_group.this["plain"].id
  type              = "ingress"
  protocol          = "tcp"
  from_port         = 443
  to_port           = var.changed ? 444 : 443
  cidr_blocks       = ["0.0.0.0/0"]
}

resource "aws_security_group_rule" "overlapping" {
  security_group_id = aws_security_group.this["overlapping"].id
  type              = "ingress"
  protocol          = "tcp"
  from_port         = 443
  to_port           = var.changed ? 444 : 443
  cidr_blocks       = ["0.0.0.0/0"]

  lifecycle {
    create_before_destroy = true
  }
}

# Two groups are opened, and the ACL is closed to one range.
resource "aws_network_acl_rule" "deny" {
  count          = var.changed ? 1 : 0
  network_acl_id = aws_vpc.main.default_network_acl_id
  rule_number    = 10
  rule_action    = "deny"
  protocol       = "-1"
  cidr_block     = "198.51.100.0/24"
}

resource "terraform_data" "closed" {
  input = aws_network_acl_rule.deny[*].id
}

resource "aws_security_group_rule" "waiting" {
  count             = var.changed ? 1 : 0
  security_group_id = aws_security_group.this["waiting"].id
  type              = "ingress"
  protocol          = "tcp"
  from_port         = 22
  to_port           = 22
  cidr_blocks       = ["0.0.0.0/0"]
  depends_on        = [terraform_data.closed]
}

resource "aws_security_group_rule" "racing" {
  count             = var.changed ? 1 : 0
  security_group_id = aws_security_group.this["racing"].id
  type              = "ingress"
  protocol          = "tcp"
  from_port         = 22
  to_port           = 22
  cidr_blocks       = ["0.0.0.0/0"]
}
