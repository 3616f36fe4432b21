use super::{LOG, Outcome, convert, run};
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

#[test]
fn bare_rows_follow_the_labs_order_for_the_model_named() {
    const WEIGHTS: &str = "passive_scale,w_center,w_2conn,w_2unconn,w_3,w_4";
    let weights = "0.5,0.7,1.2,0.4,3,12";
    for (model, row, names, values) in [
        ("no-tree", "0.25,0.05", "drop_rate,lapse_rate", "0.25,0.05"),
        (
            "fixed-branching",
            "6,0.03,0.25,0.05",
            "branching,stop_prob,drop_rate,lapse_rate",
            "6,0.03,0.25,0.05",
        ),
        (
            "fixed-iterations",
            "6,0.03,0.25,0.05",
            "prune_threshold,iterations,drop_rate,lapse_rate",
            "6,33,0.25,0.05",
        ),
        ("mcts", "0.03,0.25,0.05,2", "stop_prob,drop_rate,lapse_rate,exploration", "0.03,0.25,0.05,2"),
    ] {
        convert(format!("{row},{weights}"), &format!("--model {model}"))
            .gives(&format!("model,{names},{WEIGHTS}\n{model},{values},{weights}\n"))
            .has_no_warning();
    }
    convert(VALUES, "").says("taken for those of the model `main`");
    convert(weights, "--model no-drop").refuses("not 6; those of no-drop are 9");
    run(&[("log.csv", LOG), ("fit.txt", VALUES)], "loglik log.csv --params fit.txt --model fixed-branching")
        .has_no_warning();
}

#[test]
fn the_labs_order_has_each_models_own_parameters() {
    for model in model::Model::selected_by("paper").unwrap() {
        let row = vec!["0.5"; model.parameters.len()].join(",");
        let out = convert(row, &format!("--model {}", model.name))
            .out
            .replace("published_multiplier", "weight_scale");
        let mut found: Vec<&str> = out.lines().next().unwrap().split(',').skip(1).collect();
        let mut own: Vec<&str> = model.parameters.iter().map(|parameter| &*parameter.name).collect();
        found.sort_unstable();
        own.sort_unstable();
        assert_eq!(found, own, "{}", model.name);
    }
}

#[test]
fn the_papers_released_fits_get_our_names() {
    let names =
        ",pruning threshold,stopping probability,feature drop rate,lapse rate,active scaling constant";
    let weights = "center weight,connected 2-in-a-row weight,unconnected 2-in-a-row weight,3-in-a-row weight,4-in-a-row weight";
    let keys = "log-likelihood,model,participant,cross-validation group,session number";
    let header = format!("{names},{weights},{keys}\n");
    convert(format!("{header}0,{VALUES},2.1,No value noise,1,3,2.0\n"), "")
        .gives(&format!("{NAMES},test_nll,model,participant,fold,session\n{VALUES},2.1,no-noise,1,3,2\n"));

    let loglik = |fits: String| {
        run(
            &[("log.csv", LOG.replace("Zoë", "2").replace("007", "1")), ("fits.csv", fits)],
            "loglik log.csv --params fits.csv",
        )
    };
    let sound: String =
        (0..200).map(|at| format!("{at},{VALUES},2,Main model,{},{},\n", at / 2, at % 2 + 1)).collect();
    let damaged = format!("{header}{sound}200,{},2,Main model,100,1,\n", VALUES.replace("0.5", ""));
    assert_eq!(loglik(damaged).says("left out 1 row that cannot be used").status, Some(0));
    loglik(format!("{names},{keys}\n0,6,0.03,0.25,0.05,1.4,2,Optimal weights,1,1,\n"))
        .refuses("the authors' optimal weights");
}

#[test]
fn the_labs_fit_outputs_read() {
    let keyed = |keys: &[&str]| {
        keys.iter().fold(format!("participant,fold,{NAMES}\n"), |all, key| format!("{all}{key},{VALUES}\n"))
    };
    let names = ["9/params1.csv", "9/params2.csv", "9/lltrain1.csv", "10/params1.csv"];
    run(&names.map(|name| (format!("fits/{name}"), VALUES)), "convert fits")
        .gives(&keyed(&["9,1", "9,2", "10,1"]));
    convert(format!(",subject,fold,1,2,3,4,5,6,7,8,9,10\n0,9,2,{VALUES}\n"), "").gives(&keyed(&["9,2"]));

    let named = r#"{"4IAR": 12, "3IAR": 3, "2IAR_DIS": 0.4, "2IAR_CON": 1.2, "center_weight": 0.7, "opp_scale": 0.5,
        "lapse_rate": 0.05, "feature_drop": 0.25, "stopping_prob": 0.03, "pruning_threshold": 6}"#;
    for params in [format!("[{VALUES}]"), named.into()] {
        let result = format!(r#"{{"held_out_index": 1, "x0": [1, 2], "params": {params}}}"#);
        convert(&result, "").gives(&format!("fold,{NAMES}\n2,{VALUES}\n"));
        run(&[("fits/9/result.json", result)], "convert fits").gives(&keyed(&["9,2"]));
    }
    convert(format!(r#"{{"params": {}}}"#, named.replace("4IAR", "5IAR")), "").refuses("parameter \"5IAR\"");
    Outcome::of(planfit(".".as_ref(), "convert -").write_stdin(VALUES))
        .gives(&format!("{NAMES}\n{VALUES}\n"));
}

#[test]
fn a_column_that_the_model_does_not_use_gets_a_warning() {
    let loglik = |value: &str| {
        let params = format!("{NAMES},opponent_scale\n{VALUES},{value}\n");
        run(&[("log.csv", LOG), ("params.csv", &params)], "loglik log.csv --params params.csv")
    };
    loglik("0.2").says("the model main does not use opponent_scale");
    loglik("").has_no_warning();
}

#[test]
fn a_subject_is_a_participant_in_parameters_too() {
    let files = [
        ("log.csv", LOG.replace("participant", "subject")),
        ("params.csv", format!("subject,{NAMES}\n007,{VALUES}\n")),
    ];
    run(&files, "loglik log.csv --params params.csv").refuses("has no row for participant Zoë");
}

#[test]
fn a_model_file_is_found_by_its_name_in_the_folder_that_keeps_it() {
    let files = [
        ("log.csv", LOG.to_owned()),
        ("run/params.csv", format!("model,{NAMES}\nmain,{VALUES}\nmine,{VALUES}\n")),
        ("run/models/mine.model", "format 1\nname mine\nbase main\n".into()),
    ];
    assert!(run(&files, "loglik log.csv --params run --model mine").has_no_warning().out.contains("\nmine "));
    run(&files, "loglik log.csv --params run --model yours").refuses("there is no model \"yours\"");
}

#[test]
fn draws_that_have_lost_their_participant_get_a_warning() {
    let loglik = |second: &str| {
        let draws = [("007", 1), (second, 2), ("007", 3)]
            .map(|(id, draw)| format!("{id},main,1,{draw},{draw},{VALUES}\n"));
        let files = [
            ("log.csv", LOG.replace("Zoë", "007")),
            ("run/params.csv", format!("participant,model,{NAMES}\n007,main,{VALUES}\n")),
            (
                "run/draws.csv",
                format!("participant,model,.chain,.iteration,.draw,{NAMES}\n{}", draws.concat()),
            ),
        ];
        run(&files, "loglik log.csv --params run")
    };
    loglik("007").has_no_warning();
    loglik("7").says("some draws in draws.csv are missing");
}
