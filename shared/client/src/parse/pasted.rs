//! What a terminal adds around a command's output: prompts, and kubectl's notices.

use triage_text::klog;

/// No prompt or notice needs more than this to be told.
const TOLD_BYTES: usize = 300;

fn start_of(line: &[u8]) -> String {
    let start = String::from_utf8_lossy(&line[..line.len().min(TOLD_BYTES)]);
    // A recorded terminal has its colours.
    anstream::adapter::strip_str(&start).to_string().trim_end().to_owned()
}

/// The command of a prompt's line, which may be empty.
fn command_of(line: &str) -> Option<&str> {
    if let Some(rest) = line.strip_prefix('➜') {
        return Some(if rest.split_whitespace().any(is_program) { rest } else { "" });
    }
    // `set -x` prints this.
    if let Some(command) = line.strip_prefix("+ ")
        && command.split(' ').any(is_program)
    {
        return Some(command);
    }
    // Some prompts have two lines.
    if ["╭", "╰", "┌──(", "└─$"].iter().any(|start| line.starts_with(start)) {
        return Some("");
    }
    let mut signs = line.match_indices(['$', '#', '%', '>', '❯']);
    signs.find_map(|(at, sign)| command_after(&line[..at], sign, &line[at + sign.len()..]))
}

/// The command in `rest`, if the sign before it ends a prompt.
fn command_after<'a>(prompt: &str, sign: &str, rest: &'a str) -> Option<&'a str> {
    // cmd.exe puts no space after its prompt.
    if sign == ">" && prompt.get(1..3) == Some(":\\") {
        return Some(rest);
    }
    let command = if rest.is_empty() { rest } else { rest.strip_prefix(' ')? };
    let is_comment = sign == "#" && !command.is_empty();
    let is_shell = ["PS ", "sh-", "bash-"].iter().any(|shell| prompt.starts_with(shell));
    if is_shell || (prompt.is_empty() && !is_comment) {
        return Some(command);
    }
    let is_data =
        prompt.contains(['"', '{', '|']) || prompt.contains(": ") || prompt.split(' ').count() > 4;
    if is_data {
        return None;
    }
    let is_known = command.split_once(' ').is_some_and(|(program, _)| is_program(program));
    let is_waiting = command.is_empty() && sign != ">" && prompt.contains(['~', '/']);
    (prompt.contains('@') || is_known || is_waiting).then_some(command)
}

fn is_program(word: &str) -> bool {
    ["oc", "kubectl", "k", "etcdctl", "talosctl", "curl", "cat", "sudo"].contains(&word)
}

fn is_notice(line: &str) -> bool {
    const STARTS: [&str; 16] = [
        "Warning: ",
        "WARNING: ",
        "Defaulted container ",
        "Defaulting container name ",
        "Use 'oc describe pod/",
        "Flag --",
        "Cluster info dumped to ",
        "Starting pod/",
        "To use host binaries",
        "Removing debug pod",
        "Temporary namespace ",
        "Script started on ",
        "Script done on ",
        "Connection to ",
        "Shared connection to ",
        // Around a block that was copied from a ticket or a chat.
        "```",
    ];
    STARTS.iter().any(|start| line.starts_with(start))
}

/// A line that kubectl itself logs, such as the one about throttling.
fn is_client_log(line: &str) -> bool {
    const SOURCES: [&str; 11] = [
        "request",
        "memcache",
        "warnings",
        "loader",
        "round_trippers",
        "discovery",
        "cached_discovery",
        "envvar",
        "cert_rotation",
        "gcp",
        "azure",
    ];
    let source = line.split_once(".go:").and_then(|(before, _)| before.rsplit(' ').next());
    source.is_some_and(|source| SOURCES.contains(&source)) && is_log(line)
}

fn is_log(line: &str) -> bool {
    klog::parse(line).is_some_and(|record| record.prefix.is_empty())
}

pub(crate) fn is_kubectl_error(line: &str) -> bool {
    ["Error from server", "error:", "Unable to connect", "The connection to the server "]
        .iter()
        .any(|start| line.starts_with(start))
}

/// Whether a line between or below two outputs is no part of them.
pub(crate) fn is_noise(line: &[u8]) -> bool {
    let line = start_of(line);
    command_of(&line).is_some()
        || is_notice(&line)
        || is_log(&line)
        || line.starts_with("No resources found")
}

/// Whether it was copied from a quoted mail. Each of its lines looks like a prompt.
pub(crate) fn is_quoted(head: &[u8]) -> bool {
    let mut lines = head.trim_ascii().split(|byte| *byte == b'\n');
    lines.all(|line| line.starts_with(b">") || line.trim_ascii().is_empty())
        && head.trim_ascii().contains(&b'\n')
}

/// The length of the prompts and notices above an output.
pub(crate) fn preamble_length(head: &[u8]) -> usize {
    if is_quoted(head) {
        return 0;
    }
    let (mut length, mut first_log) = (0, None);
    for line in head.split_inclusive(|byte| *byte == b'\n') {
        let start = start_of(line);
        let is_logged = is_client_log(&start);
        let is_added =
            is_logged || start.is_empty() || is_notice(&start) || command_of(&start).is_some();
        if !is_added || !line.ends_with(b"\n") {
            // An operator's log may begin with the same lines as kubectl's.
            return match first_log {
                Some(first_log) if is_log(&start) => first_log,
                _ => length,
            };
        }
        if is_logged {
            first_log.get_or_insert(length);
        }
        length += line.len();
    }
    first_log.unwrap_or(length)
}

/// A whole text, without what stands above and below the output.
pub(crate) fn without_prompts(text: &[u8]) -> &[u8] {
    without_prompt_below(&text[preamble_length(text)..])
}

/// A whole text, without the prompts that wait for the next command, or the end of a code block.
pub(crate) fn without_prompt_below(mut text: &[u8]) -> &[u8] {
    loop {
        let filled = text.trim_ascii_end();
        let last = memchr::memrchr(b'\n', filled).map_or(0, |at| at + 1);
        let line = start_of(&filled[last..]);
        if last == 0 || !(line == "```" || matches!(command_of(&line), Some("" | "exit"))) {
            return text;
        }
        text = &text[..last];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const THROTTLED: &str = "I0803 10:12:01.123456   12345 request.go:697] Waited for 1.04s\n";

    #[test]
    fn prompts_and_notices_are_skipped_and_data_is_not() {
        let added = [
            "$ oc get csr\n",
            "[root@b ~]# oc get csr\r\n",
            "PS C:\\a> kubectl get\n",
            "C:\\Users\\me>kubectl get\n",
            "me@mac ~ % kubectl get\n",
            "➜  case git:(main) oc get csr\n",
            "me@h:~$ k get\nWarning: old\n",
            "\x1b]0;me@h: ~\x07\x1b[01;32mme@h\x1b[00m:~$ oc get csr\n\x1b[33;1mWarning:\x1b[0m old\n",
            "Script started on 2025-01-01\n┌──(me㉿h)-[~]\n└─$ oc get csr\n",
            "+ oc debug node/m0\nStarting pod/m0-debug ...\nTo use host binaries, run `chroot /host`\n",
            &THROTTLED.repeat(30),
        ];
        for lines in added {
            assert_eq!(preamble_length(format!("{lines}{{\n").as_bytes()), lines.len(), "{lines}");
        }
        for data in [
            "# HELP a b\n",
            "{\"a\": \"me@h$ x\"}\n",
            "kind: List # all\n",
            "┌──────┬─────┐\n",
            "note: a@b > c\n",
            "I0101 1 a.go:1] a b@c -> d\n",
            THROTTLED,
            &format!("{THROTTLED}I0803 10:12:02.000000 1 event.go:1] Event\n"),
        ] {
            assert_eq!(preamble_length(data.as_bytes()), 0, "{data}");
        }
    }

    #[test]
    fn only_a_waiting_prompt_is_cut_from_the_end() {
        for below in ["[me@h ~]$ ", "sh-4.4# exit\r\n$\n", "PS C:\\a>", "~/case $ \n\n"] {
            assert_eq!(without_prompt_below(format!("a\n{below}").as_bytes()), b"a\n", "{below}");
        }
        for text in ["a\nb@c > d\n", "a\n99%\n", "a\n\n", "a\n</html>"] {
            assert_eq!(without_prompt_below(text.as_bytes()), text.as_bytes());
        }
    }
}
