//! Finds the outside data and reads it into the form that the experiments take.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use conedim_experiments::{Data, Faces};
use conedim_io::{PointsIn, ReadOptions};
use ndarray::{Array2, Axis, concatenate};

use crate::download::{Source, manifest};

#[derive(clap::Args)]
pub struct Sources {
    /// Read the outside data from this folder, and download nothing
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Download nothing, and use what datasets/cache already holds
    #[arg(long)]
    offline: bool,
    /// The original 64 x 64 face_data.mat, in place of the reduced faces
    #[arg(long, value_name = "FILE")]
    faces: Option<PathBuf>,
}

impl Sources {
    /// Whatever can be had. A file that is present but not the manifest's is an error.
    pub fn load(&self, root: &Path) -> Result<Data> {
        let manifest = manifest()?;
        if let Some(folder) = &self.data {
            ensure!(
                folder.is_dir(),
                "--data {} is not a folder",
                folder.display()
            );
        }
        let folder = self
            .data
            .clone()
            .unwrap_or_else(|| root.join("datasets/cache"));
        let find = |name: &str| self.find(name, &manifest[name], &folder);

        let beside_the_rest = || Some(folder.join("face_data.mat")).filter(|path| path.exists());
        let faces = match self.faces.clone().or_else(beside_the_rest) {
            Some(path) => Some(original_faces(&path)?),
            None => find("faces")?
                .map(|path| reduced_faces(&path))
                .transpose()?,
        };
        // Pixels keep their places, even those that never change.
        let read = |name: &str, keep_constant: bool| -> Result<_> {
            let options = ReadOptions {
                keep_constant,
                ..ReadOptions::default()
            };
            let dataset = find(name)?
                .map(|path| conedim_io::read(&path, &options))
                .transpose()?;
            Ok(dataset.map(|dataset| dataset.matrix.convert()))
        };
        Ok(Data {
            hand: read("hand", true)?,
            faces,
            mnist: read("mnist", true)?,
            tower: read("tower", false)?,
        })
    }

    /// Where a verified copy lies, after downloading it if that is needed and allowed.
    fn find(&self, name: &str, source: &Source, folder: &Path) -> Result<Option<PathBuf>> {
        let path = source.location(folder);
        if path.exists() {
            source
                .verify(folder)
                .with_context(|| format!("replace or delete {}", path.display()))?;
        } else if self.data.is_none() && !self.offline {
            eprintln!("downloading {name}");
            if let Err(error) = source.download(folder) {
                eprintln!("could not download {name}: {error:#}");
            }
        }
        Ok(path.exists().then_some(path))
    }
}

/// A MATLAB variable that has one column per face.
fn per_face(path: &Path, variable: &str) -> Result<Array2<f64>> {
    let options = ReadOptions {
        array: Some(variable.to_owned()),
        points_in: Some(PointsIn::Columns),
        keep_constant: true,
        ..ReadOptions::default()
    };
    Ok(conedim_io::read(path, &options)?.matrix.into_f64())
}

fn reduced_faces(path: &Path) -> Result<Faces> {
    // The file has the light first.
    let parameters = per_face(path, "dataT")?.select(Axis(1), &[1, 2, 0]);
    Ok(Faces {
        images: per_face(path, "dataY")?,
        parameters: Some(parameters),
    })
}

fn original_faces(path: &Path) -> Result<Faces> {
    let images = per_face(path, "images")?;
    let parameters = match ["poses", "lights"].map(|variable| per_face(path, variable)) {
        [Ok(poses), Ok(lights)] => concatenate(Axis(1), &[poses.view(), lights.view()]).ok(),
        _ => None,
    };
    let parameters = parameters.filter(|parameters| parameters.dim() == (images.nrows(), 3));
    Ok(Faces { images, parameters })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn load(folder: &Path) -> Result<Data> {
        Sources {
            data: Some(folder.to_owned()),
            offline: true,
            faces: None,
        }
        .load(folder)
    }

    #[test]
    fn missing_data_is_left_out_and_altered_data_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let data = load(folder.path()).unwrap();
        assert!(
            data.hand.is_none()
                && data.faces.is_none()
                && data.mnist.is_none()
                && data.tower.is_none()
        );

        std::fs::write(folder.path().join("distillation-tower.csv"), "a,b\n1,2\n").unwrap();
        assert!(format!("{:#}", load(folder.path()).unwrap_err()).contains("the manifest gives"));
        assert!(load(&folder.path().join("absent")).is_err());
    }
}
