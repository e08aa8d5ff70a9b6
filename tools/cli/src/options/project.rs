//! `lslvm.toml`: the options that a project always needs.
//!
//! Each key is a long option, and its value is read by that option's own parser.

use std::collections::{BTreeMap, HashMap};
use std::error::Error as _;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use clap::error::{ContextKind, ContextValue};
use clap::{Arg, CommandFactory, Parser};
use lslvm_compiler::suggest;
use lslvm_scene::files::Disk;
use lslvm_scene::{
    BackendName, Dialect, Error, Files, Problem, Project, project_file_above, typed,
};
use toml::{Spanned, Value};

use super::{BackendNames, DialectOptions, ShownKinds, WorldOptions};

/// The options of [`ProjectOptions`] that belong to one command line.
const NOT_KEYS: [&str; 2] = ["json", "no-project"];

#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
pub struct ProjectOptions {
    #[command(flatten)]
    pub world: WorldOptions,
    #[command(flatten)]
    pub shown: ShownKinds,
    #[arg(long, value_enum)]
    pub backend: Option<BackendNames>,
    #[arg(long)]
    pub jobs: Option<NonZero<usize>>,
    #[arg(long)]
    pub deny_warnings: bool,
    #[arg(long)]
    pub min_free: Option<u32>,
}

/// Finds the project that a path is in. Each `lslvm.toml` is read once.
pub struct Projects {
    pub files: Arc<dyn Files>,
    is_ignored: bool,
    /// By the path of the `lslvm.toml`, which is `None` for what is in no project.
    known: HashMap<Option<PathBuf>, Rc<ProjectOptions>>,
}

impl Projects {
    pub fn new(files: Arc<dyn Files>, options: &DialectOptions) -> Self {
        Self { files, is_ignored: options.no_project, known: HashMap::new() }
    }

    pub fn on_disk(options: &DialectOptions) -> Self {
        Self::new(Arc::new(Disk), options)
    }

    pub fn around(&mut self, path: &Path) -> Result<Rc<ProjectOptions>, Error> {
        let file = (!self.is_ignored).then(|| project_file_above(&*self.files, path)).flatten();
        if let Some(known) = self.known.get(&file) {
            return Ok(known.clone());
        }
        let arguments = file.as_ref().map(|file| self.arguments_in(file)).transpose()?;
        let options = ProjectOptions::try_parse_from(arguments.unwrap_or_default());
        let options = Rc::new(options.expect("each key has been tried, and none is repeated"));
        Ok(self.known.entry(file).or_insert(options).clone())
    }

    /// The command line that a file stands for.
    fn arguments_in(&self, path: &Path) -> Result<Vec<String>, Error> {
        let reader = Project::new(self.files.clone(), Dialect::default());
        let (table, file) = reader.read_toml::<BTreeMap<Spanned<String>, Spanned<Value>>>(path)?;
        let (command, mut arguments) = (ProjectOptions::command(), BTreeMap::new());
        let options = || command.get_arguments().filter(|it| !NOT_KEYS.contains(&long_name(it)));
        for (key, value) in &table {
            let name = key.get_ref().replace('_', "-");
            let mistake = |span, problem: Problem| Error::Mistake(problem.at(file.place(span)));
            let Some(option) = options().find(|option| long_name(option) == name) else {
                let all = || {
                    format!("the keys are {}", Vec::from_iter(options().map(long_name)).join(", "))
                };
                let help = suggest(&name, options().map(long_name)).unwrap_or_else(all);
                let problem = Problem::new(format_args!("unknown key `{key}`")).help(Some(help));
                return Err(mistake(key.span(), problem));
            };
            let folder = path.parent().unwrap_or(Path::new(""));
            let given = arguments_for(option, value.get_ref(), folder)
                .map_err(|it| mistake(value.span(), it))?;
            if arguments.insert(name, given).is_some() {
                return Err(mistake(
                    key.span(),
                    Problem::new("this key is there twice, in two spellings"),
                ));
            }
        }
        Ok(arguments.into_values().flatten().collect())
    }
}

impl ProjectOptions {
    /// The back end for a command that takes only one, unless its command line has `chosen` one.
    pub fn backend_unless(&self, chosen: Option<BackendName>) -> Option<BackendName> {
        chosen.or(self.backend.and_then(BackendNames::only))
    }
}

fn long_name(option: &Arg) -> &str {
    option.get_long().unwrap_or_default()
}

fn arguments_for(option: &Arg, value: &Value, folder: &Path) -> Result<Vec<String>, Problem> {
    let (name, action) = (long_name(option), option.get_action());
    let takes_many = matches!(action, clap::ArgAction::Append);
    let text = |value: &Value| match value {
        Value::String(text) if name == "include" => {
            Ok(folder.join(typed::path(text)).display().to_string())
        }
        Value::String(text) => Ok(text.clone()),
        Value::Integer(number) => Ok(number.to_string()),
        Value::Float(number) => Ok(format!("{number:?}")),
        other => Err(Problem::new(format_args!(
            "`{name}` takes a text or a number, not this {}",
            other.type_str()
        ))),
    };
    let texts = match value {
        &Value::Boolean(is_on) if !action.takes_values() => {
            return Ok(Vec::from_iter(is_on.then(|| format!("--{name}"))));
        }
        _ if !action.takes_values() => {
            return Err(Problem::new(format_args!(
                "`{name}` is `true` or `false`, without quotes"
            )));
        }
        Value::Array(items) if takes_many => items.iter().map(text).collect::<Result<_, _>>()?,
        Value::Table(macros) if name == "define" => {
            let define = |(name, value)| Ok(format!("{name}={}", text(value)?));
            macros.iter().map(define).collect::<Result<_, Problem>>()?
        }
        single => vec![text(single)?],
    };
    let arguments = Vec::from_iter(texts.iter().map(|text| format!("--{name}={text}")));
    ProjectOptions::try_parse_from(&arguments)
        .map(|_| arguments)
        .map_err(|error| refusal(name, &error))
}

/// The parser's complaint, without its advice about command lines.
fn refusal(name: &str, error: &clap::Error) -> Problem {
    let value = error.get(ContextKind::InvalidValue).map_or(String::new(), ToString::to_string);
    let cause = error.source().map_or(String::new(), |cause| format!(": {cause}"));
    let help = match error.get(ContextKind::ValidValue) {
        Some(ContextValue::Strings(valid)) => {
            let all = || format!("it takes {}", valid.join(", "));
            Some(suggest(&value, valid.iter().map(String::as_str)).unwrap_or_else(all))
        }
        _ => None,
    };
    Problem::new(format_args!("`{name}` cannot be `{value}`{cause}")).help(help)
}
