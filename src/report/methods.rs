//! The methods paragraph: what `run.json` records, in sentences, and what to cite.

use data::Frame;
use draw::numbers::{counted, listed, shown};
use draw::page::Page;
use infer::CHAINS;
use infer::table::{Diagnostics, FitRow};
use model::Model;
use serde_json::Value;
use stats::group_by;

/// How a sentence cites a work, and its entry in the references.
const WORKS: [(&str, &str); 8] = [
    (
        "Amir et al.",
        "Amir, O., Tyomkin, L., & Hart, Y. (2022). Adaptive search space pruning in complex strategic \
         problems. PLoS Computational Biology, 18(8), e1010358.",
    ),
    (
        "Galbiati (2016)",
        "Galbiati, G. (2016). Modeling human reasoning in combinatorial strategy games [Master’s thesis]. \
         New York University.",
    ),
    (
        "Huyer & Neumaier",
        "Huyer, W., & Neumaier, A. (1999). Global optimization by multilevel coordinate search. Journal of \
         Global Optimization, 14, 331–355.",
    ),
    (
        "Kuperwajs, Schütt and Ma (2023)",
        "Kuperwajs, I., Schütt, H. H., & Ma, W. J. (2023). Using deep neural networks as a guide for modeling human \
         planning. Scientific Reports, 13, 20269.",
    ),
    (
        "Prystawski et al.",
        "Prystawski, B., Gelpi, R., Lucas, C. G., & Buchsbaum, D. (2021). Modelling recognition in human puzzle \
         solving. Proceedings of the Annual Meeting of the Cognitive Science Society, 43.",
    ),
    (
        "van Opheusden, Acerbi & Ma",
        "van Opheusden, B., Acerbi, L., & Ma, W. J. (2020). Unbiased and efficient log-likelihood estimation \
         with inverse binomial sampling. PLoS Computational Biology, 16, e1008483.",
    ),
    (
        "van Opheusden et al. (2016)",
        "van Opheusden, B., Bnaya, Z., Galbiati, G., & Ma, W. J. (2016). Do people think like computers? \
         In Computers and Games (pp. 212–224). Springer.",
    ),
    (
        "van Opheusden et al. (2021)",
        "van Opheusden, B., Galbiati, G., Kuperwajs, I., Bnaya, Z., Li, Y., & Ma, W. J. (2021). Revealing \
         the impact of expertise on human planning with a two-player board game.",
    ),
];

pub fn models(names: &[&str]) -> String {
    if names == ["main"] {
        return "the best-first search model of van Opheusden et al. (2021)".into();
    }
    let of_source = |(source, names): (Option<String>, Vec<&&str>)| {
        let quoted = listed(&names.iter().map(|name| format!("“{name}”")).collect::<Vec<_>>());
        source.map_or_else(|| format!("{quoted} of our own"), |source| format!("{quoted} of {source}"))
    };
    let sources = group_by(names, |name| Model::named(name).ok().map(|model| model.source.clone()));
    let plural = if names.len() == 1 { "" } else { "s" };
    format!("the model{plural} {}", listed(&sources.into_iter().map(of_source).collect::<Vec<_>>()))
}

/// The model in the run's settings.
pub fn model(settings: &Value) -> String {
    let recorded = [&settings["model"], &settings["models"]];
    let lists = recorded
        .into_iter()
        .flat_map(|names| names.as_array().map_or(std::slice::from_ref(names), |all| all));
    models(&lists.filter_map(Value::as_str).collect::<Vec<_>>())
}

/// Such as "5,482 moves of 40 participants". `people` holds an id for each unit, blank if there is none.
pub fn sample<'a>(moves: f64, people: impl IntoIterator<Item = &'a str>) -> String {
    let people: std::collections::HashSet<&str> = people.into_iter().filter(|id| !id.is_empty()).collect();
    let moves = counted(moves as usize, "move");
    if people.is_empty() { moves } else { format!("{moves} of {}", counted(people.len(), "participant")) }
}

fn are_all_networks(params: &Frame<FitRow>) -> bool {
    params.iter().all(|row| row.network.is_some())
}

pub fn grain(settings: &Value, params: &Frame<FitRow>) -> String {
    let by = &settings["by"];
    if are_all_networks(params) {
        return "all together".into();
    }
    match by.as_array().map_or(0, Vec::len) {
        0 => "with one parameter vector for all moves".into(),
        1 => format!("with one parameter vector for each {}", shown(by)),
        _ => format!("with one parameter vector for each combination of {}", shown(by)),
    }
}

fn sampling_of_posterior(prior: &str, params: &Frame<FitRow>) -> String {
    let sampled = params.iter().filter_map(|row| Some((&row.model, row.diagnostics.as_ref()?)));
    let kinds = group_by(sampled, |(_, own)| own.emulator_nll.is_nan());
    let sentence = |(is_exact, rows): &(bool, Vec<(&String, &Diagnostics)>)| {
        let names = Vec::from_iter(
            group_by(rows, |(model, _)| model).into_iter().map(|(name, _)| format!("“{name}”")),
        );
        let whose = if kinds.len() > 1 { format!(" of {}", listed(&names)) } else { String::new() };
        let checks = format!(
            "(R-hat at most {:.3}; effective sample size at least {:.0})",
            rows.iter().map(|(_, own)| own.r_hat).fold(f64::NAN, f64::max),
            rows.iter().map(|(_, own)| own.ess).fold(f64::NAN, f64::min)
        );
        if *is_exact {
            return format!(
                "We sampled the posterior{whose} under {prior}, by {CHAINS} chains of Hamiltonian Monte Carlo on the exact \
                 likelihood {checks}. Predictions average over draws."
            );
        }
        format!(
            "We sampled the posterior{whose} under {prior}, by adaptive importance sampling, and resampled it into {CHAINS} \
             chains {checks}. Its likelihood was that of a neural emulator, trained on simulations of the model alone. \
             Predictions average over draws, and come from searches of the model itself."
        )
    };
    Vec::from_iter(kinds.iter().map(sentence)).join(" ")
}

pub fn fitting(page: &mut Page, settings: &Value, params: &Frame<FitRow>) {
    let fit = &settings["fit"];
    let prior = match fit["prior"].as_str() {
        Some("weak") => "planfit’s weak normal prior".into(),
        Some("population") => {
            "a normal population prior, which was learnt from the training moves of all units by \
                               expectation-maximisation (partial pooling)"
                .into()
        }
        _ => format!("the prior “{}”", shown(&fit["prior"])),
    };
    let aim = match fit["prior"].as_str() {
        Some("none") => "maximum-likelihood estimates within fixed bounds".into(),
        _ => format!("maximum a posteriori estimates under {prior}"),
    };
    if are_all_networks(params) {
        return;
    }
    let models = group_by(params.iter().filter(|row| row.network.is_none()), |row| &row.model);
    let fitted_by = |optimizer: &str| -> Vec<String> {
        let own = models.iter().filter(|(_, rows)| rows[0].account.optimizer == optimizer);
        own.map(|(name, _)| format!("“{name}”")).collect()
    };
    let [exact, sampled, scored] = ["exact", "posterior", "scoring"].map(fitted_by);
    let scoring = format!("stochastic Fisher scoring at the effort “{}”", shown(&fit["effort"]));
    if !sampled.is_empty() {
        page.say(sampling_of_posterior(&prior, params));
        if !scored.is_empty() {
            let scored = listed(&scored);
            page.say(format!("For {scored}, parameters are instead {aim}, found by {scoring}."));
            let text = format!(
                "{scored} got a point estimate, which predicts worse than a posterior. Compare them with --optimizer scoring."
            );
            page.warn_first("The models were not fitted by one engine.", &text);
        }
    } else {
        let search = match fit["optimizer"].as_str() {
            _ if exact.len() == models.len() => "Fisher scoring on the exact likelihood".into(),
            Some("mcs") => format!(
                "planfit’s own version of multilevel coordinate search (Huyer & Neumaier, 1999), which allows for \
                 noise, with at most {} evaluations of the likelihood",
                shown(&fit["mcs"]["evaluations"])
            ),
            _ => scoring,
        };
        page.say(format!("Parameters are {aim}, found by {search}."));
    }
    if (1..models.len()).contains(&exact.len()) {
        page.say(format!("For {}, the likelihood is exact, and was maximised directly.", listed(&exact)));
    }
    limits(page, fit);
}

/// The bounds and the values that the user gave.
pub fn limits(page: &mut Page, fit: &Value) {
    for (name, ends) in fit["bounds"].as_object().into_iter().flatten() {
        page.say(format!("We bounded {name} between {}.", shown(ends)));
    }
    for (setting, verb) in [("set", "held"), ("start", "started")] {
        let values = fit[setting].as_object().into_iter().flatten();
        let values: Vec<String> = values.map(|(name, value)| format!("{name} at {}", shown(value))).collect();
        if !values.is_empty() {
            page.say(format!("We {verb} {}.", listed(&values)));
        }
    }
}

/// A likelihood without Monte Carlo error was not sampled.
pub fn likelihood(page: &mut Page, errors: &[f64]) {
    let sampled = errors.iter().filter(|&&error| error > 0.0).count();
    if sampled > 0 {
        let which = if sampled < errors.len() { ", where not exact," } else { "" };
        page.say(format!(
            "Negative log-likelihoods{which} were estimated without bias from fresh draws, by a form of inverse binomial \
             sampling (van Opheusden, Acerbi & Ma, 2020), with a Monte Carlo error of at most {:.3}.",
            errors.iter().copied().fold(0.0, f64::max)
        ));
    }
}

pub fn sampling(settings: &Value) -> String {
    let name = settings["model"].as_str().or(settings["models"][0].as_str()).unwrap_or_default();
    if Model::named(name).is_ok_and(|model| !model.searches()) {
        return "from its exact probabilities".into();
    }
    let sampling = &settings["sampling"];
    let stop = sampling["stable_stop"].as_u64();
    let stop = stop.map(|count| format!(", each ended once its choice had stood for {count} iterations"));
    format!(
        "from at least {} simulations a position{}",
        shown(&sampling["samples"]),
        stop.unwrap_or_default()
    )
}

fn for_shell(word: &str) -> String {
    let is_plain =
        !word.is_empty() && word.chars().all(|mark| mark.is_alphanumeric() || "-_.,/=:+".contains(mark));
    if is_plain { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

/// Ends the page.
pub fn section(page: &mut Page, manifest: &run::Manifest) {
    let version = &manifest.planfit;
    let seed = if manifest.uses_seed() { format!(" with seed {}", manifest.seed) } else { String::new() };
    page.say(format!("The analysis used planfit {version}{seed}."));
    let paragraph = page.methods.join(" ");
    page.section("Methods");
    page.text(&paragraph);
    let words: Vec<String> = manifest.repeat.arguments.iter().map(|word| for_shell(word)).collect();
    if !words.is_empty() {
        page.command("To repeat the run:", &format!("planfit {}", words.join(" ")));
    }
    page.text("Cite these works, and the source of your data:");
    for (_, reference) in WORKS.iter().filter(|(citation, _)| paragraph.contains(citation)) {
        page.note(reference);
    }
    page.note(&format!("planfit {version}: fit models of human planning to game logs [computer software]."));
}
