//! The requests that set breakpoints.

use std::path::PathBuf;

use lslvm_compiler::ir::Module;
use serde::Deserialize;
use serde_json::json;

use super::Adapter;
use super::connection::{Answer, Request};
use crate::debugger::{Breakpoints, DataBreakpoint, LineBreakpoint, Lines};

#[derive(Deserialize)]
struct OnLines {
    source: Source,
    #[serde(default)]
    breakpoints: Vec<OnLine>,
}

#[derive(Deserialize)]
struct Source {
    path: PathBuf,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct OnLine {
    line: u32,
    condition: Option<String>,
    log_message: Option<String>,
}

#[derive(Deserialize)]
struct OnVariables {
    breakpoints: Vec<OnVariable>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct OnVariable {
    data_id: String,
    condition: Option<String>,
}

impl Adapter {
    pub(super) fn set_breakpoints(
        &mut self,
        request: &Request,
        breakpoints: &mut Breakpoints,
    ) -> Answer {
        let OnLines { source: Source { path }, breakpoints: wanted } = request.parsed()?;
        let tables: Vec<(&Module, _)> =
            self.modules.iter().map(|module| (module, Lines::of(module))).collect();
        let (mut answers, mut added) = (Vec::new(), Vec::new());
        for OnLine { line, condition, log_message } in wanted {
            self.last_breakpoint += 1;
            let (id, line) = (self.last_breakpoint, line.saturating_add(1 - self.first[0]));
            let landed = tables
                .iter()
                .filter_map(|(module, lines)| Some(lines.find(module, &path, line)?.0))
                .min();
            // Before the launch there is nothing to check it against.
            let is_verified = landed.is_some() || self.project.is_none();
            let line = landed.unwrap_or(line);
            let mut answer = json!({ "id": id, "verified": is_verified, "line": line.saturating_sub(1 - self.first[0]) });
            if !is_verified {
                answer["message"] = "no script of this run has code here".into();
            }
            answers.push(answer);
            added.push(LineBreakpoint {
                id,
                file: path.clone(),
                line,
                condition,
                message: log_message,
            });
        }
        breakpoints.change_lines(|all| {
            all.retain(|breakpoint| breakpoint.file != path);
            all.extend(added);
        });
        Ok(json!({ "breakpoints": answers }))
    }

    pub(super) fn set_data_breakpoints(
        &mut self,
        request: &Request,
        breakpoints: &mut Breakpoints,
    ) -> Answer {
        let OnVariables { breakpoints: wanted } = request.parsed()?;
        breakpoints.on_data.clear();
        let answers = wanted.into_iter().map(|OnVariable { data_id, condition }| {
            self.last_breakpoint += 1;
            let (id, variable) = (self.last_breakpoint, serde_json::from_str(&data_id).ok());
            let answer = json!({ "id": id, "verified": variable.is_some() });
            breakpoints
                .on_data
                .extend(variable.map(|variable| DataBreakpoint::new(id, variable, condition)));
            answer
        });
        Ok(json!({ "breakpoints": Vec::from_iter(answers) }))
    }
}
