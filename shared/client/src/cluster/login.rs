//! The user's credentials, and getting new ones when they expire or the server refuses them.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use http::header::{AUTHORIZATION, HeaderValue};
use jiff::{SignedDuration, Timestamp};
use kube::client::middleware::AuthLayer;
use kube::client::{Body, ConfigExt};
use kube::config::{AuthInfo, AuthProviderConfig};
use rustls::sign::CertifiedKey;
use secrecy::ExposeSecret;
use tokio::sync::Mutex;
use tokio::time::Instant;
use tower::{BoxError, Layer, ServiceExt};

use super::config::data_or_file;
use super::helper::{Attendance, Granted, Helper};
use super::log::Log;
use super::{Failure, tls};

/// How often a token file is read, as in client-go.
const FILE_LIFE: SignedDuration = SignedDuration::from_secs(60);
/// Even if its expiry has passed, as when the clocks differ. A 401 still renews it at once.
const SHORTEST_LIFE: SignedDuration = SignedDuration::from_secs(10);
/// Between renewals that do not help, so that a watch does not ask for a login twice a second.
const PAUSES: (Duration, Duration) = (Duration::from_secs(3), Duration::from_secs(30));

/// What is shown to the server.
#[derive(Default)]
pub(super) struct Credential {
    pub authorization: Option<HeaderValue>,
    pub certificate: Option<Arc<CertifiedKey>>,
    expires: Option<Timestamp>,
    was_accepted: AtomicBool,
}

impl Credential {
    pub fn has_token(&self) -> bool {
        self.authorization.as_ref().is_some_and(|value| value.as_bytes().starts_with(b"Bearer "))
    }

    pub fn note_accepted(&self) {
        self.was_accepted.store(true, Ordering::Relaxed);
    }

    fn shown(&self) -> impl PartialEq {
        (&self.authorization, self.certificate.as_ref().map(|own| &own.cert))
    }
}

/// Where new credentials come from.
enum Origin {
    Nowhere,
    TokenFile(PathBuf),
    Helper(Box<Helper>),
    /// kube's client of the `oidc` auth provider.
    Oidc(AuthLayer),
}

/// One user of one cluster. Requests that need new credentials at the same time share one renewal.
pub(super) struct Login {
    origin: Origin,
    state: Mutex<State>,
    patience: Option<Duration>,
    log: Log,
}

#[derive(Default)]
struct State {
    current: Arc<Credential>,
    /// Of the latest renewal.
    failure: Option<Failure>,
    renewed: Option<Instant>,
    pause: Duration,
}

impl Login {
    pub fn anonymous() -> Self {
        Self {
            origin: Origin::Nowhere,
            state: Mutex::default(),
            patience: None,
            log: Log::default(),
        }
    }

    /// Runs the credential helper, if one is needed.
    pub async fn new(
        user: AuthInfo,
        attendance: Attendance,
        patience: Option<Duration>,
        log: Log,
    ) -> Result<Self, String> {
        let mut given = Credential {
            authorization: authorization(&user)?,
            certificate: certificate(&user)?,
            ..Credential::default()
        };
        let origin = match (user.token_file, user.auth_provider, user.exec) {
            (_, Some(_), Some(_)) => return Err("the user has both auth-provider and exec".into()),
            (Some(path), ..) => Origin::TokenFile(path.into()),
            _ if given.authorization.is_some() => Origin::Nowhere,
            (_, Some(provider), _) => oidc(provider).await?,
            (.., Some(exec)) if given.certificate.is_none() => {
                Origin::Helper(Box::new(Helper::new(exec, attendance)?))
            }
            _ => Origin::Nowhere,
        };
        let mut login = Self { origin, state: Mutex::default(), patience, log };
        given = login.fetch(&given).await?.unwrap_or(given);
        login.state.get_mut().current = Arc::new(given);
        Ok(login)
    }

    pub async fn current(&self) -> Result<Arc<Credential>, Failure> {
        let mut state = self.state.lock().await;
        if state.current.expires.is_some_and(|expires| expires <= Timestamp::now()) {
            self.renew(&mut state).await?;
        }
        Ok(state.current.clone())
    }

    /// Other credentials than those that got a 401, if any can be had.
    pub async fn instead_of(
        &self,
        refused: &Credential,
    ) -> Result<Option<Arc<Credential>>, Failure> {
        let mut state = self.state.lock().await;
        if state.current.shown() == refused.shown() {
            self.renew(&mut state).await?;
        }
        Ok(Some(state.current.clone()).filter(|new| new.shown() != refused.shown()))
    }

    async fn renew(&self, state: &mut State) -> Result<(), Failure> {
        if state.current.was_accepted.swap(false, Ordering::Relaxed) {
            state.pause = Duration::ZERO;
        }
        if state.renewed.is_none_or(|at| at.elapsed() >= state.pause) {
            let fetched = self.fetch(&state.current).await;
            state.renewed = Some(Instant::now());
            state.pause = (state.pause * 2).clamp(PAUSES.0, PAUSES.1);
            state.failure = fetched.as_ref().err().cloned().map(Failure::Unusable);
            if let Ok(Some(new)) = fetched {
                state.current = Arc::new(new);
            }
        }
        state.failure.clone().map_or(Ok(()), Err)
    }

    async fn fetch(&self, old: &Credential) -> Result<Option<Credential>, String> {
        let with = |authorization, life| Credential {
            authorization,
            certificate: old.certificate.clone(),
            expires: Some(Timestamp::now() + life),
            ..Credential::default()
        };
        Ok(Some(match &self.origin {
            Origin::Nowhere => return Ok(None),
            Origin::TokenFile(path) => {
                // As in client-go, the token that we have serves while the file cannot be read.
                let token =
                    read_token(path).or_else(|cause| old.authorization.clone().ok_or(cause));
                with(Some(token?), FILE_LIFE)
            }
            Origin::Oidc(layer) => with(id_token(layer, self.patience).await?, SHORTEST_LIFE),
            Origin::Helper(helper) => {
                let started = Instant::now();
                let granted = helper.run().await;
                let outcome = if granted.is_ok() { "done" } else { "failed" };
                self.log.say(&format!("credential helper {}", helper.program), outcome, started);
                from_helper(granted?)
                    .map_err(|cause| format!("the credential helper {}: {cause}", helper.program))?
            }
        }))
    }
}

fn from_helper(granted: Granted) -> Result<Credential, String> {
    let given = |text: &String| !text.is_empty();
    let token = granted.token.filter(given).as_deref().map(bearer);
    let chain = granted.client_certificate_data.filter(given);
    let certificate = match (chain, granted.client_key_data.filter(given)) {
        (Some(chain), Some(key)) => Some(tls::client_certificate(&chain, &key)?),
        (None, None) if token.is_some() => None,
        _ => return Err("it gave neither a token nor a certificate with its key".to_owned()),
    };
    Ok(Credential {
        authorization: token.transpose()?,
        certificate,
        expires: granted.expiration_timestamp.map(|at| at.max(Timestamp::now() + SHORTEST_LIFE)),
        ..Credential::default()
    })
}

fn authorization(user: &AuthInfo) -> Result<Option<HeaderValue>, String> {
    let has_password = user.username.is_some() || user.password.is_some();
    match (&user.token, &user.username) {
        (Some(_), _) if has_password => Err("the user has both a token and a password".to_owned()),
        (Some(token), _) => bearer(token.expose_secret()).map(Some),
        (None, Some(name)) => {
            let password = user.password.as_ref().map_or("", ExposeSecret::expose_secret);
            let encoded = BASE64_STANDARD.encode(format!("{name}:{password}"));
            sensitive(format!("Basic {encoded}")).map(Some)
        }
        (None, None) => Ok(None),
    }
}

fn certificate(user: &AuthInfo) -> Result<Option<Arc<CertifiedKey>>, String> {
    let chain = user.client_certificate_data.as_deref();
    let Some(chain) = data_or_file("client-certificate", chain, &user.client_certificate)? else {
        return Ok(None);
    };
    let key = user.client_key_data.as_ref().map(ExposeSecret::expose_secret);
    let key = data_or_file("client-key", key, &user.client_key)?;
    tls::client_certificate(&chain, &key.ok_or("the client certificate has no client-key")?)
        .map(Some)
}

fn read_token(path: &Path) -> Result<HeaderValue, String> {
    let text = crate::read_text(path).map_err(|error| format!("tokenFile {error}"))?;
    let token = Some(text.trim()).filter(|token| !token.is_empty());
    (token.ok_or_else(|| "it is empty".to_owned()).and_then(bearer))
        .map_err(|cause| format!("tokenFile {}: {cause}", path.display()))
}

fn bearer(token: &str) -> Result<HeaderValue, String> {
    sensitive(format!("Bearer {token}"))
}

fn sensitive(value: String) -> Result<HeaderValue, String> {
    let mut value = HeaderValue::try_from(value).map_err(
        |_| "the token holds a line end (CR or LF) or another control character. Remove it",
    )?;
    value.set_sensitive(true);
    Ok(value)
}

async fn oidc(provider: AuthProviderConfig) -> Result<Origin, String> {
    if provider.name != "oidc" {
        let name = provider.name;
        return Err(format!(
            "kubectl has no auth-provider {name:?}: use a credential helper (exec)"
        ));
    }
    let mut config = kube::Config::new(http::Uri::default());
    config.auth_info.auth_provider = Some(provider);
    // It reads the system's roots.
    let layer = tokio::task::spawn_blocking(move || config.auth_layer().ok().flatten()).await;
    Ok(Origin::Oidc(layer.ok().flatten().ok_or("the oidc auth-provider has no id-token")?))
}

/// kube keeps its OIDC client private, but for the header that this layer adds.
async fn id_token(
    layer: &AuthLayer,
    patience: Option<Duration>,
) -> Result<Option<HeaderValue>, String> {
    let header = tower::service_fn(|mut request: http::Request<Body>| {
        let header = request.headers_mut().remove(AUTHORIZATION);
        std::future::ready(Ok::<_, BoxError>(http::Response::new(header)))
    });
    let asking =
        layer.layer(header).map_err(drop).boxed().oneshot(http::Request::new(Body::empty()));
    let asked = tokio::time::timeout(patience.unwrap_or(Duration::MAX), asking).await;
    // kube's words could quote a token.
    asked.ok().and_then(Result::ok).map(http::Response::into_body).ok_or_else(|| {
        "the oidc id-token has expired, and could not be refreshed: log in again".to_owned()
    })
}
