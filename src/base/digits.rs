//! Rows of single digits, to and from text.
//!
//! Their callers are compiled for size, and would take a byte at a time. Here they take many.

/// Reads digits and dots, a dot as 0. False unless the text is all such, and marks its empty cells in
/// just one of those two ways.
#[inline(never)]
pub fn read(text: &[u8], digits: &mut Vec<u8>) -> bool {
    digits.clear();
    digits.extend(text.iter().map(|byte| byte.saturating_sub(b'0')));
    let (mut dots, mut zeros, mut others) = (false, false, false);
    for &byte in text {
        dots |= byte == b'.';
        zeros |= byte == b'0';
        others |= (byte != b'.') & !byte.is_ascii_digit();
    }
    !others && dots != zeros
}

#[inline(never)]
pub fn write(digits: &[u8], text: &mut Vec<u8>) {
    text.extend(digits.iter().map(|digit| b'0' + digit));
}
