//! Saved values, to resume or deepen a run. `docs/formats.md` gives the layout.
//!
//! The file holds games and their computed values, and nothing else: verdicts are made anew, and any back end or
//! window can go on from it.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, Write};
use std::path::Path;

use crate::engine::{Class, Store, with_cells};
use crate::store::atomic::AtomicFile;
use crate::store::lock::Lock;
use crate::{Error, Game, Result, Values};

const MAGIC: &[u8; 16] = b"saltus values\r\n\x1a";
const VERSION: u32 = 1;

/// A checkpoint file, which need not exist yet. No other run can open it until this is dropped.
pub struct Checkpoint {
    file: AtomicFile,
    /// The games that this run has loaded.
    taken: HashSet<Game>,
    /// How many classes have other members. Each save copies them from the file before it, so they take no memory.
    others: u64,
    _lock: Lock,
}

/// Whether `path` is a file that starts as a checkpoint does.
pub fn is_checkpoint(path: &Path) -> bool {
    path.is_file() && File::open(path).and_then(|mut file| take(&mut file)).is_ok_and(|start| start == *MAGIC)
}

/// The classes of a checkpoint, for a reader that will not save to it and so takes no lock.
pub fn read_classes(path: &Path) -> Result<Vec<Class>> {
    let mut classes = Vec::new();
    let keep = |class| {
        classes.push(class);
        Ok(())
    };
    File::open(path).and_then(|file| read(file, keep)).map_err(|cause| unreadable(path, cause))?;
    Ok(classes)
}

/// The same, with only those members that are among `games`.
pub fn read_games(path: &Path, games: &[Game]) -> Result<Vec<Class>> {
    let selection = File::open(path).and_then(|file| select(file, games));
    Ok(selection.map_err(|cause| unreadable(path, cause))?.classes)
}

fn unreadable(path: &Path, cause: io::Error) -> Error {
    Error::Input(format!("cannot read {}: {cause}", path.display()))
}

/// What a file holds of some games.
#[derive(Default)]
struct Selection {
    classes: Vec<Class>,
    found: HashSet<Game>,
    /// How many of the file's classes have other members.
    others: u64,
}

fn select(file: File, games: &[Game]) -> io::Result<Selection> {
    let (wanted, mut selection) = (HashSet::<&Game>::from_iter(games), Selection::default());
    read(file, |mut class| {
        let members = class.games.len();
        class.games.retain(|game| wanted.contains(game));
        if !class.games.iter().all(|game| selection.found.insert(game.clone())) {
            return Err(io::Error::other("it holds a code twice"));
        }
        selection.others += u64::from(class.games.len() < members);
        selection.classes.extend((!class.games.is_empty()).then_some(class));
        Ok(())
    })?;
    Ok(selection)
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
        Ok(Checkpoint { _lock: Lock::try_take(&file)?.ok_or_else(in_use)?, file, taken: HashSet::new(), others: 0 })
    }

    /// The saved classes of `games`, or `None` if there is no file. Refuses a file that is damaged or lacks one.
    pub fn load(&mut self, games: &[Game]) -> Result<Option<Vec<Class>>> {
        let path = self.file.path();
        let refuse = |cause: &dyn std::fmt::Display| {
            Error::Input(format!("cannot resume from {}: {cause}; the file is left as it is", path.display()))
        };
        let Selection { classes, found, others } = match File::open(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            file => file.and_then(|file| select(file, games)).map_err(|error| refuse(&error))?,
        };
        if let Some(game) = games.iter().find(|game| !found.contains(game)) {
            return Err(refuse(&format!("it belongs to a run of other codes, without {game}")));
        }
        (self.taken, self.others) = (found, others);
        Ok(Some(classes))
    }

    /// Replaces the file, whole or not at all. The games that were not loaded stay as they are.
    pub fn save<'a>(&self, classes: impl IntoIterator<Item = &'a Class>) -> Result<()> {
        let classes = Vec::from_iter(classes);
        self.file.write(|out| {
            let mut sum = crc32fast::Hasher::new();
            let mut put = |bytes: &[u8]| {
                sum.update(bytes);
                out.write_all(bytes)
            };
            put(MAGIC)?;
            put(&VERSION.to_le_bytes())?;
            put(&(classes.len() as u64 + self.others).to_le_bytes())?;
            classes.into_iter().try_for_each(|class| write_class(class, &mut put))?;
            self.copy_others(&mut put)?;
            Ok(out.write_all(&sum.finalize().to_le_bytes())?)
        })
    }

    fn copy_others(&self, put: &mut impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
        let mut copied = 0;
        if self.others > 0 {
            read(File::open(self.file.path())?, |mut class| {
                class.games.retain(|game| !self.taken.contains(game));
                copied += u64::from(!class.games.is_empty());
                if class.games.is_empty() { Ok(()) } else { write_class(&class, put) }
            })?;
        }
        if copied == self.others { Ok(()) } else { Err(io::Error::other("it was replaced during the run")) }
    }
}

fn write_class(class: &Class, put: &mut impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
    let ids = class.games.iter().map(Game::id).collect::<Vec<_>>().join(" ");
    put(&(ids.len() as u64).to_le_bytes())?;
    put(ids.as_bytes())?;
    with_cells!(&class.values.0, cells => {
        put(&[width_of(cells)])?;
        put(&(cells.len() as u64).to_le_bytes())?;
        for chunk in cells.chunks(1 << 16) {
            put(bytemuck::cast_slice(&chunk.iter().map(|cell| cell.to_le()).collect::<Vec<_>>()))?;
        }
    });
    Ok(())
}

fn width_of<T>(_: &[T]) -> u8 {
    size_of::<T>() as u8
}

fn damaged(cause: &str) -> io::Error {
    io::Error::other(format!("it is damaged ({cause})"))
}

fn take<const N: usize>(input: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    input.read_exact(&mut bytes).map_err(|error| match error.kind() {
        io::ErrorKind::UnexpectedEof => damaged("it ends early"),
        _ => error,
    })?;
    Ok(bytes)
}

/// Checks the whole file, and then gives `visit` one class at a time.
fn read(file: File, mut visit: impl FnMut(Class) -> io::Result<()>) -> io::Result<()> {
    let (length, mut input) = (file.metadata()?.len(), BufReader::new(file));
    if take(&mut input).ok().as_ref() != Some(MAGIC) {
        return Err(io::Error::other(if length == 0 { "it is empty" } else { "it is not a saltus checkpoint" }));
    }
    let version = u32::from_le_bytes(take(&mut input)?);
    if version != VERSION {
        return Err(io::Error::other(format!("it has format {version}, and this saltus reads format {VERSION}")));
    }
    let header = input.stream_position()?;
    verify(&mut input, length)?;
    input.seek(io::SeekFrom::Start(header))?;
    let mut body = input.take((length - 4).saturating_sub(header));
    (0..u64::from_le_bytes(take(&mut body)?)).try_for_each(|_| visit(read_class(&mut body)?))?;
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

fn read_class(body: &mut io::Take<impl Read>) -> io::Result<Class> {
    let ids = String::from_utf8(read_cells(body, u8::from_le)?).map_err(|_| damaged("a code is not text"))?;
    let games = ids.split(' ').map(str::parse).collect::<Result<Vec<Game>>>();
    let games = games.map_err(|error| damaged(&error.to_string()))?;
    let values = Values(match take(body)? {
        [1] => Store::U8(read_cells(body, u8::from_le)?),
        [2] => Store::U16(read_cells(body, u16::from_le)?),
        [4] => Store::U32(read_cells(body, u32::from_le)?),
        _ => return Err(damaged("its values have no known width")),
    });
    // The engines size their tables by these bounds.
    let per_counter = if games.iter().any(|game| game.digit(0) == 0) { 1 } else { 2 };
    if values.iter().enumerate().any(|(heap, value)| value as usize > per_counter * heap) {
        return Err(damaged("a value is too large for its heap"));
    }
    Ok(Class { games, values })
}

/// A count, then that many little-endian integers.
fn read_cells<T: bytemuck::Pod>(body: &mut io::Take<impl Read>, from_le: fn(T) -> T) -> io::Result<Vec<T>> {
    let count = u64::from_le_bytes(take(body)?);
    if count > body.limit() / size_of::<T>() as u64 {
        return Err(damaged("it ends early"));
    }
    let mut cells = vec![T::zeroed(); count as usize];
    body.read_exact(bytemuck::cast_slice_mut(&mut cells))?;
    cells.iter_mut().for_each(|cell| *cell = from_le(*cell));
    Ok(cells)
}
