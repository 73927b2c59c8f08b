use proptest::prelude::*;

use super::*;
use crate::formats::FileKind;
use crate::machine::disk::{Sector, SectorId};
use crate::test_support::seeded;

const FORMATS: [DiskFormat; 3] = [DiskFormat::Dsk, DiskFormat::Trd, DiskFormat::Scl];

fn any_file() -> impl Strategy<Value = SavedFile> {
    let kind = prop_oneof![
        (1..9999_u16).prop_map(|autostart| FileKind::Program { autostart, program_length: 0 }),
        any::<u16>().prop_map(|start| FileKind::Code { start }),
    ];
    let length = prop_oneof![0..600_usize, 16_250..16_390_usize, 40_000..40_001_usize];
    (kind, length).prop_map(|(kind, length)| {
        let data = (0..length).map(|it| (it % 251) as u8).collect();
        SavedFile { kind: Some(kind), ..SavedFile::of_bytes(data) }
    })
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn files_come_back_from_every_kind_of_image(saved in prop::collection::vec(any_file(), 0..4)) {
        let saved: Vec<_> = (0..).zip(saved).map(|(number, it): (u8, _)| it.named(&format!("F{number}"))).collect();
        for format in FORMATS {
            let image = write(&of_files(format, "", &saved).unwrap(), format).unwrap();
            prop_assert_eq!(format_of(&image), Some(format));
            let (disk, fault) = read(&image, format).unwrap();
            prop_assert!(fault.is_none() && files(&disk) == saved);
        }
    }
}

#[test]
fn a_dsk_keeps_odd_sectors_and_the_others_refuse_them() {
    for format in FORMATS {
        let mut disk = blank(format);
        let id = SectorId { cylinder: 99, head: 1, number: 200, size_code: 1 };
        let weak = Sector {
            status: [0x20, 0x60],
            ..Sector::new(id, (0..=255).chain((0..=255).rev()).collect())
        };
        disk.track_mut(5, 0).sectors.extend(vec![weak; 30]);
        *disk.track_mut(6, 0) = Default::default();
        let again = read(&write(&disk, DiskFormat::Dsk).unwrap(), DiskFormat::Dsk).unwrap().0;
        assert_eq!(again.format.is_tr_dos(), format.is_tr_dos());
        disk.format = again.format;
        assert!(again == disk);
        for other in [DiskFormat::Trd, DiskFormat::Scl] {
            assert!(write(&disk, other).unwrap_err().to_string().contains("track "));
        }
    }
}

#[test]
fn an_array_keeps_its_type_on_either_kind_of_disk() {
    for (is_string, size) in [(false, 10), (true, 2)] {
        let kind = Some(FileKind::Array { letter: 'a', is_string });
        let array =
            [SavedFile { kind, ..SavedFile::of_bytes([vec![1, 2, 0], vec![0; size]].concat()) }
                .named("A")];
        for format in FORMATS {
            assert_eq!(files(&of_files(format, "", &array).unwrap()), array);
        }
    }
}
