//! The condition that no heap has its own plain value as an option.

use super::Refusal;
use super::form::Setting;
use super::plain::Point;
use super::sums::{Points, pairs, reaches};

/// Every point that a part of a move may have.
pub(super) struct Parts<'a> {
    setting: &'a Setting<'a>,
    /// Those that a part may have if its value has the top bit of a later plain value. Each move that matters has one.
    large: Points,
    /// Those and the points of all the first heaps.
    all: Points,
    /// No sum of two parts has a lower place than this.
    least_pair: i64,
}

impl<'a> Parts<'a> {
    /// The plain points, those of the first heaps, and `late`.
    pub fn new(setting: &'a Setting, late: impl IntoIterator<Item = Point>) -> Self {
        let blocks = &setting.blocks;
        let later = (setting.start()..).take(setting.plain.constants.len()).map(|heap| setting.plain.at(heap));
        let top_bit = 1 << later.fold(i64::MAX, i64::min).ilog2();
        let first = |least: i64| {
            let heaps = setting.first_heaps().filter(move |&(_, value)| value >= least);
            heaps.map(|(heap, value)| blocks.point(heap, value))
        };
        let large = Points::from_iter(blocks.points.iter().copied().chain(first(top_bit)).chain(late));
        let all = Points::from_iter(large.iter().copied().chain(first(0)));
        let least_pair = 2 * all.iter().map(|point| point.place).fold(0, i64::min);
        Parts { setting, large, all, least_pair }
    }

    /// Whether a part at this point is early enough to belong to a move that reaches a plain point.
    pub fn matters(&self, point: Point) -> bool {
        point.place + self.least_pair <= self.setting.blocks.last_place
    }

    /// Fails if some move with these parts may reach a plain point.
    pub fn exclude(&self) -> Result<(), Refusal> {
        let Setting { moves, blocks, .. } = self.setting;
        let twos = pairs(&Vec::from_iter(self.all.iter().copied().filter(|&point| self.matters(point))))?;
        let is_option = |target: Point, large: Point| {
            let rest = target.minus(large);
            // Each bit that two of the parts' blocks share takes up two blocks' worth of counters.
            let mut places = (self.least_pair..=rest.place).rev().step_by(2 * blocks.heaps as usize);
            (rest.low == 0 && moves.takes(1).contains(&rest.place))
                || places.any(|place| {
                    let rest = Point { place, ..rest };
                    reaches(&self.all, moves.takes(2), rest) || reaches(&twos, moves.takes(3), rest)
                })
        };
        let large = Vec::from_iter(self.large.iter().copied().filter(|&point| self.matters(point)));
        match blocks.points.iter().find(|&&target| large.iter().any(|&part| is_option(target, part))) {
            Some(&Point { place, .. }) => {
                Err(Refusal::Unmet(format!("a heap at place {place} may have its plain value as an option")))
            }
            None => Ok(()),
        }
    }

    /// Fails if a part that took a far value may belong to a move that reaches a plain point.
    ///
    /// Such a part may have any place from some bound on, so only the least sum of the other parts matters.
    pub fn exclude_far(&self) -> Result<(), Refusal> {
        let Setting { moves, blocks, horizon, .. } = self.setting;
        let lows = || blocks.values_of(0);
        let mut least_one = vec![i64::MAX; blocks.values as usize];
        for point in &self.all {
            least_one[point.low as usize] = point.place.min(least_one[point.low as usize]);
        }
        let least_rest = |low: i64| {
            let least_two = lows().map(|part| least_one[part as usize] + least_one[(part ^ low) as usize]).min();
            let parts = [(low == 0).then_some(0), Some(least_one[low as usize]), least_two];
            (1..).zip(parts).filter_map(|(count, places)| Some(moves.takes(count).first()? + places?)).min()
        };
        let is_harmless = |rest: i64, least: i64| {
            lows().all(|far| blocks.last_owner(far) + horizon + 1 + least > blocks.last_owner(far ^ rest))
        };
        if lows().all(|rest| least_rest(rest).is_none_or(|least| is_harmless(rest, least))) {
            Ok(())
        } else {
            Err(Refusal::Unmet("a link that takes a far value may make a plain value an option".into()))
        }
    }
}
