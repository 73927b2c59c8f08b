//! TZX's jumps, loops and calls. None depends on the program, so they are unrolled once, and a tape
//! that would never end is found before it plays.

use std::collections::HashSet;
use std::fmt;

use crate::formats::bytes::Fault;

const MOST_STEPS: usize = 1_000_000;

/// Offsets are in blocks.
pub enum Flow {
    Next,
    Jump(i16),
    LoopStart(u16),
    LoopEnd,
    Call(Vec<i16>),
    Return,
}

/// The order in which the other blocks play, and the block, if any, that cut it short.
pub fn unroll(flows: &[Flow]) -> (Vec<u32>, Option<(usize, Fault)>) {
    let mut order = Vec::new();
    // The block after the loop's start, with the passes left; the call, with the calls made.
    let mut in_loop: Option<(usize, u16)> = None;
    let mut in_call: Option<(usize, usize)> = None;
    let mut jumps_made = HashSet::new();
    let mut index = 0;
    for _ in 0..MOST_STEPS {
        let Some(flow) = flows.get(index) else { return (order, None) };
        let mut next = Some(index + 1);
        // A block's number fits in a word, and a million of these may be kept.
        let short = |(block, count): (usize, usize)| (block as u16, count as u16);
        let state =
            (index as u16, in_loop.map(|(start, left)| (start as u16, left)), in_call.map(short));
        match *flow {
            Flow::Next => order.push(index as u32),
            Flow::Jump(_) if !jumps_made.insert(state) => {
                return (order, Some((index, "this jump makes an endless loop".into())));
            }
            Flow::Jump(offset) => next = index.checked_add_signed(offset.into()),
            Flow::LoopStart(count) => in_loop = Some((index + 1, count)),
            Flow::LoopEnd => {
                in_loop =
                    in_loop.filter(|&(_, left)| left > 1).map(|(start, left)| (start, left - 1));
                next = in_loop.map(|(start, _)| start).or(next);
            }
            Flow::Call(_) | Flow::Return => {
                let (call, made) = match (flow, in_call.take()) {
                    (Flow::Return, Some(open)) => open,
                    _ => (index, 0),
                };
                next = Some(call + 1);
                if let Flow::Call(offsets) = &flows[call]
                    && let Some(&offset) = offsets.get(made)
                {
                    in_call = Some((call, made + 1));
                    next = call.checked_add_signed(offset.into());
                }
            }
        }
        match next.filter(|&next| next <= flows.len()) {
            Some(next) => index = next,
            None => return (order, Some((index, "it leads to a block that is not there".into()))),
        }
    }
    let cause = format!("its loops and calls go on past the limit of {MOST_STEPS} blocks");
    (order, Some((index.min(flows.len() - 1), cause.into())))
}

impl fmt::Display for Flow {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Next => f.write_str("next"),
            Self::Jump(offset) => write!(f, "jump by {offset}"),
            Self::LoopStart(count) => write!(f, "loop, {count} times"),
            Self::LoopEnd => f.write_str("end of loop"),
            Self::Call(offsets) => write!(f, "{} calls", offsets.len()),
            Self::Return => f.write_str("return"),
        }
    }
}
