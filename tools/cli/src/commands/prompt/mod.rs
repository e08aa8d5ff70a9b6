//! `lslvm run --interactive`: scene lines, typed at a prompt.
//!
//! The line editor has a thread of its own, so that the world can run while it waits.

mod debugging;

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use lslvm_scene::{Error, KnownNames, Player, Problem, Scene, SourceFile};
use rustyline::error::ReadlineError;
use rustyline::history::MemHistory;
use rustyline::{CompletionType, Config, Context, Editor, ExternalPrinter};

use self::debugging::{Debugging, Keyboard};
use crate::failure::{Failure, SCRIPT_FAILED};
use crate::output;

/// How long the world runs after an action, so that its effects are seen.
const REACTION_TIME: Duration = Duration::from_secs(2);
/// How often a world in real time catches up while the prompt waits.
const POLL_INTERVAL: Duration = Duration::from_millis(20);

const HELP: &str = "\
Type a line of a scene. Tab completes a word, and `quit` or Ctrl-D ends.
  avatar ann \"Ann Tester\"        object door ./door          wait 2s
  ann touches door               ann says \"open\" on 1        ann presses \"OK\"
  ann sits on chair              ann stands                  ann pays vendor 10
  ann grants                     send door 1 \"text\"          expect chat \"*open*\"
  show door.lock                 call door.lock f(1)         put door lock.lsl
  break lock.lsl:12 [if COND]    unbreak [lock.lsl:12]       step, print EXPRESSION";

pub struct Prompt {
    keyboard: Keyboard,
    pub debugging: Debugging,
    names: Arc<Mutex<KnownNames>>,
}

/// Reports what has gone wrong, and fails only if there is no going on.
type Judge<'a> = dyn FnMut(Result<(), Error>) -> Result<(), Failure> + 'a;

/// Writes above the line that is being typed.
pub struct AbovePrompt {
    printer: Box<dyn ExternalPrinter>,
    unprinted: Vec<u8>,
}

struct Completion(Arc<Mutex<KnownNames>>);

impl Prompt {
    /// In real time the world writes while the user types, so it also gives a writer for that.
    pub fn open(realtime: bool, is_json: bool) -> Result<(Self, Option<AbovePrompt>), Failure> {
        let unusable =
            |error| Error::unreadable(Path::new("the terminal"), io::Error::other(error));
        let config =
            Config::builder().auto_add_history(true).completion_type(CompletionType::List).build();
        let mut editor = Editor::with_history(config, MemHistory::new()).map_err(unusable)?;
        let names = Arc::<Mutex<KnownNames>>::default();
        editor.set_helper(Some(Completion(names.clone())));
        let printer = realtime.then(|| editor.create_external_printer().ok()).flatten();
        let above = printer
            .map(|printer| AbovePrompt { printer: Box::new(printer), unprinted: Vec::new() });

        let ((asks, asked), (typed, lines)) = (mpsc::channel(), mpsc::channel());
        let signs = if io::stdin().is_terminal() { ["> ", ". "] } else { [""; 2] };
        thread::spawn(move || {
            while let Ok(is_in_block) = asked.recv() {
                match editor.readline(signs[usize::from(is_in_block)]) {
                    Ok(line) => _ = typed.send(line),
                    Err(ReadlineError::Interrupted) => _ = typed.send(String::new()),
                    Err(ReadlineError::Eof) => break,
                    Err(error) => return output::report(Problem::new(error)),
                }
            }
        });
        let keyboard = Keyboard { asks, lines: Arc::new(Mutex::new(lines)) };
        Ok((Self { debugging: Debugging::new(keyboard.clone(), is_json), keyboard, names }, above))
    }

    /// Plays lines until there are no more. A line that is not understood is only reported; one
    /// that the scripts do not live up to also fails the run, at its end.
    pub fn converse(&self, player: &mut Player<'_>) -> Result<(), Failure> {
        if io::stdin().is_terminal() {
            output::note("Type a line of a scene, `help` or `quit`.");
        }
        player.world.settings.must_finish = true;
        let (mut outcome, mut has_acted, mut lines_read) = (Ok(()), true, 0);
        let mut judge = |played: Result<(), Error>| match played.map_err(Failure::from) {
            Err(closed @ Failure::Output(_)) => Err(closed),
            Err(failure) => {
                failure.report();
                if failure.status() == SCRIPT_FAILED {
                    outcome = Err(Failure::SCRIPT);
                }
                Ok(())
            }
            Ok(()) => Ok(()),
        };
        loop {
            if std::mem::take(&mut has_acted) && player.world.paced_from.is_none() {
                judge(player.run_on(player.world.now().after(REACTION_TIME.into())).map(drop))?;
                judge(player.world.take_breaches())?;
            }
            let Some(lines) = self.next_lines(player, &mut judge)? else { break };
            // Blank lines before them give them their numbers.
            let file = SourceFile::of_text("input", &("\n".repeat(lines_read) + &lines));
            lines_read += lines.split('\n').count();
            match lines.trim() {
                "quit" | "exit" => break,
                "help" | "?" => output::note(HELP),
                line if self.debugging.obey(line, player.world) => {}
                _ => {
                    let scene = player.world.parse(file);
                    has_acted = scene.as_ref().is_ok_and(Scene::has_effect);
                    judge(scene.and_then(|scene| player.play(&scene)))?;
                }
            }
        }
        outcome
    }

    /// One line, or a whole block. `None` at the end of the input, or of `--for`.
    fn next_lines(
        &self,
        player: &mut Player<'_>,
        judge: &mut Judge<'_>,
    ) -> Result<Option<String>, Failure> {
        let Some(mut lines) = self.next_line(player, false, judge)? else { return Ok(None) };
        let mut depth = Scene::depth_after(&lines, 0);
        while depth > 0
            && let Some(line) = self.next_line(player, true, judge)?
        {
            depth = Scene::depth_after(&line, depth);
            lines.extend(["\n", &line]);
        }
        Ok(Some(lines))
    }

    fn next_line(
        &self,
        player: &mut Player<'_>,
        is_in_block: bool,
        judge: &mut Judge<'_>,
    ) -> Result<Option<String>, Failure> {
        let is_over = player.world.is_out_of_time() && io::stdin().is_terminal();
        if is_over || self.keyboard.asks.send(is_in_block).is_err() {
            return Ok(None);
        }
        loop {
            *self.names.lock().unwrap_or_else(PoisonError::into_inner) = player.world.known_names();
            let Some(started) = player.world.paced_from else {
                return Ok(self.keyboard.lines().recv().ok());
            };
            let line = self.keyboard.lines().recv_timeout(POLL_INTERVAL);
            let now = player.world.epoch().after(started.elapsed().into()).next_frame();
            judge(player.catch_up(now).and_then(|()| player.world.take_breaches()))?;
            if line != Err(RecvTimeoutError::Timeout) {
                return Ok(line.ok());
            }
        }
    }
}

impl Write for AbovePrompt {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.unprinted.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        let text = String::from_utf8_lossy(&std::mem::take(&mut self.unprinted)).into_owned();
        if text.is_empty() { Ok(()) } else { self.printer.print(text).map_err(io::Error::other) }
    }
}

impl rustyline::completion::Completer for Completion {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        at: usize,
        _: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let names = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(lslvm_scene::complete(&line[..at], &names))
    }
}

impl rustyline::hint::Hinter for Completion {
    type Hint = String;
}
impl rustyline::highlight::Highlighter for Completion {}
impl rustyline::validate::Validator for Completion {}
impl rustyline::Helper for Completion {}
