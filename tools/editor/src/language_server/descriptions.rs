//! What is said of a name: Linden Lab's words for a built-in one, and its own comment for a script's.

use std::collections::HashMap;
use std::sync::LazyLock;

use lslvm_compiler::Type;
use lslvm_compiler::builtins::{Builtin, Event, NamedConstant};
use lslvm_compiler::outline::Kind;
use lsp_types::{MarkupContent, MarkupKind};

use super::text::Text;

/// A declaration or a comment is cut after so many bytes.
const LONGEST_SHOWN: usize = 2000;

/// Each row has a name, its description, and `name: description` for each parameter.
static ROWS: LazyLock<HashMap<&str, Vec<&str>>> = LazyLock::new(|| {
    let rows = include_str!("../../data/descriptions.tsv").lines().map(|row| row.split('\t'));
    rows.filter_map(|mut fields| Some((fields.next()?, fields.collect()))).collect()
});

#[derive(Default)]
pub struct Description {
    /// As it would be declared.
    pub heading: String,
    /// Each as it stands in the heading, and what it means.
    pub parameters: Vec<(String, &'static str)>,
    /// A script's own, which is shown as code.
    comment: String,
    pub paragraphs: Vec<String>,
}

impl Description {
    pub fn of_built_in(name: &str) -> Option<Self> {
        let row = ROWS.get(name).map_or(&[][..], Vec::as_slice);
        let mut description = if let Some(function) = Builtin::named(name) {
            let mut description = Self::callable(function.result, name, function.parameters, row);
            description
                .paragraphs
                .extend(function.is_deprecated.then(|| "It is deprecated.".into()));
            description.paragraphs.extend(match (function.mono_delay, function.lso_delay) {
                (0.0, 0.0) => None,
                (mono, lso) if mono == lso => Some(format!("Forced delay: {mono:?} s.")),
                (mono, lso) => {
                    Some(format!("Forced delay: {mono:?} s under Mono, and {lso:?} s under LSO."))
                }
            });
            description
        } else if let Some(event) = Event::named(name) {
            Self::callable(None, name, event.parameters, row)
        } else {
            let value = NamedConstant::named(name)?.value();
            Self {
                heading: format!("{} {name} = {}", value.ty(), lslvm_world::written(&value)),
                ..Self::default()
            }
        };
        description.paragraphs.splice(..0, row.first().map(|&text| text.into()));
        Some(description)
    }

    pub fn of_symbol(text: &Text, index: usize) -> Self {
        let symbol = &text.outline().symbols[index];
        let cut = |whole: &str| whole[..whole.floor_char_boundary(LONGEST_SHOWN)].to_owned();
        let mark = match symbol.kind {
            Kind::Macro => "#",
            Kind::Label => "@",
            _ => "",
        };
        let parameters =
            text.outline().parameters_of(index).map(|it| (text.slice(it.heading).to_owned(), ""));
        let before = &text.as_str()[..symbol.heading.start as usize];
        let near = &before[before.ceil_char_boundary(before.len().saturating_sub(LONGEST_SHOWN))..];
        let above = near
            .rsplit('\n')
            .skip(1)
            .map(str::trim)
            .take_while(|line| line.starts_with("//") && symbol.kind != Kind::Parameter);
        let comment =
            Vec::from_iter(above).into_iter().rev().map(|line| format!("{line}\n")).collect();
        Self {
            heading: cut(&format!("{mark}{}", text.slice(symbol.heading))),
            parameters: parameters.collect(),
            comment,
            paragraphs: Vec::new(),
        }
    }

    pub fn markdown(&self) -> MarkupContent {
        let code = format!("{}{}", self.comment, self.heading);
        // No run of backticks in a script's text can end the block.
        let fence =
            "`".repeat(code.split(|letter| letter != '`').map(str::len).fold(2, usize::max) + 1);
        let mut value = format!("{fence}lsl\n{code}\n{fence}\n");
        let escaped = |text: &str| text.replace('<', "\\<").replace('*', "\\*");
        value.extend(self.paragraphs.iter().map(|paragraph| format!("\n{}\n", escaped(paragraph))));
        let described = self.parameters.iter().filter(|(_, meaning)| !meaning.is_empty());
        value.extend(
            described
                .map(|(parameter, meaning)| format!("\n- `{parameter}`: {}", escaped(meaning))),
        );
        MarkupContent { kind: MarkupKind::Markdown, value }
    }

    fn callable(result: Option<Type>, name: &str, types: &[Type], row: &[&'static str]) -> Self {
        let parameters = Vec::from_iter(types.iter().enumerate().map(|(index, ty)| {
            match row.get(index + 1).and_then(|field| field.split_once(':')) {
                Some((name, meaning)) => (format!("{ty} {name}"), meaning.trim()),
                None => (format!("{ty} value{index}"), ""),
            }
        }));
        let listed =
            Vec::from_iter(parameters.iter().map(|(parameter, _)| parameter.as_str())).join(", ");
        let result = result.map_or(String::new(), |ty| format!("{ty} "));
        Self { heading: format!("{result}{name}({listed})"), parameters, ..Self::default() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_described_function_and_event_has_all_its_parameters_named() {
        let functions = Builtin::all().map(|it| (it.name, it.parameters));
        for (name, parameters) in functions.chain(Event::all().map(|it| (it.name, it.parameters))) {
            assert!(
                ROWS.get(name).is_none_or(|row| row.len().max(1) == parameters.len() + 1),
                "{name}"
            );
        }
    }
}
