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
    use saltus::internal::engine::OPENING;
    use saltus::internal::engine::gpu::Adapter;

    let adapters = Adapter::all();
    for adapter in &adapters {
        let (limit, pci) = (bytesize::ByteSize(adapter.binding_limit()), adapter.pci_ids().join(" at "));
        writeln!(out, "{adapter}\n    index {}; PCI id {pci}", adapter.index)?;
        let memory = adapter.memory().map(|pool| format!("; {pool}"));
        writeln!(out, "    driver {}; buffers up to {limit}{}", adapter.driver(), memory.unwrap_or_default())?;
        adapter.caveat().map_or(Ok(()), |caveat| writeln!(out, "    {caveat}"))?;
    }
    let cards = match Adapter::automatic(&adapters) {
        Ok(cards) => cards,
        Err(cause) => return writeln!(out, "auto picks cpu: {cause}."),
    };
    match adapters.first() {
        Some(best) => writeln!(out, "gpu picks {best}.")?,
        None => writeln!(out, "No adapter was found.")?,
    }
    match Vec::from_iter(cards.iter().map(Adapter::to_string)).join(" and ") {
        cards if cards.is_empty() => writeln!(out, "auto picks cpu: there is no hardware GPU."),
        cards => writeln!(out, "auto picks cpu, and adds {cards} to a job of over {} s.", OPENING.as_secs()),
    }
}

#[cfg(not(feature = "gpu"))]
fn list(out: &mut dyn Write) -> std::io::Result<()> {
    writeln!(out, "This saltus was built without the gpu feature.\nauto picks cpu.")
}
