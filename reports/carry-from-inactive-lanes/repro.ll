; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 %s -o -
define i32 @case4099_main(i32 inreg %n.2, i64 inreg %v149, i32 inreg %v17) {
v237:
  %v147 = icmp eq i32 %n.2, 0
  %v150 = icmp sge i64 0, %v149
  %v151 = xor i1 %v147, %v150
  %v186 = zext i1 %v151 to i32
  %v187 = add i32 %v17, %v186
  ret i32 %v187
}
