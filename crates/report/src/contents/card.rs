//! The items of a report.

use super::numbers::Numbers;
use crate::chart::{Figure, Panel};
use crate::tables::Grid;

/// The width in pixels of a plot that shares a row of the page with another, and of one that does not.
pub(super) const NARROW: u32 = 420;
pub(super) const WIDE: u32 = 720;

pub(crate) enum Card {
    Plot(Box<Plot>),
    Table {
        title: String,
        grid: Grid,
        footer: String,
    },
    /// How to read the plot before it.
    Guide(&'static str),
}

impl From<Plot> for Card {
    fn from(plot: Plot) -> Self {
        Self::Plot(Box::new(plot))
    }
}

/// A chart with the numbers that it shows.
pub(crate) struct Plot {
    /// The stem of its files.
    pub name: String,
    pub title: String,
    /// What follows the title in small print, such as the method.
    pub detail: String,
    pub panel: Panel,
    /// Width and height in pixels.
    pub size: [u32; 2],
    pub numbers: Numbers,
}

impl Plot {
    pub fn is_wide(&self) -> bool {
        self.size[0] > NARROW
    }

    /// The title is not drawn, since a page and a paper both set their own captions.
    pub fn svg(&self, description: &str) -> String {
        Figure::new(1)
            .panel_size(self.size[0], self.size[1])
            .panel(self.panel.clone())
            .metadata(&self.title, description)
            .to_svg()
    }
}
