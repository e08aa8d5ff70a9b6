//! Renames a name, or refuses if that could change what a script means.

use std::rc::Rc;

use lslvm_compiler::outline::{Kind, Mention};
use lslvm_compiler::{Span, is_name};
use lsp_types::{TextEdit, WorkspaceEdit};

use super::descriptions::Description;
use super::names::Name;
use super::text::Text;
use super::workspace::Workspace;
use crate::overlay::identity;

impl Name {
    pub fn require_renameable(&self, workspace: &mut Workspace<'_>) -> Result<(), String> {
        match self.declaration(workspace).map(|(text, symbol)| text.outline().symbols[symbol].kind)
        {
            Some(kind) if kind != Kind::Handler && self.as_str() != "default" => Ok(()),
            _ => Err(format!("`{}` is not a name that the script has chosen", self.as_str())),
        }
    }

    pub fn rename(
        &self,
        workspace: &mut Workspace<'_>,
        new: &str,
    ) -> Result<WorkspaceEdit, String> {
        // Some file that is not open may have come to include this one.
        workspace.forget_the_disk();
        self.require_renameable(workspace)?;
        if !is_name(new) || Description::of_built_in(new).is_some() {
            return Err(format!("`{new}` is no name, or is one that LSL has taken"));
        } else if new == self.as_str() {
            return Ok(WorkspaceEdit::default());
        }
        let files = self.files(workspace);
        self.refuse_clash(&files, new)?;
        self.refuse_capture(workspace, &files, new)?;
        let mut changes = Vec::new();
        for text in files.iter().filter(|text| self.mentions_in(text).next().is_some()) {
            let file = workspace.options(&identity(text.path())).project.read_text(text.path());
            if file.is_ok_and(|file| file.original().is_some()) {
                return Err(format!(
                    "{} was saved by Firestorm, so it has the name in two halves",
                    text.path().display()
                ));
            }
            let edits =
                self.mentions_in(text).map(|span| TextEdit::new(text.range(span), new.into()));
            changes.push((text.uri.clone(), edits.collect()));
        }
        Ok(WorkspaceEdit::new(changes.into_iter().collect()))
    }

    /// If the new name is in use anywhere near, either could hide the other.
    fn refuse_clash(&self, files: &[Rc<Text>], new: &str) -> Result<(), String> {
        let symbols = &self.text.outline().symbols;
        let near = self
            .mention
            .local
            .and_then(|local| symbols[local].parent)
            .map(|parent| symbols[parent].extent.range());
        let is_near =
            |span: &Span| near.as_ref().is_none_or(|near| near.contains(&(span.start as usize)));
        for text in files {
            let mut spans =
                text.outline().mentions.iter().map(|mention| mention.span).filter(is_near);
            if let Some(clash) = spans.find(|&span| text.slice(span) == new) {
                return Err(format!("`{new}` is in use already, at {}", place(text, clash)));
            }
        }
        Ok(())
    }

    /// A name in a macro stands for whatever has that name where the macro is used, which may be a local.
    fn refuse_capture(
        &self,
        workspace: &mut Workspace<'_>,
        files: &[Rc<Text>],
        new: &str,
    ) -> Result<(), String> {
        let is_local = |text: &Text, symbol: usize| {
            let symbols = &text.outline().symbols;
            symbols[symbol].parent.is_some_and(|parent| symbols[parent].kind != Kind::Macro)
        };
        let has_local = |text: &Rc<Text>| {
            let mut namesakes =
                text.outline().mentions.iter().filter(|it| text.slice(it.span) == self.as_str());
            namesakes.any(|it| it.local.is_some_and(|symbol| is_local(text, symbol)))
        };
        if !self
            .mention
            .local
            .map_or_else(|| files.iter().any(has_local), |symbol| is_local(&self.text, symbol))
        {
            return Ok(());
        }
        let script = workspace.script_around(&identity(self.text.path()));
        for text in workspace.texts_in(&script).iter().chain(files) {
            if let Some(found) =
                free_in_macros(text).find(|&span| [new, self.as_str()].contains(&text.slice(span)))
            {
                return Err(format!(
                    "a macro has `{}` too, at {}, where it could stand for a local",
                    text.slice(found),
                    place(text, found)
                ));
            }
        }
        Ok(())
    }
}

/// The macros' own names, and those in their bodies that are no parameters.
fn free_in_macros(text: &Text) -> impl Iterator<Item = Span> {
    let outline = text.outline();
    let within =
        outline.symbols.iter().filter(|symbol| symbol.kind == Kind::Macro).flat_map(|symbol| {
            let index_of =
                |offset| outline.mentions.partition_point(|mention| mention.span.start < offset);
            &outline.mentions[index_of(symbol.extent.start)..index_of(symbol.extent.end)]
        });
    within.filter_map(|&Mention { span, local }| local.is_none().then_some(span))
}

fn place(text: &Text, span: Span) -> String {
    format!("line {} of {}", text.position(span.start).line + 1, text.path().display())
}
