//! A sample of the published certificates, checked in full.

use std::path::Path;

use saltus::ask::{self, Certificate, CheckRequest, Checked, unwatched};

/// One certificate in so many is checked, in the order of the files' names.
const STRIDE: usize = 8;

#[test]
fn a_sample_of_the_published_certificates_is_true() {
    for kind in ["automatic", "chained", "misere"] {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("results").join(kind);
        let mut files = Vec::from_iter(folder.read_dir().unwrap().map(|file| file.unwrap().path()));
        files.retain(|file| file.extension().is_some_and(|extension| extension == "json"));
        files.sort();
        assert!(!files.is_empty(), "{kind}");
        for file in files.iter().step_by(STRIDE) {
            let checked = ask::check(&CheckRequest::new(Certificate::read(file).unwrap()), unwatched).unwrap();
            assert!(matches!(checked, Checked::True(_)), "{}: {checked:?}", file.display());
        }
    }
}
