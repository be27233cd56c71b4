//! The words for a request that was forbidden. Archives store them, so they are also read back.

use std::fmt;

const UNKNOWN_USER: &str = "this user";

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Denial<'a> {
    pub user: Option<&'a str>,
    /// `list pods in shop`.
    pub action: &'a str,
}

impl<'a> Denial<'a> {
    pub const LEAD: &'static str = "forbidden: ";

    pub fn parse(reason: &'a str) -> Option<Self> {
        let (who, action) = reason.strip_prefix(Self::LEAD)?.rsplit_once(" may not ")?;
        Some(Self { user: who.strip_prefix("user "), action })
    }

    /// Whether a read role would have allowed it. None has Secrets or exec.
    pub fn is_of_a_reader(&self) -> bool {
        let mut words = self.action.split(' ');
        let is_read = words.next().is_some_and(|verb| ["get", "list", "watch"].contains(&verb));
        is_read
            && words.next().is_some_and(|what| !what.starts_with("secrets") && what != "pods/exec")
    }
}

impl fmt::Display for Denial<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let who = self.user.map_or(UNKNOWN_USER.to_owned(), |name| format!("user {name}"));
        write!(f, "{}{who} may not {}", Self::LEAD, self.action)
    }
}
