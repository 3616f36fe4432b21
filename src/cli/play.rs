use super::common::{Common, parse_size};
use super::player::{ModelPlayer, PlayerArgs, draw_board};
use super::table::print_line;
use anyhow::{Context, Result, ensure};
use data::text::counted;
use data::{Cell, TrialWriter};
use game::{Player, Position, Rules, Square};
use model::Sampler;
use stats::Seed;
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
    /// Size of the board
    #[arg(long, value_name = "ROWSxCOLS", default_value = "4x9", value_parser = parse_size)]
    board: [usize; 2],
    /// Length of the run that wins
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u8).range(3..=6))]
    k: u8,
    #[command(flatten)]
    player: PlayerArgs,
}

const MODEL_ID: &str = "model";

struct Move {
    game: u32,
    position: Position,
    played: Square,
    /// `None` for the model's.
    rt_ms: Option<f64>,
}

struct Session<'a> {
    name: &'a str,
    model: ModelPlayer,
    path: PathBuf,
    moves: Vec<Move>,
}

pub fn run(args: Args, common: &Common) -> Result<()> {
    let rules = Rules::new(args.board[0], args.board[1], args.k.into())?;
    let name = args.name.trim();
    ensure!(
        !["", MODEL_ID].contains(&name),
        "--name: give an id other than `{MODEL_ID}`, which is the opponent's"
    );
    let model = args.player.read(rules)?;
    let mut session = Session { name, model, path: claim(args.save)?, moves: Vec::new() };
    print_line(format_args!("You play {}. {} in a row wins.", session.model.name, rules.k()))?;
    for game in 1..=args.games {
        let human = if (game % 2 == 0) == args.second { Player::X } else { Player::O };
        print_line(format_args!("\nGame {game}: you are {human}."))?;
        if !session.play(game, rules, human, common.seed().nth(game.into()))? {
            break;
        }
    }
    if session.moves.is_empty() {
        std::fs::remove_file(&session.path)?;
        return Ok(print_line("No move was made, so nothing is saved.")?);
    }
    Ok(print_line(format_args!(
        "Saved {} in {}.",
        counted(session.moves.len(), "move"),
        session.path.display()
    ))?)
}

/// Creates the log's file, so that no earlier game is overwritten and no game is played in vain.
fn claim(wanted: Option<PathBuf>) -> Result<PathBuf> {
    let numbered = || {
        (1..).map(|number| PathBuf::from(format!("planfit-play-{number}.csv"))).find(|path| !path.exists())
    };
    let path = wanted.or_else(numbered).expect("some number is free");
    ensure!(path != Path::new("-"), "--save needs a file, since the game itself uses standard output");
    std::fs::File::create_new(&path)
        .with_context(|| format!("cannot create {}; give another --save", path.display()))?;
    Ok(path)
}

impl Session<'_> {
    /// False if the person left.
    fn play(&mut self, game: u32, rules: Rules, human: Player, seed: Seed) -> Result<bool> {
        let (mut position, mut latest) = (Position::empty(rules), None);
        let show = |position: &Position, latest| print_line(draw_board(position, latest, |_| ".".into()));
        while position.check_in_play().is_ok() {
            let (played, rt_ms) = if position.mover() == human {
                show(&position, latest)?;
                let shown = Instant::now();
                let Some(square) = ask(&position)? else { return Ok(false) };
                (square, Some((shown.elapsed().as_secs_f64() * 1000.0).ceil()))
            } else {
                let seed = seed.named(&position.to_string());
                let square = Sampler::at(&position, |sampler| sampler.choose(&self.model.planner, seed).0);
                print_line(format_args!("The model plays {}.", rules.square_name(square)))?;
                (square, None)
            };
            self.moves.push(Move { game, position, played, rt_ms });
            self.save()?;
            (position, latest) = (position.after(played), Some(played));
        }
        show(&position, latest)?;
        print_line(match position.winner() {
            Some(winner) if winner == human => "You win.",
            Some(_) => "The model wins.",
            None => "A draw.",
        })?;
        Ok(true)
    }

    fn save(&self) -> Result<()> {
        let mut log = TrialWriter::create(&self.path, ["rt_ms", "game", "opponent", "k"])?;
        for Move { game, position, played, rt_ms } in &self.moves {
            let [id, opponent] = if rt_ms.is_some() { [self.name, MODEL_ID] } else { [MODEL_ID, self.name] };
            log.row(
                id,
                position,
                *played,
                [Cell::from(*rt_ms), (*game).into(), opponent.into(), position.rules().k().into()],
            )?;
        }
        Ok(log.finish()?)
    }
}

/// Asks until it gets a legal move. `None` for `quit`, or at the end of the input.
fn ask(position: &Position) -> Result<Option<Square>> {
    loop {
        let mut out = std::io::stdout();
        write!(out, "Your move ({}): ", position.mover()).and_then(|()| out.flush())?;
        let mut typed = Vec::new();
        let has_ended = std::io::stdin().lock().read_until(b'\n', &mut typed)? == 0;
        let answer = String::from_utf8_lossy(&typed).split_whitespace().collect::<String>().to_lowercase();
        if has_ended || ["q", "quit", "exit"].contains(&answer.as_str()) {
            return Ok(print_line("").map(|()| None)?);
        }
        match position.rules().parse_square(&answer) {
            Ok(square) if position.empty_squares().contains(square) => return Ok(Some(square)),
            Ok(_) => print_line(format_args!("{answer} is taken."))?,
            Err(error) => print_line(format_args!("{error}. Type a square, or `quit`."))?,
        }
    }
}
