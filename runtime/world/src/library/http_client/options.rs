//! Reading the `HTTP_*` options of a request.

use super::problem::Problem;
use crate::library::prelude::*;
use crate::systems::web;

/// How much of a response's body a script gets, unless it asks for another length.
const USUAL_BODY_BYTES: usize = 2048;
const MOST_BODY_BYTES: i32 = 16_384;
/// The grid refused a user agent of 306 bytes. Its exact limit has not been measured.
const VALUE_BYTES: usize = 255;
/// This bounds the memory that a waiting request holds. Further types are ignored.
const MAX_ACCEPTED: usize = 32;

const METHODS: [&str; 6] = ["GET", "POST", "PUT", "DELETE", "PATCH", "HEAD"];
const RESERVED_HEADERS: [&str; 4] = ["host", "user-agent", "accept", "content-type"];

/// The options that have an effect here.
pub(super) struct Options<'a> {
    pub method: &'a str,
    pub body_bytes: usize,
    pub verbose_throttle: bool,
    pub extended_error: bool,
    pub user_agent: Option<&'a str>,
    /// The MIME types that the answer may have. With none, it may be any text.
    pub accepted: Vec<String>,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            method: "GET",
            body_bytes: USUAL_BODY_BYTES,
            verbose_throttle: true,
            extended_error: false,
            user_agent: None,
            accepted: Vec::new(),
        }
    }
}

impl<'a> Options<'a> {
    /// Stops at the first bad option, and keeps those before it.
    pub fn read(&mut self, mut list: &'a [ItemRef<'_>]) -> Result<(), Problem> {
        let mut position = 0;
        while let [code, rest @ ..] = list {
            position += 1;
            let code = i32::from_value(code).unwrap_or(-1);
            self.set(code, rest, position)?;
            let width = if code == HTTP_CUSTOM_HEADER { 2 } else { 1 };
            list = rest.get(width..).unwrap_or_default();
        }
        Ok(())
    }

    fn set(
        &mut self,
        code: i32,
        values: &'a [ItemRef<'_>],
        position: usize,
    ) -> Result<(), Problem> {
        let (text, number) = (item::<&str>(values, 0), item(values, 0));
        match code {
            HTTP_METHOD if METHODS.contains(&text) => self.method = text,
            HTTP_METHOD => return Err(Problem::method(text, position)),
            HTTP_BODY_MAXLENGTH if (1..=MOST_BODY_BYTES).contains(&number) => {
                self.body_bytes = number as usize;
            }
            HTTP_BODY_MAXLENGTH => {
                // The misspelling is the grid's.
                let rule =
                    format!("Maximum body length must be in the rage (0, {MOST_BODY_BYTES}]");
                let detail = format!("{rule} in position {position}");
                return Err(Problem::parameter("HTTP_BODY_MAXLENGTH value is invalid", detail));
            }
            HTTP_USER_AGENT if is_user_agent(text) => self.user_agent = Some(text),
            HTTP_USER_AGENT => {
                let complaint = format!("HTTP_USER_AGENT '{text}' is invalid");
                let detail = format!("Invalid user agent {text} in position {position}");
                return Err(Problem::parameter(complaint, detail));
            }
            HTTP_ACCEPT => {
                let accepted = accepted_type(text).map_err(|complaint| {
                    let detail = format!("Invalid accept type {text} in position {position}");
                    Problem::parameter(complaint, detail)
                })?;
                if self.accepted.len() < MAX_ACCEPTED {
                    self.accepted.push(accepted);
                }
            }
            HTTP_CUSTOM_HEADER if is_reserved(text) => {
                return Err(Problem::custom_header(position));
            }
            HTTP_VERBOSE_THROTTLE => self.verbose_throttle = number != 0,
            HTTP_EXTENDED_ERROR => self.extended_error = number != 0,
            HTTP_MIMETYPE | HTTP_VERIFY_CERT | HTTP_CUSTOM_HEADER | HTTP_PRAGMA_NO_CACHE => {}
            _ => {
                let complaint = format!("HTTP parameter key {position} is not recognized");
                let detail = format!("Parameter key in position {position} is not recognized.");
                return Err(Problem::parameter(complaint, detail));
            }
        }
        Ok(())
    }
}

fn is_reserved(header: &str) -> bool {
    let header = header.to_ascii_lowercase();
    RESERVED_HEADERS.contains(&header.as_str()) || header.starts_with("x-secondlife-")
}

fn is_user_agent(text: &str) -> bool {
    (1..=VALUE_BYTES).contains(&text.len()) && text.bytes().all(|byte| byte > b' ')
}

/// The one type that a value of `HTTP_ACCEPT` names, or else the complaint about it.
fn accepted_type(text: &str) -> Result<String, String> {
    let is_token = |part: &str| {
        let is_allowed =
            |byte: u8| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte);
        !part.is_empty() && part.bytes().all(is_allowed)
    };
    let name = web::bare_type(text);
    let has_two_parts =
        name.split_once('/').is_some_and(|(kind, subtype)| is_token(kind) && is_token(subtype));
    if !has_two_parts || text.len() > VALUE_BYTES || text.contains(',') {
        Err(format!("HTTP_ACCEPT: value '{text}' is invalid."))
    } else if web::is_text(&name) {
        Ok(name)
    } else {
        Err(format!("HTTP_ACCEPT: Unsupported mime type '{text}'"))
    }
}
