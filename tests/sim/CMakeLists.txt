# The simulated device: the product's kernels, compiled as C++ for the host. Never installed.

set(kernels ${MEGAGRB_KERNEL_SOURCES} ${PROJECT_SOURCE_DIR}/tests/backend/probes.cu)
set_source_files_properties(${kernels} PROPERTIES LANGUAGE CXX)
add_library(megagrb_sim MODULE
  backend.c dump.c fiber.c grid.c libraries.c memory.c pool.c state.c stream.c
  ${PROJECT_SOURCE_DIR}/kernels/cuda/registry.c ${kernels})
mg_backend_module(megagrb_sim ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(megagrb_sim PROPERTIES CXX_EXTENSIONS OFF) # spells out -std for clang-tidy
target_include_directories(megagrb_sim PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(megagrb_sim PRIVATE MG_PRIMITIVES_HEADER="sim/primitives.h")

# Whole suites run on it, so it is optimised in every build type. ThreadSanitizer and shadow stacks
# cannot follow its switches between fibers.
set(optimise -O2)
if(MEGAGRB_SANITIZE)
  set(optimise -O1)
endif()
target_compile_options(megagrb_sim PRIVATE
  ${optimise} -ffp-contract=off -fno-strict-aliasing
  -fno-sanitize=thread -fcf-protection=none "$<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions;-fno-rtti>")
