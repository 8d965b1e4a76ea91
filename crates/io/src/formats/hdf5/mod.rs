//! HDF5, and the formats that are conventions within it: AnnData, 10x Genomics and MATLAB 7.3.

mod anndata;
mod arrays;
mod values;

use std::fs::File;
use std::sync::Arc;

use hdf5_reader::group::Group;
use hdf5_reader::{FileStorage, Hdf5File, OpenOptions};

use self::values::{FORMAT, fault};
use super::mat;
use crate::array::{Entry, choose};
use crate::error::{Error, Result};
use crate::guard::guarded;
use crate::{Dataset, ReadOptions};

pub(super) fn entries(file: File, is_matlab: bool) -> Result<Vec<Entry>> {
    guarded(FORMAT, || Ok(arrays::list(&root(file)?, is_matlab)?.0))
}

fn root(file: File) -> Result<Group> {
    let size = file.metadata()?.len();
    // Sizes are checked against the memory before each read.
    let limits = OpenOptions::default().with_max_read_bytes(usize::MAX);
    let storage = Arc::new(FileStorage::from_file(file).map_err(fault)?);
    let file = Hdf5File::from_storage_with_options(storage, limits).map_err(fault)?;
    let end = file.superblock().eof_address;
    if end > size {
        return Err(Error::damaged(
            FORMAT,
            format_args!("it should have {end} bytes, and has {size}"),
        ));
    }
    file.root_group().map_err(fault)
}

pub(super) fn read(file: File, is_matlab: bool, options: &ReadOptions) -> Result<Dataset> {
    guarded(FORMAT, || {
        let root = root(file)?;
        let (entries, arrays) = arrays::list(&root, is_matlab)?;
        if anndata::is_anndata(&root) {
            return anndata::read(&root, &entries, &arrays, options);
        }
        let index = choose(&entries, options.array.as_deref())?;
        let read = |options: &ReadOptions| arrays[index].read(&entries[index], is_matlab, options);
        if is_matlab {
            mat::oriented(&entries[index], &entries, options, read)
        } else {
            read(options)
        }
    })
}
