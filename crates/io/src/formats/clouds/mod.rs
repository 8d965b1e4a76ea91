//! Point clouds and meshes. Their positions are the points, in the order of the file.

mod cloud;
#[cfg(feature = "las")]
pub(super) mod las;
#[cfg(feature = "obj")]
pub(super) mod obj;
#[cfg(feature = "pcd")]
pub(super) mod pcd;
#[cfg(feature = "ply")]
pub(super) mod ply;
