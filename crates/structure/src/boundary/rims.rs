//! From points on the boundary to its connected stretches, and the way round each.

use conedim_core::{Analysis, Result};

use super::edge::Edge;
use crate::atlas::visit;
use crate::groups::Groups;

const NEIGHBORS: usize = 12;

/// One connected stretch of the boundary.
pub(super) struct Rim {
    pub edges: Vec<Edge>,
    /// Whether the way round it is a loop, and not there and back.
    pub is_closed: bool,
}

/// Links the `edges` that are within a link's length of each other. With `in_order`, each rim is a short tour.
pub(super) fn trace(analysis: &Analysis<'_>, edges: &[Edge], in_order: bool) -> Result<Vec<Rim>> {
    /// A loop is about as long as its spanning tree, and the way there and back is twice that.
    const LOOP: f64 = 1.5;
    let points: Vec<u32> = edges.iter().map(|edge| edge.point).collect();
    let distance = |a: u32, b: u32| {
        analysis
            .space()
            .distance(points[a as usize] as usize, points[b as usize] as usize)
    };
    let everyone: Vec<u32> = (0..edges.len() as u32).collect();
    let neighbors = match NEIGHBORS.min(edges.len().saturating_sub(1)) {
        0 => vec![Vec::new(); edges.len()],
        k => visit(
            &analysis.select(&points),
            &everyone,
            k,
            || (),
            |(), it| it.indices.to_vec(),
        )?,
    };
    let pairs = neighbors
        .iter()
        .zip(0..)
        .flat_map(|(all, a)| all.iter().map(move |&b| (distance(a, b), a, b)));
    let link_length = |at: u32| edges[at as usize].link_length;
    let mut links: Vec<_> = pairs
        .filter(|&(length, a, b)| length <= link_length(a).max(link_length(b)))
        .collect();
    links.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut groups, mut tree) = (Groups::new(edges.len()), vec![Vec::new(); edges.len()]);
    for (_, a, b) in links {
        if groups.find(a) != groups.find(b) {
            groups.join(a, b);
            tree[a as usize].push(b);
            tree[b as usize].push(a);
        }
    }

    let (mut rims, mut places) = (Vec::new(), vec![usize::MAX; edges.len()]);
    for root in everyone.into_iter().filter(|&at| groups.find(at) == at) {
        let (mut tour, mut spanned, mut stack) = (Vec::new(), 0.0, vec![(root, root)]);
        while let Some((from, at)) = stack.pop() {
            tour.push(at);
            spanned += distance(from, at);
            stack.extend(
                tree[at as usize]
                    .iter()
                    .filter(|&&to| to != from)
                    .map(|&to| (at, to)),
            );
        }
        if in_order {
            shorten(&mut tour, &mut places, &neighbors, distance);
        }
        let steps = tour.iter().zip(tour.iter().cycle().skip(1));
        rims.push(Rim {
            is_closed: steps.map(|(&a, &b)| distance(a, b)).sum::<f64>() < LOOP * spanned,
            edges: tour.iter().map(|&at| edges[at as usize]).collect(),
        });
    }
    Ok(rims)
}

/// Reverses stretches of a closed `tour` for as long as that joins neighbours and shortens it: the
/// 2-opt rule (Croes, 1958). `places` is scratch, with an entry for every stop of any tour.
fn shorten(
    tour: &mut [u32],
    places: &mut [usize],
    neighbors: &[Vec<u32>],
    distance: impl Fn(u32, u32) -> f64,
) {
    /// A gain must be more than rounding error, or two equal tours could take turns for ever.
    const SHORTER: f64 = 1.0 - 1e-9;
    let count = tour.len();
    tour.iter()
        .zip(0..)
        .for_each(|(&stop, place)| places[stop as usize] = place);
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for (here, step) in (0..count).flat_map(|here| [(here, 1), (here, count - 1)]) {
            let (a, after_a) = (tour[here], tour[(here + step) % count]);
            let better = neighbors[a as usize].iter().find(|&&b| {
                let there = places[b as usize];
                tour.get(there) == Some(&b) && {
                    let after_b = tour[(there + step) % count];
                    distance(a, b) + distance(after_a, after_b)
                        < SHORTER * (distance(a, after_a) + distance(b, after_b))
                }
            });
            if let Some(&b) = better {
                let ends = [here, places[b as usize]].map(|end| end + usize::from(step == 1));
                let stretch = ends[0].min(ends[1])..ends[0].max(ends[1]);
                tour[stretch.clone()].reverse();
                stretch.for_each(|place| places[tour[place] as usize] = place);
                has_changed = true;
            }
        }
    }
}
