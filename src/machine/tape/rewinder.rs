//! Winding back, once, for a block that the ROM asks for when the tape has already passed it.

use super::Block;

/// What the ROM's loader has been called for.
#[derive(Clone, Copy)]
pub(super) enum Request {
    /// `kind` is the header's first byte. With no name, any file of that kind will do.
    Header { kind: u8, name: Option<[u8; 10]> },
    /// The data that follows the header just found.
    Data,
    /// A block that machine code asks for.
    Block { flag: u8, length: u16 },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rewinder {
    pub has_rewound: bool,
    /// The ROM has asked for a block, and the tape has not yet been searched for it.
    pub may_rewind: bool,
    /// The kind of header that the ROM last asked for.
    pub kind_wanted: u8,
    /// For each kind of header, the step at which such a file first began to load.
    pub first_loads: [Option<u32>; 4],
}

impl Rewinder {
    pub(super) fn note(&mut self, request: Request, step: u32) {
        match request {
            Request::Header { kind, .. } => self.kind_wanted = kind,
            Request::Data => {
                if let Some(first) = self.first_loads.get_mut(usize::from(self.kind_wanted)) {
                    first.get_or_insert(step);
                }
            }
            Request::Block { .. } => {}
        }
    }

    /// The step to wind back to. Only a name can ask for what has been loaded before: a program
    /// that says `LOAD ""` at the end of its tape wants the other side, not itself again.
    pub(super) fn find<'a>(
        &self,
        request: Request,
        blocks: impl Iterator<Item = &'a Block>,
    ) -> Option<u32> {
        let mut with_bytes = (0..)
            .zip(blocks)
            .filter_map(|(step, block)| Some((step, block.is_standard, block.bytes.as_deref()?)));
        let (step, is_standard, _) = match request {
            Request::Data => return None,
            Request::Header { kind, name } => {
                let header = with_bytes.find(|&(.., bytes)| {
                    bytes.len() == 19
                        && bytes[..2] == [0, kind]
                        && name.is_none_or(|name| bytes[2..12] == name)
                })?;
                let (data_step, ..) = with_bytes.next()?;
                let first_load = *self.first_loads.get(usize::from(kind))?;
                let was_loaded = first_load.is_some_and(|step| step <= data_step);
                (name.is_some() || !was_loaded).then_some(header)?
            }
            Request::Block { flag, length } => {
                let first_load = *self.first_loads.iter().flatten().min()?;
                with_bytes.take_while(|&(step, ..)| step < first_load).find(|&(.., bytes)| {
                    bytes.len() == usize::from(length) + 2 && bytes[0] == flag
                })?
            }
        };
        // Any other block may have its pilot tone somewhere before it.
        Some(if is_standard { step } else { 0 })
    }
}
