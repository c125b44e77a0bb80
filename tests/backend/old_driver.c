/* A libcuda.so.1 that can only say that it belongs to CUDA 11.4. */
int cuDriverGetVersion(int *version);

int cuDriverGetVersion(int *version)
{
    *version = 11040;
    return 0;
}
