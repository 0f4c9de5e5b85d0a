//! Saved values, to resume or deepen a run. `docs/formats.md` gives the layout.
//!
//! The file holds games with their computed values or sliding windows, and nothing else: verdicts are made anew, and
//! any back end or window can go on from it.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, Write};
use std::path::Path;

use super::record::{Put, SavedRecord, damaged, take, write_class, write_window};
use crate::engine::Class;
use crate::engine::two_heap::SlidingWindow;
use crate::store::atomic::AtomicFile;
use crate::store::lock::Lock;
use crate::{Error, Game, Result};

const MAGIC: &[u8; 16] = b"saltus values\r\n\x1a";

/// A file with no sliding window keeps the first format, which every release reads.
const PLAIN: u32 = 1;
const WITH_WINDOWS: u32 = 2;

/// A checkpoint file, which need not exist yet. No other run can open it until this is dropped.
pub struct Checkpoint {
    file: AtomicFile,
    /// The games that this run has loaded.
    taken: HashSet<Game>,
    /// What it has not loaded. Each save copies that from the file before it, so it takes no memory.
    others: RecordCounts,
    _lock: Lock,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct RecordCounts {
    classes: u64,
    windows: u64,
}

/// Whether `path` is a file that starts as a checkpoint does.
pub fn is_checkpoint(path: &Path) -> bool {
    path.is_file() && File::open(path).and_then(|mut file| take(&mut file)).is_ok_and(|start| start == *MAGIC)
}

/// The classes of a checkpoint, for a reader that will not save to it and so takes no lock.
pub fn read_classes(path: &Path) -> Result<Vec<Class>> {
    let mut classes = Vec::new();
    let keep = |record| {
        if let SavedRecord::Class(class) = record {
            classes.push(class);
        }
        Ok(())
    };
    File::open(path).and_then(|file| read(file, keep)).map_err(|cause| unreadable(path, cause))?;
    Ok(classes)
}

/// The classes of the checkpoint at `path`, with only those members that are among `games`.
pub fn read_games(path: &Path, games: &[Game]) -> Result<Vec<Class>> {
    let selection = File::open(path).and_then(|file| select(file, games));
    Ok(selection.map_err(|cause| unreadable(path, cause))?.classes)
}

/// The sliding window of `game`, if the checkpoint has one.
pub fn read_window(path: &Path, game: &Game) -> Result<Option<SlidingWindow>> {
    let selection = File::open(path).and_then(|file| select_window(file, game, &HashSet::new()));
    Ok(selection.map_err(|cause| unreadable(path, cause))?.0)
}

fn unreadable(path: &Path, cause: io::Error) -> Error {
    Error::Input(format!("cannot read {}: {cause}", path.display()))
}

/// What a file holds of some games.
#[derive(Default)]
struct Selection {
    classes: Vec<Class>,
    found: HashSet<Game>,
    /// The classes that have other members, and the windows.
    others: RecordCounts,
}

fn select(file: File, games: &[Game]) -> io::Result<Selection> {
    let wanted = HashSet::<&Game>::from_iter(games);
    let mut selection = Selection::default();
    read(file, |record| {
        let mut class = match record {
            SavedRecord::Class(class) => class,
            SavedRecord::Window(state) => {
                // A game that has only a window belongs to the file too.
                if wanted.contains(&state.game) && selection.found.insert(state.game.clone()) {
                    selection.classes.push(Class::new(vec![state.game]));
                }
                selection.others.windows += 1;
                return Ok(());
            }
        };
        let members = class.games.len();
        class.games.retain(|game| wanted.contains(game));
        if !class.games.iter().all(|game| selection.found.insert(game.clone())) {
            return Err(io::Error::other("it holds a code twice"));
        }
        selection.others.classes += u64::from(class.games.len() < members);
        selection.classes.extend((!class.games.is_empty()).then_some(class));
        Ok(())
    })?;
    Ok(selection)
}

/// The window of `game`, and what else the file holds besides the classes of the games that are `taken`.
fn select_window(file: File, game: &Game, taken: &HashSet<Game>) -> io::Result<(Option<SlidingWindow>, RecordCounts)> {
    let mut window = None;
    let mut others = RecordCounts::default();
    read(file, |record| {
        match record {
            SavedRecord::Class(class) => {
                others.classes += u64::from(class.games.iter().any(|game| !taken.contains(game)))
            }
            SavedRecord::Window(state) if state.game != *game => others.windows += 1,
            SavedRecord::Window(state) => {
                let restored = SlidingWindow::restore(*state);
                window = Some(restored.ok_or_else(|| damaged("a sliding window contradicts itself"))?);
            }
        }
        Ok(())
    })?;
    Ok((window, others))
}

impl Checkpoint {
    /// Checks that `path` can be saved to, and that no other run is using it.
    pub fn open(path: &Path) -> Result<Checkpoint> {
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) || path == Path::new("-") {
            return Err(Error::Input(format!("cannot use {} as a checkpoint: it is not a file", path.display())));
        }
        let file = AtomicFile::check(path)?;
        let in_use = || {
            let advice = "wait for it to end, or name another file";
            Error::Input(format!("another run is using the checkpoint {}; {advice}", path.display()))
        };
        let _lock = Lock::try_take(&file)?.ok_or_else(in_use)?;
        Ok(Checkpoint { file, taken: HashSet::new(), others: RecordCounts::default(), _lock })
    }

    /// The saved classes of `games`, or `None` if there is no file. Refuses a file that is damaged or lacks one.
    pub fn load(&mut self, games: &[Game]) -> Result<Option<Vec<Class>>> {
        let Some(Selection { classes, found, others }) = self.select(|file| select(file, games))? else {
            return Ok(None);
        };
        if let Some(game) = games.iter().find(|game| !found.contains(game)) {
            return Err(self.refuse(format!("it belongs to a run of other codes, without {game}")));
        }
        (self.taken, self.others) = (found, others);
        Ok(Some(classes))
    }

    /// The sliding window of `game`, if there is one. From then on, [`Checkpoint::save_with`] must be given it or a new one.
    pub fn load_window(&mut self, game: &Game) -> Result<Option<SlidingWindow>> {
        let (window, others) = self.select(|file| select_window(file, game, &self.taken))?.unwrap_or_default();
        self.others = others;
        Ok(window)
    }

    /// `None` if there is no file.
    fn select<T>(&self, select: impl FnOnce(File) -> io::Result<T>) -> Result<Option<T>> {
        match File::open(self.file.path()) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            file => file.and_then(select).map(Some).map_err(|error| self.refuse(error)),
        }
    }

    fn refuse(&self, cause: impl std::fmt::Display) -> Error {
        Error::Input(format!("cannot resume from {}: {cause}; the file is left as it is", self.file.path().display()))
    }

    /// Replaces the file, whole or not at all. The games that were not loaded stay as they are, and so do all windows.
    pub fn save<'a>(&self, classes: impl IntoIterator<Item = &'a Class>) -> Result<()> {
        self.save_with(classes, None)
    }

    /// Saves as [`Checkpoint::save`] does, and puts `window` in the place of its game's earlier one.
    pub fn save_with<'a>(
        &self,
        classes: impl IntoIterator<Item = &'a Class>,
        window: Option<&SlidingWindow>,
    ) -> Result<()> {
        let classes = Vec::from_iter(classes);
        self.file.write(|out| {
            let mut sum = crc32fast::Hasher::new();
            let put = &mut |bytes: &[u8]| {
                sum.update(bytes);
                out.write_all(bytes)
            };
            let windows = self.others.windows + u64::from(window.is_some());
            put(MAGIC)?;
            put(&(if windows > 0 { WITH_WINDOWS } else { PLAIN }).to_le_bytes())?;
            put(&(classes.len() as u64 + self.others.classes).to_le_bytes())?;
            if windows > 0 {
                put(&windows.to_le_bytes())?;
            }
            classes.iter().try_for_each(|class| write_class(class, put))?;
            self.copy_others(window.map(SlidingWindow::game), put)?;
            window.iter().try_for_each(|window| write_window(&window.state, put))?;
            Ok(out.write_all(&sum.finalize().to_le_bytes())?)
        })
    }

    fn copy_others(&self, sliding: Option<&Game>, put: Put) -> io::Result<()> {
        let mut copied = RecordCounts::default();
        if self.others != copied {
            read(File::open(self.file.path())?, |record| match record {
                SavedRecord::Class(mut class) => {
                    class.games.retain(|game| !self.taken.contains(game));
                    copied.classes += u64::from(!class.games.is_empty());
                    if class.games.is_empty() { Ok(()) } else { write_class(&class, put) }
                }
                SavedRecord::Window(state) if sliding == Some(&state.game) => Ok(()),
                SavedRecord::Window(state) => {
                    copied.windows += 1;
                    write_window(&state, put)
                }
            })?;
        }
        if copied == self.others { Ok(()) } else { Err(io::Error::other("it was replaced during the run")) }
    }
}

/// Checks the whole file, and then gives `visit` one record at a time.
fn read(file: File, mut visit: impl FnMut(SavedRecord) -> io::Result<()>) -> io::Result<()> {
    let length = file.metadata()?.len();
    let mut input = BufReader::new(file);
    if take(&mut input).ok().as_ref() != Some(MAGIC) {
        return Err(io::Error::other(if length == 0 { "it is empty" } else { "it is not a saltus checkpoint" }));
    }
    let version = u32::from_le_bytes(take(&mut input)?);
    if version != PLAIN && version != WITH_WINDOWS {
        let known = format!("formats {PLAIN} and {WITH_WINDOWS}");
        return Err(io::Error::other(format!("it has format {version}, and this saltus reads {known}")));
    }
    let header = input.stream_position()?;
    verify(&mut input, length)?;
    input.seek(io::SeekFrom::Start(header))?;
    let mut body = input.take((length - 4).saturating_sub(header));
    let classes = u64::from_le_bytes(take(&mut body)?);
    let windows = if version == PLAIN { 0 } else { u64::from_le_bytes(take(&mut body)?) };
    (0..classes).try_for_each(|_| visit(SavedRecord::class(&mut body)?))?;
    (0..windows).try_for_each(|_| visit(SavedRecord::window(&mut body)?))?;
    if body.limit() == 0 { Ok(()) } else { Err(damaged("it goes on past its last class")) }
}

/// Compares the last four bytes with the checksum of the others.
fn verify(input: &mut BufReader<File>, length: u64) -> io::Result<()> {
    struct Summer(crc32fast::Hasher);
    impl Write for Summer {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0.update(bytes);
            Ok(bytes.len())
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let mut sum = Summer(crc32fast::Hasher::new());
    input.rewind()?;
    io::copy(&mut input.take(length - 4), &mut sum)?;
    if take(input)? == sum.0.finalize().to_le_bytes() { Ok(()) } else { Err(damaged("its checksum does not match")) }
}
