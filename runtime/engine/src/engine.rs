//! Compiling and loading, with the host's own functions.

use std::fmt;
use std::sync::Arc;

use lslvm_compiler::ir::Import;
use lslvm_compiler::{Compilation, Options, Preprocessor, Source, Value as Inner};
use lslvm_vm::Native;

use crate::internal::Pipeline;
use crate::{Diagnostic, Error, HostFunction, Instance, Region, Reply, Script, Value, host};

/// What executes a script. All give the same results, and what one has saved any other resumes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// The bytecode interpreter. It is the default without the `jit` feature.
    #[cfg_attr(not(feature = "jit"), default)]
    Interpreter,
    /// Machine code from Cranelift. It is the default with the `jit` feature, and an error without it.
    #[cfg_attr(feature = "jit", default)]
    Jit,
    /// Starts in the interpreter, and moves hot code to the JIT, which compiles it on a thread of its
    /// own. Where there is no JIT, it only interprets.
    Auto,
}

/// Compiles scripts, and opens what has been saved. It touches no file and no network.
///
/// Any number of threads can share one. Scripts and regions do not borrow it.
#[derive(Clone, Default)]
pub struct Engine {
    pub(crate) pipeline: Pipeline,
    pub(crate) defines: Vec<String>,
}

impl Engine {
    /// One that knows Second Life's functions and constants, and no others.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lets the scripts that are compiled or loaded from now on call `function`.
    ///
    /// It hides a library function of the same name, and a script's own function hides it. If it
    /// panics, the script faults. The name must be an identifier that is not defined yet.
    pub fn define_function<Parameters, F: HostFunction<Parameters>>(
        &mut self,
        name: &str,
        function: F,
    ) -> Result<(), Error> {
        self.require_free(name)?;
        let signature =
            Import { name: name.into(), parameters: F::PARAMETERS.into(), result: F::RESULT };
        let name = name.to_owned();
        let native: Native = Arc::new(move |arguments| {
            host::answer(&name, F::RESULT, || {
                match function.call_with(arguments.into_iter().map(Value::of).collect()) {
                    Ok(value) => value.map_or(Reply::Nothing, Reply::Value),
                    Err(error) => Reply::Fault(error),
                }
            })
        });
        self.pipeline.define_function(signature, native);
        Ok(())
    }

    /// Gives a name to a value, which is compiled into the scripts that use it.
    ///
    /// The name must be an identifier that is not defined yet, and the value no list and no NaN.
    pub fn define_constant(&mut self, name: &str, value: impl Into<Value>) -> Result<(), Error> {
        self.require_free(name)?;
        let value = value.into();
        let is_nan = value.ne(&value);
        let value = value.into_inner().ok().filter(|it| !is_nan && !matches!(it, Inner::List(_)));
        let value = value.ok_or_else(|| {
            Error::refused(format_args!("cannot define `{name}`: a constant is no list and no NaN"))
        })?;
        self.pipeline.define_constant(name, value);
        Ok(())
    }

    /// Defines a macro for the scripts that are compiled from now on, as `-D` does: `NAME`, which
    /// stands for 1, or `NAME=TEXT`.
    pub fn define_macro(&mut self, definition: &str) -> Result<(), Error> {
        lslvm_compiler::check_define(definition).map_err(Error::refused)?;
        self.defines.push(definition.into());
        Ok(())
    }

    /// Compiles LSL, with Firestorm's preprocessor if it needs that. `name` is what diagnostics and
    /// faults call the source, such as `door.lsl`. An `#include` is an error.
    pub fn compile(&self, name: &str, source: &str) -> Result<Script, Error> {
        self.compile_with_resolver(name, source, |_, _| {
            Err("`Engine::compile` has no resolver".into())
        })
    }

    /// Likewise, and `resolver` finds what the script includes.
    ///
    /// It is given the name in the `#include`, and that of the source which has the directive. It
    /// gives the file's own name and its text, or why there is none. Files of one name are taken to
    /// be the same. The script chooses the first argument, so a resolver that reads files must
    /// keep to its own folders.
    pub fn compile_with_resolver(
        &self,
        name: &str,
        source: &str,
        mut resolver: impl FnMut(&str, &str) -> Result<(String, String), String>,
    ) -> Result<Script, Error> {
        let source = Source::named(name, source);
        let resolver = &mut |name: &str, from: &str| {
            resolver(name, from).map(|(name, text)| Source::named(&name, text))
        };
        let preprocessor =
            Preprocessor { resolver: Some(resolver), defines: &self.defines, is_forced: false };
        let options = Options { advises: true, ..Options::default() };
        self.script_of(&source, self.pipeline.compile_lsl(&source, options, preprocessor))
    }

    /// Reads the text form of the IR, which other languages can be compiled to.
    pub fn compile_ir(&self, name: &str, text: &str) -> Result<Script, Error> {
        let source = Source::named(name, text);
        self.script_of(&source, self.pipeline.compile_ir(&source))
    }

    /// Verifies a compiled script, from [`Script::to_bytes`] or `lslvm build`.
    pub fn load(&self, bytes: &[u8]) -> Result<Script, Error> {
        let module = self.pipeline.read_module(bytes);
        let module = module.map_err(|cause| Error::unloadable("the script", cause))?;
        Ok(Script::new(self.pipeline.script(module), Vec::new()))
    }

    /// Resumes what [`Instance::save`] has written, with the budget that it had.
    ///
    /// While another instance of the same script is alive on `backend`, nothing is compiled.
    pub fn restore_instance(&self, bytes: &[u8], backend: Backend) -> Result<Instance, Error> {
        Instance::restore(bytes, self.pipeline.linker(backend))
            .map_err(|cause| Error::unloadable("the instance", cause))
    }

    /// An empty region, whose scripts run on `backend`.
    ///
    /// Its keys and random numbers follow from `name` and `seed`. Regions that exchange travellers
    /// should differ in one of them.
    pub fn new_region(&self, name: &str, seed: u64, backend: Backend) -> Region {
        let settings = lslvm_world::Settings { seed, shuffle: false };
        Region::new(lslvm_world::Region::named(settings, name), self.pipeline.clone(), backend)
    }

    /// Resumes a saved world. [`Region::save`] writes one region, and `lslvm run --save` may write more.
    pub fn restore_regions(&self, bytes: &[u8], backend: Backend) -> Result<Vec<Region>, Error> {
        let regions = self.pipeline.restore_world(bytes, backend);
        let regions = regions.map_err(|cause| Error::unloadable("the world", cause))?;
        Ok(regions.into_iter().map(|it| Region::new(it, self.pipeline.clone(), backend)).collect())
    }

    fn script_of(&self, source: &Source, compilation: Compilation) -> Result<Script, Error> {
        let Compilation { module, diagnostics, included } = compilation;
        let diagnostics = diagnostics
            .into_iter()
            .map(|found| Diagnostic::of(source.or_included(&included, found.file), found))
            .collect();
        match module {
            Some(module) => Ok(Script::new(self.pipeline.script(module), diagnostics)),
            None => Err(Error::of_diagnostics(diagnostics)),
        }
    }

    fn require_free(&self, name: &str) -> Result<(), Error> {
        let objection = self.pipeline.vocabulary().objection_to(name);
        objection.map_or(Ok(()), |cause| {
            Err(Error::refused(format_args!("cannot define `{name}`: {cause}")))
        })
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Engine").finish_non_exhaustive()
    }
}
