#![doc = include_str!("../README.md")]

pub mod registry;
mod study;

pub use conedim_auto as auto;
pub use conedim_classical as classical;
pub use conedim_conical as conical;
pub use conedim_core::{
    Analysis, Argument, Axis, Cell, CentreCounts, Centres, ColumnScales, Curve, Detection,
    Detector, Duplicates, Engine, Error, Estimate, Estimator, Feature, Junction, JunctionKind,
    Linear, LocalFormula, Method, MethodInfo, Metric, Monitor, Needs, Neighborhood, Neighborhoods,
    Note, NoteCode, PairCounts, Parameter, Parameters, Piece, Points, QueryNeighborhoods, Request,
    Result, Separation, Series, SeriesStyle, Settings, Space, Subject, TIE_MARGIN, Table, Value,
    Verdict, gaps, jackknife, local, ndarray, neighbors, parameters, periods, regression, stream,
};
pub use conedim_diagnostics as diagnostics;
pub use conedim_fractal as fractal;
pub use conedim_geometry as geometry;
pub use conedim_profile as profile;
pub use conedim_series as series;
pub use conedim_structure as structure;
pub use conedim_synth as synth;
pub use study::{
    Column, ColumnKind, Compared, Comparison, DataSet, Difference, Dimensions, Finding, Flags,
    Group, Grouping, Input, LeftOut, Options, Outcome, Pairs, ProfileEntry, Queries, Scorer,
    Source, Study, Task, compare, neighbor_graph, pairs, query_graph, run_groups, run_windows,
};
