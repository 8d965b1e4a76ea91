//! The Voronoi cell of a point within a plane through it (Boissonnat and Ghosh, 2014).
//!
//! Each corner is the centre of an empty ball that touches the point and two of its neighbours.

/// Corners this far from the point, in units of the neighbourhood's radius, are at infinity.
const FAR: f64 = 1e4;

/// A neighbour's coordinates in the plane, and its squared distance in the whole space.
pub(super) type Site = ([f64; 2], f64);

#[derive(Debug, Clone, Copy)]
pub(super) struct Corner {
    pub at: [f64; 2],
    /// The site whose bisector runs from here to the next corner, unless the cell is open there.
    pub site: Option<usize>,
}

impl Corner {
    pub fn radius(&self) -> f64 {
        along(self.at, self.at).sqrt()
    }
}

/// A convex polygon around the origin.
#[derive(Debug, Default)]
pub(super) struct Cell {
    pub corners: Vec<Corner>,
    spare: Vec<Corner>,
    /// No site whose squared distance is above this can cut it.
    horizon: f64,
}

pub(super) fn along(a: [f64; 2], b: [f64; 2]) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}

impl Cell {
    /// Becomes the cell among `sites`.
    pub fn build(&mut self, sites: &[Site]) {
        self.open();
        for (index, &site) in sites.iter().enumerate() {
            self.cut(site, index);
        }
    }

    /// Becomes the cell among the `sites` beyond a squared distance, and their mirror images.
    pub fn build_symmetric(&mut self, sites: &[Site], beyond: f64) {
        self.open();
        for (index, &([x, y], square)) in sites.iter().enumerate() {
            if square > beyond && self.cut(([x, y], square), index) {
                self.cut(([-x, -y], square), index);
            }
        }
    }

    fn open(&mut self) {
        let square = [[FAR, FAR], [-FAR, FAR], [-FAR, -FAR], [FAR, -FAR]];
        self.horizon = f64::INFINITY;
        self.corners.clear();
        self.corners
            .extend(square.map(|at| Corner { at, site: None }));
    }

    /// The position of the farthest corner, and its distance.
    pub fn farthest(&self) -> (usize, f64) {
        let squares = self
            .corners
            .iter()
            .map(|it| along(it.at, it.at))
            .enumerate();
        let (at, square) = squares.fold((0, 0.0), |a, b| if b.1 > a.1 { b } else { a });
        (at, square.sqrt())
    }

    /// The sites on either side of a corner.
    pub fn flanks(&self, corner: usize) -> [Option<usize>; 2] {
        let (before, after) = self.corners.split_at(corner);
        let mut sites = after.iter().chain(before).filter_map(|it| it.site);
        [sites.next(), sites.next_back()]
    }

    /// Keeps the side of the site's bisector that holds the origin, and says whether that took any.
    fn cut(&mut self, (site, square): Site, index: usize) -> bool {
        let beyond = |corner: &Corner| along(corner.at, site) - square / 2.0;
        if square > self.horizon
            || self
                .corners
                .iter()
                .fold(0.0, |most, it| beyond(it).max(most))
                == 0.0
        {
            return false;
        }
        self.spare.clear();
        let next = self.corners.iter().cycle().skip(1);
        for (from, to) in self.corners.iter().zip(next) {
            let (a, b) = (beyond(from), beyond(to));
            if a <= 0.0 {
                self.spare.push(*from);
            }
            if (a <= 0.0) != (b <= 0.0) {
                self.spare.push(Corner {
                    at: [0, 1]
                        .map(|axis| from.at[axis] + (to.at[axis] - from.at[axis]) * a / (a - b)),
                    site: if a <= 0.0 { Some(index) } else { from.site },
                });
            }
        }
        std::mem::swap(&mut self.corners, &mut self.spare);
        let squares = self.corners.iter().map(|it| along(it.at, it.at));
        self.horizon = 4.0 * squares.fold(0.0, f64::max);
        true
    }
}
