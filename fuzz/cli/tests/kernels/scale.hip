#include <hip/hip_runtime.h>

struct Line {
    const float *x;
    float slope, offset;
};

template <int STEPS> __global__ void iterate(Line line, float *y, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    float value = line.x[i];
    for (int step = 0; step < STEPS; step++) value = value * line.slope + line.offset;
    y[i] = value + BIAS;
}

template __global__ void iterate<3>(Line, float *, int);

__global__ void gather(const int *const *table, int *out) { out[threadIdx.x] = table[threadIdx.x % 2][threadIdx.x]; }
