#include "sim/fiber.h"

#include "sim/state.h"

#ifdef MGSIM_OWN_SWITCH

/* swapcontext makes a system call for the signal mask; this saves only what the ABI asks. */
void mgsim_jump(mgsim_context *from, mgsim_context *to);
__asm__(".pushsection .text\n"
        ".p2align 4\n"
        ".globl mgsim_jump\n"
        ".hidden mgsim_jump\n"
        ".type mgsim_jump, @function\n"
        "mgsim_jump:\n"
        "push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
        "mov %rsp, (%rdi)\n"
        "mov (%rsi), %rsp\n"
        "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
        "ret\n"
        ".size mgsim_jump, . - mgsim_jump\n"
        ".popsection\n");

static void make_context(mgsim_context *context, char *stack, size_t bytes, void (*entry)(void))
{
    /* Six registers, the address to resume at, and a null return address that ends backtraces. */
    enum { REGISTERS = 6, WORDS = 8 };
    uintptr_t *frame = (uintptr_t *)(stack + bytes) - WORDS;
    for (int i = 0; i < WORDS; i++)
        frame[i] = i == REGISTERS ? (uintptr_t)entry : 0;
    *context = frame;
}

#else

#define mgsim_jump swapcontext

static void make_context(mgsim_context *context, char *stack, size_t bytes, void (*entry)(void))
{
    getcontext(context);
    context->uc_stack = (stack_t){.ss_sp = stack, .ss_size = bytes};
    context->uc_link = NULL;
    makecontext(context, entry, 0);
}

#endif

#ifdef __SANITIZE_ADDRESS__

static mgsim_fiber *previous;

static void leave(mgsim_fiber *from, const mgsim_fiber *to, void **fake_stack)
{
    previous = from;
    __sanitizer_start_switch_fiber(fake_stack, to->stack, to->stack_bytes);
}

/* This is also how the bounds of the host's stack are learnt. */
static void arrive(void *fake_stack)
{
    __sanitizer_finish_switch_fiber(fake_stack, &previous->stack, &previous->stack_bytes);
}

void mgsim_fiber_entered(void)
{
    arrive(NULL);
}

void mgsim_fiber_switch(mgsim_fiber *from, mgsim_fiber *to)
{
    void *fake_stack = NULL;
    leave(from, to, &fake_stack);
    mgsim_jump(&from->context, &to->context);
    arrive(fake_stack);
}

#else

void mgsim_fiber_entered(void)
{
}

void mgsim_fiber_switch(mgsim_fiber *from, mgsim_fiber *to)
{
    mgsim_jump(&from->context, &to->context);
}

#endif

void mgsim_fiber_prepare(mgsim_fiber *fiber, void *stack, size_t stack_bytes, void (*entry)(void))
{
    ASAN_UNPOISON_MEMORY_REGION(stack, stack_bytes); /* frames of an abandoned kernel */
    fiber->stack = stack;
    fiber->stack_bytes = stack_bytes;
    make_context(&fiber->context, stack, stack_bytes, entry);
}
