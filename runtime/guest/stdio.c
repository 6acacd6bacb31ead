/* What the C library's formatting and stream functions touch: the program's buffers, the strings
 * that are printed, and the stream, whose buffer makes the order of calls matter. */
#include "guest/private.h"
#include "guest/real.h"
#include "os/os.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

typedef const char *text;

REAL(vfprintf);
REAL(vsnprintf);
REAL(vsprintf);
REAL(fread);
REAL(fgets);

void guest_uses_file(void *stream)
{
    const struct open *open = stream ? open_of(current, ((FILE *)stream)->_fileno) : NULL;
    if (!open || open->kind != OPEN_CONSOLE)
        request(OP_hidden_state, KEY_SYSTEM);
}

/* Reads the format and the strings that it prints, as far as it can follow the arguments. */
static void read_format(text format, va_list given)
{
    va_list args;
    va_copy(args, given);
    for (text at = format; (at = strchrnul(at, '%'), *at++);) {
        size_t limit = SIZE_MAX;
        bool wide = false, extended = false;
        for (; *at && !*strchrnul("%$diouxXeEfFgGaAcspnm", *at); at++) {
            int given_number = *at == '*' ? va_arg(args, int) : 0;
            if (*at == '.')
                limit = 0;
            else if (*at == '*' && at[-1] == '.')
                limit = given_number < 0 ? SIZE_MAX : (size_t)given_number;
            else if (*at >= '0' && *at <= '9' && limit != SIZE_MAX)
                limit = limit * 10 + (size_t)(*at - '0');
            wide |= *at == 'l';
            extended |= *at == 'L';
        }
        if (!*at || *at == '$')
            break;
        if (*strchrnul("eEfFgGaA", *at)) {
            (void)(extended ? va_arg(args, long double) : va_arg(args, double));
        } else if (*at != '%' && *at != 'm') {
            text string = va_arg(args, text);
            if (*at == 's' && !wide && string)
                (void)!strnlen(string, limit);
        }
        at++;
    }
    va_end(args);
}

EXPORT int vfprintf(FILE *stream, text format, va_list args)
{
    if (in_guest) {
        read_format(format, args);
        guest_uses_file(stream);
    }
    return real_vfprintf(stream, format, args);
}

static void write_formatted(char *buffer, size_t size, text format, va_list args)
{
    va_list again;
    read_format(format, args);
    va_copy(again, args);
    int length = size ? real_vsnprintf(NULL, 0, format, again) : -1;
    va_end(again);
    guest_writes(buffer, length < 0 ? 0 : LESSER(size, (size_t)length + 1));
}

EXPORT int vsnprintf(char *buffer, size_t size, text format, va_list args)
{
    if (in_guest)
        write_formatted(buffer, size, format, args);
    return real_vsnprintf(buffer, size, format, args);
}

EXPORT int vsprintf(char *buffer, text format, va_list args)
{
    if (in_guest)
        write_formatted(buffer, SIZE_MAX, format, args);
    return real_vsprintf(buffer, format, args);
}

#define VARIADIC(name, parameters, call) \
    EXPORT int name parameters           \
    {                                    \
        va_list args;                    \
        va_start(args, format);          \
        int result = call;               \
        va_end(args);                    \
        return result;                   \
    }

VARIADIC(printf, (text format, ...), vfprintf(stdout, format, args))
VARIADIC(fprintf, (FILE * stream, text format, ...), vfprintf(stream, format, args))
VARIADIC(sprintf, (char *buffer, text format, ...), vsprintf(buffer, format, args))
VARIADIC(snprintf, (char *buffer, size_t size, text format, ...),
         vsnprintf(buffer, size, format, args))

EXPORT size_t fread(void *buffer, size_t size, size_t count, FILE *stream)
{
    if (in_guest)
        guest_uses_file(stream);
    size_t got = real_fread(buffer, size, count, stream);
    guest_writes(buffer, got * size);
    return got;
}

EXPORT char *fgets(char *buffer, int size, FILE *stream)
{
    if (in_guest)
        guest_uses_file(stream);
    char *line = real_fgets(buffer, size, stream);
    if (line && in_guest)
        guest_writes(line, (size_t)((char *)rawmemchr(line, 0) - line) + 1);
    return line;
}

PRECEDE(int, puts, (text s), (s), ((void)!strlen(s), guest_uses_file(stdout)))
PRECEDE(int, fputs, (text s, FILE *f), (s, f), ((void)!strlen(s), guest_uses_file(f)))
PRECEDE(size_t, fwrite, (const void *b, size_t size, size_t n, FILE *f), (b, size, n, f),
        (guest_reads(b, size *n), guest_uses_file(f)))
PRECEDE(int, fputc, (int c, FILE *f), (c, f), guest_uses_file(f))
PRECEDE(int, putc, (int c, FILE *f), (c, f), guest_uses_file(f))
PRECEDE(int, fgetc, (FILE * f), (f), guest_uses_file(f))
PRECEDE(int, getc, (FILE * f), (f), guest_uses_file(f))
PRECEDE(int, fflush, (FILE * f), (f), guest_uses_file(f))
PRECEDE(int, fclose, (FILE * f), (f), guest_uses_file(f))
PRECEDE(int, fseek, (FILE * f, long offset, int from), (f, offset, from), guest_uses_file(f))
PRECEDE(long, ftell, (FILE * f), (f), guest_uses_file(f))
PRECEDE(void, flockfile, (FILE * f), (f), request(OP_hidden_state, KEY_SYSTEM))
PRECEDE(ssize_t, getdelim, (char **line, size_t *size, int end, FILE *f), (line, size, end, f),
        guest_uses_file(f))
PRECEDE(size_t, strftime, (char *to, size_t n, text format, const struct tm *time),
        (to, n, format, time), (guest_reads(time, sizeof *time), guest_writes(to, LESSER(n, 1))))

static void choose_buffering(FILE *stream)
{
    guest_uses_file(stream);
    private_data->output_is_set_up |= stream == stdout;
}

PRECEDE(int, setvbuf, (FILE * f, char *b, int mode, size_t n), (f, b, mode, n), choose_buffering(f))
PRECEDE(void, setbuf, (FILE * f, char *b), (f, b), choose_buffering(f))
PRECEDE(void, setlinebuf, (FILE * f), (f), choose_buffering(f))

/* Standard output is unbuffered only while nothing in the program can read it. */
PRECEDE(int, dup2, (int from, int to), (from, to),
        if (to == STDOUT_FILENO && !private_data->output_is_set_up)
            setvbuf(stdout, private_data->output_buffer, _IOFBF, PAGE_BYTES))

/* The size of what a conversion has stored at `to`. `at` is just past its width. */
static size_t scanned_size(text at, size_t width, const void *to)
{
    size_t size = *at == 'h' ? (at[1] == 'h' ? 1 : 2) : *strchrnul("lzjtLqm", *at) ? 8 : 4;
    bool plain = size == 4;
    if (plain && (*at == 's' || *at == '['))
        return (size_t)((text)rawmemchr(to, 0) - (text)to) + 1;
    return plain && *at == 'c' ? GREATER(width, 1) : *at == 'p' ? sizeof to : size;
}

static void write_scanned(text format, va_list args, int count)
{
    for (text at = format; count > 0 && (at = strchrnul(at, '%'), *at++);) {
        size_t width = 0;
        for (; *at >= '0' && *at <= '9'; at++)
            width = width * 10 + (size_t)(*at - '0');
        if (!*at || *at == '$')
            break;
        if (*at != '%' && *at != '*') {
            void *to = va_arg(args, void *);
            guest_writes(to, scanned_size(at, width, to));
            count -= *at != 'n';
        }
        at++;
    }
}

/* The header renames sscanf to this. */
int __isoc99_sscanf(text string, text format, ...);

static int scan(text string, text format, va_list args)
{
    va_list again;
    va_copy(again, args);
    guest_reads(string, 1);
    int count = vsscanf(string, format, args);
    if (in_guest)
        write_scanned(format, again, count);
    va_end(again);
    return count;
}

VARIADIC(__isoc99_sscanf, (text string, text format, ...), scan(string, format, args))
