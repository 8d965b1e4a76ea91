//! The values of an HDF5 dataset.

use hdf5_reader::error::Error as Fault;
use hdf5_reader::{ByteOrder, Dataset, Datatype};

use crate::array::Scalar;
use crate::error::{Error, Result, bail, error};
use crate::memory;

pub(super) const FORMAT: &str = "HDF5";

pub(super) fn fault(fault: Fault) -> Error {
    match fault.to_string() {
        text if text.contains("unsupported filter") => error!(
            Unsupported,
            "the HDF5 file is compressed in a way that cannot be read ({text}); save it with compression=\"gzip\""
        ),
        text if text.contains("resource limit") => {
            error!(TooLarge, "the HDF5 file is past a limit: {text}")
        }
        text => Error::damaged(FORMAT, text),
    }
}

pub(super) fn scalar(stored: &Datatype) -> Option<Scalar> {
    let (kind, size, order) = match stored {
        Datatype::FixedPoint {
            size,
            signed,
            byte_order,
        } => (if *signed { 'i' } else { 'u' }, size, byte_order),
        Datatype::FloatingPoint { size, byte_order } => ('f', size, byte_order),
        // h5py stores booleans so.
        Datatype::Enum { base, .. } => return scalar(base),
        _ => return None,
    };
    Scalar::new(kind, usize::from(*size), *order == ByteOrder::BigEndian)
}

pub(super) fn is_text(stored: &Datatype) -> bool {
    matches!(stored, Datatype::String { .. } | Datatype::VarLen { .. })
}

/// The values as they are stored. They are converted next, so there must be room for them twice.
pub(super) fn bytes(dataset: &Dataset) -> Result<Vec<u8>> {
    let len = dataset.raw_byte_len().map_err(fault)?;
    memory::check_fits::<[u8; 2]>(len)?;
    let mut bytes = memory::zeros(len)?;
    dataset.read_raw_bytes_into(&mut bytes).map_err(fault)?;
    Ok(bytes)
}

/// Hands the type, the number and a reader of the numbers in `dataset` to `read`.
pub(super) fn numbers<T>(
    dataset: &Dataset,
    read: impl FnOnce(Scalar, usize, &mut dyn std::io::Read) -> Result<T>,
) -> Result<T> {
    let Some(scalar) = scalar(dataset.dtype()) else {
        bail!(
            Unsupported,
            "{} does not hold plain numbers; save it with .astype(float)",
            dataset.name()
        );
    };
    let bytes = bytes(dataset)?;
    read(scalar, bytes.len() / scalar.size, &mut &bytes[..])
}

/// Each value as text.
pub(super) fn texts(dataset: &Dataset) -> Result<Vec<String>> {
    match scalar(dataset.dtype()) {
        Some(scalar) => Ok(bytes(dataset)?
            .chunks(scalar.size)
            .map(|value| scalar.label(value))
            .collect()),
        None => dataset.read_strings().map_err(fault),
    }
}
