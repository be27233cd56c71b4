//! From OpenShift 4.14, a MachineConfigPool lists the CAs that its kubelets trust. In an Insights
//! archive, nothing else dates them.

use jiff::Timestamp;
use serde::Deserialize;

use crate::object::or_default;

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Pool {
    metadata: Name,
    #[serde(deserialize_with = "or_default")]
    status: Status,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Name {
    name: String,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Status {
    #[serde(deserialize_with = "or_default")]
    cert_expirys: Vec<CertExpiry>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct CertExpiry {
    subject: String,
    /// RFC 3339. OpenShift 4.14 wrote another form.
    expiry: Option<String>,
}

pub struct ListedSigner<'a> {
    pub subject: &'a str,
    pub common_name: &'a str,
    pub not_after: Timestamp,
}

impl Pool {
    pub fn name(&self) -> &str {
        &self.metadata.name
    }

    /// Those that have a name and a date.
    pub fn signers(&self) -> impl Iterator<Item = ListedSigner<'_>> {
        self.status.cert_expirys.iter().filter_map(|CertExpiry { subject, expiry }| {
            let common_name = subject.split(',').find_map(|part| part.strip_prefix("CN="))?;
            Some(ListedSigner { subject, common_name, not_after: expiry.as_ref()?.parse().ok()? })
        })
    }
}
