//! HTTP as a polite guest: one request at a time, a name that says who asks, and a pause whenever the host wants one.

use std::io::ErrorKind;
use std::net::{IpAddr, ToSocketAddrs};
use std::time::{Duration, SystemTime};

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;
use ureq::http::Uri;

use super::{Event, robots};

const LARGEST_REPLY: u64 = 32 << 20;
/// In milliseconds, before each new try of a request that has failed.
const PAUSES: [u64; 3] = [250, 1000, 4000];
/// How often in a row, and for how many seconds, a host may ask us to wait.
const MOST_WAITS: usize = 10;
const LONGEST_WAIT: u64 = 900;
const MOST_REDIRECTS: usize = 5;

#[derive(Debug, thiserror::Error)]
pub(crate) enum FetchError {
    #[error("the host refuses robots: {0}")]
    Refused(String),
    #[error("the host is busy, and asks us to wait for {0} s")]
    Busy(u64),
    #[error("no secure connection to {0} can be made: {1}")]
    Insecure(String, String),
    /// A later try may succeed.
    #[error("{0}")]
    Passing(String),
    #[error("{0}")]
    Lasting(String),
}

pub(super) type Fetched<T> = Result<T, FetchError>;

pub(super) struct Download {
    pub(super) bytes: Vec<u8>,
    pub(super) is_html: bool,
    retry_after: Option<u64>,
}

pub(super) struct WikiClient<'a> {
    agent: ureq::Agent,
    api: &'a str,
    /// Whether the wiki is on this machine or its network, and may therefore send us to other addresses there.
    is_private: bool,
    pub(super) tell: &'a dyn Fn(Event),
}

impl<'a> WikiClient<'a> {
    pub(super) fn new(api: &'a str, tell: &'a dyn Fn(Event)) -> Self {
        let name = concat!("sourcedive/", env!("CARGO_PKG_VERSION"), " (import bot) ", env!("CARGO_PKG_REPOSITORY"));
        let (is_private, seconds) = (is_private(api), |seconds| Some(Duration::from_secs(seconds)));
        let config = ureq::Agent::config_builder()
            .user_agent(name.trim_end())
            .proxy(ureq::Proxy::try_from_env().filter(|_| !is_private))
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_connect(seconds(30))
            .timeout_recv_response(seconds(180))
            .timeout_global(seconds(900));
        Self { agent: config.build().into(), api, is_private, tell }
    }

    pub(super) fn check_robots(&self) -> Fetched<()> {
        let (address, asked) = (absolute("/robots.txt", self.api), &self.api[origin(self.api).len()..]);
        match self.get(&address, LARGEST_REPLY, |reply| Ok(String::from_utf8_lossy(&reply.bytes).into_owned())) {
            Ok(rules) if !robots::allows(&rules, &format!("{asked}?action=query")) => {
                Err(FetchError::Refused(format!("{address} disallows {asked}")))
            }
            Ok(_) | Err(FetchError::Lasting(_) | FetchError::Refused(_)) => Ok(()),
            Err(error @ (FetchError::Busy(_) | FetchError::Insecure(..) | FetchError::Passing(_))) => Err(error),
        }
    }

    /// One answer of the API.
    pub(super) fn ask(&self, action: &str, parameters: &[(&str, &str)]) -> Fetched<Value> {
        let mut address = format!("{}?action={action}&format=json&formatversion=2&maxlag=5", self.api);
        address.extend(parameters.iter().map(|(key, value)| format!("&{}={}", encoded(key), encoded(value))));
        self.get(&address, LARGEST_REPLY, |reply| {
            let answer = serde_json::from_slice::<Value>(&reply.bytes).ok().filter(Value::is_object);
            let answer = answer.ok_or_else(|| FetchError::Passing("the reply is not the JSON of an API".into()))?;
            let Some(code) = answer["error"]["code"].as_str() else { return Ok(answer) };
            let message = format!("{} ({code})", answer["error"]["info"].as_str().unwrap_or("the API failed"));
            Err(match code {
                "maxlag" | "ratelimited" => FetchError::Busy(reply.retry_after.unwrap_or(5)),
                _ if code.starts_with("internal_api_error") || code == "concurrency-limit" => {
                    FetchError::Passing(message)
                }
                _ => FetchError::Lasting(message),
            })
        })
    }

    /// Hands over each batch of a query's answer.
    pub(super) fn query(&self, parameters: &[(&str, &str)], mut take: impl FnMut(&Value)) -> Fetched<()> {
        let (mut more, mut seen) = (Value::Null, std::collections::HashSet::new());
        while seen.insert(more.to_string()) && seen.len() <= 10_000 {
            let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            let next: Vec<_> = more.as_object().into_iter().flatten().map(|(key, value)| (key, text(value))).collect();
            let all = parameters.iter().copied().chain(next.iter().map(|(key, value)| (key.as_str(), value.as_str())));
            let mut answer = self.ask("query", &all.collect::<Vec<_>>())?;
            take(&answer["query"]);
            more = answer["continue"].take();
            if more.is_null() {
                return Ok(());
            }
        }
        Err(FetchError::Lasting("the API continues a list without end".into()))
    }

    /// Tries again while the request or `read` fails in a way that may pass.
    pub(super) fn get<T>(&self, address: &str, limit: u64, read: impl Fn(Download) -> Fetched<T>) -> Fetched<T> {
        let (mut pauses, mut waits) = (PAUSES.into_iter(), 0..MOST_WAITS);
        loop {
            std::thread::sleep(match self.get_once(address, limit).and_then(&read) {
                Err(FetchError::Busy(seconds)) if seconds <= LONGEST_WAIT && waits.next().is_some() => {
                    (self.tell)(Event::Waiting(seconds));
                    Duration::from_secs(seconds)
                }
                Err(FetchError::Passing(_)) if let Some(pause) = pauses.next() => Duration::from_millis(pause),
                result => return result,
            });
        }
    }

    fn get_once(&self, address: &str, limit: u64) -> Fetched<Download> {
        let mut address = address.to_owned();
        for _ in 0..=MOST_REDIRECTS {
            // What we download is published, so a stranger must not send us to the user's own network.
            let is_allowed = self.is_private || origin(&address) == origin(self.api) || !is_private(&address);
            if !is_web(&address) || !is_allowed {
                return Err(FetchError::Lasting(format!("{address} is no public web address")));
            }
            let failed = |error| match error {
                ureq::Error::BodyExceedsLimit(_) => {
                    FetchError::Lasting(format!("it is larger than the limit of {} MiB", limit >> 20))
                }
                // This is how TLS refuses a certificate, or a host that does not speak it.
                ureq::Error::Io(why) if why.kind() == ErrorKind::InvalidData && address.starts_with("https:") => {
                    FetchError::Insecure(origin(&address).to_owned(), why.to_string())
                }
                error => FetchError::Passing(error.to_string()),
            };
            let mut reply = self.agent.get(&address).call().map_err(failed)?;
            let header = |name| reply.headers().get(name).and_then(|value| value.to_str().ok());
            let (status, retry_after) = (reply.status(), header("retry-after").and_then(seconds_until));
            let said = format!("{} answered {status}", origin(&address));
            match (status.as_u16(), header("location")) {
                (300..=399, Some(location)) => address = absolute(location, &address),
                (401 | 403, _) => return Err(FetchError::Refused(said)),
                (429, _) => return Err(FetchError::Busy(retry_after.unwrap_or(5))),
                (500.., _) => return Err(retry_after.map_or(FetchError::Passing(said), FetchError::Busy)),
                (408, _) => return Err(FetchError::Passing(said)),
                (200, _) => {
                    let bytes = reply.body_mut().with_config().limit(limit).read_to_vec().map_err(failed)?;
                    return Ok(Download { bytes, is_html: reply.body().mime_type() == Some("text/html"), retry_after });
                }
                _ => return Err(FetchError::Lasting(said)),
            }
        }
        Err(FetchError::Lasting(format!("it redirects more than {MOST_REDIRECTS} times")))
    }
}

/// As a query's value.
pub(super) fn encoded(text: &str) -> String {
    const RESERVED: &percent_encoding::AsciiSet =
        &NON_ALPHANUMERIC.remove(b'_').remove(b'-').remove(b'.').remove(b'/').remove(b':');
    utf8_percent_encode(text, RESERVED).to_string()
}

pub(super) fn is_web(address: &str) -> bool {
    address.starts_with("https://") || address.starts_with("http://")
}

/// `https://example.org`, of a full address.
pub(super) fn origin(address: &str) -> &str {
    address.match_indices('/').nth(2).map_or(address, |(at, _)| &address[..at])
}

/// Completes an address that starts with `//` or `/`.
pub(super) fn absolute(address: &str, base: &str) -> String {
    match address.as_bytes() {
        [b'/', b'/', ..] => format!("{}{address}", base.split('/').next().unwrap_or_default()),
        [b'/', ..] => format!("{}{address}", origin(base)),
        _ => address.to_owned(),
    }
}

fn is_private(address: &str) -> bool {
    let uri = address.parse::<Uri>().unwrap_or_default();
    let found = (uri.host().unwrap_or_default().trim_matches(['[', ']']), 80).to_socket_addrs();
    found.into_iter().flatten().any(|socket| is_private_ip(socket.ip()))
}

fn is_private_ip(ip: IpAddr) -> bool {
    match ip.to_canonical() {
        IpAddr::V4(ip) => ip.is_loopback() || ip.is_private() || ip.is_link_local() || ip.is_unspecified(),
        IpAddr::V6(ip) => ip.is_loopback() || ip.is_unique_local() || ip.is_unicast_link_local() || ip.is_unspecified(),
    }
}

/// `Retry-After` is a number of seconds, or a date such as `Sun, 06 Nov 1994 08:49:37 GMT`.
fn seconds_until(header: &str) -> Option<u64> {
    let now = SystemTime::UNIX_EPOCH.elapsed().ok()?.as_secs();
    header.trim().parse().ok().or_else(|| Some(unix_time(header)?.saturating_sub(now)))
}

fn unix_time(date: &str) -> Option<u64> {
    let [_, day, month, year, hour, minute, second, _] = date.split([' ', ':']).collect::<Vec<_>>()[..] else {
        return None;
    };
    let number = |digits: &str| digits.parse::<u16>().ok().map(u64::from);
    // A year that starts in March has its leap day last.
    let month = "MarAprMayJunJulAugSepOctNovDecJanFeb".find(month)? as u64 / 3;
    let year = number(year)?.checked_sub(month / 10)?;
    let days = year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + number(day)?;
    Some(((days.checked_sub(719_469)? * 24 + number(hour)?) * 60 + number(minute)?) * 60 + number(second)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_is_read_as_a_time() {
        assert_eq!(unix_time("Sun, 06 Nov 1994 08:49:37 GMT"), Some(784_111_777));
        assert_eq!(unix_time("Thu, 29 Feb 2024 00:00:00 GMT"), Some(1_709_164_800));
        assert_eq!(unix_time("soon"), None);
    }

    #[test]
    fn an_address_of_the_own_network_is_private() {
        let is_private = |ip: &str| is_private_ip(ip.parse().unwrap());
        assert!(["127.0.0.1", "10.1.2.3", "::1", "::ffff:192.168.0.1", "fd00::1"].into_iter().all(is_private));
        assert!(!["203.0.113.5", "2001:db8::1"].into_iter().any(is_private));
    }
}
