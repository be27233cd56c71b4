//! What a loose file holds, told without parsing it.

use super::pasted;
use crate::kind::Kind;

/// Whether it opens as Kubernetes objects do. Audit logs and our own files have a kind too.
pub(crate) fn opens_as_objects(head: &str) -> bool {
    let is_content = |line: &&str| {
        !line.starts_with(['#', '%']) && !line.trim_start_matches('-').trim().is_empty()
    };
    let opening: String = head.lines().filter(is_content).flat_map(str::chars).take(200).collect();
    let first_key = opening.trim_start_matches(['{', '[', '-', '"', ' ', '\t']).split_once(':');
    let is_object_key = |(key, _): (&str, &str)| {
        matches!(key.trim_end_matches(['"', ' ']), "apiVersion" | "kind" | "items" | "metadata")
    };
    first_key.is_some_and(is_object_key) && !is_other_api(&opening) && !is_kubeconfig(head)
}

/// For a file that nothing else took: objects with their keys in another order.
pub(crate) fn mentions_objects(head: &str) -> bool {
    let has = |key| has_key(head, key);
    has("apiVersion")
        && (has("kind") || has("items"))
        && !is_other_api(head)
        && !is_kubeconfig(head)
}

/// A kubeconfig has an `apiVersion` and a `kind`, and is no object.
pub fn is_kubeconfig(head: &str) -> bool {
    if head.trim_ascii_start().starts_with('{') {
        return head.contains("\"clusters\"") && head.contains("\"current-context\"");
    }
    head.starts_with("clusters:") || head.contains("\nclusters:")
}

fn has_key(head: &str, key: &str) -> bool {
    if head.trim_ascii_start().starts_with(['{', '[']) {
        return head.contains(&format!("\"{key}\""));
    }
    let key = format!("{key}:");
    head.lines().any(|line| line.trim_start_matches("- ").starts_with(&key))
}

/// Whether the text may hold objects of this kind.
pub(crate) fn mentions(text: &[u8], kind: &Kind) -> bool {
    let mut places = memchr::memmem::find_iter(text, kind.name);
    places.any(|at| follows_kind_key(&text[..at]) && ends_kind(&text[at + kind.name.len()..]))
}

fn follows_kind_key(before: &[u8]) -> bool {
    let key_end = before.iter().rposition(|byte| !b"\"': \t".contains(byte));
    key_end.is_some_and(|end| before[..=end].ends_with(b"kind"))
}

fn ends_kind(after: &[u8]) -> bool {
    after.starts_with(b"List") || !after.first().is_some_and(u8::is_ascii_alphanumeric)
}

fn is_other_api(text: &str) -> bool {
    text.contains("audit.k8s.io/") || text.contains("cluster-triage/")
}

/// Why a file that nothing took cannot be used. `known` lists the plugin's kinds of text.
pub(crate) fn diagnose(head: &str, known: &[&str]) -> String {
    let first = head.trim_start().lines().next().unwrap_or_default();
    let is_heading = |word: &str| word.chars().all(|c| c.is_ascii_uppercase() || "-()".contains(c));
    // Their first bytes that are no text have been replaced.
    let unknown_packing = [("7z\u{fffd}", "7z"), ("Rar!\x1a", "RAR"), ("\x04\"M\x18", "LZ4")];
    if first.is_empty() {
        "it is empty; did the command that wrote it fail?".to_owned()
    } else if let Some((_, name)) = unknown_packing.iter().find(|(sign, _)| head.starts_with(sign))
    {
        format!("it is packed with {name}; unpack it first")
    } else if head.starts_with("\x1b[") {
        "it has a terminal's colour codes; save the output again without colours".to_owned()
    } else if pasted::is_quoted(head.as_bytes()) {
        "each line starts with `>`, as in a quoted mail; remove those marks".to_owned()
    } else if head.contains('\0') {
        "it is binary, or UTF-16 without a byte order mark".to_owned()
    } else if head.contains("-----BEGIN CERTIFICATE-----") && !is_kubeconfig(head) {
        "it is a certificate; cert-audit reads those".to_owned()
    } else if first.starts_with("-----BEGIN ") {
        "it is a PEM file with no certificate".to_owned()
    } else if is_kubeconfig(head) {
        "it is a kubeconfig; give it with --kubeconfig to read its cluster".to_owned()
    } else if first.split_whitespace().count() > 1 && first.split_whitespace().all(is_heading) {
        "it is the table that `kubectl get` prints; add -o json or -o yaml to that command"
            .to_owned()
    } else if first.starts_with("Name:") {
        "it is what `kubectl describe` prints; use `kubectl get` with -o json or -o yaml".to_owned()
    } else if pasted::is_kubectl_error(first) || first.starts_with("No resources found") {
        format!("it holds kubectl's message and no objects: {}", triage_text::shorten(first, 100))
    } else if head.contains("cluster-triage/") {
        "it is a report, not evidence; --save writes evidence that -f reads".to_owned()
    } else {
        let texts: String = known.iter().map(|what| format!(", {what}")).collect();
        format!(
            "it is not one of these: Kubernetes objects as JSON or YAML, a dump's archive{texts}"
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kind_is_mentioned_only_as_the_whole_value_of_its_key() {
        for (text, expected) in [
            ("kind: Node\n", true),
            (r#"{"kind" : "NodeList"}"#, true),
            ("kind: NodePool\n", false),
            ("name: Node\n", false),
            ("Node", false),
        ] {
            assert_eq!(mentions(text.as_bytes(), &crate::kind::NODE), expected, "{text}");
        }
    }

    #[test]
    fn objects_are_told_by_their_keys_in_any_order() {
        for (text, expected) in [
            ("data: {}\nkind: A\napiVersion: v1\n", true),
            (r#" {"a": 1, "items": [], "apiVersion": "v1"}"#, true),
            ("a:\n  kind: A\n  apiVersion: v1\n", false),
            ("kind: Event\napiVersion: audit.k8s.io/v1\n", false),
        ] {
            assert_eq!(mentions_objects(text), expected, "{text}");
        }
    }
}
