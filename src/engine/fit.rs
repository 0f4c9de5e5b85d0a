//! Where cards work alone, a class that will outgrow them all is refused before the long work.

use super::card::Card;
use super::shares::MemoryShares;
use super::{Class, Crew, FIRST_STAGE, Goal, Monitor};
use crate::{Error, Result};

/// Early growth often levels off, so a class that seems too large is judged again at this heap.
const SECOND_LOOK: usize = 8192;

/// Fails if some class could not reach the goal's last heap on any of the `cards`.
pub fn ensure_some_card_fits(
    cards: &[Card],
    classes: &[Class],
    goal: Goal,
    shares: MemoryShares,
    monitor: &Monitor,
) -> Result<()> {
    let misfit = |class: &Class, last| {
        let causes = cards.iter().map(|card| card.worker.misfit(class, last, shares.integrated_card));
        causes.collect::<Option<Vec<_>>>()?.pop().filter(|_| !class.reaches(last))
    };
    for class in classes {
        if misfit(class, goal.stage).is_some() || class.reaches(FIRST_STAGE) && misfit(class, goal.last).is_some() {
            let mut further = vec![class.clone()];
            Crew::cpu().advance(&mut further, Goal::only(SECOND_LOOK.min(goal.last / 2)), shares.audit, monitor)?;
            if let Some(cause) = further.iter().find_map(|class| misfit(class, goal.last)) {
                return Err(Error::Input(cause));
            }
        }
    }
    Ok(())
}
