#!/usr/bin/env bash
# The `sh` and `c` blocks in the pages on programs. The manual's own test runs the `console` ones.
docs=$PWD/docs headers=$PWD/include
# shellcheck source=tests/program/support.sh
. tests/program/support.sh
command -v gdb make parallel >/dev/null || skip "it needs gdb, make and parallel"

# block PAGE LANGUAGE N
block() {
    awk -v fence="\`\`\`$2" -v wanted="$3" \
        '/^```/ { shown = $0 == fence && ++count == wanted; next } shown' "$docs/$1.md"
}

# run PAGE N STATUS: the status is that of the block's last command.
run() {
    local status=0
    bash -c "$(block "$1" sh "$2")" >"$scratch/stdout" 2>"$scratch/stderr" </dev/null || status=$?
    [ $status = "$3" ] || fail "block $2 of $1.md exited $status"
}

[ "$(cat "$docs"/{programs,snapshots,fuzzing}.md | grep -c '^```\(sh\|c\)$')" = 6 ] ||
    fail "a block is not tested"

cp "$examples/philosophers.c" "$examples/../fuzz/settings.c" .
printf 'CPPFLAGS = -DBUG\nall: philosophers settings\n' >Makefile
printf 'cmake_minimum_required(VERSION 3.20)\nproject(p C)\n' >CMakeLists.txt
run programs 1 0
answers deadlock ./philosophers 2
cp "$scratch/witness" deadlock.witness
run programs 2 0
stdout_has 'Deadlock: 2 threads'
stdout_has SIGTRAP
stdout_has 'Breakpoint 1, dine'

run fuzzing 1 2 # parallel counts the searches that found a failure
stdout_has 'past the end of a heap block'
SLURM_ARRAY_TASK_ID=3 SLURM_ARRAY_TASK_COUNT=32 SLURM_CPUS_PER_TASK=1 run fuzzing 2 1
grep -q violated shard-3.txt || fail "the job wrote no result"

block programs c 1 | sed '1a #include <assert.h>\nint main(void) {' >choice.c
echo 'assert(size != BAD); }' >>choice.c
for case in 3:holds 7:assertion; do
    canreach cc -DBAD="${case%:*}" choice.c -o choice
    answers "${case#*:}" ./choice
done

{
    printf '#include <canreach/canreach.h>\nvoid f(struct canreach *context, const char **argv) {\n'
    block snapshots c 1
    echo '}'
} | cc -xc -Wall -Werror -fsyntax-only -I"$headers" -
