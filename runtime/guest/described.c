/* The C and C++ libraries have no hooks. This table says what their less common functions do with
 * their arguments and with state of their own; one stand-in announces that, and passes the call on.
 * It tells of no more than the function is sure to touch, since more could be a false failure. */
#include "guest/described.h"

#include "guest/real.h"

#include <dlfcn.h>
#include <string.h>
#include <wchar.h>

/* An argument is:
 *   s, S  a string, or a wide one       r, w  read or written, at least its first byte
 *   d     a number in a string          n     a size; if it is 0, no argument is touched
 *   f     a FILE                        o     a C++ stream
 *   t, T  a tree's node, read or linked       L  a list's node, linked
 * After a `|`, the function:
 *   e, E  reads or changes the environment    B  fills the buffer that times share
 *   H     has other state that is not for threads
 *   R     uses the state of rand or its like  Z  seeds that      X  is truly random
 *   F     uses a standard stream */
// clang-format off
#define LIBRARY(X) \
    X(atoi, "d") X(atol, "d") X(atoll, "d") X(atof, "d") X(strtol, "dw") X(strtoul, "dw") \
    X(strtoll, "dw") X(strtoull, "dw") X(strtoimax, "dw") X(strtoumax, "dw") X(strtod, "dw") \
    X(strtof, "dw") X(strtold, "dw") \
    X(strtok, "rs|H") X(strsep, "ws") X(stpncpy, "wrn") X(memccpy, "wr.n") \
    X(strcasestr, "rs") X(strcoll, "rr") X(strverscmp, "rr") X(strxfrm, "wsn") X(rindex, "s") \
    X(swab, "rwn") X(qsort_r, "wn") X(lfind, "rrr") X(lsearch, "rww") X(insque, "ww") \
    X(remque, "w") X(tsearch, ".w") X(tfind, ".r") X(tdelete, ".w") X(hsearch, "|H") \
    X(hcreate, "|H") X(hdestroy, "|H") X(fnmatch, "rr") X(regcomp, "ws") X(regfree, "w") \
    X(wcslen, "S") X(wcscpy, "wS") X(wcsncpy, "wrn") X(wcscat, "wS") X(wcsncat, "wrn") \
    X(wcscmp, "rr") X(wcsncmp, "rrn") X(wcschr, "r") X(wcsrchr, "S") X(wcsstr, "rS") X(wcsdup, "S") \
    X(wmemcmp, "rrn") X(wmemchr, "r.n") X(wcstol, "rw") X(wcstod, "rw") X(mbstowcs, "wrn") \
    X(wcstombs, "wrn") X(mbrtowc, "wrnw") X(wcrtomb, "w.w") X(swprintf, "wnS") X(iconv, "wwwww") \
    X(asprintf, "ws") X(vasprintf, "ws") X(dprintf, ".s") X(vdprintf, ".s") X(vprintf, "s") \
    X(perror, "s") X(__isoc99_fscanf, "fs") X(__isoc99_vfscanf, "fs") X(__isoc99_scanf, "s|F") \
    X(getline, "wwf") X(__getdelim, "ww.f") X(getchar, "|F") X(ungetc, ".f") X(rewind, "f") \
    X(fseeko, "f") X(ftello, "f") X(feof, "f") X(ferror, "f") X(clearerr, "f") \
    X(fwprintf, "fS") X(fputws, "Sf") X(fgetws, "wnf") X(ftrylockfile, "|F") X(funlockfile, "|F") \
    X(fopen, "ss") X(open, "s") X(unlink, "s") X(rename, "ss") X(mkstemp, "w") X(stat, "sw") \
    X(lstat, "sw") X(fstat, ".w") X(pipe, "w") X(pipe2, "w") X(socketpair, "...w") X(poll, "wn") \
    X(select, "nwww") X(epoll_wait, ".w") X(wait, "w") X(waitpid, ".w") X(getcwd, "wn") \
    X(inet_ntop, ".rwn") X(inet_pton, ".rw") X(inet_aton, "rw") \
    X(gmtime_r, "rw") X(localtime_r, "rw") X(asctime_r, "rw") X(ctime_r, "rw") X(mktime, "w") \
    X(timegm, "w") X(strptime, "rrw") X(gmtime, "r|B") X(localtime, "r|B") X(ctime, "r|B") \
    X(asctime, "r|H") \
    X(getenv, "s|e") X(secure_getenv, "s|e") X(setenv, "ss|E") X(unsetenv, "s|E") X(putenv, "s|E") \
    X(clearenv, "|E") X(getopt, "|H") X(getopt_long, "|H") X(getpwnam, "s|H") X(getpwuid, "|H") \
    X(getgrnam, "s|H") X(getgrgid, "|H") X(gethostbyname, "s|H") X(ecvt, "|H") X(fcvt, "|H") \
    X(rand, "|R") X(random, "|R") X(drand48, "|R") X(lrand48, "|R") X(mrand48, "|R") \
    X(srand, "|RZ") X(srandom, "|RZ") X(srand48, "|RZ") X(rand_r, "w") X(random_r, "ww") \
    X(erand48, "w") X(nrand48, "w") X(jrand48, "w") X(getrandom, "|X") \
    X(sigemptyset, "w") X(sigaddset, "w") X(pthread_rwlock_init, "w") \
    X(pthread_rwlock_destroy, "w") X(sem_destroy, "w") \
    X(_ZSt29_Rb_tree_insert_and_rebalancebPSt18_Rb_tree_node_baseS0_RS_, "..TT") \
    X(_ZSt28_Rb_tree_rebalance_for_erasePSt18_Rb_tree_node_baseRS_, "TT") \
    X(_ZSt18_Rb_tree_incrementPSt18_Rb_tree_node_base, "t") \
    X(_ZSt18_Rb_tree_incrementPKSt18_Rb_tree_node_base, "t") \
    X(_ZSt18_Rb_tree_decrementPSt18_Rb_tree_node_base, "t") \
    X(_ZSt18_Rb_tree_decrementPKSt18_Rb_tree_node_base, "t") \
    X(_ZNSt8__detail15_List_node_base7_M_hookEPS0_, ".L") \
    X(_ZNSt8__detail15_List_node_base9_M_unhookEv, "L") \
    X(_ZNSt8__detail15_List_node_base11_M_transferEPS0_S1_, "LLL") \
    X(_ZNSt8__detail15_List_node_base10_M_reverseEv, "L") \
    X(_ZNSo6sentryC1ERSo, ".o") X(_ZNSi6sentryC1ERSib, ".o") \
    X(_ZNSt13random_device9_M_getvalEv, "|X")
// clang-format on

#define DESCRIBE(name, uses)                                                           \
    static struct described described_##name __attribute__((used)) = {0, #name, uses}; \
    REAL_AT(name, &described_##name.real, NULL);                                       \
    __asm__(".pushsection .text; .globl " #name "; .type " #name ", @function\n" #name \
            ": lea described_" #name "(%rip), %r11; jmp described_entry; .popsection");
LIBRARY(DESCRIBE)

/* cin, cout, cerr and clog, which threads may share. */
extern char _ZSt3cin __attribute__((weak)), _ZSt4cout __attribute__((weak)),
    _ZSt4cerr __attribute__((weak)), _ZSt4clog __attribute__((weak));

/* Reading and writing both reset the width, which lies in the stream's virtual base. */
static void use_stream(const char *stream)
{
    enum { BASE_OFFSET = -3, WIDTH = 16 };
    if (&_ZSt4cout && stream != &_ZSt4cout && stream != &_ZSt4cerr && stream != &_ZSt4clog &&
        stream != &_ZSt3cin)
        guest_writes(stream + (*(const long *const *)stream)[BASE_OFFSET] + WIDTH, 1);
}

static size_t number_size(const char *text)
{
    size_t size = 0;
    while (text[size] == ' ' || text[size] == '-' || text[size] == '+')
        size++;
    while (text[size] >= '0' && text[size] <= '9')
        size++;
    return size + 1;
}

static void use_argument(char use, void *at)
{
    enum { TREE_LINKS = 4 * sizeof at, LIST_LINKS = 2 * sizeof at };
    size_t length = 0;
    switch (use) {
    case 's':
        (void)!strlen(at);
        return;
    case 'S':
        while (((const wchar_t *)at)[length++])
            continue;
        return guest_reads(at, length * sizeof(wchar_t));
    case 'd':
        return guest_reads(at, number_size(at));
    case 'r':
    case 't':
        return guest_reads(at, use == 't' ? TREE_LINKS : 1);
    case 'w':
    case 'T':
        return guest_writes(at, use == 'T' ? TREE_LINKS : 1);
    case 'L':
        guest_writes(at, LIST_LINKS);
        return guest_writes(((void **)at)[1], sizeof at);
    case 'f':
        return guest_uses_file(at);
    case 'o':
        return use_stream(at);
    default:
        return;
    }
}

static void use_state(char use, const struct described *function)
{
    /* Bytes that stand for the library's own. */
    char *const state = (char *)PRIVATE_ZONE + (1 << 20), *const environment = state + 4;
    if (use == 'e')
        guest_reads(environment, 1);
    else if (use == 'E' || use == 'B')
        guest_writes(use == 'E' ? environment : state, 1);
    else if (use == 'H')
        guest_writes(state + (1 << 20) + (uintptr_t)function % (1 << 20), 1);
    else if (use == 'R' || use == 'F')
        request(OP_hidden_state, use == 'R' ? KEY_RANDOM : KEY_SYSTEM);
    else if (use == 'X')
        request(OP_stop, STOP_DOUBT, 0, DRAWS_RANDOM_BYTES);
    else if (use == 'Z' && model->clock)
        request(OP_stop, STOP_DOUBT, 0, "may seed rand with the time, and only one time was tried");
}

void *described_call(const struct described *function, void *const *arguments)
{
    const char *use = function->uses;
    bool touches = true;
    for (unsigned i = 0; use[i] && use[i] != '|'; i++)
        touches &= use[i] != 'n' || (uint32_t)(uintptr_t)arguments[i];
    for (; in_guest && *use && *use != '|'; use++, arguments++)
        if (touches && *arguments)
            use_argument(*use, *arguments);
    for (; in_guest && *use; use++)
        use_state(*use, function);
    /* The C++ library was not there at the start. Keeping the answer would be a hidden state. */
    return function->real ? function->real
                          : dlsym(dlopen("libstdc++.so.6", RTLD_LAZY), function->name);
}
