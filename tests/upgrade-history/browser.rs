//! The HTML page, in a real headless browser.

use std::path::{Path, PathBuf};

use harness::{Chromium, Plugin};
use serde_json::{Value, json};

use crate::{BIN, example};

const PAGE: &str = "page.html";
/// The chosen lane and its detail are on the screen, and the axis does not cover them.
const IS_IN_SIGHT: &str =
    "box('.row.chosen').top >= box('.axis').bottom - 1 && box('#detail').bottom <= innerHeight + 1";

fn demo() -> PathBuf {
    harness::root().join("tests/examples/demo/upgrade-history")
}

fn open(input: &Path) -> Option<Chromium> {
    let mut browser = Chromium::start()?;
    let page = Plugin::new(BIN).args(["timeline", "-o", "html", "-f"]).arg(input).run();
    std::fs::write(browser.dir().join(PAGE), &page.assert_code(0).stdout).unwrap();
    browser.open(PAGE);
    Some(browser)
}

fn lane(id: &str, part: &str) -> String {
    format!(".row:has([data-key='{id}']) {part}")
}

fn text(value: Value) -> String {
    value.as_str().unwrap().to_owned()
}

#[test]
fn the_page_draws_filters_and_zooms() {
    let Some(mut page) = open(&demo()) else { return };
    let marks = "['progressing', 'unavailable', 'degraded', 'version', 'early', 'draining', 'rebooting', 'updating']\
        .map((kind) => all(`.track .${kind}`).length)";
    assert_eq!(page.value(marks), json!([7, 1, 1, 7, 1, 5, 5, 12]));
    let groups = ["Operators", "Pools", "Nodes of pool master", "Nodes of pool worker"];
    assert_eq!(page.value("texts('.group')"), json!(groups));

    let width = |page: &mut Chromium| page.value("box('.track .degraded').width").as_f64().unwrap();
    let before = width(&mut page);
    let [from, to] =
        [0.7, 0.95].map(|share| page.point(&lane("clusteroperator/dns", ".track"), share));
    page.mouse("mousePressed", from);
    page.mouse("mouseMoved", to);
    page.mouse("mouseReleased", to);
    assert_eq!((width(&mut page) / before).round(), 4.0);
    page.click("#zoom-out");
    assert_eq!((width(&mut page) / before).round(), 2.0);

    page.click("#filter");
    page.type_text("net, worker-1");
    assert_eq!(page.value("texts('.lane .name')"), json!(["network", "worker-1"]));
    page.click("#reset");
    page.click("#only-findings");
    assert_eq!(page.value("texts('.lane .name')"), json!(["console", "etcd", "network"]));
    assert_eq!(page.value("performance.getEntriesByType('resource').length"), 0);
}

#[test]
fn the_keyboard_types_moves_chooses_and_closes() {
    let Some(mut page) = open(&demo()) else { return };
    let tab_to = |page: &mut Chromium, selector: &str| {
        let is_reached = (0..30).any(|_| {
            page.press("Tab", 9, "");
            page.value(&format!("document.activeElement.matches({selector:?})")) == true
        });
        assert!(is_reached, "Tab does not reach {selector}");
    };
    tab_to(&mut page, "#filter");
    page.type_text("dnsx");
    page.press("Backspace", 8, "");
    assert_eq!(page.value("texts('.lane .name')"), json!(["dns"]));

    tab_to(&mut page, ".lane .name");
    page.press("Enter", 13, "\r");
    assert_eq!(page.value("all('#detail').length"), 1);
    page.press("Escape", 27, "");
    assert_eq!(page.value("all('#detail').length"), 0);
}

#[test]
fn a_finding_is_zoomed_to_and_marked_and_the_url_keeps_that() {
    let Some(mut page) = open(&demo()) else { return };
    // Neither a filter nor a zoom that hides the finding is in its way.
    page.open(&format!("{PAGE}#filter=dns&from=2025-03-04T10:00:00Z&to=2025-03-04T10:01:00Z"));
    assert_eq!(
        page.value("[texts('.lane .name'), all('.track .unavailable').length]"),
        json!([["dns"], 0])
    );
    page.click(".finding:nth-of-type(2) button");
    let seen = "[texts('.row:has(.marked) .name'), Math.round(100 * box('.marked').width / box('.track').width),\
        one('#detail pre').textContent, texts('.finding.chosen button'), texts('.tick')]";
    let chosen = page.value(seen);
    // 42 seconds of two minutes.
    assert_eq!((&chosen[0], &chosen[1]), (&json!(["console"]), &json!(35)));
    assert_eq!(chosen[2], "RouteHealthAvailable: the route returns 503");
    assert_eq!(page.value(IS_IN_SIGHT), true);

    let fragment = text(page.value("location.hash"));
    page.open(&format!("{PAGE}{fragment}"));
    assert_eq!(page.value(seen), chosen);
    page.click("#reset");
    assert_eq!(page.value("[location.hash, all('.marked').length]"), json!(["", 0]));

    page.open(&format!("{PAGE}#from=x&to=&lane=none&bar=9&finding=length&at=%"));
    assert_eq!(page.value("[all('.lane').length, all('#detail').length]"), json!([14, 0]));
}

#[test]
fn a_bar_gives_the_message_of_the_moment_and_a_name_the_changes_in_view() {
    let Some(mut page) = open(&example("message-changes")) else { return };
    let bar = ".track .degraded";
    for (share, expected) in
        [(0.1, "member a is down"), (0.5, "member b is down"), (0.9, "the disk is full")]
    {
        let point = page.point(bar, share);
        page.mouse("mouseMoved", point);
        assert!(text(page.value("one('.track .degraded').title")).ends_with(expected));
        page.click_at(bar, share);
        assert!(text(page.value("one('#detail pre').textContent")).ends_with(expected));
    }
    assert_eq!(page.value("all('#detail details pre').length"), 3);

    page.click(".lane .name");
    assert_eq!(page.value("all('.change').length"), 5);
    page.click("#zoom-in");
    page.click("#zoom-in");
    assert_eq!(page.value("texts('.change p')"), json!(["10:30:00 Degraded: message only"]));
    assert!(text(page.value("one('#detail').innerText")).contains("4 changes at other times"));
}

#[test]
fn an_unknown_status_is_not_drawn_as_normal() {
    let Some(mut page) = open(&example("degraded-never-ended")) else { return };
    let seen = "[all('.lane').length, all('.track .covered').length, all('.unsure').length]";
    assert_eq!(page.value(seen), json!([2, 0, 1]));

    std::fs::write(
        page.dir().join(PAGE),
        Plugin::new(BIN)
            .args(["timeline", "-o", "html", "-f"])
            .arg(example("ledger-v1"))
            .run()
            .stdout,
    )
    .unwrap();
    page.open(PAGE);
    let [rest, end] = [".covered", ".deleted"].map(|it| lane("clusteroperator/retired", it));
    assert_eq!(page.value(&format!("Math.abs(box({rest:?}).right - box({end:?}).left) < 1")), true);
}

#[test]
fn a_phone_can_read_scroll_and_choose() {
    let Some(mut page) = open(&demo()) else { return };
    page.screen(390, 700, true);
    page.open(PAGE);
    let is_legible = "all('.tick').length >= 2 && box('.track').width > 350 && document.documentElement.scrollWidth <= 390\
        && all('.tick').map((tick) => tick.getBoundingClientRect())\
        .every((tick, index, ticks) => tick.right <= (ticks[index + 1]?.left ?? box('.track').right))";
    for _ in 0..12 {
        assert_eq!(page.value(is_legible), true, "{}", page.value("texts('.tick')"));
        page.value("one('#zoom-in').click()");
    }
    page.value("one('#reset').click()");

    for (right, down) in [(40.0, -200.0), (120.0, 0.0)] {
        let start = page.point(&lane("clusteroperator/ingress", ".track"), 0.1);
        page.swipe(start, (right, down));
        assert_eq!(page.value("[location.hash, scrollY > 0]"), json!(["", true]));
    }
    page.open(PAGE);
    for chosen in [".finding button".to_owned(), lane("node/worker-1", ".name")] {
        page.click(&chosen);
        assert_eq!(page.value(IS_IN_SIGHT), true, "{chosen}");
    }
}

#[test]
fn a_print_has_the_bars() {
    let Some(mut page) = open(&demo()) else { return };
    // The fill colours of Progressing, not Available and Degraded: in the legend, and in a lane.
    let drawn = page.print();
    for colour in [".4314 .651 .8667 rg", ".7882 .1882 .1725 rg", ".9059 .6039 .0706 rg"] {
        assert!(drawn.matches(colour).count() >= 2, "{colour}");
    }
}

#[test]
fn the_page_works_inside_another_that_it_cannot_navigate() {
    let Some(mut page) = open(&demo()) else { return };
    let driver = "<script>onload = () => { document.querySelector('.finding button').click();\
        document.getElementById('zoom-out').click();\
        parent.postMessage([document.querySelectorAll('.marked').length, location.href], '*'); }</script></body>";
    let inner = std::fs::read_to_string(page.dir().join(PAGE)).unwrap().replace("</body>", driver);
    let inner = inner.replace('&', "&amp;").replace('"', "&quot;");
    for sandbox in ["", "sandbox=allow-scripts"] {
        let outer = format!(
            "<meta charset=utf-8><script>var told = new Promise((tell) => {{ onmessage = (event) => tell(event.data);\
             setTimeout(tell, 30000); }})</script><iframe {sandbox} srcdoc=\"{inner}\"></iframe>"
        );
        std::fs::write(page.dir().join("outer.html"), outer).unwrap();
        page.open("outer.html");
        let told = page.value("await told");
        assert!(told[0] == 1 && text(told[1].clone()).starts_with("about:srcdoc"), "{told}");
        assert_eq!(page.value("location.hash"), "");
    }
}

#[test]
fn cluster_text_makes_no_element() {
    let Some(mut page) = open(&example("hostile-text")) else { return };
    let each = "all('[data-key]').map((_, index) => (all('[data-key]')[index].click(),\
        [all('img, b').length, all('script').length, document.body.innerText]))";
    let seen = page.value(each);
    let seen = seen.as_array().unwrap();
    assert!(seen.iter().all(|it| it[0] == 0 && it[1] == 2), "{seen:?}");
    let text: String = seen.iter().map(|it| text(it[2].clone())).collect();
    assert!(text.contains("</script><img src=x onerror=alert(1)>") && text.contains(r"\u{202e}"));
}
