/* A last resort for --timeout, --memory and Ctrl-C. The library stops by itself and gives what it
 * knows, but not inside another library's parser, Graphviz, or a write to a stalled pipe. So a
 * thread ends the process with `unknown` if the command outstays its limit. */
#ifndef CLI_WATCH_H
#define CLI_WATCH_H

#include "cli/cli.h"

/* Until this is called, the rest do nothing. */
void watch_start(struct cli *cli);
/* Call after cancelling the context. Safe in a signal handler. */
void watch_wake(void);
/* Between these two the process is not ended. They nest. */
void watch_pause(void);
void watch_resume(void);
/* The command has begun to write its results, so nothing else may be written there. */
void watch_output_begun(void);
/* Ends the process now if a limit has been reached. */
void watch_give_up(void);

#endif
