//! A quotient as generators and relations, in the manner of Plambeck and Siegel.
//!
//! Each element is named by its least [word](Word). A relation rewrites a word that is no such name, though all its
//! divisors are. Rewriting by the relations, in any order, takes every word to its name. Nim with heaps of 1 and 2 has
//! the names `1, a, b, ab, b², ab²`, so its relations are `a² = 1` and `b³ = b`.

use rustc_hash::FxHashSet;

use super::monoid::Word;
use super::quotient::Quotient;

const LETTERS: &str = "abcdefghijklmnopqrstuvwxyz";

#[derive(Clone, Debug)]
pub struct Presentation {
    /// The heap of each generator.
    pub generating_heaps: Vec<usize>,
    /// Each word with the name that it is rewritten to.
    pub relations: Vec<(Word, Word)>,
    /// The names of the elements of the P-portion, from the least.
    pub losing: Vec<Word>,
    /// The name of each element.
    pub names: Vec<Word>,
}

impl Presentation {
    pub fn of(quotient: &Quotient) -> Presentation {
        let monoid = &quotient.monoid;
        let generators = quotient.generators();
        let words = monoid.words(&generators);
        let mut names = vec![Word::new(); monoid.order()];
        words.iter().for_each(|(element, word)| names[usize::from(*element)] = word.clone());
        let is_name = FxHashSet::from_iter(&names);
        let mut relations = Vec::new();
        for (letter, &generator) in generators.iter().enumerate() {
            for (element, word) in words.iter().take_while(|(_, word)| word.last() <= Some(&letter)) {
                let longer = [&word[..], &[letter]].concat();
                let name = &names[usize::from(monoid.times(*element, generator))];
                let divisor = |at: usize| [&longer[..at], &longer[at + 1..]].concat();
                if *name != longer && (0..word.len()).all(|at| is_name.contains(&divisor(at))) {
                    relations.push((longer, name.clone()));
                }
            }
        }
        let losing = words.into_iter().filter(|&(element, _)| quotient.losing.contains(element));
        Presentation {
            generating_heaps: quotient.generating_heaps(),
            relations,
            losing: losing.map(|(_, word)| word).collect(),
            names,
        }
    }

    /// `word` as text: `1`, or as in `ab^2c`. With more generators than letters, it is as in `x1 x2^2 x3`.
    pub fn spell(&self, word: &[usize]) -> String {
        let has_letters = self.generating_heaps.len() <= LETTERS.len();
        let power = |copies: &[usize]| {
            let base = if has_letters { LETTERS[copies[0]..][..1].into() } else { format!("x{}", copies[0] + 1) };
            if copies.len() == 1 { base } else { format!("{base}^{}", copies.len()) }
        };
        let powers = Vec::from_iter(word.chunk_by(usize::eq).map(power));
        if word.is_empty() { "1".into() } else { powers.join(if has_letters { "" } else { " " }) }
    }
}
