//! The HTML page. All text is escaped here, so sections deal in plain text only.

use super::charts;
use super::figure::Figure;
use super::numbers::{brief, p_value};
use super::style::legend;
use super::text::Escaped;
use anyhow::{Context, Result};
use data::{Cell, Tabular, write_atomically};
use std::path::{Path, PathBuf};

pub const FILE: &str = "report.html";
/// The folder of the figures' own files, beside the page.
const FIGURES: &str = "figures";
const STYLE: &str = include_str!("page.css");
/// No script runs and nothing is fetched, whatever the page holds.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

#[derive(Default)]
pub struct Page {
    pub title: String,
    pub subtitle: String,
    /// The sentences of the methods paragraph.
    pub methods: Vec<String>,
    /// Each is a title, a text, and whom it concerns.
    warnings: Vec<[String; 3]>,
    /// Those of [`Self::warn_first`], as plain text.
    pub own_warnings: Vec<String>,
    /// The heading and the HTML of the section that stands before the warnings.
    opening: Option<[String; 2]>,
    body: String,
    headings: Vec<String>,
    files: Vec<(String, String)>,
}

/// Safe as a file's name and in a link.
fn slug(text: &str) -> String {
    let marks = text.chars().take(60);
    marks.map(|mark| if mark.is_ascii_alphanumeric() { mark.to_ascii_lowercase() } else { '-' }).collect()
}

fn heading(text: &str) -> String {
    format!("<h2 id=\"{}\">{}</h2>\n", slug(text), Escaped(text))
}

fn warning([title, text, concerned]: &[String; 3]) -> String {
    let which = format!("<details><summary>Which</summary>{}</details>", Escaped(concerned));
    let which = if concerned.is_empty() { "" } else { &which };
    format!("<div class=\"warning\"><strong>{}</strong> {}{which}</div>\n", Escaped(title), Escaped(text))
}

impl Page {
    /// Goes to the top, whenever it is given. `concerned` may be blank.
    pub fn warn(&mut self, title: &str, text: &str, concerned: &str) {
        self.warnings.push([title, text, concerned].map(String::from));
    }

    /// A warning that the run itself has not given.
    pub fn warn_first(&mut self, title: &str, text: &str) {
        self.warn(title, text, "");
        self.own_warnings.push(format!("{title} {text}"));
    }

    pub fn section(&mut self, title: &str) {
        self.body += &heading(title);
        self.headings.push(title.into());
    }

    /// The answer, which must be the first thing that is added.
    pub fn open_with(&mut self, title: &str, fill: impl FnOnce(&mut Self)) {
        fill(self);
        self.opening = Some([title.into(), heading(title) + &std::mem::take(&mut self.body)]);
    }

    pub fn text(&mut self, text: &str) {
        self.body += &format!("<p>{}</p>\n", Escaped(text));
    }

    pub fn note(&mut self, text: &str) {
        self.body += &format!("<p class=\"note\">{}</p>\n", Escaped(text));
    }

    pub fn command(&mut self, purpose: &str, command: &str) {
        self.body +=
            &format!("<p class=\"note\">{} <code>{}</code></p>\n", Escaped(purpose), Escaped(command));
    }

    /// What `fill` adds is hidden until the reader asks for it.
    pub fn folded<T>(&mut self, summary: &str, fill: impl FnOnce(&mut Self) -> T) -> T {
        self.body += &format!("<details><summary>{}</summary>\n", Escaped(summary));
        let outcome = fill(self);
        self.body += "</details>\n";
        outcome
    }

    /// The first `labels` columns hold text, and the others numbers. An all-blank column is left out.
    pub fn table(&mut self, header: &[impl AsRef<str>], labels: usize, rows: &[Vec<String>]) {
        let filled: Vec<usize> =
            (0..header.len()).filter(|&at| rows.iter().any(|row| !row[at].is_empty())).collect();
        let cell = |tag: &str, at: usize, text: &str| {
            format!("<{tag}{}>{}</{tag}>", if at < labels { " class=\"text\"" } else { "" }, Escaped(text))
        };
        self.body += "<div class=\"scrolls\"><table>\n<tr>";
        self.body.extend(filled.iter().map(|&at| cell("th", at, header[at].as_ref())));
        for row in rows {
            self.body += "</tr>\n<tr>";
            self.body.extend(filled.iter().map(|&at| cell("td", at, &row[at])));
        }
        self.body += "</tr>\n</table></div>\n";
    }

    /// A table under its own column names, with numbers rounded. The first `labels` columns are text.
    pub fn frame(&mut self, table: &dyn Tabular, labels: usize) {
        let header = table.header();
        let shown = |(at, cell): (usize, Cell)| match cell {
            Cell::Number(p) if header[at] == "p" => p_value(p),
            Cell::Number(number) if at >= labels && cell.to_string().parse::<u64>().is_err() => brief(number),
            other => other.to_string(),
        };
        let rows: Vec<_> = table.rows().map(|row| row.into_iter().enumerate().map(shown).collect()).collect();
        self.table(&header, labels, &rows);
    }

    /// Adds a sentence to the methods paragraph.
    pub fn say(&mut self, sentence: impl Into<String>) {
        self.methods.push(sentence.into());
    }

    /// A figure without panels is left out.
    pub fn figure(&mut self, figure: Figure) {
        if figure.panels.is_empty() {
            return;
        }
        let (stem, number) = (slug(&figure.name), self.files.len() + 1);
        let mut file = format!("{stem}.svg");
        if self.files.iter().any(|(taken, _)| *taken == file) {
            file = format!("{stem}_{number}.svg");
        }
        self.body +=
            &format!("<figure><div class=\"panels{}\">\n", if figure.in_pairs { " pairs" } else { "" });
        for (index, panel) in figure.panels.iter().enumerate() {
            let svg = panel.finish(&format!("Figure {number}, panel {}", index + 1));
            // Shrunk to a phone's width, it could not be read.
            let is_too_wide = panel.width > charts::WIDE + 60.0;
            self.body += &if is_too_wide { format!("<div class=\"scrolls\">{svg}</div>") } else { svg };
        }
        self.body += "</div>";
        if !figure.legend.is_empty() {
            self.body += &legend(&figure.legend, charts::WIDE).finish("Legend");
        }
        self.body += &format!(
            "<figcaption><strong>Figure {number}.</strong> {} <code>{FIGURES}/{file}</code></figcaption></figure>\n",
            Escaped(&figure.caption)
        );
        self.files.push((file, figure.whole().finish(&figure.caption)));
    }

    /// Writes the page and its figures into a folder, and gives the page's path.
    pub fn write(&self, out: &Path) -> Result<PathBuf> {
        let (path, figures) = (out.join(FILE), out.join(FIGURES));
        let needed = if self.files.is_empty() { out } else { &figures };
        std::fs::create_dir_all(needed)
            .with_context(|| format!("cannot make the folder {}; --out takes another", needed.display()))?;
        for (name, svg) in &self.files {
            write_atomically(&figures.join(name), svg)?;
        }
        write_atomically(&path, self.html())?;
        Ok(path)
    }

    pub fn html(&self) -> String {
        let warnings = (!self.warnings.is_empty()).then_some("Warnings");
        let first = self.opening.iter().map(|[title, _]| title.as_str());
        let headings = first.chain(warnings).chain(self.headings.iter().map(String::as_str));
        let links: String =
            headings.map(|text| format!("<a href=\"#{}\">{}</a>", slug(text), Escaped(text))).collect();
        format!(
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
             <link rel=\"icon\" href=\"data:,\">\n<title>{title} - planfit</title>\n<style>\n{STYLE}</style>\n\
             </head>\n<body>\n<h1>{title}</h1>\n<div>{}</div>\n<nav>{links}</nav>\n{}{}{}{}</body>\n</html>\n",
            Escaped(&self.subtitle),
            self.opening.as_ref().map_or("", |[_, html]| html),
            warnings.map(heading).unwrap_or_default(),
            self.warnings.iter().map(warning).collect::<String>(),
            self.body,
            title = Escaped(&self.title),
        )
    }
}
