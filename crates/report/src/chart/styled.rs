//! The look of a series, whatever its geometry.

use super::color::{Color, Shade};

/// A shape and how it is drawn: a [`Mark`](super::Mark) or a [`Cloud`](super::Cloud).
#[derive(Clone, Debug)]
pub struct Styled<S> {
    pub(super) shape: S,
    pub(super) label: Option<String>,
    pub(super) color: Option<Color>,
    pub(super) shade: Option<Shade>,
    pub(super) size: Option<f64>,
    pub(super) dashed: bool,
    pub(super) markers: bool,
}

impl<S> Styled<S> {
    pub(super) fn plain(shape: S) -> Self {
        Self {
            shape,
            label: None,
            color: None,
            shade: None,
            size: None,
            dashed: false,
            markers: false,
        }
    }

    /// The colour of dot `index` in a series whose own colour is `color`.
    pub(super) fn dot_color(&self, index: usize, color: Color) -> Color {
        self.shade
            .as_ref()
            .map_or(color, |shade| shade.color(index))
    }

    /// Names the series in the legend.
    pub fn label(mut self, label: impl Into<String>) -> Self {
        self.label = Some(label.into());
        self
    }

    /// Sets the colour. Series without one take [`Color::series`] in turn.
    pub fn color(mut self, color: Color) -> Self {
        self.color = Some(color);
        self
    }

    /// Colours dots by one value each, and adds a colour bar named `label`.
    pub fn shade(
        mut self,
        label: impl Into<String>,
        values: impl IntoIterator<Item = f64>,
    ) -> Self {
        self.shade = Some(Shade::new(label, values));
        self
    }

    /// Sets the width of a line or the diameter of dots, in pixels.
    pub fn size(mut self, pixels: f64) -> Self {
        self.size = Some(pixels);
        self
    }
}

/// Each series with its colour: its own, or the next of [`Color::series`].
pub(super) fn colored<S>(series: &[Styled<S>]) -> Vec<(&Styled<S>, Color)> {
    let mut palette = (0..).map(Color::series);
    series
        .iter()
        .filter_map(|one| Some((one, one.color.or_else(|| palette.next())?)))
        .collect()
}
