//! `break`, `step` and `print` at the prompt.

use std::io::{self, Write};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use lslvm_editor::debugger::{
    Breakpoints, Debugger, Frontend, LineBreakpoint, Lines, Reason, Resume, Scope, Stop, Stride,
};
use lslvm_scene::wording::Printable;
use lslvm_scene::{Problem, World};
use lslvm_vm::Halted;
use lslvm_world::{Moment, SharedWatcher, written};

use crate::output;

const HELP: &str = "while a script is stopped, type step, next, finish, continue, print EXPRESSION, where, break or unbreak";

/// The line editor's thread, which both the prompt and a stopped script read from.
#[derive(Clone)]
pub struct Keyboard {
    /// Asks for one more line, and says whether that is inside a block.
    pub asks: Sender<bool>,
    pub lines: Arc<Mutex<Receiver<String>>>,
}

pub struct Debugging(Arc<Mutex<Debugger<Terminal>>>);

struct Terminal {
    keyboard: Keyboard,
    /// If so, standard output takes nothing else.
    is_json: bool,
    /// The script that has stopped last.
    script: Option<u64>,
}

impl Keyboard {
    pub fn lines(&self) -> MutexGuard<'_, Receiver<String>> {
        self.lines.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn close(&self) {
        *self.lines() = mpsc::channel().1;
    }
}

impl Debugging {
    pub fn new(keyboard: Keyboard, is_json: bool) -> Self {
        let terminal = Terminal { keyboard, is_json, script: None };
        Self(Arc::new(Mutex::new(Debugger::new(terminal, Breakpoints::default(), false))))
    }

    pub fn watcher(&self) -> SharedWatcher {
        SharedWatcher(self.0.clone())
    }

    /// Carries out a line that is typed while no script is stopped, and says whether it was a debugger's.
    pub fn obey(&self, line: &str, world: &World) -> bool {
        let (command, rest) = split(line);
        if world.known_names().contains(command) {
            return false;
        }
        let debugger = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if line == "step" {
            debugger.pause();
            debugger.frontend.say("the next line that any script comes to will stop it");
            return true;
        }
        debugger.frontend.obey(command, rest, &world.regions.moment(), &mut debugger.breakpoints)
    }
}

fn split(line: &str) -> (&str, &str) {
    line.trim().split_once(' ').map_or((line.trim(), ""), |(command, rest)| (command, rest.trim()))
}

impl Terminal {
    /// Carries out what can be typed at any time, and says whether the command is one of those.
    fn obey(
        &mut self,
        command: &str,
        rest: &str,
        moment: &dyn Moment,
        breakpoints: &mut Breakpoints,
    ) -> bool {
        let answer = match command {
            "break" => set_breakpoint(rest, moment, breakpoints),
            "unbreak" => remove_breakpoints(rest, moment, breakpoints),
            "print" => self.script_in(moment).and_then(|script| {
                breakpoints
                    .evaluator
                    .value(Scope::innermost(script), rest)
                    .map(|value| format!("{rest} = {}", written(&value)))
            }),
            _ => return false,
        };
        match answer {
            Ok(text) => self.say(&text),
            Err(cause) => output::report(Problem::new(cause)),
        }
        true
    }

    /// The script that has stopped last, or else the only one.
    fn script_in<'a>(&self, moment: &'a dyn Moment) -> Result<Halted<'a>, String> {
        let scripts = moment.scripts();
        let found =
            scripts.iter().find(|(number, ..)| self.script == Some(*number) || scripts.len() == 1);
        Ok(found.ok_or("no script has stopped; `show OBJECT.SCRIPT` lists the globals of any")?.2)
    }

    fn show_frames(&mut self, moment: &dyn Moment, most: usize) {
        let Ok(script) = self.script_in(moment) else { return };
        let module = script.program().module();
        for site in (0..script.depth()).rev().take(most).map(|frame| module[script.site(frame)]) {
            let (file, line) = (module.file_name(site.position.file), site.position.line);
            self.say(&format!("in {} at {file}:{line}", module[site.function].name));
        }
    }
}

impl Frontend for Terminal {
    fn stopped(&mut self, stop: &mut Stop<'_>, reason: &Reason) -> Resume {
        self.script = stop.script;
        if let Reason::Fault(fault) = reason {
            self.say(&fault.to_string());
        }
        self.show_frames(stop.moment, 1);
        let step =
            |stride| stop.script.map_or(Resume::Pause, |script| Resume::Step(script, stride));
        while let Some(line) =
            self.keyboard.asks.send(false).ok().and_then(|()| self.keyboard.lines().recv().ok())
        {
            match split(&line) {
                ("step", "") => return step(Stride::In),
                ("next", "") => return step(Stride::Over),
                ("finish", "") => return step(Stride::Out),
                ("continue", "") => return Resume::Continue,
                ("quit" | "exit", "") => break,
                ("where", "") => self.show_frames(stop.moment, usize::MAX),
                ("", _) => {}
                (command, rest) if self.obey(command, rest, stop.moment, stop.breakpoints) => {}
                _ => output::note(HELP),
            }
        }
        // The handler runs to its end, and then the prompt finds its input closed.
        self.keyboard.close();
        stop.breakpoints.change_lines(Vec::clear);
        Resume::Continue
    }

    fn say(&mut self, text: &str) {
        match self.is_json {
            true => output::note(Printable(text)),
            false => _ = writeln!(io::stdout(), "{}", Printable(text)),
        }
    }

    fn sees_every_tick(&self) -> bool {
        false
    }
}

fn set_breakpoint(
    text: &str,
    moment: &dyn Moment,
    breakpoints: &mut Breakpoints,
) -> Result<String, String> {
    let (place, condition) =
        text.split_once(" if ").map_or((text, None), |(place, it)| (place, Some(it.into())));
    let (file, line) = find_line(place, moment)?;
    let breakpoint =
        LineBreakpoint { id: 0, file: file.as_str().into(), line, condition, message: None };
    breakpoints.change_lines(|all| all.push(breakpoint));
    Ok(format!("breakpoint at {file}:{line}"))
}

/// With no place, all of them.
fn remove_breakpoints(
    place: &str,
    moment: &dyn Moment,
    breakpoints: &mut Breakpoints,
) -> Result<String, String> {
    let place = (!place.is_empty()).then(|| find_line(place, moment)).transpose()?;
    let is_kept = |it: &LineBreakpoint| {
        place.as_ref().is_some_and(|(file, line)| it.file != Path::new(file) || it.line != *line)
    };
    breakpoints.change_lines(|all| all.retain(is_kept));
    Ok(format!("breakpoints left: {}", breakpoints.on_lines().len()))
}

/// Reads `FILE:LINE`. The file needs only enough of its path to tell it from the others that have code there.
fn find_line(place: &str, moment: &dyn Moment) -> Result<(String, u32), String> {
    let (name, line) = place.trim().rsplit_once(':').unwrap_or(("", place.trim()));
    let line = line.parse().map_err(|_| "a breakpoint's place is written as FILE:LINE")?;
    let mut found = Vec::new();
    for (.., script) in moment.scripts() {
        let module = script.program().module();
        let is_named = |file: &&String| {
            Path::new(file).ends_with(name) || Path::new(file).with_extension("").ends_with(name)
        };
        for file in module.files.iter().filter(is_named) {
            found.extend(
                Lines::of(module)
                    .find(module, file.as_ref(), line)
                    .map(|(line, _)| (file.clone(), line)),
            );
        }
    }
    found.sort();
    found.dedup_by(|later, earlier| later.0 == earlier.0);
    match &found[..] {
        [only] => Ok(only.clone()),
        [] => Err(format!("no script here was compiled from code at {place}")),
        [first, second, ..] => Err(format!("{place} could be in {} or in {}", first.0, second.0)),
    }
}
