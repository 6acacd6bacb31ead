#!/usr/bin/env bash
# shellcheck source=tests/program/support.sh
. tests/program/support.sh
stop_all() {
    for session in "$CANREACH_SESSIONS"/*/; do
        canreach snapshot stop --session "$(basename "$session")" 2>/dev/null || true
    done
    rm -rf "$scratch"
}
trap stop_all EXIT

steps() {
    for choice; do
        expect 0 snapshot step "$choice"
    done
}

canreach cc -DBUG "$examples/philosophers.c" -o philosophers
expect 2 snapshot hash
stderr_has "no session 'default'"
expect 0 snapshot start ./philosophers 3
expect 2 snapshot start ./philosophers 3
steps 0 0 0 1 2 3
expect 0 snapshot save ready
[ "$(canreach snapshot choices | xargs)" = '1 2 3' ] || fail "wrong choices"
expect 2 snapshot step 0

# Two orders of independent steps meet in one state.
ready=$(canreach snapshot hash)
steps 1
expect 0 snapshot save --base ready one
steps 2
expect 0 snapshot save --base one two
two=$(canreach snapshot hash)
[ "$two" != "$ready" ] || fail "a step left the hash alone"
expect 0 snapshot restore ready
[ "$(canreach snapshot hash)" = "$ready" ] || fail "restore gave another state"
steps 2 1
[ "$(canreach snapshot hash)" = "$two" ] || fail "equal states hash apart"
expect 0 snapshot diff two
expect 1 snapshot diff --format json ready one
json_is '.results[0].variables | map(.name)' '["thread 1","forks"]'

expect 0 snapshot inspect --format json
json_is '.results[0].threads[1] | [.action, .holds, .waits_for, .stack[0].function]' \
    '["waits to lock forks[1]",["forks[0]"],2,"dine"]'
expect 0 snapshot inspect seats seat_numbers
stdout_has 'seats = 3'
stdout_has 'seat_numbers = {0, 1, 2, ...}'
expect 2 snapshot inspect seets
stderr_has seats
expect 1 snapshot step 3
stdout_has Deadlock
expect 0 snapshot list
stdout_has 'default: '
expect 0 snapshot stop

# A chain restores in a fresh process, with another environment, and can be merged.
MORE=$(seq 1000) expect 0 snapshot restore --session other two
expect 0 snapshot schedule --session other 2=5
expect 0 snapshot continue --session other --wait
stdout_has finished
expect 0 snapshot inspect --session other uses
stdout_has '{2, 2, 2, ...}'
expect 0 snapshot restore --session other two
expect 0 snapshot schedule --session other 3=9
expect 1 snapshot continue --session other --wait
expect 0 snapshot merge two whole
expect 0 snapshot list --format json .
json_is '.results | map([.id, .base])' '[["./one","ready"],["./ready",null],["./two","one"],["./whole",null]]'
expect 2 snapshot save --session other --base two ready
cp whole one
expect 2 snapshot hash --from two
stderr_has 'has been replaced'
rm one ready
expect 2 snapshot hash --from two
stderr_has 'is missing'
[ "$(canreach snapshot hash --from whole)" = "$two" ] || fail "merging changed the state"

head -c -1 whole >short
{ head -c 2000 whole && printf 'XX' && tail -c +2003 whole; } >altered
for file in short altered; do
    expect 2 snapshot restore "$file"
    stderr_has 'is damaged'
done
expect 2 snapshot restore philosophers
stderr_has 'is not a snapshot'

status=0
"$examples/enumerate.sh" ./philosophers 2 >"$scratch/stdout" || status=$?
[ "$status" = 1 ] || fail "enumerate.sh exited $status"
stdout_has 'Deadlock: 2 threads'
stdout_has 'states, 1 failing'

canreach cc "$examples/server_loop.c" -o philosophers
expect 2 snapshot restore whole
stderr_has 'another binary'

echo 'int limit(void) { return LIMIT; }' >limit.c
cc -shared -DLIMIT=1 limit.c -o liblimit.so
canreach cc "$examples/philosophers.c" -Wl,--no-as-needed "$PWD/liblimit.so" -o linked
expect 0 snapshot start ./linked
expect 0 snapshot save linked.snapshot
expect 0 snapshot stop
cc -shared -DLIMIT=2 limit.c -o liblimit.so
expect 2 snapshot restore linked.snapshot
stderr_has "another version of $PWD/liblimit.so"

# An endless program runs until it is frozen.
expect 0 snapshot start ./philosophers
expect 0 snapshot continue
expect 0 snapshot freeze --format json
json_is '.results[0] | [.status, .steps > 0]' '["frozen",true]'
expect 0 snapshot stop

# A difference is as small as the step, whatever the heap; processes and all are in a snapshot.
canreach cc -O2 "$data/../../../bench/program/big_heap.c" -o big
expect 0 snapshot start ./big 32
expect 0 snapshot save full
steps 0
expect 0 snapshot save --base full step
[ "$(stat -c %s full)" -gt 32000000 ] || fail "the heap is not in the snapshot"
[ "$(stat -c %s step)" -lt 32000 ] || fail "a difference takes $(stat -c %s step) bytes"
canreach cc "$examples/philosophers_fork.c" -o forking
expect 0 snapshot stop
expect 0 snapshot start ./forking 2
steps 0 0 1 1
expect 0 snapshot save forked
expect 0 snapshot stop
expect 0 snapshot restore forked
expect 0 snapshot continue --wait
stdout_has finished
