//! Checking a certificate.

use std::path::Path;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Checked, OnProgress};
use crate::census::supervise;
use crate::{Budget, Error, Resources, Result, proof, store};

/// A hundred times the prover's default, so that a certificate made with a raised budget usually passes as it is.
const DEFAULT_BUDGET: Budget = Budget(1_000_000_000_000);

/// A claim with its evidence. It proves nothing until it is [checked](check).
///
/// With serde it is the JSON of `docs/certificates.md`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Certificate(pub(crate) proof::Certificate);

impl Certificate {
    /// The certificate in the file `path`, where `-` is stdin.
    pub fn read(path: impl AsRef<Path>) -> Result<Certificate> {
        store::read_certificate(path.as_ref()).map(Certificate)
    }
}

/// Reads the JSON of a certificate.
impl FromStr for Certificate {
    type Err = Error;

    fn from_str(json: &str) -> Result<Certificate> {
        serde_json::from_str(json).map_err(|error| Error::Input(format!("it is not a certificate: {error}")))
    }
}

/// What [`check`] is to check.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CheckRequest {
    /// The certificate.
    pub certificate: Certificate,
    /// The most work to do. The default is 10^12 steps.
    pub budget: Budget,
    /// What the check may use, of which only the threads matter.
    pub resources: Resources,
}

impl CheckRequest {
    /// A check of `certificate` with the default budget.
    pub fn new(certificate: Certificate) -> CheckRequest {
        CheckRequest { certificate, budget: DEFAULT_BUDGET, resources: Resources::default() }
    }
}

/// Whether a certificate's evidence proves its claim. It fails with [`Error::Input`] if the certificate is malformed.
pub fn check(request: &CheckRequest, on_progress: impl OnProgress) -> Result<Checked> {
    supervise(&request.resources, 0, on_progress, |tracker| {
        request.certificate.0.check(request.budget, &|| tracker.go_on().is_ok())
    })
}
