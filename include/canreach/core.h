/* The context that every question runs in, and the results that every question returns.
 *
 * The library keeps no global state, never prints and never exits. Use a context, and what was
 * loaded through it, from one thread at a time. */
#ifndef CANREACH_CORE_H
#define CANREACH_CORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define CANREACH_API extern "C" __attribute__((visibility("default")))
#else
#define CANREACH_API __attribute__((visibility("default")))
#endif

struct canreach;
struct canreach_results;

CANREACH_API const char *canreach_version(void);

CANREACH_API struct canreach *canreach_new(void);
/* Free whatever was loaded through the context first. Results may outlive it. */
CANREACH_API void canreach_free(struct canreach *context);

/* Says why the last call returned NULL or false: lines of `file:line:column: error: ...`.
 * The text lasts until the next call with this context. */
CANREACH_API const char *canreach_error(struct canreach *context);

/* Limits, 0 for none. The time counts from this call and is shared by all later ones; call it
 * again to start afresh. Past a limit, answers are `unknown`. */
CANREACH_API void canreach_set_limits(struct canreach *context, double seconds, size_t bytes);
/* The default, 0, is every core. */
CANREACH_API void canreach_set_jobs(struct canreach *context, unsigned jobs);
CANREACH_API void canreach_set_seed(struct canreach *context, uint64_t seed);
/* `report` gets a status line now and then during work that takes over a second. */
CANREACH_API void canreach_set_progress(struct canreach *context,
                                        void (*report)(const char *line, void *data), void *data);
/* Ends the running question as if a limit were reached. Safe from any thread or signal handler. */
CANREACH_API void canreach_cancel(struct canreach *context);
/* Says which limit has been reached, as a clause, or returns NULL. Safe from any thread. */
CANREACH_API const char *canreach_limit_reached(struct canreach *context);

/* One `unknown` for a network command or "prove", for a caller that has stopped waiting for it. */
CANREACH_API struct canreach_results *canreach_results_unknown(const char *command,
                                                               const char *reason);
CANREACH_API void canreach_results_free(struct canreach_results *results);
/* 0: good answers. 1: a bad answer. 3: something is undecided, and nothing is bad. */
CANREACH_API int canreach_results_status(const struct canreach_results *results);

enum { CANREACH_COLOUR = 1 };

/* Whether the results of a command, such as "path", can be written in a format. */
CANREACH_API bool canreach_format_fits(struct canreach *context, const char *format,
                                       const char *command);
/* Returns the results as "text", "json", "html", "sarif", "junit", "markdown", "dot", "svg" or
 * "aws", to be released with free(); or NULL. Pictures of a network need it loaded with `draw`. */
CANREACH_API char *canreach_results_render(struct canreach *context,
                                           const struct canreach_results *results,
                                           const char *format, unsigned flags);

#endif
