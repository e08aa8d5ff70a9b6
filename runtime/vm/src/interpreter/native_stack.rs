//! Bounds the native stack that threaded dispatch takes, whatever the compiler makes of it.
//!
//! Rust does not promise that a handler's last call becomes a jump, and each one that does not keeps
//! a frame. So loops, calls and returns *probe* the stack, and the encoder adds a `Probe` to any path
//! that runs for long without one. When a probe finds the stack deep, all the handlers return, and
//! dispatch starts afresh.

use super::machine::STACK_LIMIT;
use crate::backend::Context;

/// How far the stack may grow before a probe finds it deep.
const ALLOWED_BYTES: usize = 16 << 10;

/// A path is given a probe once it has gone this many words of bytecode without one.
pub(super) const WORDS_BETWEEN_PROBES: usize = 256;

/// Allows the stack to grow from where it is now.
pub(super) fn set_limit(context: &mut Context) {
    context.backend_words[STACK_LIMIT] = address_of_local().saturating_sub(ALLOWED_BYTES);
}

/// # Safety
/// `context` is the running instance's.
#[inline(always)]
pub(super) unsafe fn is_deep(context: *const Context) -> bool {
    // A handler reads the register, since a local's address would itself prevent the jump.
    // SAFETY: the context is alive, and the assembly reads only that word and the stack pointer.
    unsafe {
        cfg_select! {
            all(threaded, target_arch = "x86_64") => {
                std::arch::asm!(
                    "cmp rsp, [{context:r} + {limit}]",
                    "jb {deep}",
                    context = in(reg) context,
                    limit = const std::mem::offset_of!(Context, backend_words) + STACK_LIMIT * size_of::<usize>(),
                    deep = label {
                        std::hint::cold_path();
                        return true;
                    },
                    options(nostack, readonly),
                );
                false
            }
            all(threaded, target_arch = "aarch64") => {
                let pointer: usize;
                std::arch::asm!("mov {}, sp", out(reg) pointer, options(nomem, nostack, preserves_flags));
                pointer < (*context).backend_words[STACK_LIMIT]
            }
            _ => { cfg!(test) && address_of_local() < (*context).backend_words[STACK_LIMIT] }
        }
    }
}

#[inline(always)]
fn address_of_local() -> usize {
    let local = 0_u8;
    (&raw const local).addr()
}

/// Where these are not threaded, their dispatch never jumps, which is the worst that a compiler can do.
#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use lslvm_compiler::Source;
    use lslvm_compiler::builtins::{Builtin, Event};

    use super::address_of_local;
    use crate::{
        Argument, Host, Instance, Interpreter, MAX_LIMIT, Outcome, Profile, Program, Reply,
        SpareSlices,
    };

    const MOST_BYTES: usize = 128 << 10;

    /// Notes the lowest address at which the script has printed.
    struct Gauge(usize);

    impl Host for Gauge {
        fn call(&mut self, _: Builtin, _: &[Argument<'_>]) -> Reply {
            Reply::Nothing
        }

        fn print(&mut self, _: &str) -> Reply {
            self.0 = self.0.min(address_of_local());
            Reply::Nothing
        }
    }

    /// Runs `body` twice, since the first run stops at each new peak of memory. It must leave `total`
    /// in the global `n`.
    fn check(functions: &str, body: &str, total: i32, slice: u32) {
        let text = format!(
            "integer n; vector v; {functions} \
            default {{ state_entry() {{ n = 0; integer i; {body} print(n); }} }}"
        );
        let compilation = lslvm_compiler::compile(&Source::new(text));
        let module = compilation.module.unwrap_or_else(|| panic!("{:?}", compilation.diagnostics));
        let program = Arc::new(Program::new(module, Profile::Mono));
        let backend = Interpreter::new(program.clone());
        let mut instance = Instance::new(program, MAX_LIMIT, 0).unwrap();
        let mut gauge = Gauge(usize::MAX);
        for _ in 0..2 {
            instance.begin(Event::named("state_entry").unwrap(), &[]);
            let spares = SpareSlices::new(u16::MAX, slice);
            let outcome = instance.run_with_spares(&backend, &mut gauge, &mut { slice }, spares);
            assert_eq!(outcome, Outcome::Finished { next_state: None });
            assert_eq!(instance.global("n"), Some(lslvm_compiler::Value::Integer(total)));
        }
        let taken = address_of_local() - gauge.0;
        assert!(taken < MOST_BYTES, "it has taken {taken} bytes of native stack");
    }

    #[test]
    fn a_loop_takes_little_stack() {
        for slice in [u32::MAX, 1] {
            check(
                "",
                "for (; i < 20000; ++i) { v = v % <1, 2, 3> * ZERO_ROTATION; ++n; }",
                20_000,
                slice,
            );
        }
    }

    #[test]
    fn repaying_an_overdraft_takes_little_stack() {
        let search = "llSubStringIndex(s, \"b\");".repeat(40);
        let body =
            format!("string s = \"a\"; for (; i < 14; ++i) s += s; {search} while (++n < 2);");
        check("", &body, 2, 1);
    }

    #[test]
    fn calls_and_returns_take_little_stack() {
        let going_down = "f(integer k) { ++n; if (k) f(k - 1); else print(n); }";
        let coming_up = "f(integer k) { if (k) f(k - 1); if (++n > 5000) print(n); }";
        for function in [going_down, coming_up] {
            // The first call grows the call stack, so that the second has no reason to stop.
            check(function, "f(5000); n = 0; f(5000);", 5001, u32::MAX);
        }
    }

    #[test]
    fn long_code_takes_little_stack() {
        check("", &"v = v % <1, 2, 3>; ++n;".repeat(4000), 4000, u32::MAX);
        check("", &"if (n < 0) { v = -v; v = -v; }".repeat(4000), 0, u32::MAX);
    }

    #[test]
    fn a_long_list_of_arguments_takes_little_stack() {
        let parameters: Vec<_> = (0..4000).map(|index| format!("integer p{index}")).collect();
        let function = format!("f({}) {{ print(n += p0); }}", parameters.join(", "));
        let call = format!("f({});", ["1"; 4000].join(", "));
        check(&function, &call.repeat(2), 2, u32::MAX);
    }
}
