/* The operation megakernel. Persistent workers run through the program's instructions, with a grid
 * barrier only before those that the host has marked. See backend/program.h. */
#include "program/domain.cuh"
#include "program/product.cuh"

namespace
{

/* Copies the instruction into shared memory, and settles what depends on earlier instructions'
 * headers. */
MG_DEVICE void load_instruction(const mg_instruction *instruction, mg_header *headers)
{
    mg_running &now = *(mg_running *)mg_shared();
    for (u32 word = mg_thread(); word < sizeof *instruction / sizeof(u64); word += mg_block_size())
        ((u64 *)&now.instruction)[word] = mg_load_constant((const u64 *)instruction + word);
    mg_block_barrier();
    if (mg_thread() < MG_WARP) {
        if (mg_thread() < MG_OPERANDS) {
            mg_operand &v = now.instruction.operands[mg_thread()];
            bool reads = v.source == MG_FROM_HEADER ||
                         (v.source >= MG_SOME_STORED && !now.instruction.sweeps);
            mg_header header = reads ? headers[v.header] : mg_header{};
            now.headers[mg_thread()] = header;
            if (v.source == MG_FROM_HEADER) {
                v.source = header.count ? MG_ONE_VALUE : MG_NO_ENTRIES;
                v.word = header.word;
            }
        }
        mg_warp_barrier();
        if (mg_thread() == 0) {
            now.result = headers + now.instruction.header;
            mg_choose_domain(now);
        }
    }
    mg_block_barrier();
}

} // namespace

MG_KERNEL(program, mg_program_args, args)
{
    for (u32 i = args.first; i < args.end; i++) {
        if (i >
            args.first) /* either way, the block has finished with the last instruction's copy */
            args.instructions[i].barrier ? mg_grid_barrier() : mg_block_barrier();
        load_instruction(args.instructions + i, args.headers);
        const mg_instruction &instruction = mg_now().instruction;
        if (instruction.kind == MG_DO_MAP)
            mg_run_map();
        else if (instruction.kind == MG_DO_REDUCE)
            mg_run_reduce();
        else if (instruction.kind == MG_DO_PREPARE)
            mg_run_prepare();
        else if (instruction.kind == MG_DO_MULTIPLY)
            mg_run_multiply();
        else
            mg_zero(mg_grid_team(), instruction.out.present, instruction.size);
    }
}
