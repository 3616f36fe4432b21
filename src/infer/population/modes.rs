//! Where real people have their modes, so that a chain can jump between them.

use crate::space::Space;
use optimize::hierarchy::Windows;

/// `bounds` gives those of an axis, if people differ along it. The checkpoints of the first version have no window for
/// a wary search.
pub fn windows(space: &Space, bounds: impl Fn(usize) -> Option<[f64; 2]>, is_first: bool) -> Windows {
    let axis_of =
        |name| space.free().position(|(_, own)| own.name == name).filter(|&axis| bounds(axis).is_some());
    // A person who passes up wins either dawdles or does not see them. These are log odds.
    if let Some(axis) = axis_of("dawdle_odds") {
        return Windows { axes: vec![(axis, 2.5)], centres: vec![vec![-4.0], vec![3.0]] };
    }
    /// As shares of the way from the deepest search to the shallowest, and from the most pruning to the least: a deep
    /// search of few, some or many lines, and a shallow one.
    const CENTRES: [[f64; 2]; 4] = [[0.2, 0.17], [0.2, 0.61], [0.2, 0.95], [0.83, 0.93]];
    const WIDTHS: [f64; 2] = [0.19, 0.12];
    let limit = space.limit().and_then(|(axis, own)| {
        let [low, high] = bounds(axis)?;
        Some((axis, if own.mode_starts[0] < own.mode_starts[1] { [low, high] } else { [high, low] }))
    });
    let pruning = space.pruning().and_then(|axis| Some((axis, bounds(axis)?)));
    let axes =
        Vec::from_iter([limit, pruning].into_iter().enumerate().filter_map(|(at, own)| Some((at, own?))));
    let centre = |shares: [f64; 2]| {
        Vec::from_iter(axes.iter().map(|&(at, (_, [from, to]))| from + shares[at] * (to - from)))
    };
    let mut windows = Windows {
        axes: axes.iter().map(|&(at, (axis, [from, to]))| (axis, WIDTHS[at] * (to - from).abs())).collect(),
        centres: CENTRES.map(centre).into(),
    };
    windows.centres.dedup();

    // In a deep search of many lines, a person may have one mode that heeds the opponent's patterns little, and one that heeds them much.
    if let Some(axis) = axis_of("passive_scale").filter(|_| !is_first && !axes.is_empty()) {
        const LOG_SCALES: [f64; 2] = [-1.0, 0.2];
        windows.axes.push((axis, 0.4));
        windows.centres.iter_mut().for_each(|own| own.push(LOG_SCALES[0]));
        windows.centres.push([centre(CENTRES[2]), vec![LOG_SCALES[1]]].concat());
    }
    windows
}

#[cfg(test)]
mod tests {
    use super::*;
    use model::Model;

    #[test]
    fn a_wary_search_has_a_window_if_people_may_differ_in_passive_scale() {
        let space = Space::of_all(&[Model::named("main").unwrap()], &Default::default()).unwrap().remove(0);
        let passive = space.free().position(|(_, own)| own.name == "passive_scale").unwrap();
        let Windows { axes, centres } = windows(&space, |_| Some([-2.0, 2.0]), false);
        assert_eq!((axes[2].0, centres.len()), (passive, 5));
        assert!(centres[4][..2] == centres[2][..2] && centres[4][2] > centres[2][2]);

        let alike = windows(&space, |axis| (axis != passive).then_some([-2.0, 2.0]), false);
        for Windows { axes, centres } in [alike, windows(&space, |_| Some([-2.0, 2.0]), true)] {
            assert_eq!((axes.len(), centres.len()), (2, 4));
        }
    }
}
