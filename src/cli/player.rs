//! The flags that pick one row of parameters, and a board for the terminal.

use super::parameters::ParameterArgs;
use analysis::selfplay::row_names;
use anyhow::{Context, Result, bail};
use data::units::PARTICIPANT;
use game::{Player, Position, Rules, Square};
use model::Planner;

#[derive(clap::Args)]
pub struct PlayerArgs {
    #[command(flatten)]
    parameters: ParameterArgs,
    /// Whose row of the parameters to use
    #[arg(long, value_name = "ID", help_heading = "Parameters")]
    participant: Option<String>,
    /// Narrow the rows by another column, such as fold=1 or session=5; repeat for more
    #[arg(long = "where", value_name = "COLUMN=VALUE", value_parser = parse_condition, help_heading = "Parameters")]
    conditions: Vec<(String, String)>,
}

fn parse_condition(text: &str) -> Result<(String, String), &'static str> {
    let (column, value) = text.split_once('=').ok_or("write it as COLUMN=VALUE, such as fold=1")?;
    Ok((column.trim().into(), value.trim().into()))
}

pub struct ModelPlayer {
    /// Such as "model main, participant 3".
    pub name: String,
    pub planner: Planner,
}

impl PlayerArgs {
    pub fn read(&self, rules: Rules) -> Result<ModelPlayer> {
        const SHOWN: usize = 5;
        let parameters = self.parameters.read()?;
        parameters.check_board(rules)?;
        let names: Vec<String> =
            row_names(&parameters).iter().map(|name| name.replace(char::is_control, " ")).collect();
        let listed = |rows: &[usize]| {
            let more = if rows.len() > SHOWN { "; and more" } else { "" };
            rows.iter().take(SHOWN).map(|&row| names[row].as_str()).collect::<Vec<_>>().join("; ") + more
        };
        let mut rows: Vec<usize> = (0..parameters.rows.len()).collect();
        let participant = self.participant.clone().map(|id| (PARTICIPANT.to_owned(), id));
        for (column, value) in participant.iter().chain(&self.conditions) {
            let at = parameters.labels.iter().position(|label| label.eq_ignore_ascii_case(column));
            let at = at.with_context(|| format!("the parameters have no key column {column:?}"))?;
            let before = listed(&rows);
            rows.retain(|&row| parameters.rows[row].labels[at] == *value);
            if rows.is_empty() {
                bail!("no row of the parameters has {column} {value:?}; there are: {before}");
            }
        }
        let [row] = rows[..] else {
            bail!(
                "{} rows of the parameters apply; pick one with --participant or --where: {}",
                rows.len(),
                listed(&rows)
            );
        };
        let whose = if parameters.labels.is_empty() { String::new() } else { format!(", {}", names[row]) };
        Ok(ModelPlayer {
            name: format!("model {}{whose}", parameters.model.name),
            planner: parameters.planner(row),
        })
    }
}

/// `note` fills an empty square, in at most three characters. The piece on `latest` is a capital.
pub fn draw_board(position: &Position, latest: Option<Square>, note: impl Fn(Square) -> String) -> String {
    let rules = position.rules();
    let cell = |square: Square| {
        let owner =
            [Player::X, Player::O].into_iter().find(|&player| position.pieces(player).contains(square));
        let mark = owner.map_or_else(|| note(square), |player| player.to_string());
        format!("{:>4}", if latest == Some(square) { mark.to_uppercase() } else { mark })
    };
    let cells: Vec<String> = rules.squares().iter().map(cell).collect();
    let rows = cells
        .chunks(rules.cols())
        .enumerate()
        .map(|(row, cells)| format!("{:>2}{}\n", rules.rows() - row, cells.concat()));
    let letters: String = ('a'..='z').take(rules.cols()).map(|letter| format!("{letter:>4}")).collect();
    format!("{}  {letters}", rows.collect::<String>())
}
