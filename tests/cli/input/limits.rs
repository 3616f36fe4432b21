//! Input that is too large, for a limit or for the memory at hand.

use super::{EMPTY_BOARD, LOG, Outcome, convert, run};

#[test]
fn input_past_the_limits_is_refused() {
    convert("x".repeat(18_000_000), "").refuses("a line is longer than the limit of 16 MB");
    convert(format!("board\n{}\n", ["............"; 12].join("/")), "").refuses("at most 128 squares");

    let folder = tempfile::tempdir().unwrap();
    // The file is sparse, and takes no room.
    std::fs::File::create(folder.path().join("huge.csv")).unwrap().set_len(4_000_000_001).unwrap();
    Outcome::of(&mut crate::planfit(folder.path(), "check huge.csv")).refuses("limit of 4 GB");
}

#[test]
fn millions_of_blank_lines_are_cut_from_the_end_and_refused_elsewhere() {
    let blank = "\n,\n".repeat(1_100_000);
    convert(format!("{LOG}{blank}"), "").gives(LOG);
    convert(format!("{blank}{LOG}"), "").refuses("blank lines; remove them");
}

/// It would take minutes if each column were compared with every other.
#[test]
fn the_widest_log_is_read() {
    let names: String = (2..20_000).map(|at| format!(",c{at}")).collect();
    let log = format!("participant,board{names}\nann,{EMPTY_BOARD}{}\n", ",a".repeat(19_998));
    run(&[("log.csv", &log)], "convert log.csv").gives(&log);
}

#[cfg(target_os = "linux")]
#[test]
fn what_the_memory_cannot_hold_is_refused_and_the_rest_is_read() {
    let folder = tempfile::tempdir().unwrap();
    let capped = |content: String, arguments: &str| {
        std::fs::write(folder.path().join("log.csv"), content).unwrap();
        let script = format!("ulimit -v 400000 && exec \"$0\" {arguments} --threads 1");
        let mut shell = assert_cmd::Command::new("sh");
        Outcome::of(shell.current_dir(folder.path()).args(["-c", &script, env!("CARGO_BIN_EXE_planfit")]))
    };
    let boards = |count| format!("board\n{}", "x../.../...\n".repeat(count));
    capped(boards(4_000_000), "check log.csv --k 3").refuses("log.csv: it needs about 0.4 GB more memory");
    capped(boards(20_000), "check log.csv --k 3").says("Read 20000 trials");
    capped(boards(400_000), "stats log.csv --k 3").refuses("the results for 400000 trials need");
    let table = format!("participant,session,depth\n{}", "1,1,1\n".repeat(2_000_000));
    capped(table, "trend log.csv --against session").refuses("more memory, which is not at hand");

    let values = "prune_threshold=5 drop_rate=0.2 lapse_rate=0.1 passive_scale=1 w_center=1 w_2conn=1 w_2unconn=1 w_3=3 w_4=9";
    let simulate =
        format!("simulate log.csv --samples 2 --set {} --set stop_prob", values.replace(' ', " --set "));
    let large = format!("board\n{}\n", ["..........."; 11].join("/"));
    capped(large.clone(), &format!("{simulate}=1e-5")).refuses("raise stop_prob");
    assert_eq!(capped(large, &format!("{simulate}=0.01")).status, Some(0));
}
