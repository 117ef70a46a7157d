//! The network. Only `--check-urls`, a configured Qdrant server and the download of the model
//! use it. All go through the proxy that the environment names.

use std::io::Read;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use ureq::http::request;
use ureq::tls::{Certificate, RootCerts, TlsConfig};

use super::progress::Progress;

const PARALLEL_PROBES: usize = 16;
/// How much of a download is read between two steps of its progress bar.
const STEP_BYTES: u64 = 256 << 10;

#[derive(Clone)]
pub struct Client(ureq::Agent);

pub struct Answer {
    pub status: u16,
    pub body: String,
}

impl Client {
    /// Trusts Mozilla's certificates, which are built in.
    pub fn new(limit: Duration) -> Self {
        Self::trusting(RootCerts::WebPki, limit)
    }

    /// Trusts what the system does, or what `SSL_CERT_FILE` and `SSL_CERT_DIR` name: a company's
    /// proxy or mirror is often known only there. A system with none gets those built in.
    pub fn with_system_certificates(limit: Duration) -> Self {
        let found = rustls_native_certs::load_native_certs();
        for error in &found.errors {
            log::debug!("certificates: {error}");
        }
        if found.certs.is_empty() {
            return Self::new(limit);
        }
        let certificates = found.certs.iter();
        let roots = certificates.map(|der| Certificate::from_der(der).to_owned());
        Self::trusting(roots.into(), limit)
    }

    fn trusting(roots: RootCerts, limit: Duration) -> Self {
        #[allow(
            deprecated,
            reason = "ring needs only a C compiler to build, which its successor does not"
        )]
        let crypto = Arc::new(rustls::crypto::ring::default_provider());
        let config = ureq::Agent::config_builder()
            .timeout_global(Some(limit))
            .http_status_as_error(false)
            .user_agent(concat!("sot/", env!("CARGO_PKG_VERSION")))
            .tls_config(
                TlsConfig::builder()
                    .root_certs(roots)
                    .unversioned_rustls_crypto_provider(crypto)
                    .build(),
            );
        Self(config.build().new_agent())
    }

    /// The status of a URL. Many servers mishandle HEAD, so a refusal is asked again with GET.
    fn probe(&self, url: &str) -> Result<u16, String> {
        let answer = match self.0.head(url).call() {
            Ok(head) if head.status().as_u16() < 400 || head.status().as_u16() == 429 => Ok(head),
            Err(timeout @ ureq::Error::Timeout(_)) => Err(timeout),
            _ => self.0.get(url).call(),
        };
        answer
            .map(|response| response.status().as_u16())
            .map_err(|error| error.to_string())
    }

    /// A redirect is not followed, so that a key in a header reaches no other server.
    pub fn send(
        &self,
        request: request::Builder,
        body: String,
        limit: Duration,
    ) -> Result<Answer, ureq::Error> {
        let request = self
            .0
            .configure_request(request.body(body)?)
            .timeout_global(Some(limit))
            .max_redirects(0)
            .build();
        let mut response = self.0.run(request)?;
        Ok(Answer {
            status: response.status().as_u16(),
            body: response.body_mut().read_to_string()?,
        })
    }

    /// A file of at most `size` bytes. The server gets `patience` to connect, and to answer.
    pub fn download(
        &self,
        url: &str,
        size: u64,
        patience: Duration,
        progress: &Progress,
    ) -> Result<Vec<u8>, ureq::Error> {
        let request = self
            .0
            .get(url)
            .config()
            .http_status_as_error(true)
            .timeout_connect(Some(patience))
            .timeout_recv_response(Some(patience))
            .build();
        let mut body = request.call()?.into_body().into_reader();
        let mut bytes = Vec::new();
        while bytes.len() as u64 <= size {
            match body.by_ref().take(STEP_BYTES).read_to_end(&mut bytes)? {
                0 => return Ok(bytes),
                step => progress.advance(step),
            }
        }
        Err(ureq::Error::BodyExceedsLimit(size))
    }

    /// The status of each URL, in order.
    pub fn probe_all(&self, urls: &[&str]) -> Vec<Result<u16, String>> {
        let next = AtomicUsize::new(0);
        let answers = vec![OnceLock::new(); urls.len()];
        // Threads of their own, since they only wait and there may be more of them than cores.
        std::thread::scope(|scope| {
            for _ in 0..PARALLEL_PROBES.min(urls.len()) {
                scope.spawn(|| {
                    loop {
                        let index = next.fetch_add(1, Ordering::Relaxed);
                        let Some(url) = urls.get(index) else { break };
                        answers[index].get_or_init(|| self.probe(url));
                    }
                });
            }
        });
        answers
            .into_iter()
            .map(|answer| answer.into_inner().unwrap_or(Err("not asked".into())))
            .collect()
    }
}

/// A URL as a message may show it.
pub fn without_credentials(url: &str) -> &str {
    url.rsplit_once('@')
        .map_or(url, |(_credentials, rest)| rest)
}
