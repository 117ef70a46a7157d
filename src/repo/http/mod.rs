//! The network. Only `--check-urls`, a configured Qdrant server and the download of the model
//! use it, and all through the one [`Client`].
//!
//! `proxies` reads from the environment which proxy a URL goes through, and `certificates` whom to
//! trust. `connector` opens each connection accordingly, with `forwarding` for plain HTTP through a
//! proxy. `failure` words what went wrong.

mod certificates;
mod connector;
mod failure;
mod forwarding;
mod proxies;

use std::io::Read;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use chrono::DateTime;
use ureq::Body;
use ureq::http::{Response, StatusCode, header, request};

use self::connector::{ProxyConnector, ProxyResolver};
pub use self::failure::Failure;
use self::proxies::Proxies;
use super::progress::Progress;
use super::{clock, env};

const USER_AGENT: &str = concat!("sot/", env!("CARGO_PKG_VERSION"));
const PARALLEL_PROBES: usize = 16;
/// How much of a download is read between two steps of its progress bar.
const STEP_BYTES: u64 = 256 << 10;

#[derive(Clone)]
pub struct Client {
    agent: ureq::Agent,
    proxies: Arc<Proxies>,
}

pub struct Answer {
    pub status: u16,
    pub body: String,
    /// How long the server asks to be left alone.
    pub retry_after: Option<Duration>,
}

impl Client {
    /// `limit` bounds each request, with its redirects.
    pub fn new(limit: Duration) -> Self {
        let proxies = Arc::new(Proxies::read(env::variable));
        let config = ureq::Agent::config_builder()
            // The connector picks the proxy, and again after each redirect.
            .proxy(None)
            .timeout_global(Some(limit))
            .http_status_as_error(false)
            .user_agent(USER_AGENT)
            .build();
        let connector = ProxyConnector::new(Arc::clone(&proxies));
        let resolver = ProxyResolver(Arc::clone(&proxies));
        Self {
            agent: ureq::Agent::with_parts(config, connector, resolver),
            proxies,
        }
    }

    /// What to do if a proxy answered in place of the server. `None` if `url` goes through none.
    pub fn how_to_bypass_proxy(&self, url: &str) -> Option<String> {
        let proxy = self.proxies.for_url(&url.parse().ok()?).ok()??;
        Some(format!("name the host in no_proxy, to bypass {proxy}"))
    }

    /// The status of a URL. Many servers mishandle HEAD, so a refusal is asked again with GET.
    fn probe(&self, url: &str) -> Result<u16, Failure> {
        let answer = match from_server(self.agent.head(url).call()) {
            Ok(head) if head.status().as_u16() < 400 || head.status().as_u16() == 429 => Ok(head),
            Err(failure) if failure.timed_out => Err(failure),
            _ => from_server(self.agent.get(url).call()),
        };
        Ok(answer?.status().as_u16())
    }

    /// The status of each URL, in order.
    pub fn probe_all(&self, urls: &[&str]) -> Vec<Result<u16, Failure>> {
        let progress = Progress::new("checking URLs", urls.len());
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
                        progress.advance(1);
                    }
                });
            }
        });
        let answers = answers.into_iter().map(OnceLock::into_inner);
        answers
            .map(|answer| answer.unwrap_or_else(|| Err(Failure::new("it was not asked"))))
            .collect()
    }

    /// A redirect is not followed, so that a key in a header reaches no other server.
    pub fn send(
        &self,
        request: request::Builder,
        body: &str,
        limit: Duration,
    ) -> Result<Answer, Failure> {
        let request = self
            .agent
            .configure_request(request.body(body).map_err(ureq::Error::Http)?)
            .timeout_global(Some(limit))
            .max_redirects(0)
            .build();
        let mut response = from_server(self.agent.run(request))?;
        Ok(Answer {
            status: response.status().as_u16(),
            retry_after: retry_after(&response),
            body: response.body_mut().read_to_string()?,
        })
    }

    /// A file of at most `size` bytes, or `None` if the server has no such file. It is given up
    /// once the server has been quiet for `patience`.
    pub fn download(
        &self,
        url: &str,
        size: u64,
        patience: Duration,
        progress: &Progress,
    ) -> Result<Option<Vec<u8>>, Failure> {
        let request = self
            .agent
            .get(url)
            .config()
            .timeout_resolve(Some(patience))
            .timeout_connect(Some(patience))
            .timeout_per_read(Some(patience))
            .build();
        let response = from_server(request.call())?;
        match response.status().as_u16() {
            404 => return Ok(None),
            status @ 400.. => return Err(Failure::new(format!("HTTP {status}"))),
            _ => {}
        }
        let mut body = response.into_body().into_reader();
        let mut bytes = Vec::new();
        while bytes.len() as u64 <= size {
            let read = body.by_ref().take(STEP_BYTES).read_to_end(&mut bytes);
            match read.map_err(ureq::Error::from)? {
                0 => return Ok(Some(bytes)),
                step => progress.advance(step),
            }
        }
        Err(Failure::new(format!("it is larger than {size} bytes")))
    }
}

/// A proxy that asks for a password has said nothing about the server.
fn from_server(answer: Result<Response<Body>, ureq::Error>) -> Result<Response<Body>, Failure> {
    let response = answer?;
    if response.status() == StatusCode::PROXY_AUTHENTICATION_REQUIRED {
        return Err(Failure::proxy_wants_password("the proxy"));
    }
    Ok(response)
}

/// The header holds a number of seconds, or a date.
fn retry_after(response: &Response<Body>) -> Option<Duration> {
    let value = response.headers().get(header::RETRY_AFTER)?.to_str().ok()?;
    if let Ok(seconds) = value.trim().parse::<u64>() {
        return Some(clock::seconds(seconds as f64));
    }
    let date = DateTime::parse_from_rfc2822(value.trim()).ok()?;
    (date.to_utc() - clock::now()).to_std().ok()
}

/// A URL as a message may show it.
pub fn without_credentials(url: &str) -> &str {
    url.rsplit_once('@')
        .map_or(url, |(_credentials, rest)| rest)
}
