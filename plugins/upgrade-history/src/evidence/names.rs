//! Names that OpenShift fixes.

/// Where the cluster-version operator (CVO) runs, and writes its events.
pub const VERSION_NAMESPACE: &str = "openshift-cluster-version";

pub const AVAILABLE: &str = "Available";
pub const DEGRADED: &str = "Degraded";
pub const FAILING: &str = "Failing";
pub const PROGRESSING: &str = "Progressing";
pub const UPGRADEABLE: &str = "Upgradeable";
/// The one entry of an operator's versions that says that it has rolled out.
pub const OPERATOR_VERSION: &str = "operator";
