//! Parsers for the flags that several commands share.

use std::ops::RangeInclusive;

use saltus::ask::MAX_HEAP;
use saltus::internal::engine::{MAX_HEAPS, MAX_SLIDING_HEAPS};

/// A whole number as `1600`, `100_000`, `1e5`, `2.5e6` or `2^20`.
pub fn count(text: &str) -> Result<u64, String> {
    count_in(text, 0..=u64::MAX, || format!("the limit is {}", u64::MAX))
}

/// A [`count`] in `range`. Any other, however large, gets the `refusal`.
pub fn count_in(text: &str, range: RangeInclusive<u64>, refusal: impl Fn() -> String) -> Result<u64, String> {
    whole_number(text, &refusal).and_then(|count| if range.contains(&count) { Ok(count) } else { Err(refusal()) })
}

fn whole_number(text: &str, too_large: &dyn Fn() -> String) -> Result<u64, String> {
    let text = text.trim().replace('_', "").to_lowercase();
    let malformed = || "expected a whole number such as 1600, 100_000, 1e5 or 2^20".to_owned();
    let whole = |digits: &str| {
        if digits.is_empty() || !digits.bytes().all(|digit| digit.is_ascii_digit()) {
            return Err(malformed());
        }
        digits.parse::<u64>().map_err(|_| too_large())
    };
    let power = |base: u64, exponent: u64| base.checked_pow(exponent.try_into().ok()?);
    if let Some((base, exponent)) = text.split_once('^') {
        return power(whole(base)?, whole(exponent)?).ok_or_else(too_large);
    }
    let Some((mantissa, exponent)) = text.split_once('e') else {
        return whole(&text);
    };
    let (units, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let fraction = fraction.trim_end_matches('0');
    let exponent = whole(exponent.strip_prefix('+').unwrap_or(exponent))?;
    let zeros = exponent.checked_sub(fraction.len() as u64).ok_or_else(malformed)?;
    let digits = whole(&format!("{units}{fraction}"))?;
    power(10, zeros).and_then(|scale| scale.checked_mul(digits)).ok_or_else(too_large)
}

/// A [`count`] of heaps that the engines can index.
pub fn heaps(text: &str) -> Result<usize, String> {
    heaps_up_to(text, MAX_HEAPS)
}

/// A [`count`] of heaps that a sparse game can reach.
pub fn sliding_heaps(text: &str) -> Result<usize, String> {
    heaps_up_to(text, MAX_SLIDING_HEAPS)
}

fn heaps_up_to(text: &str, limit: usize) -> Result<usize, String> {
    Ok(count_in(text, 0..=limit as u64, || format!("the limit is {limit} heaps"))? as usize)
}

/// A [`count`] of counters in a heap, which may be too large to compute.
pub fn heap(text: &str) -> Result<u64, String> {
    count_in(text, 0..=MAX_HEAP, || "the limit is 1e18 counters".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_as_people_write_them() {
        for (text, value) in [("0", 0), ("100_000", 100_000), ("1E5", 100_000), ("2.50e+3", 2500), ("2^20", 1 << 20)] {
            assert_eq!(count(text), Ok(value));
        }
        for text in ["", "-1", "1.5", "1.55e1", "e5", "2^64", "1e20", "1e-2", "ten", "2^"] {
            assert!(count(text).is_err(), "{text}");
        }
        for text in ["2^63", "2^64", "1e30", "99999999999999999999999"] {
            assert_eq!(heaps(text).unwrap_err(), "the limit is 2147483647 heaps");
            assert_eq!(heap(text).unwrap_err(), "the limit is 1e18 counters");
        }
    }
}
