//! The `lslvm` command. All of it is in `tools/cli`.

fn main() -> std::process::ExitCode {
    lslvm_cli::main()
}
