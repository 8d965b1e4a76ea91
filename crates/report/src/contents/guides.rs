//! A few words on how to read the charts that are not self-evident.

use conedim::ColumnKind;

/// For the curve with this name, if it is a well-known one.
pub(super) fn of_curve(name: &str) -> Option<&'static str> {
    match name {
        "dimension-by-scale" => Some(
            "Going right, each point is compared with more of its neighbours, so the view is coarser. \
             Noise adds dimensions at fine scales, and curvature and edges distort coarse ones. The \
             answer also rests on how flat the neighbourhoods are, so it may lie off the curve. A grey \
             range marks the size at which they are flattest.",
        ),
        "profile-by-scale" => Some(
            "Each line is one data set, at the same number of points. Going right, the view is coarser. \
             Where two lines keep their order throughout, their difference holds at every scale. Where \
             they cross, it belongs to the scale that was chosen.",
        ),
        "embedding-sweep" => Some(
            "The series is unfolded into more and more coordinates. The estimate for a deterministic \
             system levels off at its dimension. For noise it keeps rising, or lies near the band of the \
             surrogates, which are noise with the same spectrum and values.",
        ),
        "surrogates" => Some(
            "The band holds surrogates: noise with the spectrum and the values of the series. On an \
             attractor, neighbours are far nearer than that. A line in the band shows none, unless the \
             series is a cycle.",
        ),
        "embedding-choice" => Some(
            "Each point's future is forecast from its neighbours'. With too few coordinates some neighbours \
             are false, and the error is high. The grey range runs from the first embedding that is about \
             as good as any to the one that was used.",
        ),
        _ => None,
    }
}

/// For the histogram of a column.
pub(super) fn of_column(kind: ColumnKind) -> Option<&'static str> {
    match kind {
        ColumnKind::Dimension => Some(
            "Each point's value rests on its own neighbours alone, so it scatters more than the overall \
             answer. One peak means one dimension throughout. Separate peaks, in separate regions of the \
             picture, mean that the data has parts of different dimensions.",
        ),
        ColumnKind::Score => Some(
            "Every row has a score, and the rows with the strongest evidence are the ones flagged. The \
             counts are on a logarithmic scale, so that a few high scores show beside the many low ones.",
        ),
        ColumnKind::Persistence => Some(
            "Persistence is how many rows the series stays near a state once it gets there. It is 1 \
             where the series passes straight through, and for rows that are not in time order.",
        ),
        _ => None,
    }
}
