//! Runs one wave until each of its classes has finished or halted, reading the values back as it goes.

use std::time::{Duration, Instant};

use super::layout::{MAX_STEPS, log_len};
use super::shared::{LOOP_CAP, RUNNING, SPLIT, TILE};
use super::wave::{Report, Wave};
use super::{Fault, Gpu, Session};
use crate::engine::monitor::PauseRule;
use crate::engine::{Class, Counts, Monitor};
use crate::{Error, Result};

/// Far below any watchdog, and long enough to hide a read-back.
const SUBMIT_TIME: Duration = Duration::from_millis(60);

pub struct Run<'a> {
    pub gpu: &'a Gpu,
    pub session: &'a mut Session,
    pub monitor: &'a Monitor,
    pub heaps: usize,
}

impl Run<'_> {
    /// Appends the values that the device finds. Where a class split, its members' next values are returned.
    pub fn wave(&mut self, classes: &mut [Class]) -> Result<Vec<Option<Vec<u32>>>> {
        let device = &self.gpu.device;
        let mut wave = Wave::upload(device, classes, self.heaps, self.session.pieces)?;
        let (mut splits, lease) = (vec![None; classes.len()], PauseRule::new(self.monitor));
        let (mut steps, mut last, mut work) = (1, (Instant::now(), 0), 0);
        loop {
            // One submit runs while the one before it is read and checked.
            while wave.in_flight() < 2 {
                wave.submit(steps);
            }
            let mut report = wave.receive()?;
            // Taken now, to leave out the time of the checks below.
            let each = last.0.elapsed() / (report.steps - last.1);
            self.inject(&mut report);
            if report.states.iter().any(|state| state.stamp != report.steps) {
                return Err(device.lost("it skipped some of its work"));
            }
            if report.alarm & LOOP_CAP != 0 {
                // Nothing of this submit is kept. The next wave redoes it in smaller pieces.
                self.session.pieces = self.session.pieces.halved().ok_or_else(|| {
                    Error::Failed("the adapter cuts loops short even in the smallest pieces; use --backend cpu".into())
                })?;
                return Ok(splits);
            }
            if report.alarm != 0 {
                return Err(Error::Failed("a value overflowed its bitset on the GPU".into()));
            }
            let progressed = self.absorb(&wave, &report, classes, &mut splits)?;
            let total =
                report.states.iter().map(|state| u64::from(state.work_high) << 32 | u64::from(state.work_low)).sum();
            self.monitor.count(Counts { steps: total - std::mem::replace(&mut work, total), table_bytes: 0 });
            if !lease.goes_on(progressed) || report.states.iter().all(|state| state.status != RUNNING) {
                return Ok(splits);
            }
            if each > self.session.pieces.step_time && classes.len() > 1 {
                self.session.most_classes = classes.len() / 2;
                return Ok(splits);
            }
            let fitting = SUBMIT_TIME.div_duration_f64(each) as usize;
            steps = fitting.clamp(1, MAX_STEPS.min(2 * steps)).min(steps_before_work(&wave, &report));
            last = (Instant::now(), report.steps);
        }
    }

    /// Takes a report's values and checks some. Returns whether there were any.
    fn absorb(
        &mut self,
        wave: &Wave,
        report: &Report,
        classes: &mut [Class],
        splits: &mut [Option<Vec<u32>>],
    ) -> Result<bool> {
        let (ring, mut fresh) = (log_len(self.heaps), Vec::new());
        for (((class, split), state), layout) in classes.iter_mut().zip(splits).zip(&report.states).zip(&wave.layouts) {
            let (known, len, log) = (class.values.len(), state.len as usize, &report.journal[layout.log_at as usize..]);
            let members = &log[ring..][..class.games.len()];
            let (news, next) = ((known..len).map(|heap| log[heap % ring]), (state.status == SPLIT).then_some(members));
            // Later tables are sized by this bound, so it is checked for every value.
            let limit = |heap: usize| heap * 32 / layout.step as usize;
            let impossible = !(known..=(known + ring).min(self.heaps + 1)).contains(&len)
                || news.clone().zip(known..).any(|(value, heap)| value as usize > limit(heap))
                || next.is_some_and(|next| next.iter().any(|&value| value as usize > 2 * len));
            if impossible {
                return Err(Error::Failed(format!("the GPU gave an impossible value for {}", class.games[0])));
            }
            class.values.extend(news);
            if let Some(next) = next.filter(|_| split.is_none()) {
                *split = Some(next.to_vec());
            }
            self.monitor.advanced(known, len);
            fresh.extend((len > known).then_some((&*class, known)));
        }
        Ok(!fresh.is_empty())
    }

    fn inject(&mut self, report: &mut Report) {
        self.session.reports += 1;
        match self.gpu.fault {
            Some((after, fault)) if self.session.reports > after => match fault {
                Fault::Destroy => self.gpu.device.inner.destroy(),
                Fault::Skip => report.states[0].stamp -= 1,
                Fault::Corrupt => report.journal.iter_mut().for_each(|value| *value /= 2),
            },
            _ => {}
        }
    }
}

/// The most steps for one submit while tables catch up. Those steps are cheap, so their time says nothing about
/// the ones that follow, and the two submits in flight must end before those begin.
fn steps_before_work(wave: &Wave, report: &Report) -> usize {
    let tabling =
        report.states.iter().zip(&wave.layouts).filter(|(state, layout)| state.status == RUNNING && layout.sizes > 0);
    let behind = tabling.map(|(state, _)| (2 * state.len / 3).saturating_sub(state.tabled) as usize);
    behind.filter(|&rows| rows > 0).map(|rows| (rows / TILE / 3).max(1)).min().unwrap_or(usize::MAX)
}
