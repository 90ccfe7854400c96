// What a simple OpenCL kernel needs, for a machine with no ROCm. lanefuzz includes this in place of the device library.

#define LANEFUZZ_BUILTIN static inline __attribute__((overloadable, always_inline))
#define LANEFUZZ_AXIS(what, beyond)                 \
    (axis == 0   ? __builtin_amdgcn_##what##_x()    \
     : axis == 1 ? __builtin_amdgcn_##what##_y()    \
     : axis == 2 ? __builtin_amdgcn_##what##_z()    \
                 : beyond)

LANEFUZZ_BUILTIN size_t get_local_id(uint axis) { return LANEFUZZ_AXIS(workitem_id, 0); }
LANEFUZZ_BUILTIN size_t get_group_id(uint axis) { return LANEFUZZ_AXIS(workgroup_id, 0); }
LANEFUZZ_BUILTIN size_t get_local_size(uint axis) { return LANEFUZZ_AXIS(workgroup_size, 1); }
LANEFUZZ_BUILTIN size_t get_global_size(uint axis) { return LANEFUZZ_AXIS(grid_size, 1); }
LANEFUZZ_BUILTIN size_t get_global_id(uint axis) { return get_group_id(axis) * get_local_size(axis) + get_local_id(axis); }
LANEFUZZ_BUILTIN size_t get_num_groups(uint axis) { return (get_global_size(axis) - 1) / get_local_size(axis) + 1; }

LANEFUZZ_BUILTIN void barrier(cl_mem_fence_flags flags) {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

// Once one overload is declared, clang no longer declares the others, so these take numbers and vectors of any type.
#define fma(a, b, c) __builtin_elementwise_fma(a, b, c)
#define mad(a, b, c) ((a) * (b) + (c))
#define fabs(x) __builtin_elementwise_abs(x)
#define sqrt(x) __builtin_elementwise_sqrt(x)
