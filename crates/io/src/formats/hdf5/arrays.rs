//! The dense and sparse arrays of an HDF5 file.

use hdf5_reader::group::Group;
use hdf5_reader::{Attribute, CompoundField, Datatype, dtype_element_size};

use super::values::{FORMAT, bytes, fault, is_text, numbers, scalar};
use crate::array::records::{self, Field, Stored};
use crate::array::{Entry, Layout};
use crate::error::{Error, Result, bail};
use crate::formats::sparse::{Entries, Values, indices};
use crate::table::{self, Content};
use crate::{Dataset, ReadOptions, Reason};

/// Groups may contain each other.
const MAX_DEPTH: usize = 32;
const MAX_ARRAYS: usize = 100_000;

/// The names of a sparse matrix's values, their indices, and the starts of its rows or columns.
type Parts = [&'static str; 3];

pub(super) enum Array {
    Dense(Box<hdf5_reader::Dataset>),
    Sparse {
        group: Group,
        parts: Parts,
        by_rows: bool,
    },
}

/// Every array below `root`, in the terms of the program that wrote it.
pub(super) fn list(root: &Group, is_matlab: bool) -> Result<(Vec<Entry>, Vec<Array>)> {
    let mut all = Vec::new();
    add(root, "", 0, is_matlab, &mut all)?;
    Ok(all.into_iter().unzip())
}

fn add(
    group: &Group,
    prefix: &str,
    depth: usize,
    is_matlab: bool,
    all: &mut Vec<(Entry, Array)>,
) -> Result<()> {
    if depth > MAX_DEPTH || all.len() > MAX_ARRAYS {
        bail!(
            TooLarge,
            "the file has more than {MAX_ARRAYS} arrays, or groups that are nested more than {MAX_DEPTH} deep"
        );
    }
    let (groups, datasets) = group.members().map_err(fault)?;
    for dataset in datasets {
        let mut shape: Vec<usize> = dataset.shape().iter().map(|&len| len as usize).collect();
        if is_matlab {
            shape.reverse();
        }
        // MATLAB stores letters, and the shape of an empty array, as numbers.
        let is_other = text(dataset.attribute("MATLAB_class").ok()).as_deref() == Some("char")
            || dataset.attribute("MATLAB_empty").is_ok();
        let entry = Entry::new(
            format!("{prefix}{}", dataset.name()),
            shape,
            is_other || is_text(dataset.dtype()),
        );
        all.push((entry, Array::Dense(Box::new(dataset))));
    }
    // MATLAB keeps the insides of cells and objects in groups such as `#refs#`.
    for inner in groups
        .into_iter()
        .filter(|inner| !(is_matlab && inner.name().starts_with('#')))
    {
        let name = format!("{prefix}{}", inner.name());
        match sparse(&inner)? {
            Some((shape, parts, by_rows)) => all.push((
                Entry::new(name, shape, false),
                Array::Sparse {
                    group: inner,
                    parts,
                    by_rows,
                },
            )),
            None => add(
                &inner,
                &(name + if is_matlab { "." } else { "/" }),
                depth + 1,
                is_matlab,
                all,
            )?,
        }
    }
    Ok(())
}

pub(super) fn text(attribute: Option<Attribute>) -> Option<String> {
    attribute?.read_strings().ok()?.pop()
}

/// The shape of the sparse matrix that `group` is, the names of its parts, and whether it goes by rows.
fn sparse(group: &Group) -> Result<Option<(Vec<usize>, Parts, bool)>> {
    const PARTS: [&str; 3] = ["data", "indices", "indptr"];
    let sizes = |name: &str| {
        let attribute = group.attribute(name).ok()?;
        let scalar = scalar(&attribute.datatype)?;
        indices::<usize>(
            scalar,
            attribute.raw_data.len() / scalar.size,
            &mut &attribute.raw_data[..],
        )
        .ok()
    };
    if let (Some(&[rows]), Ok(starts)) = (sizes("MATLAB_sparse").as_deref(), group.dataset("jc")) {
        let columns = starts.num_elements().map_err(fault)?.saturating_sub(1);
        return Ok(Some((
            vec![rows, columns as usize],
            ["data", "ir", "jc"],
            false,
        )));
    }
    let (_, members) = group.member_names().map_err(fault)?;
    let has = |name: &&str| members.iter().any(|member| member == name);
    if !PARTS.iter().all(has) {
        return Ok(None);
    }
    let encoding = ["encoding-type", "h5sparse_format"]
        .iter()
        .find_map(|name| text(group.attribute(name).ok()));
    if let (Some(encoding), Some(shape)) =
        (encoding, sizes("shape").or_else(|| sizes("h5sparse_shape")))
    {
        return Ok(Some((shape, PARTS, encoding.starts_with("csr"))));
    }
    if !["shape", "barcodes"].iter().all(has) {
        return Ok(None);
    }
    // 10x Genomics stores genes by cells, a cell after another. Those are the rows of cells by genes.
    let mut shape = numbers(&group.dataset("shape").map_err(fault)?, indices)?;
    shape.reverse();
    Ok(Some((shape, PARTS, true)))
}

impl Array {
    pub fn read(&self, entry: &Entry, is_matlab: bool, options: &ReadOptions) -> Result<Dataset> {
        let dataset = match self {
            Self::Dense(dataset) => dataset,
            Self::Sparse {
                group,
                parts,
                by_rows,
            } => {
                let &[rows, columns] = &entry.shape[..] else {
                    return Err(Error::damaged(
                        FORMAT,
                        "a sparse matrix does not have two axes",
                    ));
                };
                let [values, others, starts] = parts.map(|name| group.dataset(name).map_err(fault));
                let values = numbers(&values?, Values::read)?;
                let entries = Entries::Compressed {
                    by_rows: *by_rows,
                    starts: numbers(&starts?, indices)?,
                    others: numbers(&others?, indices)?,
                };
                return table::select(
                    entries.into_dataset([rows, columns], values, options)?,
                    options,
                );
            }
        };
        match dataset.dtype() {
            Datatype::Reference { .. } if is_matlab => bail!(
                Unsupported,
                "{} is a cell or an array of structs; save its matrix as a variable, or use save -v7",
                entry.name
            ),
            Datatype::Compound { fields, .. } if matches!(&fields[..], [a, b] if ["r", "real"].contains(&&*a.name) && ["i", "imag"].contains(&&*b.name)) =>
            {
                bail!(
                    Unsupported,
                    "{} is complex; save its real and imaginary parts as columns",
                    entry.name
                )
            }
            Datatype::Compound { size, fields } => {
                let fields = fields.iter().map(field).collect::<Result<Vec<_>>>()?;
                table::oriented(options, |options| {
                    records::read(
                        &fields,
                        *size as usize,
                        &entry.shape,
                        &mut &bytes(dataset)?[..],
                        None,
                        options,
                    )
                })
            }
            _ if dataset.attribute("MATLAB_object_decode").is_ok() => bail!(
                Unsupported,
                "{} is a table or another object; save it with table2array(...) or double(...)",
                entry.name
            ),
            _ => numbers(dataset, |scalar, _, reader| {
                Layout::new(scalar, entry.shape.clone(), is_matlab).read(reader, None, options)
            }),
        }
    }
}

fn field(member: &CompoundField) -> Result<Field> {
    let (content, item) = match &member.datatype {
        Datatype::Array { base, .. } => (Content::Vector, &**base),
        stored @ Datatype::Enum { .. } => (Content::Other(Reason::Label), stored),
        stored => (Content::Number, stored),
    };
    let (content, stored) = scalar(item)
        .map_or((Content::Other(Reason::Text), Stored::Bytes), |scalar| {
            (content, Stored::Numbers(scalar))
        });
    let start = member.byte_offset as usize;
    Ok(Field {
        name: member.name.clone(),
        content,
        stored,
        bytes: start..start + dtype_element_size(&member.datatype).map_err(fault)?,
    })
}
