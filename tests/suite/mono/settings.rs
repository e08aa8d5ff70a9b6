//! `memory_limit` and `measured` in `prim.toml`, and `check --min-free`.

use serde_json::json;

use crate::support::on_entry;
use crate::workdir::Workdir;

const REPORT: &str = "llOwnerSay(llList2CSV([llGetUsedMemory(), llGetMemoryLimit()]));";

/// Under Mono it starts with 292 bytes of data, 30,018 for its text, and 33,280 of code.
fn large() -> String {
    format!("string s = \"{}\"; {}", "x".repeat(14_998), on_entry(REPORT))
}

fn with_settings(settings: &str) -> Workdir {
    let folder =
        Workdir::with("").and("box/big.lsl", large()).and("box/small.lsl", on_entry(REPORT));
    folder.and("box/prim.toml", format!("[items.big]\n{settings}")).and("a.scene", "object box box")
}

fn said(workdir: &Workdir, line: &str) -> Vec<String> {
    let lines = workdir.lslvm(&format!("{line} --json")).json();
    let said = lines.iter().filter(|line| line["kind"] == "owner_say");
    said.map(|line| line["text"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_limit_is_for_its_script_alone_and_outranks_the_option() {
    let workdir = with_settings("memory_limit = 70000");
    assert_eq!(said(&workdir, "run box"), ["63590, 70000", "3876, 65536"]);
    assert_eq!(said(&workdir, "run box --memory-limit 5000"), ["63590, 70000", "3876, 5000"]);
    assert_eq!(
        workdir.lslvm("check box/big.lsl --json").json()[0]["mono"]["free"],
        70_000 - 63_590
    );

    let tight = with_settings("memory_limit = 60000");
    assert_eq!(tight.lslvm("run box").status, 1);
    let accounts = tight.lslvm("memory box --json").json();
    let big = accounts.iter().find(|it| it["script"] == "big" && it["profile"] == "mono").unwrap();
    assert_eq!((&big["starts"], &big["limit"]), (&json!(false), &json!(60_000)));
}

#[test]
fn a_reading_takes_the_place_of_the_estimate_and_is_saved_with_the_script() {
    let workdir = with_settings("measured = 58480");
    assert_eq!(said(&workdir, "run box"), ["58480, 65536", "3876, 65536"]);
    let mono = &workdir.lslvm("check box/big.lsl --json").json()[0]["mono"];
    assert_eq!((&mono["basis"], &mono["range"]), (&json!("measured"), &json!([58_480, 58_480])));
    assert!(
        workdir.lslvm("check box/big.lsl").out.ends_with("; 58,480 of 65,536 bytes under mono\n")
    );
    workdir.lslvm("run box").says(0, "big: 58,493 of 65,536 bytes under mono\n");
    workdir.lslvm("run box --for 0s --save box.lslo");
    let lines = workdir.lslvm("run box.lslo --json").json();
    let big = lines.iter().find(|line| line["kind"] == "memory" && line["script"] == "big");
    assert_eq!(big.unwrap()["code"], 58_480);
}

#[test]
fn a_wrong_setting_is_refused_at_its_line() {
    for settings in
        ["measured = 0", "memory_limit = -1", "measured = \"58,480\"", "memory_limit = 6.5"]
    {
        let workdir = with_settings(settings);
        let run = workdir.lslvm("run box");
        assert_eq!(run.status, 2, "{settings}");
        assert!(
            run.errors.contains("a whole number of bytes") && run.errors.contains("prim.toml:2")
        );
        let check = workdir.lslvm("check box");
        assert_eq!(
            (check.status, check.errors.matches("warning: expected a whole").count()),
            (0, 1)
        );
    }
    let workdir = with_settings("[items.card]\nmeasured = 5000").and("box/card.txt", "");
    assert!(workdir.lslvm("run box").errors.contains("is no script"));
}

#[test]
fn min_free_fails_only_a_script_that_starts_with_less() {
    let (workdir, free) = (with_settings(""), 65_536 - 63_590);
    for path in ["box", "box/big.lsl", "a.scene"] {
        assert_eq!(workdir.lslvm(&format!("check {path} --min-free {free}")).status, 0, "{path}");
        let failed = workdir.lslvm(&format!("check {path} --min-free {}", free + 1));
        assert_eq!((failed.status, failed.errors.matches("error: ").count()), (1, 1), "{path}");
        let cause =
            "big.lsl` starts with 1,946 bytes free under `mono`, and `--min-free` asks for 1,947";
        assert!(failed.errors.contains(cause), "{}", failed.errors);
    }
    assert_eq!(workdir.lslvm("check box/small.lsl --memory lso --min-free 16300").status, 1);
    assert_eq!(with_settings("measured = 58480").lslvm("check box --min-free 7000").status, 0);
    let too_large = with_settings("measured = 66000").lslvm("check box --min-free 0");
    assert!(too_large.status == 1 && too_large.errors.contains("464 bytes too large"));
}
