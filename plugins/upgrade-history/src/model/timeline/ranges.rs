//! Sets of times, as ranges in order that do not overlap.

use jiff::Timestamp;

pub type Range = (Timestamp, Timestamp);

pub const ALWAYS: Range = (Timestamp::MIN, Timestamp::MAX);

/// Puts any ranges in order, and joins those that touch.
pub fn union(ranges: impl IntoIterator<Item = Range>) -> Vec<Range> {
    let mut ranges: Vec<Range> = ranges.into_iter().filter(|(from, to)| from < to).collect();
    ranges.sort_unstable();
    ranges.dedup_by(|next, last| {
        let touches = next.0 <= last.1;
        if touches {
            last.1 = last.1.max(next.1);
        }
        touches
    });
    ranges
}

pub fn intersection(a: &[Range], b: &[Range]) -> Vec<Range> {
    let mut both = Vec::new();
    for &(from, to) in a {
        let rest = &b[b.partition_point(|other| other.1 <= from)..];
        for other in rest.iter().take_while(|other| other.0 < to) {
            both.push((other.0.max(from), other.1.min(to)));
        }
    }
    both
}

pub fn without(ranges: &[Range], holes: impl IntoIterator<Item = Range>) -> Vec<Range> {
    let holes = union(holes);
    let starts = std::iter::once(ALWAYS.0).chain(holes.iter().map(|hole| hole.1));
    let ends = holes.iter().map(|hole| hole.0).chain([ALWAYS.1]);
    intersection(ranges, &union(starts.zip(ends)))
}

pub fn seconds(ranges: &[Range]) -> f64 {
    ranges.iter().map(|(from, to)| to.duration_since(*from).as_secs_f64()).sum()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(harness::seeded(128))]

        #[test]
        fn each_operation_agrees_second_by_second(
            a in prop::collection::vec((0..30_i64, 0..30_i64), 0..6),
            b in prop::collection::vec((0..30_i64, 0..30_i64), 0..6),
        ) {
            let at = |second| Timestamp::from_second(second).unwrap();
            let [a, b] = [a, b].map(|it| Vec::from_iter(it.iter().map(|it| (at(it.0), at(it.1)))));
            let (both, only_a) = (intersection(&union(a.clone()), &union(b.clone())), without(&union(a.clone()), b.clone()));
            for now in (0..30).map(at) {
                let has = |ranges: &[Range]| ranges.iter().any(|it| (it.0..it.1).contains(&now));
                prop_assert_eq!(has(&both), has(&a) && has(&b));
                prop_assert_eq!(has(&only_a), has(&a) && !has(&b));
            }
        }
    }
}
