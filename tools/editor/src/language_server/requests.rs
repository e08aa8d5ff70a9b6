//! What the server can do, and its answer to each request.

use std::rc::Rc;

use lsp_types::request::*;
use lsp_types::*;
use serde::Deserialize;
use serde_json::{Value, json};

use super::names::{self, Name};
use super::sizes::Sizes;
use super::text::{Text, path_of};
use super::{Answer, INVALID_PARAMS, METHOD_NOT_FOUND, REQUEST_FAILED, Server, typing};
use crate::overlay::identity;

fn handle<R: Request>(
    parameters: &Value,
    answer: impl FnOnce(R::Params) -> Result<R::Result, String>,
) -> Answer {
    let parameters =
        R::Params::deserialize(parameters).map_err(|cause| (INVALID_PARAMS, cause.to_string()))?;
    answer(parameters).map(|result| json!(result)).map_err(|cause| (REQUEST_FAILED, cause))
}

impl Server<'_> {
    pub(super) fn answer(&mut self, method: &str, given: &Value) -> Answer {
        let workspace = &mut self.workspace;
        match method {
            Initialize::METHOD => Ok(json!(self.initialize(given))),
            Shutdown::METHOD => {
                self.is_shut_down = true;
                Ok(Value::Null)
            }
            Completion::METHOD => handle::<Completion>(given, |it| {
                Ok(typing::complete(workspace, &it.text_document_position)
                    .map(CompletionResponse::Array))
            }),
            ResolveCompletionItem::METHOD => {
                handle::<ResolveCompletionItem>(given, |item| Ok(typing::resolve(item)))
            }
            SignatureHelpRequest::METHOD => handle::<SignatureHelpRequest>(given, |it| {
                Ok(typing::signature(workspace, &it.text_document_position_params))
            }),
            HoverRequest::METHOD => {
                handle::<HoverRequest>(
                    given,
                    |it| Ok(self.hover(&it.text_document_position_params)),
                )
            }
            GotoDefinition::METHOD => handle::<GotoDefinition>(given, |it| {
                let found = Name::at(workspace, &it.text_document_position_params)
                    .and_then(|name| name.declaration(workspace));
                Ok(found.map(|(text, symbol)| {
                    Location::new(text.uri.clone(), text.range(text.outline().symbols[symbol].name))
                        .into()
                }))
            }),
            References::METHOD => handle::<References>(given, |it| {
                let name = Name::at(workspace, &it.text_document_position);
                Ok(name.map(|name| name.references(workspace, it.context.include_declaration)))
            }),
            PrepareRenameRequest::METHOD => handle::<PrepareRenameRequest>(given, |place| {
                let Some(name) = Name::at(workspace, &place) else { return Ok(None) };
                name.require_renameable(workspace)?;
                Ok(Some(PrepareRenameResponse::Range(name.text.range(name.mention.span))))
            }),
            Rename::METHOD => handle::<Rename>(given, |it| {
                Name::at(workspace, &it.text_document_position)
                    .map(|name| name.rename(workspace, &it.new_name))
                    .transpose()
            }),
            DocumentSymbolRequest::METHOD => handle::<DocumentSymbolRequest>(given, |it| {
                let script =
                    workspace.document(&it.text_document.uri).filter(|document| !document.is_scene);
                Ok(script
                    .map(|script| DocumentSymbolResponse::Nested(names::symbols(&script.text))))
            }),
            CodeLensRequest::METHOD => {
                handle::<CodeLensRequest>(given, |it| Ok(self.lenses(&it.text_document.uri)))
            }
            InlayHintRequest::METHOD => handle::<InlayHintRequest>(given, |it| {
                Ok(self.hints(&it.text_document.uri, it.range))
            }),
            _ => Err((METHOD_NOT_FOUND, format!("`{method}` is not supported"))),
        }
    }

    /// It reads only what it needs, so that no capability which is new to it can get in the way.
    fn initialize(&mut self, given: &Value) -> InitializeResult {
        let folders =
            given["workspaceFolders"].as_array().into_iter().flatten().map(|folder| &folder["uri"]);
        let uris = folders.chain([&given["rootUri"]]).filter_map(|uri| Uri::deserialize(uri).ok());
        self.workspace.folders = uris.map(|uri| identity(&path_of(&uri))).collect();
        let (sizes, triggers) = (&given["initializationOptions"]["sizes"], |signs: &str| {
            Some(signs.chars().map(Into::into).collect())
        });
        let synchronisation = TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(TextDocumentSyncKind::INCREMENTAL),
            save: Some(true.into()),
            ..TextDocumentSyncOptions::default()
        };
        let capabilities = ServerCapabilities {
            text_document_sync: Some(synchronisation.into()),
            completion_provider: Some(CompletionOptions {
                resolve_provider: Some(true),
                trigger_characters: triggers("."),
                ..Default::default()
            }),
            signature_help_provider: Some(SignatureHelpOptions {
                trigger_characters: triggers("(,"),
                ..Default::default()
            }),
            hover_provider: Some(true.into()),
            definition_provider: Some(OneOf::Left(true)),
            references_provider: Some(OneOf::Left(true)),
            rename_provider: Some(OneOf::Right(RenameOptions {
                prepare_provider: Some(true),
                work_done_progress_options: Default::default(),
            })),
            document_symbol_provider: Some(OneOf::Left(true)),
            code_lens_provider: (sizes != "hints")
                .then_some(CodeLensOptions { resolve_provider: None }),
            inlay_hint_provider: (sizes != "lenses").then_some(OneOf::Left(true)),
            ..ServerCapabilities::default()
        };
        let server_info =
            ServerInfo { name: "lslvm".into(), version: Some(env!("CARGO_PKG_VERSION").into()) };
        InitializeResult { capabilities, server_info: Some(server_info) }
    }

    fn hover(&mut self, place: &TextDocumentPositionParams) -> Option<Hover> {
        let name = Name::at(&self.workspace, place)?;
        let mut description = name.description(&mut self.workspace)?;
        if let Some((text, symbol)) = name.declaration(&mut self.workspace)
            && let Some((_, sizes)) = self.sizes(&name.text.uri)
        {
            description.paragraphs.extend(sizes.label(&text, &text.outline().symbols[symbol]));
        }
        Some(Hover {
            contents: HoverContents::Markup(description.markdown()),
            range: Some(name.text.range(name.mention.span)),
        })
    }

    fn lenses(&mut self, uri: &Uri) -> Option<Vec<CodeLens>> {
        let (text, sizes) = self.sizes(uri)?;
        let lenses = sizes.labels(&text).map(|(symbol, title)| CodeLens {
            range: text.range(symbol.name),
            command: Some(Command::new(title, String::new(), None)),
            data: None,
        });
        Some(lenses.collect())
    }

    fn hints(&mut self, uri: &Uri, within: Range) -> Option<Vec<InlayHint>> {
        let (text, sizes) = self.sizes(uri)?;
        let hints = sizes.labels(&text).map(|(symbol, label)| InlayHint {
            position: text.position(symbol.heading.end),
            label: label.into(),
            kind: None,
            text_edits: None,
            tooltip: None,
            padding_left: Some(true),
            padding_right: None,
            data: None,
        });
        Some(hints.filter(|hint| (within.start..=within.end).contains(&hint.position)).collect())
    }

    fn sizes(&mut self, uri: &Uri) -> Option<(Rc<Text>, &Sizes)> {
        let text = self.workspace.document(uri).filter(|document| !document.is_scene)?.text.clone();
        let script = self.workspace.script_around(&identity(text.path()));
        Some((text, self.checks.sizes_of(&script)?))
    }
}
