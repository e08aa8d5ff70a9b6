//! Where a name is declared and used, across the files that include each other.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::rc::Rc;

use lslvm_compiler::Span;
use lslvm_compiler::outline::{Kind, Mention, Symbol};
use lsp_types::{DocumentSymbol, Location, SymbolKind, TextDocumentPositionParams};

use super::descriptions::Description;
use super::text::Text;
use super::workspace::Workspace;
use crate::overlay::identity;

/// A name in an open script.
pub struct Name {
    pub text: Rc<Text>,
    pub mention: Mention,
}

impl Name {
    pub fn at(workspace: &Workspace<'_>, place: &TextDocumentPositionParams) -> Option<Self> {
        let text =
            workspace.document(&place.text_document.uri).filter(|it| !it.is_scene)?.text.clone();
        let mention = text.outline().mention_at(text.offset(place.position))?;
        Some(Self { text, mention })
    }

    pub fn as_str(&self) -> &str {
        self.text.slice(self.mention.span)
    }

    /// The file that declares it, and the symbol's index there.
    pub fn declaration(&self, workspace: &mut Workspace<'_>) -> Option<(Rc<Text>, usize)> {
        if let Some(symbol) =
            self.mention.local.or_else(|| Some(self.text.top_level(self.as_str())?.0))
        {
            return Some((self.text.clone(), symbol));
        }
        let script = workspace.script_around(&identity(self.text.path()));
        workspace
            .texts_in(&script)
            .into_iter()
            .find_map(|text| Some((text.clone(), text.top_level(self.as_str())?.0)))
    }

    /// A handler is described as its event is.
    pub fn description(&self, workspace: &mut Workspace<'_>) -> Option<Description> {
        let own = self
            .declaration(workspace)
            .filter(|(text, symbol)| text.outline().symbols[*symbol].kind != Kind::Handler);
        own.map(|(text, symbol)| Description::of_symbol(&text, symbol))
            .or_else(|| Description::of_built_in(self.as_str()))
    }

    pub fn references(
        &self,
        workspace: &mut Workspace<'_>,
        with_declaration: bool,
    ) -> Vec<Location> {
        let mut found = Vec::new();
        for text in self.files(workspace) {
            let declared =
                BTreeSet::from_iter(text.outline().symbols.iter().map(|symbol| symbol.name));
            let spans =
                self.mentions_in(&text).filter(|span| with_declaration || !declared.contains(span));
            found.extend(spans.map(|span| Location::new(text.uri.clone(), text.range(span))));
        }
        found
    }

    pub fn mentions_in<'a>(&'a self, text: &'a Text) -> impl Iterator<Item = Span> {
        let is_same =
            |it: &&Mention| it.local == self.mention.local && text.slice(it.span) == self.as_str();
        text.outline().mentions.iter().filter(is_same).map(|mention| mention.span)
    }

    /// Those of every script that is linked to this name's by a file which mentions it.
    pub fn files(&self, workspace: &mut Workspace<'_>) -> Vec<Rc<Text>> {
        let own = identity(self.text.path());
        let mut files = BTreeMap::from([(own.clone(), self.text.clone())]);
        let mut scripts = BTreeSet::new();
        let mut unsearched = Vec::from_iter(self.mention.local.is_none().then_some(own));
        while let Some(file) = unsearched.pop() {
            let around: Vec<PathBuf> =
                workspace.includers_of(&file).into_iter().chain([file]).collect();
            for script in around.into_iter().filter(|script| scripts.insert(script.clone())) {
                for text in workspace.texts_in(&script) {
                    let (path, is_mentioned) =
                        (identity(text.path()), self.mentions_in(&text).next().is_some());
                    if files.insert(path.clone(), text).is_none() && is_mentioned {
                        unsearched.push(path);
                    }
                }
            }
        }
        files.into_values().collect()
    }
}

/// A file's globals, macros, functions and states, with their handlers.
pub fn symbols(text: &Text) -> Vec<DocumentSymbol> {
    let mut listed: Vec<DocumentSymbol> = Vec::new();
    for symbol in &text.outline().symbols {
        let kind = match symbol.kind {
            Kind::Global => SymbolKind::VARIABLE,
            Kind::Function => SymbolKind::FUNCTION,
            Kind::State => SymbolKind::CLASS,
            Kind::Macro => SymbolKind::CONSTANT,
            Kind::Handler => SymbolKind::EVENT,
            Kind::Parameter | Kind::Local | Kind::Label => continue,
        };
        let state = listed
            .iter_mut()
            .rev()
            .find(|it| it.kind == SymbolKind::CLASS || symbol.parent.is_none());
        match state.filter(|_| symbol.parent.is_some()) {
            Some(state) => {
                state.children.get_or_insert_default().push(listing_of(text, symbol, kind))
            }
            None => listed.push(listing_of(text, symbol, kind)),
        }
    }
    listed
}

#[expect(deprecated, reason = "the protocol's type has a deprecated field, which must be given")]
fn listing_of(text: &Text, symbol: &Symbol, kind: SymbolKind) -> DocumentSymbol {
    DocumentSymbol {
        name: text.slice(symbol.name).into(),
        detail: symbol.ty.map(|ty| ty.to_string()),
        kind,
        tags: None,
        deprecated: None,
        range: text.range(symbol.extent),
        selection_range: text.range(symbol.name),
        children: None,
    }
}
