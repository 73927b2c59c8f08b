//! Pictures as PNG.

use std::io::Cursor;

use png::{BitDepth, ColorType, Decoder, Encoder, Transformations};

use super::bytes;
use crate::error::Error;
use crate::machine::{PALETTE, Picture};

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

/// Any PNG of the right size, each pixel as the nearest of the Spectrum's colours, so that it does not
/// matter which program's palette drew it.
pub fn read(file: &[u8]) -> crate::error::Result<Picture> {
    let sizes = [1, 2].map(|density| (density * Picture::WIDTH, density * Picture::HEIGHT));
    let (width, pixels) =
        read_colours(file, &sizes, "a screen with its border is 320x240").map_err(Error::input)?;
    let rows = pixels.chunks(width).step_by(width / Picture::WIDTH);
    Ok(Picture::of_pixels(rows.flatten().copied().collect()))
}

/// The width and the pixels of a PNG that has one of `sizes`. `rule` says those in words.
pub(super) fn read_colours(
    file: &[u8],
    sizes: &[(usize, usize)],
    rule: &str,
) -> bytes::Result<(usize, Vec<u8>)> {
    let not_png = |error| format!("it is not a PNG that can be read: {error}");
    let mut decoder = Decoder::new(Cursor::new(file));
    decoder.set_transformations(Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().map_err(not_png)?;
    let (width, height) = reader.info().size();
    let (width, height) = (width as usize, height as usize);
    if !sizes.contains(&(width, height)) {
        return Err(format!("it is {width}x{height}, and {rule}").into());
    }
    let mut samples = vec![0; width * height * 4];
    let channels = reader.next_frame(&mut samples).map_err(not_png)?.color_type.samples();
    let mut pixels = Vec::with_capacity(width * height);
    let samples: Vec<_> = samples.chunks(channels).take(width * height).collect();
    for run in samples.chunk_by(|left, right| left == right) {
        let rgb = if channels < 3 { &[run[0][0]; 3] } else { &run[0][..3] };
        let distance = |colour: &u8| -> u32 {
            PALETTE[usize::from(*colour)]
                .iter()
                .zip(rgb)
                .map(|(a, &b)| u32::from(a.abs_diff(b)))
                .sum()
        };
        pixels.resize(pixels.len() + run.len(), (0..16).min_by_key(distance).unwrap_or(0));
    }
    Ok((width, pixels))
}
