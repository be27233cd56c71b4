//! Long text made short. No word is split. The text is masked first, as a cut could hide a secret
//! from the mask.

use crate::redact;

const LONGEST_WORD: usize = 80;

/// At most `most` characters, ending in `…` if any were cut.
pub fn shorten(text: &str, most: usize) -> String {
    let text = redact::text(text);
    if text.chars().nth(most).is_none() {
        return text.into_owned();
    }
    let start = whole_words(text.chars(), most.saturating_sub(1));
    start.into_iter().chain(['…']).collect()
}

/// At most `most` characters, with `…` in place of the middle. A message has its cause at the end.
pub fn cut_middle(text: &str, most: usize) -> String {
    let text = redact::text(text);
    if text.chars().nth(most).is_none() {
        return text.into_owned();
    }
    let start = whole_words(text.chars(), most / 3);
    let end = whole_words(text.chars().rev(), most.saturating_sub(most / 3 + 3));
    start.into_iter().chain(" … ".chars()).chain(end.into_iter().rev()).collect()
}

/// The first words that fit in `most` characters. A name or a list that is too long for a word is
/// cut at its punctuation.
fn whole_words(text: impl Iterator<Item = char>, most: usize) -> Vec<char> {
    let mut kept = Vec::from_iter(text.take(most + 1));
    let at_space = kept
        .iter()
        .rposition(|c| c.is_whitespace())
        .filter(|at| *at > 0 && most - at <= LONGEST_WORD);
    let at_sign = kept.iter().rposition(|c| !c.is_alphanumeric()).filter(|at| *at > 0);
    kept.truncate(at_space.or(at_sign).unwrap_or(most));
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_length_splits_a_word() {
        let message =
            "cannot start: the Secret router-certs-default was not found in the namespace";
        let words = Vec::from_iter(message.split(' '));
        for most in 30..message.len() {
            for cut in [shorten(message, most), cut_middle(message, most)] {
                assert!(cut.chars().count() <= most && cut.contains('…'), "{cut}");
                let mut kept = cut.split([' ', '…']).filter(|word| !word.is_empty());
                assert!(kept.all(|word| words.contains(&word)), "{cut}");
            }
        }
        assert_eq!(shorten(message, message.len()), message);
    }

    #[test]
    fn text_without_spaces_is_cut_at_punctuation_or_else_anywhere() {
        assert_eq!(shorten("4.15.0-nightly-2023", 12), "4.15.0…");
        assert_eq!(
            cut_middle("config-1,scheduler-pod-1,serviceaccount-1", 30),
            "config-1 … serviceaccount-1"
        );
        let list = format!("missing: {}the-cause !", "a-name,".repeat(100));
        assert!(cut_middle(&list, 150).ends_with("a-name,the-cause !"));
        assert_eq!(shorten(&"é".repeat(9), 4), "ééé…");
    }
}
