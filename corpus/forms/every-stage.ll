; A divergent branch, a waterfall loop, a whole-wave region, a partly undefined pair and a saved SGPR. Each is spelled in
; several ways on its way through llc, and a test checks the MIR from each of those points.
; lanefuzz v1: --llc llc-22 --target gfx1030 -- -O2
@table = internal addrspace(4) constant [2 x ptr] [ptr @scaled, ptr @summed]

define i32 @scaled(i32 %x, i32 %y) {
  %product = mul i32 %x, 3
  %part = lshr i32 %y, 2
  %sum = add i32 %product, %part
  ret i32 %sum
}

define i32 @summed(i32 %x, i32 %y) {
  %all = call i32 @llvm.amdgcn.set.inactive.i32(i32 %x, i32 0)
  %next = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %all, i32 273, i32 15, i32 15, i1 false)
  %sum = add i32 %all, %next
  %result = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %sum)
  ret i32 %result
}

define i32 @f(i32 %x, i32 %y) {
entry:
  %is_small = icmp ult i32 %y, 100
  br i1 %is_small, label %call, label %end
call:
  %index = and i32 %x, 1
  %entry_address = getelementptr ptr, ptr addrspace(4) @table, i32 %index
  %callee = load ptr, ptr addrspace(4) %entry_address
  %called = call i32 %callee(i32 %x, i32 %y)
  br label %end
end:
  %result = phi i32 [ %called, %call ], [ %x, %entry ]
  ret i32 %result
}
