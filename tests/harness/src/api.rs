//! A small blocking client, for setting a scene and for stand-in operators.

use std::collections::HashMap;
use std::fmt;
use std::path::Path;
use std::sync::{Arc, Mutex};

use serde::Deserialize;
use serde_json::{Value, json};
use ureq::tls::{Certificate, ClientCert, PrivateKey, RootCerts, TlsConfig};

use crate::pki::Identity;
use crate::wait::PATIENCE;

/// A failed request.
#[derive(Debug, Clone)]
pub struct ApiError {
    /// The HTTP status, or 0 if there was no answer.
    pub code: u16,
    pub message: String,
}

impl fmt::Display for ApiError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} (status {})", self.message, self.code)
    }
}

impl std::error::Error for ApiError {}

type Result<T> = std::result::Result<T, ApiError>;

/// Names an object: its URL path, or the object itself (`apiVersion`, `kind` and `metadata`).
pub trait Target {
    fn path(&self, api: &Api) -> Result<String>;
}

impl Target for str {
    fn path(&self, _: &Api) -> Result<String> {
        Ok(self.into())
    }
}

impl Target for String {
    fn path(&self, _: &Api) -> Result<String> {
        Ok(self.clone())
    }
}

impl Target for Value {
    fn path(&self, api: &Api) -> Result<String> {
        let name = text(&self["metadata"]["name"]);
        Ok(format!("{}/{name}", api.collection(self)?.path))
    }
}

impl<T: Target + ?Sized> Target for &T {
    fn path(&self, api: &Api) -> Result<String> {
        (**self).path(api)
    }
}

/// A handle on the API server. Clones are cheap and may go to other threads.
#[derive(Clone)]
pub struct Api {
    server: Arc<Server>,
    impersonation: Vec<(&'static str, String)>,
}

struct Server {
    url: String,
    agent: ureq::Agent,
    /// By the path of their group and version.
    resources: Mutex<HashMap<String, Vec<Resource>>>,
}

#[derive(Deserialize)]
struct Resource {
    name: String,
    kind: String,
    namespaced: bool,
}

struct Collection {
    path: String,
    has_status: bool,
}

impl Api {
    pub(crate) fn new(url: &str, ca: &Identity, client: &Identity) -> Self {
        let certificate = |of: &Identity| Certificate::from_der(&of.cert_der).to_owned();
        let key = PrivateKey::from_pem(client.key_pem.as_bytes()).expect("a PEM key");
        let client = ClientCert::new_with_certs(&[certificate(client)], key);
        let tls = TlsConfig::builder()
            .unversioned_rustls_crypto_provider(crate::tls::provider())
            .root_certs(RootCerts::new_with_certs(&[certificate(ca)]))
            .client_cert(Some(client))
            .build();
        let config = ureq::Agent::config_builder()
            .tls_config(tls)
            .proxy(None)
            .user_agent("harness")
            .http_status_as_error(false)
            .timeout_global(Some(PATIENCE))
            .build();
        let server = Server { url: url.into(), agent: config.into(), resources: Mutex::default() };
        Self { server: Arc::new(server), impersonation: Vec::new() }
    }

    /// The same server, acting as this user with these groups.
    pub fn as_user(&self, name: &str, groups: &[&str]) -> Self {
        let mut impersonation = vec![("Impersonate-User", name.to_owned())];
        impersonation.extend(groups.iter().map(|&g| ("Impersonate-Group", g.to_owned())));
        Self { server: self.server.clone(), impersonation }
    }

    /// Any request. A `PATCH` is a merge patch. A reply that is not JSON comes back as a string.
    pub fn try_request(&self, method: &str, path: &str, body: Option<&Value>) -> Result<Value> {
        let failure = |code, cause: &dyn fmt::Display| ApiError {
            code,
            message: format!("{method} {path}: {cause}"),
        };
        let content_type = match method {
            "PATCH" => "application/merge-patch+json",
            _ => "application/json",
        };
        let mut request = ureq::http::Request::builder()
            .method(method)
            .uri(format!("{}{path}", self.server.url))
            .header("Content-Type", content_type);
        for (name, value) in &self.impersonation {
            request = request.header(*name, value);
        }
        let request = request
            .body(body.map(Value::to_string).unwrap_or_default())
            .map_err(|error| failure(0, &error))?;
        let agent = &self.server.agent;
        let mut response = agent.run(request).map_err(|error| failure(0, &error))?;
        let bytes = response.body_mut().with_config().read_to_vec();
        let bytes = bytes.map_err(|error| failure(0, &error))?;
        let reply: Value = serde_json::from_slice(&bytes)
            .unwrap_or_else(|_| String::from_utf8_lossy(&bytes).into());
        if response.status().is_success() {
            return Ok(reply);
        }
        let cause = reply.get("message").unwrap_or(&reply);
        Err(failure(response.status().as_u16(), &text(cause)))
    }

    pub fn try_get(&self, target: impl Target) -> Result<Value> {
        self.try_request("GET", &target.path(self)?, None)
    }

    /// The items at a collection's path, each with its `apiVersion` and `kind`.
    pub fn try_list(&self, path: &str) -> Result<Vec<Value>> {
        let mut list = self.try_get(path)?;
        let Some(Value::Array(mut items)) = list.get_mut("items").map(Value::take) else {
            return Err(ApiError { code: 0, message: format!("{path} is not a list") });
        };
        for item in &mut items {
            item["apiVersion"] = list["apiVersion"].clone();
            item["kind"] = text(&list["kind"]).trim_end_matches("List").into();
        }
        Ok(items)
    }

    /// Creates the object, its namespace if that is missing, and its `status` if it has one.
    ///
    /// The namespace and the status are written as the admin, whoever creates the object.
    pub fn try_create(&self, object: &Value) -> Result<Value> {
        let admin = Self { server: self.server.clone(), impersonation: Vec::new() };
        let collection = self.collection(object)?;
        let mut object = object.clone();
        if let Some(metadata) = object["metadata"].as_object_mut() {
            metadata.remove("resourceVersion");
        }
        let post = || self.try_request("POST", &collection.path, Some(&object));
        let created = match (post(), object["metadata"]["namespace"].as_str()) {
            (Err(ApiError { code: 404, .. }), Some(name)) => {
                let namespace = json!({"metadata": {"name": name}});
                match admin.try_request("POST", "/api/v1/namespaces", Some(&namespace)) {
                    Ok(_) | Err(ApiError { code: 409, .. }) => post()?,
                    Err(error) => return Err(error),
                }
            }
            (outcome, _) => outcome?,
        };
        let status = &object["status"];
        if !collection.has_status || status.as_object().is_none_or(|fields| fields.is_empty()) {
            return Ok(created);
        }
        // Approved and Denied can be set only through a subresource of their own.
        if object["kind"] == "CertificateSigningRequest" && status["conditions"].is_array() {
            let conditions = json!({"status": {"conditions": status["conditions"]}});
            admin.try_patch(format!("{}/approval", created.path(self)?), &conditions)?;
        }
        admin.try_patch_status(&created, &json!({"status": status}))
    }

    /// A JSON merge patch. With `metadata.resourceVersion` in it, a newer object gives a 409.
    pub fn try_patch(&self, target: impl Target, patch: &Value) -> Result<Value> {
        self.try_request("PATCH", &target.path(self)?, Some(patch))
    }

    /// A merge patch such as `{"status": {…}}`, through the status subresource.
    #[track_caller]
    pub fn try_patch_status(&self, target: impl Target, patch: &Value) -> Result<Value> {
        assert!(patch.get("status").is_some(), "no `status` in {patch}");
        self.try_patch(format!("{}/status", target.path(self)?), patch)
    }

    /// Deletes with no grace period, since no kubelet is there to end a pod.
    pub fn try_delete(&self, target: impl Target) -> Result<Value> {
        let options = json!({"gracePeriodSeconds": 0});
        self.try_request("DELETE", &target.path(self)?, Some(&options))
    }

    #[track_caller]
    pub fn get(&self, target: impl Target) -> Value {
        must(self.try_get(target))
    }

    #[track_caller]
    pub fn list(&self, path: &str) -> Vec<Value> {
        must(self.try_list(path))
    }

    #[track_caller]
    pub fn create(&self, object: &Value) -> Value {
        must(self.try_create(object))
    }

    /// Creates every object in a YAML or JSON file, in order.
    #[track_caller]
    pub fn create_from(&self, file: impl AsRef<Path>) -> Vec<Value> {
        let objects = read_objects(file.as_ref());
        must(objects.iter().map(|o| self.try_create(o)).collect())
    }

    #[track_caller]
    pub fn patch(&self, target: impl Target, patch: &Value) -> Value {
        must(self.try_patch(target, patch))
    }

    #[track_caller]
    pub fn patch_status(&self, target: impl Target, patch: &Value) -> Value {
        must(self.try_patch_status(target, patch))
    }

    #[track_caller]
    pub fn delete(&self, target: impl Target) {
        must(self.try_delete(target));
    }

    /// Approves the CertificateSigningRequest of this name.
    #[track_caller]
    pub fn approve(&self, name: &str) -> Value {
        let approved = json!({"type": "Approved", "status": "True", "reason": "Test"});
        self.patch(
            format!("/apis/certificates.k8s.io/v1/certificatesigningrequests/{name}/approval"),
            &json!({"status": {"conditions": [approved]}}),
        )
    }

    /// Where objects of this one's kind and namespace live, by the server's discovery.
    fn collection(&self, object: &Value) -> Result<Collection> {
        let (version, kind) = (text(&object["apiVersion"]), text(&object["kind"]));
        let root = if version.contains('/') { "apis" } else { "api" };
        let group = format!("/{root}/{version}");
        let locate = |resources: &Vec<Resource>| {
            let mut top_level = resources.iter().filter(|r| !r.name.contains('/'));
            let resource = top_level.find(|resource| resource.kind == kind)?;
            let name = &resource.name;
            let namespace = object["metadata"]["namespace"].as_str();
            let path = if resource.namespaced {
                let namespace = namespace.unwrap_or("default");
                format!("{group}/namespaces/{namespace}/{name}")
            } else {
                format!("{group}/{name}")
            };
            let status = format!("{name}/status");
            let has_status = resources.iter().any(|resource| resource.name == status);
            Some(Collection { path, has_status })
        };
        let cache = &self.server.resources;
        if let Some(known) = cache.lock().unwrap().get(&group).and_then(locate) {
            return Ok(known);
        }
        let listed = self.try_get(&group)?;
        let resources = Vec::deserialize(&listed["resources"]).unwrap_or_default();
        let found = locate(&resources);
        cache.lock().unwrap().insert(group.clone(), resources);
        found.ok_or_else(|| ApiError {
            code: 404,
            message: format!("the server has no kind {kind:?} in {version:?}"),
        })
    }
}

/// The objects in a YAML or JSON file, with lists flattened.
pub(crate) fn read_objects(file: &Path) -> Vec<Value> {
    let name = file.display();
    let yaml = std::fs::read_to_string(file).unwrap_or_else(|error| panic!("{name}: {error}"));
    let documents: Vec<Value> =
        serde_saphyr::from_multiple(&yaml).unwrap_or_else(|error| panic!("{name}: {error}"));
    let flatten = |document: Value| match document["items"].as_array() {
        Some(items) => items.clone(),
        None => vec![document],
    };
    documents.into_iter().flat_map(flatten).collect()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

#[track_caller]
pub(crate) fn must<T>(outcome: Result<T>) -> T {
    match outcome {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}
