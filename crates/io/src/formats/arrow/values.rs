//! The values of an Arrow array as numbers, bytes or labels.

use arrow_array::cast::AsArray;
use arrow_array::types::{
    Date32Type, Decimal32Type, Decimal64Type, Decimal128Type, Decimal256Type, Float16Type,
    Float32Type, Float64Type,
};
use arrow_array::{Array, OffsetSizeTrait, downcast_integer_array, downcast_temporal_array};
use arrow_schema::DataType;

/// The numbers of an array, end to end, with NaN for a null.
pub(super) struct Numbers {
    values: Vec<f64>,
    /// Where each row starts, if they are lists.
    starts: Option<Vec<usize>>,
}

impl Numbers {
    pub fn of(array: &dyn Array) -> Self {
        let (items, starts) = match array.data_type() {
            DataType::List(_) => of_list::<i32>(array),
            DataType::LargeList(_) => of_list::<i64>(array),
            &DataType::FixedSizeList(_, len) => (
                Self::of(array.as_fixed_size_list().values()),
                (0..=array.len()).map(|row| row * len as usize).collect(),
            ),
            _ => {
                return Self {
                    values: scalars(array),
                    starts: None,
                };
            }
        };
        let starts = Vec::from_iter(starts.into_iter().map(|item| items.start(item)));
        let mut values = items.values;
        for row in (0..array.len()).filter(|&row| array.is_null(row)) {
            values[starts[row]..starts[row + 1]].fill(f64::NAN);
        }
        Self {
            values,
            starts: Some(starts),
        }
    }

    #[inline]
    fn start(&self, row: usize) -> usize {
        self.starts.as_ref().map_or(row, |starts| starts[row])
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[f64] {
        &self.values[self.start(row)..self.start(row + 1)]
    }
}

/// The items of a list array, and where each row starts among them.
fn of_list<O: OffsetSizeTrait>(array: &dyn Array) -> (Numbers, Vec<usize>) {
    let list = array.as_list::<O>();
    let offsets = Vec::from_iter(list.value_offsets().iter().map(|it| it.as_usize()));
    let starts = Vec::from_iter(offsets.iter().map(|offset| offset - offsets[0]));
    let items = list.values().slice(offsets[0], starts[list.len()]);
    (Numbers::of(&items), starts)
}

fn scalars(array: &dyn Array) -> Vec<f64> {
    macro_rules! all {
        ($type:ty, $number:expr) => {
            Vec::from_iter(
                array
                    .as_primitive::<$type>()
                    .values()
                    .iter()
                    .copied()
                    .map($number),
            )
        };
    }
    let unit = |scale: &i8| 10_f64.powi((*scale).into());
    let mut values = downcast_integer_array!(
        array => array.values().iter().map(|&value| value as f64).collect(),
        DataType::Boolean => array.as_boolean().values().iter().map(f64::from).collect(),
        DataType::Float16 => all!(Float16Type, f64::from),
        DataType::Float32 => all!(Float32Type, f64::from),
        DataType::Float64 => all!(Float64Type, f64::from),
        DataType::Decimal32(_, scale) => all!(Decimal32Type, |it| it as f64 / unit(scale)),
        DataType::Decimal64(_, scale) => all!(Decimal64Type, |it| it as f64 / unit(scale)),
        DataType::Decimal128(_, scale) => all!(Decimal128Type, |it| it as f64 / unit(scale)),
        DataType::Decimal256(_, scale) => all!(Decimal256Type, |it| {
            it.to_string().parse().unwrap_or(f64::NAN) / unit(scale)
        }),
        DataType::Dictionary(..) => looked_up(array, scalars, f64::NAN),
        _ => vec![f64::NAN; array.len()]
    );
    if let Some(nulls) = array.nulls().filter(|nulls| nulls.null_count() > 0) {
        for (value, _) in values.iter_mut().zip(nulls).filter(|(_, is_set)| !is_set) {
            *value = f64::NAN;
        }
    }
    values
}

/// The rows of a dictionary array, from what `convert` makes of its distinct values.
fn looked_up<T: Clone>(array: &dyn Array, convert: fn(&dyn Array) -> Vec<T>, null: T) -> Vec<T> {
    let dictionary = array.as_any_dictionary();
    let values = convert(dictionary.values());
    let found = |key: f64| values.get(key as usize).filter(|_| !key.is_nan());
    let value = |key: f64| found(key).unwrap_or(&null).clone();
    scalars(dictionary.keys()).into_iter().map(value).collect()
}

/// Each row as the bytes that it holds or as text, with every digit of an integer. A null is empty.
pub(super) fn texts(array: &dyn Array) -> Vec<Vec<u8>> {
    let each = |text: &dyn Fn(usize) -> Vec<u8>| {
        let cell = |row| match array.is_null(row) {
            true => Vec::new(),
            false => text(row),
        };
        (0..array.len()).map(cell).collect()
    };
    downcast_integer_array!(
        array => each(&|row| array.value(row).to_string().into()),
        DataType::Dictionary(..) => looked_up(array, texts, Vec::new()),
        DataType::Utf8 => each(&|row| array.as_string::<i32>().value(row).into()),
        DataType::LargeUtf8 => each(&|row| array.as_string::<i64>().value(row).into()),
        DataType::Utf8View => each(&|row| array.as_string_view().value(row).into()),
        DataType::Binary => each(&|row| array.as_binary::<i32>().value(row).into()),
        DataType::LargeBinary => each(&|row| array.as_binary::<i64>().value(row).into()),
        DataType::BinaryView => each(&|row| array.as_binary_view().value(row).into()),
        DataType::FixedSizeBinary(_) => each(&|row| array.as_fixed_size_binary().value(row).into()),
        DataType::Boolean => each(&|row| array.as_boolean().value(row).to_string().into()),
        DataType::Date32 => each(&|row| {
            let date = array.as_primitive::<Date32Type>().value_as_date(row);
            date.unwrap_or_default().to_string().into()
        }),
        _ => downcast_temporal_array!(
            array => each(&|row| match array.value_as_datetime(row) {
                Some(time) => time.to_string().into(),
                None => array.value(row).to_string().into(),
            }),
            _ => {
                let numbers = scalars(array);
                each(&|row| numbers[row].to_string().into())
            }
        )
    )
}
