//! The text that is compiled, and where each part of it has come from.

use crate::{Position, Source, Span};

/// A stretch of one of a script's files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Origin {
    /// 0 for the script's own, and then those that it includes.
    pub file: u32,
    pub span: Span,
}

/// What the preprocessor has made.
pub(crate) struct Expansion {
    pub text: String,
    /// For each token: where it starts in the text, and what it stands for.
    pub origins: Vec<(u32, Origin)>,
}

#[derive(Clone, Copy)]
pub(crate) struct Unit<'a> {
    pub script: &'a Source,
    pub included: &'a [Source],
    pub expansion: Option<&'a Expansion>,
}

impl<'a> Unit<'a> {
    pub fn text(self) -> &'a str {
        self.expansion.map_or(self.script.text(), |expansion| &expansion.text)
    }

    pub fn file_names(self) -> Vec<String> {
        [self.script].into_iter().chain(self.included).map(|file| file.name().into()).collect()
    }

    /// What a macro has made stands for the macro's name, where the script uses it.
    pub fn origin(self, span: Span) -> Origin {
        let Some(Expansion { origins, .. }) = self.expansion else {
            return Origin { file: 0, span };
        };
        let at = |offset| {
            let index = origins.partition_point(|&(start, _)| start <= offset).saturating_sub(1);
            origins.get(index).map_or(Origin::default(), |&(_, origin)| origin)
        };
        let (first, last) = (at(span.start), at(span.end.saturating_sub(1).max(span.start)));
        let reaches_on = last.file == first.file && last.span.end > first.span.end;
        if reaches_on { Origin { span: first.span.to(last.span), ..first } } else { first }
    }

    pub fn position(self, span: Span) -> Position {
        let Origin { file, span } = self.origin(span);
        Position { file, ..self.script.or_included(self.included, file).position(span) }
    }
}
