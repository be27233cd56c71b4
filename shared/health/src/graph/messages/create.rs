//! Why the API server refuses to create a pod.

use super::names::webhook_in;
use super::words::{after, between, innermost};

#[derive(Debug, PartialEq)]
pub enum Refusal<'a> {
    Quota {
        name: &'a str,
        detail: &'a str,
    },
    PodSecurity {
        level: &'a str,
        detail: &'a str,
    },
    /// With the constraints that the account may use, and what each objects to.
    Scc(Vec<&'a str>),
    NoServiceAccount(&'a str),
    WebhookDenies {
        name: &'a str,
        detail: &'a str,
    },
    WebhookFails {
        name: &'a str,
        detail: &'a str,
    },
    Other(&'a str),
}

impl<'a> Refusal<'a> {
    pub fn parse(message: &'a str) -> Self {
        Self::known(message).unwrap_or_else(|| {
            let rest = after(message, "is forbidden: ").or(after(message, "Error creating: "));
            Self::Other(rest.unwrap_or(message))
        })
    }

    fn known(message: &'a str) -> Option<Self> {
        if let Some(name) = webhook_in(message) {
            let call = after(message, "\": ")?;
            let detail = call.rsplit_once("s\": ").map_or(call, |(_, error)| error);
            return Some(Self::WebhookFails { name, detail: innermost(detail) });
        }
        if let Some(name) = between(message, "admission webhook \"", "\" denied the request") {
            let detail = after(message, "denied the request")?.trim_start_matches([':', ' ']);
            return Some(Self::WebhookDenies { name, detail });
        }
        if let Some(rest) = after(message, "exceeded quota: ").or(after(message, "failed quota: "))
        {
            let (name, detail) = rest.split_once([',', ':'])?;
            return Some(Self::Quota { name, detail: detail.trim() });
        }
        if let Some(rest) = after(message, "violates PodSecurity \"") {
            let (level, detail) = rest.split_once("\": ")?;
            return Some(Self::PodSecurity { level, detail });
        }
        if let Some(rest) = after(message, "against any security context constraint: ") {
            let objections = rest.trim_matches(['[', ']']).split("provider ");
            let of_usable = objections.filter(|own| !own.contains("not usable by user"));
            let trimmed = of_usable.map(|own| own.trim_end_matches([',', ' ']));
            return Some(Self::Scc(trimmed.filter(|own| !own.is_empty()).collect()));
        }
        between(message, "serviceaccount \"", "\" not found").map(Self::NoServiceAccount)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_refusal_is_told_apart() {
        let cases = [
            (
                "exceeded quota: q, used: pods=2",
                Refusal::Quota { name: "q", detail: "used: pods=2" },
            ),
            (
                "violates PodSecurity \"baseline:latest\": hostPath",
                Refusal::PodSecurity { level: "baseline:latest", detail: "hostPath" },
            ),
            (
                "unable to validate against any security context constraint: [provider \"a\": \
                 Forbidden: not usable by user or serviceaccount, provider b: .runAsUser: 0]",
                Refusal::Scc(vec!["b: .runAsUser: 0"]),
            ),
            ("serviceaccount \"s\" not found", Refusal::NoServiceAccount("s")),
            (
                "failed calling webhook \"w\": Post \"https://a.b.svc?timeout=10s\": x509: old",
                Refusal::WebhookFails { name: "w", detail: "x509: old" },
            ),
            (
                "admission webhook \"w\" denied the request: no",
                Refusal::WebhookDenies { name: "w", detail: "no" },
            ),
            ("no PriorityClass with name p", Refusal::Other("no PriorityClass with name p")),
        ];
        for (message, expected) in cases {
            let whole = format!("Error creating: pods \"a-\" is forbidden: {message}");
            assert_eq!(Refusal::parse(&whole), expected);
        }
    }
}
