/* binary.h: what an executable file shows of its use of GraphBLAS. Nothing in it is run. */
#ifndef MG_BINARY_H
#define MG_BINARY_H

#include <stdbool.h>
#include <stddef.h>

typedef enum { MG_NOT_ELF, MG_ELF_DAMAGED, MG_ELF_FOREIGN, MG_ELF_NATIVE } mg_binary_kind;

/* The rest is set for MG_ELF_NATIVE only. */
typedef struct {
    mg_binary_kind kind;
    bool dynamic;       /* it has a loader, or needs shared libraries */
    bool imports;       /* it calls GraphBLAS or LAGraph through the loader */
    bool contains;      /* it has its own copy of GraphBLAS */
    bool names;         /* it holds GraphBLAS's name as text, as a user of dlopen does */
    bool links_megagrb; /* it needs libmegagrb, */
    bool megagrb_late;  /* but after a library whose calls that should take */
    char library[128];  /* the first GraphBLAS or LAGraph library that it needs, or "" */
} mg_binary;

/* Any bytes are safe to give. */
mg_binary mg_binary_read(const void *bytes, size_t size);

/* Calls `visit` with each library that a native file needs, and with its run path, which may be "".
 */
typedef void mg_need_visitor(const char *name, const char *run_path, void *context);
void mg_binary_visit_needs(const void *bytes, size_t size, mg_need_visitor *visit, void *context);

#endif
