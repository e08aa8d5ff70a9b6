//! The lines that are about happenings: which they pick, and what they do with them.

use lslvm_compiler::Value;
use lslvm_world::{HappeningKind, Pattern};

use super::Parser;
use super::structure::variable_name;
use crate::fields;
use crate::language::PATIENCE;
use crate::language::cursor::Parsed;
use crate::language::filter::{FieldTest, FieldValue, Filter};
use crate::language::step::{Literal, Statement};
use crate::language::variables::LABELS;

impl Parser<'_> {
    /// What follows `expect`, or with `wanted` false `expect no`. Its parts come in any order.
    pub(super) fn watch(&mut self, wanted: bool) -> Parsed<Statement> {
        let (mut filter, mut time, mut capture) = (self.filter()?, None, None);
        loop {
            if time.is_none() && self.cursor.take(if wanted { "within" } else { "for" }) {
                time = Some(self.cursor.duration()?);
            } else if wanted && capture.is_none() && self.cursor.take("as") {
                capture = Some(variable_name(&mut self.cursor)?);
            } else if !self.narrow(&mut filter)? {
                return Ok(Statement::Watch {
                    filter,
                    wanted,
                    time: time.unwrap_or(PATIENCE),
                    capture,
                });
            }
        }
    }

    pub(super) fn never(&mut self) -> Parsed<Statement> {
        let filter = self.filter()?;
        match self.cursor.peek().filter(|word| ["within", "for"].contains(&&*word.text)) {
            Some(word) => Err(word.mistake(
                "`expect never` holds for the whole scene, and takes no duration",
                Some("for a while, write `expect no ... for DURATION`".into()),
            )),
            None => Ok(Statement::Never(filter)),
        }
    }

    pub(super) fn whenever(&mut self) -> Parsed<Statement> {
        let (filter, capture) = (self.filter()?, self.after("as", variable_name)?);
        self.cursor.require("do")?;
        self.cursor.clone().word("an action")?;
        let action = self.cursor.take_rest();
        Ok(Statement::Whenever { filter, capture, action: self.cursor.source(action).into() })
    }

    pub(super) fn transcript(&mut self) -> Parsed<Statement> {
        let (path, mut kinds) = (self.path("the path of a transcript")?, Vec::new());
        if self.cursor.take("of") {
            let rest = self.cursor.clone().take_rest();
            let mut start = rest.start;
            for name in self.cursor.source(rest.clone()).split(',') {
                let mut parser =
                    Parser { cursor: self.cursor.part(start..start + name.len()), ..*self };
                let kind = parser.kind();
                self.cursor.tried.append(&mut parser.cursor.tried);
                kinds.push(kind?);
                parser.cursor.end()?;
                start += name.len() + 1;
            }
            self.cursor.take_rest();
        }
        Ok(Statement::Transcript { path, kinds })
    }

    pub(super) fn filter(&mut self) -> Parsed<Filter> {
        let mut filter = Filter::new(self.kind()?, Pattern(self.cursor.text()?));
        while self.narrow(&mut filter)? {}
        Ok(filter)
    }

    fn kind(&mut self) -> Parsed<&'static str> {
        let kinds = HappeningKind::NAMES.iter().map(|&name| (name, name));
        self.cursor
            .choose_named("a kind of happening", kinds)
            .ok_or_else(|| self.cursor.unexpected())
    }

    /// Reads one more condition, and gives whether there was one.
    fn narrow(&mut self, filter: &mut Filter) -> Parsed<bool> {
        if self.cursor.take("from") {
            filter.from = Some(match self.try_script() {
                Some(script) => (script.object, Some(script.name)),
                None => (self.object()?, None),
            });
        } else if HappeningKind::is_addressed(filter.kind) && self.cursor.take("to") {
            filter.to = Some(match self.cursor.optional_text()? {
                Some(address) => address,
                None => self.try_object().map_or_else(|| self.avatar(), Ok)?,
            });
        } else if HappeningKind::is_numbered(filter.kind) && self.cursor.take("on") {
            filter.number = Some(self.cursor.integer("a number")?);
        } else if let Some(wanted) = self.cursor.choose([("with", true), ("without", false)]) {
            let names = fields::names(filter.kind).map(|name| (name, name));
            let name = self.cursor.choose_named("a field", names);
            let name = name.ok_or_else(|| self.cursor.unexpected())?;
            let value = field_value(self.value()?, LABELS.contains(&name));
            filter.fields.push(FieldTest { name, wanted, value });
        } else {
            return Ok(false);
        }
        Ok(true)
    }
}

/// `is_label` says that the field holds an avatar's or an object's name, and not its key.
fn field_value(literal: Literal, is_label: bool) -> FieldValue {
    let list = |items: Vec<Literal>| {
        FieldValue::List(items.into_iter().map(|item| field_value(item, is_label)).collect())
    };
    match literal {
        Literal::KeyOf(name) if is_label => FieldValue::Text(Pattern(name)),
        Literal::KeyOf(name) => FieldValue::KeyOf(name),
        Literal::Piece(value, _) => field_value(Literal::Value(value), is_label),
        Literal::List(items) => list(items),
        Literal::Value(Value::List(items)) => list(items.into_iter().map(Literal::Value).collect()),
        Literal::Value(Value::Integer(number)) => FieldValue::Number(f64::from(number).to_bits()),
        Literal::Value(Value::Float(number)) => {
            // Going by its digits keeps 0.1 from growing a tail.
            FieldValue::Number(number.to_string().parse::<f64>().unwrap_or_default().to_bits())
        }
        Literal::Value(other) => FieldValue::Text(Pattern(lslvm_vm::cast_to_string(&other))),
    }
}
