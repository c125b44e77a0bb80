/* fiber.h: switching between stacks within one thread of the host. */
#ifndef MGSIM_FIBER_H
#define MGSIM_FIBER_H

#include <stddef.h>

#if defined(__x86_64__) && !defined(MGSIM_UCONTEXT)
#define MGSIM_OWN_SWITCH
typedef void *mgsim_context; /* the stack pointer, under the saved registers */
#else
#include <ucontext.h>
typedef ucontext_t mgsim_context;
#endif

/* A zeroed fiber stands for the host's own stack. */
typedef struct {
    mgsim_context context;
    const void *stack;
    size_t stack_bytes;
} mgsim_fiber;

/* Makes the fiber start afresh in `entry`, which calls mgsim_fiber_entered and never returns.
 * Both ends of the stack are aligned to 16 bytes. */
void mgsim_fiber_prepare(mgsim_fiber *fiber, void *stack, size_t stack_bytes, void (*entry)(void));
void mgsim_fiber_entered(void);

/* Returns when something switches back to `from`, which must not be `to`. */
void mgsim_fiber_switch(mgsim_fiber *from, mgsim_fiber *to);

#endif
