//! Finds where a sequence starts to repeat.

/// The longest cycle that is worth showing to a person.
const LONGEST_PERIOD: usize = 60;

/// From `start` on, each item equals the one `period` later.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Pattern {
    pub(crate) start: usize,
    pub(crate) period: usize,
}

/// The shortest cycle that holds from early in `items` right to their end.
pub(crate) fn find<T: PartialEq>(items: &[T]) -> Option<Pattern> {
    (1..=LONGEST_PERIOD.min(items.len() / 4)).find_map(|period| {
        let last_break = (0..items.len() - period).rfind(|&i| items[i] != items[i + period]);
        let start = last_break.map_or(0, |i| i + 1);
        (start <= LONGEST_PERIOD).then_some(Pattern { start, period })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cycle_is_found_after_its_lead_in() {
        let items: Vec<_> = [9, 9].into_iter().chain((0..300).map(|n| n % 7)).collect();
        assert_eq!(find(&items), Some(Pattern { start: 2, period: 7 }));
    }

    #[test]
    fn a_cycle_that_breaks_late_is_no_cycle() {
        let mut items: Vec<_> = (0..300).map(|n| n % 2).collect();
        items[250] = 7;
        assert_eq!(find(&items), None);
    }
}
