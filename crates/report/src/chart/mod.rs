//! Small, self-contained SVG charts.
//!
//! A [`Chart`] has two axes and any number of [`Mark`]s, a [`Scene`] shows [`Cloud`]s of points in
//! three dimensions, and a [`Figure`] lays several of either out in a grid. Legends sit below the
//! plot, so they cover nothing. Values that are not finite, or not positive on a logarithmic axis,
//! are left out.
//!
//! ```
//! use conedim_report::chart::{Axis, Chart, Cloud, Color, Figure, Mark, Scene};
//!
//! let curve = Chart::new("Dimension against scale", Axis::log("K"), Axis::linear("dimension"))
//!     .mark(Mark::band([[5.0, 1.9, 2.3], [50.0, 1.9, 2.1]]).color(Color::series(0)))
//!     .mark(Mark::line([[5.0, 2.1], [50.0, 2.0]]).label("cdim").color(Color::series(0)))
//!     .mark(Mark::y_rule(2.0).label("truth"));
//! let helix: Vec<[f64; 3]> =
//!     (0..200).map(|i| f64::from(i) / 10.0).map(|t| [t.cos(), t.sin(), t / 10.0]).collect();
//! let heights: Vec<f64> = helix.iter().map(|point| point[2]).collect();
//! let scene = Scene::new("A helix", ["x", "y", "z"]).cloud(Cloud::new(helix).shade("height", heights));
//!
//! let svg = Figure::new(2).panel(curve).panel(scene).to_svg();
//! assert!(svg.contains("Dimension against scale"));
//! ```

mod axis;
mod bins;
mod camera;
mod canvas;
mod color;
mod curve;
mod figure;
mod frame;
mod legend;
mod mark;
mod plane;
mod scene;
mod styled;

pub use axis::Axis;
pub(crate) use bins::Bins;
pub(crate) use canvas::dot_diameter;
pub use color::Color;
pub use figure::{Figure, Panel};
pub use mark::Mark;
pub use plane::Chart;
pub use scene::{Cloud, Scene};
pub use styled::Styled;
