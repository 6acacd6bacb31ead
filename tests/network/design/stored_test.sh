#!/usr/bin/env bash
# What users stored with a release must open in every later one. The files in version-1 are never
# made again: a later format gets a folder of its own.
# shellcheck source=tests/support/test.sh
. tests/support/test.sh

stored=tests/network/design/version-1
expect 1 check $stored/design.yaml --format json
json_is '[.results[].verdict]' "$(jq -c '[.results[].verdict]' $stored/baseline.json)"
expect 0 check $stored/design.yaml --baseline $stored/baseline.json

sed 's/ip_src: printers, ip_dst: outside/ip_src: printers, ip_dst: 8.8.8.8/' $stored/design.yaml >"$scratch/design.yaml"
expect 1 check "$scratch/design.yaml" --baseline $stored/baseline.json
