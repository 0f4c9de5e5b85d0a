//! The `saltus` command.

mod cli;

fn main() -> std::process::ExitCode {
    // Mesa's device-select layer only reorders adapters, and complains on stderr where there is no desktop.
    if std::env::var_os("NODEVICE_SELECT").is_none() {
        // SAFETY: no other thread exists yet.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
    cli::main()
}
