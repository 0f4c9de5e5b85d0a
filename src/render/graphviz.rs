//! An automaton in the DOT language of Graphviz.

use std::io::{self, Write};

use crate::Game;
use crate::ask::Certificate;
use crate::pattern::automaton::{Automaton, BlockSize};

/// The most points that a state's label shows. Its tooltip has more.
const IN_LABEL: usize = 4;
const IN_TOOLTIP: usize = 512;

/// The automaton of a certificate, if it has one.
pub fn automaton_of(certificate: &Certificate) -> Option<&Automaton> {
    certificate.0.automaton()
}

/// Writes a node for each state, and an edge labelled `heap bit,value bit` for each transition.
pub fn write_dot(out: &mut dyn Write, game: &Game, automaton: &Automaton) -> io::Result<()> {
    let BlockSize { heaps, values } = automaton.block();
    writeln!(out, "digraph \"{game}\" {{\n  rankdir=LR;\n  node [shape=box, style=rounded];")?;
    writeln!(
        out,
        "  label=\"{game}: read the bits of H and W, high bits first. G({heaps}H + x) = {values}W + y for each point \
         (x,y) of the last state.\";"
    )?;
    writeln!(out, "  start [shape=point];\n  start -> 0;")?;
    for (id, state) in automaton.states().iter().enumerate() {
        let points = |most: usize| {
            let shown: Vec<String> = state.points.iter().take(most).map(|(x, y)| format!("({x},{y})")).collect();
            match state.points.len() - shown.len() {
                0 => shown.join(" "),
                more => format!("{} and {more} more", shown.join(" ")),
            }
        };
        writeln!(out, "  {id} [label=\"{id}\\n{}\", tooltip=\"{}\"];", points(IN_LABEL), points(IN_TOOLTIP))?;
        for (input, next) in state.next.iter().enumerate() {
            next.map_or(Ok(()), |next| writeln!(out, "  {id} -> {next} [label=\"{},{}\"];", input / 2, input % 2))?;
        }
    }
    writeln!(out, "}}")
}
