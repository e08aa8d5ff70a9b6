//! Why a request is not sent, in the two forms in which a script can learn of it.

pub(super) struct Problem {
    /// What is said on the debug channel.
    pub complaint: String,
    pub status: i32,
    title: &'static str,
    detail: String,
}

impl Problem {
    pub fn parameter(complaint: impl Into<String>, detail: String) -> Self {
        Self {
            complaint: complaint.into(),
            status: 472,
            title: "llHTTPRequest parameter error.",
            detail,
        }
    }

    pub fn custom_header(position: usize) -> Self {
        let detail = format!("Invalid custom header in position {position}");
        Self {
            status: 473,
            ..Self::parameter("HTTP_CUSTOM_HEADER value is an invalid header", detail)
        }
    }

    pub fn method(method: &str, position: usize) -> Self {
        let complaint = format!("HTTP method {method} is unsupported");
        let detail = format!("{complaint} at position {position}.");
        Self { complaint, status: 405, title: "Unrecognized HTTP Method.", detail }
    }

    pub fn url() -> Self {
        Self::plain(
            471,
            "llHTTPRequest URL is invalid.",
            "URL passed to llHTTPRequest is not valid",
        )
    }

    /// No probe has measured this status or its title.
    pub fn throttled() -> Self {
        Self::plain(420, "llHTTPRequest throttled.", "Too many HTTP requests too fast.")
    }

    fn plain(status: i32, title: &'static str, text: &str) -> Self {
        Self { complaint: text.into(), status, title, detail: text.into() }
    }

    /// The body of an extended error: RFC 7807's object, laid out as the grid lays it out.
    pub fn to_json(&self) -> String {
        let Self { status, title, .. } = self;
        let detail = escaped(&self.detail);
        format!(
            "{{\n   \"detail\" : \"{detail}\",\n   \"status\" : {status},\n   \"title\" : \"{title}\",\n   \
             \"type\" : \"http://wiki.secondlife.com/wiki/llHTTPRequest\"\n}}\n"
        )
    }
}

/// Text as it stands between the quotes of a JSON string.
fn escaped(text: &str) -> String {
    let mut json = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '"' | '\\' => json.extend(['\\', character]),
            ..' ' => json += &format!("\\u{:04X}", u32::from(character)),
            _ => json.push(character),
        }
    }
    json
}
