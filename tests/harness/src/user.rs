//! Users of a control plane: their credentials, rights and kubeconfig files.

use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::api::{must, read_objects};
use crate::{Api, ApiError, ControlPlane, Identity, Leaf, eventually};

const RBAC: &str = "rbac.authorization.k8s.io";

/// Someone who can log in to a control plane.
#[derive(Clone)]
pub struct User {
    name: String,
    pub(crate) credential: Credential,
    pub(crate) server: Server,
}

#[derive(Clone)]
pub(crate) enum Credential {
    Certificate(Identity),
    Token(String),
}

/// What a user must know of the control plane.
#[derive(Clone)]
pub(crate) struct Server {
    pub url: String,
    pub ca: Identity,
    pub serving: Identity,
    pub dir: PathBuf,
    pub admin: Api,
}

impl ControlPlane {
    /// A user with a client certificate, and no rights beyond those of anyone logged in.
    pub fn user(&self, name: &str) -> User {
        let identity = self.pki().issue(&Leaf::new(name).client());
        let server = self.admin().server;
        User::new(name, Credential::Certificate(identity), server)
    }

    /// The service account `system:serviceaccount:default:NAME`, with a bearer token and no rights.
    pub fn token_user(&self, name: &str) -> User {
        self.service_account("default", name)
    }

    /// A new token for a service account, which is created if it is missing.
    pub fn service_account(&self, namespace: &str, name: &str) -> User {
        let api = self.api();
        let created = api.try_create(&json!({
            "apiVersion": "v1",
            "kind": "ServiceAccount",
            "metadata": {"name": name, "namespace": namespace},
        }));
        if !matches!(created, Err(ApiError { code: 409, .. })) {
            must(created);
        }
        let path = format!("/api/v1/namespaces/{namespace}/serviceaccounts/{name}/token");
        let request = json!({"spec": {"expirationSeconds": 86_400}});
        let reply = must(api.try_request("POST", &path, Some(&request)));
        let token = reply["status"]["token"].as_str().expect("a token");
        User::new(
            &format!("system:serviceaccount:{namespace}:{name}"),
            Credential::Token(token.into()),
            self.admin().server,
        )
    }
}

impl User {
    pub(crate) fn new(name: &str, credential: Credential, server: Server) -> Self {
        Self { name: name.into(), credential, server }
    }

    /// The name that the server and its audit log know.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The bearer token of a [`ControlPlane::token_user`].
    #[track_caller]
    pub fn token(&self) -> &str {
        match &self.credential {
            Credential::Token(token) => token,
            Credential::Certificate(_) => panic!("{} has a certificate, not a token", self.name),
        }
    }

    /// The client certificate of any other user.
    #[track_caller]
    pub fn identity(&self) -> &Identity {
        match &self.credential {
            Credential::Certificate(identity) => identity,
            Credential::Token(_) => panic!("{} has a token, not a certificate", self.name),
        }
    }

    /// Grants a list of RBAC rules in all namespaces, and waits until they are in force.
    pub fn allow(self, rules: &Value) -> Self {
        let role = json!({"kind": "ClusterRole", "rules": rules});
        grant(&self.server.admin, "User", &self.name, &role);
        self
    }

    /// Grants a list of RBAC rules in one namespace.
    pub fn allow_in(self, namespace: &str, rules: &Value) -> Self {
        let role = json!({"kind": "Role", "metadata": {"namespace": namespace}, "rules": rules});
        grant(&self.server.admin, "User", &self.name, &role);
        self
    }

    /// Grants every ClusterRole and Role in a YAML file, each Role in its own namespace.
    pub fn allow_manifests(self, file: impl AsRef<Path>) -> Self {
        let mut roles = read_objects(file.as_ref());
        roles.retain(|object| object["kind"] == "ClusterRole" || object["kind"] == "Role");
        assert!(!roles.is_empty(), "{} has no role", file.as_ref().display());
        for role in &roles {
            grant(&self.server.admin, "User", &self.name, role);
        }
        self
    }

    /// Writes a kubeconfig file whose one cluster, user and context are all named `test`.
    pub fn kubeconfig(&self) -> PathBuf {
        self.kubeconfig_via(&self.server.url)
    }

    /// The same credentials and CA, with another server URL.
    pub fn kubeconfig_via(&self, url: &str) -> PathBuf {
        let encode = |pem: &str| BASE64_STANDARD.encode(pem);
        let user = match &self.credential {
            Credential::Token(token) => json!({"token": token}),
            Credential::Certificate(identity) => json!({
                "client-certificate-data": encode(&identity.cert_pem),
                "client-key-data": encode(&identity.key_pem),
            }),
        };
        let ca = encode(&self.server.ca.cert_pem);
        let config = json!({
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "test",
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
            "clusters": [{"name": "test", "cluster": {"server": url, "certificate-authority-data": ca}}],
            "users": [{"name": "test", "user": user}],
        });
        let name = format!("kubeconfig-{:016x}", fastrand::u64(..));
        let path = self.server.dir.join(name);
        std::fs::write(&path, format!("{config:#}")).expect("write a kubeconfig");
        path
    }
}

/// Binds a copy of `role` to a `User` or `Group`, and waits until the authorizer has seen both.
pub(crate) fn grant(admin: &Api, subject_kind: &str, subject: &str, role: &Value) {
    let name = format!("test-{:016x}", fastrand::u64(..));
    let kind = role["kind"].as_str().expect("a role has a kind");
    let namespace = match kind {
        "Role" => role["metadata"]["namespace"].as_str().unwrap_or("default"),
        _ => "",
    };
    let metadata = json!({"name": name, "namespace": namespace});
    let version = format!("{RBAC}/v1");
    // A right that only this role gives, on a resource that does not exist, shows when it is in force.
    let mut rules = role["rules"].as_array().expect("a list of rules").clone();
    rules.push(json!({"apiGroups": ["harness.test"], "resources": [name], "verbs": ["get"]}));
    admin.create(
        &json!({"apiVersion": version, "kind": kind, "metadata": metadata, "rules": rules}),
    );
    admin.create(&json!({
        "apiVersion": version,
        "kind": format!("{kind}Binding"),
        "metadata": metadata,
        "roleRef": {"apiGroup": RBAC, "kind": kind, "name": name},
        "subjects": [{"apiGroup": RBAC, "kind": subject_kind, "name": subject}],
    }));
    let review = json!({
        "apiVersion": "authorization.k8s.io/v1",
        "kind": "SubjectAccessReview",
        "metadata": {},
        "spec": {
            "user": subject,
            "groups": [subject],
            "resourceAttributes":
                {"group": "harness.test", "resource": name, "verb": "get", "namespace": namespace},
        },
    });
    eventually("the role is in force", || admin.create(&review)["status"]["allowed"] == true);
}
