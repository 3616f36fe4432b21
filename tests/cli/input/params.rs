use super::{Outcome, convert, run};
use crate::{planfit, reference_data};

const NAMES: &str =
    "prune_threshold,stop_prob,drop_rate,lapse_rate,passive_scale,w_center,w_2conn,w_2unconn,w_3,w_4";
const VALUES: &str = "6,0.03,0.25,0.05,0.5,0.7,1.2,0.4,3,12";

fn long_form() -> Vec<&'static str> {
    let (mover, other) = (["1.2", "0.4", "3", "12"].repeat(4), ["0.6", "0.2", "1.5", "6"].repeat(4));
    [&["10000", "6", "0.03", "0.05", "1", "1", "0.7"][..], &mover, &["0"], &other, &["0"], &["0.25"; 17]]
        .concat()
}

#[test]
#[ignore = "needs the reference data"]
fn both_lab_forms_give_the_published_parameters() {
    let folder = reference_data::four_in_a_row("");
    let published = std::fs::read_to_string(folder.join("published/hvh-params.csv")).unwrap();
    let cells = |text: &str| -> Vec<String> {
        text.lines().take(11).flat_map(|line| line.split(',').take(12).map(String::from)).collect()
    };
    // The 58 numbers hold the scale only as a ratio of weights with five digits.
    for (form, tolerance) in [(10, 0.0), (58, 1e-4)] {
        let arguments = format!("convert layouts/params-{form}.tsv --key participant=0,1 --key fold=1..5");
        let ours = cells(&Outcome::of(&mut planfit(&folder, &arguments)).out);
        assert_eq!(ours.len(), 11 * 12);
        for (ours, theirs) in ours.iter().zip(cells(&published)) {
            let ratio = || ours.parse::<f64>().unwrap() / theirs.parse::<f64>().unwrap();
            assert!(*ours == theirs || (ratio() - 1.0).abs() < tolerance, "{ours} is not {theirs}");
        }
    }
}

#[test]
fn parameters_convert_to_and_from_the_lab_forms() {
    let named = format!("{NAMES}\n{VALUES}\n");
    for (form, row) in [(10, VALUES.replace(',', "\t")), (58, long_form().join("\t"))] {
        convert(&named, &format!("--to params-{form}")).gives(&format!("{row}\n"));
        convert(row, "").gives(&named);
    }
}

#[test]
fn a_runs_folder_gives_the_rows_of_the_main_model() {
    let params =
        format!("participant,model,{NAMES},nll\n1,main,{VALUES},2\n1,no-tree,,,0.2,0.1,1,1,1,1,1,1,2\n");
    let files = [("run/params.csv", params.as_str()), ("run/run.json", "{}")];
    run(&files, "convert run").gives(&params);
    run(&files, "convert run --to params-10")
        .gives(&(VALUES.replace(',', "\t") + "\n"))
        .says("left out 1 row");
}

#[test]
fn bare_rows_get_keys_only_from_the_user() {
    let rows = format!("{VALUES}\n").repeat(4);
    convert(&rows, "").says("do not say whose they are");
    convert(&rows, "--key participant=09..10 --key fold=1,2").gives(&format!(
        "participant,fold,{NAMES}\n09,1,{VALUES}\n09,2,{VALUES}\n10,1,{VALUES}\n10,2,{VALUES}\n"
    ));
    convert(&rows, "--key fold=1..5").refuses("--key gives 5 combinations, but there are 4 rows");
    assert_eq!(convert(&rows, "--key fold=5..1").says("not a rising range").status, Some(2));
    convert(format!("{VALUES},1\n"), "").refuses("must hold 10 or 58 numbers, not 11");
}

#[test]
fn a_long_row_of_another_model_is_refused_with_the_cause() {
    for (number, cause) in [
        (1, "stable stop"),
        (5, "opponent scale"),
        (12, "differ between directions"),
        (24, "triangle"),
        (25, "not one multiple"),
        (43, "drop rates"),
    ] {
        let mut row = long_form();
        row[number - 1] = "0.9";
        convert(row.join("\t"), "").refuses("line 1: the main model cannot express this row").says(cause);
    }
}
