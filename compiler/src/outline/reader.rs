//! Finds declarations and uses by the tokens next to them, and scopes by braces.

use rustc_hash::FxHashMap;

use super::{Kind, Mention, Outline, Symbol, spanned_tokens};
use crate::builtins::Event;
use crate::syntax::lexer::Token;
use crate::{Span, Type};

struct Reader<'s> {
    text: &'s str,
    tokens: Vec<(Token<'s>, Span)>,
    outline: Outline,
    /// The state and the procedure that are open.
    state: Option<usize>,
    procedure: Option<usize>,
    /// The procedure's open blocks, each with the variables that it has declared.
    blocks: Vec<Vec<usize>>,
    /// Each name's variables, innermost last.
    visible: FxHashMap<&'s str, Vec<usize>>,
    /// A local cannot be named until its declaration has ended.
    declaring: Option<usize>,
    /// The procedure's labels, and the mentions in its jumps.
    labels: FxHashMap<&'s str, usize>,
    jumps: Vec<usize>,
}

pub(super) fn read(text: &str) -> Outline {
    let mut reader = Reader {
        text,
        tokens: spanned_tokens(text).collect(),
        outline: Outline::default(),
        state: None,
        procedure: None,
        blocks: Vec::new(),
        visible: FxHashMap::default(),
        declaring: None,
        labels: FxHashMap::default(),
        jumps: Vec::new(),
    };
    let mut index = 0;
    while index < reader.tokens.len() {
        index = reader.directive(index).or_else(|| reader.heading(index)).unwrap_or_else(|| {
            reader.token(index);
            index + 1
        });
    }
    reader.close_state(text.len() as u32);
    reader.outline
}

impl<'s> Reader<'s> {
    fn at(&self, index: usize) -> Option<Token<'s>> {
        self.tokens.get(index).map(|&(token, _)| token)
    }

    fn span(&self, index: usize) -> Span {
        self.tokens[index].1
    }

    /// Where the token before this one ends.
    fn end_before(&self, index: usize) -> u32 {
        index.checked_sub(1).map_or(0, |before| self.span(before).end)
    }

    fn type_before(&self, index: usize) -> Option<Type> {
        if let Token::Type(ty) = self.at(index.checked_sub(1)?)? { Some(ty) } else { None }
    }

    /// Adds the symbol that is named by the token at `index`.
    fn declare(&mut self, kind: Kind, index: usize, parent: Option<usize>) -> usize {
        let (name, ty, symbol) =
            (self.span(index), self.type_before(index), self.outline.symbols.len());
        let heading = self.span(index - usize::from(ty.is_some())).to(name);
        self.outline.symbols.push(Symbol { kind, name, ty, heading, extent: heading, parent });
        self.outline
            .mentions
            .push(Mention { span: name, local: (!kind.is_top_level()).then_some(symbol) });
        symbol
    }

    /// Reads a line for the preprocessor, if one starts here, and gives the index after it.
    fn directive(&mut self, first: usize) -> Option<usize> {
        // The lexer skips the `#`.
        let (gap_start, start) = (self.end_before(first) as usize, self.span(first).start as usize);
        let before = self.text[gap_start..start].trim_end_matches([' ', '\t']).strip_suffix('#')?;
        let before = before.trim_end_matches([' ', '\t']);
        (before.ends_with('\n') || before.ends_with("*/") || first == 0 && before.is_empty())
            .then_some(())?;
        let mut breaks = self.text[start..].match_indices('\n').map(|(at, _)| start + at);
        let end =
            breaks.find(|&at| !self.text[..at].ends_with('\\')).unwrap_or(self.text.len()) as u32;
        let after = first + self.tokens[first..].partition_point(|(_, span)| span.start < end);
        let (mut index, mut parameters) = (first + 1, FxHashMap::default());
        match (self.at(first), self.at(index).filter(|_| index < after)) {
            (Some(Token::Name("define")), Some(Token::Name(_))) => {
                let symbol = self.declare(Kind::Macro, index, None);
                let whole = self.span(first).to(self.span(after - 1));
                (self.outline.symbols[symbol].heading, self.outline.symbols[symbol].extent) =
                    (whole, whole);
                index += 1;
                let takes_arguments = self.at(index) == Some(Token::OpenParen)
                    && self.span(index).start == self.end_before(index);
                while takes_arguments && index < after && self.at(index) != Some(Token::CloseParen)
                {
                    if let Some(Token::Name(name)) = self.at(index) {
                        let parameter = self.declare(Kind::Parameter, index, Some(symbol));
                        self.outline.symbols[parameter].extent = whole;
                        parameters.insert(name, parameter);
                    }
                    index += 1;
                }
            }
            (Some(Token::Name("include")), Some(Token::String(_) | Token::Less)) => {
                let start = self.span(index).start + 1;
                let length = self.text[start as usize..end as usize].find(['"', '>']);
                self.outline
                    .includes
                    .extend(length.map(|length| Span { start, end: start + length as u32 }));
                index = after;
            }
            (Some(Token::Name("error" | "warning" | "pragma")), _) => index = after,
            _ => {}
        }
        for index in index..after {
            let Some(Token::Name(name)) = self.at(index) else { continue };
            let local = parameters.get(name).copied();
            if local.is_some() || self.at(index - 1) != Some(Token::Dot) {
                self.outline.mentions.push(Mention { span: self.span(index), local });
            }
        }
        Some(after)
    }

    /// Reads the heading of a state, a function or a handler, and gives the index after it. No statement
    /// looks like one, so it also closes whatever lacks its brace.
    fn heading(&mut self, index: usize) -> Option<usize> {
        let is_named_state = index > 0 && self.at(index - 1) == Some(Token::State);
        match (self.at(index)?, self.at(index + 1)?) {
            // Within a procedure, `default` may be a case of the preprocessor's `switch`.
            (Token::Default, Token::OpenBrace) if self.blocks.len() < 2 => {
                Some(self.open_state(index))
            }
            (Token::Name(_), Token::OpenBrace) if is_named_state => Some(self.open_state(index)),
            (Token::Name(name), Token::OpenParen) => {
                let is_parameter = |(token, _): &&(Token<'_>, Span)| {
                    matches!(token, Token::Type(_) | Token::Name(_) | Token::Comma)
                };
                let close =
                    index + 2 + self.tokens[index + 2..].iter().take_while(is_parameter).count();
                let has_types =
                    close == index + 2 || matches!(self.at(index + 2), Some(Token::Type(_)));
                let has_body = [self.at(close), self.at(close + 1)]
                    == [Some(Token::CloseParen), Some(Token::OpenBrace)];
                (has_types && has_body).then(|| self.open_procedure(name, index, close))
            }
            _ => None,
        }
    }

    fn open_state(&mut self, index: usize) -> usize {
        let first = index - usize::from(self.at(index) != Some(Token::Default));
        self.close_state(self.end_before(first));
        let (state, heading) =
            (self.declare(Kind::State, index, None), self.span(first).to(self.span(index)));
        (self.outline.symbols[state].heading, self.outline.symbols[state].extent) =
            (heading, heading);
        self.state = Some(state);
        index + 2
    }

    /// `close` is the index of its `)`.
    fn open_procedure(&mut self, name: &str, index: usize, close: usize) -> usize {
        self.close_procedure(
            self.end_before(index - usize::from(self.type_before(index).is_some())),
        );
        let kind = if self.state.is_some() || Event::named(name).is_some() {
            Kind::Handler
        } else {
            Kind::Function
        };
        let procedure = self.declare(kind, index, self.state);
        self.outline.symbols[procedure].heading.end = self.span(close).end;
        (self.procedure, self.blocks) = (Some(procedure), vec![Vec::new()]);
        for index in index + 2..close {
            if matches!(self.at(index), Some(Token::Name(_))) {
                self.declaring = Some(self.declare(Kind::Parameter, index, Some(procedure)));
                self.end_declaration(self.span(index).start);
            }
        }
        close + 2
    }

    fn token(&mut self, index: usize) {
        let (token, span) = self.tokens[index];
        match token {
            Token::Name(name) => self.name(name, index),
            Token::Semicolon => self.end_declaration(span.end),
            Token::OpenBrace if self.procedure.is_some() => self.blocks.push(Vec::new()),
            Token::CloseBrace if self.blocks.len() > 1 => self.close_block(span.end),
            Token::CloseBrace if self.procedure.is_some() => self.close_procedure(span.end),
            Token::CloseBrace => self.close_state(span.end),
            _ => {}
        }
    }

    fn name(&mut self, name: &'s str, index: usize) {
        let (span, is_called) = (self.span(index), self.at(index + 1) == Some(Token::OpenParen));
        let local = match index.checked_sub(1).and_then(|before| self.at(before)) {
            Some(Token::Dot) => return,
            Some(Token::Type(_)) => {
                self.end_declaration(self.end_before(index - 1));
                if let local @ Some(_) = self.declared_in_this_block(name) {
                    return self.outline.mentions.push(Mention { span, local });
                }
                let kind = match self.procedure {
                    Some(_) => Kind::Local,
                    None if is_called => Kind::Function,
                    None => Kind::Global,
                };
                self.declaring = Some(self.declare(kind, index, self.procedure));
                return;
            }
            Some(Token::At) if self.procedure.is_some() => {
                let label = self.declare(Kind::Label, index, self.procedure);
                self.labels.entry(name).or_insert(label);
                return;
            }
            Some(Token::Jump) if self.procedure.is_some() => {
                self.jumps.push(self.outline.mentions.len());
                None
            }
            Some(Token::State) => None,
            _ => self
                .visible
                .get(name)
                .and_then(|variables| variables.last())
                .copied()
                .filter(|_| !is_called),
        };
        self.outline.mentions.push(Mention { span, local });
    }

    /// A second declaration can only be in another branch of an `#if`, so it is of the same variable.
    fn declared_in_this_block(&self, name: &str) -> Option<usize> {
        let (&variable, &first) =
            self.visible.get(name)?.last().zip(self.blocks.last()?.first())?;
        (variable >= first && self.outline.symbols[variable].kind == Kind::Local)
            .then_some(variable)
    }

    fn end_declaration(&mut self, end: u32) {
        let Some(variable) = self.declaring.take() else { return };
        let symbol = &mut self.outline.symbols[variable];
        match self.blocks.last_mut() {
            Some(block) if !symbol.kind.is_top_level() => {
                symbol.extent = Span { start: end, end };
                block.push(variable);
                self.visible.entry(&self.text[symbol.name.range()]).or_default().push(variable);
            }
            _ => (symbol.heading.end, symbol.extent.end) = (end, end),
        }
    }

    fn close_block(&mut self, end: u32) {
        self.end_declaration(end);
        for variable in self.blocks.pop().unwrap_or_default() {
            let symbol = &mut self.outline.symbols[variable];
            symbol.extent.end = end.max(symbol.extent.start);
            self.visible.get_mut(&self.text[symbol.name.range()]).and_then(Vec::pop);
        }
    }

    fn close_procedure(&mut self, end: u32) {
        self.end_declaration(end);
        while !self.blocks.is_empty() {
            self.close_block(end);
        }
        let Some(procedure) = self.procedure.take() else { return };
        self.outline.symbols[procedure].extent.end = end;
        for jump in self.jumps.drain(..) {
            let mention = &mut self.outline.mentions[jump];
            mention.local = self.labels.get(&self.text[mention.span.range()]).copied();
        }
        let extent = self.outline.symbols[procedure].extent;
        std::mem::take(&mut self.labels)
            .into_values()
            .for_each(|label| self.outline.symbols[label].extent = extent);
    }

    fn close_state(&mut self, end: u32) {
        self.close_procedure(end);
        if let Some(state) = self.state.take() {
            self.outline.symbols[state].extent.end = end;
        }
    }
}
