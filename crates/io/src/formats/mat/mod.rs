//! MATLAB's MAT-file, level 5: what `save -v7`, `save -v6` and `scipy.io.savemat` write.

mod elements;
mod orientation;

use std::fs::File;

use elements::{MatFile, Values};
pub(crate) use orientation::oriented;

use crate::array::{Entry, choose};
use crate::error::{Result, bail, error};
use crate::{Dataset, ReadOptions};

pub(super) fn entries(file: File) -> Result<Vec<Entry>> {
    Ok(list(&mut MatFile::open(file)?)?.0)
}

/// Every array, and the offset of the variable that holds it.
fn list(file: &mut MatFile) -> Result<(Vec<Entry>, Vec<u64>)> {
    let (mut entries, mut variables) = (Vec::new(), Vec::new());
    let mut next = Some(elements::FIRST_VARIABLE);
    while let Some(offset) = next {
        next = file.visit(offset, false, &mut |entry, _| {
            entries.push(entry);
            variables.push(offset);
            Ok(())
        })?;
    }
    Ok((entries, variables))
}

pub(super) fn read(file: File, options: &ReadOptions) -> Result<Dataset> {
    let mut file = MatFile::open(file)?;
    let (entries, variables) = list(&mut file)?;
    let index = choose(&entries, options.array.as_deref())?;
    let chosen = &entries[index];

    let mut dataset = None;
    file.visit(variables[index], true, &mut |entry, values| {
        if entry.name == chosen.name {
            dataset = Some(load(chosen, &entries, values, options)?);
        }
        Ok(())
    })?;
    dataset.ok_or_else(|| error!(Malformed, "the file changed while it was being read"))
}

fn load(
    chosen: &Entry,
    entries: &[Entry],
    values: Values,
    options: &ReadOptions,
) -> Result<Dataset> {
    let name = &chosen.name;
    let (layout, reader, available) = match values {
        Values::Numbers(layout, reader, available) => (layout, reader, available),
        Values::Other(what) => bail!(Unsupported, "{name} is {what}"),
    };
    oriented(chosen, entries, options, |options| {
        layout.read(reader, Some(available), options)
    })
}
