use super::*;
use crate::write_table;
use stats::Estimate;

crate::columns! {
    pub struct Row { r#move: String, nll: Estimate, share: Exact, fold: OrBlank<u32>, hit: Option<bool>, never: Option<f64> }
}

fn load(text: &str) -> Result<Frame<Row>, String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("trials.csv"), text).unwrap();
    Tables::load("trials", &folder.path().into()).map_err(|error| error.to_string())
}

#[test]
fn a_table_comes_back_as_it_was_in_memory() {
    let (mut frame, nll) = (Frame::new(&["participant"]), Estimate { value: 1.0 / 3.0, se: f64::NAN });
    frame.push(&["=ann"], Row { r#move: "a1".into(), nll, share: Exact(0.1 + 0.2), ..Row::default() });
    frame.push(&["7"], Row { hit: Some(true), share: Exact(f64::INFINITY), ..Row::default() });
    // Windows cannot replace a file that is open.
    let file = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    write_table(&frame, &file).unwrap();
    let text = std::fs::read_to_string(&file).unwrap();
    let rows = "'=ann,a1,0.333333,,0.30000000000000004,,\n7,,0,0,inf,,true\n";
    assert_eq!(text, format!("participant,move,nll,nll_se,share,fold,hit\n{rows}"));
    assert_eq!(format!("{:?}", load(&text).unwrap()), format!("{frame:?}"));
}

#[test]
fn a_table_saved_again_is_read_or_refused_with_its_cause() {
    let resaved = load("Participant;Move;NLL;NLL_SE;Share;Fold;Hit\r\n7;a1;1,5;0,25;1;2;TRUE\r\n").unwrap();
    assert_eq!((resaved[0].participant(), resaved[0].nll.se, resaved[0].hit), ("7", 0.25, Some(true)));
    assert!(load("move,nll,nll_se,share,fold\n").unwrap().is_empty());
    for (text, cause) in [
        ("move,nll,share,fold\na1,1,1,1\n", "no column `nll_se`"),
        ("move,participant,nll,nll_se,share,fold\na1,7,1,1,1,1\n", "columns have been moved"),
        ("move,nll,nll_se,share,fold\na1,1,1,1,1\na1,1,1,1,1.5\n", "line 3: fold is \"1.5\""),
    ] {
        assert!(load(text).unwrap_err().contains(cause), "{cause}");
    }
}
