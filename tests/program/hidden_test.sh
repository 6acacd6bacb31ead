#!/usr/bin/env bash
# shellcheck source=tests/program/support.sh
. tests/program/support.sh

canreach cc -w "$data/hidden.c" -o hidden
run_cases ./hidden

cat >assembly.c <<'END'
#include <pthread.h>
int counter;
static void *work(void *arg) { __asm__ volatile(CODE : "+m"(counter)); return arg; }
int main(int argc, char **argv)
{
    pthread_t thread;
    if (argc > 1)
        return !work(argv);
    pthread_create(&thread, 0, work, 0);
    work(0);
    return pthread_join(thread, 0);
}
END
for compiler in gcc clang; do
    command -v $compiler >/dev/null || continue
    CANREACH_CC=$compiler canreach cc -O1 -pipe '-DCODE="incl %0"' assembly.c -o assembly
    answers unknown ./assembly
    stdout_has 'inline assembly'
    answers holds ./assembly alone
    CANREACH_CC=$compiler canreach cc -O1 '-DCODE="pause # (%0)"' assembly.c -o assembly
    answers holds ./assembly
done

# A routine in an assembly file need not say that it is a function.
printf '.globl bump\nbump: incl counter(%%rip); ret\n.section .note.GNU-stack\n' >bump.s
canreach cc '-DCODE=""); void bump(void); bump(); __asm__(""' assembly.c bump.s -o assembly
answers unknown ./assembly
stdout_has 'its function bump'

# Its threads synchronise in a library that has no hooks.
printf 'int main(void) { int n = 0;\n#pragma omp parallel num_threads(2) reduction(+:n)\nn++; return n != 2; }' >omp.c
if CANREACH_CC=gcc canreach cc -fopenmp omp.c -o omp 2>/dev/null; then
    answers unknown --timeout 60 ./omp
fi
