//! Misère play, in which whoever cannot move wins.
//!
//! Values no longer add. Their place is taken by the *quotient*: positions that can replace each other in every sum are
//! one *element* of a commutative monoid, and its *P-portion* holds those that the player to move loses. The *pretending
//! function* `Φ` gives each heap's element. `docs/misere.md` is the manual, and `docs/misere-theorems.md` has the proofs.
//!
//! | Modules | Job |
//! |---|---|
//! | `search` | Takes one heap after another, until a theorem applies or a limit of `work` is reached. |
//! | `partial` | The quotient of the heaps so far. A heap fits into it, by `verifier`, or `exact` finds a larger one. |
//! | `period`, `tail`, `scope` | The two theorems, and the games that they cover. |
//! | `moves`, `genus`, `presentation`, `certificate` | What users are told. `tree` searches where no quotient reaches. |

mod certificate;
mod diagram;
mod exact;
mod genus;
mod monoid;
mod moves;
mod normal;
mod options;
mod partial;
mod period;
mod presentation;
mod quotient;
mod scope;
mod search;
mod set;
mod tail;
#[cfg(test)]
mod tests;
mod tree;
mod verifier;
mod work;

pub use certificate::Certificate;
pub use genus::{Genus, genera};
pub use moves::{Answer, Question};
pub use partial::Growth;
pub use presentation::Presentation;
pub use scope::Scope;
pub use search::{Found, Goal, search};
pub use tree::LAST_SEARCHED;
pub use work::{Limit, MAX_HEAP, Work};
