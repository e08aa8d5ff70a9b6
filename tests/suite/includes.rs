//! Where included files may come from, and that every report names the file that was written.

use lslvm::{Backend, Budget, Engine, Reply, Status, Value};

use crate::support::{on_entry, read};
use crate::transcript::{Transcript, with_slashes};
use crate::workdir::{BACKENDS, Workdir};

const LIBRARY: &str = "#pragma once
list kept;
integer share(integer n) {
    kept += llGetSubString(\"a long enough string\", 0, n + 15);
    return 12 / n;
}";

fn project(body: &str) -> Workdir {
    let script =
        format!("#include \"lib/Sums.lsl\"\n#include \"LIB\\sums.lsl\"\n{}", on_entry(body));
    Workdir::with("").and("box/main.lsl", script).and("box/lib/Sums.lsl", LIBRARY)
}

#[test]
fn a_fault_names_each_calls_own_file() {
    for backend in BACKENDS {
        let run = project("share(0);").lslvm(&format!("run box --backend {backend}"));
        run.says(1, "Sums.lsl:5:");
        run.says(1, "return 12 / n;");
        run.says(1, "state_entry, line 3 of box/main.lsl");
    }
}

#[test]
fn the_whole_report_of_a_fault_and_of_a_missing_file() {
    let workdir = project("share(0);").and("lost.lsl", "#include \"gone.lslh\"");
    insta::assert_snapshot!(
        "reports",
        Transcript::of_lines(&workdir, &["run box --backend interp", "check lost.lsl"])
    );
}

#[test]
fn a_diagnostic_names_the_included_file() {
    let workdir = project("share(1);").and("box/lib/Sums.lsl", LIBRARY.replace("12", "twelve"));
    let error = &workdir.lslvm("check box --json").json()[0]["diagnostics"][0];
    assert_eq!(
        (&error["file"], &error["line"], &error["column"]),
        (&"box/lib/Sums.lsl".into(), &5.into(), &12.into())
    );
}

#[test]
fn coverage_and_memory_name_the_included_file() {
    let workdir = project("share(1); share(2);").and("a.scene", "object box box");
    workdir.lslvm("test --coverage out.info").prints(0, "1 passed");
    assert!(
        with_slashes(&read(&workdir.path("out.info")))
            .contains("SF:box/lib/Sums.lsl\nDA:3,2\nDA:4,2\nDA:5,2\n")
    );
    let line = &workdir.lslvm("memory box --json").json()[0]["heap_by_line"][0];
    assert_eq!((&line["file"], &line["line"]), (&"box/lib/Sums.lsl".into(), &4.into()));
}

#[test]
fn what_is_included_is_no_script_and_its_folder_no_prim() {
    let workdir = project(
        "llOwnerSay((string)[llGetNumberOfPrims(), llGetInventoryNumber(INVENTORY_ALL), share(4)]);",
    );
    workdir.lslvm("run box").prints(0, ": 113\n");
}

#[test]
fn the_dumped_source_runs_alone() {
    let workdir = project(
        "list l; l[1] = share(3); switch ((integer)l[1]) { case 4: llOwnerSay(\"four\"); }",
    );
    let plain = workdir.lslvm("dump source box/main.lsl").out;
    let run = Workdir::with(format!("//fspreprocessor off\n{plain}")).lslvm("run a.lsl");
    run.prints(0, "four");
}

#[test]
fn includes_stay_in_the_folders_that_are_given() {
    let workdir = Workdir::with("#define SECRET \"kept\"");
    let outside = workdir.path("a.lsl").display().to_string();
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut names = vec!["../a.lsl", "sub/../../a.lsl", "..\\a.lsl", &outside];
    let mut workdir = workdir.and("box/sub/x.txt", "");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&outside, workdir.path("box/link.lsl")).unwrap();
        names.push("link.lsl");
    }
    for name in names {
        workdir = workdir.and(
            "box/main.lsl",
            format!("#include \"{name}\"\n{}", on_entry("llOwnerSay(SECRET);")),
        );
        workdir.lslvm("run box/main.lsl").says(1, "no such file under the script's folder");
        workdir.lslvm("run box/main.lsl -I .").prints(0, "kept");
    }
}

#[test]
fn the_library_reads_only_through_its_resolver() {
    let (engine, text) =
        (Engine::new(), format!("#include \"Cargo.toml\"\n{}", on_entry("share(0);")));
    assert!(engine.compile("a.lsl", &text).unwrap_err().to_string().contains("has no resolver"));

    let script = engine.compile_with_resolver("a.lsl", &text, |name, from| {
        Ok((format!("{name} from {from}"), LIBRARY.into()))
    });
    let mut instance = script.unwrap().instantiate(Backend::default(), Budget::MONO).unwrap();
    let Status::Faulted(fault) = instance.run(&mut |_: &str, _: &[Value]| Reply::Nothing, 1000)
    else {
        panic!("it must divide by zero")
    };
    let places: Vec<_> = fault.stack.iter().map(|call| (call.file.as_str(), call.line)).collect();
    assert_eq!(places, [("Cargo.toml from a.lsl", Some(5)), ("a.lsl", Some(2))]);
}
