/* native.h: our own CPU forms of the six algorithms, which read GraphBLAS's arrays in place.
 * Any number of threads may call them at once, and no lock may be held. */
#ifndef MG_NATIVE_H
#define MG_NATIVE_H

#include "algorithms/parameters.h"
#include "host/view.h"

/* The layouts that the native forms derive from one version of a matrix and keep between calls.
 * The matrix's record holds one reference until the matrix changes or is freed, and each running
 * call holds another. It never holds a result. */
typedef struct mg_native_cache mg_native_cache;

/* With one reference, or NULL if there is no memory. */
mg_native_cache *mg_native_cache_new(void);
void mg_native_cache_retain(mg_native_cache *cache);
/* Accepts NULL. It calls nothing in GraphBLAS and waits for no running call. */
void mg_native_cache_release(mg_native_cache *cache);

/* MG_OK if a native form can serve the call, whatever it would cost. `view` is that of call->A. */
mg_status mg_native_admit(const mg_call *call, const mg_view *view);

/* Runs an admitted call, whose input is current on the host, and sets its outputs. `cache` is NULL
 * if nothing may be kept. After a failure the caller frees the results and turns to the library. */
mg_status mg_native_execute(mg_call *call, const mg_view *view, mg_native_cache *cache);

#endif
