//! Cuts the content of blocks into pieces that many blocks share.
//!
//! The full blocks of a regular sequence differ in a few points. Sums distribute over unions, so what they have in
//! common, their *core*, needs to be added only once.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::bitmap::Addend;
use super::meter::{Interruption, Meter};
use crate::pattern::automaton::{Automaton, BlockSize, Point, value_at};

/// A block with fewer points is not worth cutting.
const MIN_CORE: usize = 24;

/// A core must hold all but one in this many of a block's points.
const MAX_REST: usize = 5;

/// Numbers a non-empty set of points, none of which is heap 0 itself.
pub(super) type PieceId = u32;

/// Stands for a part that the move does not leave: the one point `(0, 0)`.
pub(super) const NO_PART: PieceId = 0;

/// The points of one state, without heap 0.
#[derive(Clone, Default)]
pub(super) struct Content {
    /// All of them, unless there are none.
    pub whole: Option<PieceId>,
    /// Their union is `whole`.
    pub pieces: Vec<PieceId>,
}

pub(super) struct Pieces {
    block: BlockSize,
    /// The flag tells [`NO_PART`] from a piece with the same point.
    list: IndexSet<(bool, Vec<Point>), FxBuildHasher>,
    addends: Vec<Addend>,
    /// They only ever shrink, so that a later automaton can mostly use the same.
    cores: Vec<Vec<Point>>,
}

impl Pieces {
    pub fn new(block: BlockSize) -> Pieces {
        let list = IndexSet::from_iter([(false, vec![(0, 0)])]);
        Pieces { block, list, addends: vec![Addend::plain(vec![(0, 0)])], cores: Vec::new() }
    }

    /// By strictly rising heap.
    pub fn points(&self, piece: PieceId) -> &[Point] {
        &self.list[piece as usize].1
    }

    pub fn addend(&self, piece: PieceId) -> &Addend {
        &self.addends[piece as usize]
    }

    /// The content of each state.
    pub fn cut(&mut self, automaton: &Automaton, meter: &mut Meter) -> Result<Vec<Content>, Interruption> {
        let blocks = automaton.states().iter().enumerate().map(|(id, state)| &state.points[usize::from(id == 0)..]);
        let mut cores = Vec::new();
        // State 0 comes last, since the start of a sequence is its least regular part.
        for points in blocks.clone().rev() {
            meter.spend(100 + 20 * points.len() * (1 + self.cores.len()))?;
            cores.push((points.len() >= MIN_CORE).then(|| self.core_for(points)));
        }
        let content = |(points, core): (&[Point], Option<usize>)| {
            let core = core.map_or(Vec::new(), |core| self.cores[core].clone());
            let (shared, rest) = points.iter().partition(|point| value_at(&core, point.0) == Some(point.1));
            let pieces = [shared, rest].into_iter().filter_map(|piece| self.id(piece)).collect();
            Content { whole: self.id(points.to_vec()), pieces }
        };
        Ok(blocks.zip(cores.into_iter().rev()).map(content).collect())
    }

    /// Shrinks the first core that is close to `points` until it lies within them, or else makes them a new one.
    fn core_for(&mut self, points: &[Point]) -> usize {
        for (index, core) in self.cores.iter_mut().enumerate() {
            let shared: Vec<Point> =
                core.iter().copied().filter(|point| value_at(points, point.0) == Some(point.1)).collect();
            let most = points.len().max(core.len());
            if most - shared.len() <= most / MAX_REST {
                *core = shared;
                return index;
            }
        }
        self.cores.push(points.to_vec());
        self.cores.len() - 1
    }

    fn id(&mut self, points: Vec<Point>) -> Option<PieceId> {
        if points.is_empty() {
            return None;
        }
        let (id, new) = self.list.insert_full((true, points));
        if new {
            self.addends.push(Addend::new(self.list[id].1.clone(), self.block));
        }
        Some(id as PieceId)
    }
}
