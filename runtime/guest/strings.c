/* The C library is not instrumented, so its memory and string functions say what they touch. */
#include "fuzz/feedback/compare.h"
#include "guest/real.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <wchar.h>

REAL(strlen);
REAL(strnlen);
REAL(memchr);

typedef const char *text;

static size_t read_string(text string)
{
    size_t length = real_strlen(string);
    guest_reads(string, length + 1);
    return length;
}

static size_t read_at_most(text string, size_t limit)
{
    size_t length = real_strnlen(string, limit);
    guest_reads(string, length + (length < limit));
    return length;
}

static void copy(void *to, const void *from, size_t size)
{
    guest_reads(from, size);
    guest_writes(to, size);
}

static void read_both(const void *a, const void *b, size_t size)
{
    guest_reads(a, size);
    guest_reads(b, size);
}

/* A comparison need read no further than the first difference. */
static void compare(text a, text b, size_t limit)
{
    size_t same = 0;
    while (same + 1 < limit && a[same] && a[same] == b[same])
        same++;
    read_both(a, b, limit ? same + 1 : 0);
}

static void append(char *to, size_t length)
{
    guest_writes(to + read_string(to), length + 1);
}

/* `found` is where a search of the string stops, or NULL. */
static void search(text string, text found)
{
    guest_reads(string, (found ? (size_t)(found - string) : real_strlen(string)) + 1);
}

/* The fuzzer learns from what is compared. */
#define TELL(listener, ...) \
    (compare_wants_bytes ? listener((uintptr_t)__builtin_return_address(0), __VA_ARGS__) : (void)0)
#define COMPARE_MEMORY(a, b, n) (read_both(a, b, n), TELL(compare_bytes, a, b, n))
#define COMPARE_TEXT(a, b, n) (compare(a, b, n), TELL(compare_strings, a, b, n))

EXPORT size_t strlen(text string)
{
    return in_guest ? read_string(string) : real_strlen(string);
}

EXPORT size_t strnlen(text string, size_t limit)
{
    return in_guest ? read_at_most(string, limit) : real_strnlen(string, limit);
}

EXPORT void *memchr(const void *start, int byte, size_t size)
{
    if (in_guest) {
        text found = real_memchr(start, byte, size);
        guest_reads(start, found ? (size_t)(found - (text)start) + 1 : size);
    }
    return real_memchr(start, byte, size);
}

PRECEDE(void *, memcpy, (void *to, const void *from, size_t n), (to, from, n), copy(to, from, n))
PRECEDE(void *, mempcpy, (void *to, const void *from, size_t n), (to, from, n), copy(to, from, n))
PRECEDE(void *, memmove, (void *to, const void *from, size_t n), (to, from, n), copy(to, from, n))
PRECEDE(void, bcopy, (const void *from, void *to, size_t n), (from, to, n), copy(to, from, n))
PRECEDE(void *, memset, (void *to, int byte, size_t n), (to, byte, n), guest_writes(to, n))
PRECEDE(void, bzero, (void *to, size_t n), (to, n), guest_writes(to, n))
PRECEDE(void, explicit_bzero, (void *to, size_t n), (to, n), guest_writes(to, n))
PRECEDE(int, memcmp, (const void *a, const void *b, size_t n), (a, b, n), COMPARE_MEMORY(a, b, n))
PRECEDE(int, bcmp, (const void *a, const void *b, size_t n), (a, b, n), COMPARE_MEMORY(a, b, n))
PRECEDE(void *, memrchr, (const void *s, int byte, size_t n), (s, byte, n), guest_reads(s, n))
PRECEDE(void *, memmem, (const void *s, size_t n, const void *part, size_t m), (s, n, part, m),
        (guest_reads(s, n), guest_reads(part, m), TELL(compare_bytes, s, part, LESSER(n, m))))

PRECEDE(char *, strcpy, (char *to, text from), (to, from), guest_writes(to, read_string(from) + 1))
PRECEDE(char *, stpcpy, (char *to, text from), (to, from), guest_writes(to, read_string(from) + 1))
PRECEDE(char *, strncpy, (char *to, text from, size_t n), (to, from, n),
        (read_at_most(from, n), guest_writes(to, n)))
PRECEDE(char *, strcat, (char *to, text from), (to, from), append(to, read_string(from)))
PRECEDE(char *, strncat, (char *to, text from, size_t n), (to, from, n),
        append(to, read_at_most(from, n)))
PRECEDE(char *, strdup, (text s), (s), read_string(s))
PRECEDE(char *, strndup, (text s, size_t n), (s, n), read_at_most(s, n))
PRECEDE(int, strcmp, (text a, text b), (a, b), COMPARE_TEXT(a, b, SIZE_MAX))
PRECEDE(int, strncmp, (text a, text b, size_t n), (a, b, n), COMPARE_TEXT(a, b, n))
PRECEDE(int, strcasecmp, (text a, text b), (a, b), COMPARE_TEXT(a, b, SIZE_MAX))
PRECEDE(int, strncasecmp, (text a, text b, size_t n), (a, b, n), COMPARE_TEXT(a, b, n))
PRECEDE(char *, strchr, (text s, int c), (s, c), search(s, real_strchr(s, c)))
PRECEDE(char *, strrchr, (text s, int c), (s, c), read_string(s))
PRECEDE(char *, strstr, (text s, text part), (s, part),
        (read_string(part), search(s, real_strstr(s, part)),
         TELL(compare_strings, s, part, real_strlen(part))))
PRECEDE(char *, strpbrk, (text s, text set), (s, set), search(s, real_strpbrk(s, set)))
PRECEDE(size_t, strspn, (text s, text set), (s, set), search(s, s + real_strspn(s, set)))
PRECEDE(size_t, strcspn, (text s, text set), (s, set), search(s, s + real_strcspn(s, set)))
PRECEDE(void, qsort, (void *items, size_t n, size_t size, int (*order)(const void *, const void *)),
        (items, n, size, order), guest_writes(items, n *size))

PRECEDE(char *, strtok_r, (char *s, text set, char **rest), (s, set, rest),
        (guest_writes(rest, sizeof *rest), guest_reads(s ? s : *rest, 1)))
PRECEDE(wchar_t *, wmemcpy, (wchar_t * to, const wchar_t *from, size_t n), (to, from, n),
        copy(to, from, n * sizeof *to))
PRECEDE(wchar_t *, wmemmove, (wchar_t * to, const wchar_t *from, size_t n), (to, from, n),
        copy(to, from, n * sizeof *to))
PRECEDE(wchar_t *, wmemset, (wchar_t * to, wchar_t c, size_t n), (to, c, n),
        guest_writes(to, n * sizeof *to))
