//! The flags that decide what a census row says.

use saltus::Budget;

use super::args;

#[derive(clap::Args)]
pub struct WindowFlags {
    /// Compute heaps 0 to N; counts also read 1e5, 2^20 and 100_000
    #[arg(long, value_name = "N", default_value = "1600", value_parser = args::heaps)]
    pub heaps: usize,
    /// The longest period to look for [default: N/4 in a census, else N/2]
    #[arg(long, value_name = "P", value_parser = args::heaps)]
    pub max_period: Option<usize>,
    /// Detection alone: patterns stay observed, and every heap is computed
    #[arg(long)]
    no_prove: bool,
    /// The most work to spend on deciding one pattern; see `saltus prove`
    #[arg(long, value_name = "STEPS", default_value_t = Budget::default().0, value_parser = args::count, conflicts_with = "no_prove")]
    budget: u64,
}

impl WindowFlags {
    pub fn budget(&self) -> Option<Budget> {
        (!self.no_prove).then_some(Budget(self.budget))
    }
}
