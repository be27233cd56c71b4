//! The parts and the words of a path.

pub fn folder(path: &str) -> &str {
    path.rsplit_once(['/', '\\']).map_or("", |(folder, _)| folder)
}

/// The file's name without its extension, or for a key of a Secret or ConfigMap, its folder's.
pub fn title(path: &str) -> &str {
    let last = |path| str::rsplit(path, ['/', '\\']).next().unwrap_or_default();
    let name = last(path);
    match name.rsplit_once('.').map_or(name, |(stem, _)| stem) {
        "tls" | "ca-bundle" if !folder(path).is_empty() => last(folder(path)),
        stem => stem,
    }
}

/// Where `word` last stands in `text` as a whole, so that `m1` is not found in `m10`.
pub fn find_word(text: &str, word: &str) -> Option<usize> {
    if word.is_empty() {
        return None;
    }
    let is_apart = |c: Option<char>| c.is_none_or(|c| !c.is_alphanumeric());
    let mut places = text.rmatch_indices(word).map(|(at, _)| at);
    places.find(|&at| {
        is_apart(text[..at].chars().next_back()) && is_apart(text[at + word.len()..].chars().next())
    })
}

pub fn has_word(text: &str, word: &str) -> bool {
    find_word(text, word).is_some()
}
