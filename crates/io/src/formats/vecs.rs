//! .fvecs, .ivecs and .bvecs, the files of nearest-neighbour benchmarks: each row follows its length.

use std::fs::File;
use std::io::{BufReader, Read, Seek};

use crate::array::Scalar;
use crate::error::{Error, Result};
use crate::matrix::{each_type, flat_mut};
use crate::{Dataset, Matrix, ReadOptions, table};

pub(super) fn read(file: File, extension: &str, options: &ReadOptions) -> Result<Dataset> {
    let scalar = match extension {
        "fvecs" => Scalar::new('f', 4, false),
        "ivecs" => Scalar::new('i', 4, false),
        _ => Scalar::new('u', 1, false),
    };
    let scalar = scalar.expect("these types exist");
    let (size, mut reader) = (file.metadata()?.len() as usize, BufReader::new(file));
    let length = |reader: &mut dyn Read| {
        let mut word = [0; 4];
        reader
            .read_exact(&mut word)
            .map(|()| u32::from_le_bytes(word) as usize)
    };
    let columns = length(&mut reader)?;
    let row_size = 4 + columns * scalar.size;
    if columns == 0 || !size.is_multiple_of(row_size) {
        return Err(Error::damaged(
            extension,
            format_args!("its {size} bytes are not whole rows of {columns} values"),
        ));
    }
    reader.rewind()?;
    let mut matrix = Matrix::zeros(scalar.precision(), size / row_size, columns)?;
    each_type!(&mut matrix, array => for (row, values) in flat_mut(array).chunks_mut(columns).enumerate() {
        match length(&mut reader)? {
            len if len == columns => scalar.read(&mut reader, values)?,
            len => return Err(Error::damaged(extension, format_args!("row {row} has {len} values where the first has {columns}"))),
        }
    });
    table::oriented(options, |options| {
        table::select(Dataset::new(matrix), options)
    })
}
