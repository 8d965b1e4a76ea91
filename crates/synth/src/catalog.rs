//! The list of shapes, and the choice of one by its name.

use std::str::FromStr;

use crate::draw::Draw;
use crate::{Error, Sample, ShapeInfo, shapes};

macro_rules! catalog {
    ($($shape:ident,)+) => {
        /// Any of the [`shapes`]. It also parses from `name` or `name:key=value,...`, where a
        /// name's case, hyphens and underscores do not matter.
        #[derive(Debug, Clone, Copy, PartialEq)]
        #[non_exhaustive]
        #[allow(missing_docs)] // Each variant's type documents it.
        pub enum Shape {
            $($shape(shapes::$shape),)+
        }

        $(impl From<shapes::$shape> for Shape {
            fn from(shape: shapes::$shape) -> Self {
                Self::$shape(shape)
            }
        })+

        /// Every shape, in the order that help texts list them.
        pub static SHAPES: &[ShapeInfo] = &[$(shapes::$shape::INFO,)+];

        impl Shape {
            /// Its name, summary and options.
            pub fn info(self) -> &'static ShapeInfo {
                match self {
                    $(Self::$shape(_) => &shapes::$shape::INFO,)+
                }
            }

            pub(crate) fn check(self) -> Result<(), Error> {
                match self {
                    $(Self::$shape(shape) => shape.check(),)+
                }
            }

            pub(crate) fn draw(self, draw: &mut Draw) -> Result<Sample, Error> {
                match self {
                    $(Self::$shape(shape) => shape.draw(draw),)+
                }
            }
        }

        /// What reads the settings of each of [`SHAPES`].
        static PARSERS: &[Parser] = &[$(|settings| shapes::$shape::parse(settings).map(Shape::from),)+];
    };
}

type Parser = fn(&str) -> Result<Shape, Error>;

catalog! {
    Cube,
    Ball,
    Sphere,
    Gaussian,
    Cigar,
    Spiral,
    Helix,
    SwissRoll,
    SharpCone,
    Torus,
    IncompleteTire,
    Cap,
    Annulus,
    CrossingCurve,
    CrossingCircles,
    CrossingPlanes,
    CrossingSpheres,
    LineThroughPlane,
    Roman,
    Steiner,
    EightLoop,
    Cantor,
    Sierpinski,
    Carpet,
    Henon,
    Lorenz,
}

impl FromStr for Shape {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (name, settings) = text.split_once(':').unwrap_or((text, ""));
        let plain = |name: &str| name.replace(['-', '_'], "").to_lowercase();
        let names: Vec<_> = SHAPES.iter().map(|shape| shape.name).collect();
        match names.iter().position(|known| plain(known) == plain(name)) {
            Some(index) => PARSERS[index](settings),
            None => Err(Error::UnknownShape {
                name: name.to_owned(),
                known: names.join(", "),
            }),
        }
    }
}

impl TryFrom<&str> for Shape {
    type Error = Error;

    fn try_from(text: &str) -> Result<Self, Error> {
        text.parse()
    }
}

impl TryFrom<&String> for Shape {
    type Error = Error;

    fn try_from(text: &String) -> Result<Self, Error> {
        text.parse()
    }
}
