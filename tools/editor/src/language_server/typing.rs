//! Help while a name or a call is typed.

use std::collections::HashSet;

use lslvm_compiler::builtins::{Builtin, Event, NamedConstant};
use lslvm_compiler::outline::{Expecting, Kind, Mention, Symbol, call_at, expecting_at};
use lslvm_scene::{Scene, SourceFile};
use lsp_types::{
    CompletionItem, CompletionItemKind as ItemKind, CompletionItemTag, CompletionTextEdit,
    Documentation, ParameterInformation, ParameterLabel, Range, SignatureHelp,
    SignatureInformation, TextDocumentPositionParams, TextEdit,
};

use super::descriptions::Description;
use super::names::Name;
use super::text::Text;
use super::workspace::Workspace;
use crate::overlay::identity;

const KEYWORDS: &str =
    "integer float string key vector rotation list default state if else for do while jump return";

pub fn complete(
    workspace: &mut Workspace<'_>,
    place: &TextDocumentPositionParams,
) -> Option<Vec<CompletionItem>> {
    let document = workspace.document(&place.text_document.uri)?;
    let (text, offset) = (document.text.clone(), document.text.offset(place.position));
    Some(if document.is_scene {
        in_scene(workspace, &text, offset)
    } else {
        in_script(workspace, &text, offset)
    })
}

/// Adds what is too long to send with every item.
pub fn resolve(item: CompletionItem) -> CompletionItem {
    let description = Description::of_built_in(&item.label)
        .filter(|it| item.detail.as_ref() == Some(&it.heading));
    CompletionItem {
        documentation: description.map(|it| Documentation::MarkupContent(it.markdown())),
        ..item
    }
}

pub fn signature(
    workspace: &mut Workspace<'_>,
    place: &TextDocumentPositionParams,
) -> Option<SignatureHelp> {
    let text = workspace.document(&place.text_document.uri).filter(|it| !it.is_scene)?.text.clone();
    let call = call_at(text.as_str(), text.offset(place.position))?;
    let name = Name { text, mention: Mention { span: call.name, local: None } };
    let Description { heading, parameters, paragraphs, .. } = name.description(workspace)?;
    let parameters = parameters.into_iter().map(|(label, meaning)| ParameterInformation {
        label: ParameterLabel::Simple(label),
        documentation: Some(Documentation::String(meaning.into())),
    });
    let signature = SignatureInformation {
        label: heading,
        documentation: Some(Documentation::String(paragraphs.join("\n"))),
        parameters: Some(parameters.collect()),
        active_parameter: None,
    };
    Some(SignatureHelp {
        signatures: vec![signature],
        active_signature: Some(0),
        active_parameter: Some(call.argument),
    })
}

fn in_script(workspace: &mut Workspace<'_>, text: &Text, offset: u32) -> Vec<CompletionItem> {
    let expecting = expecting_at(text.as_str(), offset);
    let is_around = |symbol: &Symbol| {
        symbol.extent.start <= offset
            && (offset < symbol.extent.end || symbol.extent.end as usize == text.as_str().len())
    };
    let is_in = |kind| {
        text.outline()
            .symbols
            .iter()
            .any(|symbol| symbol.kind == kind && symbol.heading.end <= offset && is_around(symbol))
    };
    let kinds: &[Kind] = match expecting {
        Expecting::Nothing => return Vec::new(),
        Expecting::Component => {
            return ["x", "y", "z", "s"].map(|name| item(name, ItemKind::FIELD)).into();
        }
        Expecting::Anything
            if is_in(Kind::State)
                && !is_in(Kind::Handler)
                && call_at(text.as_str(), offset).is_none() =>
        {
            let handler = |event: CompletionItem| CompletionItem {
                insert_text: event.detail.clone(),
                ..event
            };
            return Event::all()
                .map(|event| handler(built_in(event.name, ItemKind::EVENT)))
                .collect();
        }
        Expecting::State => &[Kind::State],
        Expecting::Label => &[Kind::Label],
        Expecting::Anything => {
            &[Kind::Local, Kind::Parameter, Kind::Global, Kind::Function, Kind::Macro]
        }
    };
    let path = identity(text.path());
    let script = workspace.script_around(&path);
    let texts = workspace.texts_in(&script);
    let mut items = Vec::new();
    for file in
        texts.iter().map(|file| &**file).filter(|file| file.uri != text.uri).chain([text]).rev()
    {
        let is_visible =
            |it: &Symbol| it.kind.is_top_level() || file.uri == text.uri && is_around(it);
        let symbols = file.outline().symbols.iter().enumerate().rev();
        items.extend(
            symbols
                .filter(|(_, it)| kinds.contains(&it.kind) && is_visible(it))
                .map(|(index, _)| own(file, index)),
        );
    }
    if expecting == Expecting::Anything {
        let options = workspace.options(&script);
        let has_extensions = options.project.dialect.extensions || options.item.extensions;
        items.extend(Builtin::all().filter(|it| has_extensions || !it.is_extension).map(
            |function| CompletionItem {
                tags: function.is_deprecated.then(|| vec![CompletionItemTag::DEPRECATED]),
                ..built_in(function.name, ItemKind::FUNCTION)
            },
        ));
        items.extend(
            NamedConstant::all().map(|constant| built_in(constant.name, ItemKind::CONSTANT)),
        );
        items.extend(KEYWORDS.split(' ').map(|word| item(word, ItemKind::KEYWORD)));
    }
    // The innermost comes first, and hides the others.
    let mut seen = HashSet::new();
    items.retain(|item| seen.insert(item.label.clone()));
    items
}

fn in_scene(workspace: &mut Workspace<'_>, text: &Text, offset: u32) -> Vec<CompletionItem> {
    let before = &text.as_str()[..offset as usize];
    let (earlier, line) = before.split_at(before.rfind('\n').map_or(0, |end| end + 1));
    let (options, folder) =
        (workspace.options(&identity(text.path())), text.path().parent().unwrap_or(text.path()));
    let names = Scene::names_after(
        &options.project,
        SourceFile::of_text(text.source.name(), earlier),
        folder,
    );
    let (start, words) = lslvm_scene::complete(line, &names);
    let range = Range::new(text.position((earlier.len() + start) as u32), text.position(offset));
    let items = words.iter().map(|word| word.trim_end()).map(|word| CompletionItem {
        text_edit: Some(CompletionTextEdit::Edit(TextEdit::new(range, word.into()))),
        ..item(word, ItemKind::KEYWORD)
    });
    items.collect()
}

fn item(label: &str, kind: ItemKind) -> CompletionItem {
    CompletionItem { label: label.into(), kind: Some(kind), ..CompletionItem::default() }
}

fn built_in(name: &str, kind: ItemKind) -> CompletionItem {
    CompletionItem {
        detail: Description::of_built_in(name).map(|it| it.heading),
        ..item(name, kind)
    }
}

fn own(text: &Text, index: usize) -> CompletionItem {
    let symbol = &text.outline().symbols[index];
    let kind = match symbol.kind {
        Kind::Function => ItemKind::FUNCTION,
        Kind::Macro => ItemKind::CONSTANT,
        Kind::State => ItemKind::CLASS,
        _ => ItemKind::VARIABLE,
    };
    CompletionItem {
        detail: Some(Description::of_symbol(text, index).heading),
        ..item(text.slice(symbol.name), kind)
    }
}
