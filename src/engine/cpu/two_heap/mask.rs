//! Masks, which divide heaps into rare and common ones.

use std::fmt;
use std::str::FromStr;

/// A heap is rare when its value has an even number of bits in common with the mask.
///
/// The text form is Flammenkamp's: the bits from the lowest, the last of which repeats for ever. With `+n` the heap
/// is added to the count of bits, and with `+n+1` one more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mask {
    /// The bits of a value that count.
    pub bits: u32,
    /// `Some(k)` if the heap plus `k` counts too. The method then needs every split to remove `k` counters, modulo 2.
    pub parity: Option<u8>,
}

impl Mask {
    /// Whether a heap of this size would be rare with this value.
    #[inline]
    pub fn is_rare(self, heap: usize, value: usize) -> bool {
        let extra = self.parity.map_or(0, |k| heap + usize::from(k));
        ((value as u32 & self.bits).count_ones() as usize + extra).is_multiple_of(2)
    }
}

impl fmt::Display for Mask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let repeated = self.bits.leading_ones().max(self.bits.leading_zeros());
        (0..(33 - repeated).max(11)).try_for_each(|bit| write!(f, "{}", self.bits >> bit & 1))?;
        f.write_str(self.parity.map_or("", |k| if k == 0 { "+n" } else { "+n+1" }))
    }
}

impl FromStr for Mask {
    type Err = String;

    fn from_str(text: &str) -> Result<Mask, String> {
        let text = text.trim().to_lowercase();
        let (digits, parity) = match (text.strip_suffix("+n+1"), text.strip_suffix("+n")) {
            (Some(digits), _) => (digits, Some(1)),
            (_, Some(digits)) => (digits, Some(0)),
            _ => (text.as_str(), None),
        };
        let bits = match digits.strip_prefix("0x") {
            Some(hex) => u32::from_str_radix(hex, 16).ok(),
            None if (1..=32).contains(&digits.len()) && digits.bytes().all(|digit| matches!(digit, b'0' | b'1')) => {
                Some((0..32).map(|bit| u32::from(digits.as_bytes()[bit.min(digits.len() - 1)] - b'0') << bit).sum())
            }
            None => None,
        };
        let expected = "expected up to 32 bits from the lowest, such as 01110111111, or a number such as 0x1ee, \
                        and then perhaps +n or +n+1";
        bits.map(|bits| Mask { bits, parity }).ok_or_else(|| expected.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_form() {
        assert_eq!("01110111111".parse(), Ok(Mask { bits: !0x11, parity: None }));
        assert_eq!(" 0x1EE+n+1".parse(), Ok(Mask { bits: 0x1ee, parity: Some(1) }));
        assert_eq!("01".parse::<Mask>().unwrap().to_string(), "01111111111");
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let bits = (rng.i32(..) >> rng.u32(0..32)) as u32;
            let mask = Mask { bits, parity: [None, Some(0), Some(1)][rng.usize(0..3)] };
            assert_eq!(mask.to_string().parse(), Ok(mask));
        }
        for text in ["", "494", "0x", "0x100000000", "+n", "01+m", &"1".repeat(33)] {
            assert!(text.parse::<Mask>().is_err(), "{text}");
        }
    }
}
