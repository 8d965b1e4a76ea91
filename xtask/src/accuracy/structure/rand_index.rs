//! How labels are compared with the true pieces.

use std::collections::BTreeMap;

/// The agreement of two labellings on which pairs belong together: 1 if they are the same, and 0
/// on average if one is random.
pub fn adjusted_rand_index(labels: impl Iterator<Item = (usize, u32)> + Clone) -> f64 {
    fn pairs_alike<K: Ord>(keys: impl Iterator<Item = K>) -> f64 {
        let mut counts = BTreeMap::new();
        keys.for_each(|key| *counts.entry(key).or_insert(0.0) += 1.0);
        counts
            .values()
            .map(|count: &f64| count * (count - 1.0) / 2.0)
            .sum()
    }
    let first = pairs_alike(labels.clone().map(|pair| pair.0));
    let second = pairs_alike(labels.clone().map(|pair| pair.1));
    let by_chance = first * second / pairs_alike(labels.clone().map(drop));
    (pairs_alike(labels) - by_chance) / ((first + second) / 2.0 - by_chance)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_index_matches_a_count_by_hand() {
        // Of 6 pairs, 2 are together in the first labelling, 1 in the second and 1 in both.
        let labels = [(0, 5), (0, 5), (1, 6), (1, 7)];
        assert!((adjusted_rand_index(labels.into_iter()) - 4.0 / 7.0).abs() < 1e-12);
    }
}
