//! Writes each planned trace as a Rust function, for `src/machine/traces/compiled.rs` to include.
//!
//! Rust has no `goto`. A jump backward continues a `loop`, and a jump forward breaks out of a block
//! that ends at its target. The few jumps into the middle of a loop leave the trace instead.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use crate::instructions::Instruction;
use crate::routes::Step;

pub fn generate(rom: &[u8], routes: BTreeMap<usize, Vec<Step>>) -> String {
    let mut functions = String::new();
    let mut table = String::new();
    for (start, steps) in routes {
        let body = Writer::new(rom, &steps).level(0..=steps.len() - 1, None);
        let longest = longest_pass(&steps);
        functions += &format!(
            "fn trace_{start:04x}(cpu: &mut Cpu, bus: &mut SystemBus) -> bool {{
let mut run = Run::new({start:#06x}, {longest}, cpu, bus);
if !run.has_time() {{ return false }}
'trace: {{
{body}}}
run.finish(cpu);
true
}}
"
        );
        let span = |it: &Step| (it.address, Instruction::at(rom, it.address).length);
        let spans: Vec<_> = steps.iter().map(span).collect();
        table += &format!("(trace_{start:04x}, &{spans:?}),\n");
    }
    format!("{functions}pub static COMPILED: &[(Trace, Spans)] = &[\n{table}];\n")
}

/// The most steps that can run with no jump backward.
fn longest_pass(steps: &[Step]) -> usize {
    let mut from = vec![0; steps.len()];
    for (index, step) in steps.iter().enumerate().rev() {
        let onward = step.next.iter().filter(|&&next| next > index).map(|&next| from[next]);
        from[index] = 1 + onward.max().unwrap_or(0);
    }
    from[0]
}

struct Writer<'a> {
    rom: &'a [u8],
    steps: &'a [Step],
    /// From each loop's first step to its last. They nest, and are in order of their first steps.
    loops: Vec<RangeInclusive<usize>>,
}

impl<'a> Writer<'a> {
    fn new(rom: &'a [u8], steps: &'a [Step]) -> Self {
        let mut loops: Vec<RangeInclusive<usize>> = Vec::new();
        for first in (0..steps.len()).rev() {
            if let Some(last) = (first..steps.len()).rfind(|&it| steps[it].next.contains(&first)) {
                let inner = loops.iter().filter(|it| *it.start() <= last);
                loops.insert(0, first..=inner.map(|it| *it.end()).fold(last, usize::max));
            }
        }
        Self { rom, steps, loops }
    }

    /// The steps that can be reached from step `from`.
    fn targets(&self, from: usize) -> impl Iterator<Item = usize> {
        self.steps[from].next.iter().copied().filter(move |to| {
            !self.loops.iter().any(|it| from < *it.start() && it.contains(to) && to != it.start())
        })
    }

    /// The whole trace, or the body of the loop that begins at `own_loop`.
    fn level(&self, steps: RangeInclusive<usize>, own_loop: Option<usize>) -> String {
        let jumps = |from| self.targets(from).filter(move |&to| to > from);
        let labels: BTreeSet<usize> = steps.clone().flat_map(jumps).collect();
        let mut code = String::new();
        let mut index = *steps.start();
        while steps.contains(&index) {
            if labels.contains(&index) {
                code = format!("'to_{index}: {{\n{code}}}\n");
            }
            match self.loops.iter().find(|it| *it.start() == index && own_loop != Some(index)) {
                Some(inner) => {
                    code += &format!(
                        "'loop_{index}: loop {{\n{}}}\n",
                        self.level(inner.clone(), Some(index))
                    );
                    index = *inner.end();
                }
                None => code += &self.step(index),
            }
            index += 1;
        }
        code
    }

    fn step(&self, index: usize) -> String {
        let address = self.steps[index].address;
        let instruction = Instruction::at(self.rom, address);
        let Instruction { prefix, opcode, .. } = instruction;
        let bytes = u32::from_le_bytes(self.rom[address..][..4].try_into().expect("four bytes"));
        let mut code =
            format!("run.step::<{prefix:#04x}, {opcode:#04x}>({address:#06x}, {bytes:#010x});\n");
        if instruction.uses_port() {
            code += "if !run.has_time() { break 'trace }\n";
        }
        for to in self.targets(index) {
            let target = self.steps[to].address;
            let arrives = format!("run.arrives({target:#06x}, const {{ hook_at({target:#06x}) }})");
            code += &if to <= index {
                format!("if {arrives} && run.has_time() {{ continue 'loop_{to} }}\n")
            } else {
                format!("if {arrives} {{ break 'to_{to} }}\n")
            };
        }
        code + "break 'trace;\n"
    }
}
