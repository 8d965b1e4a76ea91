//! MATLAB's MAT-file, level 5: what `save -v7`, `save -v6` and `scipy.io.savemat` write.

mod elements;
mod orientation;

use std::fs::File;

pub(crate) use orientation::oriented;

use crate::array::{Entry, choose};
use crate::error::{Result, error};
use crate::{Dataset, ReadOptions};

/// Every array, and the offset of the variable that holds it.
pub(super) fn list(file: &File) -> Result<(Vec<Entry>, Vec<u64>)> {
    let (mut all, mut offset) = (Vec::new(), elements::FIRST_VARIABLE);
    while offset != file.metadata()?.len() {
        offset = elements::visit(file, offset, false, &mut |entry, _| {
            all.push((entry, offset));
            Ok(())
        })?;
    }
    Ok(all.into_iter().unzip())
}

pub(super) fn read(file: &File, options: &ReadOptions) -> Result<Dataset> {
    let (entries, offsets) = list(file)?;
    let index = choose(&entries, options.array.as_deref())?;
    let (name, mut dataset) = (&entries[index].name, None);
    elements::visit(file, offsets[index], true, &mut |entry, values| {
        if entry.name == *name {
            let (layout, reader) =
                values.map_err(|what| error!(Unsupported, "{name} is {what}"))?;
            let read = |options: &ReadOptions| layout.read(reader, None, options);
            dataset = Some(oriented(&entry, &entries, options, read)?);
        }
        Ok(())
    })?;
    dataset.ok_or_else(|| error!(Malformed, "the file changed while it was being read"))
}
