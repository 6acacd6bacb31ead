resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_subnet" "this" {
  count      = 3
  vpc_id     = aws_vpc.main.id
  cidr_block = "10.0.${count.index}.0/24"
}

resource "aws_internet_gateway" "main" {
  vpc_id = aws_vpc.main.id
}

resource "aws_eip" "office" {}

locals {
  # Terraform knows neither the items of this list nor how many there are.
  later = split(",", aws_eip.office.public_ip)
  spare = aws_subnet.spare.id
}

resource "aws_security_group" "closed" {
  vpc_id = aws_vpc.main.id
}

resource "aws_security_group" "mixed" {
  vpc_id = aws_vpc.main.id

  ingress {
    protocol    = "tcp"
    from_port   = 80
    to_port     = 80
    cidr_blocks = ["0.0.0.0/0"]
  }

  dynamic "ingress" {
    for_each = local.later
    content {
      protocol    = "tcp"
      from_port   = 22
      to_port     = 22
      cidr_blocks = ["0.0.0.0/0"]
    }
  }
}

resource "aws_security_group" "listed" {
  vpc_id = aws_vpc.main.id
}

resource "aws_ec2_managed_prefix_list" "partners" {
  name           = "partners"
  address_family = "IPv4"
  max_entries    = 5

  dynamic "entry" {
    for_each = local.later
    content {
      cidr = "198.51.100.0/24"
    }
  }
}

resource "aws_vpc_security_group_ingress_rule" "kept" {
  security_group_id = aws_security_group.listed.id
  prefix_list_id    = aws_ec2_managed_prefix_list.partners.id
  ip_protocol       = "tcp"
  from_port         = 22
  to_port           = 22
}

resource "aws_vpc_security_group_ingress_rule" "stray" {
  security_group_id = aws_security_group.listed.id
  cidr_ipv4         = "0.0.0.0/0"
  ip_protocol       = "tcp"
  from_port         = 80
  to_port           = 80
}

resource "aws_vpc_security_group_rules_exclusive" "listed" {
  security_group_id = aws_security_group.listed.id
  ingress_rule_ids  = [aws_vpc_security_group_ingress_rule.kept.id]
  egress_rule_ids   = []
}

resource "aws_route_table" "static" {
  vpc_id = aws_vpc.main.id

  route {
    cidr_block = "0.0.0.0/0"
    gateway_id = aws_internet_gateway.main.id
  }
}

resource "aws_route_table" "dynamic" {
  vpc_id = aws_vpc.main.id

  dynamic "route" {
    for_each = local.later
    content {
      cidr_block = "0.0.0.0/0"
      gateway_id = aws_internet_gateway.main.id
    }
  }
}

resource "aws_route_table_association" "first" {
  subnet_id      = aws_subnet.this[0].id
  route_table_id = aws_route_table.static.id
}

resource "aws_route_table_association" "second" {
  subnet_id      = aws_subnet.this[1].id
  route_table_id = aws_route_table.dynamic.id
}

resource "aws_main_route_table_association" "main" {
  vpc_id         = aws_vpc.main.id
  route_table_id = aws_route_table.static.id
}

resource "aws_network_acl" "open" {
  vpc_id     = aws_vpc.main.id
  subnet_ids = [aws_subnet.this[0].id, aws_subnet.this[1].id]
}

resource "aws_network_acl_rule" "open" {
  count          = 2
  network_acl_id = aws_network_acl.open.id
  egress         = count.index == 0
  rule_number    = 100
  rule_action    = "allow"
  protocol       = "-1"
  cidr_block     = "0.0.0.0/0"
}

resource "aws_default_network_acl" "main" {
  default_network_acl_id = aws_vpc.main.default_network_acl_id

  egress {
    rule_no    = 100
    action     = "allow"
    protocol   = "-1"
    from_port  = 0
    to_port    = 0
    cidr_block = "0.0.0.0/0"
  }

  dynamic "ingress" {
    for_each = local.later
    content {
      rule_no    = 100
      action     = "allow"
      protocol   = "-1"
      from_port  = 0
      to_port    = 0
      cidr_block = "0.0.0.0/0"
    }
  }
}

resource "aws_instance" "closed" {
  ami                         = "ami-12c6146b"
  instance_type               = "t3.micro"
  associate_public_ip_address = true
  subnet_id                   = aws_subnet.this[0].id
  vpc_security_group_ids      = [aws_security_group.closed.id]
}

resource "aws_instance" "mixed" {
  ami                         = "ami-12c6146b"
  instance_type               = "t3.micro"
  associate_public_ip_address = true
  subnet_id                   = aws_subnet.this[0].id
  vpc_security_group_ids      = [aws_security_group.mixed.id]
}

resource "aws_instance" "listed" {
  ami                         = "ami-12c6146b"
  instance_type               = "t3.micro"
  associate_public_ip_address = true
  subnet_id                   = aws_subnet.this[0].id
  vpc_security_group_ids      = [aws_security_group.listed.id]
}

resource "aws_instance" "routed" {
  ami                         = "ami-12c6146b"
  instance_type               = "t3.micro"
  associate_public_ip_address = true
  subnet_id                   = aws_subnet.this[1].id
  vpc_security_group_ids      = [aws_security_group.mixed.id]
}

resource "aws_instance" "filtered" {
  ami                         = "ami-12c6146b"
  instance_type               = "t3.micro"
  associate_public_ip_address = true
  subnet_id                   = aws_subnet.this[2].id
  vpc_security_group_ids      = [aws_security_group.mixed.id]
}

resource "aws_subnet" "spare" {
  vpc_id     = aws_vpc.main.id
  cidr_block = "10.0.9.0/24"
}

resource "aws_network_interface" "spare" {
  subnet_id = local.spare
}

resource "terraform_data" "script" {
  provisioner "local-exec" {
    command = "echo ${aws_security_group.closed.id}"
  }
}

resource "aws_ec2_network_insights_access_scope" "ssh" {
  match_paths {
    source {
      resource_statement {
        resource_types = ["AWS::EC2::InternetGateway"]
      }
    }
    destination {
      resource_statement {
        resources = [aws_instance.closed.id, aws_instance.mixed.id]
      }
      packet_header_statement {
        destination_ports = ["22"]
      }
    }
  }
}
