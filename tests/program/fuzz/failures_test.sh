#!/usr/bin/env bash
# Every kind of failure, in the machine and under the sanitizers.
source tests/program/fuzz/common.sh

build failures
finds assertion ./failures assert
json_is '.results[0] | [.input_preview, .source.line]' '["assert",24]'
finds crash ./failures null
printf 'longer still' >longer
finds assertion --corpus longer --runs 0 ./failures longer # shortening keeps to one cause
json_is '.results[0].input_preview' longer
finds memory ./failures freed
finds memory --memory 64M ./failures greed
finds hang --run-timeout 0.1 ./failures busy
json_is '.results[0].input_preview' busy
finds hang --run-timeout 0.1 ./failures spin

# Neither a slow run nor a non-zero exit is a failure.
fuzz 0 --runs 5000 ./failures slow
json_is '.results[0].checks | any(test("hangs"))' true

# One result and two files for each cause, however many inputs and workers meet it.
expect 1 fuzz --jobs 2 --runs 20000 --keep-going --failures all --format json \
    --memory 64M ./failures assert,null,freed,greed
json_is '[.results[].kind] | sort' '["assertion","crash","memory","memory"]'
[ "$(find all -type f | wc -l)" = 8 ] || fail "wrong files: $(ls -A all)"

for CANREACH_CC in gcc clang; do
    export CANREACH_CC
    build failures -fsanitize=address,undefined -fno-sanitize=bounds,object-size
    mkdir -p inputs && printf 'stack' >inputs/1 && printf 'leak' >inputs/2 && printf 'busy' >inputs/3
    finds memory --runs 0 --corpus inputs ./failures stack
    stdout_has stack-buffer-overflow
    finds memory --runs 0 --corpus inputs ./failures leak
    finds hang --runs 0 --corpus inputs --run-timeout 0.1 ./failures busy
    finds crash ./failures overflow
    stdout_has 'integer overflow'
    fuzz 0 --runs 100 ./failures
    json_is '.results[0].checks | any(test("AddressSanitizer"))' true

    build failures -fsanitize=undefined -Wl,--exclude-libs,ALL
    finds crash ./failures overflow
    stdout_has 'integer overflow'

    build nested_magic -DBUG -fsanitize=address,fuzzer
    finds assertion ./nested_magic
    json_is '.results[0].input_size' 6
done
