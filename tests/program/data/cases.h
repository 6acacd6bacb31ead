/* A program made of named cases, each with the answer that it must get.
 * With no argument it lists them; with a name it runs that one. */
#ifndef CASES_H
#define CASES_H

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <assert.h>
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct test_case {
    const char *name, *answer;
    void (*run)(void);
};

extern const struct test_case __start_cases[], __stop_cases[];

/* The answer is a verdict or a kind of failure, and then any options for explore. */
#define CASE(name, answer)                                                           \
    static void name(void);                                                          \
    static const struct test_case case_##name                                        \
        __attribute__((used, section("cases"), aligned(8))) = {#name, answer, name}; \
    static void name(void)

#define DO(name, ...)      \
    static void name(void) \
    {                      \
        __VA_ARGS__;       \
    }

static inline void *call(void *function)
{
    ((void (*)(void))function)();
    return NULL;
}

static inline pthread_t spawn(void (*function)(void))
{
    pthread_t thread;
    pthread_create(&thread, NULL, call, (void *)function);
    return thread;
}

static inline void together(void (*first)(void), void (*second)(void))
{
    pthread_t a = spawn(first), b = spawn(second);
    pthread_join(a, NULL);
    pthread_join(b, NULL);
}

int main(int argc, char **argv)
{
    for (const struct test_case *test = __start_cases; test < __stop_cases; test++) {
        if (argc < 2)
            printf("%s %s\n", test->name, test->answer);
        else if (strcmp(argv[1], test->name) == 0)
            return test->run(), 0;
    }
    return argc > 1;
}

#endif
