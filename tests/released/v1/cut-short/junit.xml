<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
<testsuite name="lanefuzz 0.1.0 with the planted bug offset-add-clobbers-scc" tests="2" failures="1" errors="0" skipped="0" time="1.0">
<testcase classname="lanefuzz" name="campaign"></testcase>
<testcase classname="lanefuzz" name="miscompile/prologepilog/scc/save"><failure type="miscompile" message="findings/miscompile_prologepilog_scc_save/repro.mir">gfx900 sgprs=40 agprs=20 scratch=mubuf scavenge=off realign=on shrink-wrap=on, @main
v0 is wrong at a marker (EXEC 0xffffffffffffffff)
  lane 0: expected 0x00000036, got 0x000022fd
guilty pass: prologepilog
in @main, scc is wrong at this instruction:
  S_CBRANCH_SCC1 %bb.1, implicit $scc
    expected 0x00000000, got 0x00000001
the pass put `s_addc_u32 s33, s33, -16` between it and `s_add_i32 s10, s33, s10`</failure></testcase>
</testsuite>
</testsuites>
