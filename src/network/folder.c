#include "network/folder.h"

#include "network/aws/aws.h"

#include <fcntl.h>
#include <glib.h>
#include <string.h>
#include <unistd.h>

/* Terraform's reader finds its modules in a hidden folder by itself. The CDK copies programs and
 * whatever lies beside them to asset.SHA256. */
bool folder_skips(const char *name)
{
    static const char *const packages[] = {"node_modules", "site-packages", NULL};
    return name[0] == '.' || g_strv_contains(packages, name) ||
           (g_str_has_prefix(name, "asset.") && strlen(name) == strlen("asset.") + 64);
}

static bool has_suffix(const char *path, const char *const *suffixes)
{
    const char *dot = strrchr(path, '.');
    g_autofree char *suffix = g_ascii_strdown(dot ? dot : "", -1);
    return g_strv_contains(suffixes, suffix);
}

bool folder_names_input(const char *path)
{
    static const char *const documents[] = {".yaml",     ".yml",     ".json",
                                            ".template", ".tfstate", NULL};
    return has_suffix(path, documents) || aws_wants_text(path);
}

/* The first characters of a file, less spaces, byte order marks and UTF-16's zeros. Returns false
 * if it cannot be read. */
static bool read_start(const char *path, char *start, size_t size)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t got = fd < 0 ? -1 : read(fd, start, size - 1), kept = 0;
    if (fd >= 0)
        close(fd);
    for (ssize_t i = 0; i < got; i++)
        if (!strchr(" \t\r\n\xef\xbb\xbf\xff\xfe", start[i]))
            start[kept++] = start[i];
    start[kept] = '\0';
    return got >= 0;
}

bool folder_may_be_input(const char *path, size_t size)
{
    static const char *const copies[] = {".backup", ".bak",    ".example", ".old",
                                         ".orig",   ".sample", ".swp",     NULL};
    static const char *const starts[] = {
        "{\"", "[{\"", "AWSTemplateFormatVersion:", "---AWSTemplateFormatVersion:"};
    char start[1024];
    bool may = folder_names_input(path);
    if (may && size <= SOURCE_MAX_SIZE)
        return true;
    if (has_suffix(path, copies) || g_str_has_suffix(path, "~"))
        return false;
    if (!read_start(path, start, sizeof start))
        return true;
    /* A dump or a template may have any name. */
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++)
        may |= g_str_has_prefix(start, starts[i]);
    return may && (size <= SOURCE_MAX_SIZE || folder_looks_related(start, strlen(start)));
}

#define SECTION                                                                              \
    "(networks|links|properties|prefixes|ports|vlans|silence|internet|Resources|Parameters|" \
    "MatchPaths|template-file-path)"

bool folder_looks_related(const char *text, size_t size)
{
    static const char signs[] =
        "(?m)^\"?" SECTION "\"?\\s*:|\\A\\s*\\{\\s*\"?" SECTION "\"?\\s*:"
        "|AWS::|AWSTemplateFormatVersion|ParameterKey|:account=.*:region="
        "|\"(expect|interfaces|terraform_version|format_version|artifacts|MatchPaths)\"\\s*:"
        "|\\b(Vpc|Subnet|Group|Instance|Owner|PrefixList|\\w+(Gateway|Table))Id\"?\\s*:"
        "|\\b(LoadBalancer|TargetGroup|Rule|Firewall|FirewallPolicy|RuleGroup)Arn\"?\\s*:";
    /* The CLI's keys begin with capitals, but so do those of settings with comments. */
    static const char unfinished[] =
        "\\A[\\s\\[]*+(\\{\\s*+(\"[A-Z]|\"?\\w*+\"?\\s*+\\z)|\"\\w+=|(?<=[\\[\\s])\\z)";
    size_t end = size;
    while (end && g_ascii_isspace(text[end - 1]))
        end--;
    bool is_closed = end && text[end - 1] == (text[strspn(text, " \t\r\n")] == '[' ? ']' : '}');
    return g_regex_match_simple(signs, text, G_REGEX_RAW, 0) ||
           (!is_closed && g_regex_match_simple(unfinished, text, G_REGEX_RAW, 0));
}
