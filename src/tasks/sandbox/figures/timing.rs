//! How long people search, and how they pace their placements.

use super::estimates;
use crate::sandbox::api::behaviour::Behaviour;
use draw::charts::{PERSON, forest};
use draw::plot::{PANEL_WIDTH, Plot};
use draw::{axis::Axis, figure::Figure, page::Page, style::Style};
use stats::{Estimate, Z_95, median};

const LONGEST_WAIT: f64 = 10.0;
const BINS: usize = 20;
const PAUSE_GROUPS: usize = 10;

pub(super) fn fill(page: &mut Page, run: &Behaviour) {
    let Some(timing) = run.timing.as_ref().filter(|timing| !timing.is_empty()) else { return };
    page.section("Timing");
    let seconds = || Axis::linear("Search time (seconds)").including([0.0]);
    let by_board = estimates(timing, "search_time", true);
    let people = run.participants.iter().filter_map(|own| Some([own.search_time?, own.search_size as f64]));
    let panels = vec![
        forest("Search time", seconds(), &by_board, &[], PANEL_WIDTH).draw(),
        Plot::new("Size and time", seconds(), Axis::linear("Placements")).series(people, PERSON).draw(),
    ];
    let caption =
        "The mean time of the last action with its 95% bootstrap interval, and a dot for each attempt.";
    page.figure(Figure::new("search-time", panels, caption));

    let correlations = run.participants.iter().filter_map(|own| own.pause_correlation).collect();
    let mean = timing.iter().filter(|row| row.measure == "pause_correlation");
    let mean = Vec::from_iter(mean.map(|row| (String::new(), row.interval())));
    let axis = Axis::linear("Spearman correlation").including([-1.0, 1.0]);
    let mut panels = vec![waits(run).draw(), runs_by_pause(run).draw()];
    if !mean.is_empty() {
        panels.push(
            forest("Within attempts", axis, &mean, &[correlations], PANEL_WIDTH).guide_at_x(0.0).draw(),
        );
    }
    let caption = "The waits before placements; the runs of fast placements after slow ones, in ten groups by \
                   the pause; and the correlation of the two. A pale dot is one attempt. Intervals are 95%, and \
                   those of the runs treat all pauses as independent.";
    page.figure(Figure::new("pace", panels, caption));
    page.folded("All timing measures", |page| page.frame(timing, 3));
}

fn waits(run: &Behaviour) -> Plot {
    let waits = Vec::from_iter(run.placements.iter().filter_map(|row| Some(row.rt_ms?.0 / 1000.0)));
    let width = LONGEST_WAIT / BINS as f64;
    let shares = (0..BINS).map(|bin| {
        let count = waits.iter().filter(|&&wait| (wait / width) as usize == bin).count();
        [(bin as f64 + 0.5) * width, count as f64 / waits.len() as f64]
    });
    let [x, y] = ["Wait (seconds)", "Share of placements"].map(|label| Axis::linear(label).including([0.0]));
    Plot::new("Waits", x, y).series(shares, Style::ESTIMATE)
}

fn runs_by_pause(run: &Behaviour) -> Plot {
    let slow = run.placements.iter().filter_map(|row| Some((row.rt_ms?.0 / 1000.0, row.n_fast? as f64)));
    let mut slow = Vec::from_iter(slow);
    slow.sort_by(|a, b| a.0.total_cmp(&b.0));
    let groups = slow.chunks(slow.len().div_ceil(PAUSE_GROUPS).max(1)).map(|group| {
        let runs = Estimate::mean(group.iter().map(|own| own.1));
        (median(group.iter().map(|own| own.0)), runs.within(Z_95))
    });
    let y = Axis::linear("Fast placements that follow").including([0.0]);
    Plot::new("Runs by pause", Axis::log("Pause (seconds)"), y)
        .curve(&Vec::from_iter(groups), Style::ESTIMATE)
}
