/* libraries.h: which GraphBLAS and which LAGraph the wrappers forward to.
 *
 * A process may hold several copies of each, and one is served: the first that was there when the
 * plugin was loaded, or else the first that a later object calls. It stays so until the program
 * unloads it. Any thread may call these, and none waits for another. */
#ifndef MG_LIBRARIES_H
#define MG_LIBRARIES_H

#include "host/elf.h"

typedef enum { MG_GRAPHBLAS, MG_LAGRAPH, MG_LIBRARY_KINDS } mg_library_kind;

/* A function that every library of the kind defines, and that the plugin does not. */
const char *mg_library_witness(mg_library_kind kind);

static inline bool mg_is_library(mg_elf object, mg_library_kind kind)
{
    return mg_elf_symbol(object, mg_library_witness(kind));
}

/* If none is served yet, the first one that is loaded is from now on. There may be none. */
mg_elf mg_served_library(mg_library_kind kind);

/* Whether this library is the served one, which it becomes if there is none. */
bool mg_library_claim(mg_library_kind kind, mg_elf library);

/* A symbol of the served library, or NULL. */
void *mg_library_symbol(mg_library_kind kind, const char *name);

/* A symbol of this LAGraph or else of an object that builds on it, as liblagraphx does; or NULL.
 * Such an object can be unloaded by itself, so the address must not be kept. */
void *mg_lagraphx_symbol(mg_elf library, const char *name);

/* Stops serving each library that has been unloaded. `arriving` is an object that is being loaded,
 * or none: one that is loaded again may well have its old address. */
void mg_libraries_refresh(mg_elf arriving);

#endif
