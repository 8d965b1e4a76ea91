//! Size limits, and allocation that fails with an error in place of an abort.

use std::io::Read;

use bytemuck::Pod;

use crate::error::{Result, bail, error};
use crate::memory_limit;

/// The most values that one point may have: a 16-megapixel colour image fits.
const MAX_COLUMNS: usize = 1 << 26;

/// Below this many bytes it is not worth asking the system how much memory it has.
const SMALL: usize = 1 << 26;

/// The number of values in `rows` points, if they are within the limits.
pub(crate) fn value_count(rows: usize, columns: usize) -> Result<usize> {
    if columns > MAX_COLUMNS {
        bail!(
            TooLarge,
            "each point has {columns} values, and the limit is {MAX_COLUMNS}"
        );
    }
    rows.checked_mul(columns)
        .ok_or_else(|| error!(TooLarge, "{rows} x {columns} values cannot fit in memory"))
}

/// `len` zeros. Their pages are not touched, so filling them is the only pass over the memory.
pub(crate) fn zeros<T: Pod>(len: usize) -> Result<Vec<T>> {
    check_fits::<T>(len)?;
    bytemuck::try_zeroed_vec(len).map_err(|()| refusal::<T>(len))
}

/// Makes room for `extra` more values.
pub(crate) fn reserve<T>(values: &mut Vec<T>, extra: usize) -> Result<()> {
    let len = values.len().saturating_add(extra);
    if len > values.capacity() {
        check_fits::<T>(len)?;
        // Room that is never touched costs nothing, but asking for too much of it is refused.
        let spare = (3 * values.len()).min((1 << 30) / size_of::<T>());
        values
            .try_reserve_exact(extra + spare)
            .map_err(|_| refusal::<T>(len))?;
    }
    Ok(())
}

/// Appends all of `reader`, as long as there is room for it `times` over.
pub(crate) fn read_to_end(reader: &mut dyn Read, bytes: &mut Vec<u8>, times: usize) -> Result<()> {
    while reader.take(1 << 24).read_to_end(bytes)? > 0 {
        check_fits::<u8>(times * bytes.len())?;
    }
    Ok(())
}

/// Systems promise memory that they do not have, so a successful allocation proves little.
pub(crate) fn check_fits<T>(len: usize) -> Result<()> {
    let bytes = len.saturating_mul(size_of::<T>());
    if bytes >= SMALL && bytes as u64 > memory_limit() {
        return Err(refusal::<T>(len));
    }
    Ok(())
}

fn refusal<T>(len: usize) -> crate::Error {
    let gigabytes = len as f64 * size_of::<T>() as f64 / 1e9;
    error!(
        TooLarge,
        "the data needs {gigabytes:.1} GB, more memory than there is; \
         .npy and Parquet files of any size can be streamed with `Shards`"
    )
}
