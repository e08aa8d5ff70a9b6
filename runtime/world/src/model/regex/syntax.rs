//! What a pattern means.
//!
//! `.` and classes match whole characters, but `\d`, `\s`, `\w`, `\b` and `(?i)` know only ASCII.
//! `regex-syntax` parses that, and has no mode that translates it: it is all Unicode or all bytes.

use regex_syntax::ast::{
    self, AssertionKind, Ast, ClassAsciiKind, ClassPerlKind, ClassSet, ClassSetItem, Flag,
    RepetitionKind, RepetitionRange,
};
use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, Dot, Hir, Look, Repetition};

/// The size of the largest pattern, with its repetitions written out. It bounds the time and the
/// memory that one search can take.
const LARGEST: usize = 8192;

/// The size of a character, a class, an assertion or a loop. Each range of a class adds one.
const PART: usize = 4;

/// Gives `None` for a pattern that is empty, malformed or too large.
pub(super) fn read(pattern: &str) -> Option<Hir> {
    if pattern.is_empty() {
        return None;
    }
    Translator::default().translate(&ast::parse::Parser::new().parse(pattern).ok()?)
}

#[derive(Default)]
struct Translator {
    flags: Flags,
    /// The size of what has been translated.
    size: usize,
}

#[derive(Clone, Copy, Default)]
struct Flags {
    ignores_case: bool,
    is_multi_line: bool,
    dot_matches_all: bool,
    has_crlf: bool,
}

impl Translator {
    /// The parser limits nesting, and so this recursion.
    fn translate(&mut self, tree: &Ast) -> Option<Hir> {
        let part = match tree {
            Ast::Concat(concat) => return self.translate_all(&concat.asts).map(Hir::concat),
            Ast::Alternation(choice) => {
                return self.translate_all(&choice.asts).map(Hir::alternation);
            }
            Ast::Group(group) => {
                let outer = self.flags;
                if let Some(flags) = group.flags() {
                    self.flags.set(flags);
                }
                let inner = self.translate(&group.ast);
                self.flags = outer;
                return inner;
            }
            Ast::Flags(setting) => {
                self.flags.set(&setting.flags);
                return Some(Hir::empty());
            }
            Ast::Repetition(repetition) => return self.repetition(repetition),
            Ast::ClassUnicode(_) => return None,
            Ast::Empty(_) => Hir::empty(),
            Ast::Dot(_) => Hir::dot(self.flags.dot()),
            Ast::Assertion(assertion) => Hir::look(self.flags.look(&assertion.kind)),
            Ast::Literal(literal) => {
                let itself = ClassUnicodeRange::new(literal.c, literal.c);
                Hir::class(Class::Unicode(self.flags.class(vec![itself], false)))
            }
            Ast::ClassPerl(class) => Hir::class(Class::Unicode(perl_class(class))),
            Ast::ClassBracketed(brackets) => {
                let ClassSet::Item(item) = &brackets.kind else { return None };
                let class = self.flags.class(ranges(item)?, brackets.negated);
                self.size += class.ranges().len();
                Hir::class(Class::Unicode(class))
            }
        };
        self.grow(PART)?;
        Some(part)
    }

    fn translate_all(&mut self, trees: &[Ast]) -> Option<Vec<Hir>> {
        trees.iter().map(|tree| self.translate(tree)).collect()
    }

    fn repetition(&mut self, repetition: &ast::Repetition) -> Option<Hir> {
        let (min, max) = match repetition.op.kind {
            RepetitionKind::ZeroOrOne => (0, Some(1)),
            RepetitionKind::ZeroOrMore => (0, None),
            RepetitionKind::OneOrMore => (1, None),
            RepetitionKind::Range(RepetitionRange::Exactly(count)) => (count, Some(count)),
            RepetitionKind::Range(RepetitionRange::AtLeast(min)) => (min, None),
            RepetitionKind::Range(RepetitionRange::Bounded(min, max)) => (min, Some(max)),
        };
        let before = self.size;
        let sub = Box::new(self.translate(&repetition.ast)?);
        let copies = max.unwrap_or(min).saturating_sub(1) as usize;
        self.grow((self.size - before).saturating_mul(copies))?;
        self.grow(if max == Some(min) { 0 } else { PART })?;
        Some(Hir::repetition(Repetition { min, max, greedy: repetition.greedy, sub }))
    }

    fn grow(&mut self, size: usize) -> Option<()> {
        self.size = self.size.saturating_add(size);
        (self.size <= LARGEST).then_some(())
    }
}

impl Flags {
    fn set(&mut self, written: &ast::Flags) {
        for (flag, value) in [
            (Flag::CaseInsensitive, &mut self.ignores_case),
            (Flag::MultiLine, &mut self.is_multi_line),
            (Flag::DotMatchesNewLine, &mut self.dot_matches_all),
            (Flag::CRLF, &mut self.has_crlf),
        ] {
            *value = written.flag_state(flag).unwrap_or(*value);
        }
    }

    fn dot(self) -> Dot {
        match (self.dot_matches_all, self.has_crlf) {
            (true, _) => Dot::AnyChar,
            (false, true) => Dot::AnyCharExceptCRLF,
            (false, false) => Dot::AnyCharExceptLF,
        }
    }

    fn look(self, kind: &AssertionKind) -> Look {
        use AssertionKind::*;
        match kind {
            StartLine if self.is_multi_line && self.has_crlf => Look::StartCRLF,
            EndLine if self.is_multi_line && self.has_crlf => Look::EndCRLF,
            StartLine if self.is_multi_line => Look::StartLF,
            EndLine if self.is_multi_line => Look::EndLF,
            StartLine | StartText => Look::Start,
            EndLine | EndText => Look::End,
            WordBoundary => Look::WordAscii,
            NotWordBoundary => Look::WordAsciiNegate,
            WordBoundaryStart | WordBoundaryStartAngle => Look::WordStartAscii,
            WordBoundaryEnd | WordBoundaryEndAngle => Look::WordEndAscii,
            WordBoundaryStartHalf => Look::WordStartHalfAscii,
            WordBoundaryEndHalf => Look::WordEndHalfAscii,
        }
    }

    fn class(self, ranges: Vec<ClassUnicodeRange>, is_negated: bool) -> ClassUnicode {
        let mut class = ClassUnicode::new(ranges);
        if self.ignores_case {
            let mut letters = ClassUnicode::new([ClassUnicodeRange::new('A', 'z')]);
            letters.intersect(&class);
            // As bytes, they fold by ASCII's rules.
            let mut letters = letters.to_byte_class().expect("they are ASCII");
            letters.case_fold_simple();
            class.union(&letters.to_unicode_class().expect("they are ASCII"));
        }
        if is_negated {
            class.negate();
        }
        class
    }
}

/// The characters that part of a class names. Classes cannot nest.
fn ranges(item: &ClassSetItem) -> Option<Vec<ClassUnicodeRange>> {
    Some(match item {
        ClassSetItem::Empty(_) => Vec::new(),
        ClassSetItem::Literal(literal) => vec![ClassUnicodeRange::new(literal.c, literal.c)],
        ClassSetItem::Range(range) => vec![ClassUnicodeRange::new(range.start.c, range.end.c)],
        ClassSetItem::Ascii(class) => ascii_class(&class.kind, class.negated).ranges().to_vec(),
        ClassSetItem::Perl(class) => perl_class(class).ranges().to_vec(),
        ClassSetItem::Union(union) => {
            union.items.iter().map(ranges).collect::<Option<Vec<_>>>()?.concat()
        }
        ClassSetItem::Unicode(_) | ClassSetItem::Bracketed(_) => return None,
    })
}

fn perl_class(class: &ast::ClassPerl) -> ClassUnicode {
    let kind = match class.kind {
        ClassPerlKind::Digit => ClassAsciiKind::Digit,
        ClassPerlKind::Space => ClassAsciiKind::Space,
        ClassPerlKind::Word => ClassAsciiKind::Word,
    };
    ascii_class(&kind, class.negated)
}

fn ascii_class(kind: &ClassAsciiKind, is_negated: bool) -> ClassUnicode {
    // Each pair of characters is a range.
    let pairs: &[u8] = match kind {
        ClassAsciiKind::Alnum => b"09AZaz",
        ClassAsciiKind::Alpha => b"AZaz",
        ClassAsciiKind::Ascii => b"\0\x7F",
        ClassAsciiKind::Blank => b"\t\t  ",
        ClassAsciiKind::Cntrl => b"\0\x1F\x7F\x7F",
        ClassAsciiKind::Digit => b"09",
        ClassAsciiKind::Graph => b"!~",
        ClassAsciiKind::Lower => b"az",
        ClassAsciiKind::Print => b" ~",
        ClassAsciiKind::Punct => b"!/:@[`{~",
        ClassAsciiKind::Space => b"\t\r  ",
        ClassAsciiKind::Upper => b"AZ",
        ClassAsciiKind::Word => b"09AZ__az",
        ClassAsciiKind::Xdigit => b"09AFaf",
    };
    let ranges = pairs.chunks(2).map(|pair| ClassUnicodeRange::new(pair[0].into(), pair[1].into()));
    Flags::default().class(ranges.collect(), is_negated)
}
