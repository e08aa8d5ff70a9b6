//! What `dump source` does with control characters when its output is piped.

use crate::support::on_entry;
use crate::workdir::Workdir;

const CONTROLS: &str = "\u{1b}\u{7}\u{9b}\u{202e}";

#[test]
fn only_a_string_keeps_them_so_that_the_script_means_the_same() {
    let string = format!("\"// {CONTROLS}\"");
    let body =
        format!("integer{CONTROLS}i; /* \" {CONTROLS} */ llOwnerSay({string}); // {CONTROLS}\n");
    for start in ["", "#define PREPROCESSED\n"] {
        let workdir = Workdir::with(format!("{start}{} // {CONTROLS}", on_entry(&body)));
        let dumped = workdir.lslvm("dump source a.lsl").out;
        assert!(!dumped.replace(&string, "").contains(|it| CONTROLS.contains(it)), "{dumped:?}");
        let happenings = Workdir::with(dumped).lslvm("run a.lsl --json").json();
        assert_eq!(happenings[0]["text"], format!("// {CONTROLS}"));
    }
}
