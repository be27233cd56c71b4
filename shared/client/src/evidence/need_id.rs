use std::any::TypeId;

/// Tells one need from the others of its run.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct NeedId {
    pub(super) what: String,
    pub(super) shape: TypeId,
    pub(super) is_identity: bool,
}
