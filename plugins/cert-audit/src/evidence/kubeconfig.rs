//! A kubeconfig file, without its keys, tokens and passwords.

use serde::{Deserialize, Serialize};
use triage_health::certificate::{Certificate, Chain, Host, authority};
use triage_text::{or_default, redact};

use super::objects::decoded;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Kubeconfig {
    #[serde(deserialize_with = "or_default")]
    clusters: Vec<NamedCluster>,
    #[serde(deserialize_with = "or_default")]
    users: Vec<NamedUser>,
    #[serde(deserialize_with = "or_default")]
    contexts: Vec<NamedContext>,
    #[serde(deserialize_with = "or_default")]
    current_context: String,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct NamedCluster {
    name: String,
    #[serde(deserialize_with = "or_default")]
    cluster: Cluster,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct Cluster {
    #[serde(deserialize_with = "or_default")]
    server: String,
    tls_server_name: Option<String>,
    certificate_authority_data: Option<String>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct NamedUser {
    name: String,
    #[serde(deserialize_with = "or_default")]
    user: User,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct User {
    client_certificate_data: Option<String>,
    client_certificate: Option<String>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct NamedContext {
    name: String,
    #[serde(deserialize_with = "or_default")]
    context: Context,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Context {
    cluster: String,
    user: String,
}

/// What one context connects with.
#[derive(Debug, Clone, Default)]
pub struct Login {
    /// The kubeconfig's name for the user.
    pub user: String,
    /// `HOST[:PORT]`.
    pub server: String,
    /// The name that the server's certificate must have.
    pub host: Option<Host>,
    pub authorities: Vec<Certificate>,
    pub client: Option<Chain>,
    /// The file that has the client certificate, if that is not embedded.
    pub client_file: Option<String>,
}

impl Kubeconfig {
    /// The error quotes nothing of the file.
    pub fn parse(text: &str) -> Result<Self, String> {
        let invalid = |cause: &str| format!("it is not a valid kubeconfig: {cause}");
        let documents = triage_client::parse_yaml(text).map_err(|cause| invalid(&cause))?;
        let mut config: Self = documents.into_iter().next().unwrap_or_default();
        if config.clusters.is_empty() {
            return Err(invalid("it has no cluster"));
        }
        for NamedCluster { cluster, .. } in &mut config.clusters {
            cluster.server = authority(&cluster.server).to_owned();
            keep_certificates(&mut cluster.certificate_authority_data);
        }
        for NamedUser { user, .. } in &mut config.users {
            keep_certificates(&mut user.client_certificate_data);
        }
        Ok(config)
    }

    pub fn to_save(text: &str) -> String {
        let json = Self::parse(text).ok().and_then(|config| serde_json::to_string(&config).ok());
        json.unwrap_or_default()
    }

    /// That of the current context, or else of the first.
    pub fn login(&self) -> Login {
        let current = self.contexts.iter().find(|named| named.name == self.current_context);
        let context = current.or(self.contexts.first()).map(|named| &named.context);
        let mut login = Login::default();
        let is_chosen = |named: &&NamedCluster| context.is_none_or(|own| own.cluster == named.name);
        if let Some(NamedCluster { cluster, .. }) = self.clusters.iter().find(is_chosen) {
            let name = cluster.tls_server_name.as_deref().filter(|name| !name.is_empty());
            login.host = Host::of_url(name.unwrap_or(&cluster.server));
            login.server.clone_from(&cluster.server);
            login.authorities =
                decoded(cluster.certificate_authority_data.as_deref().unwrap_or(""));
        }
        let is_chosen = |named: &&NamedUser| context.is_none_or(|own| own.user == named.name);
        if let Some(NamedUser { name, user }) = self.users.iter().find(is_chosen) {
            login.user.clone_from(name);
            login.client =
                Chain::new(decoded(user.client_certificate_data.as_deref().unwrap_or("")));
            login.client_file.clone_from(&user.client_certificate);
        }
        login
    }

    /// Whether it embeds a client certificate or a CA that cannot be read.
    pub fn has_damaged_certificate(&self) -> bool {
        let clients = self.users.iter().map(|named| &named.user.client_certificate_data);
        let cas = self.clusters.iter().map(|named| &named.cluster.certificate_authority_data);
        clients.chain(cas).flatten().any(|data| decoded(data).is_empty())
    }
}

fn keep_certificates(data: &mut Option<String>) {
    *data = data.as_deref().filter(|data| !data.is_empty()).map(redact::encoded_certificates);
}
