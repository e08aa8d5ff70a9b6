//! Chooses how the interpreter gets from one instruction to the next.

use std::env;

fn main() {
    let setting = |name| env::var(name).unwrap_or_default();
    // Threading is fast only if calls in tail position become jumps, which these builds are known
    // to do.
    let makes_tail_calls = matches!(&*setting("OPT_LEVEL"), "2" | "3")
        && matches!(&*setting("CARGO_CFG_TARGET_ARCH"), "x86_64" | "aarch64")
        && env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_none();
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(threaded)");
    if makes_tail_calls && env::var_os("CARGO_FEATURE_NO_THREADED_DISPATCH").is_none() {
        println!("cargo::rustc-cfg=threaded");
    }
}
