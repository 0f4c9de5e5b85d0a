//! Which adapters a run gets.

use wgpu::AdapterInfo;

use super::{Adapter, Gpu};
use crate::engine::{Crew, Hardware, Method, OPENING, OpenedCards, Worker};
use crate::game::Rules;
use crate::{Error, Game, Result};

/// For `--backend gpu`: the adapters that are named, or else the best.
pub fn cards_alone(hardware: &Hardware, games: &[Game]) -> Result<Crew> {
    // A subtraction set is written alike whether or not it fits a code, so a large one stays on the processor.
    let is_accepted = |game| Method::of(game).has_move_masks() || matches!(Rules::of(game), Rules::Subtraction(_));
    if let Some(game) = games.iter().find(|game| !is_accepted(game)) {
        return Err(Error::Input(format!(
            "the gpu back end runs only finite codes with hexadecimal digits, not {game}; use --backend auto"
        )));
    }
    let cards = open(&Adapter::chosen(&hardware.adapters)?, hardware);
    Ok(Crew::of_cards(cards.into_iter().collect::<Result<Vec<_>>>()?))
}

/// For `--backend auto`: the adapters that are named, at once, or else all the hardware once a job proves long.
pub fn cards_and_cores(hardware: &Hardware) -> Result<Crew> {
    let crew = Crew::cpu().warning_by(hardware.warn);
    if !hardware.adapters.is_empty() {
        return Ok(crew.with_cards(open(&Adapter::chosen(&hardware.adapters)?, hardware)));
    }
    if granted_by_slurm(environment) == Some(0) {
        return Ok(crew);
    }
    let hardware = hardware.clone();
    Ok(crew.with_cards_if_long(OPENING, move || match Adapter::automatic(&Adapter::all()) {
        Ok(adapters) => open(&adapters, &hardware),
        Err(error) => vec![Err(error)],
    }))
}

fn open(adapters: &[Adapter], hardware: &Hardware) -> OpenedCards {
    let open = |adapter: &Adapter| {
        adapter.caveat().inspect(|caveat| (hardware.warn)(&format!("{adapter}: {caveat}")));
        Ok(Box::new(Gpu::open(adapter, hardware.gpu_memory)?) as Box<dyn Worker>)
    };
    adapters.iter().map(open).collect()
}

impl Adapter {
    /// The adapters that these names pick, each once. With no name, it is the best that this job may use.
    pub fn chosen(names: &[String]) -> Result<Vec<Adapter>> {
        let all = Adapter::all();
        let Some(best) = all.first() else {
            let cause = "no adapter that can run compute shaders was found; install a driver or use --backend cpu";
            return Err(Error::Input(cause.into()));
        };
        if names.is_empty() {
            return Ok(vec![Adapter::automatic(&all)?.first().unwrap_or(best).clone()]);
        }
        let mut chosen = names.iter().map(|name| Adapter::find(&all, name)).collect::<Result<Vec<_>>>()?;
        chosen.sort_by_key(|adapter| adapter.index);
        chosen.dedup_by_key(|adapter| adapter.index);
        Ok(chosen)
    }

    /// By index, or else the best whose PCI id is `name` or whose description contains it, in either case.
    fn find(all: &[Adapter], name: &str) -> Result<Adapter> {
        let wanted = name.trim().to_lowercase();
        let by_index = wanted.parse().ok().and_then(|index: usize| all.get(index));
        // `lspci` leaves the domain out, and `nvidia-smi` writes it with eight digits.
        let is_pci_id = |id: &String| [id, &format!("0000{id}")].contains(&&wanted) || *id == format!("0000:{wanted}");
        let matches = |adapter: &&Adapter| {
            adapter.pci_ids().iter().any(is_pci_id) || adapter.to_string().to_lowercase().contains(&wanted)
        };
        by_index.or_else(|| all.iter().find(matches)).cloned().ok_or_else(|| {
            let listed = all.iter().map(Adapter::to_string).collect::<Vec<_>>().join("; ");
            Error::Input(format!("no adapter matches {name:?}; this machine has: {listed}"))
        })
    }

    /// The hardware among `all`, each card once. Fails if some of it belongs to other Slurm jobs.
    pub fn automatic(all: &[Adapter]) -> Result<Vec<Adapter>> {
        let mut cards = Vec::<Adapter>::new();
        for adapter in all.iter().filter(|adapter| !adapter.is_software()) {
            if !cards.iter().any(|better| may_be_one_card(&better.info, &adapter.info)) {
                cards.push(adapter.clone());
            }
        }
        ensure_granted(cards.len(), granted_by_slurm(environment)).map(|()| cards)
    }
}

/// Each API lists a card again, and so does each driver that is installed for it.
fn may_be_one_card(one: &AdapterInfo, other: &AdapterInfo) -> bool {
    if one.backend != other.backend {
        // The APIs do not agree on what identifies a card, so only one API is used.
        true
    } else if one.device_pci_bus_id.is_empty() || other.device_pci_bus_id.is_empty() {
        (one.vendor, one.device) == (other.vendor, other.device) && one.driver != other.driver
    } else {
        one.device_pci_bus_id == other.device_pci_bus_id
    }
}

fn environment(name: &str) -> Option<String> {
    std::env::var(name).ok()
}

/// How many of this node's cards Slurm gave the job, or `None` outside a job. `variable` reads the environment.
fn granted_by_slurm(variable: impl Fn(&str) -> Option<String>) -> Option<usize> {
    variable("SLURM_JOB_ID")?;
    let listed = || variable("SLURM_STEP_GPUS").or_else(|| variable("SLURM_JOB_GPUS"));
    let counted = variable("SLURM_GPUS_ON_NODE").and_then(|count| count.parse().ok());
    Some(counted.unwrap_or_else(|| listed().map_or(0, |list| list.split_terminator(',').count())))
}

/// Most clusters hide the cards that a job was not given. Where they do not, Slurm's numbers do not say which adapters
/// are the job's, since only CUDA and ROCm go by them.
fn ensure_granted(seen: usize, granted: Option<usize>) -> Result<()> {
    match granted {
        Some(granted) if granted < seen => Err(Error::Input(format!(
            "Slurm gave this job {granted} of the {seen} GPUs that it can see, and a GPU is used only if the job has \
             them all or --adapter names it"
        ))),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use wgpu::{Backend, DeviceType};

    use super::*;

    fn listed(backend: Backend, device: u32, driver: &str, slot: &str) -> AdapterInfo {
        let blank = AdapterInfo::new(DeviceType::DiscreteGpu, backend);
        AdapterInfo { vendor: 0x1002, device, driver: driver.into(), device_pci_bus_id: slot.into(), ..blank }
    }

    #[test]
    fn a_card_under_two_drivers_is_one_card_and_two_of_a_model_are_two() {
        let first = listed(Backend::Vulkan, 7, "radv", "0000:01:00.0");
        let others = [
            (listed(Backend::Vulkan, 7, "amdvlk", "0000:01:00.0"), true),
            (listed(Backend::Vulkan, 7, "amdvlk", ""), true),
            (listed(Backend::Gl, 0, "", ""), true),
            (listed(Backend::Vulkan, 7, "radv", "0000:02:00.0"), false),
            (listed(Backend::Vulkan, 7, "radv", ""), false),
            (listed(Backend::Vulkan, 8, "amdvlk", ""), false),
        ];
        for (other, is_same) in others {
            assert_eq!(may_be_one_card(&first, &other), is_same, "{other:?}");
        }
    }

    #[test]
    fn a_slurm_job_takes_no_card_that_may_be_anothers() {
        let may_use_two = |environment: &str| {
            let value = |name: &str| environment.split(' ').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='));
            ensure_granted(2, granted_by_slurm(|name| value(name).map(String::from))).is_ok()
        };
        for environment in ["", "SLURM_JOB_ID=7 SLURM_GPUS_ON_NODE=2", "SLURM_JOB_ID=7 SLURM_JOB_GPUS=2,3"] {
            assert!(may_use_two(environment), "{environment}");
        }
        for flags in ["", "SLURM_GPUS_ON_NODE=1", "SLURM_JOB_GPUS=", "SLURM_JOB_GPUS=2,3 SLURM_STEP_GPUS=3"] {
            assert!(!may_use_two(&format!("SLURM_JOB_ID=7 {flags}")), "{flags}");
        }
    }
}
