//! The faults, and the choice of which request gets one.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::Request;

/// What can go wrong with a request. Only the last three let it reach the server.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    /// 429 with `Retry-After: 1`.
    TooManyRequests,
    /// 403. It is not in [`Self::ALL`], as no retry gets past it.
    Forbidden,
    /// 500.
    ServerError,
    /// 410, for a list request with a continue token.
    ExpiredContinue,
    /// No answer until the client gives up.
    Stall,
    /// The headers and half of the body, then nothing until the client gives up.
    StallMidBody,
    /// The headers and half of the body, then a TCP reset.
    ResetMidBody,
    /// A write that the server carries out, then a TCP reset in place of its reply.
    LostReply,
}

impl Fault {
    pub const ALL: &[Self] = &[
        Self::TooManyRequests,
        Self::ServerError,
        Self::ExpiredContinue,
        Self::Stall,
        Self::StallMidBody,
        Self::ResetMidBody,
        Self::LostReply,
    ];

    fn fits(self, request: &Request) -> bool {
        match self {
            Self::TooManyRequests | Self::Forbidden | Self::ServerError | Self::Stall => true,
            Self::ExpiredContinue => request.query("continue").is_some_and(|t| !t.is_empty()),
            Self::StallMidBody | Self::ResetMidBody => !request.is_stream(),
            Self::LostReply => request.is_write(),
        }
    }
}

pub(super) type Hook = Box<dyn FnOnce() + Send>;

pub(super) enum Action {
    Once(Fault),
    Always(Fault),
    Before(Hook),
}

pub(super) struct Rule {
    pub matches: Box<dyn Fn(&Request) -> bool + Send>,
    pub action: Action,
}

/// What the test asked for, and what came of it.
#[derive(Default)]
pub(super) struct Script {
    pub rules: Vec<Rule>,
    pub chaos: Option<Chaos>,
    pub page_size: Option<usize>,
    pub log: Vec<(Request, Option<Fault>)>,
}

impl Script {
    /// The hooks to run before this request, and its fault. The earliest rule wins.
    pub fn decide(&mut self, request: &Request) -> (Vec<Hook>, Option<Fault>) {
        let mut hooks = Vec::new();
        let mut chosen = None;
        for rule in std::mem::take(&mut self.rules) {
            let takes =
                |fault: Fault| chosen.is_none() && fault.fits(request) && (rule.matches)(request);
            match rule.action {
                Action::Before(hook) if (rule.matches)(request) => hooks.push(hook),
                Action::Once(fault) if takes(fault) => chosen = Some(fault),
                Action::Always(fault) if takes(fault) => {
                    chosen = Some(fault);
                    self.rules.push(rule);
                }
                _ => self.rules.push(rule),
            }
        }
        let fault = chosen.or_else(|| self.chaos.as_mut()?.draw(request));
        self.log.push((request.clone(), fault));
        (hooks, fault)
    }
}

/// Seeded random faults.
pub(super) struct Chaos {
    seed: u64,
    rate: f64,
    faults: Vec<Fault>,
    seen: HashMap<(String, String), u64>,
}

impl Chaos {
    pub fn new(seed: u64, rate: f64, faults: &[Fault]) -> Self {
        Self { seed, rate, faults: faults.into(), seen: HashMap::new() }
    }

    fn draw(&mut self, request: &Request) -> Option<Fault> {
        if request.is_stream() {
            return None;
        }
        let key = (request.method.clone(), request.path().to_owned());
        let mut hasher = DefaultHasher::new();
        (self.seed, &key).hash(&mut hasher);
        let count = self.seen.entry(key).or_default();
        *count += 1;
        count.hash(&mut hasher);
        let mut random = fastrand::Rng::with_seed(hasher.finish());
        if random.f64() >= self.rate {
            return None;
        }
        let mut fitting = self.faults.clone();
        fitting.retain(|fault| fault.fits(request));
        random.choice(fitting)
    }
}
