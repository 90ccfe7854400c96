; Results in which the compiler has a choice: fused and approximated arithmetic, and bits that belong to no value.
; lanefuzz v1: --llc llc-22 --target gfx942 -- -O2
; lanefuzz v1: --llc llc-16 --target gfx1030 -- -O2
define float @fused(float %a, float %b, float %c) {
  %product = fmul contract float %a, %b
  %sum = fadd contract float %product, %c
  ret float %sum
}

define float @approximated(float %a, float %b) {
  %quotient = fdiv afn arcp float %a, %b
  ret float %quotient
}

define <3 x i16> @padded(<3 x i16> %a, <3 x i16> %b) {
  %sum = add <3 x i16> %a, %b
  ret <3 x i16> %sum
}

define i128 @wide(i128 %a, i128 %b) {
  %product = mul i128 %a, %b
  ret i128 %product
}
