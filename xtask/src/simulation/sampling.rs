//! The ways in which points can fall on a shape.

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Sampling {
    Random,
    /// At random, but only a few dozen to a few hundred points.
    Few,
    /// On a lattice, which may be staggered or shaken.
    Grid,
    /// Along lines that are further apart than their points.
    Lines,
    /// Mostly around a few places.
    Clusters,
    /// Each place is measured several times.
    Repeats,
    /// With a few more points in the very middle, which in high dimension are everyone's neighbours.
    Hubs,
    /// With no two points close together, as the vertices of a mesh are.
    Spaced,
    /// Sealed: each point is a step from an earlier one, as in a family tree.
    Snowball,
    /// Sealed: along one long path that bounces through the chart, in no order.
    Billiard,
}
