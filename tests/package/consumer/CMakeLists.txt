# A user's project. It names GraphBLAS first, which must not put it ahead of libmegagrb.
cmake_minimum_required(VERSION 3.22)
project(consumer C)

find_package(megagrb 0.1 REQUIRED)
add_link_options(LINKER:--as-needed)

add_executable(plain ../../cli/client.c)
target_link_libraries(plain PRIVATE ${GRAPHBLAS_LIBRARY} megagrb::megagrb)

add_executable(api api.c)
target_link_libraries(api PRIVATE megagrb::megagrb)
