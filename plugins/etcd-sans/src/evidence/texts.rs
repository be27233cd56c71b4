//! The kinds of text that are read: member lists, health replies, certificate files and logs.

use triage_client::{Fold, Line, Sample, TextKind, Weight};

use super::objects::{OPENSHIFT_NAMESPACE, SYSTEM_NAMESPACE};
use super::{health, member_list, pod, tls_log};

const BEGIN: &str = "-----BEGIN CERTIFICATE-----";
const END: &str = "-----END CERTIFICATE-----";

/// The certificate blocks of a PEM file. The same file may hold a key, of which no line is kept.
#[derive(Debug, Clone, Default)]
pub struct Certificates {
    pub pem: String,
    is_inside: bool,
}

impl Fold for Certificates {
    const BYTE_LIMIT: u64 = triage_client::limits::DOCUMENT_BYTES;

    fn line(&mut self, line: &str) -> Line {
        let line = line.trim();
        let is_base64 =
            line.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte));
        let is_kept = line == BEGIN || (self.is_inside && (is_base64 || line == END));
        self.is_inside = is_kept && line != END;
        if !is_kept || line.is_empty() {
            return Line::Dropped;
        }
        self.pem.push_str(line);
        self.pem.push('\n');
        Line::Kept
    }
}

const fn supplied(name: &'static str, what: &'static str, weight: Weight) -> TextKind {
    TextKind {
        name,
        what,
        needles: &[],
        pod_logs: |_| false,
        recognises: |_| false,
        weight,
        to_save: str::to_owned,
    }
}

pub static FETCHED_LIST: TextKind =
    supplied("etcd-fetched-member-list", "reply from etcd", Weight::Exec);
pub static OTHER_LIST: TextKind =
    supplied("etcd-other-member-list", "reply from another etcd", Weight::Exec);
pub static CACERT: TextKind = supplied("etcd-cacert", "CA file", Weight::Needed);
pub static PROBE: TextKind = supplied("etcd-probe", "probe result", Weight::Needed);

pub static LIST_FILE: TextKind = TextKind {
    recognises: |file| file.path.ends_with("member_list.json") || member_list::is_one(file),
    ..supplied("etcd-member-list", "etcd member list", Weight::Needed)
};

pub static HEALTH: TextKind = TextKind {
    recognises: health::is_one,
    ..supplied("etcd-health", "health reply from etcd", Weight::Exec)
};

pub static CERTIFICATE_FILE: TextKind = TextKind {
    recognises: is_certificate_file,
    ..supplied("etcd-certificate", "PEM certificate", Weight::Needed)
};

pub static LOG: TextKind = TextKind {
    name: "etcd-log",
    what: "etcd log",
    needles: tls_log::NEEDLES,
    pod_logs: |log| {
        matches!(&*log.namespace, OPENSHIFT_NAMESPACE | SYSTEM_NAMESPACE)
            && pod::may_be_etcd(&log.pod)
            && pod::is_etcd_container(&log.container)
    },
    recognises: is_log,
    weight: Weight::Log,
    to_save: str::to_owned,
};

fn is_certificate_file(file: &Sample) -> bool {
    (file.is_explicit || has_certificate_extension(file.path))
        && file.head.lines().any(|line| line.trim() == BEGIN)
}

pub fn has_certificate_extension(path: &str) -> bool {
    matches!(path.rsplit_once('.'), Some((_, "crt" | "pem" | "cert" | "cer")))
}

fn is_log(file: &Sample) -> bool {
    const SIGNS: [&str; 11] = [
        "| rafthttp: ",
        "| etcdserver: ",
        "| embed: ",
        "| etcdmain: ",
        r#""caller":"rafthttp/"#,
        r#""caller":"etcdserver/"#,
        r#""caller":"embed/"#,
        r#""caller":"etcdmain/"#,
        r#""caller":"mvcc/"#,
        r#""local-member-id":"#,
        r#""remote-peer-id":"#,
    ];
    // A dump has hundreds of other files, and these scans of each would add up.
    let mut lines = file.head.lines().take(if file.is_explicit { usize::MAX } else { 20 });
    lines.any(|line| {
        SIGNS.iter().any(|sign| line.contains(sign)) || tls_log::parse_line(line).is_some()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_line_of_a_key_is_kept_even_after_a_cut_certificate() {
        let key = "-----BEGIN PRIVATE KEY-----\nCANARY\n-----END PRIVATE KEY-----";
        let file = format!("{key}\n{BEGIN}\nAAAA\n{key}\n  {BEGIN}\n\nBBBB\n{END}\nCANARY\n");
        let mut fold = Certificates::default();
        let kept: Vec<&str> = file.lines().filter(|line| fold.line(line) == Line::Kept).collect();
        assert_eq!(fold.pem, format!("{BEGIN}\nAAAA\n{BEGIN}\nBBBB\n{END}\n"));
        assert!(!kept.concat().contains("CANARY"));
    }
}
