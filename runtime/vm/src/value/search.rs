//! Finding bytes in bytes. Most searches are through short text, where setting up a general
//! searcher takes longer than the search.

use memchr::memmem;

use super::scan;

/// Past this much text, or this much pattern, the general searcher is quicker, and stays linear.
const SHORT_TEXT: usize = 256;
const SHORT_PATTERN: usize = 16;

#[inline(always)]
pub fn find(text: &[u8], pattern: &[u8]) -> Option<usize> {
    match *pattern {
        [] => Some(0),
        [byte] if text.len() <= SHORT_TEXT => scan::offsets(text, |it| it.any_of([byte])).next(),
        [byte] => memchr::memchr(byte, text),
        _ => find_several(text, pattern),
    }
}

fn find_several(text: &[u8], pattern: &[u8]) -> Option<usize> {
    if text.len() > SHORT_TEXT || pattern.len() > SHORT_PATTERN {
        return memmem::find(text, pattern);
    }
    // The last byte of a character varies more than its first.
    let (&last, rest) = pattern.split_last()?;
    let mut starts = scan::offsets(text.get(rest.len()..)?, |block| block.any_of([last]));
    starts.find(|&start| text[start..].iter().zip(rest).all(|(a, b)| a == b))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_what_the_standard_library_finds() {
        let text = "abracadabra añ€😀 cadabra, abracadabrab ".repeat(8) + "end";
        let cuts = Vec::from_iter((0..=text.len()).filter(|&at| text.is_char_boundary(at)));
        for &start in &cuts {
            for pattern in ["", "a", "n", "z", "€", "😀 c", "rab", "end", "a, abracadabrab abra"]
            {
                for text in [&text[..start], &text[start..]] {
                    assert_eq!(find(text.as_bytes(), pattern.as_bytes()), text.find(pattern));
                }
            }
        }
    }
}
