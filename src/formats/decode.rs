//! Bytes as people save them, to UTF-8 whose lines end in `\n`.

use std::io::{self, BufRead, ErrorKind, Read};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

const CHUNK: usize = 16 << 10;

/// The text of a whole file, read as [`Decoder`] reads it.
#[cfg(any(test, fuzzing, feature = "playground"))]
pub fn decode(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    Decoder::new(bytes)
        .read_to_string(&mut text)
        .expect("a slice can be read, and decodes to UTF-8");
    text
}

/// Reads UTF-8 or UTF-16, with or without a byte-order mark, and gives valid UTF-8.
///
/// Bytes that are not UTF-8 are read as Windows-1252, and CRLF or a lone CR as `\n`.
pub struct Decoder<R> {
    input: R,
    /// Read but not decoded: between reads, at most the start of one character.
    raw: Vec<u8>,
    encoding: Detected,
    text: Vec<u8>,
    consumed: usize,
    after_return: bool,
    ended: bool,
}

enum Detected {
    NotYet,
    Bytes,
    Utf16(encoding_rs::Decoder),
}

impl<R: Read> Decoder<R> {
    pub fn new(input: R) -> Decoder<R> {
        Decoder {
            input,
            raw: Vec::new(),
            encoding: Detected::NotYet,
            text: Vec::new(),
            consumed: 0,
            after_return: false,
            ended: false,
        }
    }

    /// The text ahead, without consuming it: at least `length` bytes, unless the input ends first.
    pub fn peek(&mut self, length: usize) -> io::Result<&str> {
        while self.text.len() - self.consumed < length && !self.ended {
            self.decode_more()?;
        }
        Ok(self.text[self.consumed..].utf8_chunks().next().map_or("", |chunk| chunk.valid()))
    }

    fn decode_more(&mut self) -> io::Result<()> {
        self.read_more()?;
        if let Detected::NotYet = self.encoding {
            if self.raw.len() < 4 && !self.ended {
                return Ok(());
            }
            self.detect_encoding();
        }
        let start = self.text.len();
        if let Detected::Utf16(decoder) = &mut self.encoding {
            let mut text = String::with_capacity(2 * self.raw.len() + 16);
            let _ = decoder.decode_to_string(&self.raw, &mut text, self.ended);
            self.text.extend_from_slice(text.as_bytes());
            self.raw.clear();
        } else {
            self.decode_bytes();
        }
        self.end_lines(start);
        Ok(())
    }

    fn read_more(&mut self) -> io::Result<()> {
        let kept = self.raw.len();
        self.raw.resize(kept + CHUNK, 0);
        let outcome = loop {
            match self.input.read(&mut self.raw[kept..]) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                outcome => break outcome,
            }
        };
        self.raw.truncate(kept + outcome.as_ref().map_or(0, |&length| length));
        self.ended = outcome? == 0;
        Ok(())
    }

    fn detect_encoding(&mut self) {
        let (encoding, mark) = Encoding::for_bom(&self.raw).unwrap_or(match self.raw[..] {
            [1..=127, 0, 1..=127, 0, ..] => (UTF_16LE, 0),
            [0, 1..=127, 0, 1..=127, ..] => (UTF_16BE, 0),
            _ => (UTF_8, 0),
        });
        self.raw.drain(..mark);
        self.encoding = if encoding == UTF_8 {
            Detected::Bytes
        } else {
            Detected::Utf16(encoding.new_decoder_without_bom_handling())
        };
    }

    fn decode_bytes(&mut self) {
        let mut rest = &self.raw[..];
        while let Err(error) = str::from_utf8(rest) {
            let (valid, after) = rest.split_at(error.valid_up_to());
            self.text.extend_from_slice(valid);
            if error.error_len().is_none() && !self.ended {
                self.raw = after.to_vec();
                return;
            }
            let (character, _) = WINDOWS_1252.decode_without_bom_handling(&after[..1]);
            self.text.extend_from_slice(character.as_bytes());
            rest = &after[1..];
        }
        self.text.extend_from_slice(rest);
        self.raw.clear();
    }

    /// Rewrites the line ends of the text from `start` on.
    fn end_lines(&mut self, start: usize) {
        if !self.after_return && !self.text[start..].contains(&b'\r') {
            return;
        }
        let mut kept = start;
        for at in start..self.text.len() {
            let byte = self.text[at];
            if !(byte == b'\n' && self.after_return) {
                self.text[kept] = if byte == b'\r' { b'\n' } else { byte };
                kept += 1;
            }
            self.after_return = byte == b'\r';
        }
        self.text.truncate(kept);
    }
}

impl<R: Read> BufRead for Decoder<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.consumed == self.text.len() && !self.ended {
            self.text.clear();
            self.consumed = 0;
            self.decode_more()?;
        }
        Ok(&self.text[self.consumed..])
    }

    fn consume(&mut self, amount: usize) {
        self.consumed += amount;
    }
}

impl<R: Read> Read for Decoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}
