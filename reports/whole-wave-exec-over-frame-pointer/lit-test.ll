; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1250 -sgpr-regalloc=basic -stress-regalloc=48 %s -o - | FileCheck %s
; END.
;
; In clang 23.1.3: case2132_main does not preserve the frame pointer s33: it held 0x5a210000 and now holds 0xffffffff
;   at `s_set_pc_i64 s[30:31]` at 0x5a50 in case2132_main (workgroup 0,0,0, wave 0)
;   after `s_mov_b32 s33, s1` at 0x5a44 in case2132_main
; guilty pass: prolog-epilog
; in @case2132_main, at this instruction:
;   s_mov_b32 s33, s1
; the prologue sets the frame pointer before it has put the caller's aside
; it shows after instruction selection or early-tailduplication or opt-phis or stack-coloring or localstackalloc or dead-mi-elimination or early-machinelicm or machine-cse or machine-sink or peephole-opt or dead-mi-elimination or si-fold-operands or gcn-dpp-combine or si-load-store-opt or si-peephole-sdwa or early-machinelicm or machine-cse or si-fold-operands or dead-mi-elimination or si-shrink-instructions or reg-usage-propagation or amdgpu-prepare-agpr-alloc or detect-dead-lanes or dead-mi-elimination or init-undef or processimpdefs or unreachable-mbb-elimination or livevars or si-opt-vgpr-liverange or phi-node-elimination or si-lower-control-flow or twoaddressinstruction or register-coalescer or rename-independent-subregs or rewrite-partial-reg-uses or machine-scheduler or amdgpu-pre-ra-optimizations or si-wqm or si-optimize-exec-masking-pre-ra or si-form-memory-clauses or amdgpu-pre-ra-long-branch-reg or regallocbasic (SGPR) or regallocbasic (SGPR) or stack-slot-coloring or si-lower-sgpr-spills or si-pre-allocate-wwm-regs or greedy (WWM) or si-lower-wwm-copies or greedy (WWM) or amdgpu-reserve-wwm-regs or greedy (VGPR) or amdgpu-nsa-reassign or amdgpu-rewrite-agpr-copy-mfma or greedy (VGPR) or amdgpu-mark-last-scratch-load or stack-slot-coloring or machine-cp or machinelicm or si-fix-vgpr-copies or si-optimize-exec-masking or postra-machine-sink or shrink-wrap or prolog-epilog or machine-latecleanup or branch-folder or tailduplication or machine-cp or postrapseudos or si-shrink-instructions or si-post-ra-bundler or postmisched or block-placement or gcn-create-vopd or si-memory-legalizer or si-insert-waitcnts or si-mode-register or si-insert-hard-clauses or si-late-branch-lowering or si-pre-emit-peephole or post-RA-hazard-rec or amdgpu-wait-sgpr-hazards or amdgpu-lower-vgpr-encoding or amdgpu-insert-delay-alu or branch-relaxation or amdgpu-preload-kern-arg-prolog
;
; The checks hold this wrong code, for the fix to change.

; CHECK-LABEL: case2132_main{{"?}}:
; CHECK:         s_mov_b32 s33, s1
; CHECK-NEXT:    s_set_vgpr_msb 0xc000
; CHECK-NEXT:    s_wait_loadcnt 0x0
; CHECK-NEXT:    s_set_pc_i64 s[30:31]

define amdgpu_gfx i32 @case2132_callee0(i32 %n.0, ptr addrspace(5) align 4 %n.1, i32 %n.2) {
v43:
  %v6 = icmp ne i32 %n.2, 0
  br i1 %v6, label %v48, label %v49
v48:
  %t50 = call amdgpu_gfx i32 @"case2132_callee0"(i32 %n.0, ptr addrspace(5) %n.1, i32 %n.2)
  br label %v49
v49:
  ret i32 0
}
define hidden amdgpu_gfx i32 @case2132_callee1(i32 %n.0, i32 %n.1, ptr addrspace(5) align 4 %n.2) {
v40:
  %v11 = alloca i8, i32 16, align 4, addrspace(5)
  %t47 = call amdgpu_gfx i32 @"case2132_callee0"(i32 %n.1, ptr addrspace(5) %v11, i32 %n.0)
  ret i32 0
}
define amdgpu_gfx_whole_wave i32 @case2132_main(i1 %n.0, ptr addrspace(1) inreg align 16 %n.1, ptr addrspace(4) inreg align 4 %n.2, i32 inreg %n.3, i64 %t203) {
v187:
  %array0 = alloca [2050 x i32], align 4, addrspace(5)
  %v16 = load <8 x i32>, ptr addrspace(4) %n.2, align 4
  %v124 = icmp ugt i64 %t203, 4294967295
  %v135 = select i1 false, ptr @"case2132_callee1", ptr @"case2132_callee1"
  %t210 = call amdgpu_gfx i32 %v135(i32 0, i32 %n.3, ptr addrspace(5) %array0) "amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-dispatch-id" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-lds-kernel-id" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z"
  store <8 x i32> %v16, ptr addrspace(1) %n.1, align 4
  %v173 = zext i1 %v124 to i32
  %v174 = xor i32 %n.3, %v173
  ret i32 %v174
}
