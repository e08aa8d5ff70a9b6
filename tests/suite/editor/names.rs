//! What the language server knows of names.

use lslvm_compiler::Source;
use lslvm_compiler::outline::{Kind, Outline};
use serde_json::{Value, json};

use super::each;
use super::server::Server;
use crate::support::{on_entry, path, read, scripts_in};
use crate::workdir::Workdir;

/// `half` does not parse.
const SCRIPT: &str = "#include \"shared.lsl\"
integer count;
// Says it twice.
twice(string text, integer channel) {
    integer count = count + LIMIT;
    { string text = \"count\"; llSay(channel, text); }
    llSay(count, text); // count
}
half(vector where) {
    float height = where.z;
    llSetText(\"a, b\", <1, 1, 1>, hei
}
default { state_entry() { twice(\"\", count); shared(); state other; } }
state other { timer() {} }";

const SHARED: &str = "#define LIMIT (count + 1)\nshared() {}";

fn server() -> Server {
    let other = format!("#include \"shared.lsl\"\n{}", on_entry("shared();"));
    Server::on(
        Workdir::with(SCRIPT)
            .and("shared.lsl", SHARED)
            .and("b.lsl", other)
            .and("c.lsl", on_entry("shared();")),
    )
}

fn places(server: &Server, locations: &Value) -> Vec<String> {
    let written = locations.as_array().unwrap().iter().map(|location| {
        let start = &location["range"]["start"];
        format!(
            "{}:{}:{}",
            server.name_of(location["uri"].as_str().unwrap()),
            start["line"],
            start["character"]
        )
    });
    written.collect()
}

#[test]
fn completion_offers_what_is_in_scope_even_in_a_broken_function() {
    let mut server = server();
    let offered = each(&server.at("completion", ", hei|"), "label");
    let is_offered = |name| offered.as_array().unwrap().contains(&json!(name));
    assert!(
        ["height", "where", "count", "twice", "shared", "LIMIT", "llSay", "PI"].map(is_offered)
            == [true; 8]
    );
    assert!(["text", "channel", "other", "timer"].map(is_offered) == [false; 4]);
    assert_eq!(each(&server.at("completion", "where.|z"), "label"), json!(["x", "y", "z", "s"]));
    assert_eq!(
        each(&server.at("completion", "state |other;"), "label"),
        json!(["other", "default"])
    );
    assert_eq!(
        [server.at("completion", "\"a, |b"), server.at("completion", "// cou|nt")],
        [json!([]), json!([])]
    );
    let handlers = each(&server.at("completion", "{ |timer"), "insertText");
    assert!(handlers.to_string().contains("touch_start(integer "), "{handlers}");
}

#[test]
fn signatures_and_hovers_have_names_delays_and_comments() {
    let mut server = server();
    let help = server.at("signatureHelp", ", hei|");
    assert_eq!(help["activeParameter"], 2);
    assert!(help["signatures"][0]["label"].as_str().unwrap().starts_with("llSetText(string "));
    assert_eq!(
        server.at("signatureHelp", "twice(|\"\"")["signatures"][0]["label"],
        "twice(string text, integer channel)"
    );
    assert!(server.at("hover", "{ tw|ice")["contents"].to_string().contains("// Says it twice."));
    server.replace("a.lsl", "timer() {}", "timer() { llSetPos(ZERO_VECTOR); }");
    assert!(
        server.at("hover", "llSet|Pos")["contents"].to_string().contains("Forced delay: 0.2 s.")
    );
}

#[test]
fn definitions_and_references_follow_scopes_and_includes() {
    let mut server = server();
    let definitions = json!(
        ["LIM|IT", "= cou|nt", "llSay(cou|nt", "channel, te|xt", "state ot|her;"]
            .map(|it| server.at("definition", it))
    );
    assert_eq!(
        places(&server, &definitions),
        ["shared.lsl:0:8", "a.lsl:1:8", "a.lsl:4:12", "a.lsl:5:13", "a.lsl:13:6"]
    );
    let mut references = |around| {
        let found = server.ask_at(
            "references",
            "a.lsl",
            around,
            json!({ "context": { "includeDeclaration": true } }),
        );
        places(&server, &found)
    };
    assert_eq!(
        references("integer cou|nt;"),
        ["a.lsl:1:8", "a.lsl:4:20", "a.lsl:12:36", "shared.lsl:0:15"]
    );
    assert_eq!(references("sha|red();"), ["a.lsl:12:44", "b.lsl:1:26", "shared.lsl:1:0"]);
}

#[test]
fn a_rename_reaches_every_includer_and_refuses_to_change_the_meaning() {
    let mut server = server();
    let mut rename =
        |around, name| server.ask_at("rename", "a.lsl", around, json!({ "newName": name }));
    assert_eq!(rename("sha|red();", "common")["changes"].as_object().unwrap().len(), 3);
    for (around, name, cause) in [
        ("string te|xt,", "channel", "in use already"),
        ("integer cou|nt;", "text", "in use already"),
        ("integer cou|nt;", "PI", "LSL has taken"),
        ("integer cou|nt;", "state", "LSL has taken"),
        ("integer cou|nt;", "a b", "no name"),
        ("llS|ay", "speak", "not a name that the script has chosen"),
        ("ti|mer", "tick", "not a name that the script has chosen"),
    ] {
        let refusal = rename(around, name);
        assert!(
            refusal["message"].as_str().is_some_and(|it| it.contains(cause)),
            "{name}: {refusal}"
        );
    }
}

#[test]
fn symbols_are_listed_with_handlers_under_their_states() {
    let listed = server().at("documentSymbol", "");
    assert_eq!(each(&listed, "name"), json!(["count", "twice", "half", "default", "other"]));
    assert_eq!(each(&listed[4]["children"], "name"), json!(["timer"]));
}

/// If the outline took any name for another than the checker does, the code would differ.
#[test]
fn giving_each_local_a_name_of_its_own_changes_no_code() {
    let code = |text: &str| {
        let module = lslvm_compiler::compile(&Source::new(text)).module?;
        Some(Vec::from_iter(
            module.functions.iter().map(|function| format!("{:?}", function.blocks)),
        ))
    };
    for script in
        ["tests/cases/programs", "tests/cases/pitfalls", "samples"].into_iter().flat_map(scripts_in)
    {
        let mut text = read(&script);
        let (before, outline) = (code(&text), Outline::of(&text));
        for mention in outline.mentions.iter().rev() {
            if let Some(symbol) = mention
                .local
                .filter(|&it| matches!(outline.symbols[it].kind, Kind::Local | Kind::Parameter))
            {
                text.replace_range(mention.span.range(), &format!("local_{symbol}"));
            }
        }
        assert!(before.is_none() || code(&text) == before, "{script:?}:\n{text}");
    }
}

/// Gives how many edits each file gets, or the refusal.
fn rename(workdir: Workdir, around: &str, name: &str) -> String {
    let mut server = Server::on(workdir);
    let answer = server.ask_at("rename", "a.lsl", around, json!({ "newName": name }));
    let Some(changes) = answer["changes"].as_object() else { return answer["message"].to_string() };
    let mut counts = Vec::from_iter(changes.iter().map(|(uri, edits)| {
        format!("{} {}", server.name_of(uri), edits.as_array().unwrap().len())
    }));
    counts.sort();
    counts.join(", ")
}

#[test]
fn a_rename_minds_the_preprocessor() {
    let header = "#define SHOW llOwnerSay((string)n)\n/* x */ #define GET(v, c) v.c\n";
    let branches = "\n#ifdef A\ninteger x = 1;\n#else\ninteger x = 2;\n#endif\nx;";
    let including = |body| {
        format!(
            "integer n;\n#include \"none.lsl\"\n#ifdef A\n#include <h.lsl>\n#endif\n{}",
            on_entry(body)
        )
    };
    let saved = read(&path("tests/cases/firestorm/saved.lsl"));
    for (script, around, name, wanted) in [
        (including("integer k; SHOW;"), "|k;", "n", "a macro has `n`"),
        (including("integer k;"), "|k;", "GET", "a macro has `GET`"),
        (including("integer n; SHOW;"), "{ integer |n", "m", "a macro has `n`"),
        (including("integer n; SHOW;"), "integer |n", "m", "a macro has `n`"),
        (including("SHOW;"), "integer |n", "m", "a.lsl 1, h.lsl 1"),
        (including(branches), "|x;", "y", "a.lsl 3"),
        (header.into(), "v.|c", "part", "a.lsl 2"),
        (saved, "//lsl2\n\n\ninteger |total", "sum", "saved by Firestorm"),
    ] {
        let found = rename(Workdir::with(&script).and("h.lsl", header), around, name);
        assert!(found.contains(wanted), "{script}: {found}");
    }
}
