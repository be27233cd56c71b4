use proptest::prelude::*;

use super::*;
use crate::evidence::member_id::MemberId;
use crate::evidence::url::Url;

const URL: &str = "https://10.0.0.1:2379";
const FAILED: [&str; 4] = [
    r#"[{"endpoint":"URL","health":false,"took":"5s","error":"context deadline exceeded"}]"#,
    "{\"level\":\"warn\"}\n[root@m0 ~]# etcdctl\nURL is unhealthy: context deadline exceeded\nError: unhealthy cluster",
    "| ENDPOINT | HEALTH | TOOK | ERROR |\n+--+\n| URL | false | 5s | context deadline |\n| | | | exceeded |",
    "┌─┐\n│ ENDPOINT │ HEALTH │ TOOK │ ERROR │\n│ 10.0.0.1:2379 │ false │ 5s │ context deadline exceeded │",
];
const FULL: [&str; 4] = [
    r#"[{"Endpoint":"URL","Status":{"header":{"member_id":255},"dbSize":2100000000,"leader":255,"raftTerm":2,"errors":["memberID:255 alarm:NOSPACE "]}}]"#,
    "URL, ff, 3.4.16, 2.1 GB, true, false, 2, 9, 9, memberID:255 alarm:NOSPACE ",
    "URL, ff, 3.6.1, 3.6.0, 2.1 GB, , 0%, 0 B, true, false, 2, 9, 9, memberID:255 alarm:NOSPACE , , false",
    "| ENDPOINT | ID | VERSION | DB SIZE | IS LEADER | ERRORS |\n| URL | ff | 3.5.9 | 2.1 GB | true | memberID:255 |\n| | | | | | alarm:NOSPACE |",
];
const NO_SPACE: Alarm = Alarm { member: Some(MemberId(255)), kind: AlarmKind::NoSpace };

fn read(text: &str) -> Replies {
    let text = text.replace("URL", URL);
    assert!(shows(&text, 20), "{text}");
    parse(&text).unwrap()
}

#[test]
fn every_form_gives_the_same_reply() {
    let endpoint: Url = URL.parse().unwrap();
    let error = Some("context deadline exceeded".to_owned());
    let health = [EndpointHealth { endpoint: endpoint.clone(), error, took: None }];
    let status = [EndpointStatus {
        endpoint,
        member: MemberId(255),
        is_leader: true,
        has_leader: true,
        size: 2_100_000_000,
        size_in_use: None,
        quota: None,
        alarms: vec![NO_SPACE],
        detail: StatusDetail::default(),
    }];
    for (failed, full) in FAILED.iter().zip(FULL) {
        let both = read(&format!("{failed}\n{full}\n"));
        assert_eq!((&both.health[..], &both.status[..]), (&health[..], &status[..]), "{failed}");
        assert_eq!(both.alarms, None);
    }
    for list in ["memberID:255 alarm:NOSPACE", r#"{"alarms":[{"memberID":255,"alarm":1}]}"#] {
        assert_eq!(read(list).alarms, Some(vec![NO_SPACE]));
    }
}

#[test]
fn every_form_tells_how_long_a_check_took() {
    let forms = [
        r#"[{"endpoint":"URL","health":true,"took":"1.5s"}]"#,
        "URL is healthy: successfully committed proposal: took = 1500.0ms",
        "| ENDPOINT | HEALTH | TOOK | ERROR |\n| URL | true | 1500000µs | |",
    ];
    for form in forms {
        assert_eq!(read(form).health[0].took.map(|took| took.as_millis()), Some(1500), "{form}");
    }
}

#[test]
fn a_copy_from_a_terminal_reads_the_same() {
    let copied = FAILED[2].replace("HEALTH", "\u{1b}[1mHEALTH\u{1b}[0m").replace('\n', "\r");
    assert_eq!(read(&copied), read(FAILED[2]));
}

#[test]
fn only_an_alarm_list_shows_that_there_is_no_alarm() {
    for none in ["{}", r#"{"header":{"member_id":1}}"#] {
        assert_eq!(parse(none).unwrap().alarms, Some(Vec::new()));
    }
    let cases = [
        ("", "it is empty"),
        (r#"{"header":{},"members":[]}"#, "it is not the output"),
        (r#"{"header":{},"alarms":[{"memberID":2"#, "its JSON is damaged"),
        ("| https://a:1 | false | 5s |", "has no heading"),
        ("memberID:25", "truncated"),
        ("| ENDPOINT | HEALTH | TOOK |\n| a:1 | fal", "line 2 is not a whole row"),
        ("a:1 is healthy: ok\n> b:1 is unhealthy: no", "line 2 is not a whole row"),
    ];
    for (text, cause) in cases {
        assert!(parse(text).unwrap_err().contains(cause), "{text}");
    }
}

proptest! {
    #![proptest_config(harness::seeded(256))]

    #[test]
    fn no_edit_panics(form in 0..8usize, at in 0..150usize, cut in 0..9usize, junk in ".{0,4}") {
        let text = FAILED.iter().chain(&FULL).nth(form).unwrap().replace("URL", URL);
        let (start, end) = (text.chars().take(at), text.chars().skip(at + cut));
        let _ = parse(&start.chain(junk.chars()).chain(end).collect::<String>());
    }
}
