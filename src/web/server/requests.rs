//! The answer to each request.

use super::journal::Journal;
use super::rate::Allowances;
use data::quoted;
use data::task::Record;
use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{CACHE_CONTROL, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS};
use hyper::{Method, Request, Response, StatusCode};
use run::Session;
use std::net::IpAddr;
use std::path::PathBuf;
use std::time::{Duration, Instant};
use tokio::time::timeout;

/// A page sends at most 50 records at once, of about 400 bytes each.
const MOST_BODY_BYTES: usize = 256 << 10;
const BODY_TIME: Duration = Duration::from_secs(30);
/// A page of another site cannot send this type without asking first, and is then refused.
const RECORDS_TYPE: &str = "application/x-ndjson";

type Refusal = (StatusCode, String);

pub struct Desk {
    page: PathBuf,
    journal: Journal,
    allowances: Allowances,
    session: Session,
}

impl Desk {
    pub fn new(page: PathBuf, journal: Journal, session: Session) -> Self {
        Self { page, journal, allowances: Allowances::default(), session }
    }

    pub async fn answer(&self, request: Request<Incoming>, peer: IpAddr) -> Response<Full<Bytes>> {
        let (status, kind, body) = match self.handle(request, peer).await {
            Ok((kind, body)) => (StatusCode::OK, kind, body),
            Err((status, cause)) => (status, "plain", cause.into_bytes()),
        };
        let response = Response::builder()
            .status(status)
            .header(CONTENT_TYPE, format!("text/{kind}; charset=utf-8"))
            .header(X_CONTENT_TYPE_OPTIONS, "nosniff")
            .header(CACHE_CONTROL, "no-cache");
        response.body(body.into()).expect("the headers are valid")
    }

    /// The kind of text, and the text.
    async fn handle(
        &self,
        request: Request<Incoming>,
        peer: IpAddr,
    ) -> Result<(&'static str, Vec<u8>), Refusal> {
        // A body that does not state its length is charged as the largest.
        let size = request.body().size_hint().upper().unwrap_or(MOST_BODY_BYTES as u64);
        if size > MOST_BODY_BYTES as u64 {
            return Err(too_large());
        }
        if !self.allowances.spend(peer, size, Instant::now()) {
            return Err((StatusCode::TOO_MANY_REQUESTS, "too many requests from this address".into()));
        }
        match (request.method(), request.uri().path()) {
            (&Method::GET | &Method::HEAD, "/" | "/index.html") => {
                let unread = |_| (StatusCode::SERVICE_UNAVAILABLE, "the page cannot be read".into());
                Ok(("html", std::fs::read(&self.page).map_err(unread)?))
            }
            (&Method::POST, "/records") => Ok(("plain", self.save(request).await?.into_bytes())),
            _ => Err((StatusCode::NOT_FOUND, "there is nothing here".into())),
        }
    }

    /// Gives the confirmation. The page checks its words, since any proxy may answer 200.
    async fn save(&self, request: Request<Incoming>) -> Result<String, Refusal> {
        if request.headers().get(CONTENT_TYPE).is_none_or(|kind| kind != RECORDS_TYPE) {
            return Err((
                StatusCode::UNSUPPORTED_MEDIA_TYPE,
                format!("records have the type {RECORDS_TYPE}"),
            ));
        }
        let body =
            match timeout(BODY_TIME, Limited::new(request.into_body(), MOST_BODY_BYTES).collect()).await {
                Ok(Ok(body)) => body.to_bytes(),
                Ok(Err(error)) if error.is::<LengthLimitError>() => return Err(too_large()),
                _ => return Err((StatusCode::REQUEST_TIMEOUT, "the records did not arrive whole".into())),
            };
        let records = records(&body).map_err(|cause| (StatusCode::BAD_REQUEST, cause))?;
        if !self.journal.append(body).await {
            return Err((StatusCode::INSUFFICIENT_STORAGE, "the records could not be saved".into()));
        }
        for record in &records {
            match &*record.event {
                "start" => self.session.note(format_args!("{} has begun", quoted(&record.participant))),
                "end" => self.session.note(format_args!("{} has finished", quoted(&record.participant))),
                _ => {}
            }
        }
        Ok(format!("saved {}", records.len()))
    }
}

fn too_large() -> Refusal {
    (StatusCode::PAYLOAD_TOO_LARGE, format!("a request holds at most {MOST_BODY_BYTES} bytes"))
}

/// What passes here, the readers can split into lines again.
fn records(body: &[u8]) -> Result<Vec<Record>, String> {
    let text = str::from_utf8(body).ok().filter(|text| !text.contains('\r'));
    let lines = text.and_then(|text| text.strip_suffix('\n')).ok_or("send whole lines of UTF-8")?;
    let record = |line| Record::of(&serde_json::from_str(line).map_err(|_| "a line is not JSON")?);
    lines.split('\n').map(record).collect()
}
