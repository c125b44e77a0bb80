# The kernels, which both backends compile, and the CUDA backend if there is a toolkit.

file(GLOB kernels CONFIGURE_DEPENDS *.cu */*.cu)
list(FILTER kernels EXCLUDE REGEX "/kernels/cuda/[^/]*$")
set(MEGAGRB_KERNEL_SOURCES ${kernels} PARENT_SCOPE)

# mg_backend_module(TARGET EXPORTS): what every backend has in common. EXPORTS is a version script.
function(mg_backend_module target exports)
  target_include_directories(${target} PRIVATE
    ${PROJECT_SOURCE_DIR}/kernels ${PROJECT_SOURCE_DIR}/plugin ${PROJECT_SOURCE_DIR}/include)
  target_link_options(${target} PRIVATE LINKER:--version-script=${exports} LINKER:--as-needed)
  set_target_properties(${target} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${MEGAGRB_BACKEND_DIRECTORY} LINK_DEPENDS ${exports}
    C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden)
endfunction()
