//! What an editor sends: read as framed messages, and as a script that is half typed.
#![no_main]

use lslvm_compiler::outline::{Outline, call_at, expecting_at};
use lslvm_editor::framing;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| fuzz(bytes));

fn fuzz(bytes: &[u8]) {
    let mut input = bytes;
    while framing::read(&mut input).is_some() {}
    let text = String::from_utf8_lossy(bytes);
    let outline = Outline::of(&text);
    assert!(outline.mentions.is_sorted_by_key(|mention| mention.span.start));
    for symbol in &outline.symbols {
        let spans = [symbol.name, symbol.heading, symbol.extent];
        assert!(spans.iter().all(|span| text.get(span.range()).is_some()), "{symbol:?}");
    }
    for offset in [text.floor_char_boundary(text.len() / 2), text.len()] {
        call_at(&text, offset as u32);
        expecting_at(&text, offset as u32);
    }
}
