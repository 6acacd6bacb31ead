/* Which account and Region a file is of. A folder is taken to hold one of each, unless the names of
 * its files say otherwise. */
#include "network/aws/dump/listing.h"

#include <string.h>

/* Returns the length of the Region's name that the text begins with, or 0. */
static size_t region_length(const char *text)
{
    static const char *const sides[] = {"north", "south", "east", "west", "central"};
    if (!g_ascii_islower(text[0]) || !g_ascii_islower(text[1]) || text[2] != '-')
        return 0;
    const char *at = text + (g_str_has_prefix(text + 3, "gov-") ? 7 : 3), *start = at;
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++)
        if (g_str_has_prefix(at, sides[i]))
            at += strlen(sides[i]);
    return at > start && at[0] == '-' && g_ascii_isdigit(at[1]) ? (size_t)(at + 2 - text) : 0;
}

static size_t account_length(const char *text)
{
    return strspn(text, "0123456789") == 12 && !g_ascii_isalpha(text[12]) ? 12 : 0;
}

/* The last word of the path that `length` accepts, or NULL. */
static const char *last_in(struct dump *dump, const char *path, size_t (*length)(const char *))
{
    const char *found = NULL;
    for (const char *at = path; *at; at++)
        if ((at == path || !g_ascii_isalnum(at[-1])) && length(at))
            found = at;
    return found ? aws_intern(dump->model, arena_strndup(dump->arena, found, length(found))) : NULL;
}

struct site *site_of(struct dump *dump, const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    const char *name = path + (strrchr(path, '/') ? strrchr(path, '/') - path + 1 : 0);
    char *key =
        arena_printf(dump->arena, "%s %s %s", folder, last_in(dump, name, region_length) ?: "",
                     last_in(dump, name, account_length) ?: "");
    struct site *site = g_hash_table_lookup(dump->sites_by_key, key);
    if (site)
        return site;
    site = ARENA_NEW(dump->arena, struct site);
    site->key = key;
    site->scope = aws_scope_new(dump->model, NULL);
    site->scope->is_dump = true;
    site->named_region = last_in(dump, path, region_length);
    site->named_account = last_in(dump, path, account_length);
    g_hash_table_insert(dump->sites_by_key, key, site);
    vec_push(dump->arena, &dump->sites, site);
    return site;
}

static void show(const char **known, bool *has_many, const char *text)
{
    *has_many |= text && *known && *known != text;
    *known = *has_many ? NULL : text ?: *known;
}

void site_shows(struct dump *dump, struct site *site, const char *zone, const char *account)
{
    char region[32];
    if (zone && region_length(zone)) {
        g_strlcpy(region, zone, MIN(region_length(zone) + 1, sizeof region));
        show(&site->scope->region, &site->has_many_regions, aws_intern(dump->model, region));
    }
    show(&site->scope->account, &site->has_many_accounts, aws_intern(dump->model, account));
}

static bool lists_vpcs(const struct site *site)
{
    return site->scope->listed >> AWS_VPC & 1;
}

static int by_key(const void *a, const void *b)
{
    return strcmp((*(struct site *const *)a)->key, (*(struct site *const *)b)->key);
}

/* The site with VPCs whose path is most like that of site number `index`, if only one is. The
 * sites are sorted, so likeness falls with distance. */
static struct site *nearest(struct dump *dump, uint32_t index)
{
    const struct site *site = dump->sites.items[index];
    struct site *best = NULL;
    size_t most = 0;
    for (int step = -1; step <= 1; step += 2)
        for (int64_t i = (int64_t)index + step; i >= 0 && i < dump->sites.count; i += step) {
            struct site *other = dump->sites.items[i];
            size_t common = 1;
            while (site->key[common - 1] && site->key[common - 1] == other->key[common - 1])
                common++;
            if (common < most || (common == most && !best))
                break;
            if (!lists_vpcs(other) || (site->named_region && other->named_region &&
                                       site->named_region != other->named_region))
                continue;
            best = common > most ? other : NULL;
            most = common;
        }
    return best;
}

void finish_sites(struct dump *dump)
{
    /* What the items say beats what a folder is called. */
    VEC_EACH (each, &dump->sites) {
        struct site *site = *each;
        if (!site->scope->region && !site->has_many_regions)
            site->scope->region = site->named_region;
        site->scope->account = site->named_account ?: site->scope->account;
    }
    /* A folder without VPCs is a part of another: there may be one for each service or call. */
    vec_sort(&dump->sites, by_key);
    for (uint32_t i = 0; i < dump->sites.count; i++) {
        struct site *site = dump->sites.items[i];
        site->whole = lists_vpcs(site) ? site : nearest(dump, i) ?: site;
    }
    VEC_EACH (site, &dump->sites)
        (*site)->whole->scope->listed |= (*site)->scope->listed;
    VEC_EACH (site, &dump->sites)
        *(*site)->scope = *(*site)->whole->scope;
}
