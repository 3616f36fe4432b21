//! Matrices in checkpoints.

use nalgebra::DMatrix;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub fn serialize<S: Serializer>(matrix: &DMatrix<f64>, out: S) -> Result<S::Ok, S::Error> {
    (matrix.shape(), matrix.as_slice()).serialize(out)
}

pub fn deserialize<'a, D: Deserializer<'a>>(saved: D) -> Result<DMatrix<f64>, D::Error> {
    let ((rows, columns), numbers) = Deserialize::deserialize(saved)?;
    Ok(DMatrix::from_vec(rows, columns, numbers))
}
