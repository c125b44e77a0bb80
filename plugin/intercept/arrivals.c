/* Hearing of each shared object that the program loads.
 *
 * The start-up code that compilers link into every shared object calls __gmon_start__, the
 * profiler's hook, if some library defines it. It does so once the loader has bound the object and
 * before any of its constructors, with the loader's lock held. That is the one moment at which its
 * imports can be corrected before it has used them. A wrapper of dlopen would come too late for a
 * constructor, and would change whose run path dlopen searches.
 *
 * A program that was built with -pg defines the hook itself. Then only what is loaded by the time
 * of GrB_init is looked at. */
#include "host/routing.h"
#include "intercept/lifecycle.h"

void __gmon_start__(void);

/* The objects that start before the plugin does were loaded along with it, or earlier. */
static bool listening;

__attribute__((constructor)) static void listen_for_arrivals(void)
{
    mg_routing_begin();
    listening = true;
}

/* It can be called before a sanitizer has started. */
__attribute__((no_sanitize("address", "thread"))) void __gmon_start__(void)
{
    if (listening)
        mg_check_routing(mg_route_arrival(mg_elf_containing(__builtin_return_address(0))));
}
