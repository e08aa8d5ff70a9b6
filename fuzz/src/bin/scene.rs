//! A scene: played by the command's own code, among the objects that `run` has copied to `scratch/stage`.
#![no_main]

use std::{fs, io};

const SCENE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/scratch/stage/fuzzed.scene");

libfuzzer_sys::fuzz_target!(|text: &str| fuzz(text));

fn fuzz(text: &str) {
    let reaches_out =
        |line: &str| line.contains("object") && line.replace("./", ".").contains(['/', '\\']);
    // It must write no file, and read none off the stage.
    if text.to_lowercase().contains("save")
        || text.contains("..")
        || text.contains('\0')
        || text.lines().any(reaches_out)
    {
        return;
    }
    fs::write(SCENE, text).unwrap();
    let words = ["lslvm", "run", SCENE, "--for", "2s", "--backend", "interp"];
    lslvm_cli::execute(words.map(Into::into), &mut io::sink());
}
