//! Reading little-endian fields from bytes that may be cut short.

use std::fmt;
use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;

use crate::error::Error;

pub type Result<T> = std::result::Result<T, Fault>;

/// What is wrong with some bytes, and where. Only the caller knows which file they are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// Such as a block or a track, innermost first.
    places: Vec<String>,
    cause: String,
}

impl Fault {
    /// The same fault, as part of something larger.
    pub fn within(mut self, place: impl fmt::Display) -> Self {
        self.places.push(place.to_string());
        self
    }

    pub fn in_file(self, name: impl fmt::Display) -> Error {
        Error::in_file(name, self)
    }
}

impl<T: Into<String>> From<T> for Fault {
    fn from(cause: T) -> Self {
        Self { places: Vec::new(), cause: cause.into() }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.places.iter().rev().try_for_each(|place| write!(f, "{place}: "))?;
        f.write_str(&self.cause)
    }
}

#[derive(Clone)]
pub struct Bytes<'a> {
    rest: &'a [u8],
    /// In the whole file.
    pub offset: usize,
}

impl<'a> Bytes<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, offset: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    pub fn starts_with(&self, prefix: &[u8]) -> bool {
        self.rest.starts_with(prefix)
    }

    pub fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        let left = self.rest.len();
        let offset = self.offset;
        let taken = self.rest.split_off(..count).ok_or_else(|| {
            format!(
                "it is cut short: {count} bytes are needed at offset {offset}, and {left} are there"
            )
        })?;
        self.offset += count;
        Ok(taken)
    }

    /// The next `count` bytes, to be read by themselves.
    pub fn section(&mut self, count: usize) -> Result<Self> {
        let offset = self.offset;
        Ok(Self { rest: self.take(count)?, offset })
    }

    pub fn rest(&mut self) -> &'a [u8] {
        self.offset += self.rest.len();
        std::mem::take(&mut self.rest)
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let taken = self.take(N)?;
        Ok(std::array::from_fn(|index| taken[index]))
    }

    pub fn u8(&mut self) -> Result<u8> {
        Ok(self.take(1)?[0])
    }

    pub fn u16(&mut self) -> Result<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn u32(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn words<const N: usize>(&mut self) -> Result<[u16; N]> {
        let taken = self.take(2 * N)?.as_chunks().0;
        Ok(std::array::from_fn(|index| u16::from_le_bytes(taken[index])))
    }

    pub fn longs<const N: usize>(&mut self) -> Result<[u32; N]> {
        let taken = self.take(4 * N)?.as_chunks().0;
        Ok(std::array::from_fn(|index| u32::from_le_bytes(taken[index])))
    }

    pub fn word_list(&mut self, count: usize) -> Result<Box<[u16]>> {
        Ok(self.take(2 * count)?.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect())
    }

    /// A length of `width` bytes, and then a section of that length.
    pub fn counted(&mut self, width: usize) -> Result<Self> {
        let length =
            self.take(width)?.iter().rev().fold(0, |length, &byte| length << 8 | usize::from(byte));
        self.section(length)
    }
}

pub fn words(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// Unpacks zlib data that should come to no more than `most` bytes.
pub fn inflate(packed: &[u8], most: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = ZlibDecoder::new(packed).take(most as u64 + 1).read_to_end(&mut bytes);
    match read {
        Ok(length) if length > most => {
            Err(format!("it unpacks to more than the limit of {most} bytes").into())
        }
        Ok(_) => Ok(bytes.into_boxed_slice().into()),
        Err(error) => Err(format!("its compressed data is damaged: {error}").into()),
    }
}

pub fn deflate(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("memory can be written to")
}
