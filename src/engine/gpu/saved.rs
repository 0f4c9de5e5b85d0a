//! The settings that a sweep found for an adapter, kept in a small JSON file for later runs.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use encoding_rs_io::DecodeReaderBytes;
use etcetera::BaseStrategy;

use super::{Adapter, Tuning};
use crate::{Error, Result};

/// An adapter's file, in the folder `$SALTUS_TUNING` or else among the user's configuration.
pub fn path(adapter: &Adapter) -> Result<PathBuf> {
    let named = std::env::var_os("SALTUS_TUNING").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    let usual = || Some(etcetera::choose_base_strategy().ok()?.config_dir().join("saltus"));
    let folder =
        named.or_else(usual).ok_or_else(|| Error::Input("there is no home folder; set SALTUS_TUNING".into()))?;
    let description = adapter.to_string().to_lowercase();
    let words = description.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    Ok(folder.join(Vec::from_iter(words).join("-") + ".json"))
}

/// The settings that are saved for `adapter`, or else the ones that suit its kind.
pub fn tuning(adapter: &Adapter) -> Result<Tuning> {
    path(adapter).map_or(Ok(Tuning::of(adapter)), |path| read(&path, Tuning::of(adapter)))
}

/// Replaces the file at `path`, and makes its folder if need be.
pub fn write(path: &Path, tuning: Tuning) -> Result<()> {
    let values = BTreeMap::from(Tuning::SETTINGS.map(|setting| (setting.name, setting.get(tuning))));
    let replace = || {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut file = AtomicWriteFile::open(path)?;
        writeln!(file, "{:#}", serde_json::json!(values))?;
        file.commit()
    };
    replace().map_err(|source| Error::Io { action: format!("cannot write {}", path.display()), source })
}

/// Only values that a sweep tries are taken, since the kernels rely on the limits of some.
fn read(path: &Path, mut tuning: Tuning) -> Result<Tuning> {
    let refuse = |cause: &dyn std::fmt::Display| {
        Error::Input(format!("{}: {cause}; delete it, or run `saltus bench --sweep` again", path.display()))
    };
    let file = match File::open(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(tuning),
        file => file.map_err(|error| refuse(&error))?,
    };
    let values: BTreeMap<String, usize> =
        serde_json::from_reader(DecodeReaderBytes::new(file)).map_err(|error| refuse(&error))?;
    for (name, value) in values {
        let setting = Tuning::SETTINGS.iter().find(|setting| setting.name == name);
        let setting = setting.ok_or_else(|| refuse(&format_args!("there is no setting {name:?}")))?;
        if !setting.values.contains(&value) {
            return Err(refuse(&format_args!("{name} is {value}, and must be one of {:?}", setting.values)));
        }
        tuning = setting.set(tuning, value);
    }
    Ok(tuning)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_setting_comes_back() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/card.json");
        assert_eq!(read(&path, Tuning::HARDWARE).unwrap(), Tuning::HARDWARE);
        let lowest = Tuning::SETTINGS.iter().fold(Tuning::HARDWARE, |all, setting| setting.set(all, setting.values[0]));
        for tuning in [lowest, Tuning::HARDWARE, Tuning::SOFTWARE] {
            write(&path, tuning).unwrap();
            let before = Tuning { worst_dispatch: tuning.worst_dispatch, parts: 1, ..Tuning::HARDWARE };
            assert_eq!(read(&path, before).unwrap(), tuning);
        }
    }

    #[test]
    fn a_bad_file_is_refused_by_name() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("card.json");
        let load = |text: &str| fs::write(&path, text).map(|()| read(&path, Tuning::HARDWARE)).unwrap();
        assert_eq!(load("\u{feff}{\"slots\": 12}\r\n").unwrap(), Tuning { slots: 12, ..Tuning::HARDWARE });
        for (text, cause) in [("", "EOF"), ("{\"slot\": 12}", "no setting"), ("{\"slots\": 99}", "must be one of")] {
            let message = load(text).unwrap_err().to_string();
            assert!(message.contains(cause) && message.contains("card.json"), "{message}");
        }
    }
}
