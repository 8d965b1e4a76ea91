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
                let codes = bytes.chunks(scalar.size).map(|it| scalar.value(it) as u32);
                let letters = codes.filter(|&code| code > 0).filter_map(char::from_u32);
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
        bail!(Unsupported, "the records have several axes; flatten them");
    };
    let names = Vec::from_iter(fields.iter().map(|field| field.name.clone()));
    let contents = Vec::from_iter(fields.iter().map(|field| field.content));
    let plan = Plan::new(&names, &contents, options)?;
    let mut loaded = Vec::new();
    for field in plan.data.iter().map(|&column| &fields[column]) {
        let Stored::Numbers(scalar) = field.stored else {
            bail!(BadOption, "column {:?} does not hold numbers", field.name)
        };
        loaded.push((field, scalar, field.bytes.len() / scalar.size));
    }

    let width = loaded.iter().map(|&(.., count)| count).sum();
    let mut values = memory::zeros::<f64>(memory::value_count(rows, width)?)?;
    let (mut record, mut groups) = (memory::zeros(size)?, GroupsBuilder::default());
    let mut reader = BufReader::new(reader.take(bytes));
    for mut row in values.chunks_exact_mut(width.max(1)) {
        reader.read_exact(&mut record)?;
        for (field, scalar, count) in &loaded {
            let values = row.split_off_mut(..*count).unwrap_or_default();
            scalar.decode(&record[field.bytes.clone()], values);
        }
        let label = |at: usize| fields[at].stored.label(&record[fields[at].bytes.clone()]);
        groups.extend(plan.group.map(label));
    }
    let lengths = loaded.iter().map(|(field, _, len)| (&*field.name, *len));
    Ok(Dataset {
        names: columns::spread_names(lengths),
        ..plan.dataset(shaped(values, rows, width).into(), &names, groups)
    })
}
