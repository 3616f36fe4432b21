use super::common::{Common, Ending, RulesArgs};
use super::parameters::ParameterArgs;
use api::ladder::{Options, ladder};
use clap::value_parser;
use data::text::fixed;

/// Make computer opponents of graded strength from fitted players, or from built-in ones
///
/// Without --params, the players are 30 people from the built-in population. Each row of the parameters gives eight candidates: itself, and itself with half the drop rate, twice the
/// tree, half the noise or any mix of these. For the model horizon, the three changes are twice the odds of
/// noticing, twice the odds of going on, and stronger weights. A tournament rates them. The opponents are chosen to cover the
/// fitted players' range evenly, and a second tournament sorts them into levels. Writes params.csv, which
/// `play` and `selfplay` take, ratings.csv and candidates.csv.
#[derive(clap::Args)]
#[command(mut_arg("params", |arg| arg.required_unless_present(clap::builder::Resettable::Reset)))]
#[command(after_help = "Examples:
  planfit ladder --out ladder
  planfit ladder --params fits --out ladder
  planfit play --params ladder --participant computer-15")]
pub struct Args {
    /// Levels of strength
    #[arg(long, value_name = "N", default_value_t = 6, value_parser = value_parser!(u8).range(2..))]
    levels: u8,
    /// Opponents in each level
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = value_parser!(u8).range(1..))]
    per_level: u8,
    /// Games of each candidate; a chosen opponent plays eight times as many
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u16).range(2..=10_000))]
    games: u16,
    #[command(flatten)]
    game: RulesArgs,
    #[command(flatten)]
    parameters: ParameterArgs,
}

const BUILT_IN_PLAYERS: usize = 30;

pub fn run(Args { levels, per_level, games, game, parameters }: Args, common: &Common) -> Ending {
    let rules = game.rules()?;
    let options = Options { levels: levels.into(), per_level: per_level.into(), games: games.into(), rules };
    let players = parameters.or_built_in(BUILT_IN_PLAYERS, common)?;
    let made = run::proceed!(ladder(&players, &options, &common.session()));
    common.print_columns(&made.ratings, &["participant", "level", "source", "elo", "elo_se"], |elo| {
        fixed(elo, 0)
    })?;
    common
        .print_line(format_args!("Their parameters are in {}", made.record.path("params.csv").display()))?;
    common.draw_and_end(&made)
}
