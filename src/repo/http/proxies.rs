//! Which proxy a URL goes through, by the variables that curl reads.
//!
//! ureq would take the first variable that is set, whatever the URL's scheme, and its `no_proxy`
//! knows neither subdomains nor networks.

use std::fmt;
use std::net::IpAddr;

use ureq::ProxyProtocol;
use ureq::http::Uri;

use super::Failure;

/// A variable that cannot be used fails only the requests that it applies to.
type Setting = Option<Result<Proxy, Failure>>;

#[derive(Debug)]
pub(super) struct Proxies {
    for_http: Setting,
    for_https: Setting,
    /// The items of `no_proxy`, in lower case.
    exempt: Vec<String>,
}

#[derive(Debug)]
pub(super) struct Proxy {
    pub server: ureq::Proxy,
    /// The variable that names it.
    pub variable: &'static str,
}

impl Proxies {
    pub fn read(variable: impl Fn(&str) -> Option<String>) -> Self {
        // Under CGI, any visitor can set `HTTP_PROXY` by sending a `Proxy` header.
        let is_cgi = variable("REQUEST_METHOD").is_some();
        let first_of = |own: [&'static str; 2]| {
            own.into_iter()
                .chain(["all_proxy", "ALL_PROXY"])
                .filter(|name| !(is_cgi && *name == "HTTP_PROXY"))
                .find_map(|name| Some(Proxy::parse(name, variable(name)?.trim())))
        };
        let exempt = variable("no_proxy").or_else(|| variable("NO_PROXY"));
        let exempt = exempt.unwrap_or_default().to_lowercase().replace(',', " ");
        Self {
            for_http: first_of(["http_proxy", "HTTP_PROXY"]),
            for_https: first_of(["https_proxy", "HTTPS_PROXY"]),
            exempt: exempt.split_whitespace().map(String::from).collect(),
        }
    }

    /// `None` if the server is to be reached directly.
    pub fn for_url(&self, url: &Uri) -> Result<Option<&Proxy>, Failure> {
        let setting = match url.scheme_str() {
            Some("http") => &self.for_http,
            Some("https") => &self.for_https,
            _ => return Ok(None),
        };
        let host = url.host().unwrap_or_default().to_lowercase();
        match setting {
            _ if self.exempt.iter().any(|item| exempts(item, &host)) => Ok(None),
            None => Ok(None),
            Some(Ok(proxy)) => Ok(Some(proxy)),
            Some(Err(failure)) => Err(failure.clone()),
        }
    }
}

impl Proxy {
    /// No failure quotes `value`, which may hold a password.
    fn parse(variable: &'static str, value: &str) -> Result<Self, Failure> {
        let parsed = if value.contains("://") {
            ureq::Proxy::new(value)
        } else {
            ureq::Proxy::new(&format!("http://{value}"))
        };
        // A bare `/`, `?` or `#` in a password would make its first part pass for the host.
        let is_cut_short = value.rsplit_once('@').is_some_and(|(start, _)| {
            let credentials = start.split_once("://").map_or(start, |(_, rest)| rest);
            credentials.contains(['/', '?', '#'])
        });
        let Some(server) = parsed.ok().filter(|_| !is_cut_short) else {
            return Err(
                Failure::new(format!("{variable} is not a proxy's URL")).step(
                    "write it as http://HOST:PORT, and percent-encode any name and password in it",
                ),
            );
        };
        if ![ProxyProtocol::Http, ProxyProtocol::Https].contains(&server.protocol()) {
            let cause = format!("{variable} names a SOCKS proxy, which sot cannot use");
            return Err(Failure::new(cause).step(
                "name an HTTP proxy in https_proxy and http_proxy, or the host in no_proxy",
            ));
        }
        Ok(Self { server, variable })
    }
}

/// Never with its name and password.
impl fmt::Display for Proxy {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (host, port) = (self.server.host(), self.server.port());
        write!(out, "the proxy {host}:{port} in {}", self.variable)
    }
}

/// Whether an item of `no_proxy` covers a host.
fn exempts(item: &str, host: &str) -> bool {
    // `*` alone covers every host, and `10.*` is common outside curl.
    if let Some(start) = item.strip_suffix('*') {
        return host.starts_with(start);
    }
    if let Some(address) = parse_address(host) {
        return is_in_network(address, item).unwrap_or(false);
    }
    let domain = item.trim_start_matches('*').trim_matches('.');
    let subdomain = host.trim_end_matches('.').strip_suffix(domain);
    subdomain.is_some_and(|start| start.is_empty() || start.ends_with('.'))
}

fn parse_address(text: &str) -> Option<IpAddr> {
    text.trim_matches(['[', ']']).parse().ok()
}

/// `network` is one address, or as in `10.0.0.0/8`. `None` if it is no network of the same family.
fn is_in_network(address: IpAddr, network: &str) -> Option<bool> {
    let Some((first, length)) = network.split_once('/') else {
        return Some(parse_address(network)? == address);
    };
    let shared_bits = match (parse_address(first)?, address) {
        (IpAddr::V4(a), IpAddr::V4(b)) => (a.to_bits() ^ b.to_bits()).leading_zeros(),
        (IpAddr::V6(a), IpAddr::V6(b)) => (a.to_bits() ^ b.to_bits()).leading_zeros(),
        _ => return None,
    };
    Some(shared_bits >= length.parse::<u32>().ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The variable that is used for `url`, or the cause of the failure.
    fn chosen(environment: &str, url: &str) -> String {
        let proxies = Proxies::read(|name| {
            let mut settings = environment.split(';').filter_map(|it| it.split_once('='));
            Some(settings.find(|(own, _)| *own == name)?.1.to_owned())
        });
        match proxies.for_url(&url.parse().unwrap()) {
            Ok(proxy) => proxy.map_or("none", |proxy| proxy.variable).to_owned(),
            Err(failure) => failure.cause,
        }
    }

    #[test]
    fn the_scheme_picks_the_variable() {
        for (environment, for_http, for_https) in [
            ("HTTPS_PROXY=p", "none", "HTTPS_PROXY"),
            ("HTTP_PROXY=p;http_proxy=p", "http_proxy", "none"),
            ("ALL_PROXY=p;https_proxy=p", "ALL_PROXY", "https_proxy"),
            ("HTTP_PROXY=p", "HTTP_PROXY", "none"),
            ("HTTP_PROXY=p;REQUEST_METHOD=GET", "none", "none"),
            ("all_proxy=socks5://p;NO_PROXY=b, A.invalid", "none", "none"),
        ] {
            assert_eq!(chosen(environment, "http://a.invalid"), for_http);
            assert_eq!(chosen(environment, "https://a.invalid"), for_https);
        }
    }

    #[test]
    fn a_proxy_that_cannot_be_used_is_not_bypassed_or_quoted() {
        let url = "http://a.invalid";
        assert!(chosen("all_proxy=socks5://p", url).contains("SOCKS"));
        for value in ["http://me:12/34@p", "me:se cret@p", "ftp://p"] {
            let cause = chosen(&format!("http_proxy={value}"), url);
            assert_eq!(cause, "http_proxy is not a proxy's URL");
        }
    }

    #[test]
    fn no_proxy_covers_domains_and_networks() {
        for (item, covered, other) in [
            ("corp.invalid", "a.corp.invalid", "acorp.invalid"),
            (".corp.invalid", "corp.invalid.", "corp.invalid.x"),
            ("*.corp.invalid", "a.b.corp.invalid", "invalid"),
            ("192.0.2.0/25", "192.0.2.127", "192.0.2.128"),
            ("192.0.2.1", "192.0.2.1", "192.0.2.11"),
            ("192.*", "192.0.2.1", "198.51.100.1"),
            ("::1", "[::1]", "[::2]"),
            ("2001:db8::/32", "[2001:db8::7]", "192.0.2.1"),
        ] {
            assert!(exempts(item, covered) && !exempts(item, other), "{item}");
        }
        assert!(exempts("*", "a.invalid") && !exempts(".", "a.invalid"));
    }
}
