//! The flags that pick one row of parameters, and a board for the terminal.

use super::parameters::ParameterArgs;
use data::units::PARTICIPANT;
use game::{Player, Position, Square};

#[derive(clap::Args)]
pub struct PlayerArgs {
    #[command(flatten)]
    pub parameters: ParameterArgs,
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

impl PlayerArgs {
    pub fn conditions(&self) -> Vec<(String, String)> {
        let participant = self.participant.clone().map(|id| (PARTICIPANT.to_owned(), id));
        participant.into_iter().chain(self.conditions.clone()).collect()
    }
}

/// `note` fills an empty square. The piece on `latest` is a capital.
pub fn draw_board(position: &Position, latest: Option<Square>, note: impl Fn(Square) -> String) -> String {
    let rules = position.rules();
    let mark = |square: Square| {
        let owner =
            [Player::X, Player::O].into_iter().find(|&player| position.pieces(player).contains(square));
        let mark = owner.map_or_else(|| note(square), |player| player.to_string());
        if latest == Some(square) { mark.to_uppercase() } else { mark }
    };
    let marks: Vec<String> = rules.squares().iter().map(mark).collect();
    let width = 1 + marks.iter().map(String::len).fold(3, usize::max);
    let cells: Vec<String> = marks.iter().map(|mark| format!("{mark:>width$}")).collect();
    let line = |(row, cells): (usize, &[String])| format!("{:>2}{}\n", rules.rows() - row, cells.concat());
    let rows: String = cells.chunks(rules.cols()).enumerate().map(line).collect();
    let letters: String = ('a'..='z').take(rules.cols()).map(|letter| format!("{letter:>width$}")).collect();
    format!("{rows}  {letters}")
}
