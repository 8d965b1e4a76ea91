//! Public data whose dimension is known from how it was made.

use std::path::{Path, PathBuf};

use anyhow::Result;
use conedim::{Analysis, Settings};
use conedim_io::ReadOptions;

/// One array of one file.
pub struct Real {
    pub group: &'static str,
    pub file: &'static str,
    pub array: Option<String>,
    pub truth: f64,
}

/// The folder of data sets, if the environment names one.
pub fn folder() -> Option<PathBuf> {
    std::env::var_os("CONEDIM_TEST_DATA").map(|root| Path::new(&root).join("data"))
}

pub fn cases() -> Vec<Real> {
    let others = [
        ("faces.npy", 3.0),
        ("hand_distances.npy", 1.0),
        ("bunny.csv", 2.0),
        ("cyclo-octane.mat", 2.0),
    ];
    let mut cases = Vec::from(others.map(|(file, truth)| Real {
        group: "pictures, scans and molecules",
        file,
        array: None,
        truth,
    }));
    for photograph in ["astronaut", "coffee"] {
        for (layer, factors) in [2, 4]
            .into_iter()
            .flat_map(|layer| [2, 3, 4, 6].map(|factors| (layer, factors)))
        {
            let array = Some(format!("{photograph}_layer{layer}_d{factors}"));
            cases.push(Real {
                group: "resnet features",
                file: "resnet-features.npz",
                array,
                truth: factors.into(),
            });
        }
    }
    cases
}

impl Real {
    pub fn load(&self, folder: &Path, settings: Settings) -> Result<Analysis<'static>> {
        let columns = if self.file == "bunny.csv" {
            ["x", "y", "z"].map(String::from).into()
        } else {
            Vec::new()
        };
        let options = ReadOptions {
            array: self.array.clone(),
            columns,
            ..ReadOptions::default()
        };
        let matrix = conedim_io::read(folder.join(self.file), &options)?
            .matrix
            .into_f64();
        Ok(match self.file {
            "hand_distances.npy" => Analysis::from_distances(matrix, settings)?,
            _ => Analysis::with_settings(matrix, settings)?,
        })
    }
}
