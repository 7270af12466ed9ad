#include "base/interface.h"

#include "base/files.h"

#include <libelf.h>
#include <sys/mman.h>

/* The file is padded to each section's. */
#define MOST_ALIGNMENT (4 * KIB)

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Elf, elf_end)

/* Every section keeps its number and address, so that symbols keep their values, alignment and aliases. */
struct copying {
    Elf *from, *to;
    enum undefined undefined;
    size_t section_names;
    Elf_Data *symbols;
    Elf_Data *versions; /* one for each symbol; may be NULL */
    size_t symbol_names;
};

static bool find_symbols(struct copying *copying)
{
    for (Elf_Scn *section = NULL; (section = elf_nextscn(copying->from, section));) {
        const Elf64_Shdr *about = elf64_getshdr(section);
        if (about && about->sh_type == SHT_DYNSYM) {
            copying->symbols = elf_getdata(section, NULL);
            copying->symbol_names = about->sh_link;
        }
        if (about && about->sh_type == SHT_GNU_versym)
            copying->versions = elf_getdata(section, NULL);
    }
    if (!copying->symbols || !copying->symbols->d_buf)
        return false;
    size_t count = copying->symbols->d_size / sizeof(Elf64_Sym);
    return !copying->versions
        || (copying->versions->d_buf && copying->versions->d_size == count * sizeof(Elf64_Versym));
}

/* One that names a version is another library's, and a linker would warn of it as if the program used it. */
static bool is_kept(const struct copying *copying, size_t number)
{
    const Elf64_Sym *symbols = copying->symbols->d_buf;
    const Elf_Data *versions = copying->versions;
    if (symbols[number].st_shndx != SHN_UNDEF || !versions)
        return true;
    return ((const Elf64_Versym *)versions->d_buf)[number] <= VER_NDX_GLOBAL;
}

static void trim_symbols(const struct copying *copying)
{
    Elf64_Sym *symbols = copying->symbols->d_buf;
    Elf64_Versym *versions = copying->versions ? copying->versions->d_buf : NULL;
    size_t kept = 0;
    for (size_t i = 0; i < copying->symbols->d_size / sizeof *symbols; i++) {
        if (!is_kept(copying, i))
            continue;
        if (i > 0 && copying->undefined == UNDEFINED_IS_WEAK && symbols[i].st_shndx == SHN_UNDEF)
            symbols[i].st_info = (unsigned char)ELF64_ST_INFO(STB_WEAK, ELF64_ST_TYPE(symbols[i].st_info));
        if (versions)
            versions[kept] = versions[i];
        symbols[kept++] = symbols[i];
    }
    copying->symbols->d_size = kept * sizeof *symbols;
    if (versions)
        copying->versions->d_size = kept * sizeof *versions;
}

static void keep_only_soname(Elf_Data *data)
{
    Elf64_Dyn *items = data->d_buf;
    size_t kept = 0;
    for (size_t i = 0; i + 1 < data->d_size / sizeof *items && items[i].d_tag != DT_NULL; i++)
        if (items[i].d_tag == DT_SONAME)
            items[kept++] = items[i];
    if (data->d_size < sizeof *items)
        return;
    items[kept++] = (Elf64_Dyn){.d_tag = DT_NULL};
    data->d_size = kept * sizeof *items;
}

static bool is_read_by_linkers(const struct copying *copying, size_t number, uint32_t type)
{
    return type == SHT_DYNSYM || type == SHT_DYNAMIC || type == SHT_GNU_versym || type == SHT_GNU_verdef
        || number == copying->symbol_names || number == copying->section_names;
}

static bool copy_section(const struct copying *copying, Elf_Scn *section)
{
    const Elf64_Shdr *real = elf64_getshdr(section);
    Elf_Scn *copy = elf_newscn(copying->to);
    Elf64_Shdr *about = elf64_getshdr(copy);
    Elf_Data *data = elf_newdata(copy);
    if (!real || !about || !data)
        return false;
    *about = *real;
    if (!is_read_by_linkers(copying, elf_ndxscn(section), real->sh_type)) {
        *about = (Elf64_Shdr){.sh_type = SHT_NOBITS,
                              .sh_flags = real->sh_flags & (SHF_ALLOC | SHF_WRITE | SHF_EXECINSTR | SHF_TLS),
                              .sh_addr = real->sh_addr,
                              .sh_addralign = MIN(real->sh_addralign, MOST_ALIGNMENT)};
        data->d_size = real->sh_flags & SHF_ALLOC ? real->sh_size : 0;
        data->d_align = 1;
        return true;
    }

    const Elf_Data *content = elf_getdata(section, NULL);
    if (!content || !content->d_buf)
        return false;
    *data = *content;
    about->sh_addralign = data->d_align = sizeof(uint64_t);
    if (real->sh_type == SHT_DYNAMIC)
        keep_only_soname(data);
    return true;
}

static bool copy_library(struct copying *copying)
{
    const Elf64_Ehdr *real = elf64_getehdr(copying->from);
    Elf64_Ehdr *header = elf64_newehdr(copying->to);
    if (!real || !header || elf_getshdrstrndx(copying->from, &copying->section_names) != 0 || !find_symbols(copying))
        return false;
    trim_symbols(copying);
    *header = *real;
    header->e_entry = header->e_phoff = header->e_phnum = 0;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(copying->from, section));)
        if (!copy_section(copying, section))
            return false;
    return true;
}

GBytes *interface_of(int fd, enum undefined undefined)
{
    elf_version(EV_CURRENT);
    AUTO_CLOSE int image = memfd_create("interface", MFD_CLOEXEC);
    g_autoptr(Elf) from = elf_begin(fd, ELF_C_READ, NULL);
    g_autoptr(Elf) to = elf_begin(image, ELF_C_WRITE, NULL);
    if (!from || !to || !copy_library(&(struct copying){.from = from, .to = to, .undefined = undefined}))
        return NULL;
    int64_t size = elf_update(to, ELF_C_WRITE);
    if (size <= 0)
        return NULL;
    AUTO_ERROR struct error ignored = {0};
    g_autofree void *bytes = g_malloc((size_t)size);
    if (!file_read_at(image, "", bytes, (size_t)size, 0, &ignored))
        return NULL;
    return g_bytes_new_take(g_steal_pointer(&bytes), (size_t)size);
}
