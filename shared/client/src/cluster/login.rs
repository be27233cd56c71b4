//! The user's credentials, and getting new ones when they expire or the server refuses them.
//!
//! kube's auth layer gets none after a 401, prefers `token` to `tokenFile`, and keeps the file's
//! line end.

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

use super::helper::{Granted, Helper, Prompts};
use super::log::Log;
use super::text_file::{self, Pem, data_or_file};
use super::{Failure, tls};

/// How often a token file is read, as in client-go.
const FILE_LIFE: SignedDuration = SignedDuration::from_secs(60);
/// Even if its expiry has passed, as when the clocks differ. A 401 still renews it at once.
const SHORTEST_LIFE: SignedDuration = SignedDuration::from_secs(10);
/// Between renewals that do not help, so that a watch does not ask for a login twice a second.
const FIRST_PAUSE: Duration = Duration::from_secs(3);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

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

    fn is_same_as(&self, other: &Self) -> bool {
        let own_chain = self.certificate.as_ref().map(|certificate| &certificate.cert);
        let other_chain = other.certificate.as_ref().map(|certificate| &certificate.cert);
        self.authorization == other.authorization && own_chain == other_chain
    }

    fn with_token(&self, authorization: Option<HeaderValue>, life: SignedDuration) -> Self {
        Self {
            authorization,
            certificate: self.certificate.clone(),
            expires: Some(Timestamp::now() + life),
            ..Self::default()
        }
    }
}

/// How new credentials are got.
enum Renewal {
    Never,
    TokenFile(PathBuf),
    Helper(Box<Helper>),
    /// kube's client of the `oidc` auth provider.
    Oidc(AuthLayer),
}

impl Renewal {
    /// In kubectl's order. `given` is what the kubeconfig itself holds.
    async fn of(user: AuthInfo, given: &Credential, prompts: Prompts) -> Result<Self, String> {
        if user.auth_provider.is_some() && user.exec.is_some() {
            return Err("the user has both auth-provider and exec".to_owned());
        }
        if let Some(path) = user.token_file {
            return Ok(Self::TokenFile(path.into()));
        }
        if given.authorization.is_some() {
            return Ok(Self::Never);
        }
        if let Some(provider) = user.auth_provider {
            return Ok(Self::Oidc(oidc_layer(provider).await?));
        }
        if let Some(exec) = user.exec
            && given.certificate.is_none()
        {
            return Ok(Self::Helper(Box::new(Helper::new(exec, prompts)?)));
        }
        Ok(Self::Never)
    }
}

/// One user of one cluster. Requests that need new credentials at the same time share one renewal.
pub(super) struct Login {
    renewal: Renewal,
    /// The kubeconfig's own client certificate. A helper's is renewed without the user.
    pub certificate: Option<Arc<CertifiedKey>>,
    state: Mutex<State>,
    timeout: Option<Duration>,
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
            renewal: Renewal::Never,
            certificate: None,
            state: Mutex::default(),
            timeout: None,
            log: Log::default(),
        }
    }

    /// Runs the credential helper, if one is needed.
    pub async fn new(
        user: AuthInfo,
        prompts: Prompts,
        timeout: Option<Duration>,
        log: Log,
    ) -> Result<Self, String> {
        let given = Credential {
            authorization: authorization(&user)?,
            certificate: certificate(&user)?,
            ..Credential::default()
        };
        let renewal = Renewal::of(user, &given, prompts).await?;
        let certificate = given.certificate.clone();
        let mut login = Self { renewal, certificate, state: Mutex::default(), timeout, log };
        let first = login.fetch(&given).await?.unwrap_or(given);
        login.state.get_mut().current = Arc::new(first);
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
        if state.current.is_same_as(refused) {
            self.renew(&mut state).await?;
        }
        if state.current.is_same_as(refused) {
            return Ok(None);
        }
        Ok(Some(state.current.clone()))
    }

    async fn renew(&self, state: &mut State) -> Result<(), Failure> {
        if state.current.was_accepted.swap(false, Ordering::Relaxed) {
            state.pause = Duration::ZERO;
        }
        let is_pausing = state.renewed.is_some_and(|at| at.elapsed() < state.pause);
        if is_pausing {
            return state.failure.clone().map_or(Ok(()), Err);
        }
        let fetched = self.fetch(&state.current).await.map_err(Failure::Unusable);
        state.renewed = Some(Instant::now());
        state.pause = (state.pause * 2).clamp(FIRST_PAUSE, LONGEST_PAUSE);
        state.failure = fetched.as_ref().err().cloned();
        if let Some(new) = fetched? {
            state.current = Arc::new(new);
        }
        Ok(())
    }

    async fn fetch(&self, old: &Credential) -> Result<Option<Credential>, String> {
        let new = match &self.renewal {
            Renewal::Never => return Ok(None),
            Renewal::TokenFile(path) => {
                let token = match read_token(path) {
                    Ok(token) => token,
                    // As in client-go, the token that we have serves while the file cannot be read.
                    Err(cause) => old.authorization.clone().ok_or(cause)?,
                };
                old.with_token(Some(token), FILE_LIFE)
            }
            Renewal::Oidc(layer) => {
                old.with_token(id_token(layer, self.timeout).await?, SHORTEST_LIFE)
            }
            Renewal::Helper(helper) => self.run_helper(helper).await?,
        };
        Ok(Some(new))
    }

    async fn run_helper(&self, helper: &Helper) -> Result<Credential, String> {
        let what = format!("credential helper {}", helper.program);
        let started = Instant::now();
        let granted = helper.run().await;
        self.log.say(&what, if granted.is_ok() { "done" } else { "failed" }, started);
        from_helper(granted?).map_err(|cause| format!("the {what}: {cause}"))
    }
}

fn from_helper(granted: Granted) -> Result<Credential, String> {
    let given = |text: &String| !text.is_empty();
    let token = granted.token.filter(given).as_deref().map(bearer);
    let chain = granted.client_certificate_data.filter(given);
    let certificate = match (chain, granted.client_key_data.filter(given)) {
        (Some(chain), Some(key)) => {
            let chain = Pem::new("clientCertificateData", &chain);
            Some(tls::client_certificate(&chain, &Pem::new("clientKeyData", &key))?)
        }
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
    let data = user.client_certificate_data.as_deref();
    let chain = data_or_file("client-certificate", data, user.client_certificate.as_deref())?;
    let Some(chain) = chain else { return Ok(None) };
    let data = user.client_key_data.as_ref().map(ExposeSecret::expose_secret);
    let key = data_or_file("client-key", data, user.client_key.as_deref())?;
    let key = key.ok_or("the client certificate has no client-key")?;
    tls::client_certificate(&chain, &key).map(Some)
}

fn read_token(path: &Path) -> Result<HeaderValue, String> {
    let text = text_file::read(path).map_err(|error| format!("tokenFile {error}"))?;
    let header = match text.trim() {
        "" => Err("it is empty".to_owned()),
        token => bearer(token),
    };
    header.map_err(|cause| format!("tokenFile {}: {cause}", path.display()))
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

async fn oidc_layer(provider: AuthProviderConfig) -> Result<AuthLayer, String> {
    if provider.name != "oidc" {
        let name = provider.name;
        return Err(format!(
            "kubectl has no auth-provider {name:?}: use a credential helper (exec)"
        ));
    }
    let mut config = kube::Config::new(http::Uri::default());
    config.auth_info.auth_provider = Some(provider);
    // It reads the system's roots.
    match tokio::task::spawn_blocking(move || config.auth_layer().ok()?).await {
        Ok(Some(layer)) => Ok(layer),
        _ => Err("the oidc auth-provider has no id-token".to_owned()),
    }
}

/// kube keeps its OIDC client private, but for the header that this layer adds.
async fn id_token(
    layer: &AuthLayer,
    timeout: Option<Duration>,
) -> Result<Option<HeaderValue>, String> {
    let header = tower::service_fn(|mut request: http::Request<Body>| {
        let header = request.headers_mut().remove(AUTHORIZATION);
        std::future::ready(Ok::<_, BoxError>(http::Response::new(header)))
    });
    let asking =
        layer.layer(header).map_err(drop).boxed().oneshot(http::Request::new(Body::empty()));
    match tokio::time::timeout(timeout.unwrap_or(Duration::MAX), asking).await {
        Ok(Ok(response)) => Ok(response.into_body()),
        // kube's words could quote a token.
        _ => Err("the oidc id-token has expired, and could not be refreshed: log in again".into()),
    }
}
