/* Does what its argument says, for ever; after reading its input, if a second one says so. */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char block[1 << 20];
static volatile unsigned long counter;

static void *misbehave(void *how)
{
    while (strcmp(how, "count") == 0)
        counter++;
    while (strcmp(how, "spin") == 0)
        __asm__ volatile("1: inc %%rax; jmp 1b" : : : "rax");
    while (strcmp(how, "flood") == 0)
        fwrite(block, 1, sizeof block, stdout), fwrite(block, 1, ++counter % 64, stderr);
    while (strcmp(how, "allocate") == 0)
        memset(malloc(1UL << 30), 1, 1UL << 30);
    for (FILE *file = strcmp(how, "write") == 0 ? tmpfile() : NULL; file;)
        fwrite(memset(block, 1, sizeof block), 1, sizeof block, file);
    if (strcmp(how, "fork") == 0)
        fork();
    for (signal(SIGXCPU, SIG_IGN);; counter++)
        sleep(1000);
    return NULL;
}

int main(int argc, char **argv)
{
    pthread_t thread;
    if (getenv("FAIL"))
        abort();
    if (argc > 2 && strcmp(argv[2], "input") == 0)
        getchar();
    if (argc < 3 || strcmp(argv[2], "thread") != 0)
        misbehave(argv[1]);
    pthread_create(&thread, NULL, misbehave, argv[1]);
    return pthread_join(thread, NULL);
}
