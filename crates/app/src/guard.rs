//! Keeps out other users of the machine, and other sites open in the browser.

use std::sync::{Arc, Mutex};

use axum::{
    extract::{Query, Request, State},
    http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header, uri::Authority},
    middleware::Next,
    response::{IntoResponse, Redirect, Response},
};
use constant_time_eq::constant_time_eq;
use serde::Deserialize;

use crate::{Error, lock};

const HEADERS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'",
    ),
    (header::REFERRER_POLICY, "same-origin"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::CACHE_CONTROL, "no-store"),
];

/// The secrets of one run of the server.
#[derive(Debug)]
pub struct Keys {
    pub token: String,
    /// Leads to the token once. It opens the browser, whose arguments any user can read.
    pub ticket: Mutex<Option<String>>,
}

#[derive(Debug, Default, Deserialize)]
struct Offered {
    token: Option<String>,
    ticket: Option<String>,
}

pub fn secret() -> Result<String, Error> {
    let half = || getrandom::u64().map_err(|cause| Error::Start(cause.to_string()));
    Ok(format!("{:016x}{:016x}", half()?, half()?))
}

/// Lets by the requests that have the token.
pub async fn check(State(keys): State<Arc<Keys>>, request: Request, next: Next) -> Response {
    let offered = Query::<Offered>::try_from_uri(request.uri()).unwrap_or_default().0;
    let redeem = || lock(&keys.ticket).take_if(|ticket| is_same(&offered.ticket, ticket)).is_some();
    if is_same(&offered.token, &keys.token) {
        next.run(request).await
    } else if redeem() {
        Redirect::to(&format!("/?token={}", keys.token)).into_response()
    } else {
        let advice = "Open the address that frisson printed last, with its token.";
        (StatusCode::UNAUTHORIZED, advice).into_response()
    }
}

/// Turns away other sites, whatever they offer.
pub async fn shield(request: Request, next: Next) -> Response {
    let mut response = if is_from_here(request.headers()) {
        next.run(request).await
    } else {
        (StatusCode::FORBIDDEN, "This server answers only its own pages.").into_response()
    };
    response
        .headers_mut()
        .extend(HEADERS.map(|(name, text)| (name, HeaderValue::from_static(text))));
    response
}

fn is_same(offered: &Option<String>, secret: &str) -> bool {
    offered.as_ref().is_some_and(|offered| constant_time_eq(offered.as_bytes(), secret.as_bytes()))
}

/// Any port will do, since an SSH tunnel may have its own: it is names that can be rebound.
fn is_from_here(headers: &HeaderMap) -> bool {
    let host = headers.get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    host.is_some_and(|host| {
        matches!(host.host(), "127.0.0.1" | "localhost")
            && headers.get(header::ORIGIN).is_none_or(|origin| *origin == format!("http://{host}"))
    })
}
