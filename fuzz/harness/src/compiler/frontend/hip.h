// What a simple HIP kernel needs, for a machine with no ROCm. lanefuzz includes this in place of the runtime's header.
#pragma once

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __host__ __attribute__((host))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __forceinline__ inline __attribute__((always_inline))
#define __launch_bounds__(threads, ...) \
    __attribute__((amdgpu_flat_work_group_size(1, threads) __VA_OPT__(, amdgpu_waves_per_eu(__VA_ARGS__))))

typedef __SIZE_TYPE__ size_t;

struct dim3 {
    unsigned x, y, z;
    constexpr __host__ __device__ dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};

#define LANEFUZZ_AXES(what) dim3(__builtin_amdgcn_##what##_x(), __builtin_amdgcn_##what##_y(), __builtin_amdgcn_##what##_z())
#define threadIdx LANEFUZZ_AXES(workitem_id)
#define blockIdx LANEFUZZ_AXES(workgroup_id)
#define blockDim LANEFUZZ_AXES(workgroup_size)
#define LANEFUZZ_GROUPS(axis) ((__builtin_amdgcn_grid_size_##axis() + blockDim.axis - 1) / blockDim.axis)
#define gridDim dim3(LANEFUZZ_GROUPS(x), LANEFUZZ_GROUPS(y), LANEFUZZ_GROUPS(z))
#define warpSize ((int)__builtin_amdgcn_wavefrontsize())

// A launch in the host's code is only parsed.
extern "C" int hipConfigureCall(dim3 grid, dim3 block, size_t lds = 0, void *stream = 0);
extern "C" int __hipPushCallConfiguration(dim3 grid, dim3 block, size_t lds = 0, void *stream = 0);
extern "C" int hipLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments, size_t lds, void *stream);

__device__ __forceinline__ void __syncthreads() {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

template <class T> __device__ __forceinline__ T atomicAdd(T *sum, T value) {
    return __hip_atomic_fetch_add(sum, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}

template <class T> __device__ __forceinline__ T min(T a, T b) { return b < a ? b : a; }
template <class T> __device__ __forceinline__ T max(T a, T b) { return a < b ? b : a; }

__device__ __forceinline__ float fmaf(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
__device__ __forceinline__ float fminf(float a, float b) { return __builtin_fminf(a, b); }
__device__ __forceinline__ float fmaxf(float a, float b) { return __builtin_fmaxf(a, b); }
__device__ __forceinline__ float fabsf(float x) { return __builtin_fabsf(x); }
__device__ __forceinline__ float sqrtf(float x) { return __builtin_sqrtf(x); }
__device__ __forceinline__ float expf(float x) { return __builtin_expf(x); }
__device__ __forceinline__ float logf(float x) { return __builtin_logf(x); }
