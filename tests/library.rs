//! The library as a program outside the crate uses it.

use planfit::{CrossValidation, Effort, Model, Observer, Options, Progress, Trials};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

/// The example's first rows, as they would stand in a program's memory.
fn lines(count: usize) -> Vec<&'static str> {
    include_str!("../data/example.csv").lines().take(count + 1).collect()
}

fn trials(count: usize) -> Trials {
    let lines = lines(count);
    Trials::from_rows(lines[0].split(','), lines[1..].iter().map(|line| line.split(','))).unwrap()
}

/// It is alone in using the working directory, where a run's folder would go.
#[test]
fn a_fit_in_memory_writes_nothing_and_equals_the_commands() {
    let folder = tempfile::tempdir().unwrap();
    std::env::set_current_dir(&folder).unwrap();
    let options = Options::new().seed(5).effort(Effort::Quick).set("stop_prob", 0.2);
    let fits = planfit::fit(&trials(20), &Model::named("main").unwrap(), &options).unwrap();
    assert_eq!(std::fs::read_dir(".").unwrap().count(), 0);

    std::fs::write("log.csv", lines(20).join("\n")).unwrap();
    let arguments = "fit log.csv --seed 5 --effort quick --set stop_prob=0.2 --out fits";
    assert_cmd::Command::new(env!("CARGO_BIN_EXE_planfit")).args(arguments.split(' ')).assert().success();
    for name in ["params", "metrics"] {
        fits.table(name).unwrap().write_csv("ours.csv").unwrap();
        let [ours, theirs] =
            ["ours.csv", &format!("fits/{name}.csv")].map(|file| std::fs::read_to_string(file).unwrap());
        assert_eq!(ours, theirs);
    }
    std::env::set_current_dir(env!("CARGO_MANIFEST_DIR")).unwrap();
}

#[test]
fn a_fit_can_be_cancelled_while_it_climbs() {
    #[derive(Default)]
    struct Counter {
        questions: AtomicUsize,
        jobs_done: AtomicUsize,
    }
    impl Observer for Counter {
        fn progress(&self, progress: Progress) {
            self.jobs_done.store(progress.jobs_done, SeqCst);
        }
        fn is_cancelled(&self) -> bool {
            self.questions.fetch_add(1, SeqCst) >= 2
        }
    }
    let counter = Arc::new(Counter::default());
    let options = Options::new().effort(Effort::Thorough).observer(counter.clone());
    let outcome = planfit::fit(&trials(1), &Model::named("main").unwrap(), &options);
    assert!(outcome.is_err_and(|error| error.is_cancelled()));
    assert_eq!([counter.questions.load(SeqCst), counter.jobs_done.load(SeqCst)], [3, 0]);
}

#[test]
fn a_result_in_memory_carries_its_folds_weights_and_model_file_and_equals_its_folder() {
    let text = "format 1\nname flat\nbase softmax\nfix w_a1 = 0\n";
    let models = [Model::from_text(text).unwrap(), Model::named("convnet").unwrap()];
    let lines: Vec<Vec<&str>> = lines(12).iter().map(|line| line.split(',').take(3).collect()).collect();
    let (trials, options) = (Trials::from_rows(&lines[0], &lines[1..]).unwrap(), Options::new().folds(2));
    let result = planfit::crossval(&trials, &models, &options).unwrap();
    let held_out = result.trials().numbers("nll").unwrap();
    for (model, held_out) in models.iter().zip(held_out.chunks(12)) {
        let scores = planfit::loglik(&trials, &result.parameters(model).unwrap(), &options).unwrap();
        let again = scores.trials().numbers("nll").unwrap();
        assert!(again.iter().zip(held_out).all(|(again, first)| (again - first).abs() < 1e-4), "{again:?}");
    }
    let folder = tempfile::tempdir().unwrap();
    planfit::crossval(&trials, &models, &options.out(folder.path())).unwrap();
    assert_eq!(CrossValidation::load(folder.path()).unwrap().report().unwrap(), result.report().unwrap());
}

#[test]
fn bad_input_is_an_error_that_names_its_cause() {
    let (main, options) = (Model::named("main").unwrap(), Options::new());
    let boards = Trials::from_rows(["board"], [["x.../..../..../...."]]).unwrap();
    let messages = [
        (planfit::fit(&boards, &main, &options).err(), "move"),
        (planfit::fit(&trials(5), &main, &options.clone().set("drop_rate", f64::NAN)).err(), "out of range"),
        (planfit::crossval(&trials(5), &[], &options).err(), "at least one model"),
        (planfit::crossval(&trials(5), &[main], &options.folds(0)).err(), "at least 2 folds"),
    ];
    for (error, cause) in messages {
        assert!(error.as_ref().unwrap().to_string().contains(cause), "{error:?}");
    }
}
