//! The +3's disk controller, on its ports. A bit of port 1FFD works the motor.

use super::{AddOn, AddOnRecord, Devices, PLAIN};
use crate::machine::disk::Upd765;
use crate::machine::model::Decoding;

const PORT_2FFD: Decoding = Decoding::of("0010 ---- ---- --0-");
const PORT_3FFD: Decoding = Decoding::of("0011 ---- ---- --0-");

const RECORD: AddOnRecord = AddOnRecord {
    name: "a +3's disk drive",
    reads: &[
        (PORT_2FFD, |devices, access| {
            let now = devices.time_at(access.clock);
            Some(devices.add_ons.plus3_disk.as_mut()?.status(&mut devices.drive, now))
        }),
        (PORT_3FFD, |devices, access| {
            let now = devices.time_at(access.clock);
            devices.add_ons.plus3_disk.as_mut()?.read(&mut devices.drive, now)
        }),
    ],
    writes: &[(PORT_3FFD, |devices, access, value| {
        let now = devices.time_at(access.clock);
        let Devices { add_ons, drive, .. } = devices;
        if let Some(controller) = &mut add_ons.plus3_disk {
            controller.write(value, access.latches.is_motor_on(), drive, now);
        }
    })],
    ..PLAIN
};

impl AddOn for Upd765 {
    fn record(&self) -> &'static AddOnRecord {
        &RECORD
    }
}
