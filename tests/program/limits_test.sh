#!/usr/bin/env bash
# Limits end each command whatever the program does, and a full disk loses nothing.
# shellcheck source=tests/program/support.sh
. tests/program/support.sh

trap 'canreach snapshot stop 2>/dev/null || true; rm -rf "$scratch"' EXIT
program=$PWD/unruly
canreach cc -w "$data/unruly.c" -o "$program"

none_left() {
    timeout 10 sh -c "while pgrep -f '^$program' >/dev/null; do sleep 0.01; done" ||
        fail "a process was left behind"
}

# ends STATUS REASON ARGS...
ends() {
    local wanted=$1 reason=$2 status=0
    shift 2
    timeout -s KILL "${PATIENCE:-60}" canreach "$@" >"$scratch/stdout" 2>"$scratch/stderr" || status=$?
    [ $status = "$wanted" ] || fail "canreach $* exited $status, not $wanted"
    stdout_has "$reason"
    none_left
}

for how in count spin flood; do
    ends 3 'time limit' explore --timeout 0.05 "$program" $how thread
    ends 3 'time limit' snapshot start --timeout 0.05 "$program" $how
    ends 3 'before the program read' fuzz --jobs 1 --timeout 0.05 --lcov lines "$program" $how
done
ends 3 'time limit' explore --jobs 2 --timeout 0.3 "$program" fork thread
ends 3 'before any run' explore --sample --timeout 0.05 "$program" spin thread
ends 3 'the search ended before' fuzz --runs 0 --run-timeout 99 --timeout 0.3 "$program" spin input
for how in allocate write; do
    ends 3 'memory limit' explore --memory 40M "$program" $how thread
    ends 3 'memory limit' snapshot start --memory 40M "$program" $how
done
ends 1 'takes the heap past' fuzz --jobs 1 --memory 200M "$program" allocate input
for how in spin flood block; do
    ends 1 'runs for too long' fuzz --jobs 1 --run-timeout 0.05 --failures $how "$program" $how input
done

# A replay may take another course than the run did.
FAIL=yes ends 1 abort explore --witness witness "$program" spin
ends 3 'time limit' replay --timeout 0.05 witness
FAIL=yes ends 1 abort explore --witness witness "$program" allocate
ends 3 'memory limit' replay --memory 40M witness

# Ctrl-C, and a kill.
for command in explore 'snapshot start' 'fuzz --jobs 1'; do
    for signal in INT:3 KILL:137; do
        [ "$command $signal" != 'snapshot start KILL:137' ] || continue # a session lives on
        set -m
        # shellcheck disable=SC2086
        canreach $command "$program" spin >"$scratch/stdout" &
        set +m
        until pgrep -f "^$program" >/dev/null; do sleep 0.01; done
        status=0
        kill -"${signal%:*}" $!
        wait $! 2>/dev/null || status=$?
        [ $status = "${signal#*:}" ] || fail "$command exited $status on SIG${signal%:*}"
        none_left
    done
done

# A step that is cut short is undone.
expect 0 snapshot start "$program" spin thread
expect 0 snapshot step 0
hash=$(canreach snapshot hash)
expect 3 snapshot step --timeout 0.05 1
stdout_has 'frozen after 1 step'
expect 3 snapshot continue --wait --timeout 0.05
[ "$(canreach snapshot hash)" = "$hash" ] || fail "half a step was kept"
expect 0 snapshot stop
none_left

# With a sanitizer the program's processes are real.
canreach cc -w -fsanitize=address "$data/unruly.c" -o "$program"
ends 1 'runs for too long' fuzz --jobs 1 --run-timeout 0.05 "$program" fork input
