//! Several plots in one SVG document.

use super::canvas::{Area, Canvas, MARGIN, fitted};
use super::plane::Chart;
use super::scene::Scene;

/// One plot of a [`Figure`]. A [`Chart`] or a [`Scene`] converts into it.
#[derive(Clone, Debug)]
pub enum Panel {
    /// A plot with two axes.
    Chart(Chart),
    /// Points in three dimensions.
    Scene(Scene),
}

impl From<Chart> for Panel {
    fn from(chart: Chart) -> Self {
        Self::Chart(chart)
    }
}

impl From<Scene> for Panel {
    fn from(scene: Scene) -> Self {
        Self::Scene(scene)
    }
}

impl Panel {
    fn title(&self) -> &str {
        match self {
            Self::Chart(chart) => &chart.title,
            Self::Scene(scene) => &scene.title,
        }
    }

    fn draw(&self, canvas: &mut Canvas, mut area: Area) {
        // Titles are bolder and a little larger than the text that `fitted` measures.
        const TITLE_STRETCH: f64 = 1.18;
        if !self.title().is_empty() {
            canvas.title(
                [area.left, area.top + 7.0],
                &fitted(self.title(), area.width() / TITLE_STRETCH),
            );
            area.top += 20.0;
        }
        match self {
            Self::Chart(chart) => chart.draw(canvas, area),
            Self::Scene(scene) => scene.draw(canvas, area),
        }
    }
}

/// A grid of panels, filled row by row.
#[derive(Clone, Debug)]
pub struct Figure {
    columns: usize,
    panel_size: [f64; 2],
    panels: Vec<Panel>,
    /// A title and a description.
    metadata: Option<[String; 2]>,
}

impl Figure {
    /// An empty figure with this many panels in a row.
    pub fn new(columns: usize) -> Self {
        Self {
            columns: columns.max(1),
            panel_size: [460.0, 360.0],
            panels: Vec::new(),
            metadata: None,
        }
    }

    /// The size of each panel in pixels, with its title and legend. The default is 460 by 360.
    pub fn panel_size(mut self, width: u32, height: u32) -> Self {
        self.panel_size = [width, height].map(f64::from);
        self
    }

    /// Adds a panel.
    pub fn panel(mut self, panel: impl Into<Panel>) -> Self {
        self.panels.push(panel.into());
        self
    }

    /// Gives the document a title and a description, which are stored and not drawn.
    pub fn metadata(mut self, title: impl Into<String>, description: impl Into<String>) -> Self {
        self.metadata = Some([title.into(), description.into()]);
        self
    }

    /// The figure as an SVG document, which can also be placed inside an HTML page.
    pub fn to_svg(&self) -> String {
        let [width, height] = self.panel_size;
        let mut canvas = Canvas::default();
        if let Some([title, description]) = &self.metadata {
            canvas.metadata(title, description);
        }
        for (index, panel) in self.panels.iter().enumerate() {
            let (x, y) = (
                (index % self.columns) as f64 * width,
                (index / self.columns) as f64 * height,
            );
            panel.draw(
                &mut canvas,
                Area::between(
                    [x + MARGIN, y + MARGIN],
                    [x + width - MARGIN, y + height - MARGIN],
                ),
            );
        }
        let columns = self.columns.min(self.panels.len());
        let rows = self.panels.len().div_ceil(self.columns);
        let titles: Vec<&str> = match &self.metadata {
            Some([title, _]) => vec![title],
            None => self.panels.iter().map(Panel::title).collect(),
        };
        canvas.finish(
            [columns as f64 * width, rows as f64 * height],
            &titles.join("; "),
        )
    }
}
