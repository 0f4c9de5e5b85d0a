//! `saltus check`.

use std::path::PathBuf;

use saltus::ask::{self, Certificate, CheckRequest, Checked, unwatched};
use saltus::{Budget, Error, Result};

use super::resources::LimitFlags;
use super::sink::Sink;
use super::{Status, args};

/// Check a certificate that `saltus prove` or `saltus misere` wrote
///
/// The first word of the answer is true (exit status 0), false (3) or undecided (4). A malformed file gives 2.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  saltus prove 0.28 --certificate 0.28.json\n  saltus check 0.28.json")]
pub struct Args {
    /// The certificate; - is stdin
    file: PathBuf,
    /// The most work to do, in steps of about one machine-word operation
    #[arg(long, value_name = "STEPS", default_value = "1e12", value_parser = args::count)]
    budget: u64,
    #[command(flatten)]
    limits: LimitFlags,
}

pub fn run(args: Args) -> Result<Status> {
    let mut request = CheckRequest::new(Certificate::read(&args.file)?);
    request.budget = Budget(args.budget);
    request.resources = args.limits.resources();
    let checked = ask::check(&request, unwatched).map_err(|error| match error {
        Error::Input(cause) => Error::Input(format!("{} is a malformed certificate: {cause}", args.file.display())),
        error => error,
    })?;
    let (status, answer) = match checked {
        Checked::True(claim) => (Status::Done, format!("true: {claim}.")),
        Checked::False(cause) => (Status::Refuted, format!("false: {cause}.")),
        Checked::Undecided(cause) => (Status::Undecided, format!("undecided: {cause}.")),
    };
    status.after(Sink::Stdout.write(|out| Ok(writeln!(out, "{answer}")?)))
}
