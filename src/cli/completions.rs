//! `saltus completions`.

use std::path::PathBuf;

use clap::CommandFactory;
use clap_complete::Shell;
use saltus::Result;

use super::sink::Sink;
use super::{Cli, Status};

/// Print a script that completes commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  source <(saltus completions bash)
  saltus completions fish --out ~/.config/fish/completions/saltus.fish")]
pub struct Args {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
    /// Where to write; - is stdout
    #[arg(long, value_name = "FILE", default_value = "-")]
    out: PathBuf,
}

pub fn run(args: Args) -> Result<Status> {
    // Through memory, since the generator panics when a write fails.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "saltus", &mut script);
    Sink::open(&args.out)?.write(|out| Ok(out.write_all(&script)?))?;
    Ok(Status::Done)
}
