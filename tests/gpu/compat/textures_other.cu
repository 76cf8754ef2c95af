// A reference belongs to its file, even without `static`, unless device code is relocatable.
#ifdef __CUDACC_RDC__
static texture<float> line;
#else
texture<float> line;
#endif

__device__ float result;

__global__ void read_line(int index)
{
    result = tex1Dfetch(line, index);
}

float read_in_other_file(const float *data, int index)
{
    float value = -1;
    cudaBindTexture(0, line, data);
    read_line<<<1, 1>>>(index);
    cudaMemcpyFromSymbol(&value, result, sizeof value);
    return value;
}
