/* Maps huge pages for large arrays, and keeps some of those that are returned, as malloc does.
 *
 * Mapping afresh for each call is usually cheap. But a virtual machine may have handed its free
 * pages back to the host, and then the first touch of one takes 4 ms, or 200 times as long as
 * clearing a page that was kept. A loop of calls can meet such pages again and again, probably
 * because Linux keeps a freed page for the core that freed it, and another core then asks. */
#include "native/pages.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtime/options.h"

enum {
    HUGE_PAGE = 2 << 20,
    SPARE_PAGES = 32,
    /* A spare is cleared even where its next user would not have touched it, so large ones are not
     * kept. */
    LONGEST_SPARE = 8
};

/* A "spare" is a run of huge pages that is kept. Each slot is 0, or a run's address plus its length
 * in pages. A thread owns a run once it has swapped it out, so there is no lock for a fork to
 * inherit. */
static _Atomic uintptr_t spares[SPARE_PAGES];
static atomic_size_t spare_pages;

static size_t pages_for(size_t bytes)
{
    return (bytes + HUGE_PAGE - 1) / HUGE_PAGE;
}

static size_t mapped_lead(void)
{
    const size_t page = (size_t)getpagesize();
    return (MG_LEAD_BYTES + page - 1) / page * page;
}

static char *map(size_t bytes)
{
    const size_t lead = mapped_lead(), wanted = lead + pages_for(bytes) * HUGE_PAGE;
    char *mapping =
        mmap(NULL, wanted + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return NULL;
    /* The slack that serves to align it would count against RLIMIT_AS. */
    const size_t before = -((uintptr_t)mapping + lead) % HUGE_PAGE;
    if (before)
        munmap(mapping, before);
    munmap(mapping + before + wanted, HUGE_PAGE - before);
    char *pages = mapping + before + lead;
    /* It is only advice, and leaves out a last page that is barely used. */
    madvise(pages, (bytes + HUGE_PAGE * 7 / 8) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
    return pages;
}

static void unmap(char *pages, size_t count)
{
    munmap(pages - mapped_lead(), mapped_lead() + count * HUGE_PAGE);
}

/* Bit k says that huge page k is known to be in memory. mincore would tell the same, but systemd's
 * usual filter of system calls, @system-service, kills a process that calls it. */
static unsigned find_resident(const char *pages, size_t count)
{
    enum { PRESENT_BIT = 63 };
    const int pagemap = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
    if (pagemap < 0)
        return 0;
    unsigned resident = 0;
    for (size_t k = 0; k < count; k++) {
        const uintptr_t small_page = ((uintptr_t)pages + k * HUGE_PAGE) / (size_t)getpagesize();
        uint64_t entry;
        if (pread(pagemap, &entry, sizeof entry, (off_t)(small_page * sizeof entry)) ==
            sizeof entry)
            resident |= (unsigned)(entry >> PRESENT_BIT) << k;
    }
    close(pagemap);
    return resident;
}

/* Any other page is discarded, which zeroes it whether it was swapped out or never touched, and
 * leaves it free until it is touched. */
static void clear(char *pages, size_t bytes)
{
    memset(pages - MG_LEAD_BYTES, 0, MG_LEAD_BYTES);
    unsigned resident = find_resident(pages, pages_for(bytes));
    for (size_t done = 0; done < bytes; done += HUGE_PAGE, resident >>= 1)
        if ((resident & 1) || madvise(pages + done, HUGE_PAGE, MADV_DONTNEED) != 0)
            memset(pages + done, 0, bytes - done < HUGE_PAGE ? bytes - done : HUGE_PAGE);
}

char *mg_pages_take(size_t bytes, bool zeroed)
{
    const size_t count = pages_for(bytes);
    for (int i = 0; i < SPARE_PAGES; i++) {
        uintptr_t spare = spares[i];
        if (spare % HUGE_PAGE == count && atomic_compare_exchange_strong(&spares[i], &spare, 0)) {
            spare_pages -= count;
            if (zeroed)
                clear((char *)(spare - count), bytes);
            return (char *)(spare - count);
        }
    }
    return map(bytes);
}

static bool release(unsigned slot)
{
    const uintptr_t spare = atomic_exchange(&spares[slot], 0), count = spare % HUGE_PAGE;
    if (spare) {
        spare_pages -= count;
        unmap((char *)(spare - count), count);
    }
    return spare != 0;
}

/* If too many pages would be kept, other spares are unmapped, taking the slots in rotation. */
void mg_pages_return(char *pages, size_t bytes)
{
    static atomic_uint replaced;
    const size_t count = pages_for(bytes), allowed = mg_options.kept_memory / HUGE_PAGE;
    const size_t most = mg_options.kept_share > 0 || allowed > SPARE_PAGES ? SPARE_PAGES : allowed;
    if (count <= LONGEST_SPARE && count <= most) {
        spare_pages += count;
        for (int i = 0; i < SPARE_PAGES && spare_pages > most; i++)
            release(replaced++ % SPARE_PAGES);
        for (int i = 0; i < SPARE_PAGES && spare_pages <= most; i++)
            if (atomic_compare_exchange_strong(&spares[i], &(uintptr_t){0},
                                               (uintptr_t)pages + count))
                return;
        spare_pages -= count;
    }
    unmap(pages, count);
}

bool mg_pages_release_spares(void)
{
    bool any = false;
    for (unsigned slot = 0; slot < SPARE_PAGES; slot++)
        any |= release(slot);
    return any;
}
