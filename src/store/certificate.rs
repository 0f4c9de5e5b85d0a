//! Reading a certificate.

use std::path::Path;

use super::text::Text;
use crate::Result;
use crate::proof::Certificate;

/// The certificate in the file `path`, still unchecked; `-` is stdin.
pub fn read_certificate(path: &Path) -> Result<Certificate> {
    let (name, bytes) = Text::open(path)?.into_bytes();
    serde_json::from_reader(bytes).map_err(|error| name.refuse(format_args!("it is not a certificate: {error}")))
}
