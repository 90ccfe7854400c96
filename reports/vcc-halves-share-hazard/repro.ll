; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1200 %s -o -
define amdgpu_gfx i32 @case7998_main(ptr addrspace(1) inreg align 16 %n.0, ptr addrspace(4) inreg align 4 %n.1, i1 %v361, i1 %v357, i1 %v338, i32 inreg %v370, i1 %v294, <2 x i32> %v368) "amdgpu-num-sgpr"="40" {
v446:
  %v18 = getelementptr i8, ptr addrspace(4) %n.1, i64 84
  %v19 = load <3 x i32>, ptr addrspace(4) %v18, align 4
  %v21 = getelementptr i8, ptr addrspace(4) %n.1, i64 92
  %v22 = load <8 x i32>, ptr addrspace(4) %v21, align 4
  %v23 = load i32, ptr addrspace(4) %n.1, align 4
  %v125 = load i32, ptr addrspace(4) %n.1, align 4
  %v277 = getelementptr i8, ptr addrspace(4) %n.1, i64 140
  %v278 = load i32, ptr addrspace(4) %v277, align 4
  br i1 %v294, label %v485, label %v487
v485:
  %v349 = icmp ugt i32 %v125, 0
  br label %v486
v487:
  br label %v486
v486:
  %v359 = phi i1 [ %v349, %v485 ], [ %v338, %v487 ]
  %v362 = phi i1 [ %v357, %v485 ], [ false, %v487 ]
  br label %v495
v495:
  %v369 = phi i32 [ 0, %v486 ], [ %v376, %v495 ]
  %v367 = phi i1 [ %v361, %v486 ], [ %v359, %v495 ]
  %v373 = extractelement <2 x i32> %v368, i32 %v370
  %v374 = zext i1 %v367 to i32
  %v375 = add i32 %v374, %v369
  %v376 = xor i32 %v375, %v373
  %v378 = icmp eq i32 %v370, 0
  br i1 %v378, label %v496, label %v495
v496:
  store <3 x i32> %v19, ptr addrspace(1) %n.0, align 4
  store <8 x i32> %v22, ptr addrspace(1) %n.0, align 4
  %v434 = add i32 %v23, %v278
  %v436 = zext i1 %v362 to i32
  %v437 = xor i32 %v434, %v436
  %v444 = xor i32 %v437, %v376
  ret i32 %v444
}
