//! `planfit task`: the browser task, its server, and what it has collected.

use super::common::{Common, count};
use super::output::folder_name;
use anyhow::Result;
use data::task::Runs;
use data::text::counted;
use data::{Input, csv_bytes};
use infer::models::ModelChoice;
use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;
use web::{Players, Study};

/// Make a browser task that collects games, puzzles, choices and ratings
///
/// Writes index.html, which runs from the disk or through `planfit task serve`; jatos.jzip, to import into JATOS;
/// and jspsych-plugin.js. Without SETTINGS it also writes settings.toml, which explains itself. Edit that file,
/// and give the same command again.
#[derive(clap::Args)]
#[command(
    args_conflicts_with_subcommands = true,
    after_help = "Examples:
  planfit task --out study
  planfit task serve study
  planfit task people study/data
  planfit fit study/data --out fits
  planfit task simulate study/settings.toml --people 20 --out rehearsal"
)]
pub struct Args {
    /// The study's settings [default: DIR/settings.toml, which is written if it is not there]
    #[arg(value_name = "SETTINGS")]
    settings: Option<PathBuf>,
    /// Folder for the site; the data in it are never touched
    #[arg(long, value_name = "DIR", default_value = "planfit-task", value_parser = folder_name())]
    out: PathBuf,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    Serve(ServeArgs),
    Simulate(SimulateArgs),
    /// List who took part, with their progress, mistakes and bonus, as CSV on standard output
    #[command(after_help = "Examples:
  planfit task people study/data > people.csv")]
    People(RecordArgs),
    /// List the bonuses as `id,amount`, the lines that Prolific takes
    ///
    /// Sessions add up. Of several runs in one session, the best counts. People who earned nothing are left out.
    #[command(after_help = "Examples:
  planfit task bonus study/data")]
    Bonus(RecordArgs),
}

/// Serve a task, and save each move under DIR/data
///
/// It runs until you press Ctrl-C. Stopping it loses nothing: the pages keep their moves, and send them when it is
/// back at the same address.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit task serve study
  planfit task serve study --host 0.0.0.0 --port 8080")]
struct ServeArgs {
    /// The folder that `planfit task` wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Port to listen on; 0 takes any free one
    #[arg(long, value_name = "N", default_value_t = 8000)]
    port: u16,
    /// Address to listen on; 0.0.0.0 lets other machines connect
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    host: IpAddr,
}

/// Write the records of simulated participants, to try the analysis before you recruit
///
/// They go through the same study as people do. Writes DIR/data, and their true parameters in DIR/params.csv. Their
/// response times are invented.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit task simulate study/settings.toml --people 20 --out rehearsal
  planfit fit rehearsal/data --out fits")]
struct SimulateArgs {
    /// The study's settings [default: the built-in study]
    #[arg(value_name = "SETTINGS")]
    settings: Option<PathBuf>,
    /// How many participants
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = count(1..=2000))]
    people: usize,
    /// Its rows play in turn; with a column `condition`, each only in that condition [default: draws from the prior]
    #[arg(long, value_name = "FILE")]
    params: Option<Input>,
    /// A name from `planfit models`, or a model file [default: the one that --params names, else main]
    #[arg(long, value_name = "NAME", value_parser = ModelChoice::beside_params)]
    model: Option<ModelChoice>,
    /// Folder for the records; it must hold no real study
    #[arg(long, value_name = "DIR", default_value = "planfit-task-simulate", value_parser = folder_name())]
    out: PathBuf,
}

#[derive(clap::Args)]
struct RecordArgs {
    /// The server's data folder, downloaded files, or what JATOS or jsPsych exported
    #[arg(value_name = "RECORDS", required = true)]
    records: Vec<Input>,
}

impl RecordArgs {
    fn read(&self, common: &Common) -> Result<Runs> {
        let runs = Runs::read(&self.records)?;
        runs.warnings.iter().for_each(|warning| common.warn(warning));
        Ok(runs)
    }
}

pub fn run(args: Args, common: &Common) -> Result<()> {
    match args.command {
        None => write(args, common),
        Some(Command::Serve(ServeArgs { folder, port, host })) => {
            web::serve(&folder, SocketAddr::new(host, port), common.session(), |address| {
                common.print_line(format_args!("Open {address} (Ctrl-C stops the server)"))
            })
        }
        Some(Command::Simulate(args)) => simulate(args, common),
        Some(Command::People(args)) => Ok(common.print_csv(&web::people(&args.read(common)?))?),
        Some(Command::Bonus(args)) => bonus(&args.read(common)?, common),
    }
}

fn write(Args { settings, out, .. }: Args, common: &Common) -> Result<()> {
    let site = web::write_site(settings.as_deref(), &out, &common.session())?;
    common.print_columns(&site.outline, &[], |number| number.to_string())?;
    common.print_line(format_args!("Settings: {}", site.settings.display()))?;
    Ok(common.print_line(format_args!(
        "To try it, open {} in a browser. To collect data, run `planfit task serve {}`",
        site.page.display(),
        out.display()
    ))?)
}

fn simulate(args: SimulateArgs, common: &Common) -> Result<()> {
    let (session, model) = (common.session(), args.model.as_ref());
    let study = Study::read(args.settings.as_deref(), &session)?;
    let players = match &args.params {
        Some(params) => Players::Given(super::parameters::read(Some(params), model, &[], common)?.into()),
        None => Players::FromPrior(model.map_or(Ok(model::Model::main()), ModelChoice::one)?),
    };
    let data = web::simulate(&study, players, args.people, &args.out, &session)?;
    let people = counted(args.people, "simulated participant");
    Ok(common.print_line(format_args!("{people} in {0}; try `planfit fit {0}`", data.display()))?)
}

fn bonus(runs: &Runs, common: &Common) -> Result<()> {
    let bonuses = web::bonuses(runs);
    if bonuses.rows.is_empty() {
        common.note("Nobody has earned a bonus. The settings give the amounts, under [bonus].");
    }
    if common.host.is_some() {
        return Ok(common.print_csv(&bonuses)?);
    }
    // Prolific takes no header.
    Ok(String::from_utf8(csv_bytes(&bonuses))?
        .lines()
        .skip(1)
        .try_for_each(|line| common.print_line(line))?)
}
