/* Fingerprints that tell whether two things are the same. They are not for secrets. */
#ifndef BASE_DIGEST_H
#define BASE_DIGEST_H

#include "base/random.h"

#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

/* Order counts here. Where it should not, add digests up. */
static inline uint64_t digest_chain(uint64_t digest, uint64_t next)
{
    return mix64(mix64(digest + 0x9e3779b97f4a7c15U) + next);
}

/* NULL gives the seed. */
static inline uint64_t digest_text(const char *text, uint64_t seed)
{
    return text ? XXH3_64bits_withSeed(text, strlen(text), seed) : seed;
}

#endif
