; What a function may be handed or may name: aliases, weak and external symbols, and pointers of each kind.
; lanefuzz v1: --llc llc-22 --target gfx900 -- -O2
; lanefuzz v1: --llc llc-22 --target gfx1100 -- -O0
@outside = external addrspace(1) global i32
@other_name = hidden alias i32 (i32), ptr @triple
declare extern_weak i32 @perhaps(i32)

define hidden i32 @triple(i32 %x) noinline {
  %y = mul i32 %x, 3
  ret i32 %y
}

define i32 @through_alias(i32 %x) {
  %y = call i32 @other_name(i32 %x)
  %z = call i32 @perhaps(i32 %y)
  %w = load i32, ptr addrspace(1) @outside
  %sum = add i32 %z, %w
  ret i32 %sum
}

define i32 @through_pointer(ptr %callee, i32 %x) {
  %y = call i32 %callee(i32 %x)
  ret i32 %y
}

define amdgpu_kernel void @into_lds(ptr addrspace(3) %from, ptr addrspace(3) %to) {
  %x = load i32, ptr addrspace(3) %from
  store i32 %x, ptr addrspace(3) %to
  ret void
}

define i64 @loaded_pointer(ptr addrspace(1) %table) {
  %pointer = load ptr addrspace(1), ptr addrspace(1) %table
  %x = load i64, ptr addrspace(1) %pointer, align 16
  ret i64 %x
}

define i32 @loaded_index(ptr addrspace(1) %indexes, <4 x i32> %values) {
  %array = alloca [4 x i32], align 16, addrspace(5)
  store volatile <4 x i32> %values, ptr addrspace(5) %array
  %index = load i32, ptr addrspace(1) %indexes
  %element = getelementptr inbounds i32, ptr addrspace(5) %array, i32 %index
  %x = load volatile i32, ptr addrspace(5) %element
  ret i32 %x
}

define [40 x i32] @long_result(i32 %x) {
  %result = insertvalue [40 x i32] zeroinitializer, i32 %x, 37
  ret [40 x i32] %result
}

define amdgpu_kernel void @bracketed_alignment(ptr addrspace(1) align(8) %out, ptr addrspace(999) %unused) {
  store i32 1, ptr addrspace(1) %out
  ret void
}
