//! Who the server takes us for, and what it lets us do. Both are reviews, which store nothing.

use http::Method;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::list::parse;
use super::{Cluster, Failure};

/// A verb on a resource. Empty fields are left out.
#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct Permission<'a> {
    pub verb: &'a str,
    pub group: &'a str,
    pub resource: &'a str,
    pub subresource: &'a str,
    pub namespace: &'a str,
    pub name: &'a str,
}

impl std::fmt::Display for Permission<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} {}", self.verb, self.resource)?;
        let parts = [
            (".", self.group),
            ("/", self.subresource),
            (" ", self.name),
            (" in ", self.namespace),
        ];
        parts
            .iter()
            .filter(|(_, part)| !part.is_empty())
            .try_for_each(|(lead, part)| write!(f, "{lead}{part}"))
    }
}

impl Cluster {
    async fn review<T: DeserializeOwned>(
        &self,
        group: &str,
        kind: &str,
        spec: serde_json::Value,
    ) -> Result<T, Failure> {
        #[derive(Deserialize)]
        struct Review<T> {
            status: T,
        }
        let path = format!("/apis/{group}/v1/{}s", kind.to_lowercase());
        let mut body = json!({"apiVersion": format!("{group}/v1"), "kind": kind});
        if !spec.is_null() {
            body["spec"] = spec;
        }
        let reply = self
            .http()
            .retried(Method::POST, &path, "application/json", body.to_string().into(), true)
            .await?;
        Ok(parse::<Review<T>>(&reply)?.status)
    }

    /// The server's name for this user. Before Kubernetes 1.28 only OpenShift tells.
    pub async fn whoami(&self) -> String {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Status {
            user_info: User,
        }
        #[derive(Deserialize)]
        struct User {
            username: String,
        }
        #[derive(Deserialize)]
        struct Named {
            metadata: Name,
        }
        #[derive(Deserialize)]
        struct Name {
            name: String,
        }
        if let Ok(status) =
            self.review::<Status>("authentication.k8s.io", "SelfSubjectReview", json!(null)).await
        {
            return status.user_info.username;
        }
        let reply = self.http().get("/apis/user.openshift.io/v1/users/~").await;
        if let Ok(user) = reply.and_then(|body| parse::<Named>(&body)) {
            return user.metadata.name;
        }
        (self.0.impersonates.clone())
            .or(self.0.user.as_ref().map(|user| format!("the kubeconfig's user {user}")))
            .unwrap_or_else(|| "an unknown user".to_owned())
    }

    pub async fn may(&self, permission: Permission<'_>) -> Result<bool, Failure> {
        #[derive(Deserialize)]
        struct Status {
            allowed: bool,
        }
        let spec = json!({"resourceAttributes": permission});
        Ok(self
            .review::<Status>("authorization.k8s.io", "SelfSubjectAccessReview", spec)
            .await?
            .allowed)
    }
}
