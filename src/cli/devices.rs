//! `saltus devices`.

use std::io::Write;
use std::path::PathBuf;

use saltus::Result;

use super::Status;
use super::sink::Sink;

/// List the GPU adapters, and say what `--backend auto` picks
#[derive(clap::Args)]
#[command(after_help = "Example:\n  saltus devices")]
pub struct Args {
    /// Where to write; - is stdout
    #[arg(long, value_name = "FILE", default_value = "-")]
    out: PathBuf,
}

pub fn run(args: Args) -> Result<Status> {
    Sink::open(&args.out)?.write(|out| Ok(list(out)?))?;
    Ok(Status::Done)
}

#[cfg(feature = "gpu")]
fn list(out: &mut dyn Write) -> std::io::Result<()> {
    use saltus::internal::engine::gpu::{Adapter, PAYING_WORK, automatic};

    let adapters = Adapter::all();
    for adapter in &adapters {
        let limit = bytesize::ByteSize(adapter.binding_limit());
        writeln!(out, "{adapter}\n    driver {}; buffers up to {limit}", adapter.driver())?;
    }
    match adapters.first() {
        Some(best) => writeln!(out, "gpu picks {best}.")?,
        None => writeln!(out, "No adapter was found.")?,
    }
    match automatic(&adapters) {
        Some(card) => {
            writeln!(out, "auto picks {card} once three-heap codes × heaps² reach {PAYING_WORK:e}, else cpu.")
        }
        None => writeln!(out, "auto picks cpu: there is no discrete GPU."),
    }
}

#[cfg(not(feature = "gpu"))]
fn list(out: &mut dyn Write) -> std::io::Result<()> {
    writeln!(out, "This saltus was built without the gpu feature.\nauto picks cpu.")
}
