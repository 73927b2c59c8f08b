//! The Kempston mouse.

use super::{AddOn, AddOnRecord, PLAIN, SzxBlock};
use crate::machine::model::Decoding;

/// A Kempston mouse whose counters are the pointer's place on the paper, with Y upward.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mouse {
    /// From 0 to 255.
    pub x: u8,
    /// From 0 to 191.
    pub y: u8,
    /// The left button is down.
    pub left: bool,
    /// The right button is down.
    pub right: bool,
}

const PORT_FADF: Decoding = Decoding::of("---- ---0 1101 1111");
const PORT_FBDF: Decoding = Decoding::of("---- -0-1 1101 1111");
const PORT_FFDF: Decoding = Decoding::of("---- -1-1 1101 1111");
const SZX_KEMPSTON: u8 = 2;

const RECORD: AddOnRecord = AddOnRecord {
    name: "a mouse",
    is_controller: true,
    reads: &[
        (PORT_FADF, |devices, _| {
            devices.add_ons.mouse.map(|it| !(u8::from(it.left) << 1 | u8::from(it.right)))
        }),
        (PORT_FBDF, |devices, _| devices.add_ons.mouse.map(|it| it.x)),
        (PORT_FFDF, |devices, _| devices.add_ons.mouse.map(|it| it.y)),
    ],
    ..PLAIN
};

impl AddOn for Mouse {
    const SZX_BLOCKS: &[SzxBlock] = &[SzxBlock {
        tag: b"AMXM",
        read: |devices, block| {
            devices.add_ons.mouse = (*block.first()? == SZX_KEMPSTON).then(Self::default);
            Some(())
        },
        write: |devices| devices.add_ons.mouse.map(|_| vec![SZX_KEMPSTON, 0, 0, 0, 0, 0, 0]),
    }];

    fn record(&self) -> &'static AddOnRecord {
        &RECORD
    }
}
