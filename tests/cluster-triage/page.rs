//! The case page and the fleet page, in a real headless browser.

use harness::{Chromium, Output, Plugin};
use serde_json::{Value, json};

use crate::{BIN, PARTS, example};

const PAGE: &str = "page.html";
const COMMAND: &str = "kubectl csr-audit approve --node=master-2 --allow=plausible --watch";

fn show(output: &Output) -> Option<Chromium> {
    let mut browser = Chromium::start()?;
    std::fs::write(browser.dir().join(PAGE), &output.assert_lacks("CANARY").stdout).unwrap();
    browser.open(PAGE);
    Some(browser)
}

fn open(case: &str) -> Option<Chromium> {
    show(Plugin::new(BIN).args(["-o", "html", "-f"]).arg(example(case)).run().assert_code(3))
}

fn text(value: Value) -> String {
    value.as_str().unwrap().to_owned()
}

#[track_caller]
fn assert_in_sight(page: &mut Chromium, selector: &str) {
    let is_in_sight = format!(
        "one({selector:?}).checkVisibility() && box({selector:?}).top >= -1 && box({selector:?}).top < innerHeight - 20"
    );
    assert_eq!(page.value(&is_in_sight), true, "{selector}");
}

#[test]
fn a_problem_links_to_its_evidence_its_chain_and_its_place_on_the_timeline() {
    let Some(mut page) = open("master-down") else { return };
    assert!(text(page.value("one('h1').textContent")).starts_with("BROKEN: master-2"));
    assert_eq!(page.value("texts('#reports summary')"), json!(PARTS));
    assert_eq!(page.value("all('a').every((link) => byId(readAddress(link.hash).place))"), true);
    assert_eq!(
        page.value("[all('iframe').length, performance.getEntriesByType('resource').length]"),
        json!([0, 0])
    );

    page.click("#problem-1 a[href='#chain-1']");
    assert_in_sight(&mut page, "#chain-1 li");
    assert_eq!(
        page.value("texts('#chain-1 li')[0]"),
        "Cause: master-2 waits for a client certificate"
    );
    page.click("#chain-1 li:nth-child(3) a");
    let finding = text(page.value("'#' + readAddress().place"));
    assert_in_sight(&mut page, &format!("#evidence-1 {finding} h4"));
    page.click("#evidence a[href='#problem-1']");
    page.click("#problem-1 a[href='#evidence-1']");
    assert_in_sight(&mut page, "#finding-1-1");

    page.click("#problem-1 a[href^='#timeline']");
    assert_in_sight(&mut page, "#detail");
    assert_eq!(page.value("texts('#detail h3')"), json!(["master-2: NotReady"]));
    page.value("new Promise((done) => (addEventListener('hashchange', done), history.back()))");
    assert_in_sight(&mut page, "#finding-1-1");
}

#[test]
fn the_timeline_opens_on_the_incident_and_tells_its_evidence() {
    let Some(mut page) = open("master-down") else { return };
    let share = "box('.track .not-ready').width / box('.track').width";
    assert!(page.value(share).as_f64().unwrap() > 0.5);
    assert_eq!(page.value("texts('.lane .name')[0]"), "master-2");
    assert!(text(page.value("one('#timeline p').textContent")).starts_with("No ledger was used."));
    page.click("#whole");
    assert!(page.value(share).as_f64().unwrap() < 0.1);

    // Its timeline has no finding of its own.
    let Some(mut page) = open("expired-certificates") else { return };
    assert!(!text(page.value("document.body.innerText")).contains("No findings"));
    let with_ledger = harness::root().join("tests/examples/demo/upgrade-history");
    Plugin::new(BIN)
        .args(["-o", "html", "-f"])
        .arg(with_ledger)
        .run()
        .assert_stdout("<p>A ledger was used.");
}

#[test]
fn the_address_keeps_the_view() {
    let Some(mut page) = open("master-down") else { return };
    page.click("#fallback summary");
    page.click("#zoom-in");
    page.click("#filter");
    page.type_text("etcd");
    page.click(".lane .name");
    let seen = "[texts('.tick'), texts('.lane .name'), texts('#detail h3'), all('details[open]').map((it) => it.id)]";
    let view = page.value(seen);
    assert_eq!((&view[1], &view[3]), (&json!(["etcd"]), &json!(["fallback"])));
    let address = text(page.value("location.hash"));
    page.open(&format!("{PAGE}{address}"));
    assert_eq!(page.value(seen), view);
    assert_in_sight(&mut page, "#detail");

    // A link to another part keeps the timeline as it is.
    page.click("#problem-1 a[href='#evidence-1']");
    let address = text(page.value("location.hash"));
    page.open(&format!("{PAGE}{address}"));
    assert_in_sight(&mut page, "#finding-1-1");
    assert_eq!(page.value(seen)[0], view[0]);
}

#[test]
fn a_command_is_copied_by_click_and_by_key() {
    let Some(mut page) = open("master-down") else { return };
    page.call("Emulation.setFocusEmulationEnabled", json!({"enabled": true}));
    let paste = |page: &mut Chromium| {
        page.value("new Promise((done) => { const poll = () => texts('.command button').includes('Copied') ? done() : setTimeout(poll, 10); poll(); })");
        page.value("one('#filter').select()");
        page.call("Input.dispatchKeyEvent", json!({"type": "keyDown", "commands": ["paste"]}));
        page.value("one('#filter').value")
    };
    page.click("#problem-1 .command button");
    assert_eq!(paste(&mut page), COMMAND);

    page.open(&format!("{PAGE}#finding-1-2"));
    page.press("Tab", 9, "");
    let other = page.value("document.activeElement.previousSibling.textContent");
    page.press("Enter", 13, "\r");
    assert!(other != COMMAND && paste(&mut page) == other, "{other}");
}

#[test]
fn the_keyboard_reaches_any_part_in_a_few_keys() {
    let Some(mut page) = open("two-faults") else { return };
    let focused = |page: &mut Chromium| {
        text(page.value("document.activeElement.dataset.key ?? document.activeElement.id"))
    };
    for (key, part) in [
        ("r", "reports"),
        ("e", "evidence"),
        ("2", "problem-2"),
        ("w", "what-was-checked"),
        ("t", "timeline"),
    ] {
        page.type_text(key);
        assert_eq!(focused(&mut page), part);
        assert_in_sight(&mut page, &format!("#{part}"));
    }
    // Eight controls, and then the whole chart is one stop.
    (0..9).for_each(|_| page.press("Tab", 9, ""));
    let first = focused(&mut page);
    page.press("ArrowDown", 40, "");
    let second = focused(&mut page);
    assert_eq!(
        page.value("all('.lane .name').slice(0, 2).map((it) => it.dataset.key)"),
        json!([first, second])
    );
    page.press("Enter", 13, "\r");
    assert_eq!((page.value("all('#detail').length"), focused(&mut page)), (json!(1), second));
    page.press("Escape", 27, "");
    page.press("Tab", 9, "");
    assert_eq!(page.value("document.activeElement.closest('#lanes')"), Value::Null);

    page.open(PAGE);
    (0..5).for_each(|_| page.press("Tab", 9, ""));
    page.press("Enter", 13, "\r");
    assert_eq!(focused(&mut page), "reports");
    page.click("#filter");
    page.type_text("etcd2");
    assert_eq!(focused(&mut page), "filter");
}

/// How many pieces of text a print has.
fn printed_texts(page: &mut Chromium) -> usize {
    page.print().matches("\nET\n").count()
}

#[test]
fn a_print_has_all_that_is_folded_and_cuts_nothing_off() {
    let Some(mut page) = open("master-down") else { return };
    let with_folds_closed = printed_texts(&mut page);
    assert_eq!(page.value("all('details[open]').length"), 0);
    page.value("all('details').forEach((fold) => (fold.open = true))");
    assert!(
        with_folds_closed > 500 && with_folds_closed == printed_texts(&mut page),
        "{with_folds_closed}"
    );

    page.call("Emulation.setEmulatedMedia", json!({"media": "print"}));
    page.screen(700, 900, false);
    let cut = "all('html, pre, .table, aside, .finding ul').filter((it) => it.scrollWidth > it.clientWidth + 1\
        || (it !== one('html') && it.scrollHeight > it.clientHeight + 1)).map((it) => it.outerHTML.slice(0, 200))";
    assert_eq!(page.value(cut), json!([]));
}

#[test]
fn it_fits_a_phone_and_has_a_dark_mode() {
    let Some(mut page) = open("master-down") else { return };
    page.screen(390, 800, true);
    page.open(PAGE);
    page.value("all('details').forEach((fold) => (fold.open = true))");
    assert_eq!(
        page.value("[document.documentElement.scrollWidth, box('.track').width > 350]"),
        json!([390, true])
    );

    let brightness = "['color', 'backgroundColor'].map((it) => Number(getComputedStyle(document.body)[it].match(/\\d+/)[0]) > 128)";
    assert_eq!(page.value(brightness), json!([false, true]));
    page.call(
        "Emulation.setEmulatedMedia",
        json!({"features": [{"name": "prefers-color-scheme", "value": "dark"}]}),
    );
    assert_eq!(page.value(brightness), json!([true, false]));
}

#[test]
fn cluster_text_makes_no_element() {
    let Some(mut page) = open("hostile-text") else { return };
    let seen = "[all('img, b').length, all('script').length, all('a').every((it) => it.getAttribute('href')[0] === '#')]";
    assert_eq!(page.value(seen), json!([0, 2, true]));
    assert_eq!(page.value("document.body.innerText.includes('</script><img src=x')"), true);
}

#[test]
fn a_fleet_has_its_clusters_worst_first_and_what_they_share() {
    let cases = ["healthy", "master-down", "two-faults", "bad-override"];
    let run = Plugin::new(BIN).arg("--each").args(cases.map(example));
    let shared = &run.args(["-o", "json"]).run().json()["shared"];
    assert_eq!(
        (&shared[0]["code"], &shared[0]["object"], &shared[1]),
        (&json!("csr-waiting"), &Value::Null, &Value::Null)
    );

    let Some(mut page) = show(run.args(["-o", "html"]).run().assert_lacks("tests/examples")) else {
        return;
    };
    assert_eq!(page.value("texts('#clusters a').at(-1)"), "healthy/input");
    assert_eq!(page.value("texts('#shared h3')"), json!(["csr-waiting in 2 clusters"]));
    page.screen(390, 600, true);
    page.click("#shared li:last-child a");
    let card = text(page.value("location.hash"));
    assert_in_sight(&mut page, &format!("{card} h3"));
    assert_eq!(
        page.value(&format!("texts('{card} h3')")),
        page.value("texts('#shared li:last-child a')")
    );
    assert_eq!(page.value("document.documentElement.scrollWidth"), 390);
}
