//! Writes NumPy's .npy and .npz.

use std::io::{self, Write};
use std::ops::Range;

use bytemuck::Pod;
use ndarray::{Array2, ArrayView, Dimension};
use npyz::{DType, WriteOptions, WriterBuilder};
use zip::write::{SimpleFileOptions, StreamWriter};
use zip::{CompressionMethod, ZipWriter};

/// A number type that NumPy has.
pub trait NpyElement: Pod + Send {
    /// NumPy's code for the type, without the byte order.
    const CODE: &'static str;
}

macro_rules! npy_elements {
    ($($type:ty: $code:literal),+) => {
        $(impl NpyElement for $type {
            const CODE: &'static str = $code;
        })+
    };
}
npy_elements!(u8: "u1", u32: "u4", i32: "i4", u64: "u8", i64: "i8", f32: "f4", f64: "f8");

/// Writes an array in the .npy format.
pub fn write_npy<T: NpyElement, D: Dimension>(
    writer: &mut dyn Write,
    array: ArrayView<T, D>,
) -> io::Result<()> {
    write_header::<T>(writer, array.shape())?;
    write_values(writer, array)
}

fn write_header<T: NpyElement>(writer: &mut dyn Write, shape: &[usize]) -> io::Result<()> {
    let order = ["<", ">"][usize::from(cfg!(target_endian = "big"))];
    let dtype = DType::Plain(
        [order, T::CODE]
            .concat()
            .parse()
            .map_err(io::Error::other)?,
    );
    let shape: Vec<u64> = shape.iter().map(|&len| len as u64).collect();
    let header = WriteOptions::new_header_only().dtype(dtype).shape(&shape);
    header.writer(writer).write_header_only().map(drop)
}

fn write_values<T: NpyElement, D: Dimension>(
    writer: &mut dyn Write,
    array: ArrayView<T, D>,
) -> io::Result<()> {
    let array = array.as_standard_layout();
    writer.write_all(bytemuck::cast_slice(array.as_slice().unwrap_or_default()))
}

/// Writes named arrays as an uncompressed .npz, straight through, so that it can go to a pipe.
pub struct NpzWriter<W: Write>(ZipWriter<StreamWriter<W>>);

impl<W: Write> NpzWriter<W> {
    /// Starts an archive.
    pub fn new(writer: W) -> Self {
        Self(ZipWriter::new_stream(writer))
    }

    /// Adds the array that NumPy will give as `archive[name]`.
    pub fn add<T: NpyElement, D: Dimension>(
        &mut self,
        name: &str,
        array: ArrayView<T, D>,
    ) -> io::Result<()> {
        self.start(name)?;
        write_npy(&mut self.0, array)
    }

    /// As [`add`](Self::add), for a matrix that `rows` makes a few rows at a time, so that it is
    /// never whole in memory.
    pub fn add_by_rows<T: NpyElement>(
        &mut self,
        name: &str,
        shape: [usize; 2],
        rows: impl Fn(Range<usize>) -> Array2<T> + Sync,
    ) -> io::Result<()> {
        self.start(name)?;
        write_header::<T>(&mut self.0, &shape)?;
        let step = (1_usize << 17).div_ceil(shape[1].max(1));
        let part = |first: usize| rows(first.min(shape[0])..shape[0].min(first + step));
        let mut ready = part(0);
        (0..shape[0]).step_by(step).try_for_each(|first| {
            // Only one thread can write, so the others make the next rows meanwhile.
            let writing = std::mem::replace(&mut ready, Array2::from_elem((0, 0), T::zeroed()));
            rayon::in_place_scope(|scope| {
                scope.spawn(|_| ready = part(first + step));
                write_values(&mut self.0, writing.view())
            })
        })
    }

    fn start(&mut self, name: &str) -> io::Result<()> {
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Stored)
            .large_file(true);
        Ok(self.0.start_file(format!("{name}.npy"), options)?)
    }

    /// Writes the archive's directory, without which it cannot be read.
    pub fn finish(self) -> io::Result<()> {
        Ok(self.0.finish().map(drop)?)
    }
}
