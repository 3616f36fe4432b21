//! The moves that surprise the model most, on their boards.

use super::predicted_trials::Trial;
use draw::charts::{MARKED, board, side};
use draw::figure::Figure;
use draw::numbers::{brief, counted};
use draw::page::Page;
use draw::svg::Svg;
use stats::group_by;

const BOARDS_A_PERSON: usize = 3;
/// A board takes about 2.5 kB.
const MOST_BOARDS: usize = 2000;
/// As many as fill a printed page.
const BOARDS_A_FIGURE: usize = 12;
const SHADING: &str = "Shades and numbers give the model’s probabilities in percent.";

/// The probability of the move, as a share of that of the model's favourite. The probability alone would
/// pick the emptiest boards, where a lapse is spread most thinly.
fn plausibility(trial: &Trial) -> f64 {
    let best = trial.heat().into_iter().map(|(_, probability)| probability).fold(0.0, f64::max);
    trial.played.map_or(f64::INFINITY, |square| trial.probability(square) / best)
}

fn panel(trial: &Trial) -> Svg {
    let (person, row) = (trial.row.participant(), trial.row.key("row"));
    let title = if person.is_empty() { "Position".into() } else { format!("Participant {person}") };
    let mover = side(trial.position.mover());
    let note = match trial.played {
        Some(square) => {
            let name = trial.position.rules().square_name(square);
            format!("Row {row}: {mover} {name}, p = {}", brief(trial.probability(square)))
        }
        None => format!("Row {row}: {mover} to move"),
    };
    board(&title, &note, trial.position, &trial.heat(), trial.played.as_slice())
}

pub fn show(page: &mut Page, trials: &[Trial]) {
    let played =
        trials.iter().filter(|trial| trial.played.is_some()).map(|trial| (plausibility(trial), trial));
    let mut people = group_by(played, |(_, trial)| trial.row.participant());
    if people.is_empty() {
        page.section("Predicted moves");
        let panels: Vec<Svg> = trials.iter().take(BOARDS_A_FIGURE).map(panel).collect();
        let caption = format!("The log’s first {}. {SHADING}", counted(panels.len(), "position"));
        return page.figure(Figure::new("predicted-moves", panels, &caption));
    }
    page.section("Worst-predicted moves");
    let each = (MOST_BOARDS / people.len()).clamp(1, BOARDS_A_PERSON);
    if people.len() > MOST_BOARDS {
        let first = counted(MOST_BOARDS, "participant");
        page.note(&format!("These are the first {first} of {}.", people.len()));
    }
    let mut worst = Vec::new();
    for (_, own) in people.iter_mut().take(MOST_BOARDS) {
        own.sort_by(|a, b| a.0.total_cmp(&b.0));
        worst.extend(own.iter().take(each).map(|(_, trial)| *trial));
    }
    let caption = format!(
        "For each participant, the {} least probable beside the model’s favourite. {SHADING} p is that of \
         the move played.",
        counted(each, "move")
    );
    let mut figures = worst.chunks(BOARDS_A_FIGURE).enumerate().map(|(at, sheet)| {
        let panels = sheet.iter().copied().map(panel).collect();
        let figure = Figure::new(&format!("worst-moves-{}", at + 1), panels, &caption);
        figure.with_legend([("The move played", MARKED)])
    });
    figures.by_ref().take(1).for_each(|figure| page.figure(figure));
    if worst.len() > BOARDS_A_FIGURE {
        page.folded("The other participants", |page| figures.for_each(|figure| page.figure(figure)));
    }
}
