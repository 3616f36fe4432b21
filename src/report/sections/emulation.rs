//! How an emulator learnt, and how far it is from the true model.

use crate::methods;
use anyhow::Result;
use api::emulate::Emulation;
use draw::charts::training_curves;
use draw::figure::Figure;
use draw::numbers::shown;
use draw::page::Page;
use run::Finished;

pub fn fill(page: &mut Page, run: &Finished<Emulation>) -> Result<()> {
    let settings = run.record.settings();
    page.section("Validation");
    page.frame(&run.summary, 1);
    page.note(
        "divergence is the Kullback-Leibler divergence from the true model to the emulator, in nats per move, in \
         positions that it was not trained on. Fits use the emulator only for the models that it covers.",
    );
    let points = run.training.iter().map(|row| ([row.epoch as f64, row.cross_entropy], false)).collect();
    let panel = training_curves("Training", "Epoch", "Cross-entropy (nats)", &[points]);
    page.figure(Figure::new("training", vec![panel], "The loss on the training searches."));
    let [positions, searches] = ["positions", "searches"].map(|name| shown(&settings["size"][name]));
    page.say(format!(
        "We trained a neural network to give the move probabilities of {}, on {searches} searches under random \
         parameters in each of {positions} simulated positions.",
        methods::model(settings)
    ));
    Ok(())
}
