//! DCK: a cartridge for the TS 2068. It is one or more blocks, each of which is a bank's number,
//! a byte for each of the bank's eight chunks, and the contents of the chunks that have any.

use super::bytes::{Bytes, Result};
use crate::machine::{CartridgeBank, CartridgeChunk, SLOT_SIZE};

const IS_RAM: u8 = 1;
const HAS_CONTENT: u8 = 2;

/// The format has no signature, so anything at all that is out of place is an error.
pub fn read(file: &[u8]) -> Result<Vec<CartridgeChunk>> {
    let mut bytes = Bytes::new(file);
    let mut chunks = Vec::new();
    let mut banks = Vec::new();
    while !bytes.is_empty() {
        let offset = bytes.offset;
        read_block(&mut bytes, &mut banks, &mut chunks)
            .map_err(|it| it.within(format!("the block at offset {offset}")))?;
    }
    if chunks.is_empty() { Err("the cartridge has no memory in it".into()) } else { Ok(chunks) }
}

fn read_block(
    bytes: &mut Bytes,
    banks: &mut Vec<CartridgeBank>,
    chunks: &mut Vec<CartridgeChunk>,
) -> Result<()> {
    let [number, kinds @ ..] = bytes.array::<9>()?;
    let bank = match number {
        0 => CartridgeBank::Dock,
        254 => CartridgeBank::Exrom,
        255 => CartridgeBank::Home,
        _ => {
            return Err(format!("it is for bank {number}, and the banks are 0, 254 and 255").into());
        }
    };
    if banks.contains(&bank) {
        return Err(format!("bank {number} has been given already").into());
    }
    banks.push(bank);
    for (slot, kind) in kinds.into_iter().enumerate().filter(|&(_, kind)| kind != 0) {
        if kind > IS_RAM | HAS_CONTENT {
            return Err(format!("chunk {slot} is of kind {kind}, and the kinds are 0 to 3").into());
        }
        let content = if kind & HAS_CONTENT != 0 { bytes.array()? } else { [0; SLOT_SIZE] };
        chunks.push(CartridgeChunk {
            bank,
            slot,
            is_ram: kind & IS_RAM != 0,
            bytes: content.into(),
        });
    }
    Ok(())
}
