//! Opens each connection: directly, through a proxy's tunnel, or to a proxy that forwards.
//!
//! It is decided here and not for a whole request, since a redirect may change the scheme or the
//! host. This and `forwarding` use ureq's `unversioned` interface, which is not stable.

use std::sync::{Arc, OnceLock};

use ureq::config::Config;
use ureq::http::Uri;
use ureq::tls::TlsConfig;
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::{
    ConnectionDetails, Connector, DefaultConnector, NextTimeout, Transport,
};
use ureq::{Error, ProxyProtocol};

use super::forwarding::Forwarding;
use super::proxies::{Proxies, Proxy};
use super::{Failure, USER_AGENT, certificates};

type Connection = Box<dyn Transport>;

/// Leaves the name of a server behind a proxy to the proxy. Often only it can look that up.
#[derive(Debug)]
pub(super) struct ProxyResolver(pub Arc<Proxies>);

impl Resolver for ProxyResolver {
    fn resolve(
        &self,
        url: &Uri,
        config: &Config,
        timeout: NextTimeout,
    ) -> Result<ResolvedSocketAddrs, Error> {
        match self.0.for_url(url)? {
            Some(_) => Ok(self.empty()),
            None => DefaultResolver::default().resolve(url, config, timeout),
        }
    }
}

#[derive(Debug)]
pub(super) struct ProxyConnector {
    proxies: Arc<Proxies>,
    standard: Arc<DefaultConnector>,
    /// Reading certificates takes a while, and plain HTTP needs none.
    tls: OnceLock<Result<TlsConfig, Failure>>,
}

impl Connector for ProxyConnector {
    type Out = Connection;

    fn connect(
        &self,
        wanted: &ConnectionDetails<'_>,
        _: Option<()>,
    ) -> Result<Option<Connection>, Error> {
        let proxy = self.proxies.for_url(wanted.uri)?;
        let is_proxy_secure = proxy.is_some_and(|it| it.server.protocol() == ProxyProtocol::Https);
        let mut config = Config::builder().proxy(None).user_agent(USER_AGENT);
        if wanted.needs_tls() || is_proxy_secure {
            config = config.tls_config(self.tls.get_or_init(certificates::tls_config).clone()?);
        }
        let Some(proxy) = proxy else {
            let addresses = wanted.addrs.clone();
            let direct = self.open(wanted, wanted.uri, addresses, &config.build())?;
            return Ok(Some(direct));
        };
        let connection = if wanted.needs_tls() {
            let tunnelled = config.proxy(Some(proxy.server.clone())).build();
            self.open(wanted, wanted.uri, wanted.addrs.clone(), &tunnelled)
        } else {
            self.open_forwarding(wanted, proxy, &config.build())
        };
        match connection {
            Ok(connection) => Ok(Some(connection)),
            Err(error) => Err(Failure::through(proxy, error).into()),
        }
    }
}

impl ProxyConnector {
    pub fn new(proxies: Arc<Proxies>) -> Self {
        Self {
            proxies,
            standard: Arc::default(),
            tls: OnceLock::new(),
        }
    }

    fn open_forwarding(
        &self,
        wanted: &ConnectionDetails<'_>,
        proxy: &Proxy,
        config: &Config,
    ) -> Result<Connection, Error> {
        let url = proxy.server.uri();
        let addresses = DefaultResolver::default().resolve(url, config, wanted.timeout)?;
        let to_proxy = self.open(wanted, url, addresses, config)?;
        let forwarding = Forwarding::new(to_proxy, wanted.uri, &proxy.server);
        Ok(Box::new(forwarding))
    }

    /// Has ureq connect to `url` in its own way, within the time limits of `wanted`.
    fn open(
        &self,
        wanted: &ConnectionDetails<'_>,
        url: &Uri,
        addresses: ResolvedSocketAddrs,
        config: &Config,
    ) -> Result<Connection, Error> {
        let standard = Arc::clone(&self.standard);
        let details = ConnectionDetails {
            uri: url,
            addrs: addresses,
            config,
            // Every connection has the same certificates, so ureq may keep what it makes of them.
            request_level: false,
            resolver: &DefaultResolver::default(),
            now: wanted.now,
            timeout: wanted.timeout,
            current_time: Arc::clone(&wanted.current_time),
            // A tunnel calls this to reach the proxy, which must not be sent through itself.
            run_connector: Arc::new(move |details| connect_with(&standard, details)),
            register_shutdown: Arc::clone(&wanted.register_shutdown),
        };
        connect_with(&self.standard, &details)
    }
}

fn connect_with(
    connector: &DefaultConnector,
    details: &ConnectionDetails<'_>,
) -> Result<Connection, Error> {
    let connection = connector.connect(details, None)?;
    connection.ok_or(Error::ConnectionFailed)
}
