//! What the programs that write typed tables record about their columns.

use serde_json::Value;

use crate::Reason;

/// The columns that a table's own metadata rules out as coordinates, each with its reason.
///
/// The arguments are the JSON texts that an Arrow or Parquet schema holds under the keys `pandas`
/// and `huggingface`.
///
/// ```
/// use conedim_io::{Reason, declared_columns};
///
/// let declared = declared_columns(Some(r#"{"index_columns": ["station"]}"#), None);
/// assert_eq!(declared, [("station".to_owned(), Reason::Counter)]);
/// ```
pub fn declared_columns(pandas: Option<&str>, huggingface: Option<&str>) -> Vec<(String, Reason)> {
    // Metadata that cannot be read declares nothing.
    let parse = |text: Option<&str>| -> Value {
        text.and_then(|text| serde_json::from_str(text).ok())
            .unwrap_or_default()
    };
    let (pandas, huggingface) = (parse(pandas), parse(huggingface));
    let list = |key: &str| pandas[key].as_array().into_iter().flatten();
    let typed = list("columns").filter_map(|column| {
        let name = column["field_name"].as_str().or(column["name"].as_str())?;
        let has_type = |prefix: &str| {
            ["pandas_type", "numpy_type"].iter().any(|key| {
                column[key]
                    .as_str()
                    .is_some_and(|kind| kind.starts_with(prefix))
            })
        };
        if ["datetime", "timedelta", "period"]
            .into_iter()
            .any(has_type)
        {
            Some((name, Reason::Date))
        } else {
            has_type("categor").then_some((name, Reason::Label))
        }
    });
    let index = list("index_columns").filter_map(|name| Some((name.as_str()?, Reason::Counter)));
    let features = huggingface["info"]["features"]
        .as_object()
        .into_iter()
        .flatten();
    let classes = features
        .filter(|(_, feature)| is_class(feature))
        .map(|(name, _)| (name.as_str(), Reason::Label));
    typed
        .chain(index)
        .chain(classes)
        .map(|(name, reason)| (name.to_owned(), reason))
        .collect()
}

/// Whether this is a class label, or a list of them.
fn is_class(feature: &Value) -> bool {
    feature["_type"] == "ClassLabel"
        || feature
            .get("feature")
            .or(feature.get(0))
            .is_some_and(is_class)
}
