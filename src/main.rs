//! The `super2048` command.

fn main() -> std::process::ExitCode {
    super2048::cli::main()
}
