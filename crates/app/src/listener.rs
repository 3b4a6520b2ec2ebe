//! A port on the loopback interface, and the secrets that guard it.

use std::{
    io,
    net::{Ipv4Addr, TcpListener},
    sync::Arc,
};

use axum::{Router, middleware};

use crate::{
    Error,
    guard::{self, Keys},
};

/// A tab that outlives its server can reach the next one only on the same port.
const USUAL_PORT: u16 = 8731;

/// A port that is taken, and does not answer yet.
#[derive(Debug)]
pub struct Listener {
    socket: TcpListener,
    origin: String,
    keys: Arc<Keys>,
    ticket: String,
}

impl Listener {
    /// Takes a port: 0 for any, and `None` for the usual one if that is free.
    pub fn bind(port: Option<u16>) -> Result<Self, Error> {
        let bind = |port: u16| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let socket = port
            .map_or_else(|| bind(USUAL_PORT).or_else(|_| bind(0)), bind)
            .map_err(|cause| Error::Start(format!("{cause}; give another --port, or 0 for any")))?;
        let origin = format!("http://{}", socket.local_addr().map_err(failed_start)?);
        let ticket = guard::secret()?;
        let keys = Keys { token: guard::secret()?, ticket: Some(ticket.clone()).into() };
        Ok(Self { socket, origin, keys: keys.into(), ticket })
    }

    /// The address of the app, with the token that every request needs.
    pub fn url(&self) -> String {
        format!("{}/?token={}", self.origin, self.keys.token)
    }

    /// An address that works only once, and so is safe to pass to a browser as an argument.
    pub fn single_use_url(&self) -> String {
        format!("{}/?ticket={}", self.origin, self.ticket)
    }

    pub(crate) fn token(&self) -> &str {
        &self.keys.token
    }

    /// Answers the requests that the guard lets by, until the process ends.
    pub(crate) fn serve(self, router: Router) -> Result<(), Error> {
        self.serve_with_guests(router, Router::new())
    }

    /// Also answers on routes that take no token, since they check a key of their own.
    pub(crate) fn serve_with_guests(self, router: Router, guests: Router) -> Result<(), Error> {
        let guarded = router.layer(middleware::from_fn_with_state(self.keys, guard::check));
        let router = guests.merge(guarded).layer(middleware::from_fn(guard::shield));
        let serve = || {
            self.socket.set_nonblocking(true)?;
            tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
                axum::serve(tokio::net::TcpListener::from_std(self.socket)?, router).await
            })
        };
        serve().map_err(failed_start)
    }
}

fn failed_start(cause: io::Error) -> Error {
    Error::Start(cause.to_string())
}
