//! The results as JUnit XML, which CI servers read.

use std::io::{self, Write};

use lslvm_scene::wording::Printable;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::Finished;
use crate::failure::{SCRIPT_FAILED, UNUSABLE};

/// What the report starts with.
pub const OPENING: &str = "<?xml";

type Xml<'a> = Writer<&'a mut dyn Write>;

pub fn write(out: &mut dyn Write, results: &[Finished<'_>]) -> io::Result<()> {
    let count = |status| {
        results.iter().flat_map(|it| &it.failure).filter(|it| it.status() == status).count()
    };
    let seconds: f64 = results.iter().map(|finished| finished.real_time.as_secs_f64()).sum();
    let [tests, failures, errors] =
        [results.len(), count(SCRIPT_FAILED), count(UNUSABLE)].map(|it| it.to_string());
    let time = format!("{seconds:.3}");
    let totals = [
        ("name", "lslvm"),
        ("tests", &tests),
        ("failures", &failures),
        ("errors", &errors),
        ("time", &time),
    ];

    let mut xml = Writer::new_with_indent(out, ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites").with_attributes(totals).write_inner_content(|xml| {
        let suite = xml.create_element("testsuite").with_attributes(totals);
        suite.write_inner_content(|xml| results.iter().try_for_each(|it| case(xml, it))).map(drop)
    })?;
    writeln!(xml.into_inner())
}

/// A scene that could not be played at all is an error, and not a failure.
fn case(xml: &mut Xml<'_>, finished: &Finished<'_>) -> io::Result<()> {
    let (name, time) =
        (legal(&finished.case.name), format!("{:.3}", finished.real_time.as_secs_f64()));
    let attributes =
        [("name", name.as_str()), ("classname", finished.case.backend.as_str()), ("time", &time)];
    let case = xml.create_element("testcase").with_attributes(attributes);
    let (Some(failure), Some(text)) = (&finished.failure, finished.plain_failure()) else {
        return case.write_empty().map(drop);
    };
    let (tag, text) =
        (if failure.status() == SCRIPT_FAILED { "failure" } else { "error" }, legal(&text));
    let message = text.lines().next().unwrap_or_default().trim_start_matches("error: ");
    let write_failure = |xml: &mut Xml<'_>| {
        let failure = xml.create_element(tag).with_attribute(("message", message));
        failure.write_text_content(BytesText::new(&text)).map(drop)
    };
    case.write_inner_content(write_failure).map(drop)
}

/// XML cannot hold these characters, even escaped.
fn legal(text: &str) -> String {
    Printable(text).to_string().replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}")
}
