//! The module's interface. The page writes a request of JSON into one buffer, and reads the response from it.

use crate::{Action, Plan, Run, State, Who};
use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};
use std::cell::RefCell;

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    Start { plan: Plan, who: Who },
    Act { plan: Plan, state: State, action: Action },
}

fn answer(request: &[u8]) -> Result<Value> {
    let response = |run: Run| json!({ "screen": run.screen(), "state": run.state, "records": run.records });
    match serde_json::from_slice(request)? {
        Request::Start { plan, who } => Ok(response(Run::start(&plan, who)?)),
        Request::Act { plan, state, action } => {
            let mut run = Run { plan: &plan, state, records: Vec::new() };
            run.act(action)?;
            Ok(response(run))
        }
    }
}

/// Gives the buffer this length, and returns its address.
// No other symbol of the module has the name of an export.
#[unsafe(no_mangle)]
pub extern "C" fn planfit_buffer(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(length, 0);
        buffer.as_mut_ptr()
    })
}

/// Replaces the request by its response, and returns the length of that.
#[unsafe(no_mangle)]
pub extern "C" fn planfit_respond() -> usize {
    BUFFER.with_borrow_mut(|buffer| {
        let response = answer(buffer).unwrap_or_else(|error| json!({ "error": error.to_string() }));
        *buffer = response.to_string().into_bytes();
        buffer.len()
    })
}
