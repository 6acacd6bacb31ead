/* Linked into a program built with -fsanitize=undefined, whose reports would otherwise only be
 * printed. It must be in the executable to replace the sanitizer's own empty hook. */
void __ubsan_get_current_report_data(const char **kind, const char **message, const char **file,
                                     unsigned *line, unsigned *column, char **address);
void canreach_rt_undefined(const char *message);
void __ubsan_on_report(void);

/* Tells the driver what is checked. */
__attribute__((visibility("default"))) const char canreach_reports_undefined = 1;

__attribute__((visibility("default"))) void __ubsan_on_report(void)
{
    const char *kind, *message, *file;
    unsigned line, column;
    char *address;
    __ubsan_get_current_report_data(&kind, &message, &file, &line, &column, &address);
    canreach_rt_undefined(message);
}
