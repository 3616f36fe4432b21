use super::{EMPTY_BOARD, LOG, run};

const MOVE: &str = "0\t0\tBlack\t1\t700";

fn expected(rows: &[(&str, u32)]) -> String {
    let rows = rows.iter().map(|(id, fold)| format!("{id},{EMPTY_BOARD},a4,700,{fold}\n"));
    format!("participant,board,move,rt_ms,fold\n{}", rows.collect::<String>())
}

#[test]
fn a_folder_a_participant_has_one_file_a_fold() {
    let places = [("1", 1), ("1", 2), ("2", 1), ("2", 2), ("10", 1), ("10", 2)];
    let sixth_columns: [fn(&str, u32) -> String; 3] =
        [|_, _| String::new(), |_, fold| format!("\t{fold}"), |id, _| format!("\t{id}")];
    for sixth in sixth_columns {
        let file = |(id, fold)| (format!("splits/{id}/{fold}.csv"), format!("{MOVE}{}\n", sixth(id, fold)));
        let mut files = places.map(file).to_vec();
        files.push(("splits/1/data.csv".into(), format!("{MOVE}\n{MOVE}\n")));
        run(&files, "convert splits").gives(&expected(&places)).says("data.csv");
        run(&files, "convert splits/2").gives(&expected(&places[2..4]));
    }
}

#[test]
fn numbered_files_of_different_people_are_not_folds() {
    let files =
        [1, 2].map(|id| (format!("logs/day1/{id}.csv"), format!("participant,board\n{id},{EMPTY_BOARD}\n")));
    run(&files, "convert logs").gives(&format!("participant,board\n1,{EMPTY_BOARD}\n2,{EMPTY_BOARD}\n"));
}

#[test]
fn files_of_different_layouts_join_and_notes_are_passed_over() {
    let files = [
        ("logs/a.csv", LOG.to_owned()),
        ("logs/b.tsv", format!("{MOVE}\t3\t9\n")),
        ("logs/notes.txt", "The second day went well.".to_owned()),
        ("logs/.hidden.csv", String::new()),
        ("logs/results/run.json", "{}".to_owned()),
    ];
    let joined = format!("{LOG}9,{EMPTY_BOARD},a4,700,3\n");
    run(&files, "convert logs").gives(&joined).says("notes.txt: left out").says("(1 of 3 files)");
    run(&files, "convert logs/a.csv logs/b.tsv").gives(&joined);
    run(&files, "convert logs logs/a.csv").refuses("given twice");
}

#[test]
fn a_bad_file_in_a_folder_stops_the_reading_unless_skipped() {
    let files = [("logs/a.csv", LOG), ("logs/b.csv", "")];
    run(&files, "convert logs").refuses("b.csv: the file is empty");
    run(&files, "convert logs --skip-invalid").gives(LOG).says("b.csv: the file is empty");
}

#[test]
fn files_of_one_name_in_different_folders_are_different_people() {
    let files = ["ann", "bob"].map(|id| (format!("logs/{id}/moves.tsv"), format!("{MOVE}\t2\n")));
    run(&files, "convert logs --column-six fold").gives(&expected(&[("ann/moves", 2), ("bob/moves", 2)]));
}

#[test]
fn fold_files_may_count_from_0() {
    let files =
        [("ann", 0), ("ann", 1), ("bob", 0), ("bob", 1)].map(|(id, at)| (format!("all/{id}/{at}.csv"), MOVE));
    let folds = [("ann", 1), ("ann", 2), ("bob", 1), ("bob", 2)];
    run(&files, "convert all").gives(&expected(&folds)).has_no_warning();

    let files = [0, 1, 2, 3, 4].map(|at| (format!("ann/{at}.csv"), MOVE));
    run(&files, "convert ann").says("each numbered file counts as a person");
    run(&files, "convert ann --participant-from folder")
        .gives(&expected(&[1, 2, 3, 4, 5].map(|fold| ("ann", fold))));
}

#[test]
fn files_that_were_split_from_one_beside_them_are_folds_of_everybody() {
    let both = format!("{MOVE}\t31\n{MOVE}\t32\n");
    let names = ["1.csv", "2.csv", "data.csv", "legacy/1.csv", "legacy/2.csv"];
    let files = names.map(|name| (format!("splits/{name}"), &both));
    run(&files, "convert splits")
        .gives(&expected(&[("31", 1), ("32", 1), ("31", 2), ("32", 2)]))
        .says("data.csv");

    let people = [("1", 31), ("2", 32), ("data", 31)]
        .map(|(name, id)| (format!("all/{name}.csv"), format!("{MOVE}\t{id}")));
    assert!(run(&people, "convert all").out.starts_with("participant,board,move,rt_ms\n"));
}

#[test]
fn two_folders_with_one_id_are_named_and_can_be_told_apart() {
    let places = [("41-a", 1), ("41-a", 2), ("41-b", 1), ("41-b", 2)];
    let files =
        places.map(|(folder, fold)| (format!("all/{folder}/{fold}.csv"), format!("{MOVE}\t{fold}\t41\n")));
    run(&files, "convert all").says("41-a and all").says("41-b both hold participant \"41\"");
    run(&files, "convert all --participant-from folder").gives(&expected(&places)).has_no_warning();

    let days = ["41-monday.csv", "41-friday.csv"].map(|name| (name, format!("{MOVE}\t1\t41\n")));
    run(&days, "convert .").has_no_warning();
}
