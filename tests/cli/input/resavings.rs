use super::{EMPTY_BOARD, LOG, Outcome, convert, gzip};
use crate::planfit;
use std::path::Path;

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

fn each_line(change: impl Fn(usize, &str) -> String) -> String {
    LOG.lines().enumerate().map(|(index, line)| change(index, line) + "\n").collect()
}

#[test]
fn encodings_and_compression_change_nothing() {
    let marked = format!("\u{feff}{LOG}");
    for bytes in [
        marked.clone().into_bytes(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(LOG, u16::to_le_bytes),
        utf16(LOG, u16::to_be_bytes),
        gzip(LOG),
    ] {
        convert(bytes, "").gives(LOG);
    }
    // Statistical detectors take some of these for another code page.
    for id in ["Zoë", "José", "Müller", "Søren", "Loïc", "Niccolò"] {
        let log = LOG.replace("Zoë", id);
        let bytes: Vec<u8> = log.chars().map(|letter| letter as u8).collect();
        convert(bytes, "").gives(&log).says("Windows-1252");
    }
    convert(b"\xef\xbb\xbfZo\xeb", "").refuses("damaged UTF-8");
    convert(&utf16(LOG, u16::to_le_bytes)[..61], "").refuses("damaged UTF-16");
    convert(&gzip(LOG)[..60], "").refuses("in this gzip file, cannot read it");
}

#[test]
fn the_habits_of_spreadsheets_and_data_frames_change_nothing() {
    let header = LOG.lines().next().unwrap();
    for text in [
        LOG.replace('\n', "\r\n"),
        LOG.replace('\n', "\r"),
        LOG.replace(',', "\t"),
        LOG.replace(',', " , "),
        LOG.replace(',', ";").replace("980.5", "980,5"),
        LOG.replace('\n', ",\n,,,,,\n\n"),
        LOG.replace(header, "Participant,BOARD,Move,RT (ms),Fold").replace('x', "X").replace("c4", "C4"),
        LOG.replace(",1\n", ",1.0\n").replace("1500", "1.5E+03").replace("e3,", "e3,NA"),
        LOG.replace("...", "…"),
        LOG.replace("Zoë", &format!("{header}\nZoë")),
        format!("Pilot, second wave\nExported,2024\n\n{LOG}"),
        format!("sep=;\n{}", LOG.replace(',', ";")),
        each_line(|_, line| format!("\"{}\"", line.replace(',', "\", \""))),
        each_line(|index, line| if index == 0 { format!(",{line}") } else { format!("{index},{line}") }),
        each_line(|index, line| {
            let cells = line.replace(',', "\t");
            if index == 0 { cells } else { format!("\"{index}\"\t{cells}") }
        }),
    ] {
        convert(text, "").gives(LOG);
    }
}

#[test]
fn names_and_row_numbers_that_a_data_frame_made_up_are_no_data() {
    let trials = "0,0,Black,4,1500,1,31\n0,0,Black,1,900,2,32\n";
    let parameters = "6,0.03,0.25,0.05,0.5,0.7,1.2,0.4,3,12\n".repeat(2);
    for (rows, width) in [(trials, 7), (&parameters, 10)] {
        let clean = convert(rows, "").out;
        assert_eq!(clean.lines().count(), 3);
        let pandas = Vec::from_iter((0..width).map(|at| at.to_string())).join(",");
        let r = Vec::from_iter((1..=width).map(|at| format!("\"V{at}\""))).join(",");
        let numbered: String = rows.lines().zip(1..).map(|(row, at)| format!("{at},{row}\n")).collect();
        convert(format!("{pandas}\n{rows}"), "").gives(&clean);
        for header in [format!(",{pandas}"), format!("\"\",{r}"), r] {
            convert(format!("{header}\n{numbered}"), "").gives(&clean);
        }
    }
    // Here it could as well be the last name that is missing.
    convert("participant,w_3,w_4\n1,2.5,7,1\n2,3.5,8,1\n", "--to params")
        .refuses("line 2: the row has 4 cells");
}

#[test]
fn standard_input_is_read() {
    Outcome::of(planfit(Path::new("."), "convert -").write_stdin(gzip(LOG)))
        .gives(LOG)
        .says("standard input");
}

#[test]
fn a_workbook_is_read_from_its_sheet_of_data() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    Outcome::of(&mut planfit(&fixtures, "convert trials.xlsx")).gives(LOG).says("sheet \"Moves\"");
    Outcome::of(&mut planfit(&fixtures, "convert rounded.xlsx")).refuses("row 3: a spreadsheet has taken");
    Outcome::of(&mut planfit(&fixtures, "convert uncalculated.xlsx"))
        .refuses("row 3 holds a formula that was never");
}

#[test]
fn text_that_a_spreadsheet_would_run_is_guarded_and_reads_back() {
    let log = |ids: [&str; 4]| {
        format!("participant,board\n{}", ids.map(|id| format!("{id},{EMPTY_BOARD}\n")).concat())
    };
    let guarded = log(["'=cmd", "'@a", "''=x", "-1"]);
    convert(log(["=cmd", "@a", "''=x", "-1"]), "").gives(&guarded);
    convert(&guarded, "").gives(&guarded);
    convert(&guarded, "--participant -1").gives(&format!("participant,board\n-1,{EMPTY_BOARD}\n"));
    convert(&guarded, "--participant==cmd").gives(&format!("participant,board\n'=cmd,{EMPTY_BOARD}\n"));
}
