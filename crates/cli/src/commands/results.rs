//! Giving an outcome in every form that was asked for.

use std::path::{Path, PathBuf};

use clap::CommandFactory;
use conedim::Outcome;
use conedim_report::{Projection, Provenance, colored_text, figures, html};

use crate::arguments::{self, Cli, Outputs};
use crate::failure::{Failure, Result};
use crate::output::{Destination, FigureFolder, Fill, print_json, print_text};

/// Where an outcome will go. All of it is checked before the work starts.
pub struct Results {
    points: Option<Destination>,
    report: Option<Destination>,
    folder: Option<FigureFolder>,
    summary: Option<Summary>,
    /// No figure may replace one of these.
    protected: Vec<PathBuf>,
}

/// What goes to standard output, unless a file does.
enum Summary {
    Text,
    Json,
}

impl Results {
    pub fn open(outputs: &Outputs, points: Option<&Path>, inputs: Vec<PathBuf>) -> Result<Self> {
        let [points, report] = Destination::pair([points, outputs.report.as_deref()], &inputs)?;
        let stdout_is_taken = [&points, &report]
            .iter()
            .any(|output| matches!(output, Some(Destination::Stdout)));
        let summary = match (stdout_is_taken, outputs.json) {
            (true, true) => {
                let message =
                    "--json needs standard output to itself; give the other output a file name";
                return Err(Failure::Usage(message.into()));
            }
            (true, false) => None,
            (false, true) => Some(Summary::Json),
            (false, false) => Some(Summary::Text),
        };
        Ok(Self {
            points,
            report,
            folder: outputs
                .figures
                .as_deref()
                .map(FigureFolder::new)
                .transpose()?,
            summary,
            protected: inputs,
        })
    }

    /// Takes out the destination of `--points`, which no figure may then replace.
    pub fn take_points(&mut self) -> Option<Destination> {
        if let Some(Destination::File(output)) = &self.points {
            self.protected.push(output.target());
        }
        self.points.take()
    }

    /// `name` is that of the data, and `points` fills the file of `--points`.
    pub fn deliver(
        self,
        outcome: &Outcome,
        name: &str,
        projection: Option<&Projection>,
        points: Fill<'_>,
    ) -> Result {
        let call = arguments::call(Cli::command());
        let provenance = Provenance::new(name, &call);
        if let Some(folder) = self.folder {
            let figures = figures(outcome, provenance, projection);
            folder.write(figures, &self.protected, &[&self.points, &self.report])?;
        }
        Destination::write_all([
            (self.points, points),
            (self.report, &|out| {
                out.write_all(html(outcome, provenance, projection).as_bytes())
            }),
        ])?;
        match self.summary {
            None => Ok(()),
            Some(Summary::Json) => print_json(outcome),
            Some(Summary::Text) => print_text(&colored_text(outcome)),
        }
    }
}
