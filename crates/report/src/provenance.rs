//! What a report says about how it was made.

use conedim::Input;

/// The data's name and the call that analysed it. A plain `&str` converts into one with no call.
#[derive(Debug, Clone, Copy)]
pub struct Provenance<'a> {
    pub(crate) data: &'a str,
    pub(crate) call: Option<&'a str>,
}

impl<'a> Provenance<'a> {
    /// `call` is the command line or the line of code, with its options.
    pub fn new(data: &'a str, call: &'a str) -> Self {
        Self {
            data,
            call: Some(call),
        }
    }

    /// The data's name, with the array that was read from it.
    pub(crate) fn title(&self, input: &Input) -> String {
        match &input.array {
            Some(array) => format!("{}, array {array}", self.data),
            None => self.data.to_owned(),
        }
    }

    /// The whole record in one line, for a chart that is saved apart from its page.
    pub(crate) fn description(&self, input: &Input) -> String {
        let call = self.call.map(|call| format!(": {call}"));
        let (title, made_with) = (self.title(input), made_with(input));
        format!("{title}. {made_with}{}", call.as_deref().unwrap_or("."))
    }
}

impl<'a, S: AsRef<str> + ?Sized> From<&'a S> for Provenance<'a> {
    fn from(data: &'a S) -> Self {
        Self {
            data: data.as_ref(),
            call: None,
        }
    }
}

pub(crate) fn made_with(input: &Input) -> String {
    let version = env!("CARGO_PKG_VERSION");
    format!("Made with conedim {version}, seed {}", input.seed)
}
