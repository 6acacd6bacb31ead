#include "program/binary.h"

#include "protocol.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <gelf.h>
#include <glib.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

static Elf *open_elf(const char *path)
{
    elf_version(EV_CURRENT);
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    Elf *elf = file < 0 ? NULL : elf_begin(file, ELF_C_READ_MMAP, NULL);
    if (elf && (elf_kind(elf) != ELF_K_ELF || elf_cntl(elf, ELF_C_FDREAD) != 0)) {
        elf_end(elf);
        elf = NULL;
    }
    if (file >= 0)
        close(file);
    return elf;
}

struct section {
    Elf_Data *data;
    size_t count, strings;
};

static struct section find_section(Elf *elf, GElf_Word type)
{
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        if (gelf_getshdr(section, &header) && header.sh_type == type && header.sh_entsize)
            return (struct section){elf_getdata(section, NULL), header.sh_size / header.sh_entsize,
                                    header.sh_link};
    return (struct section){0};
}

static const char *symbol_at(Elf *elf, struct section table, size_t index, GElf_Sym *symbol)
{
    const char *name = gelf_getsym(table.data, (int)index, symbol)
                           ? elf_strptr(elf, table.strings, symbol->st_name)
                           : NULL;
    return name ? name : "";
}

static void read_needs(Elf *elf, struct binary *binary)
{
    struct section dynamic = find_section(elf, SHT_DYNAMIC),
                   symbols = find_section(elf, SHT_DYNSYM);
    bool hooked = false;
    GElf_Dyn entry;
    for (size_t i = 0; i < dynamic.count && gelf_getdyn(dynamic.data, (int)i, &entry); i++) {
        const char *name =
            entry.d_tag == DT_NEEDED ? elf_strptr(elf, dynamic.strings, entry.d_un.d_val) : NULL;
        binary->instrumented |= name && strcmp(name, RUNTIME_LIBRARY) == 0;
    }
    for (size_t i = 0; i < symbols.count; i++) {
        const char *name = symbol_at(elf, symbols, i, &(GElf_Sym){0});
        binary->has_coverage |= strcmp(name, "__sanitizer_cov_trace_pc") == 0;
        binary->forks |= strcmp(name, "canreach_fork_server") == 0;
        binary->checks_undefined |= strcmp(name, "canreach_reports_undefined") == 0;
        hooked |= strcmp(name, "__tsan_init") == 0;
        binary->sanitized |= strcmp(name, "__asan_init") == 0 || strcmp(name, "__msan_init") == 0;
    }
    binary->sanitized |= hooked && !binary->instrumented;
}

static const char *identity_of(struct arena *arena, Elf *elf)
{
    const void *bytes;
    ssize_t length = dwelf_elf_gnu_build_id(elf, &bytes);
    size_t size = (size_t)length;
    if (length <= 0)
        bytes = elf_rawfile(elf, &size);
    return arena_printf(arena, "%016" G_GINT64_MODIFIER "x", (guint64)XXH3_64bits(bytes, size));
}

bool binary_read(struct arena *arena, const char *path, struct binary *binary)
{
    Elf *elf = open_elf(path);
    GElf_Ehdr header;
    bool readable = elf && gelf_getehdr(elf, &header);
    if (readable) {
        *binary =
            (struct binary){header.e_machine == EM_X86_64 && gelf_getclass(elf) == ELFCLASS64};
        GElf_Phdr segment;
        for (int i = 0; i < header.e_phnum && gelf_getphdr(elf, i, &segment); i++)
            binary->is_dynamic |= segment.p_type == PT_INTERP;
        read_needs(elf, binary);
        binary->identity = identity_of(arena, elf);
    }
    elf_end(elf);
    return readable;
}

struct code_range {
    Dwarf_Addr start, end;
};
typedef VEC(struct code_range) range_vec;

static int by_start(const void *a, const void *b)
{
    Dwarf_Addr x = ((const struct code_range *)a)->start, y = ((const struct code_range *)b)->start;
    return (x > y) - (x < y);
}

static int address_in_range(const void *key, const void *item)
{
    const struct code_range *range = item;
    Dwarf_Addr address = *(const Dwarf_Addr *)key;
    return address < range->start ? -1 : address >= range->end;
}

/* The compiler records its options in each unit's debugging information. */
static range_vec instrumented_ranges(struct arena *arena, Elf *elf)
{
    range_vec ranges = {0};
    Dwarf *dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
    Dwarf_Die unit;
    for (Dwarf_CU *cu = NULL; dwarf && dwarf_get_units(dwarf, cu, &cu, 0, 0, &unit, 0) == 0;) {
        const char *producer =
            dwarf_formstring(dwarf_attr(&unit, DW_AT_producer, &(Dwarf_Attribute){0}));
        if (!producer || !strstr(producer, "-fsanitize=thread"))
            continue;
        struct code_range range;
        Dwarf_Addr base;
        for (ptrdiff_t at = 0; (at = dwarf_ranges(&unit, at, &base, &range.start, &range.end)) > 0;)
            if (range.start) /* not discarded by the linker */
                vec_push(arena, &ranges, range);
    }
    dwarf_end(dwarf);
    vec_sort(&ranges, by_start);
    return ranges;
}

/* What the compiler and the C library add to every program. */
static bool is_support_code(const char *name)
{
    static const char *const names[] = {
        "_start", "atexit", "at_quick_exit", "pthread_atfork", "_dl_relocate_static_pie",
        "_init",  "_fini",  "etext",         "_etext",         NULL};
    return g_strv_contains(names, name) || g_str_has_prefix(name, "_sub_I_") ||
           (g_str_has_prefix(name, "__") && !g_str_has_prefix(name, "__wrap_")) ||
           strstr(name, ".module_ctor");
}

/* An assembly file need not say which of its symbols are functions. */
static bool is_code(Elf *elf, const GElf_Sym *symbol)
{
    GElf_Shdr section;
    return gelf_getshdr(elf_getscn(elf, symbol->st_shndx), &section) &&
           section.sh_flags & SHF_EXECINSTR &&
           (symbol->st_size || GELF_ST_BIND(symbol->st_info) != STB_LOCAL);
}

/* The function that the address is in, or just past. */
static const char *function_at(Elf *elf, struct section symbols, GElf_Addr address)
{
    for (size_t i = 0; i < symbols.count; i++) {
        GElf_Sym symbol = {0};
        const char *name = symbol_at(elf, symbols, i, &symbol);
        if (address - 1 - symbol.st_value < symbol.st_size)
            return name;
    }
    return "no function";
}

const char *binary_uninstrumented_part(struct arena *arena, const char *path)
{
    Elf *elf = open_elf(path);
    struct section symbols = elf ? find_section(elf, SHT_SYMTAB) : (struct section){0};
    range_vec ranges = elf ? instrumented_ranges(arena, elf) : (range_vec){0};
    const char *part = NULL;
    if (!symbols.count || !ranges.count)
        part = "it is stripped, or none of it was compiled by `canreach cc`";
    for (size_t i = 0; i < symbols.count && !part; i++) {
        GElf_Sym symbol = {0};
        const char *name = symbol_at(elf, symbols, i, &symbol);
        if (g_str_has_prefix(name, "canreach.assembly.")) /* from runtime/compiler/as */
            part = arena_printf(arena, "it has inline assembly that uses memory, in %s",
                                function_at(elf, symbols, symbol.st_value));
        else if (is_code(elf, &symbol) && !is_support_code(name) &&
                 !bsearch(&symbol.st_value, ranges.items, ranges.count, sizeof *ranges.items,
                          address_in_range))
            part = arena_printf(arena, "its function %s was not compiled by `canreach cc`", name);
    }
    elf_end(elf);
    return part;
}
