//! Values on demand for the members of a class, where what one member asks for is computed for all.
//!
//! The prover takes games one by one, and each may need a few hundred heaps past the window. In a wide census hundreds
//! of games share those heaps, so computing them for each game would cost more than the census itself.

use super::{ensure_fits, extend, three_heap, wide};
use crate::engine::{Class, Goal, Method, Monitor, Values, Watch};
use crate::{Game, Result};

/// Past this heap a class's tables are large, so each game goes on alone and its memory is checked.
const MOST_SHARED_HEAP: usize = 4096;

/// Games that begin with the same values, in the classes that they have been seen to fall into.
pub struct Together<'a> {
    games: &'a [&'a Game],
    /// Empty until some game first asks for more values.
    classes: Vec<Class>,
}

impl<'a> Together<'a> {
    pub fn new(games: &'a [&'a Game]) -> Self {
        Together { games, classes: Vec::new() }
    }

    /// Appends exact values of `game` up to heap `heaps`, as [`extend`] does. In the first call, `values` must be values
    /// that all the games begin with.
    pub fn extend(&mut self, game: &Game, values: &mut Values, heaps: usize, watch: Watch) -> Result<()> {
        let is_shared = |game: &Game| Method::of(game) == Method::ThreeHeap;
        if self.classes.is_empty() && self.games.len() > 1 {
            let mut games = Vec::from_iter(self.games.iter().copied().filter(|game| is_shared(game)).cloned());
            games.sort();
            self.classes.push(Class { games, values: values.clone() });
        }
        let mut index = 0;
        while heaps <= MOST_SHARED_HEAP
            && let Some(skipped) = self.classes[index..].iter().position(|it| it.games.binary_search(game).is_ok())
        {
            index += skipped;
            let class = &mut self.classes[index];
            if !class.reaches(heaps) && heaps <= wide::last_heap(class) {
                let parts = wide::advance(self.classes.swap_remove(index), heaps, &Monitor::default());
                index = self.classes.len();
                self.classes.extend(parts);
                continue;
            }
            if !class.reaches(heaps)
                && let (Some(next), _) = three_heap::advance(class, &mut None, Goal::only(heaps), watch)?
            {
                let parts = self.classes.swap_remove(index).split(next);
                index = self.classes.len();
                self.classes.extend(parts);
                continue;
            }
            *values = class.values.part(0..class.values.len().min(heaps + 1));
            return Ok(());
        }
        ensure_fits(game, values, heaps)?;
        extend(game, values, heaps, watch)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::direct;

    #[test]
    fn each_game_gets_its_own_values_in_any_order() {
        let mut rng = fastrand::Rng::with_seed(5);
        let all = Vec::from_iter(Game::hexadecimal(3).unwrap().into_iter().filter(|game| game.digit(1) == 3));
        let games = Vec::from_iter(&all);
        let mut together = Together::new(&games);
        for _ in 0..300 {
            let game = games[rng.usize(..games.len())];
            let heaps = rng.usize(1..170);
            let mut values = Values::from_iter([0, 1]);
            together.extend(game, &mut values, heaps, &|_| true).unwrap();
            assert_eq!(values.to_vec(), direct::values(game, heaps), "{game}");
        }
        assert!(together.classes.len() > 20);
    }
}
