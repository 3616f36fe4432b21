//! Who was simulated, and what they are expected to do.

use super::{PAPER, boards, sample};
use crate::sandbox::api::simulate::Simulation;
use data::Tabular;
use draw::{numbers::listed, page::Page};

pub fn fill(page: &mut Page, run: &run::Finished<Simulation>) -> anyhow::Result<()> {
    let players = &run.participants;
    let sample = |noun| sample(players, |player| player.n_placements, noun);
    page.subtitle = sample("simulated player");
    page.say(format!("Following {PAPER}, we simulated {}.", sample("player")));
    let distinct = |column: &str| -> Vec<String> {
        let at = players.header().iter().position(|name| name == column).expect("a player has it");
        stats::group_by(players.rows(), |row| row[at].to_string()).into_iter().map(|(text, _)| text).collect()
    };
    let say_kinds = |page: &mut Page, lead: &str, column| {
        let names = distinct(column).into_iter().filter(|name| !name.is_empty());
        let names: Vec<String> = names.map(|name| format!("“{name}”")).collect();
        if !names.is_empty() {
            page.say(format!("{lead} {}.", listed(&names)));
        }
    };
    say_kinds(page, "They valued squares by", "strategy");
    let columns = ["lapse", "shutter_size", "opponent_weight", "forced_reply", "exponent"];
    let values = columns.into_iter().filter_map(|column| match &distinct(column)[..] {
        [value] if value.is_empty() => (column == "shutter_size").then(|| "no shutter".into()),
        [value] => Some(format!("{column} {value}")),
        _ => Some(format!("their own {column}")),
    });
    if !players.is_empty() {
        page.say(format!("They had {}.", listed(&Vec::from_iter(values))));
    }
    say_kinds(page, "They chose their moves by an internal search,", "search");
    if !run.summary.is_empty() {
        page.section("Entropy");
        page.text("Of the placements at a truncated board’s start, in nats. A blank board is the mean of the others.");
        page.frame(&run.summary, 2);
    }
    boards::heat_maps(page, &run.boards, &run.moves)
}
