/* Names and source lines for the addresses of a launched program. */
#ifndef PROGRAM_SYMBOLS_H
#define PROGRAM_SYMBOLS_H

#include "program/target.h"
#include "result/program.h"

struct symbols;

/* Of the modules that the control block lists. It, and all that it returns, live in `arena`. */
struct symbols *symbols_open(struct arena *arena, const struct target *target,
                             const struct control *control);
/* The file of a module, or only a name for the runtime and the kernel's, which have none. */
const char *module_path(const struct target *target, const struct module *module);

/* Appends the frames of a return address: the inlined ones first. */
void symbols_frames(struct symbols *symbols, uint64_t return_address, frame_vec *frames);
/* All the frames of return addresses that end with 0, or after MAX_FRAMES, up to main or the
 * thread's function. */
frame_vec symbols_stack(struct symbols *symbols, const uint64_t *return_addresses);
/* The innermost frame that is in the program's own source, or failing that the best there is. */
struct stack_frame stack_own_frame(const frame_vec *stack);

/* Such as "table.forks[2]". `size` is that of the part meant; 0 means a lock or the like. Returns
 * NULL if the address is in no variable. */
const char *symbols_name_data(struct symbols *symbols, uint64_t address, uint64_t size);

/* Likewise for the event's object, if it is a local variable. */
const char *symbols_name_local(struct symbols *symbols, const struct event *event);

/* Such as "block 2 (queue.c:40)+8". Blocks are numbered as they are first named. */
const char *symbols_name_block(struct symbols *symbols, const struct event *event);

struct variable {
    uint64_t address, size;
};

bool symbols_find_variable(struct symbols *symbols, const char *name, struct variable *variable);
/* The executable's own global variables, in order of name. */
string_vec symbols_globals(struct symbols *symbols);
/* Shows the bytes of the variable at `address` as C would, if its type is known. */
const char *symbols_format(struct symbols *symbols, struct variable variable, const uint8_t *bytes);

#endif
