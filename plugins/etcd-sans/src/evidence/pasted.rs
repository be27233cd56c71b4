//! Text that was copied from a terminal or a web page.

/// A terminal adds colours and carriage returns, and a web page no-break spaces. etcdctl 3.7 draws
/// its tables with box characters.
pub fn plain(text: &str) -> String {
    let text = anstream::adapter::strip_str(text).to_string();
    text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ").replace('│', "|")
}

/// `number` counts from 0.
pub fn not_whole(number: usize) -> String {
    format!("line {} is not a whole row. It may be truncated or wrapped", number + 1)
}
