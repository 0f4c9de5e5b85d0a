//! What the `saltus` binary, its tests and its benchmarks share. Not part of the API: it changes without notice.
#![allow(missing_docs, reason = "each module stands for the floor of its name")]

pub mod game {
    pub use crate::game::{Family, Roster, Rules, is_family_of_sets, spreadsheet_warning};
}

pub mod engine {
    #[cfg(feature = "gpu")]
    pub use crate::engine::gpu;
    pub use crate::engine::{
        Class, Crew, Goal, Hardware, MAX_HEAPS, MAX_SLIDING_HEAPS, Method, Monitor, OPENING, OpenedCards, Refusal,
        SimdLevel, Worker, direct, extend, thread_pool,
    };

    pub mod two_heap {
        pub use crate::engine::two_heap::{Mask, SlidingWindow, depth};
    }
}

pub mod pattern {
    pub use crate::pattern::{automaton, detect, near};
}

pub mod proof {
    pub use crate::proof::{Certificate, Chain, Checked, Prover, SparsePeriod, automaton};
}

pub mod store {
    pub use crate::store::{
        CensusFile, Origin, Rows, atomic, checkpoint, npy, read_census, read_certificate, read_codes, read_moves, row,
    };
}

pub mod census {
    pub use crate::census::{Aim, Allowance, Estimate, Finding, Job, Milestone, Shard, estimate, merge};
}

pub mod study {
    pub use crate::study::{bench, diff, gallery, solve, stats, survey, table};
}

pub mod render {
    pub use crate::render::{
        bench, diff, finding, graphviz, json, markup, matches, misere, plot, proof, report, solution, survey, theorem,
        words,
    };
}
