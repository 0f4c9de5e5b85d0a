//! Reading a certificate, of normal or of misère play.

use std::io::Read;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::text::Text;
use crate::pattern::automaton::Automaton;
use crate::proof::{self, Checked};
use crate::{Budget, Result, misere};

/// So much of a file is read before the rest, to see that it is JSON.
const OPENING_BYTES: u64 = 1 << 16;

/// A certificate of either kind of play, still unchecked.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum AnyCertificate {
    /// Of `docs/certificates.md`.
    Normal(proof::Certificate),
    /// Of `docs/misere-certificates.md`.
    Misere(misere::Certificate),
}

impl AnyCertificate {
    /// Fails with a clause that says why `json` is not one.
    pub fn parse(json: &[u8]) -> Result<AnyCertificate, String> {
        #[derive(Deserialize)]
        struct Opening {
            claim: Claim,
        }
        #[derive(Deserialize)]
        struct Claim {
            kind: String,
        }
        let parsed = match serde_json::from_slice(json) {
            Ok(Opening { claim }) if claim.kind == "misere" => serde_json::from_slice(json).map(AnyCertificate::Misere),
            _ => serde_json::from_slice(json).map(AnyCertificate::Normal),
        };
        parsed.map_err(|error| format!("it is not a certificate: {error}"))
    }

    /// Its automaton, if it has one.
    pub fn automaton(&self) -> Option<&Automaton> {
        match self {
            AnyCertificate::Normal(certificate) => certificate.automaton(),
            AnyCertificate::Misere(_) => None,
        }
    }

    /// Fails with [`crate::Error::Input`] if it is malformed, and as cancelled once `goes_on` says no.
    pub fn check(&self, budget: Budget, goes_on: &(dyn Fn() -> bool + Sync)) -> Result<Checked> {
        match self {
            AnyCertificate::Normal(certificate) => certificate.check(budget, goes_on),
            AnyCertificate::Misere(certificate) => certificate.check(budget.0, goes_on),
        }
    }
}

/// The certificate in the file `path`; `-` is stdin.
pub fn read_certificate(path: &Path) -> Result<AnyCertificate> {
    let (name, mut bytes) = Text::open(path)?.into_bytes();
    let mut json = Vec::new();
    // A file that is not JSON is refused at once, however large it is.
    bytes.by_ref().take(OPENING_BYTES).read_to_end(&mut json).map_err(|error| name.refuse(error))?;
    if serde_json::from_slice::<serde::de::IgnoredAny>(&json).err().is_none_or(|error| error.is_eof()) {
        bytes.read_to_end(&mut json).map_err(|error| name.refuse(error))?;
    }
    AnyCertificate::parse(&json).map_err(|cause| name.refuse(cause))
}
