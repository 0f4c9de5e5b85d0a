//! NumPy's `.npy` format, version 1.0.

use std::io::Write;

use crate::{Error, Result};

/// The magic string and the version.
const START: &[u8] = b"\x93NUMPY\x01\x00";

/// The data starts at a multiple of this many bytes.
const ALIGNMENT: usize = 64;

/// Writes `cells`, row by row, as an array of this `shape`: of `uint64` if `wide`, else of `uint32`.
pub fn write_npy(shape: &[u64], wide: bool, cells: impl Iterator<Item = u64>, out: &mut dyn Write) -> Result<()> {
    let width = if wide { 8 } else { 4 };
    let sides = String::from_iter(shape.iter().map(|side| format!("{side},")));
    let header = format!("{{'descr': '<u{width}', 'fortran_order': False, 'shape': ({sides})}}");
    let length = (START.len() + 2 + header.len() + 1).next_multiple_of(ALIGNMENT) - START.len() - 2;
    out.write_all(&[START, &(length as u16).to_le_bytes()].concat())?;
    writeln!(out, "{header:0$}", length - 1)?;
    let mut written = 0;
    for cell in cells {
        if !wide && cell > u32::MAX.into() {
            return Err(Error::Failed(format!("{cell} does not fit the array")));
        }
        out.write_all(&cell.to_le_bytes()[..width])?;
        written += 1;
    }
    if written == shape.iter().product::<u64>() { Ok(()) } else { Err(Error::Failed("the array is incomplete".into())) }
}
