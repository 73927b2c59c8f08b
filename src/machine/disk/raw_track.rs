//! A track as every byte of it, gaps and marks included, as the WD1793 reads and formats one.

use super::drive::{GAP, TRACK_BYTES};
use super::{Sector, SectorId, Track};

const SYNC: u8 = 0xA1;
const ID_MARK: u8 = 0xFE;
const DATA_MARK: u8 = 0xFB;
const DELETED_MARK: u8 = 0xF8;
/// While a track is being formatted, these bytes stand for a sync byte and for a checksum.
const WRITE_SYNC: u8 = 0xF5;
const WRITE_CHECKSUM: u8 = 0xF7;

/// The WD1793 looks at only two bits of the size code.
pub fn data_size(id: SectorId) -> usize {
    128 << (id.size_code & 3)
}

/// The bytes, and then their CRC, which covers the mark and its sync bytes too.
fn with_checksum(mark: u8, bytes: &[u8], is_bad: bool) -> Vec<u8> {
    let shift = |crc: u16, _| crc << 1 ^ ((crc >> 15) * 0x1021);
    let covered = [SYNC, SYNC, SYNC, mark].into_iter().chain(bytes.iter().copied());
    let crc = covered.fold(0xFFFF, |crc, byte| (0..8).fold(crc ^ u16::from(byte) << 8, shift));
    [bytes, &(crc ^ u16::from(is_bad)).to_be_bytes()].concat()
}

pub fn id_field(sector: &Sector) -> Vec<u8> {
    with_checksum(ID_MARK, &<[u8; 4]>::from(sector.id), sector.has_bad_id())
}

pub fn bytes_of(sectors: &[Sector]) -> Vec<u8> {
    let field = |gap, mark, bytes: &[u8]| {
        [&vec![GAP; gap][..], &[0; 12], &[SYNC, SYNC, SYNC, mark], bytes].concat()
    };
    let mut bytes = Vec::new();
    for sector in sectors {
        bytes.extend(field(50, ID_MARK, &id_field(sector)));
        if !sector.has_no_data() {
            let mark = if sector.is_deleted() { DELETED_MARK } else { DATA_MARK };
            let data = with_checksum(mark, sector.copy(0), sector.has_bad_data());
            bytes.extend(field(22, mark, &data));
        }
    }
    bytes.resize(TRACK_BYTES, GAP);
    bytes
}

/// The track that formatting with these bytes makes.
pub fn formatted(mut bytes: &[u8]) -> Track {
    let mut track = Track::default();
    while let Some((&first, after)) = bytes.split_first() {
        bytes = after;
        match (first, after, track.sectors.last_mut()) {
            (WRITE_SYNC, &[ID_MARK, cylinder, head, number, size_code, next, ..], _) => {
                let id = SectorId { cylinder, head, number, size_code };
                let checksum = u8::from(next != WRITE_CHECKSUM) * Sector::BAD_CHECKSUM;
                track.sectors.push(Sector {
                    id,
                    status: [checksum, Sector::NO_DATA],
                    data: vec![],
                });
            }
            (WRITE_SYNC, [mark @ DELETED_MARK..=DATA_MARK, rest @ ..], Some(sector))
                if sector.has_no_data() && !sector.has_bad_id() =>
            {
                let size = data_size(sector.id);
                let checksum =
                    u8::from(rest.get(size) != Some(&WRITE_CHECKSUM)) * Sector::BAD_CHECKSUM;
                let deleted = u8::from(*mark == DELETED_MARK) * Sector::DELETED;
                sector.status = [checksum, checksum | deleted];
                sector.data = rest[..size.min(rest.len())].to_vec();
            }
            _ => {}
        }
    }
    track
}
