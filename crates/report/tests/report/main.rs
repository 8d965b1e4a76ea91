//! Reports on small results that are written out by hand, so that no method can change them.

mod figures;
mod outcomes;
mod snapshots;
