use super::*;
use crate::proof::Certificate;

fn published() -> Vec<(String, Automaton)> {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/results/automatic")).unwrap();
    let read = |file: std::io::Result<std::fs::DirEntry>| {
        let path = file.unwrap().path();
        let certificate: Certificate = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        (path.file_stem().unwrap().to_str().unwrap().into(), certificate.automaton().unwrap().clone())
    };
    folder.map(read).collect()
}

#[test]
fn published_automata_have_formulas_whose_exceptional_heaps_come_once() {
    let mut found = 0;
    for (code, automaton) in published() {
        let Some(formula) = Formula::of(&automaton) else { continue };
        found += 1;
        let members = formula.families.iter().flat_map(|family| {
            (0..=40 / family.bits)
                .map(|k| family.first[0] + family.step[0] * ((1 << (family.bits * k)) - 1) / ((1 << family.bits) - 1))
        });
        let mut heaps = Vec::from_iter(members.chain(formula.exceptions.iter().map(|&[heap, _]| heap)));
        heaps.sort_unstable();
        assert!(heaps.is_sorted_by(|a, b| a < b), "{code}");
    }
    assert!(found >= 69, "{found}");
}

#[test]
fn every_change_to_a_formula_is_noticed() {
    let chosen = ["0.83c", "0.3c88", "0.205200c", "0.11af", "0.10b4"];
    for (code, automaton) in published().into_iter().filter(|(code, _)| chosen.contains(&code.as_str())) {
        let formula = Formula::of(&automaton).unwrap();
        let refuted = |change: &dyn Fn(&mut Formula)| {
            let mut changed = formula.clone();
            change(&mut changed);
            assert_eq!(changed.verify(&automaton), Err(Fault::Wrong), "{code}: {:?}", changed.clauses());
        };
        refuted(&|it| it.saltus += 1);
        for [residue, _] in formula.constants() {
            refuted(&|it| it.constants[residue as usize] = it.constants[residue as usize].map(|c| c + 1));
            refuted(&|it| it.constants[residue as usize] = None);
        }
        for index in 0..formula.rules.len() {
            refuted(&|it| it.rules[index].constant += 1);
            refuted(&|it| it.rules[index].rise += 1);
            refuted(&|it| _ = it.rules.remove(index));
        }
        for index in 0..formula.families.len() {
            refuted(&|it| it.families[index].step[1] += 1);
            refuted(&|it| it.families[index].bits += 1);
            refuted(&|it| _ = it.families.remove(index));
            // Listing its first members singly only moves the fault far out.
            refuted(&|it| {
                let Family { first, step, .. } = it.families.remove(index);
                it.exceptions.extend((0..30).map(|k| [0, 1].map(|axis| first[axis] + step[axis] * ((1 << k) - 1))));
            });
        }
        for index in 0..formula.exceptions.len() {
            refuted(&|it| it.exceptions[index][1] += 1);
            refuted(&|it| _ = it.exceptions.remove(index));
        }
    }
}
