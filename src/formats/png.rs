//! Pictures as PNG.

use std::fmt::Display;
use std::io::Cursor;

use png::{BitDepth, ColorType, Decoder, Encoder, Transformations};

use super::bytes;
use crate::error::Error;
use crate::machine::Picture;
use crate::sorting::Sorting;

pub const MAGIC: &[u8] = b"\x89PNG\r\n\x1A\n";

pub fn write(picture: &Picture) -> Vec<u8> {
    encode(&picture.rgb(), None)
}

/// The same, with a note that no viewer shows. It must be ASCII.
pub fn write_noted(picture: &Picture, key: &str, text: &str) -> Vec<u8> {
    encode(&picture.rgb(), Some((key, text)))
}

/// What [`write_noted`] wrote.
pub fn note(file: &[u8], key: &str) -> Option<String> {
    let reader = Decoder::new(Cursor::new(file)).read_info().ok()?;
    let notes = &reader.info().uncompressed_latin1_text;
    notes.iter().find(|note| note.keyword == key).map(|note| note.text.clone())
}

/// From three bytes for each pixel of a picture.
pub fn write_rgb(rgb: &[u8]) -> Vec<u8> {
    encode(rgb, None)
}

/// In high resolution each row is written twice, so that the picture keeps its shape.
fn encode(rgb: &[u8], note: Option<(&str, &str)>) -> Vec<u8> {
    let row_size = rgb.len() / Picture::HEIGHT;
    let mut file = Vec::new();
    let density = row_size / 3 / Picture::WIDTH;
    let rgb = &rgb.chunks(row_size).flat_map(|row| row.repeat(density)).collect::<Vec<_>>();
    let [width, height] = [Picture::WIDTH, Picture::HEIGHT].map(|size| (size * density) as u32);
    let mut encoder = Encoder::new(&mut file, width, height);
    encoder.set_color(ColorType::Rgb);
    encoder.set_depth(BitDepth::Eight);
    let noted = note.map_or(Ok(()), |(key, text)| encoder.add_text_chunk(key.into(), text.into()));
    let written = noted
        .and_then(|()| encoder.write_header())
        .and_then(|mut writer| writer.write_image_data(rgb));
    written.expect("a whole picture can be written to memory");
    file
}

/// Any PNG of the right size, in its own colours, unless it has more than a picture can.
pub fn read(file: &[u8]) -> crate::error::Result<Picture> {
    let sizes = [1, 2].map(|density| (density * Picture::WIDTH, density * Picture::HEIGHT));
    let (width, rgb) =
        read_rgb(file, &sizes, "a screen with its border is 320x240").map_err(Error::input)?;
    let rgb: Vec<_> =
        rgb.chunks(width).step_by(width / Picture::WIDTH).flatten().copied().collect();
    let mut palette = rgb.clone();
    palette.dedup();
    palette.order_by(Ord::cmp);
    palette.dedup();
    if palette.len() > 256 {
        return Ok(Picture::of_pixels(spectrum_colours(&rgb)));
    }
    let pixels = rgb.iter().map(|colour| palette.partition_point(|it| it < colour) as u8).collect();
    Ok(Picture { pixels, palette: palette.into() })
}

/// The width and the pixels of a PNG that has one of `sizes`, which `rule` says in words. Each is the
/// nearest of the Spectrum's colours, so that it does not matter which program's palette drew it.
pub(super) fn read_colours(
    file: &[u8],
    sizes: &[(usize, usize)],
    rule: &str,
) -> bytes::Result<(usize, Vec<u8>)> {
    read_rgb(file, sizes, rule).map(|(width, rgb)| (width, spectrum_colours(&rgb)))
}

fn spectrum_colours(rgb: &[[u8; 3]]) -> Vec<u8> {
    let runs = rgb.chunk_by(|left, right| left == right);
    runs.flat_map(|run| std::iter::repeat_n(Picture::nearest_colour(run[0]), run.len())).collect()
}

fn read_rgb(
    file: &[u8],
    sizes: &[(usize, usize)],
    rule: &str,
) -> bytes::Result<(usize, Vec<[u8; 3]>)> {
    let (width, pixels) = read_rgba(file, |width, height| {
        if !sizes.contains(&(width, height)) {
            return Err(format!("it is {width}x{height}, and {rule}").into());
        }
        Ok(())
    })?;
    Ok((width, pixels.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect()))
}

/// The width and the pixels of a PNG whose width and height pass `check_size`.
pub(super) fn read_rgba(
    file: &[u8],
    check_size: impl Fn(usize, usize) -> bytes::Result<()>,
) -> bytes::Result<(usize, Vec<[u8; 4]>)> {
    fn not_png(cause: impl Display) -> String {
        format!("it is not a PNG that can be read: {cause}")
    }

    let mut decoder = Decoder::new(Cursor::new(file));
    decoder.set_transformations(Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().map_err(not_png)?;
    let [width, height] = <[u32; 2]>::from(reader.info().size()).map(|it| it as usize);
    check_size(width, height)?;
    check_palette(file).map_err(not_png)?;
    let mut samples = vec![0; width * height * 4];
    let channels = reader.next_frame(&mut samples).map_err(not_png)?.color_type.samples();
    let rgba = |it: &[u8]| match channels {
        1 => [it[0], it[0], it[0], 255],
        2 => [it[0], it[0], it[0], it[1]],
        3 => [it[0], it[1], it[2], 255],
        _ => [it[0], it[1], it[2], it[3]],
    };
    Ok((width, samples.chunks(channels).take(width * height).map(rgba).collect()))
}

/// The `png` crate panics at such a palette when it decodes the pixels. It reports other faults itself.
pub fn check_palette(file: &[u8]) -> Result<(), &'static str> {
    let Ok(reader) = Decoder::new(Cursor::new(file)).read_info() else { return Ok(()) };
    let info = reader.info();
    let size = info.palette.as_ref().map_or(0, |palette| palette.len());
    if info.color_type == ColorType::Indexed && !size.is_multiple_of(3) {
        return Err("its palette ends in the middle of a colour");
    }
    Ok(())
}
