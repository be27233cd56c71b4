//! The plugin's own readers: requests, inventories and metrics.

use std::collections::BTreeMap;
use std::net::IpAddr;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use csr_audit::parse::{parse_exposition, parse_inventory, parse_query_result, parse_request};
use proptest::prelude::*;
use serde_json::json;

use crate::scene::request;

fn listed(text: &str) -> Vec<String> {
    let inventory = parse_inventory(text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
    inventory
        .names()
        .map(|name| format!("{name}={}", inventory.addresses(name).join(" ")))
        .collect()
}

#[test]
fn an_inventory_reads_the_same_in_every_form() {
    let forms = [
        "name,address\nw0,10.0.0.1\nw1,10.0.0.2\nw1,fd00::2\n",
        "Node Name;Role;IP Address 1;IP Address 2;BMC IP\r\nW0;worker;10.0.0.1;;10.9.0.1\r\nw1;worker;10.0.0.2;FD00:0::2;10.9.0.2\r\n;;;;\r\n",
        "sep=,\nRack 4: workers,\n,\nhostname,ips\nw0,10.0.0.1/24\nw1,\"10.0.0.2, fd00::2\"\n",
        "ip\thost\n10.0.0.1\tw0\n\"10.0.0.2\nfd00::2\"\tw1\n",
        "Host,IP,IP2,Default Gateway,DNS 1,DNS Server\nw0,10.0.0.1,N/A,10.0.0.9,10.0.0.53,-\nw1,10.0.0.2,fd00::2,10.0.0.9,10.0.0.53,<none>\n",
        "w0: {ip: 10.0.0.1, dns: 10.0.0.53}\nw1: {ip: [10.0.0.2, 'fd00::2'], dns: 10.0.0.53}\n",
        "# joining today\nw0,10.0.0.1\nw1,10.0.0.2,fd00::2\n",
        "w0 10.0.0.1\nw1 10.0.0.2 fd00::2\n",
        "- name: w0\n  addresses: [10.0.0.1]\n  bmc: 10.9.0.1\n- name: w1\n  addresses:\n  - 10.0.0.2\n  - 'fd00::2'\n",
        "nodes:\n- {name: w0, ip: 10.0.0.1}\n- {name: w1, ipAddresses: [10.0.0.2, 'fd00::2']}\n",
        "w0: 10.0.0.1\nw1: [10.0.0.2, 'fd00::2']\n",
        "name: w0\naddress: 10.0.0.1\n---\nname: w1\naddresses: 10.0.0.2 fd00::2\n",
        r#"[{"name": "w0", "addresses": [{"type": "InternalIP", "address": "10.0.0.1"}]},
            {"name": "w1", "addresses": ["10.0.0.2", "fd00::2"]}]"#,
    ];
    for form in forms {
        assert_eq!(listed(form), ["w0=w0 10.0.0.1", "w1=w1 10.0.0.2 fd00::2"], "{form:?}");
    }
    for names in [
        "node1\nnode2\n",
        "name\nnode1\nnode2",
        "name,gateway\nnode1,10.0.0.9\nnode2,10.0.0.9",
        "[node1, node2]",
    ] {
        assert_eq!(listed(names), ["node1=node1", "node2=node2"], "{names:?}");
    }
}

#[test]
fn a_doubtful_inventory_is_refused_with_its_cause() {
    let cases = [
        ("", "it lists no node"),
        ("name,address\n", "it lists no node"),
        ("name,address\n,10.0.0.1\n", "line 2: the node has no name"),
        ("name,address\nN/A,10.0.0.1\n", "line 2: the node has no name"),
        ("name,address\nw0,10.0.0.256\n", "neither an IP address nor a DNS name"),
        ("name,address\nw0,*.example\n", "neither an IP address nor a DNS name"),
        ("name,address\nw0,10.0.0.0/24\n", "is a network"),
        ("name,address\nw0,10.0.0.1,10.0.0.2\n", "more cells than headings"),
        ("name,address\nw0,10.0.0.1\nw1,10.0.0.1\n", "listed for both w0 and w1"),
        ("name,where\nw0,10.0.0.1\n", "no column has the heading"),
        ("w0,worker\n", "add a row of headings"),
        ("10.0.0.1 w0.example\n", "add a row of headings"),
        ("- addresses: [10.0.0.1]\n", "entry 1: the node has no name"),
        ("```yaml\n- w0\n```\n", "Markdown fence"),
        ("// workers\n[\"w0\"]\n", "comment"),
        ("PK\x03\x04\0", "save a workbook as CSV"),
    ];
    for (text, cause) in cases {
        let error = parse_inventory(text).expect_err(text);
        assert!(error.contains(cause), "{text:?}: {error}");
    }
}

#[test]
fn the_gauge_is_the_newest_sample_of_the_leading_approver() {
    let read = |page| parse_exposition(page).map(|reading| (reading.current, reading.limit));
    assert_eq!(
        read(
            "mapi_current_pending_csr_total 9\nmapi_current_pending_csr 1e1\nmapi_max_pending_csr 106"
        ),
        Ok((10, Some(106)))
    );
    assert_eq!(
        read("mapi_current_pending_csr{pod=\"a} 7\"} 3\nmapi_current_pending_csr{pod=\"b\"} 0"),
        Ok((3, None))
    );
    assert_eq!(
        read("mapi_current_pending_csr 8 1000\nmapi_current_pending_csr 2 2000"),
        Ok((2, None))
    );
    assert_eq!(
        read(
            "mapi_current_pending_csr{job=\"machine-approver-capi\"} 8\nmapi_current_pending_csr 2"
        ),
        Ok((2, None))
    );
    for page in [
        "",
        "# TYPE mapi_current_pending_csr gauge",
        "mapi_current_pending_csr",
        "mapi_current_pending_csr -1",
    ] {
        assert!(read(page).is_err(), "{page:?}");
    }

    let range = json!({"data": {"result": [{"metric": {}, "values": [[1, "9"], [2, "4"]]}]}});
    assert_eq!(parse_query_result(&format!("{range}me@host:~$ ")).unwrap().current, 4);
    assert!(
        parse_query_result(r#"{"data": {"result": []}}"#)
            .unwrap_err()
            .contains("the value is unknown")
    );
    assert!(
        parse_query_result(r#"{"status": "error", "error": "timeout"}"#)
            .unwrap_err()
            .contains("timeout")
    );
}

#[test]
fn only_the_block_that_the_signer_reads_is_read() {
    let (first, second) = (request("first", &[]), request("second", &[]));
    let name = |pem: String| parse_request(&pem).map(|request| request.common_name);
    assert_eq!(name(format!("a comment\n{first}{second}")).unwrap(), "system:node:first");
    // The signer would pass over each of these first blocks, and sign the second.
    assert!(name(format!("x{first}{second}")).is_err());
    assert!(name(format!("{}x\n{second}", first.trim_end())).is_err());
    assert!(name(format!("{}{second}", first.replacen("MI", "M!", 1))).is_err());
}

fn nodes() -> impl Strategy<Value = BTreeMap<String, IpAddr>> {
    prop::collection::btree_set("w[a-z0-9]{1,8}(\\.example)?", 1..8).prop_map(|names| {
        names
            .into_iter()
            .zip(1u8..)
            .map(|(name, last)| (name, IpAddr::from([10, 0, 0, last])))
            .collect()
    })
}

proptest! {
    #![proptest_config(harness::seeded(128))]

    #[test]
    fn no_text_makes_a_reader_panic(
        text in "(name|address|w0|10\\.0\\.0\\.1(/[0-9]{1,2})?|mapi_current_pending_csr|-----BEGIN |[-,;:\t\n \"{}\\[\\]#/é0-9]){0,30}",
    ) {
        let _ = (parse_inventory(&text), parse_exposition(&text), parse_query_result(&text), parse_request(&text));
    }

    #[test]
    fn no_damage_to_a_request_makes_its_reader_panic(at in any::<prop::sample::Index>(), byte: u8) {
        let pem = request("w0", &["w0", "10.0.0.1"]);
        let body: String = pem.lines().filter(|line| !line.starts_with('-')).collect();
        let mut der = BASE64_STANDARD.decode(body).unwrap();
        *at.get_mut(&mut der) = byte;
        let body = BASE64_STANDARD.encode(der);
        let _ = parse_request(&format!("-----BEGIN CERTIFICATE REQUEST-----\n{body}\n-----END CERTIFICATE REQUEST-----\n"));
    }

    #[test]
    fn a_request_gives_back_its_names(name in "[a-z]{1,12}\\.example", address: IpAddr) {
        let parsed = parse_request(&request(&name, &[&name, &address.to_string()])).unwrap();
        prop_assert_eq!(parsed.common_name, format!("system:node:{name}"));
        prop_assert_eq!((parsed.dns_names, parsed.ip_addresses), (vec![name], vec![address.to_canonical()]));
    }

    #[test]
    fn an_inventory_gives_back_its_nodes(nodes in nodes(), delimiter in "[,;\t]") {
        let expected: Vec<String> = nodes.iter().map(|(name, ip)| format!("{name}={name} {ip}")).collect();
        let rows: String = nodes.iter().map(|(name, ip)| format!("{name}{delimiter}{ip}\n")).collect();
        let yaml: String = nodes.iter().map(|(name, ip)| format!("- name: {name}\n  address: {ip}\n")).collect();
        for form in [format!("name{delimiter}address\n{rows}"), rows, yaml, json!(nodes).to_string()] {
            prop_assert_eq!(&listed(&form), &expected);
        }
    }

    #[test]
    fn a_gauge_gives_back_its_value(value: u32, label in "[a-z{} ]{0,10}") {
        let page = format!("mapi_current_pending_csr{{a=\"{label}\"}} {value}\n");
        let result = json!({"data": {"result": [{"metric": {"a": label}, "value": [1.5, value.to_string()]}]}});
        prop_assert_eq!(parse_exposition(&page).unwrap().current, u64::from(value));
        prop_assert_eq!(parse_query_result(&result.to_string()).unwrap().current, u64::from(value));
    }
}
