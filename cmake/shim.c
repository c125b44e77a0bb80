/* libmegagrb_shim.so has no code. It depends on libmegagrb first and GraphBLAS second, so dlsym on
 * its handle finds the wrapped functions, and GraphBLAS's own for the rest. */
typedef int mg_not_empty; /* ISO C wants a declaration */
