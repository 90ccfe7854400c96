<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
<testsuite name="lanefuzz 0.1.0 with the planted bug offset-add-clobbers-scc" tests="2" failures="1" errors="0" skipped="0" time="0.2">
<testcase classname="lanefuzz" name="campaign"></testcase>
<testcase classname="lanefuzz" name="miscompile/prologepilog/scc/save"><failure type="miscompile" message="findings/miscompile_prologepilog_scc_save/repro.mir">gfx900 realign=on, @main
src_scc is wrong at the return (EXEC 0x1)
  expected 0x00000000, got 0x00000001
guilty pass: prologepilog
in @main, scc is wrong at this instruction:
  S_SETPC_B64_return $sgpr30_sgpr31, implicit $scc
    expected 0x00000000, got 0x00000001
the pass put `s_addc_u32 s32, s32, 0xffffe800` between it and `S_NOP 0, implicit-def $scc`</failure></testcase>
</testsuite>
</testsuites>
