//! The integral at radii so small that the neighbour graph already holds most or all of their pairs.

use std::ops::RangeInclusive;

use conedim_core::{Analysis, Centres, Error, Neighborhoods, Request, Result};
use ndarray::Axis;

use super::{CorrelationIntegral, group_of};

/// The highest rank of a pair that can be asked for.
const MAX_RANK: usize = 1_000_000;

impl CorrelationIntegral {
    /// The integral at the distances of the closest pairs, where the pair of rank i gives C = i / pairs.
    /// Ranks start at 1, and tied pairs keep ranks of their own.
    pub fn at_ranks(analysis: &Analysis<'_>, ranks: RangeInclusive<usize>) -> Result<Self> {
        let (first, last) = ranks.into_inner();
        if first == 0 || first.saturating_add(2) > last || last > MAX_RANK {
            return Err(Error::Usage(format!(
                "ranks must span at least 3 pairs between 1 and {MAX_RANK}, not {first}..{last}"
            )));
        }
        let pairs = closest_pairs(analysis, last)?;
        let radii: Vec<f64> = pairs[first - 1..]
            .iter()
            .map(|pair| pair.distance)
            .collect();
        let mut integral = Self::empty(analysis, &radii, &Centres::All)?;
        for (rank, pair) in (1_usize..).zip(pairs) {
            for end in pair.ends {
                integral.counts[[group_of(analysis, end), rank.saturating_sub(first)]] += 1.0;
            }
        }
        integral.accumulate();
        Ok(integral)
    }

    /// As [`count`](Self::count), for ascending radii. A neighbourhood that reaches past the last
    /// radius lists all its centre's pairs, so only pairs of the remaining points need counting.
    pub(crate) fn with_neighborhoods(
        analysis: &Analysis<'_>,
        radii: &[f64],
        neighborhoods: &Neighborhoods<'_>,
    ) -> Result<Self> {
        let (Centres::All, Some(&largest)) = (neighborhoods.centres(), radii.last()) else {
            return Self::count(analysis, radii);
        };
        let crowded = neighborhoods
            .map(|around| around.len() == neighborhoods.k() && around.radius() <= largest)?;
        let mut integral = Self::empty(analysis, radii, &Centres::All)?;
        for around in (0..analysis.len())
            .filter(|&point| !crowded[point])
            .map(|point| neighborhoods.get(point))
        {
            for (&other, &distance) in around
                .indices
                .iter()
                .zip(around.distances)
                .take_while(|(_, d)| **d <= largest)
            {
                let (other, first) = (
                    other as usize,
                    radii.partition_point(|&radius| radius < distance),
                );
                integral.counts[[group_of(analysis, around.centre), first]] += 1.0;
                if crowded[other] {
                    integral.counts[[group_of(analysis, other), first]] += 1.0;
                }
            }
        }
        integral.accumulate();

        let rest: Vec<u32> = (0..analysis.len() as u32)
            .filter(|&point| crowded[point as usize])
            .collect();
        if !rest.is_empty() {
            let around = analysis
                .subset(&rest)?
                .counts_around(radii, &Centres::All)?;
            integral.add(&around, |position| {
                group_of(analysis, rest[position] as usize)
            });
        }
        Ok(integral)
    }

    /// Turns counts at the first radius that holds each pair into counts within each radius.
    fn accumulate(&mut self) {
        self.counts
            .accumulate_axis_inplace(Axis(1), |&inner, count| *count += inner);
    }
}

struct Pair {
    distance: f64,
    ends: [usize; 2],
}

/// The `count` closest pairs, closest first.
fn closest_pairs(analysis: &Analysis<'_>, count: usize) -> Result<Vec<Pair>> {
    let fewest = (2.0 * count as f64).sqrt().round() as usize + 1;
    analysis.require_points(fewest, &format!("a pair of rank {count}"))?;
    let (points, mut k) = (analysis.len(), 4 * count.div_ceil(analysis.len()));
    loop {
        k = k.min(points - 1);
        let neighborhoods = analysis.neighborhoods(&Request::new(k))?;
        let all = || (0..points).map(|point| neighborhoods.get(point));
        // Below the radius of the tightest full neighbourhood, every pair is listed from both ends.
        let cut_short = all().filter(|around| around.len() == k && k < points - 1);
        let certain = cut_short
            .map(|around| around.radius())
            .fold(f64::INFINITY, f64::min);
        let mut pairs: Vec<Pair> = all()
            .flat_map(|around| {
                let neighbors = around.indices.iter().zip(around.distances);
                neighbors.map(move |(&other, &distance)| Pair {
                    distance,
                    ends: [around.centre, other as usize],
                })
            })
            .filter(|pair| pair.distance < certain && pair.ends[0] < pair.ends[1])
            .collect();
        if pairs.len() >= count {
            pairs.sort_by(|a, b| a.distance.total_cmp(&b.distance));
            pairs.truncate(count);
            return Ok(pairs);
        }
        if certain.is_infinite() {
            return Err(Error::Data(format!(
                "only {} pairs lie outside the Theiler window, so none has rank {count}",
                pairs.len()
            )));
        }
        k *= 4;
    }
}
