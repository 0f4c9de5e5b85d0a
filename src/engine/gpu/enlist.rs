//! Which adapters join a run.

use super::{Adapter, Gpu};
use crate::engine::{Crew, Hardware, Method, Recruits, Worker};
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
    let adapters = Adapter::chosen(&hardware.adapters)?;
    Ok(Crew::of_cards(open(&adapters, hardware.gpu_memory).into_iter().collect::<Result<Vec<_>>>()?))
}

/// For `--backend auto`: the adapters that are named, at once, or else all the hardware once a job proves long.
pub fn cards_and_cores(hardware: &Hardware) -> Result<Crew> {
    let crew = Crew::cpu().warning_by(hardware.warn);
    if hardware.adapters.is_empty() {
        return Ok(crew.with_reserve(|memory| open(&Adapter::automatic(&Adapter::all()), memory), hardware.gpu_memory));
    }
    Ok(crew.with_cards(open(&Adapter::chosen(&hardware.adapters)?, hardware.gpu_memory)))
}

fn open(adapters: &[Adapter], memory: Option<u64>) -> Recruits {
    adapters.iter().map(|adapter| Ok(Box::new(Gpu::open(adapter, memory)?) as Box<dyn Worker>)).collect()
}
