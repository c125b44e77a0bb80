/* An allocator whose blocks libc's free cannot take, nor the other way round. In a plugin that is
 * loaded with RTLD_DEEPBIND, it is the one that the plugin's GraphBLAS uses. */
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

void *__libc_memalign(size_t alignment, size_t size);
void __libc_free(void *block);

enum { ALIGNMENT = 64, MARK = 0x6d67 };

typedef struct {
    _Alignas(ALIGNMENT) size_t size;
    size_t mark;
} header;

void *malloc(size_t size)
{
    header *block = __libc_memalign(ALIGNMENT, sizeof *block + size);
    *block = (header){size, MARK};
    return block + 1;
}

void *calloc(size_t nmemb, size_t size)
{
    return memset(malloc(nmemb * size), 0, nmemb * size);
}

/* The OpenMP runtime calls one of these two. */
void *memalign(size_t alignment, size_t size)
{
    return alignment <= ALIGNMENT ? malloc(size) : NULL;
}

void *aligned_alloc(size_t alignment, size_t size)
{
    return memalign(alignment, size);
}

void free(void *ptr)
{
    if (ptr && ((header *)ptr)[-1].mark != MARK)
        abort();
    __libc_free(ptr ? (header *)ptr - 1 : NULL);
}

void *realloc(void *ptr, size_t size)
{
    const size_t old_size = ptr ? ((header *)ptr)[-1].size : 0;
    void *moved = malloc(size);
    if (ptr)
        memcpy(moved, ptr, old_size < size ? old_size : size);
    free(ptr);
    return moved;
}
