//! Bytecode as text, as `lslvm dump bytecode` shows it. `sN` is a frame slot, and `gN` a slot of
//! the globals.

use lslvm_compiler::ir::Instr;

use super::Bytecode;
use super::fusion::Fusion;
use super::opcode::{CALL_WORDS, Format, Opcode, QUICK_WORDS, SHORTCUT_WORDS};
use crate::Program;
use crate::routine::record::{self, Location};

pub(super) fn listing(program: &Program, code: &Bytecode) -> String {
    let ends = code.entries.iter().skip(1).copied().chain([code.words.len() as u32]);
    let mut lines = Vec::new();
    for ((function, &start), end) in program.module().functions.iter().zip(&code.entries).zip(ends)
    {
        lines.push(format!("\n{}: {} bytes", function.name, (end - start) * 4));
        // Records lie in the order of their instructions.
        let mut runs = function.instrs().filter(
            |instr| matches!(instr, Instr::Run { site, .. } if program.record(*site).is_some()),
        );
        let mut at = start as usize;
        while at < end as usize {
            let opcode = code.words[at] as u8;
            let (name, (fields, length)) = match Opcode::ALL.get(usize::from(opcode)) {
                Some((name, Format::Record)) => (
                    format!("{name:?}"),
                    routine_call(program, runs.next().expect("it has an instruction")),
                ),
                Some(&(name, format)) => {
                    (format!("{name:?}"), fields(format, &code.words[at..], at))
                }
                None => (
                    "Fused".into(),
                    fused(Fusion::of(opcode).expect("it is no other"), &code.words[at..]),
                ),
            };
            let mut line = format!("{at:6}  {name:<14} {fields}");
            if let Ok(index) = code.sites.binary_search_by_key(&(at as u32), |&(start, _)| start) {
                let position = program.module()[code.sites[index].1].position;
                line = format!("{line:<64} ; line {}", position.line);
            }
            lines.push(line.trim_end().to_owned());
            at += length;
        }
    }
    lines.join("\n").trim_start().to_owned() + "\n"
}

/// An instruction's fields, and its length in words.
fn fields(format: Format, words: &[u32], at: usize) -> (String, usize) {
    let [_, a, b, c] = words[0].to_le_bytes();
    let (x, small) = (words[0] >> 8, words[0] as i32 >> 16);
    let float = |index: usize| f32::from_bits(words[index]);
    let target = || at.wrapping_add_signed(words[1] as i32 as isize);
    match format {
        Format::Bare | Format::Record => (String::new(), 1),
        Format::A => (format!("s{a}"), 1),
        Format::Ab => (format!("s{a}, s{b}"), 1),
        Format::Abc => (format!("s{a}, s{b}, s{c}"), 1),
        Format::AbComponent => (format!("s{a}, s{b}, {}", ["x", "y", "z", "s"][usize::from(c)]), 1),
        Format::ASmall => (format!("s{a}, {small}"), 1),
        Format::AbInt => (format!("s{a}, s{b}, {}", words[1] as i32), 2),
        Format::AbFloat => (format!("s{a}, s{b}, {:?}", float(1)), 2),
        Format::Pack => {
            let parts = words[1].to_le_bytes().map(|slot| format!("s{slot}"));
            (format!("s{a}, <{}>", parts.join(", ")), 2)
        }
        Format::X => (format!("s{x}"), 1),
        Format::XSlot => (format!("s{x}, s{}", words[1]), 2),
        Format::XGlobal => (format!("s{x}, g{}", words[1]), 2),
        Format::XCount | Format::XInt => (format!("s{x}, {}", words[1] as i32), 2),
        Format::XFloat => (format!("s{x}, {:?}", float(1)), 2),
        Format::XBits => (format!("s{x}, 0x{:08x}{:08x}", words[2], words[1]), 3),
        Format::Jump => (format!("-> {}", target()), 2),
        Format::AbJump => (format!("s{a}, s{b} -> {}", target()), 2),
        Format::ASmallJump => (format!("s{a}, {small} -> {}", target()), 2),
        Format::AFloatJump => (format!("s{a}, {:?} -> {}", float(2), target()), 3),
        Format::GlobalInt => (format!("g{x}, {}", words[1] as i32), 2),
        Format::AIntJump => (format!("s{a}, {} -> {}", words[2] as i32, target()), 3),
        Format::Quick => {
            let reference =
                format!("{}{}", if words[1] & 1 == 0 { 's' } else { 'g' }, words[1] >> 1);
            (format!("{reference}, s{a}, {b}, {c}"), QUICK_WORDS)
        }
        Format::Shortcut => (format!("-> {}", at + SHORTCUT_WORDS + x as usize), SHORTCUT_WORDS),
        Format::Guard => (format!("fuel {x}, stack +{} -> {}", words[2], target()), 3),
        Format::Call => (
            format!("s{x} = {}, stack +{}, frame at s{}", target(), words[2], words[3]),
            CALL_WORDS,
        ),
    }
}

fn fused(fusion: Fusion, words: &[u32]) -> (String, usize) {
    let [_, a, b, c] = words[0].to_le_bytes();
    let [x, y] = fusion.operands().map(|operand| match (operand, fusion) {
        ((0, _), _) => format!("s{c}"),
        ((word, false), _) => format!("s{}", words[word]),
        ((word, true), Fusion::Int(..)) => (words[word] as i32).to_string(),
        ((word, true), _) => format!("{:?}", f32::from_bits(words[word])),
    });
    let value = match fusion {
        Fusion::Int(first, second) => format!("{:?}({:?}(s{b}, {x}), {y})", second.0, first.0),
        Fusion::Float { first, second, swapped, rounds } => {
            let (between, round) =
                (format!("F{:?}(s{b}, {x})", first.0), if rounds { "Round" } else { "" });
            let [left, right] = if swapped { [y, between] } else { [between, y] };
            format!("F{:?}{round}({left}, {right})", second.0)
        }
    };
    (format!("s{a}, {value}"), fusion.words())
}

fn routine_call(program: &Program, instr: &Instr) -> (String, usize) {
    let Instr::Run { routine, operands, site, .. } = instr else { unreachable!("it was filtered") };
    let (module, words) = (program.module(), program.record(*site).unwrap_or_default());
    let located = operands.iter().zip(&words[words.len() - operands.len()..]);
    let operands = located.map(|(&operand, &word)| match Location::of_operand(word) {
        Location::Constant(_) => module.operand_text(operand),
        other => place(other),
    });
    let result = match Location::of_result(words[record::HEADER_WORDS - 1]) {
        Location::Constant(_) => String::new(),
        other => place(other) + " = ",
    };
    let routine = module.routine_text(routine);
    (format!("{result}{routine}({})", operands.collect::<Vec<_>>().join(", ")), words.len())
}

fn place(location: Location) -> String {
    match location {
        Location::Frame(slot) => format!("s{slot}"),
        Location::Taken(slot) => format!("take s{slot}"),
        Location::Global(slot) => format!("g{slot}"),
        Location::Constant(index) => format!("k{index}"),
    }
}
