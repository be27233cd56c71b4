//! The size of a member's database, against its quota.

use super::{Layout, Member};

const GIB: u64 = 1 << 30;
const ETCD_DEFAULT: u64 = 2 * GIB;
const OPENSHIFT_DEFAULT: u64 = 8 * GIB;
const WARNING_PERCENT: u64 = 80;

/// In bytes.
#[derive(Debug, Clone, Copy)]
pub struct Database {
    pub size: u64,
    pub in_use: Option<u64>,
    pub quota: Option<u64>,
    /// No source gives the quota, so it is the distribution's default.
    pub is_quota_assumed: bool,
}

impl Database {
    pub fn of(member: &Member, layout: Layout) -> Option<Self> {
        let status = member.status.as_ref()?;
        let flag = member.pod.and_then(|pod| pod.flag("quota-backend-bytes")?.parse().ok());
        let newest_page = member.scrapes.iter().max_by_key(|page| page.started);
        let stated =
            [status.quota, newest_page.and_then(|page| page.quota), flag, member.activity.quota];
        let given = stated.into_iter().flatten().find(|quota| *quota > 0);
        let default = if layout == Layout::OpenShift { OPENSHIFT_DEFAULT } else { ETCD_DEFAULT };
        // A database cannot grow far past its quota, so a larger one has another.
        let assumed = Some(default).filter(|quota| status.size <= quota + quota / 10);
        Some(Self {
            size: status.size,
            in_use: status.size_in_use,
            quota: given.or(assumed),
            is_quota_assumed: given.is_none(),
        })
    }

    pub fn percent(self) -> Option<u64> {
        Some(self.size.saturating_mul(100) / self.quota?)
    }

    pub fn is_near_quota(self) -> bool {
        self.percent() >= Some(WARNING_PERCENT)
    }

    /// Whether defragmenting alone brings it back under the warning level. `None` if unknown.
    pub fn is_fragmented(self) -> Option<bool> {
        Some(!Self { size: self.in_use?, ..self }.is_near_quota())
    }
}
