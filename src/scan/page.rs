//! A picture to be scanned.

use image::GrayImage;

use crate::diagnostic::{Code, Diagnostic};
use crate::error::{Error, Result};

/// An A4 page at 600 dots an inch has 35 million.
pub const MOST_PIXELS: u64 = 64_000_000;

/// In grey, and the right way up if the file says which that is.
pub struct Page {
    pub name: String,
    pub grey: GrayImage,
}

impl Page {
    /// From a PNG or a JPEG. In a web page, the browser does this.
    #[cfg(not(target_family = "wasm"))]
    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self> {
        use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};
        const END_OF_JPEG: [u8; 2] = [0xFF, 0xD9];

        let unreadable = |cause: &dyn std::fmt::Display| {
            Error::in_file(name, format!("the picture cannot be read: {cause}"))
        };
        let reader = match image::guess_format(bytes) {
            // The decoder would fill in whatever is missing with grey, and those lines would be lost unseen.
            Ok(ImageFormat::Jpeg)
                if !bytes[bytes.len() / 2..].windows(2).any(|it| it == END_OF_JPEG) =>
            {
                return Err(unreadable(&"it is cut short"));
            }
            Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg)) => {
                ImageReader::with_format(std::io::Cursor::new(bytes), format)
            }
            _ => return Err(not_a_picture(name, bytes)),
        };
        let mut decoder = reader.into_decoder().map_err(|cause| unreadable(&cause))?;
        let (width, height) = decoder.dimensions();
        Self::check_size(name, width, height)?;
        crate::formats::png::check_palette(bytes).map_err(|cause| unreadable(&cause))?;
        let orientation = decoder.orientation().map_err(|cause| unreadable(&cause))?;
        let decoded = DynamicImage::from_decoder(decoder).map_err(|cause| unreadable(&cause))?;
        // Whatever is clear is white paper.
        let shades = decoded.into_luma_alpha8().into_raw();
        let on_white = |it: &[u8]| 255 - (u16::from(255 - it[0]) * u16::from(it[1]) / 255) as u8;
        let page = Self::from_grey(name, width, height, shades.chunks(2).map(on_white).collect())?;
        let mut upright = DynamicImage::from(page.grey);
        upright.apply_orientation(orientation);
        Ok(Self { grey: upright.into_luma8(), ..page })
    }

    /// One byte for each pixel, row by row.
    pub fn from_grey(name: &str, width: u32, height: u32, pixels: Vec<u8>) -> Result<Self> {
        Self::check_size(name, width, height)?;
        let grey = GrayImage::from_raw(width, height, pixels).filter(|_| width > 0 && height > 0);
        let grey =
            grey.ok_or_else(|| Error::in_file(name, "the picture is empty, or cut short"))?;
        Ok(Self { name: name.into(), grey })
    }

    pub fn check_size(name: &str, width: u32, height: u32) -> Result<()> {
        if u64::from(width) * u64::from(height) <= MOST_PIXELS {
            return Ok(());
        }
        let most = MOST_PIXELS / 1_000_000;
        let message =
            format!("it is {width} by {height} pixels, and the limit is {most} million in all");
        let error = Diagnostic::error(Code::PictureTooLarge, message).in_file(name);
        Err(error
            .with_help("crop it to the listing, or scale it down; 300 dots an inch is plenty")
            .into())
    }
}

#[cfg(not(target_family = "wasm"))]
fn not_a_picture(name: &str, bytes: &[u8]) -> Error {
    let message = match crate::formats::Foreign::of(bytes) {
        Some(foreign) => format!("it is {}, and not a PNG or JPEG picture", foreign.kind),
        None => "it is not a PNG or JPEG picture".into(),
    };
    let error = Diagnostic::error(Code::File, message).in_file(name);
    error.with_help("export or save each page as PNG or JPEG").into()
}
