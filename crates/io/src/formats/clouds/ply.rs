//! PLY, as text or binary. The element `vertex` holds the points.

use std::io::{BufReader, Read};

use ply_rs_bw::parser::{Parser, Reader};
use ply_rs_bw::ply::{ElementDef, Property, PropertyAccess, PropertyAccessResult};

use super::cloud::Cloud;
use crate::error::{Error, Result, bail};
use crate::guard::guarded;
use crate::{Dataset, ReadOptions};

const FORMAT: &str = "PLY";
const BATCH: usize = 1 << 14;

/// The properties of an element in the header's order, with NaN for a list.
struct Element(Vec<f64>);

impl PropertyAccess for Element {
    fn new() -> Self {
        Self(Vec::new())
    }

    fn set_property(&mut self, _: &str, property: Property) -> PropertyAccessResult {
        self.0.push(match property {
            Property::Char(value) => value.into(),
            Property::UChar(value) => value.into(),
            Property::Short(value) => value.into(),
            Property::UShort(value) => value.into(),
            Property::Int(value) => value.into(),
            Property::UInt(value) => value.into(),
            Property::Float(value) => value.into(),
            Property::Double(value) => value,
            _ => f64::NAN,
        });
        PropertyAccessResult::Set
    }
}

pub(crate) fn read(reader: impl Read, options: &ReadOptions) -> Result<Dataset> {
    guarded(FORMAT, || {
        let damaged = |error| Error::damaged(FORMAT, error);
        let (parser, mut reader) = (
            Parser::<Element>::new(),
            Reader::new(BufReader::new(reader)),
        );
        let header = parser.read_header(&mut reader).map_err(damaged)?;
        let Some(vertices) = header.elements.get("vertex") else {
            bail!(Unsupported, "the PLY file has no vertices");
        };
        let mut cloud = Cloud::new(
            vertices.properties.keys().cloned().collect(),
            vertices.count,
            options,
        )?;
        // The faces are read too, which shows whether the file is whole.
        for (name, element) in header
            .elements
            .iter()
            .filter(|(_, element)| !element.properties.is_empty())
        {
            for first in (0..element.count).step_by(BATCH) {
                let batch = ElementDef {
                    count: BATCH.min(element.count - first),
                    ..element.clone()
                };
                let found = parser
                    .read_payload_for_element(&mut reader, &batch, &header)
                    .map_err(damaged)?;
                for vertex in found.iter().filter(|_| name == "vertex") {
                    cloud.push(|property| vertex.0[property])?;
                }
            }
        }
        Ok(cloud.finish())
    })
}
