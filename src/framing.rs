//! JSON messages on standard input and output, each after a `Content-Length` header. The language
//! server and the debug adapter both talk like this. A message that is malformed ends neither, which
//! is why this is not `lsp-server`: that crate stops at one, and allocates any length that it is told.

use std::io::{self, BufRead, Read, Write};
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use serde_json::Value;

use crate::error::{Error, Result};

/// In bytes. The largest listing that can be read takes less, even with every character escaped.
const LONGEST_MESSAGE: u64 = 16 << 20;
const LONGEST_HEADER: u64 = 1 << 20;
const LENGTH: &str = "content-length:";

/// A message, or what is wrong with it.
pub type Received = Result<Value>;

/// Reads standard input on a thread of its own, until it ends.
pub fn listen() -> Receiver<Received> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || messages(io::stdin().lock()).try_for_each(|it| sender.send(it)));
    receiver
}

pub fn messages(mut input: impl BufRead) -> impl Iterator<Item = Received> {
    std::iter::from_fn(move || read(&mut input))
}

/// None at the end of the input.
fn read(input: &mut impl BufRead) -> Option<Received> {
    let mut length = None;
    let length = loop {
        let mut header = Vec::new();
        input.take(LONGEST_HEADER).read_until(b'\n', &mut header).ok().filter(|&it| it > 0)?;
        let header = String::from_utf8_lossy(&header).to_ascii_lowercase();
        // After a length that was too short, the rest of that message comes before the next header.
        if let Some((_, digits)) = header.rsplit_once(LENGTH) {
            match digits.trim().parse() {
                Ok(bytes @ ..=LONGEST_MESSAGE) => length = Some(bytes),
                _ => {
                    return Some(Err(Error::input(format!(
                        "a length is a number up to {LONGEST_MESSAGE}"
                    ))));
                }
            }
        } else if let Some(length) = length
            && header.trim().is_empty()
        {
            break length;
        }
    };
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).ok().filter(|&it| it as u64 == length)?;
    Some(
        serde_json::from_slice(&body)
            .map_err(|error| Error::input(format!("this is not JSON: {error}"))),
    )
}

/// A client that has gone closes the input too, and that ends the session.
pub fn send(message: &Value) {
    let body = serde_json::to_string(message).expect("a value is JSON");
    let mut output = io::stdout().lock();
    let framed = format!("Content-Length: {}\r\n\r\n{body}", body.len());
    let _ = output.write_all(framed.as_bytes()).and_then(|()| output.flush());
}

/// A fault of ours costs the user one answer, and not the session.
pub fn guarded<T>(work: impl FnOnce() -> T) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(work))
        .map_err(|_| Error::input("typein has a fault; its standard error says where"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sound_message_is_found_after_any_malformed_one() {
        for (malformed, complaints) in [
            (&b"Content-Length: 2\r\n\r\n{]"[..], 1),
            (b"Content-Length: 2\r\n\r\n\xFF\xFE", 1),
            (b"Content-Length: 2\r\n\r\n{\"too\": \"long\"}", 1),
            (b"Content-Length: -1\r\n\r\n{}", 1),
            (b"Content-Length: 99999999999\r\n\r\n{}", 1),
            (b"Content-Type: none\r\n\r\n\0\xFF", 0),
        ] {
            let sound =
                b"content-length: 1\r\nContent-Type: any\r\n\r\n7Content-Length: 5\r\n\r\n1";
            let messages: Vec<_> = messages(&[malformed, sound].concat()[..]).collect();
            assert_eq!(messages[complaints..], [Ok(7.into())]);
            assert!(messages[..complaints].iter().all(Result::is_err));
        }
    }
}
