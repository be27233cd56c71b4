//! Small tools for the text of errors.

use triage_text as text;
pub use triage_text::{after, between, has_any};

/// The characters of a message that a first line quotes.
const QUOTED: usize = 240;
/// A UID or a digest has this many characters or more.
const ID_LENGTH: usize = 32;

/// What follows the last quoted name or URL, as in Go's `Get "URL": error`.
pub fn after_last_quote(error: &str) -> &str {
    error.rsplit_once("\": ").map_or(error, |(_, rest)| rest)
}

/// A message for a first line: masked, on one line, and without its middle if it is long.
pub fn brief(message: &str) -> String {
    let line = without_ids(&text::one_line(message));
    text::cut_middle(line.trim_end_matches(['.', ':', ' ']), QUOTED)
}

/// Each UID or digest as its first few characters.
fn without_ids(line: &str) -> String {
    let is_part = |c: char| c.is_ascii_hexdigit() || c == '-';
    let mut short = String::new();
    for piece in line.split_inclusive(|c| !is_part(c)) {
        let id = piece.trim_end_matches(|c| !is_part(c));
        if id.len() < ID_LENGTH {
            short += piece;
        } else {
            short += &format!("{}…{}", &id[..8], &piece[id.len()..]);
        }
    }
    short
}

/// An error without the layers that the kubelet and the runtime wrap around it.
pub fn innermost(message: &str) -> &str {
    const LAYERS: [&str; 9] = [
        "desc = ",
        "failed (add): ",
        "error adding container to network ",
        "failed to configure pod interface: ",
        "unable to start container process: ",
        "starting container process caused",
        "container create failed: ",
        "Error response from daemon: ",
        "Output: ",
    ];
    let mut inner = message;
    for layer in LAYERS {
        if let Some((_, rest)) = inner.rsplit_once(layer)
            && !rest.trim().is_empty()
        {
            inner = rest;
        }
    }
    // Multus follows the error with the request.
    let inner = inner.split("': ContainerID:").next().unwrap_or(inner);
    inner.trim_start_matches([':', ' ']).trim_end_matches(": unknown").trim()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_message_keeps_its_start_and_its_end_in_whole_words() {
        let long = format!("cannot start: {} disk is full.", "because of this: ".repeat(40));
        let cut = brief(&long);
        assert!(cut.starts_with("cannot start: ") && cut.ends_with(" disk is full"), "{cut}");
        assert!(
            cut.split(' ')
                .all(|word| word == "…" || long.contains(&format!("{word} ")) || word == "full")
        );
        assert!(cut.len() <= QUOTED + 5);
        assert_eq!(brief("no 68eb18a8-3d1c-4adf-a87f-583b93add6f6: é"), "no 68eb18a8…: é");
        assert!(brief(&"é".repeat(500)).chars().count() <= QUOTED);
    }

    #[test]
    fn the_runtimes_layers_are_taken_off() {
        let sandbox = "Failed to create pod sandbox: rpc error: code = Unknown desc = failed to \
            setup network: plugin type=\"bridge\" failed (add): no IP addresses available";
        assert_eq!(innermost(sandbox), "no IP addresses available");
        assert_eq!(innermost("plain"), "plain");
    }
}
