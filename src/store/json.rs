//! Reading a file of JSON.

use std::path::Path;

use serde::de::DeserializeOwned;

use super::text::Text;
use crate::Result;

/// The content of the file `path`, which should be `what`, such as "a certificate"; `-` is stdin.
pub fn read_json<T: DeserializeOwned>(path: &Path, what: &str) -> Result<T> {
    let (name, bytes) = Text::open(path)?.into_bytes();
    serde_json::from_reader(bytes).map_err(|error| name.refuse(format_args!("it is not {what}: {error}")))
}
