//! The archive that JATOS imports.

use crate::Study;
use crate::site::{jatos_page, long_hash};
use anyhow::Result;
use serde_json::json;
use std::io::{Cursor, Write};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

/// JATOS takes archives with one `identity` for versions of one study, even if they come from different labs.
pub fn archive(study: &Study, identity: &str) -> Result<Vec<u8>> {
    let uuid = |part: &str| {
        let hex = long_hash(format!("{identity}\n{part}"));
        format!("{}-{}-8{}-8{}-{}", &hex[..8], &hex[8..12], &hex[13..16], &hex[17..20], &hex[20..])
    };
    // JATOS refuses a title with markup.
    let title = study.plan.name.replace(['<', '>', '&'], "_");
    let folder = format!("planfit-{}", &uuid("study")[..8]);
    let properties = json!({ "version": "3", "data": {
        "uuid": uuid("study"), "title": title, "dirName": folder, "groupStudy": false, "linearStudy": false,
        "componentList": [{
            "uuid": uuid("component"), "title": title, "htmlFilePath": "index.html", "reloadable": true,
            "active": true,
        }],
        "batchList": [{
            "uuid": uuid("batch"), "title": "Default", "active": true,
            "allowedWorkerTypes": ["Jatos", "GeneralSingle", "PersonalSingle", "PersonalMultiple"],
        }],
    }});
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
    for (name, text) in
        [("study.jas".into(), properties.to_string()), (folder + "/index.html", jatos_page(study)?)]
    {
        archive.start_file(name, options)?;
        archive.write_all(text.as_bytes())?;
    }
    Ok(archive.finish()?.into_inner())
}
