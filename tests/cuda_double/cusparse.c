/* The double's cuSPARSE: y = A x for 32-bit CSR in FP32, and nothing else. */
#include <cusparse.h>
#include <stdlib.h>

#include "double.h"

struct cusparseContext {
    cudaStream_t stream;
};

struct cusparseSpMatDescr {
    mg_library_spmv product;
};

struct cusparseDnVecDescr {
    int64_t size;
    float *values;
};

cusparseStatus_t cusparseCreate(cusparseHandle_t *handle)
{
    static struct cusparseContext only;
    double_require_context(__func__);
    *handle = &only;
    return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseSetStream(cusparseHandle_t handle, cudaStream_t streamId)
{
    handle->stream = streamId;
    return CUSPARSE_STATUS_SUCCESS;
}

const char *cusparseGetErrorString(cusparseStatus_t status)
{
    return status == CUSPARSE_STATUS_ALLOC_FAILED ? "no memory"
                                                  : cudaGetErrorString(cudaErrorInvalidValue);
}

cusparseStatus_t cusparseCreateCsr(cusparseSpMatDescr_t *spMatDescr, int64_t rows, int64_t cols,
                                   int64_t nnz, void *csrRowOffsets, void *csrColInd,
                                   void *csrValues, cusparseIndexType_t csrRowOffsetsType,
                                   cusparseIndexType_t csrColIndType, cusparseIndexBase_t idxBase,
                                   cudaDataType valueType)
{
    if (csrRowOffsetsType != CUSPARSE_INDEX_32I || csrColIndType != CUSPARSE_INDEX_32I ||
        idxBase != CUSPARSE_INDEX_BASE_ZERO || valueType != CUDA_R_32F)
        double_misuse(__func__, "of a format that the double lacks");
    *spMatDescr = malloc(sizeof **spMatDescr);
    if (!*spMatDescr)
        return CUSPARSE_STATUS_ALLOC_FAILED;
    (*spMatDescr)->product = (mg_library_spmv){.rows = (uint32_t)rows,
                                               .columns = (uint32_t)cols,
                                               .entries = (uint32_t)nnz,
                                               .offsets = csrRowOffsets,
                                               .indices = csrColInd,
                                               .values = csrValues};
    return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseCreateDnVec(cusparseDnVecDescr_t *dnVecDescr, int64_t size, void *values,
                                     cudaDataType valueType)
{
    if (valueType != CUDA_R_32F)
        double_misuse(__func__, "of a type that the double lacks");
    *dnVecDescr = malloc(sizeof **dnVecDescr);
    if (!*dnVecDescr)
        return CUSPARSE_STATUS_ALLOC_FAILED;
    **dnVecDescr = (struct cusparseDnVecDescr){size, values};
    return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseDestroySpMat(cusparseConstSpMatDescr_t spMatDescr)
{
    free((void *)spMatDescr);
    return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseDestroyDnVec(cusparseConstDnVecDescr_t dnVecDescr)
{
    free((void *)dnVecDescr);
    return CUSPARSE_STATUS_SUCCESS;
}

#define OPERANDS                                                                                   \
    cusparseHandle_t handle, cusparseOperation_t opA, const void *alpha,                           \
        cusparseConstSpMatDescr_t matA, cusparseConstDnVecDescr_t vecX, const void *beta,          \
        cusparseDnVecDescr_t vecY, cudaDataType computeType, cusparseSpMVAlg_t alg
#define CHECKED_DEVICE                                                                             \
    checked_device(__func__, handle, opA, alpha, matA, vecX, beta, vecY, computeType, alg)

static const mg_backend *checked_device(const char *call, OPERANDS)
{
    if (opA != CUSPARSE_OPERATION_NON_TRANSPOSE || *(const float *)alpha != 1 ||
        *(const float *)beta != 0 || computeType != CUDA_R_32F || alg != CUSPARSE_SPMV_CSR_ALG1)
        double_misuse(call, "of a product that the double lacks");
    if (vecX->size != matA->product.columns || vecY->size != matA->product.rows)
        double_misuse(call, "with vectors of the wrong size");
    return double_stream(call, handle->stream);
}

static uint64_t scratch_of(cusparseConstSpMatDescr_t A)
{
    return mg_library_spmv_scratch_bytes(A->product.rows, A->product.entries);
}

cusparseStatus_t cusparseSpMV_bufferSize(OPERANDS, size_t *bufferSize)
{
    CHECKED_DEVICE;
    *bufferSize = scratch_of(matA) + double_set.library_scratch;
    return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseSpMV(OPERANDS, void *externalBuffer)
{
    const mg_backend *device = CHECKED_DEVICE;
    mg_library_spmv product = matA->product;
    void *prepared = NULL;
    product.x = vecX->values;
    product.y = vecY->values;
    mg_device_status status =
        device->spmv_prepare(&prepared, &product, externalBuffer, scratch_of(matA));
    if (status == MG_DEVICE_OK)
        status = device->spmv_run(prepared);
    device->spmv_release(prepared); /* the simulated stream has its own copy */
    return status == MG_DEVICE_OK ? CUSPARSE_STATUS_SUCCESS : CUSPARSE_STATUS_EXECUTION_FAILED;
}
