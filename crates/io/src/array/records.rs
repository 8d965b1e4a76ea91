//! Arrays of records, as NumPy and HDF5 have them: tables with named columns.

use std::io::{BufReader, Read};

use super::layout::check_size;
use super::scalar::Scalar;
use crate::error::{Result, bail};
use crate::groups::GroupsBuilder;
use crate::matrix::shaped;
use crate::table::{Content, Plan};
use crate::{Dataset, ReadOptions, columns, memory};

/// Some bytes of every record.
pub(crate) struct Field {
    pub name: String,
    pub content: Content,
    pub stored: Stored,
    pub bytes: std::ops::Range<usize>,
}

#[derive(Clone, Copy)]
pub(crate) enum Stored {
    Numbers(Scalar),
    /// Text as code points of this type.
    Letters(Scalar),
    Bytes,
}

impl Stored {
    pub fn label(self, bytes: &[u8]) -> Vec<u8> {
        match self {
            Self::Numbers(scalar) => scalar.label(bytes).into_bytes(),
            Self::Letters(scalar) => {
                let mut codes = vec![0.0_f64; bytes.len() / scalar.size()];
                scalar.decode(bytes, &mut codes);
                let letters = codes
                    .iter()
                    .filter(|&&code| code > 0.0)
                    .filter_map(|&code| char::from_u32(code as u32));
                letters.collect::<String>().into_bytes()
            }
            Self::Bytes => bytes.iter().copied().filter(|&byte| byte != 0).collect(),
        }
    }
}

/// Reads an array of `shape` whose records have `size` bytes, within which the fields lie.
pub(crate) fn read(
    fields: &[Field],
    size: usize,
    shape: &[usize],
    reader: &mut dyn Read,
    available: Option<u64>,
    options: &ReadOptions,
) -> Result<Dataset> {
    let bytes = check_size(shape, size, available)?;
    let &[rows] = shape else {
        bail!(
            Unsupported,
            "the records are in an array of several axes; save it flattened"
        );
    };
    let (names, contents): (Vec<_>, Vec<_>) = fields
        .iter()
        .map(|field| (field.name.clone(), field.content))
        .unzip();
    let plan = Plan::new(&names, &contents, options)?;
    let mut loaded = Vec::new();
    for field in plan.data.iter().map(|&column| &fields[column]) {
        let Stored::Numbers(scalar) = field.stored else {
            bail!(BadOption, "column {:?} does not hold numbers", field.name)
        };
        loaded.push((field, scalar, field.bytes.len() / scalar.size()));
    }

    let width = loaded.iter().map(|&(.., count)| count).sum();
    let mut values = memory::zeros::<f64>(memory::value_count(rows, width)?)?;
    let (mut record, mut groups) = (memory::zeros(size)?, GroupsBuilder::default());
    let mut reader = BufReader::new(reader.take(bytes));
    for mut row in values.chunks_exact_mut(width.max(1)) {
        reader.read_exact(&mut record)?;
        for (field, scalar, count) in &loaded {
            scalar.decode(
                &record[field.bytes.clone()],
                row.split_off_mut(..*count).unwrap_or_default(),
            );
        }
        if let Some(field) = plan.group.map(|column| &fields[column]) {
            groups.push(&field.stored.label(&record[field.bytes.clone()]));
        }
    }
    Ok(Dataset {
        names: columns::spread_names(
            loaded
                .iter()
                .map(|(field, _, count)| (field.name.as_str(), *count)),
        ),
        ..plan.dataset(shaped(values, rows, width).into(), &names, groups)
    })
}
