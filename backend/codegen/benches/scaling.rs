//! How compile time and memory grow from a function of 2,000 instructions to one of 20,000.
//!
//! The function keeps more values live than there are registers, through divergent branches, loops and calls. Each size
//! is compiled in a process of its own, and memory is the growth of that process's peak resident set (Linux only).
//! The sizes take turns of equal length, so that a change in the machine's speed meets both.

use cpu_time::ProcessTime;
use lanefuzz_codegen::{Strategy, compile};
use std::fmt::Write;
use std::process::Command;

const SIZES: [usize; 2] = [2_000, 20_000];
const ROUNDS: u32 = 6;
const LIVE_VALUES: usize = 48;
const STRATEGIES: [&str; 3] = [
    "vgprs=32,sgprs=40",
    "vgprs=32,sgprs=40,sgpr-allocator=fast,vgpr-allocator=fast",
    "vgprs=32,sgprs=40,sgpr-allocator=spill-all,vgpr-allocator=spill-all",
];

/// Writes generic MIR.
struct Writer {
    text: String,
    instructions: usize,
    block: usize,
    /// The live uniform values, and the live divergent ones.
    pools: [Vec<usize>; 2],
    random: usize,
}

impl Writer {
    fn line(&mut self, text: &str) {
        self.instructions += 1;
        writeln!(self.text, "    {text}").unwrap();
    }

    fn value(&mut self, ty: &str, definition: &str) -> usize {
        self.line(&format!("%{}:_({ty}) = {definition}", self.instructions));
        self.instructions - 1
    }

    fn next_block(&mut self) {
        self.block += 1;
        writeln!(self.text, "  bb.{}:", self.block).unwrap();
    }

    fn pick(&mut self) -> usize {
        self.random = self.random.wrapping_mul(1_103_515_245).wrapping_add(12_345);
        (self.random >> 16) % LIVE_VALUES
    }

    /// Mixes one value of a pool into another, and says which changed.
    fn mix(&mut self, pool: usize) -> usize {
        let (changed, other) = (self.pick(), self.pick());
        let [left, right] = [changed, other].map(|index| self.pools[pool][index]);
        self.pools[pool][changed] = self.value("s32", &format!("G_ADD %{left}, %{right}"));
        changed
    }

    fn branch(&mut self) {
        let (before, from, limit) = (self.pools[1].clone(), self.block, self.pick());
        let condition =
            self.value("s1", &format!("G_ICMP intpred(ult), %{}(s32), %{}", before[limit], self.pools[0][limit]));
        let mask = self.instructions;
        self.line(&format!("%taken{mask}:_(s1), %{mask}:_(s64) = G_INTRINSIC_W_SIDE_EFFECTS intrinsic(@llvm.amdgcn.if), %{condition}(s1)"));
        self.line(&format!("G_BRCOND %taken{mask}(s1), %bb.{}", from + 1));
        self.line(&format!("G_BR %bb.{}", from + 2));
        self.next_block();
        let changed: std::collections::BTreeSet<usize> = (0..6).map(|_| self.mix(1)).collect();
        self.next_block();
        for index in changed {
            let inputs =
                format!("%{}(s32), %bb.{from}, %{}(s32), %bb.{}", before[index], self.pools[1][index], from + 1);
            self.pools[1][index] = self.value("s32", &format!("G_PHI {inputs}"));
        }
        self.line(&format!("G_INTRINSIC_W_SIDE_EFFECTS intrinsic(@llvm.amdgcn.end.cf), %{mask}(s64)"));
    }

    fn uniform_loop(&mut self) {
        let (counter, from) = (self.pick(), self.block);
        self.next_block();
        let [start, step, limit] = [0, 1, 2].map(|offset| self.pools[0][(counter + offset) % LIVE_VALUES]);
        let phi = self.value(
            "s32",
            &format!("G_PHI %{start}(s32), %bb.{from}, %{}(s32), %bb.{}", self.instructions + 1, from + 1),
        );
        self.pools[0][counter] = self.value("s32", &format!("G_ADD %{phi}, %{step}"));
        let again = self.value("s1", &format!("G_ICMP intpred(ult), %{}(s32), %{limit}", self.pools[0][counter]));
        self.line(&format!("G_BRCOND %{again}(s1), %bb.{}", from + 1));
        self.next_block();
    }

    fn call(&mut self) {
        let (argument, callee) = (self.pick(), self.value("p0", "G_GLOBAL_VALUE @other"));
        self.line(&format!("$vgpr0 = COPY %{}(s32)", self.pools[1][argument]));
        self.line(&format!(
            "$sgpr30_sgpr31 = G_SI_CALL %{callee}(p0), @other, csr_amdgpu, implicit $vgpr0, implicit-def $vgpr0"
        ));
        self.pools[1][argument] = self.value("s32", "COPY $vgpr0");
    }
}

fn function(size: usize) -> String {
    let text = "--- |\n  declare void @other()\n  define void @f() { ret void }\n...\n---\nname: f\nbody: |\n  bb.0:\n"
        .to_owned();
    let mut writer = Writer { text, instructions: 0, block: 0, pools: [Vec::new(), Vec::new()], random: 1 };
    for (pool, register) in ["$sgpr4", "$vgpr0"].into_iter().enumerate() {
        let first = writer.value("s32", &format!("COPY {register}"));
        writer.pools[pool] = (first..first + LIVE_VALUES)
            .map(|previous| writer.value("s32", &format!("G_MUL %{previous}, %{first}")))
            .collect();
    }
    for round in (0..).take_while(|&round| round < size) {
        (0..24).for_each(|step| _ = writer.mix(step % 2));
        [Writer::branch, Writer::uniform_loop, Writer::branch, Writer::call][round % 4](&mut writer);
        if writer.instructions + 2 * LIVE_VALUES >= size {
            break;
        }
    }
    let sum = writer
        .pools
        .concat()
        .into_iter()
        .reduce(|sum, value| writer.value("s32", &format!("G_XOR %{sum}, %{value}")))
        .unwrap();
    writer.line(&format!("$vgpr0 = COPY %{sum}(s32)"));
    writer.line("SI_RETURN implicit $vgpr0");
    writer.text + "...\n"
}

/// A figure of this process in KiB, from `/proc/self/status`.
fn status(key: &str) -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status
        .lines()
        .find_map(|line| line.strip_prefix(key)?.trim().trim_end_matches(" kB").parse().ok())
        .unwrap_or(f64::NAN)
}

/// Prints the mean processor time of a compilation, and the memory of the first with that of its input. The first is not
/// timed, since it has the heap to map. After it, either size compiles as many instructions.
fn measure(size: usize, strategy: &Strategy) {
    let target = "gfx900".parse().unwrap();
    // A small compilation first pages in the code and builds the opcode table.
    compile(&lanefuzz_mir::parse(&function(0)).unwrap(), target, strategy).unwrap();
    let before = status("VmRSS:");
    let module = lanefuzz_mir::parse(&function(size)).unwrap();
    let once = |_| {
        let start = ProcessTime::now();
        compile(&module, target, strategy).unwrap();
        1e3 * start.elapsed().as_secs_f64()
    };
    once(0);
    let (peak, count) = (status("VmHWM:"), SIZES[1] / size);
    println!("{} {}", (0..count).map(once).sum::<f64>() / count as f64, (peak - before) / 1024.0);
}

/// What [`measure`] prints in a process of its own.
fn measure_apart(size: usize, strategy: &str) -> Vec<f64> {
    let child = Command::new(std::env::current_exe().unwrap())
        .args(["--measure", &size.to_string(), strategy])
        .output()
        .unwrap();
    assert!(child.status.success(), "{}", String::from_utf8_lossy(&child.stderr));
    String::from_utf8_lossy(&child.stdout).split_whitespace().map(|figure| figure.parse().unwrap()).collect()
}

fn main() {
    if let [_, flag, size, strategy] = &std::env::args().collect::<Vec<_>>()[..]
        && flag == "--measure"
    {
        return measure(size.parse().unwrap(), &strategy.parse().unwrap());
    }
    println!(
        "| strategy | ms at 2,000 | at 20,000 | ratio | MiB at 2,000 | at 20,000 | ratio |\n|---|---|---|---|---|---|---|"
    );
    for strategy in STRATEGIES {
        let rounds: Vec<_> = (0..ROUNDS).map(|_| SIZES.map(|size| measure_apart(size, strategy))).collect();
        let mean = |size: usize, figure: usize| {
            rounds.iter().map(|round| round[size][figure]).sum::<f64>() / f64::from(ROUNDS)
        };
        let [small, large] = [0, 1].map(|size| [mean(size, 0), mean(size, 1)]);
        let cells = [0, 1].map(|figure| {
            format!("{:.1} | {:.1} | {:.1}", small[figure], large[figure], large[figure] / small[figure])
        });
        println!("| `{strategy}` | {} |", cells.join(" | "));
    }
}
