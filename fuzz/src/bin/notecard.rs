//! A notecard's file. Its text, wrapped as an asset, must read back as itself.
#![no_main]

use lslvm_scene::Notecard;

libfuzzer_sys::fuzz_target!(|file: &str| fuzz(file));

fn fuzz(file: &str) {
    let Ok(notecard) = Notecard::read(file) else { return };
    drop((notecard.asset(), notecard.doubts().count()));
    let (text, length) = (notecard.text, notecard.text.len());
    let header = "Linden text version 2\n{\nLLEmbeddedItems version 1\n{\ncount 0\n}\n";
    let asset = format!("{header}Text length {length}\n{text}}}\n");
    assert_eq!(Notecard::read(&asset).unwrap().text, text);
}
