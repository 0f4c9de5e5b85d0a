//! The records of a checkpoint, as bytes.

use std::io::{self, Read, Take};

use crate::engine::two_heap::{HeadAndTail, Landmark, Landmarks, Mask, Recurrence, WindowState};
use crate::engine::{Class, Store, with_cells};
use crate::{Game, Result, Values};

/// Takes the next bytes of the file.
pub type Put<'a> = &'a mut dyn FnMut(&[u8]) -> io::Result<()>;

pub enum SavedRecord {
    Class(Class),
    /// Not yet known to be sound.
    Window(Box<WindowState>),
}

impl SavedRecord {
    pub fn class(body: &mut Take<impl Read>) -> io::Result<SavedRecord> {
        let games = read_games(body)?;
        let values = read_values(body)?;
        // The engines size their tables by these bounds.
        let per_counter = if games.iter().any(|game| game.digit(0) == 0) { 1 } else { 2 };
        if values.iter().enumerate().any(|(heap, value)| value as usize > per_counter * heap) {
            return Err(damaged("a value is too large for its heap"));
        }
        Ok(SavedRecord::Class(Class { games, values }))
    }

    pub fn window(body: &mut Take<impl Read>) -> io::Result<SavedRecord> {
        let [game] = read_games(body)?.try_into().map_err(|_| damaged("a sliding window has several codes"))?;
        let mut numbers = [0; 10];
        numbers.iter_mut().try_for_each(|number| read_number(body).map(|read| *number = read))?;
        let [width, bits, parity, peak, peak_heap, depth, skipped, end, period, landmarks] = numbers;
        let (Ok(bits), Ok(peak), ..=2) = (bits.try_into(), peak.try_into(), parity) else {
            return Err(damaged("a number is too large"));
        };
        let mask = Mask { bits, parity: (parity as u8).checked_sub(1) };
        let held = HeadAndTail { values: read_values(body)?, skipped };
        let landmark = |_| Ok(Landmark { end: read_number(body)?, values: read_values(body)? });
        let list = (0..landmarks).map(landmark).collect::<io::Result<_>>()?;
        let landmarks = Landmarks { list, recurrence: (period > 0).then_some(Recurrence { end, period }) };
        Ok(SavedRecord::Window(Box::new(WindowState {
            game,
            width,
            mask,
            held,
            peak: (peak, peak_heap),
            depth,
            landmarks,
        })))
    }
}

pub fn write_class(class: &Class, put: Put) -> io::Result<()> {
    write_games(&class.games, put)?;
    write_values(&class.values, put)
}

pub fn write_window(state: &WindowState, put: Put) -> io::Result<()> {
    let WindowState { game, width, mask, held, peak, depth, landmarks } = state;
    let bits = mask.bits as usize;
    let parity = mask.parity.map_or(0, |k| usize::from(k) + 1);
    let (end, period) = landmarks.recurrence.map_or((0, 0), |found| (found.end, found.period));
    write_games(std::slice::from_ref(game), put)?;
    [*width, bits, parity, peak.0 as usize, peak.1, *depth, held.skipped, end, period, landmarks.list.len()]
        .into_iter()
        .try_for_each(|number| write_number(number, put))?;
    write_values(&held.values, put)?;
    landmarks.list.iter().try_for_each(|old| write_number(old.end, put).and_then(|()| write_values(&old.values, put)))
}

fn write_number(number: usize, put: Put) -> io::Result<()> {
    put(&(number as u64).to_le_bytes())
}

fn write_games(games: &[Game], put: Put) -> io::Result<()> {
    let ids = games.iter().map(Game::id).collect::<Vec<_>>().join(" ");
    write_number(ids.len(), put)?;
    put(ids.as_bytes())
}

fn write_values(values: &Values, put: Put) -> io::Result<()> {
    with_cells!(&values.0, cells => {
        put(&[width_of(cells)])?;
        write_number(cells.len(), put)?;
        for chunk in cells.chunks(1 << 16) {
            put(bytemuck::cast_slice(&chunk.iter().map(|cell| cell.to_le()).collect::<Vec<_>>()))?;
        }
    });
    Ok(())
}

fn width_of<T>(_: &[T]) -> u8 {
    size_of::<T>() as u8
}

pub fn damaged(cause: &str) -> io::Error {
    io::Error::other(format!("it is damaged ({cause})"))
}

pub fn take<const N: usize>(input: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    input.read_exact(&mut bytes).map_err(|error| match error.kind() {
        io::ErrorKind::UnexpectedEof => damaged("it ends early"),
        _ => error,
    })?;
    Ok(bytes)
}

fn read_number(body: &mut impl Read) -> io::Result<usize> {
    u64::from_le_bytes(take(body)?).try_into().map_err(|_| damaged("a number is too large"))
}

fn read_games(body: &mut Take<impl Read>) -> io::Result<Vec<Game>> {
    let ids = String::from_utf8(read_cells(body, u8::from_le)?).map_err(|_| damaged("a code is not text"))?;
    ids.split(' ').map(str::parse).collect::<Result<_>>().map_err(|error| damaged(&error.to_string()))
}

fn read_values(body: &mut Take<impl Read>) -> io::Result<Values> {
    Ok(Values(match take(body)? {
        [1] => Store::U8(read_cells(body, u8::from_le)?),
        [2] => Store::U16(read_cells(body, u16::from_le)?),
        [4] => Store::U32(read_cells(body, u32::from_le)?),
        _ => return Err(damaged("its values have no known width")),
    }))
}

/// A count, then that many little-endian integers.
fn read_cells<T: bytemuck::Pod>(body: &mut Take<impl Read>, from_le: fn(T) -> T) -> io::Result<Vec<T>> {
    let count = u64::from_le_bytes(take(body)?);
    if count > body.limit() / size_of::<T>() as u64 {
        return Err(damaged("it ends early"));
    }
    let mut cells = vec![T::zeroed(); count as usize];
    body.read_exact(bytemuck::cast_slice_mut(&mut cells))?;
    cells.iter_mut().for_each(|cell| *cell = from_le(*cell));
    Ok(cells)
}
