//! What the language server says unasked, and that nothing ends it.

use serde_json::{Value, json};

use super::each;
use super::server::{Server, position};
use crate::support::{on_entry, path, read};
use crate::workdir::Workdir;

#[test]
fn diagnostics_follow_the_typing_and_count_utf16_units() {
    let mut server = Server::on(Workdir::with(on_entry("llOwnerSay(\"é😀\" + name);")));
    let found = server.diagnostics("a.lsl");
    assert_eq!(
        found[0]["range"],
        json!({ "start": { "line": 0, "character": 45 }, "end": { "line": 0, "character": 49 } })
    );
    assert_eq!(each(&found, "severity"), json!([1]));
    server.replace("a.lsl", "name", "\"\"");
    assert_eq!(server.diagnostics("a.lsl"), json!([]));
    server.replace("a.lsl", "llOwnerSay", "integer spare; llOwnerSay");
    assert_eq!(each(&server.diagnostics("a.lsl"), "code"), json!(["unused-variable"]));
}

#[test]
fn includes_are_read_as_they_are_typed_and_with_the_projects_options() {
    let workdir = Workdir::with(format!("#include \"greet.lsl\"\n{}", on_entry("greet();")))
        .and("lib/greet.lsl", "greet() {\n    llOwnerSay(GREETING);\n}")
        .and("lslvm.toml", "include = [\"lib\"]\ndefine = ['GREETING=\"hi\"']");
    let mut server = Server::on(workdir);
    server.open("lib/greet.lsl");
    assert_eq!(
        [server.diagnostics("a.lsl"), server.diagnostics("lib/greet.lsl")],
        [json!([]), json!([])]
    );
    server.replace("lib/greet.lsl", "GREETING", "1");
    assert_eq!(server.diagnostics("lib/greet.lsl")[0]["range"]["start"]["line"], 1);
    server.replace("lib/greet.lsl", "greet() {\n    llOwnerSay(1);", "hail() {");
    assert!(server.diagnostics("a.lsl")[0]["message"].as_str().unwrap().contains("greet"));
    server.tell(
        "textDocument/didClose",
        json!({ "textDocument": { "uri": server.uri("lib/greet.lsl") } }),
    );
    assert_eq!(
        [server.diagnostics("a.lsl"), server.diagnostics("lib/greet.lsl")],
        [json!([]), json!([])]
    );
}

#[test]
fn sizes_are_those_of_check_and_stay_while_the_script_is_broken() {
    // By the LSO format, `f` takes a table entry of 4 bytes, a header of 7 and a RETURN.
    let script = format!("f() {{}}\n{}", on_entry("f();"));
    let workdir = Workdir::with(script).and("lslvm.toml", "memory = \"lso\"");
    let starts_with = workdir.lslvm("check a.lsl").out;
    let mut server = Server::on(workdir);
    let titles = |server: &mut Server| each(&each(&server.at("codeLens", ""), "command"), "title");
    let before = titles(&mut server);
    let whole = before[1].as_str().unwrap().strip_prefix("the script starts with ").unwrap();
    let (bytes, rest) = whole.split_once(' ').unwrap();
    assert!(
        starts_with.contains(&format!(" {bytes} "))
            && rest.starts_with("of 16,384 bytes under lso"),
        "{starts_with}{whole}"
    );
    assert_eq!(before[0], "12 bytes");
    server.replace("a.lsl", "f();", "f(");
    assert_eq!(titles(&mut server), before);
    let range = json!({ "range": { "start": position(""), "end": position("\n\n") } });
    assert_eq!(each(&server.ask_at("inlayHint", "a.lsl", "", range), "label"), before);
}

#[test]
fn a_script_that_does_not_fit_is_warned_of() {
    let script = on_entry(&"llOwnerSay(\"a line of some length\");".repeat(1000));
    let found = Server::on(Workdir::with(script).and("lslvm.toml", "memory = \"lso\""))
        .diagnostics("a.lsl");
    assert!(
        found[0]["message"].as_str().unwrap().starts_with("the script does not fit"),
        "{found}"
    );
}

#[test]
fn scenes_are_checked_and_completed() {
    let scene = "avatar ann\nobject box a.lsl\nann touches bx\n";
    let mut server = Server::on(Workdir::with(on_entry("")).and("a.scene", scene));
    server.open("a.scene");
    assert_eq!(
        server.diagnostics("a.scene")[0]["range"]["start"],
        json!({ "line": 2, "character": 12 })
    );
    let offered =
        each(&server.ask_at("completion", "a.scene", "touches b|x", Value::Null), "label");
    assert_eq!(offered, json!(["box"]));
    server.replace("a.scene", "bx", "box");
    assert_eq!(server.diagnostics("a.scene"), json!([]));
}

#[test]
fn no_message_ends_the_server() {
    let mut server = Server::on(Workdir::with(on_entry("x;")));
    server.pipe.send_rubbish();
    let elsewhere = json!({ "textDocument": { "uri": server.uri("a.lsl") }, "position": { "line": 9999, "character": 9999 } });
    assert_eq!(server.ask("textDocument/hover", elsewhere), Value::Null);
    assert_eq!(server.ask("textDocument/hover", json!(7))["code"], -32602);
    assert_eq!(server.ask("textDocument/fly", json!({}))["code"], -32601);
    server.replace("a.lsl", "x;", &"(".repeat(200_000));
    assert_eq!(server.diagnostics("a.lsl")[0]["severity"], 1);
    server.replace("a.lsl", "(((", &"// padding\n".repeat(500_000));
    assert_eq!(server.diagnostics("a.lsl")[0]["severity"], 1);
    server.ask("shutdown", Value::Null);
    server.tell("exit", Value::Null);
    assert!(server.pipe.child.wait().unwrap().success());
}

#[test]
fn every_request_is_answered_while_a_script_is_typed() {
    let text = read(&path("samples/keypad/keypad.lslp")) + "\n/* é */ #define";
    let mut server = Server::on(Workdir::with(""));
    let document = json!({ "uri": server.uri("a.lsl"), "version": 2 });
    for (end, _) in text.char_indices().step_by(7) {
        server.tell(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [{ "text": text[..end] }] }),
        );
        let asked = json!({ "textDocument": document, "position": position(&text[..end]), "context": { "includeDeclaration": true, "triggerKind": 1, "isRetrigger": false } });
        for what in
            ["hover", "signatureHelp", "definition", "references", "documentSymbol", "codeLens"]
        {
            let answer = server.ask(&format!("textDocument/{what}"), asked.clone());
            assert!(answer.get("code").is_none(), "{what} after {:?}: {answer}", &text[..end]);
        }
    }
}

#[test]
fn check_writes_a_line_for_each_diagnostic() {
    let workdir = Workdir::with("default { timer() {\n  integer spare; } }")
        .and("b,c.lsl", on_entry("name;"));
    let short = workdir.lslvm("check --format short a.lsl b,c.lsl");
    let lines = Vec::from_iter(short.out.lines());
    assert!(
        lines[0].starts_with("a.lsl:2:11: warning: ")
            && lines[1].starts_with("b,c.lsl:1:27: error: "),
        "{lines:?}"
    );
    assert_eq!((lines.len(), short.status), (2, 1));
    workdir
        .lslvm("check --format github b,c.lsl")
        .prints(1, "::error file=b%2Cc.lsl,line=1,col=27,endLine=1,endColumn=31::");
    let found = &workdir.lslvm("check --json a.lsl").json()[0]["diagnostics"][0];
    assert_eq!([&found["end_line"], &found["end_column"]], [2, 16]);
}

#[test]
fn a_header_is_checked_in_a_whole_script_even_before_it_is_saved() {
    let script =
        format!("integer g;\n#include \"b.lsl\"\n#include \"new.lsl\"\n{}", on_entry("f();"));
    let workdir =
        Workdir::with("f() { g = 1; }").and("b.lsl", "#include \"a.lsl\"").and("z.lsl", script);
    let mut server = Server::on(workdir);
    assert!(server.diagnostics("z.lsl")[0]["message"].to_string().contains("new.lsl"));
    server.open("z.lsl");
    let document =
        json!({ "uri": server.uri("new.lsl"), "languageId": "lsl", "version": 1, "text": "" });
    server.tell("textDocument/didOpen", json!({ "textDocument": document }));
    assert_eq!(
        ["a.lsl", "b.lsl", "z.lsl"].map(|name| server.diagnostics(name).to_string()),
        ["[]"; 3]
    );
}

#[test]
fn several_edits_in_one_change_apply_in_any_order() {
    let edit = |start, end, text| {
        let [start, end] =
            [start, end].map(|character: u32| json!({ "line": 0, "character": character }));
        json!({ "range": { "start": start, "end": end }, "text": text })
    };
    let mut server = Server::on(Workdir::with("key a; key b; key c;"));
    let edits = [edit(18, 19, "three"), edit(4, 5, "one"), edit(13, 14, "two"), edit(13, 13, "_")];
    server.tell("textDocument/didChange", json!({ "textDocument": { "uri": server.uri("a.lsl"), "version": 2 }, "contentChanges": edits }));
    assert_eq!(each(&server.at("documentSymbol", ""), "name"), json!(["one", "_two", "three"]));
}

#[cfg(unix)]
#[test]
fn includes_are_found_beside_a_link() {
    let script = format!("#include \"h.lsl\"\n{}", on_entry("f();"));
    let workdir = Workdir::with("").and("real/b.lsl", script).and("object/h.lsl", "f() {}");
    std::os::unix::fs::symlink("../real/b.lsl", workdir.path("object/b.lsl")).unwrap();
    let mut server = Server::on(workdir);
    server.open("object/b.lsl");
    assert_eq!(server.diagnostics("object/b.lsl"), json!([]));
}
