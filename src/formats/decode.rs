//! Bytes as people save them, to UTF-8 whose lines end in `\n`.

use std::io::{self, BufRead, BufReader, ErrorKind, Read};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

const CHUNK: usize = 16 << 10;

/// The text of a whole file, read as [`Decoder`] reads it.
pub fn decode(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    Decoder::in_encoding(BufReader::new(bytes), unmarked_encoding(bytes))
        .read_to_string(&mut text)
        .expect("a slice can be read, and decodes to UTF-8");
    text
}

/// The encoding that the manual promises for a file without a byte-order mark.
fn unmarked_encoding(start: &[u8]) -> &'static Encoding {
    match start {
        [1..=127, 0, 1..=127, 0, ..] => UTF_16LE,
        [0, 1..=127, 0, 1..=127, ..] => UTF_16BE,
        _ if str::from_utf8(start).is_err_and(|error| error.error_len().is_some()) => WINDOWS_1252,
        _ => UTF_8,
    }
}

/// A stream of text that can be looked into before it is read. CRLF and a lone CR become `\n`.
pub struct Decoder<R> {
    /// Left alone until text is asked for, as it may be a terminal.
    unopened: Option<BufReader<R>>,
    input: Option<BufReader<DecodeReaderBytes<BufReader<R>, Vec<u8>>>>,
    text: Vec<u8>,
    consumed: usize,
    after_return: bool,
}

impl<R: Read> Decoder<R> {
    pub fn new(input: R) -> Decoder<R> {
        let unopened = Some(BufReader::with_capacity(4 * CHUNK, input));
        Decoder { unopened, input: None, text: Vec::new(), consumed: 0, after_return: false }
    }

    fn in_encoding(input: BufReader<R>, encoding: &'static Encoding) -> Decoder<R> {
        let input = DecodeReaderBytesBuilder::new()
            .encoding(Some(encoding))
            .bom_override(true)
            .build_with_buffer(input, vec![0; CHUNK])
            .map(|input| BufReader::with_capacity(CHUNK, input))
            .ok();
        Decoder { unopened: None, input, text: Vec::new(), consumed: 0, after_return: false }
    }

    /// What has arrived, up to its last whole character.
    pub(super) fn head(&self) -> &str {
        self.arrived().utf8_chunks().next().map_or("", |chunk| chunk.valid())
    }

    /// The text that can be read without waiting.
    pub(super) fn arrived(&self) -> &[u8] {
        &self.text[self.consumed..]
    }

    /// Puts other text in the place of what has arrived.
    pub(super) fn replace_arrived(&mut self, text: String) {
        (self.text, self.consumed) = (text.into_bytes(), 0);
    }

    /// Waits for more text, and says whether any came.
    pub(super) fn read_more(&mut self) -> io::Result<bool> {
        loop {
            match self.read_chunk() {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                outcome => return outcome,
            }
        }
    }

    fn read_chunk(&mut self) -> io::Result<bool> {
        if let Some(unopened) = &mut self.unopened {
            let encoding = unmarked_encoding(unopened.fill_buf()?);
            *self = Decoder::in_encoding(self.unopened.take().expect("just read"), encoding);
        }
        let Some(input) = &mut self.input else { return Ok(false) };
        let start = self.text.len();
        self.text.extend_from_slice(input.fill_buf()?);
        input.consume(self.text.len() - start);
        if self.text.len() == start {
            self.input = None;
        }
        self.end_lines(start);
        Ok(self.input.is_some())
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
        if self.arrived().is_empty() {
            self.text.clear();
            self.consumed = 0;
            while self.text.is_empty() && self.read_more()? {}
        }
        Ok(self.arrived())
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

#[cfg(test)]
mod tests {
    use super::*;

    fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(bytes).collect()
    }

    #[test]
    fn bytes_decode_however_they_are_saved_or_split() {
        let saved: [Vec<u8>; 6] = [
            "// Käse €\n1\n".into(),
            "\u{feff}// Käse €\r\n1\r\n".into(),
            b"// K\xe4se \x80\r1\r".into(),
            utf16("\u{feff}// Käse €\r\n1\r\n", u16::to_le_bytes),
            utf16("\u{feff}// Käse €\n1\n", u16::to_be_bytes),
            utf16("// Käse €\n1\n", u16::to_le_bytes),
        ];
        for bytes in saved {
            assert_eq!(decode(&bytes), "// Käse €\n1\n");
            for cut in 6..bytes.len() {
                let split = Decoder::new(bytes[..cut].chain(&bytes[cut..]));
                assert_eq!(io::read_to_string(split).unwrap(), "// Käse €\n1\n");
            }
        }
    }
}
