/* Fails in the way that the input names, among those that the first argument allows. */
#include <assert.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char line[32];
static const char *allowed;
static char *volatile block;
static volatile int number;

static int asked(const char *way)
{
    return strstr(allowed, way) && strncmp(line, way, strlen(way)) == 0;
}

int main(int argc, char **argv)
{
    char local[8];
    allowed = argc > 1 ? argv[1] : "";
    if (!fgets(line, sizeof line, stdin))
        return 3;
    assert(!asked("assert"));
    if (asked("null"))
        *block = 1;
    if (asked("freed")) {
        free(block = malloc(8));
        number = *block != 0;
    }
    if (asked("leak")) {
        for (int i = 0; i < 16; i++)
            block = malloc(24);
        block = NULL;
    }
    if (asked("stack")) {
        block = local;
        block[sizeof local] = 1;
    }
    if (asked("overflow")) {
        number = INT_MAX;
        number += argc;
    }
    if (asked("slow"))
        while (number < 3000000)
            number++;
    if (asked("busy"))
        for (;;)
            number = !number;
    if (asked("spin"))
        for (;;)
            __asm__ volatile("");
    if (asked("greed"))
        for (;;)
            block = malloc(1 << 20);
    if (asked("longer"))
        abort();
    if (asked("long"))
        *block = 2;
    return 0;
}
