//! Points in three dimensions, seen in parallel projection inside their bounding box.

use super::axis::extent;
use super::camera::Camera;
use super::canvas::{Area, Canvas, dot_diameter};
use super::color::Color;
use super::legend::{Legend, Swatch};
use super::styled::{Styled, colored};

/// One set of points in a [`Scene`].
pub type Cloud = Styled<Vec<[f64; 3]>>;

impl Cloud {
    /// A dot at each `[x, y, z]`, with z upwards.
    pub fn new(points: impl IntoIterator<Item = [f64; 3]>) -> Self {
        Self::plain(points.into_iter().collect())
    }
}

/// A three-dimensional scatter plot. Near dots are larger and stronger than far ones and cover
/// them, and all cast a shadow on the floor.
#[derive(Clone, Debug)]
pub struct Scene {
    pub(super) title: String,
    axes: [String; 3],
    azimuth: f64,
    elevation: f64,
    clouds: Vec<Cloud>,
}

impl Scene {
    /// An empty scene with these axis labels.
    pub fn new<S: Into<String>>(title: impl Into<String>, axes: [S; 3]) -> Self {
        let (title, axes) = (title.into(), axes.map(Into::into));
        Self {
            title,
            axes,
            azimuth: 30.0,
            elevation: 22.0,
            clouds: Vec::new(),
        }
    }

    /// Adds a cloud.
    pub fn cloud(mut self, cloud: Cloud) -> Self {
        self.clouds.push(cloud);
        self
    }

    /// Sets the viewpoint in degrees. At azimuth 0, x runs to the right and y away from the viewer;
    /// elevation runs from 0 (level) to 90 (from above). The default is 30 and 22.
    pub fn view(mut self, azimuth: f64, elevation: f64) -> Self {
        (self.azimuth, self.elevation) = (azimuth, elevation);
        self
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, area: Area) {
        let legend = Legend::new(&colored(&self.clouds), |_| Swatch::Dot, area.width());
        let area = legend.draw(canvas, area);
        let ranges = [0, 1, 2]
            .map(|axis| extent(self.points().map(|point| point[axis])).unwrap_or_default());
        let camera = Camera::new(ranges, self.azimuth, self.elevation, area);
        camera.draw_walls(canvas);
        camera.draw_scales(canvas, &self.axes);

        let diameter = dot_diameter(self.points().count());
        let shadows = self
            .points()
            .map(|&[x, y, _]| camera.pixel([x, y, camera.floor()]));
        canvas.dots(
            shadows.map(|pixel| (Color::GRID, pixel.map(f64::round))),
            diameter,
        );
        self.draw_dots(canvas, &camera, diameter);
    }

    fn points(&self) -> impl Iterator<Item = &[f64; 3]> {
        self.clouds
            .iter()
            .flat_map(|cloud| &cloud.shape)
            .filter(|point| is_finite(point))
    }

    /// Paints slab by slab from the back: nearly a depth sort, in a few paths.
    fn draw_dots(&self, canvas: &mut Canvas, camera: &Camera, diameter: f64) {
        const SLABS: usize = 16;
        let [far, near] =
            extent(self.points().map(|&point| camera.turned(point)[2])).unwrap_or_default();
        let slab_of = |point| {
            (((camera.turned(point)[2] - far) / (near - far) * SLABS as f64) as usize)
                .min(SLABS - 1)
        };
        for slab in 0..SLABS {
            let nearness = slab as f64 / (SLABS - 1) as f64;
            for (cloud, color) in colored(&self.clouds) {
                // Colours that carry a value fade less, so that they can still be read off the bar.
                let fade = (1.0 - nearness) * if cloud.shade.is_some() { 0.25 } else { 0.55 };
                let members = cloud
                    .shape
                    .iter()
                    .enumerate()
                    .filter(|&(_, &p)| is_finite(&p) && slab_of(p) == slab);
                let dots = members.map(|(i, &point)| {
                    (cloud.dot_color(i, color).faded(fade), camera.pixel(point))
                });
                canvas.dots(
                    dots,
                    cloud.size.unwrap_or(diameter) * (0.75 + 0.45 * nearness),
                );
            }
        }
    }
}

fn is_finite(point: &[f64; 3]) -> bool {
    point.iter().all(|coordinate| coordinate.is_finite())
}
