#!/usr/bin/env bash
# shellcheck source=tests/program/support.sh
. tests/program/support.sh

canreach cc -w "$data/threads.c" -o ../threads
run_cases ../threads

if command -v gdb >/dev/null; then
    answers crash ../threads null_pointer
    expect 0 replay --ex run --ex backtrace "$scratch/witness" </dev/null
    stdout_has 'in null_pointer ()'
fi

answers memory ../threads free_while_used
json_is '.results[0].story[-3:] | map([.role, .function])' \
    '[["failing","use"],["related","free_while_used"],["related","release"]]'
json_is '.results[0].story[-1].action | test("^freed block 1 .threads.c:[0-9]+.$")' true

# Of a long run, the end is told.
answers memory ../threads long_story
json_is '.results[0] | [.omitted_steps > 30000, (.story | length), .story[0].function, .story[-2].role]' \
    '[true,1003,"add_locked","related"]'
