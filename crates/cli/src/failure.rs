//! Why the command stopped, and the exit status that says so.

use std::io::ErrorKind::BrokenPipe;
use std::process::ExitCode;

pub type Result<T = ()> = std::result::Result<T, Failure>;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// The command line is wrong, whatever the data.
    #[error("{0}")]
    Usage(String),
    /// The data cannot serve the request.
    #[error("{0}")]
    Input(String),
    #[error("{}", with_flags(&.0.to_string()))]
    File(#[from] conedim_io::Error),
    #[error("cannot write to standard output: {0}")]
    Stdout(#[from] std::io::Error),
}

/// A reader's error or note, with the options that it names as flags.
pub fn with_flags(message: &str) -> String {
    conedim_io::spell_options(message, |name, value| {
        let flag = match name {
            "keep_gaps" => "fill-gaps".into(),
            "Shards" => "sample".into(),
            _ => name.replace('_', "-"),
        };
        value.map_or(format!("--{flag}"), |value| format!("--{flag} {value}"))
    })
}

impl Failure {
    pub fn exit_code(&self) -> ExitCode {
        ExitCode::from(if matches!(self, Self::Usage(_)) { 2 } else { 1 })
    }

    pub fn is_closed_pipe(&self) -> bool {
        match self {
            Self::Stdout(error) => error.kind() == BrokenPipe,
            Self::File(error) => error.kind() == conedim_io::ErrorKind::Io(BrokenPipe),
            Self::Usage(_) | Self::Input(_) => false,
        }
    }

    /// Says which data a complaint about the data is about.
    pub fn about(self, name: &str) -> Self {
        match self {
            Self::Input(message) => Self::Input(format!("{name}: {message}")),
            other => other,
        }
    }
}

impl From<conedim::Error> for Failure {
    fn from(error: conedim::Error) -> Self {
        match error {
            conedim::Error::Usage(message) => Self::Usage(message),
            // By its text, since a comparison wraps that error with the data set's name.
            other => {
                let message = other.to_string();
                Self::Input(message.replace("the `distances` option", "--distances"))
            }
        }
    }
}

impl From<conedim::synth::Error> for Failure {
    fn from(error: conedim::synth::Error) -> Self {
        Self::Usage(error.to_string())
    }
}
