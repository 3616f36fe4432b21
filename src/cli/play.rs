use super::common::{Common, RulesArgs};
use super::player::{PlayerArgs, draw_board};
use anyhow::{Context, Result, ensure};
use api::play::Match;
use api::player::ModelPlayer;
use data::text::counted;
use game::{Player, Position, Square};
use std::io::{BufRead, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

/// Play against a fitted participant in the terminal
///
/// Type a square such as e2, or `quit`. Both sides' moves are saved after each one, as a trial log
/// that `fit` reads. The same moves get the same replies under one --seed.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit play --params fits --participant 3
  planfit play --params fits --participant 3 --games 10 --name me --save me.csv")]
pub struct Args {
    /// Let the model begin; after each game the other side does
    #[arg(long)]
    second: bool,
    /// How many games
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    games: u32,
    /// Your id in the log
    #[arg(long, value_name = "ID", default_value = "human")]
    name: String,
    /// The log, which must not exist yet [default: planfit-play-N.csv, with the first free N]
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    game: RulesArgs,
    #[command(flatten)]
    player: PlayerArgs,
}

pub fn run(args: Args, common: &Common) -> Result<()> {
    let rules = args.game.rules()?;
    let model = ModelPlayer::pick(&args.player.parameters.read(common)?, &args.player.conditions(), rules)?;
    let human = if args.second { Player::O } else { Player::X };
    let mut games = Match::new(model, &args.name, human, common.seed())?;
    let path = claim(args.save)?;
    common.print_line(format_args!("You play {}. {} in a row wins.", games.model.name, rules.k()))?;
    while play(common, &mut games, &path)? && games.game < args.games {
        games.next_game();
    }
    if games.log.is_empty() {
        std::fs::remove_file(&path)?;
        return Ok(common.print_line("No move was made, so nothing is saved.")?);
    }
    Ok(common.print_line(format_args!(
        "Saved {} in {}.",
        counted(games.log.len(), "move"),
        path.display()
    ))?)
}

/// Creates the log's file, so that no earlier game is overwritten and no game is played in vain.
fn claim(wanted: Option<PathBuf>) -> Result<PathBuf> {
    let mut numbered = (1..).map(|number| PathBuf::from(format!("planfit-play-{number}.csv")));
    let path = wanted.or_else(|| numbered.find(|path| !path.exists())).expect("some number is free");
    ensure!(path != Path::new("-"), "--save needs a file, since the game itself uses standard output");
    std::fs::File::create_new(&path)
        .with_context(|| format!("cannot create {}; give another --save", path.display()))?;
    Ok(path)
}

/// One game. False if the person left.
fn play(common: &Common, games: &mut Match, path: &Path) -> Result<bool> {
    common.print_line(format_args!("\nGame {}: you are {}.", games.game, games.human))?;
    let show = |games: &Match| common.print_line(draw_board(&games.position, games.latest, |_| ".".into()));
    while games.position.check_in_play().is_ok() {
        if games.position.mover() == games.human {
            show(games)?;
            let shown = Instant::now();
            let Some(square) = ask(common, &games.position)? else { return Ok(false) };
            games.play(square, Some((shown.elapsed().as_secs_f64() * 1000.0).ceil()))?;
        } else {
            let square = games.reply()?;
            common.print_line(format_args!(
                "The model plays {}.",
                games.position.rules().square_name(square)
            ))?;
            games.play(square, None)?;
        }
        data::write_table(&games.log, path)?;
    }
    show(games)?;
    common.print_line(match games.position.winner() {
        Some(winner) if winner == games.human => "You win.",
        Some(_) => "The model wins.",
        None => "A draw.",
    })?;
    Ok(true)
}

/// Asks until it gets a legal move. `None` for `quit`, or at the end of the input.
fn ask(common: &Common, position: &Position) -> Result<Option<Square>> {
    loop {
        let mut out = std::io::stdout();
        write!(out, "Your move ({}): ", position.mover()).and_then(|()| out.flush())?;
        let mut typed = Vec::new();
        let has_ended = std::io::stdin().lock().read_until(b'\n', &mut typed)? == 0;
        let answer = String::from_utf8_lossy(&typed).split_whitespace().collect::<String>().to_lowercase();
        if has_ended || ["q", "quit", "exit"].contains(&answer.as_str()) {
            return Ok(common.print_line("").map(|()| None)?);
        }
        match position.rules().parse_square(&answer) {
            Ok(square) if position.empty_squares().contains(square) => return Ok(Some(square)),
            Ok(_) => common.print_line(format_args!("{answer} is taken."))?,
            Err(error) => common.print_line(format_args!("{error}. Type a square, or `quit`."))?,
        }
    }
}
