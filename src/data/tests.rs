//! Seeded properties of reading and writing.

use super::files::InputFile;
use super::intake::Reading;
use super::sheet::Sheet;
use super::*;
use game::{Position, Rules, Square};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use std::path::Path;

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn sheet(bytes: &[u8]) -> Result<Sheet, DataError> {
    Sheet::parse(bytes.to_vec(), &Origin::named("log"))
}

/// The trials that can be read, and the number of rows that cannot.
fn read_leniently(bytes: &[u8]) -> Result<(TrialLog, usize), DataError> {
    let (mut reading, mut skipped) = (Reading::default(), 0);
    let mut skip = |_| {
        skipped += 1;
        Ok(())
    };
    let file = InputFile::new("log".into(), false);
    read::read_sheet(&sheet(bytes)?, &file, &ReadOptions::default(), &mut reading, &mut skip)?;
    Ok((reading.log, skipped))
}

fn read_file(path: &Path) -> TrialLog {
    let options = ReadOptions { time_unit: Some(TimeUnit::Milliseconds), ..ReadOptions::default() };
    read_trials(&[path.into()], &options, &mut Err).unwrap().log
}

#[derive(Debug, PartialEq)]
struct Move {
    participant: String,
    position: Position,
    played: Square,
    rt_ms: f64,
    fold: u32,
}

fn moves_of(log: &TrialLog) -> Vec<Move> {
    let participant = log.column("participant").unwrap();
    let as_move = |trial: &Trial| Move {
        participant: log.label(trial, participant).to_owned(),
        position: trial.position,
        played: trial.played.unwrap(),
        rt_ms: trial.rt_ms.unwrap(),
        fold: trial.fold.unwrap(),
    };
    log.trials().iter().map(as_move).collect()
}

/// Text with separators, quotes and the first marks of formulas, but no space at its ends.
fn awkward_id() -> impl Strategy<Value = String> {
    prop_oneof!["['=+@-]{0,3}[a-cë\"',;| \t\n.1]{0,6}[a-cë\"';]", "-?0{0,2}[0-9]{1,3}"]
        .prop_filter("cells are trimmed", |id| id.trim() == id)
}

fn random_game(rules: Rules) -> impl Strategy<Value = Vec<Move>> {
    prop::collection::vec((any::<Index>(), awkward_id(), 0.0..1e5, 1..=5_u32), 1..40).prop_map(move |plies| {
        let mut position = Position::empty(rules);
        let play = |(choice, participant, rt_ms, fold): (Index, String, f64, u32)| {
            position.check_in_play().ok()?;
            let played = *choice.get(&position.empty_squares().iter().collect::<Vec<_>>());
            let made = Move { participant, position, played, rt_ms, fold };
            position = position.after(played);
            Some(made)
        };
        plies.into_iter().map_while(play).collect()
    })
}

fn any_rules() -> impl Strategy<Value = Rules> {
    (2..=11_usize, 2..=11_usize, 3..=6_usize)
        .prop_filter_map("no game", |(rows, cols, k)| Rules::new(rows, cols, k).ok())
}

fn write_moves(moves: &[Move], path: &Path) {
    let mut writer = CsvFile::create(path, ["participant", "board", "move", "rt_ms", "fold", "k"]).unwrap();
    for Move { participant, position, played, rt_ms, fold } in moves {
        let texts = [participant.clone(), position.to_string(), position.rules().square_name(*played)];
        let numbers = [(*rt_ms).into(), (*fold).into(), position.rules().k().into()];
        writer.row(texts.map(Cell::Text).into_iter().chain(numbers)).unwrap();
    }
    writer.finish().unwrap();
}

const SAMPLES: [&str; 11] = [
    "participant,board,move,rt_ms,fold,k,to_move\n1,x../.../...,b2,900,1,3,o\n\"a\",xo./.../...,c1,1.5E+03,2,3,x\n",
    "0\t0\tBlack\t4\t900\t1\t7\n4\t0\tWhite\t1024\t800\t2\t8\n",
    "0;0;0;4;0,9;17\n4;0;1;1024;1,8;18\n",
    "black,white,move,time\n0,0,4,0.9\n4,0,1024,2\n",
    "7,1,000000000000000000000000000000000001,000000000000000000000000000000000000,0,900\n",
    r#"a,1,5,"{""event_type"":""user move"",""event_info"":{""bp"":""000000000000000000000000000000000000"",""wp"":""000000000000000000000000000000000000"",""tile"":3}}""#,
    r#"{"free_play":[{"solution":"13-22-14","player_color":"black","all_move_RT":[1200,900]},null]}"#,
    r#"{"a":{"free_play":{"2":{"solution":"13-22","player_color":"white","level":7,"result":"tie"}}}}"#,
    r#"[[[0,"000000000000000000000000000000000000","000000000000000000000000000000000000",3,1001]]]"#,
    "7,0,000000000000000000000000000000000000,000000000000000000000000000000000000,3,900,3.0,4.0,0.0,-1.0\n",
    "2\t0.01\t0.2\t0.02\t1\t0.8\t1\t0.3\t2.5\t15\n",
];

fn damaged_sample() -> impl Strategy<Value = Vec<u8>> {
    let byte = prop_oneof![any::<u8>(), prop::sample::select(&b"019,;\t\n\r\"' ./-+Exo{"[..])];
    let edits = prop::collection::vec((any::<Index>(), 0..3_usize, prop::collection::vec(byte, 0..3)), 1..4);
    (prop::sample::select(&SAMPLES[..]), edits).prop_map(|(sample, edits)| {
        let mut bytes = sample.as_bytes().to_vec();
        for (place, cut, inserted) in edits {
            let start = place.index(bytes.len());
            bytes.splice(start..bytes.len().min(start + cut), inserted);
        }
        bytes
    })
}

fn arbitrary_bytes() -> impl Strategy<Value = Vec<u8>> {
    let starts: [&[u8]; 6] = [b"", b"\xff\xfe", b"\xef\xbb\xbf", b"\x1f\x8b\x08", b"PK\x03\x04", b"board\n"];
    (prop::sample::select(starts.to_vec()), prop::collection::vec(any::<u8>(), 0..200))
        .prop_map(|(start, rest)| [start, &rest].concat())
}

#[test]
fn the_samples_that_get_damaged_are_sound() {
    let (params, logs) = SAMPLES.split_last().unwrap();
    for sample in logs {
        let (log, skipped) = read_leniently(sample.as_bytes()).unwrap();
        assert!(skipped == 0 && !log.trials().is_empty(), "{sample}");
    }
    assert_eq!(params::from_sheet(&sheet(params.as_bytes()).unwrap(), None).unwrap().table.rows().len(), 1);
}

proptest! {
    #![proptest_config(seeded(20_000))]

    #[test]
    fn any_bytes_give_legal_trials_or_an_error(bytes in prop_oneof![1 => arbitrary_bytes(), 4 => damaged_sample()]) {
        match read_leniently(&bytes) {
            Ok((log, _)) => for trial in log.trials() {
                prop_assert!(trial.position.check_in_play().is_ok());
                prop_assert!(trial.played.is_none_or(|square| trial.position.empty_squares().contains(square)));
                prop_assert!(trial.rt_ms.is_none_or(|time| time.is_finite() && time >= 0.0));
            },
            Err(error) => prop_assert!(error.to_string().starts_with("log")),
        }
        if let Ok(ParameterTable { table, .. }) = sheet(&bytes).and_then(|sheet| params::from_sheet(&sheet, None)) {
            for row in table.rows() {
                prop_assert!((0..table.columns().len()).flat_map(|at| row.number(at)).flatten().all(f64::is_finite));
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_log_of_any_game_reads_back(moves in any_rules().prop_flat_map(random_game)) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("log.csv");
        write_moves(&moves, &path);
        write_table(&read_file(&path), &path).unwrap();
        prop_assert_eq!(moves_of(&read_file(&path)), moves);
    }

    #[test]
    fn the_lab_layout_reads_back(moves in random_game(Rules::FOUR_IN_A_ROW)) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("log.csv");
        write_moves(&moves, &path);
        write_lab_rows(lab_log(&read_file(&path)).unwrap(), &path).unwrap();
        prop_assert_eq!(moves_of(&read_file(&path)), moves);
    }

    #[test]
    fn cells_read_back_and_none_is_a_formula(rows in prop::collection::vec((awkward_id(), any::<f64>()), 1..20)) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("table.csv");
        let mut file = CsvFile::create(&path, ["id", "value"]).unwrap();
        for (id, value) in &rows {
            file.row([id.as_str().into(), (*value).into()]).unwrap();
        }
        file.finish().unwrap();
        for record in csv::Reader::from_path(&path).unwrap().records() {
            let id = &record.unwrap()[0];
            prop_assert!(!id.starts_with(['=', '+', '-', '@']) || id.parse::<f64>().is_ok(), "{}", id);
        }
        let table = Table::read(&path).unwrap();
        let read: Vec<_> = table.rows().map(|row| (row.text(0).to_owned(), row.number(1).unwrap().unwrap())).collect();
        prop_assert_eq!(read, rows);
    }

    #[test]
    fn parameters_survive_both_lab_forms(thousandths in prop::array::uniform10(1..20_000_u32), long: bool) {
        let values = thousandths.map(|value| f64::from(value) / 1000.0);
        let text = values.map(|value| value.to_string()).join("\t");
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("params.tsv");
        let table = params::from_sheet(&sheet(text.as_bytes()).unwrap(), None).unwrap().table;
        let form = if long { LabForm::Long } else { LabForm::Short };
        write_lab_rows(lab_params(&table, form).unwrap(), &path).unwrap();
        let table = read_params(&path, None).unwrap().table;
        let row = table.rows().next().unwrap();
        prop_assert_eq!(std::array::from_fn(|at| row.number(at).unwrap().unwrap()), values);
    }
}

#[test]
fn numbers_are_written_short_and_gaps_empty() {
    for (cell, text) in [
        (Cell::rounded(1.997_123_456), "1.99712"),
        (Cell::rounded(-1_234_567.0), "-1234570"),
        (Cell::rounded(1.234_567e-9), "1.23457e-9"),
        (Cell::rounded(f64::NAN), ""),
        (Cell::from(0.1 + 0.2), "0.30000000000000004"),
        (Cell::from(None::<u32>), ""),
    ] {
        assert_eq!(cell.into_csv(), text);
    }
}

#[test]
fn an_unfinished_file_leaves_the_old_one_and_no_litter() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("params.csv");
    write_atomically(&path, "old").unwrap();
    drop(CsvFile::create(&path, ["new"]).unwrap());
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);

    let ordinary = folder.path().join("ordinary");
    std::fs::write(&ordinary, "").unwrap();
    assert_eq!(path.metadata().unwrap().permissions(), ordinary.metadata().unwrap().permissions());

    let error = write_atomically(&folder.path().join("absent/a.csv"), "").unwrap_err().to_string();
    assert!(error.contains("a.csv: cannot write it"), "{error}");
}

#[test]
fn a_table_is_found_under_a_title_and_reads_decimal_commas() {
    let text = "Depths by session\n\n;Participant;Mean depth\n1;007;6,5\n2;3,0;NA\n3;x;1.234\n";
    let table = Table::from_sheet(&sheet(text.as_bytes()).unwrap()).unwrap();
    let (id, depth) = (table.require("participant").unwrap(), table.require("mean_depth").unwrap());
    let rows: Vec<Row> = table.rows().collect();
    assert_eq!([rows[0].key(id), rows[1].key(id)], ["007", "3"]);
    assert_eq!([rows[0].number(depth).unwrap(), rows[1].number(depth).unwrap()], [Some(6.5), None]);
    let error = rows[2].number(depth).unwrap_err().to_string();
    assert!(error.starts_with("log, line 6: Mean depth is 1.234, which could be"), "{error}");
    assert!(table.require("elo").unwrap_err().to_string().contains("no column `elo`"));
}

#[test]
fn rows_in_memory_are_checked_as_a_file_is() {
    let rows = ["007,x../.../...,b2,3", " 3.0 ,xo./.../...,c1,3", "a,x../.../...,a3,3", "a,x../.../..."];
    let read = |header: &str, on_invalid: OnInvalid| {
        let rows = rows.map(|row| row.split(','));
        read_trials(
            &[Input::table("pilot", Rows::of_texts(header.split(','), rows))],
            &ReadOptions::default(),
            on_invalid,
        )
    };
    let mut errors = Vec::new();
    let mut skip = |error: DataError| {
        errors.push(error.to_string());
        Ok(())
    };
    let log = read("Subject,board,move,k", &mut skip).unwrap().log;
    assert_eq!(log.distinct(log.column("participant").unwrap()), ["007", "3"]);
    assert_eq!(log.origin(&log.trials()[1]).to_string(), "pilot, row 2");
    assert!(errors[0].starts_with("pilot, row 3: the move a3 is on an occupied square"), "{errors:?}");
    assert_eq!(errors[1..], ["pilot, row 4: the row has only 2 of the table's 4 cells"]);
    let refusal = |header| read(header, &mut Err).err().unwrap().to_string();
    assert_eq!(refusal("k,board,move,K"), "pilot: two columns are named \"K\"; rename one");
    assert_eq!(refusal(",,,"), "pilot: its columns have no names");
}

#[test]
fn a_header_in_memory_is_no_title_and_cells_are_not_split() {
    let table = Table::read(Input::table(
        "fits",
        Rows::of_texts(["# id", "note"], [["a;b", "\"1,\n2"], ["c", "soon"]]),
    ))
    .unwrap();
    let rows: Vec<Row> = table.rows().collect();
    assert_eq!([&table.columns()[0], rows[0].text(0), rows[0].text(1)], ["# id", "a;b", "\"1,\n2"]);
    assert!(rows[1].number(1).unwrap_err().to_string().starts_with("fits, row 2: note is \"soon\""));
    let late_header = [["board", "k"], ["x../.../...", "3"]];
    assert!(
        read_trials(
            &[Input::table("log", Rows::of_texts(["a", "b"], late_header))],
            &ReadOptions::default(),
            &mut Err
        )
        .is_err()
    );
}
