//! The form in which documents cross to Python.

pub fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("results have only text keys")
}
