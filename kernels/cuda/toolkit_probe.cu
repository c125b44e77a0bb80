/* Preprocessed when the build is configured: what the backend needs of the CUDA toolkit. */
#if __CUDACC_VER_MAJOR__ < 12
#error "megagrb needs CUDA 12 or later"
#endif

#include <cub/version.cuh>
#include <cusparse.h>
#include <nvtx3/nvToolsExt.h>
