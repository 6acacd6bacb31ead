Transform: AWS::LanguageExtensions
Parameters:
  Env: {Type: String, Default: prod, AllowedValues: [dev, prod]}
  Pick: {Type: String, AllowedValues: [a, b]}
  List: {Type: CommaDelimitedList, Default: 'x, y ,z'}
  Secret: {Type: String, NoEcho: true, Default: hunter2}
  Stored: {Type: 'AWS::SSM::Parameter::Value<String>', Default: /a/b}
Mappings:
  Sizes: {dev: {n: 1}, prod: {n: 2}}
Conditions:
  Big: !Equals [!Ref Env, prod]
  Open: !Or [!Not [!Condition Big], !And [!Equals [!Ref Pick, a], !Equals [!Ref Secret, b]]]
Resources:
  Vpc: {Type: AWS::EC2::VPC, Properties: {CidrBlock: !Join [., !Split [-, 10-0-0-0/16]]}}
  Fn::ForEach::Subnets:
  - N
  - ['0', '1']
  - Subnet${N}:
      Type: AWS::EC2::Subnet
      Properties:
        VpcId: !Ref Vpc
        CidrBlock: !Select [!Ref N, !Cidr [!GetAtt Vpc.CidrBlock, 4, 8]]
        AvailabilityZone: !Select [!FindInMap [Sizes, !Ref Env, n, {DefaultValue: 0}], !GetAZs '']
  Host:
    Type: AWS::EC2::Instance
    Condition: Big
    Properties:
      SubnetId: !If [Open, !Ref Subnet0, {Fn::ImportValue: !Sub '${AWS::StackName}-subnet'}]
      PrivateIpAddress: !If [Big, !Sub ['10.0.1.${n}', {n: {Fn::Length: !Ref List}}], !Ref AWS::NoValue]
      Tags: [{Key: !Ref Stored, Value: !Sub '${Secret}${!x}{{resolve:ssm:a}}'}]
Outputs:
  Subnet: {Value: !Ref Subnet1, Export: {Name: !Sub '${AWS::StackName}-subnet'}}
