//! Checking a certificate.

use std::path::Path;
use std::str::FromStr;

use serde::Serialize;

use super::{Checked, OnProgress};
use crate::census::supervise;
use crate::store::{AnyCertificate, read_certificate};
use crate::{Budget, Error, Resources, Result, misere, proof};

/// A hundred times the prover's default, so that a certificate made with a raised budget usually passes as it is.
const DEFAULT_BUDGET: Budget = Budget(1_000_000_000_000);

/// A claim with its evidence. It proves nothing until it is [checked](check).
///
/// Serde writes it as the JSON of `docs/certificates.md` or `docs/misere-certificates.md`, and [`FromStr`] reads that.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct Certificate(pub(crate) AnyCertificate);

impl Certificate {
    pub(super) fn normal(certificate: proof::Certificate) -> Certificate {
        Certificate(AnyCertificate::Normal(certificate))
    }

    pub(super) fn misere(certificate: misere::Certificate) -> Certificate {
        Certificate(AnyCertificate::Misere(certificate))
    }

    /// The certificate in the file `path`, where `-` is stdin.
    pub fn read(path: impl AsRef<Path>) -> Result<Certificate> {
        read_certificate(path.as_ref()).map(Certificate)
    }
}

/// Reads the JSON of a certificate.
impl FromStr for Certificate {
    type Err = Error;

    fn from_str(json: &str) -> Result<Certificate> {
        AnyCertificate::parse(json.as_bytes()).map(Certificate).map_err(Error::Input)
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
