; Two frame addresses are computed between a compare and its select, which overwrites SCC. With argument 7 the result
; is 111, not 222. Reported as llvm/llvm-project#223789.
; lanefuzz v1: --llc llc-22 --target gfx900 --expect miscompile/prologepilog/mubuf/scc/address -- -O2
; lanefuzz v1: --llc llc-19 --target gfx900 -- -O2
define i32 @f(i32 %x) {
  %a = alloca i32, align 4, addrspace(5)
  %b = alloca i32, align 4, addrspace(5)
  store volatile i32 111, i32 addrspace(5)* %a
  store volatile i32 222, i32 addrspace(5)* %b
  %u = call i32 @llvm.amdgcn.readfirstlane(i32 %x)
  %c = icmp eq i32 %u, 7
  %p = select i1 %c, i32 addrspace(5)* %a, i32 addrspace(5)* %b
  %v = load volatile i32, i32 addrspace(5)* %p
  ret i32 %v
}
declare i32 @llvm.amdgcn.readfirstlane(i32)
