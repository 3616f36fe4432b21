//! What designed positions gain over ordinary ones, and their boards.

use crate::methods;
use anyhow::Result;
use api::design::{Design, Designed, Gain, ORDINARY_SETS};
use draw::axis::Axis;
use draw::charts::{MARKED, WIDE, board, side};
use draw::figure::Figure;
use draw::glossary::capitalised;
use draw::numbers::{counted, fixed, shown};
use draw::page::Page;
use draw::palette::{BLUE, GREY};
use draw::plot::Plot;
use draw::style::Style;
use draw::svg::{Paint, Svg};
use game::Square;
use run::Finished;

/// As many as fill a printed page.
const BOARDS_A_FIGURE: usize = 15;
const EXPLAINED: usize = 4;

pub fn fill(page: &mut Page, run: &Finished<Design>) -> Result<()> {
    let settings = run.record.settings();
    let target = settings["target"].as_str().map(|name| name.replace("planning_depth", "planning depth"));
    let has_options = settings["choices"] == true;
    show_gain(page, run, target.as_deref());

    let legend = has_options.then_some(("The two options", MARKED));
    page.section("The positions");
    for (at, sheet) in run.positions.chunks(BOARDS_A_FIGURE).enumerate() {
        let panels = sheet.iter().map(|row| panel(row, "", &[])).collect::<Result<_>>()?;
        let caption =
            "The positions in the order in which they were chosen. Shuffle them for each participant.";
        page.figure(Figure::new(&format!("positions-{}", at + 1), panels, caption).with_legend(legend));
    }

    page.section("Why they were chosen");
    let mut panels = Vec::new();
    for row in run.positions.iter().take(EXPLAINED) {
        for (group, moves) in run.moves.groups(|own| &own.group) {
            let moves = moves.iter().filter(|own| own.position == row.position);
            let heat = moves.map(|own| Ok((own.square.on(&row.board.0)?, own.probability)));
            let who = format!(": {group} {}", target.as_deref().unwrap_or("model"));
            panels.push(panel(row, &who, &heat.collect::<Result<Vec<_>>>()?)?);
        }
    }
    let groups = target.as_ref().map_or("under each model".into(), |name| {
        format!("for simulated people whose {name} is below the mean (left) and above it (right)")
    });
    let caption =
        format!("The first positions, with the probabilities of the common moves in percent, {groups}.");
    page.figure(Figure { in_pairs: true, ..Figure::new("moves", panels, &caption).with_legend(legend) });

    page.say(format!(
        "We chose {}{} from {} candidates, which came from {}. Each in turn was the one whose answer best explained \
         what those before it had left unexplained of {}, in a linear regression across {} simulated people. These \
         were drawn from planfit’s weak prior for {}. {} No position was a mirror image, a continuation or a near-copy \
         of another.",
        counted(run.positions.len(), "position"),
        if has_options { ", each with two moves on offer," } else { "" },
        shown(&settings["candidates"]),
        if settings["from_log"] == true { "a log" } else { "simulated games" },
        target.as_deref().unwrap_or("the model’s identity"),
        shown(&settings["people"][0]),
        methods::model(settings),
        match (run.positions.iter().any(|row| row.puzzle.is_some()), has_options, settings["emulators"][0].is_null()) {
            (true, ..) => {
                "Each candidate had a forcing line that the heuristic alone mostly missed. Wins and losses to avoid, \
                 in lines of one, two, and three or more moves, took turns."
            }
            (_, true, _) => "The options were the two most probable moves, and the choices came from the model itself.",
            (.., true) => "Their move probabilities were exact.",
            _ => "Their move probabilities came from a neural emulator.",
        },
    ));
    Ok(())
}

fn show_gain(page: &mut Page, run: &Finished<Design>, target: Option<&str>) {
    let (Some(last), settings) = (run.gain.last(), run.record.settings()) else { return };
    let [designed, ordinary] = [last.designed, last.ordinary].map(|score| fixed(score, 2));
    let count = counted(last.positions, "designed position");
    page.section("Expected gain");
    let score = target.map_or("the share who are assigned to the right model is".into(), |name| {
        format!("estimated and true {name} correlate at")
    });
    page.text(&format!(
        "For simulated people who answer {count}, {score} {designed}. With as many ordinary positions, the figure is \
         {ordinary}."
    ));
    if last.designed <= last.ordinary {
        let advice = "Give more candidates than positions, or choose a target that moves can show.";
        page.warn_first("These positions are no better than ordinary ones.", advice);
    }
    let chance = if target.is_some() { 0.0 } else { 0.5 };
    let line = |score: fn(&Gain) -> f64| {
        [[[0.0, chance]]
            .into_iter()
            .chain(run.gain.iter().map(move |row| [row.positions as f64, score(row)]))]
    };
    let scores = Axis::linear(&capitalised(&last.measure)).including([chance, 1.0]);
    let plot = Plot::new(&capitalised(target.unwrap_or("which model")), Axis::whole("Positions"), scores)
        .sized(WIDE, 170.0)
        .lines(line(|row| row.ordinary), Paint::stroke(GREY, 1.6).dashed())
        .lines(line(|row| row.designed), Paint::stroke(BLUE, 1.6));
    let has_options = settings["choices"] == true;
    let caption = format!(
        "A test on {} new simulated people, who answered as the model itself does. Ordinary positions are drawn at random from \
         the same games, and their line is the mean of {ORDINARY_SETS} sets. The estimates come from a linear rule{}.",
        shown(&settings["people"][1]),
        if has_options {
            ""
        } else {
            ", and a whole fit does better: planfit recover positions.csv tells how well"
        },
    );
    let legend = [("Designed", Style::MODEL), ("Ordinary", Style::RANDOM)];
    page.figure(Figure::new("gain", vec![plot.draw()], &caption).with_legend(legend));
}

fn panel(row: &Designed, who: &str, heat: &[(Square, f64)]) -> Result<Svg> {
    let position = row.board.0;
    let options = [row.option_1, row.option_2].into_iter().flatten().map(|name| name.on(&position));
    let aim = row.puzzle.as_ref().map_or("move".into(), |own| match own.kind.as_str() {
        "win" => format!("win in {}", own.length),
        _ => format!("avoid a loss in {}", own.length),
    });
    let (title, note) =
        (format!("Position {}{who}", row.position), format!("{} to {aim}", side(position.mover())));
    Ok(board(&title, &note, position, heat, &options.collect::<Result<Vec<_>, _>>()?))
}
