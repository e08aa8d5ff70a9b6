//! `--watch`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use super::*;

/// Runs a command that watches, and makes one change after each round. It gives each round's output.
fn rounds(workdir: &Workdir, line: &str, changes: &[(&str, &str)]) -> Vec<String> {
    let (reader, writer) = std::io::pipe().unwrap();
    let mut command = workdir.command(line);
    command.stdin(Stdio::null()).stdout(writer.try_clone().unwrap()).stderr(writer);
    let mut child = command.spawn().unwrap();
    let (sender, lines) = mpsc::channel();
    thread::spawn(move || {
        BufReader::new(reader).lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
    });
    let round = || {
        // The limit only keeps a broken watch from hanging the tests.
        let lines = std::iter::from_fn(|| lines.recv_timeout(Duration::from_secs(60)).ok());
        String::from_iter(lines.take_while(|line| !line.contains("waiting for a change")))
    };
    let mut outputs = vec![round()];
    for (name, text) in changes {
        fs::write(workdir.path(name), text).unwrap();
        outputs.push(round());
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    outputs
}

#[test]
fn test_goes_again_for_an_include_a_new_scene_and_the_projects_options() {
    let workdir =
        Workdir::with(format!("#include \"n.lslh\"\n{}", saying("N"))).and("n.lslh", "#define N 1");
    let workdir = workdir.and("a.scene", "object o a.lsl\nexpect owner_say \"1\"\nsave o o.lslo");
    let changes = [("n.lslh", "#define N 22"), ("b.scene", ""), ("lslvm.toml", "sed = 1")];
    let outputs = rounds(&workdir, "test --watch --junit r.xml", &changes);
    for (output, words) in
        outputs.iter().zip(["1 passed; 0", "0 passed; 1", "1 passed; 1", "`seed`"])
    {
        assert!(output.contains(words), "{words}: {outputs:#?}");
    }
}

#[test]
fn check_goes_again_once_a_missing_file_is_there() {
    let workdir = Workdir::with(format!("#include \"n.lslh\"\n{}", saying("N")));
    let outputs = rounds(&workdir, "check a.lsl --watch", &[("n.lslh", "#define N 1")]);
    assert!(
        outputs[0].contains("cannot include") && outputs[1].contains("a.lsl: ok"),
        "{outputs:#?}"
    );
}
