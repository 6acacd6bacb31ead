/* A library function that has a line in a table, in place of a stand-in of its own. */
#ifndef GUEST_DESCRIBED_H
#define GUEST_DESCRIBED_H

struct described {
    void *real;
    const char *name, *uses;
};

/* Called by described_entry with the six registers that hold arguments. Returns where to go on. */
void *described_call(const struct described *function, void *const *arguments);

#endif
