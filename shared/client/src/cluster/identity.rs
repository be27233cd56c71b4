//! Who the server takes us for, and what it lets us do. Both are reviews, which store nothing.

use http::Method;
use k8s_openapi::api::authentication::v1::SelfSubjectReview;
use k8s_openapi::api::authorization::v1::SelfSubjectAccessReview;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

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
        for (lead, part) in parts {
            if !part.is_empty() {
                write!(f, "{lead}{part}")?;
            }
        }
        Ok(())
    }
}

#[derive(Deserialize)]
struct OpenShiftUser {
    metadata: ObjectMeta,
}

impl Cluster {
    /// The server's name for this user. Before Kubernetes 1.28 only OpenShift tells.
    pub async fn whoami(&self) -> String {
        if let Some(name) = self.name_by_review().await {
            return name;
        }
        if let Some(name) = self.name_by_openshift().await {
            return name;
        }
        match (&self.0.impersonates, &self.0.user) {
            (Some(impersonated), _) => impersonated.clone(),
            (None, Some(user)) => format!("the kubeconfig's user {user}"),
            (None, None) => "an unknown user".to_owned(),
        }
    }

    pub async fn may(&self, permission: Permission<'_>) -> Result<bool, Failure> {
        let review = json!({
            "apiVersion": "authorization.k8s.io/v1",
            "kind": "SelfSubjectAccessReview",
            "spec": {"resourceAttributes": permission},
        });
        let path = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews";
        let reply: SelfSubjectAccessReview = self.review(path, review).await?;
        let allowed = reply.status.map(|status| status.allowed);
        allowed.ok_or_else(|| Failure::Unusable("the access review has no answer".to_owned()))
    }

    async fn name_by_review(&self) -> Option<String> {
        let review = json!({"apiVersion": "authentication.k8s.io/v1", "kind": "SelfSubjectReview"});
        let path = "/apis/authentication.k8s.io/v1/selfsubjectreviews";
        let reply: SelfSubjectReview = self.review(path, review).await.ok()?;
        reply.status?.user_info?.username
    }

    async fn name_by_openshift(&self) -> Option<String> {
        let body = self.http().get("/apis/user.openshift.io/v1/users/~").await.ok()?;
        parse::<OpenShiftUser>(&body).ok()?.metadata.name
    }

    async fn review<T: DeserializeOwned>(&self, path: &str, review: Value) -> Result<T, Failure> {
        let body = review.to_string().into();
        parse(&self.http().retried(Method::POST, path, "application/json", body, true).await?)
    }
}
