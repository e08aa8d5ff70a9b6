//! Times the language server, from a key to its diagnostics. Run it with
//! `cargo bench --bench editor [-- SCRIPT...]`.

use std::io::{BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use lslvm_editor::framing;
use serde_json::{Value, json};

const EDITS: usize = 51;

fn main() {
    let named = env::args().skip(1).filter(|it| !it.starts_with('-'));
    let generated = [1500, 15_000].map(|lines| {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("edited_{lines}.lsl"));
        fs::write(&path, script(lines)).unwrap();
        path
    });
    println!("| Script | Lines | Median | Worst | Median ÷ `lslvm check` |\n|---|---|---|---|---|");
    for path in generated.into_iter().chain(named.map(|name| fs::canonicalize(name).unwrap())) {
        let text = fs::read_to_string(&path).unwrap();
        let edits = edits(&path, &text);
        let mut check = Command::new(env!("CARGO_BIN_EXE_lslvm"));
        check.arg("check").arg(&path);
        let checks = sorted_times(|| _ = check.output().unwrap());
        let (median, worst) = (edits[EDITS / 2], edits[EDITS - 1]);
        let (name, ratio) =
            (path.file_name().unwrap().display(), median.div_duration_f64(checks[EDITS / 2]));
        println!("| {name} | {} | {median:.1?} | {worst:.1?} | {ratio:.2} |", text.lines().count());
    }
}

/// Functions of ten lines, each of which calls the one before.
fn script(lines: usize) -> String {
    let functions = (1..lines / 10).map(|number| {
        format!(
            "string step{number}(string text, integer count) {{
    list words = llParseString2List(text, [\"|\", \"=\"], []);
    integer index = llListFindList(words, [\"setting{number}\"]);
    if (index < 0) return step{}(text, count + 1);
    while (count-- > 0) {{
        words = llListReplaceList(words, [llToLower(llList2String(words, count))], index, index);
        llMessageLinked(LINK_SET, SAVE + count, llDumpList2String(words, \"|\"), NULL_KEY);
    }}
    return llGetSubString(text, index, -1);
}}\n",
            number - 1
        )
    });
    let (functions, last) = (String::from_iter(functions), lines / 10 - 1);
    format!(
        "#define SAVE 2000
string step0(string text, integer count) {{
    return text + (string)count;
}}
{functions}default {{
    touch_start(integer count) {{
        llOwnerSay(step{last}(llDetectedName(0), count));
    }}
}}
"
    )
}

/// Each types a space at the end, which leaves a script that has to be compiled in full.
fn edits(path: &Path, text: &str) -> Vec<Duration> {
    let mut server = Command::new(env!("CARGO_BIN_EXE_lslvm"));
    let mut server =
        server.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) =
        (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
    let mut exchange = move |method: &str, parameters: Value| {
        let body = json!({ "jsonrpc": "2.0", "method": method, "params": parameters }).to_string();
        input
            .write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())
            .unwrap();
        let answer = framing::read(&mut output).unwrap().unwrap();
        assert!(
            answer["params"]["diagnostics"]
                .as_array()
                .unwrap()
                .iter()
                .all(|it| it["severity"] != 1),
            "{answer}"
        );
    };
    let document = json!({ "uri": format!("file://{}", path.display()), "languageId": "lsl", "version": 1, "text": text });
    exchange("textDocument/didOpen", json!({ "textDocument": document }));
    let end = json!({ "line": u32::MAX, "character": 0 });
    let change = json!({ "textDocument": { "uri": document["uri"], "version": 2 }, "contentChanges": [{ "range": { "start": end, "end": end }, "text": " " }] });
    let times = sorted_times(move || exchange("textDocument/didChange", change.clone()));
    server.wait().unwrap();
    times
}

fn sorted_times(mut work: impl FnMut()) -> Vec<Duration> {
    let mut times = Vec::from_iter((0..EDITS).map(|_| {
        let start = Instant::now();
        work();
        start.elapsed()
    }));
    times.sort();
    times
}
