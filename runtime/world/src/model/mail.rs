//! An e-mail on its way to a prim, or waiting there.

use serde::{Deserialize, Serialize};

use super::border::portable;
use super::time::WorldTime;
use super::values::cut;

/// The most bytes in a subject and a body together.
const MAIL_BYTES: usize = 4096;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mail {
    pub from: String,
    pub subject: String,
    pub body: String,
    pub(crate) sent: WorldTime,
}

portable!(Mail { from, subject, body } dates { sent });

impl Mail {
    pub fn new(from: &str, subject: &str, body: &str, sent: WorldTime) -> Self {
        let subject = cut(subject, MAIL_BYTES);
        let body = cut(body, MAIL_BYTES - subject.len());
        Self { from: from.into(), subject: subject.into(), body: body.into(), sent }
    }
}
