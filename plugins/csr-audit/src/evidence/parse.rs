//! The parsers of this plugin's own formats, for property tests and fuzzing.

pub use super::inventory::{Inventory, parse_inventory};
pub use super::metrics::{Reading, parse_exposition, parse_query_result};
pub use super::pkcs10::{Pkcs10, parse_request};
