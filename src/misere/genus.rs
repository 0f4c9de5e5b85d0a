//! The genus of a heap, as in *Winning Ways*.
//!
//! The *misère value* of a position is 1 if it has no move, and otherwise the mex of those of its options. It is 0
//! exactly when the position is lost. The genus is the normal value, raised to the misère values of the position
//! with 0, 1, 2, … Nim heaps of 2 added. Those alternate in the end, and are written until the last two repeat:
//! heap 5 of Kayles has the normal value 4 and the misère values 1, 4, 6, 4, 6, …, so its genus is `4^146`.
//!
//! Tame heaps have the genus of a Nim position. The others need a search of the game tree, as a quotient does not hold
//! misère values: in Kayles 9 + 20 and 1 + 17 are one element, but their misère values are 6 and 7.

use std::fmt;

use rustc_hash::FxHashMap;

use super::normal::Normal;
use super::quotient::Quotient;
use super::set::mex;
use super::tree::{Position, Tree};
use super::work::{Limited, Work};
use crate::game::Rules;

/// The search recurses as deep as a game is long, so it stops at this heap.
const LAST_WILD_HEAP: usize = 500;

/// The genus of a position. It is displayed as `4^146`, with commas and brackets if a value has two digits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Genus {
    value: u16,
    /// The last two repeat.
    misere_values: Vec<u16>,
}

impl Genus {
    /// The genus with these misère values, of which the last two repeat.
    fn new(value: u16, mut misere_values: Vec<u16>) -> Genus {
        while matches!(misere_values[..], [.., before, _, last] if before == last) {
            misere_values.pop();
        }
        Genus { value, misere_values }
    }

    fn tame(value: u16, is_firm: bool) -> Genus {
        Genus::new(value, vec![if is_firm { value } else { value ^ 1 }, value ^ 2, value])
    }

    fn of_options(options: &[Genus]) -> Genus {
        let Some(longest) = options.iter().map(|option| option.misere_values.len()).max() else {
            return Genus::tame(0, false);
        };
        let of_options = |twos: usize| options.iter().map(move |option| option.misere_value(twos));
        let mut values = vec![mex(of_options(0))];
        // A move in a Nim heap of 2 leaves nothing or a heap of 1, and that changes the last bit of a misère value.
        while values.len() <= longest || values[values.len() - 1] != values[values.len() - 3] {
            let before = values[values.len() - 1];
            values.push(mex(of_options(values.len()).chain([before, before ^ 1])));
        }
        Genus::new(mex(options.iter().map(|option| option.value)), values)
    }

    /// The normal value.
    pub fn value(&self) -> u16 {
        self.value
    }

    /// The misère value of the position with this many Nim heaps of 2 added.
    pub fn misere_value(&self, twos: usize) -> u16 {
        let repeats_from = self.misere_values.len() - 2;
        self.misere_values[twos.checked_sub(repeats_from).map_or(twos, |past| repeats_from + past % 2)]
    }
}

impl fmt::Display for Genus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let values = Vec::from_iter(self.misere_values.iter().map(u16::to_string));
        let are_digits = values.iter().all(|value| value.len() == 1);
        let raised = if are_digits { values.concat() } else { format!("({})", values.join(",")) };
        f.pad(&format!("{}^{raised}", self.value))
    }
}

/// The genus of each heap from 0 to `last`, or to the heap before which a limit is reached.
pub fn genera(rules: Rules, quotient: &Quotient, last: usize, work: &mut Work) -> Vec<Genus> {
    let mut genera = Vec::new();
    // The length of the list shows that there was a limit.
    let _ = extend(&mut genera, rules, quotient, last, work);
    genera
}

fn extend(genera: &mut Vec<Genus>, rules: Rules, quotient: &Quotient, last: usize, work: &mut Work) -> Limited<()> {
    let mut normal = Normal::new(rules);
    while genera.len() <= last {
        let heap = genera.len();
        let value = normal.values(heap, work)?[heap];
        let Some(is_firm) = normal.is_firm(heap) else { break };
        genera.push(Genus::tame(value, is_firm));
    }
    let mut search = Search { tree: Tree::new(rules, quotient, work), known: FxHashMap::default() };
    for heap in genera.len()..=last.min(LAST_WILD_HEAP) {
        search.tree.reach(heap as u64, work)?;
        genera.push(search.genus(search.tree.position([heap as u64]), work)?);
    }
    Ok(())
}

struct Search<'a> {
    tree: Tree<'a>,
    known: FxHashMap<Position, Genus>,
}

impl Search<'_> {
    fn genus(&mut self, position: Position, work: &mut Work) -> Limited<Genus> {
        work.spend(100)?;
        if let Some(known) = self.known.get(&position) {
            return Ok(known.clone());
        }
        let options = self.tree.options(&position, work)?;
        let options = options.into_iter().map(|option| self.genus(option, work)).collect::<Limited<Vec<_>>>()?;
        let genus = Genus::of_options(&options);
        // A genus takes about as much room as its position.
        (0..2).try_for_each(|_| self.tree.reserve(std::slice::from_ref(&position)))?;
        self.known.insert(position, genus.clone());
        Ok(genus)
    }
}
