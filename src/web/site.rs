//! The page and the plugin. Each is one file that needs no other.

use crate::Study;
use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine as _};
use sha2::{Digest, Sha256};

pub const ENGINE: &[u8] = include_bytes!("built_in/engine.wasm");
/// It tells our page from a user's file of the same name.
pub const SIGNATURE: &str = "<meta name=\"generator\" content=\"planfit\">";

const STYLE: &str = include_str!("page/style.css");
/// Each comes after those that it imports.
const MODULES: [&str; 11] = [
    include_str!("page/engine.js"),
    include_str!("page/store.js"),
    include_str!("page/outbox.js"),
    include_str!("page/run.js"),
    include_str!("page/dom.js"),
    include_str!("page/board.js"),
    include_str!("page/timer.js"),
    include_str!("page/frame.js"),
    include_str!("page/screens.js"),
    include_str!("page/notices.js"),
    include_str!("page/task.js"),
];

/// The browser itself then refuses anything from another site.
const POLICY: &str = "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval'; \
                      style-src 'unsafe-inline'; img-src data:; connect-src 'self'";

/// 32 hexadecimal digits.
pub fn long_hash(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes)[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}

pub fn hash(bytes: impl AsRef<[u8]>) -> String {
    long_hash(bytes)[..16].into()
}

/// It runs from the disk, or through our server.
pub fn page(study: &Study) -> Result<String> {
    let policy = format!("<meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">");
    html(study, &policy, include_str!("page/site.js"))
}

pub fn jatos_page(study: &Study) -> Result<String> {
    html(study, "<script src=\"jatos.js\"></script>", include_str!("page/jatos.js"))
}

/// Its byte-order mark keeps the text whole in a page that names no encoding.
pub fn plugin(study: &Study) -> Result<String> {
    Ok(format!("\u{feff}{}", script(study, include_str!("page/jspsych.js"))?))
}

fn html(study: &Study, head: &str, entry: &str) -> Result<String> {
    let (language, script) = (&study.language, script(study, entry)?);
    Ok(format!(
        "<!DOCTYPE html>\n<html lang=\"{language}\">\n<head>\n<meta charset=\"utf-8\">\n{SIGNATURE}\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <link rel=\"icon\" href=\"data:,\">\n{head}\n</head>\n\
         <body style=\"margin: 0\">\n<script>\n{script}</script>\n</body>\n</html>\n"
    ))
}

/// A page that is opened from the disk cannot import modules, so they are joined into one scope.
fn script(study: &Study, entry: &str) -> Result<String> {
    let lines = MODULES.iter().chain([&entry]).flat_map(|module| module.lines());
    let lines =
        lines.filter(|line| !line.starts_with("import ")).map(|line| line.trim_start_matches("export "));
    let code = Vec::from_iter(lines).join("\n");
    // So escaped, no text can close the script.
    let study = serde_json::to_string(study)?.replace('<', "\\u003c");
    let (style, engine) = (serde_json::to_string(STYLE)?, BASE64_STANDARD.encode(ENGINE));
    Ok(format!(
        "(() => {{\n\"use strict\";\nconst STUDY = {study};\nconst STYLE = {style};\nconst ENGINE = \"{engine}\";\n\
         {code}\n}})();\n"
    ))
}
