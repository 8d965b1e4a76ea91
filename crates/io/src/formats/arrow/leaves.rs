//! What each column of an Arrow schema holds, with structs taken apart into their fields.

use arrow_schema::DataType::{Binary, BinaryView, LargeBinary};
use arrow_schema::{DataType, Field, Fields, Schema};

use crate::Reason;
use crate::matrix::Precision;
use crate::table::{Content, declared_columns};

#[derive(Clone)]
pub(super) struct Leaf {
    pub name: String,
    /// The column, and then the field within each struct.
    pub path: Vec<usize>,
    pub content: Content,
    /// The precision that holds its numbers, if it has any. Never bytes, which could not mark a null.
    pub precision: Option<Precision>,
    pub is_list: bool,
    /// Whether these are the bytes of whole files, as Hugging Face stores images and sound.
    pub is_media: bool,
}

pub(super) fn leaves(schema: &Schema) -> Vec<Leaf> {
    let mut all = Vec::new();
    add(schema.fields(), "", &[], &mut all);
    let metadata = |key: &str| schema.metadata().get(key).map(String::as_str);
    let declared = declared_columns(metadata("pandas"), metadata("huggingface"));
    for leaf in all.iter_mut().filter(|leaf| leaf.precision.is_some()) {
        let found = declared.iter().find(|(name, _)| *name == leaf.name);
        leaf.content = found.map_or(leaf.content, |&(_, reason)| Content::Other(reason));
    }
    // Beside plain measurements, a struct holds notes on the row.
    let is_measured = |leaf: &Leaf| {
        leaf.path.len() == 1
            && !matches!(leaf.content, Content::Other(_))
            && item(schema.field(leaf.path[0]).data_type()).is_floating()
    };
    if all.iter().any(is_measured) {
        let nested = all.iter_mut().filter(|leaf| leaf.path.len() > 1);
        nested.for_each(|leaf| leaf.content = Content::Other(Reason::Nested));
    }
    all
}

fn add(fields: &Fields, prefix: &str, above: &[usize], all: &mut Vec<Leaf>) {
    for (position, field) in fields.iter().enumerate() {
        let name = format!("{prefix}{}", field.name());
        let path = [above, &[position]].concat();
        let stored = field.data_type();
        match stored {
            DataType::Struct(inner) if !extension(field).starts_with("pandas.") => {
                add(inner, &format!("{name}."), &path, all)
            }
            _ => all.push(Leaf {
                is_media: field.name() == "bytes"
                    && fields.find("path").is_some()
                    && matches!(stored, Binary | LargeBinary | BinaryView),
                is_list: item(stored) != stored,
                content: content(field),
                precision: precision(item(stored)),
                name,
                path,
            }),
        }
    }
}

fn extension(field: &Field) -> &str {
    field.extension_type_name().unwrap_or_default()
}

/// The type within any lists.
fn item(stored: &DataType) -> &DataType {
    match stored {
        DataType::List(inner) | DataType::LargeList(inner) | DataType::FixedSizeList(inner, _) => {
            item(inner.data_type())
        }
        _ => stored,
    }
}

fn content(field: &Field) -> Content {
    let is_list = item(field.data_type()) != field.data_type();
    Content::Other(match item(field.data_type()) {
        stored if stored.is_temporal() || extension(field) == "pandas.period" => Reason::Date,
        stored if is_list && (stored.is_numeric() || *stored == DataType::Boolean) => {
            return Content::Vector;
        }
        stored if stored.is_numeric() => return Content::Number,
        DataType::Boolean => Reason::Label,
        DataType::Dictionary(_, values) if precision(values).is_some() => Reason::Label,
        DataType::Dictionary(..) => Reason::Text,
        DataType::Null => Reason::Empty,
        stored if stored.is_nested() => Reason::Nested,
        _ => Reason::Text,
    })
}

fn precision(stored: &DataType) -> Option<Precision> {
    use DataType::{Boolean, Float16, Float32, Int8, Int16, UInt8, UInt16};
    match stored {
        Boolean | Float16 | Float32 | Int8 | Int16 | UInt8 | UInt16 => Some(Precision::F32),
        DataType::Dictionary(_, values) => precision(values),
        _ => stored.is_numeric().then_some(Precision::F64),
    }
}
