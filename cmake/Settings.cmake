# Language levels, warnings, sanitizers and the layout of the build tree.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The backends are found beside libmegagrb.so, in the build tree as in an installed one.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(MEGAGRB_BACKEND_DIRECTORY ${PROJECT_BINARY_DIR}/lib/megagrb)

add_compile_definitions(_GNU_SOURCE)

set(warnings -Wall -Wextra -Wshadow -Wundef -Wformat=2 -Wvla -Wpointer-arith)
if(MEGAGRB_WERROR)
  list(APPEND warnings -Werror)
endif()
add_compile_options(
  "$<$<COMPILE_LANGUAGE:C,CXX>:${warnings}>"
  "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes;-Wwrite-strings>")

if(MEGAGRB_SANITIZE)
  set(sanitize -fsanitize=${MEGAGRB_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:${sanitize}>")
  add_link_options("$<$<LINK_LANGUAGE:C,CXX>:${sanitize}>")
endif()
