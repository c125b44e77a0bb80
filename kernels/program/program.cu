/* The kernel for queued operations. See backend/program.h.
 *
 * In a cooperative launch the first block starts alone, with only block barriers, while the others
 * wait at a grid barrier. They join at the first instruction that is too large for it, and from
 * then on there is a grid barrier wherever the host has asked for one. A level of a search on a
 * road network thus runs on one block from start to end. */
#include "program/product.cuh"
#include "program/sweep.cuh"

namespace
{

constexpr u32 HEADER_WORDS = sizeof(mg_header) / sizeof(u64);

/* Not inlined, or what it computes would be kept in registers that the instructions need. */
MG_DEVICE_CALL void grid_barrier()
{
    mg_grid_barrier();
}

MG_DEVICE void fill_headers(const mg_program_args &args)
{
    const u64 *given = (const u64 *)(args.small_image + args.headers_at);
    MG_NO_UNROLL
    for (u32 k = mg_thread(); k < args.header_count * HEADER_WORDS; k += mg_block_size())
        ((u64 *)args.headers)[k] = k < args.given_headers * HEADER_WORDS ? given[k] : 0;
}

MG_DEVICE void send_results(const mg_program_args &args)
{
    const u64 *headers = (const u64 *)(args.headers + args.first_result);
    u32 words = (args.end_result - args.first_result) * HEADER_WORDS;
    MG_NO_UNROLL
    for (u32 k = mg_thread(); k < words; k += mg_block_size())
        ((u64 *)args.results)[k] = headers[k];
}

/* The first block calls it once, to release the others from their first grid barrier. The barrier
 * also shows them all that it has written. */
MG_DEVICE void release_blocks(const mg_program_args &args, u32 next_instruction)
{
    if (mg_thread() == 0)
        args.headers[0].count = next_instruction;
    grid_barrier();
}

MG_DEVICE void run_instruction()
{
    const mg_running &now = mg_now();
    u32 kind = now.instruction.kind;
    if (kind <= MG_DO_REDUCE) {
        if (mg_warp_rank() >= now.visits)
            return;
        kind == MG_DO_COPY ? mg_run_copy() : kind == MG_DO_MAP ? mg_run_map() : mg_run_reduce();
    } else if (kind == MG_DO_PREPARE) {
        mg_run_prepare();
    } else if (kind == MG_DO_MULTIPLY) {
        mg_run_multiply();
    } else if (kind == MG_DO_SWEEP) {
        mg_run_sweep();
    } else {
        mg_zero(mg_running_team(), now.instruction.out.present, now.instruction.size);
    }
}

} // namespace

/* Whatever lasts from one instruction to the next is in shared memory, which leaves the registers
 * to the instructions. */
MG_KERNEL(program, mg_program_args, args)
{
    mg_running &now = *(mg_running *)mg_shared();
    bool cooperative = args.results, starts_alone = cooperative && mg_block_index() == 0;
    u32 next = args.first;
    if (mg_thread() == 0) {
        now.headers = args.headers;
        now.blocks = starts_alone ? 1 : mg_block_count();
    }
    if (starts_alone && !args.image && args.first == 0)
        fill_headers(args);
    if (cooperative && !starts_alone) {
        grid_barrier();
        next = mg_uniform(args.headers[0].count);
    }

    while (next < args.end) {
        mg_block_barrier(); /* every warp has finished with the last instruction */
        if (mg_uniform(mg_thread() / MG_WARP) == 0)
            mg_decode(args.image ? args.image : args.small_image, next);
        mg_block_barrier();
        if (now.blocks < mg_block_count() && !now.is_small) {
            release_blocks(args, next);
            if (mg_thread() == 0)
                now.blocks = mg_block_count();
        }
        /* Outside the branch, it also shows the compiler that each warp is converged, without which
         * the code of every instruction is longer. */
        mg_block_barrier();
        run_instruction();
        next = now.number + 1;
        if (now.blocks > 1 && args.results && (now.instruction.barrier_after || next == args.end))
            grid_barrier();
    }
    mg_block_barrier();
    if (args.results && mg_block_index() == 0)
        send_results(args);
    if (now.blocks < mg_block_count())
        release_blocks(args, args.end);
}
