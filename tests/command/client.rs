//! One of the two servers, as an editor talks to it.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::Value;

/// Only a hang takes this long.
const TIMEOUT: Duration = Duration::from_secs(60);

pub struct Client {
    pub child: Child,
    messages: Receiver<Value>,
    /// Those that came while something else was waited for.
    pub unread: Vec<Value>,
}

impl Client {
    pub fn start(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, (sender, messages)) =
            (BufReader::new(child.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            let mut header = String::new();
            while output.read_line(&mut header).unwrap() > 0 {
                let length: usize = header["Content-Length:".len()..].trim().parse().unwrap();
                let mut body = vec![0; "\r\n".len() + length];
                output.read_exact(&mut body).unwrap();
                let _ = sender.send(serde_json::from_slice(&body).unwrap());
                header.clear();
            }
        });
        Self { child, messages, unread: Vec::new() }
    }

    pub fn send(&mut self, message: impl ToString) {
        let (body, input) = (message.to_string(), self.child.stdin.as_mut().unwrap());
        input
            .write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())
            .unwrap();
    }

    /// The earliest such message that has not been taken.
    #[track_caller]
    pub fn take(&mut self, is_it: impl Fn(&Value) -> bool) -> Value {
        if let Some(index) = self.unread.iter().position(&is_it) {
            return self.unread.remove(index);
        }
        loop {
            match self.messages.recv_timeout(TIMEOUT) {
                Ok(message) if is_it(&message) => return message,
                Ok(message) => self.unread.push(message),
                Err(error) => panic!("{error}, after {:#?}", self.unread),
            }
        }
    }

    /// Ends its input, as waiting does, and gives its exit status.
    pub fn close(&mut self) -> Option<i32> {
        self.child.wait().unwrap().code()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}
