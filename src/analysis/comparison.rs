//! Models set against each other, person by person.

use stats::{mean, standard_error};
use std::collections::HashMap;
use std::hash::Hash;

/// How one model fares against the reference and the rest.
#[derive(Debug, PartialEq)]
pub struct Standing {
    /// The mean over people of its NLL less the reference's: below 0 it predicts better.
    pub difference: f64,
    pub difference_sem: f64,
    /// People for whom no model has a lower NLL. A tie goes to the earlier model.
    pub best_for: usize,
}

/// `nll` is by model, with each person's score. A person counts as best suited only if every model has scored them.
pub fn standings<P: Hash + Eq>(nll: &[Vec<(P, f64)>], reference: usize) -> Vec<Standing> {
    let by_person: Vec<HashMap<&P, f64>> =
        nll.iter().map(|people| people.iter().map(|(person, nll)| (person, *nll)).collect()).collect();
    let winner = |person: &P| {
        let scores: Vec<&f64> = by_person.iter().map(|own| own.get(person)).collect::<Option<_>>()?;
        (0..scores.len()).min_by(|&a, &b| scores[a].total_cmp(scores[b]))
    };
    let winners: Vec<usize> = nll[reference].iter().filter_map(|(person, _)| winner(person)).collect();
    let standing = |(model, people): (usize, &Vec<(P, f64)>)| {
        let differences: Vec<f64> =
            people.iter().filter_map(|(person, nll)| Some(nll - by_person[reference].get(person)?)).collect();
        let best_for = winners.iter().filter(|&&winner| winner == model).count();
        Standing { difference: mean(&differences), difference_sem: standard_error(&differences), best_for }
    };
    nll.iter().enumerate().map(standing).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn differences_are_paired_by_person() {
        let other = vec![("b", 6.0), ("a", 0.5), ("lone", 0.0)];
        let found = standings(&[other, vec![("a", 1.0), ("b", 5.0), ("c", 9.0)]], 1);
        assert_eq!(found[0], Standing { difference: 0.25, difference_sem: 0.75, best_for: 1 });
        assert_eq!(found[1], Standing { difference: 0.0, difference_sem: 0.0, best_for: 1 });
    }
}
