//! Why a request got no answer, and what to do about it.

use std::fmt::{self, Display};

use rustls::CertificateError;

use super::proxies::Proxy;

const TRUST: &str = "add the certificate of its authority to the system's, or name a PEM file \
    that has it in SSL_CERT_FILE";

#[derive(Clone, Debug)]
pub struct Failure {
    pub cause: String,
    /// The next step, where the cause settles it. Otherwise the caller knows better.
    pub step: Option<String>,
    pub timed_out: bool,
}

impl Failure {
    pub fn new(cause: impl Into<String>) -> Self {
        Self {
            cause: cause.into(),
            step: None,
            timed_out: false,
        }
    }

    pub(super) fn step(self, step: impl Into<String>) -> Self {
        let step = Some(step.into());
        Self { step, ..self }
    }

    pub fn step_or<'f>(&'f self, otherwise: &'f str) -> &'f str {
        self.step.as_deref().unwrap_or(otherwise)
    }

    pub(super) fn proxy_wants_password(proxy: impl Display) -> Self {
        Self::new(format!("{proxy} wants a valid name and password"))
            .step("give them in the proxy's URL, as http://NAME:PASSWORD@HOST:PORT")
    }

    /// For a connection that was to be made through `proxy`.
    pub(super) fn through(proxy: &Proxy, error: ureq::Error) -> Self {
        if let ureq::Error::ConnectProxyFailed(reason) = &error {
            // ureq gives the status only in words: "proxy server responded 403/403".
            let cause = match reason.rsplit_once('/') {
                Some((_, "401" | "407")) => return Self::proxy_wants_password(proxy),
                Some((_, status)) => format!("{proxy} refused the connection (HTTP {status})"),
                None => format!("{proxy} did not answer"),
            };
            return Self::new(cause)
                .step("have the proxy allow this host and port, or name the host in no_proxy");
        }
        let mut failure = Self::from(error);
        failure.cause = format!("{}, by way of {proxy}", failure.cause);
        let check = || format!("check {}, or name the host in no_proxy", proxy.variable);
        failure.step.get_or_insert_with(check);
        failure
    }

    fn of_tls(error: &rustls::Error) -> Self {
        match error {
            rustls::Error::InvalidCertificate(CertificateError::UnknownIssuer) => {
                Self::new("its certificate is from an unknown authority").step(TRUST)
            }
            rustls::Error::InvalidCertificate(why) => {
                Self::new(format!("its certificate is not valid: {why}"))
                    .step("check the host's name and this machine's clock, or have it replaced")
            }
            other => Self::new(format!("no secure connection could be made: {other}"))
                .step("check that this port speaks https"),
        }
    }
}

impl From<ureq::Error> for Failure {
    fn from(error: ureq::Error) -> Self {
        match error {
            ureq::Error::Timeout(_) => Self {
                timed_out: true,
                ..Self::new("it timed out")
            },
            ureq::Error::Rustls(error) => Self::of_tls(&error),
            ureq::Error::Io(error) => match error.get_ref().and_then(|it| it.downcast_ref()) {
                Some(tls_error) => Self::of_tls(tls_error),
                None => Self::new(error.to_string()),
            },
            ureq::Error::Other(error) => match error.downcast::<Self>() {
                Ok(failure) => *failure,
                Err(error) => Self::new(error.to_string()),
            },
            // Its own message may repeat the URL, with a password in it.
            ureq::Error::BadUri(_) => Self::new("it is not a valid http or https URL"),
            other => Self::new(other.to_string()),
        }
    }
}

/// A failure of the connector travels through ureq, and is taken out again above.
impl From<Failure> for ureq::Error {
    fn from(failure: Failure) -> Self {
        Self::Other(Box::new(failure))
    }
}

impl Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.cause)
    }
}

impl std::error::Error for Failure {}
