//! Serves the page, and takes its records. It has two addresses, and no part of a request ever names a file.

mod journal;
mod rate;
mod requests;

use crate::folder::{DATA, PAGE, SETTINGS, has_page};
use anyhow::{Context, Result, ensure};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use journal::Journal;
use requests::Desk;
use run::Session;
use std::convert::Infallible;
use std::io;
use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;
use tokio::net::{TcpListener, TcpSocket};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

/// Further ones wait. Each carries one request, so 200 people need far fewer.
const MOST_CONNECTIONS: usize = 512;
const MOST_HEADER_BYTES: usize = 32 << 10;
const HEADER_TIME: Duration = Duration::from_secs(10);
/// Enough to fetch the page over a slow line.
const CONNECTION_TIME: Duration = Duration::from_secs(120);

/// Returns only if it cannot start. `announce` gets the page's address.
pub fn serve(
    folder: &Path,
    address: SocketAddr,
    session: Session,
    announce: impl FnOnce(&str) -> io::Result<()>,
) -> Result<()> {
    let shown = folder.display();
    ensure!(has_page(folder), "{shown} holds no task; make one with `planfit task --out {shown}`");
    let changed = |file: &str| folder.join(file).metadata().and_then(|file| file.modified()).ok();
    if changed(SETTINGS) > changed(PAGE) {
        session.warn(format_args!(
            "{SETTINGS} is newer than the page; for your changes to count, run `planfit task --out {shown}`"
        ));
    }
    let journal = Journal::open(folder.join(DATA), session.clone())?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let listener = listen(address)
            .with_context(|| format!("cannot listen on {address}; try another --port or --host"))?;
        announce(&url(listener.local_addr()?))?;
        session.note(format_args!("Saving to {}", folder.join(DATA).display()));
        if !address.ip().is_loopback() {
            session.note(
                "Other machines can connect, under this machine's name or address. Nothing is encrypted.",
            );
        }
        accept(listener, Arc::new(Desk::new(folder.join(PAGE), journal, session))).await
    })
}

fn url(mut address: SocketAddr) -> String {
    if address.ip().is_unspecified() {
        address.set_ip([127, 0, 0, 1].into());
    }
    format!("http://{address}/")
}

fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // A server that was stopped must get its port back at once. On Windows the option would share the port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(1024)
}

async fn accept(listener: TcpListener, desk: Arc<Desk>) -> Result<()> {
    let places = Arc::new(Semaphore::new(MOST_CONNECTIONS));
    loop {
        let place = places.clone().acquire_owned().await?;
        let Ok((stream, peer)) = listener.accept().await else {
            // Such as too many open files, which passes.
            sleep(Duration::from_millis(50)).await;
            continue;
        };
        let desk = desk.clone();
        tokio::spawn(async move {
            let service =
                service_fn(|request| async { Ok::<_, Infallible>(desk.answer(request, peer.ip()).await) });
            let connection = http1::Builder::new()
                .timer(TokioTimer::new())
                .header_read_timeout(HEADER_TIME)
                .max_buf_size(MOST_HEADER_BYTES)
                .keep_alive(false)
                .serve_connection(TokioIo::new(stream), service);
            // Whatever broke, the page has no confirmation and sends again.
            let _ = timeout(CONNECTION_TIME, connection).await;
            drop(place);
        });
    }
}
