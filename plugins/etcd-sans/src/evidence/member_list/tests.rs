use proptest::prelude::*;

use super::*;

const PEERS: [&str; 2] = ["https://10.0.0.1:2380", "https://[fd00::1]:2380"];
const CLIENT: &str = "https://10.0.0.1:2379";

/// One learner with two peer URLs, in every form that tells of learners.
fn forms(id: u64, name: &str) -> Vec<String> {
    let [a, b] = PEERS;
    let rest = format!(
        r#""name":"{name}","peerURLs":["{a}","{b}"],"clientURLs":["{CLIENT}"],"isLearner":true"#
    );
    vec![
        format!(r#"{{"header":{{"raft_term":2}},"members":[{{"ID":{id},{rest}}}]}}"#),
        format!(r#"{{"header":{{"raft_term":2}},"members":[{{"ID":"{id:x}",{rest}}}]}}"#),
        format!(r#"{{"header":{{"raft_term":"2"}},"members":[{{"ID":"{id}",{rest}}}]}}"#),
        format!("{{\"level\":\"warn\"}}\n[{{\"id\":{id},{rest}}}]\nsh-4.4# "),
        format!("{id:x}, started, {name}, {a},{b}, {CLIENT}, true\n"),
        format!(
            "+--+\n| ID | STATUS | NAME | PEER ADDRS | CLIENT ADDRS | IS LEARNER |\n+--+\n\
             | {id:x} | started | {name} | {a},{b} | {CLIENT} |  true |\n+--+\n"
        ),
        format!(
            "┌──┐\n│ ID │ STATUS │ NAME │ PEER ADDRS │ CLIENT ADDRS │ IS LEARNER │\n├──┤\n\
             │ {id:x} │ started │ {name} │ {a},{b} │ {CLIENT} │  true │\n└──┘\n\
             │ ENDPOINT │ HEALTH │\n│ {CLIENT} │ true │\n"
        ),
        format!(
            "NODE  ID  HOSTNAME  PEER URLS  CLIENT URLS  LEARNER\n\
             10.0.0.1  {id:016x}  {name}  {a},{b}  {CLIENT}  true\n\
             10.0.0.2  {id:016x}  {name}  {a},{b}  {CLIENT}  true\n$ \n"
        ),
        format!(
            "\"MemberID\" : 1\n\"ID\" : {id}\n\"Name\" : \"{name}\"\n\"PeerURL\" : \"{a}\"\n\
             \"PeerURL\" : \"{b}\"\n\"ClientURL\" : \"{CLIENT}\"\n\"IsLearner\" : true\n"
        ),
    ]
}

proptest! {
    #![proptest_config(harness::seeded(256))]

    #[test]
    fn every_form_gives_the_same_member(id: u64, name in "[a-z][a-z0-9.-]{0,20}") {
        let expected = Listed {
            id: Some(MemberId(id)),
            name: name.clone(),
            peer_urls: PEERS.map(|url| url.parse().unwrap()).into(),
            client_urls: vec![CLIENT.parse().unwrap()],
            is_learner: true,
        };
        for text in forms(id, &name) {
            prop_assert_eq!(parse(&text), Ok(vec![expected.clone()]), "{}", text);
        }
    }

    #[test]
    fn no_edit_panics(form in 0..9usize, at in 0..250usize, cut in 0..9usize, junk in ".{0,4}") {
        let text = forms(u64::MAX, "m0").swap_remove(form);
        let (start, end) = (text.chars().take(at), text.chars().skip(at + cut));
        let _ = parse(&start.chain(junk.chars()).chain(end).collect::<String>());
    }
}

#[test]
fn unstarted_members_and_old_clients_are_read() {
    let old =
        "1a, started, m0, https://a:2380, https://a:2379\n2b, unstarted, , https://b:2380, \n";
    let version2 = "1a: name=m0 peerURLs=https://a:2380 clientURLs=https://a:2379 isLeader=true\n\
                    2b[unstarted]: peerURLs=https://b:2380\n";
    let members = parse(old).unwrap();
    assert_eq!((members[1].id, &*members[1].name), (Some(MemberId(0x2b)), ""));
    assert!(members[1].client_urls.is_empty());
    assert_eq!(parse(version2).unwrap(), members);
    let talos = "ID HOSTNAME PEER URLS CLIENT URLS\n1a m0 https://a:2380 https://a:2379\n2b  https://b:2380";
    assert_eq!(parse(talos).unwrap(), members);
    assert_eq!(parse(&format!("```\n{}```\n", old.replace(' ', "\u{a0}"))).unwrap(), members);
}

#[test]
fn damage_is_named() {
    let row = |id: usize| format!("{id:x}, started, m, https://a:2380, https://a:2379, false\n");
    let cases = [
        (format!("{}2, started, m, https://a:2380, https://a:23", row(1)), "line 2 is not a whole"),
        (r#"{"members":[{"ID":1.5e+19,"peerURLs":["http://a:1"]}]}"#.into(), "may have rounded"),
        (r#"{"members":[{"ID":1,"peerURLs":["http://a"#.into(), "its JSON is damaged"),
        (row(1) + "> " + &row(2), "is not a 64-bit integer"),
        ((0..65).map(row).collect(), "limit of 64 members"),
        ("\u{12}\u{2}m0\u{1a}\u{e}https://a:2380".into(), "-w protobuf"),
    ];
    for (text, cause) in cases {
        let error = parse(&text).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn one_text_may_have_a_list_from_each_member() {
    let row = |id: u8, host: &str| {
        format!("{id}, started, m{id}, https://{host}:2380, https://{host}:2379\n")
    };
    let json = |ids: &str| {
        format!(r#"{{"header":{{}},"members":[{ids}]}}"#)
            .replace('@', r#","peerURLs":["http://a:1"]"#)
    };
    let talos = |node: &str, id: u8| format!("{node} {id} m{id} https://a:2380 https://a:2379\n");
    let heading = "NODE ID HOSTNAME PEER URLS CLIENT URLS\n".to_owned();
    let cases = [
        (row(1, "a") + &row(2, "b") + "$ again\n" + &row(1, "c"), vec![2, 1]),
        (json(r#"{"ID":1@}"#) + "\n$ again\n" + &json(r#"{"ID":2@},{"ID":1@}"#), vec![1, 2]),
        (heading + &talos("n1", 2) + &talos("n2", 1) + &talos("n2", 2), vec![1, 2]),
    ];
    for (text, sizes) in cases {
        assert_eq!(Vec::from_iter(parse_all(&text).unwrap().iter().map(Vec::len)), sizes, "{text}");
    }
}
