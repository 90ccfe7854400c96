; A whole-wave reload picks a VGPR that holds a live value in the inactive lanes. Reported as llvm/llvm-project#93526.
; lanefuzz v1: --llc llc-19 --target gfx900 --expect miscompile/greedy-vgpr/vgpr/whole-wave -- -O2 -mattr=+enable-flat-scratch
; lanefuzz v1: --llc llc-22 --target gfx900 -- -O2 -mattr=+enable-flat-scratch
define amdgpu_kernel void @f(i32 addrspace(4)* %sin, i32 addrspace(1)* %vin, i32 addrspace(1)* %out) #0 {
entry:
  %x1 = call i32 @llvm.amdgcn.workitem.id.x()
  %x2 = getelementptr inbounds i32, i32 addrspace(1)* %vin, i32 %x1
  %x3 = getelementptr inbounds i32, i32 addrspace(1)* %out, i32 %x1
  %x4 = getelementptr inbounds i32, i32 addrspace(4)* %sin, i32 0
  %x5 = bitcast i32 addrspace(4)* %x4 to <8 x i32> addrspace(4)*
  %x6 = load <8 x i32>, <8 x i32> addrspace(4)* %x5, align 4
  %x7 = getelementptr inbounds i32, i32 addrspace(4)* %sin, i32 32
  %x8 = bitcast i32 addrspace(4)* %x7 to <8 x i32> addrspace(4)*
  %x9 = load <8 x i32>, <8 x i32> addrspace(4)* %x8, align 4
  %x10 = getelementptr inbounds i32, i32 addrspace(4)* %sin, i32 200
  %x11 = load i32, i32 addrspace(4)* %x10
  %x12 = getelementptr inbounds i32, i32 addrspace(4)* %sin, i32 201
  %x13 = load i32, i32 addrspace(4)* %x12
  %x14 = getelementptr inbounds i32, i32 addrspace(4)* %sin, i32 202
  %x15 = load i32, i32 addrspace(4)* %x14
  %x16 = getelementptr inbounds i32, i32 addrspace(4)* %sin, i32 203
  %x17 = load i32, i32 addrspace(4)* %x16
  %x18 = getelementptr inbounds i32, i32 addrspace(4)* %sin, i32 204
  %x19 = load i32, i32 addrspace(4)* %x18
  %x20 = getelementptr inbounds i32, i32 addrspace(4)* %sin, i32 205
  %x21 = load i32, i32 addrspace(4)* %x20
  %x22 = getelementptr inbounds i32, i32 addrspace(4)* %sin, i32 206
  %x23 = load i32, i32 addrspace(4)* %x22
  %x24 = getelementptr inbounds i32, i32 addrspace(4)* %sin, i32 207
  %x25 = load i32, i32 addrspace(4)* %x24
  %x26 = getelementptr inbounds i32, i32 addrspace(1)* %x2, i32 0
  %x27 = load volatile i32, i32 addrspace(1)* %x26
  %x28 = getelementptr inbounds i32, i32 addrspace(1)* %x2, i32 64
  %x29 = load volatile i32, i32 addrspace(1)* %x28
  %x30 = getelementptr inbounds i32, i32 addrspace(1)* %x2, i32 128
  %x31 = load volatile i32, i32 addrspace(1)* %x30
  %x32 = getelementptr inbounds i32, i32 addrspace(1)* %x2, i32 192
  %x33 = load volatile i32, i32 addrspace(1)* %x32
  %x34 = getelementptr inbounds i32, i32 addrspace(1)* %x2, i32 256
  %x35 = load volatile i32, i32 addrspace(1)* %x34
  %x36 = getelementptr inbounds i32, i32 addrspace(1)* %x2, i32 320
  %x37 = load volatile i32, i32 addrspace(1)* %x36
  %x38 = getelementptr inbounds i32, i32 addrspace(1)* %x2, i32 384
  %x39 = load volatile i32, i32 addrspace(1)* %x38
  %x40 = and i32 %x1, 1
  %x41 = icmp ne i32 %x40, 0
  br i1 %x41, label %b42, label %b43
b42:
  %x45 = add i32 %x33, %x29
  %x46 = extractelement <8 x i32> %x6, i32 2
  %x47 = xor i32 %x45, %x46
  br label %b44
b43:
  br label %b48
b48:
  %x50 = phi i32 [ %x31, %b43 ], [ %x60, %b65 ]
  %x51 = phi i32 [ %x33, %b43 ], [ %x71, %b65 ]
  %x52 = phi i32 [ %x35, %b43 ], [ %x72, %b65 ]
  %x53 = phi i32 [ %x37, %b43 ], [ %x73, %b65 ]
  %x54 = phi i32 [ 0, %b43 ], [ %x74, %b65 ]
  %x55 = extractelement <8 x i32> %x9, i32 4
  %x56 = add i32 %x52, %x55
  %x57 = extractelement <8 x i32> %x9, i32 2
  %x58 = xor i32 %x52, %x57
  %x59 = extractelement <8 x i32> %x6, i32 7
  %x60 = xor i32 %x58, %x59
  call void asm sideeffect "", "~{s4},~{s5},~{s6},~{s7},~{s8},~{s9},~{s10},~{s11},~{s12},~{s13},~{s14},~{s15},~{s16},~{s17}"()
  %x61 = and i32 %x1, 4
  %x62 = icmp ne i32 %x61, 0
  br i1 %x62, label %b63, label %b64
b63:
  %x66 = getelementptr inbounds i32, i32 addrspace(1)* %x3, i32 832
  store volatile i32 %x27, i32 addrspace(1)* %x66
  br label %b65
b64:
  %x67 = extractelement <8 x i32> %x9, i32 4
  %x68 = xor i32 %x27, %x67
  %x69 = add i32 %x56, %x27
  %x70 = add i32 %x68, %x21
  br label %b65
b65:
  %x71 = phi i32 [ %x58, %b63 ], [ %x70, %b64 ]
  %x72 = phi i32 [ %x52, %b63 ], [ %x68, %b64 ]
  %x73 = phi i32 [ %x56, %b63 ], [ %x69, %b64 ]
  %x74 = add i32 %x54, 1
  %x75 = icmp ult i32 %x74, 3
  br i1 %x75, label %b48, label %b49
b49:
  br label %b44
b44:
  %x76 = phi i32 [ %x47, %b42 ], [ %x27, %b49 ]
  %x77 = phi i32 [ %x31, %b42 ], [ %x60, %b49 ]
  %x78 = phi i32 [ %x33, %b42 ], [ %x71, %b49 ]
  %x79 = phi i32 [ %x35, %b42 ], [ %x72, %b49 ]
  %x80 = phi i32 [ %x37, %b42 ], [ %x73, %b49 ]
  %x81 = xor i32 %x76, %x29
  %x82 = xor i32 %x81, %x77
  %x83 = xor i32 %x82, %x78
  %x84 = xor i32 %x83, %x79
  %x85 = xor i32 %x84, %x80
  %x86 = xor i32 %x85, %x39
  %x87 = getelementptr inbounds i32, i32 addrspace(1)* %x3, i32 960
  store volatile i32 %x86, i32 addrspace(1)* %x87
  ret void
}
declare i32 @llvm.amdgcn.workitem.id.x()
attributes #0 = { "amdgpu-num-sgpr"="36" "amdgpu-num-vgpr"="8" "amdgpu-flat-work-group-size"="64,64" }
