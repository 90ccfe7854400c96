//! Campaigns that are killed, told to stop, or run out of disk. The moments vary, and the outcome must not.

use crate::campaigns::{PLANTED, outcome};
use crate::{command, lanefuzz};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

fn start(line: &str, out: &Path) -> Child {
    command(line, &[out]).stdout(Stdio::piped()).spawn().unwrap()
}

fn every_saved_finding_replays(out: &Path) {
    let mut entries = std::fs::read_dir(out.join("findings")).into_iter().flatten();
    if entries.any(|entry| !entry.unwrap().file_name().to_string_lossy().starts_with('.')) {
        lanefuzz("replay {} --expect-findings", &[out]).ends(0, &[]);
    }
}

#[test]
fn a_campaign_resumes_after_kills_and_a_full_disk_as_if_it_had_not_stopped() {
    let (folder, line) = (tempfile::tempdir().unwrap(), format!("{PLANTED} --cases 32 --out {{}}"));
    let ([whole, killed, full], started) =
        (["whole", "killed", "full"].map(|name| folder.path().join(name)), Instant::now());
    let (expected, length) = (outcome(&lanefuzz(&line, &[&whole]).ends(1, &[]).json()), started.elapsed());
    for share in [0.05, 0.2, 0.3, 0.1, 0.4] {
        let mut child = start(&line, &killed);
        sleep(length.mul_f64(share));
        child.kill().and_then(|()| child.wait()).unwrap();
        every_saved_finding_replays(&killed);
    }
    assert_eq!(outcome(&lanefuzz(&line, &[&killed]).json()), expected);

    // A limit on the size of files fails a write halfway, as a full disk does.
    let campaign = command(&format!("{line} --no-corpus"), &[&full]);
    let mut limited = Command::new("sh");
    limited
        .args(["-c", r#"trap "" XFSZ; ulimit -f 4; exec "$0" "$@""#])
        .arg(campaign.get_program())
        .args(campaign.get_args());
    let output = limited.output().unwrap();
    assert_eq!(output.status.code(), Some(2), "{output:?}");
    every_saved_finding_replays(&full);
    assert_eq!(outcome(&lanefuzz(&line, &[&full]).json()), expected);
}

#[test]
fn a_signal_ends_a_campaign_with_its_reports_and_it_resumes() {
    let out = tempfile::tempdir().unwrap();
    let (line, mut cases) = (format!("{PLANTED} --time 1h --jobs 1 --out {{}}"), 0);
    let saved_cases = || lanefuzz_harness::Summary::load(out.path()).map_or(0, |summary| summary.tally.cases);
    for signal in ["-INT", "-TERM"] {
        let mut child = start(&line, out.path());
        while saved_cases() == cases {
            assert!(child.try_wait().unwrap().is_none());
            sleep(Duration::from_millis(20));
        }
        let rival = (cases == 0).then(|| lanefuzz("fuzz --cases 1 --out {}", &[out.path()]));
        assert!(Command::new("sh").args(["-c", &format!("kill {signal} {}", child.id())]).status().unwrap().success());
        let output = child.wait_with_output().unwrap();
        rival.map(|rival| rival.ends(2, &["another campaign is running here"]));
        assert!(matches!(output.status.code(), Some(0 | 1)), "{output:?}");
        assert!(saved_cases() > cases);
        cases = saved_cases();
        std::fs::remove_file(out.path().join("index.html")).unwrap();
    }
}

#[test]
fn a_number_of_cases_that_is_cut_short_is_no_pass() {
    let out = tempfile::tempdir().unwrap();
    let child = start("fuzz --cases 1000000 --jobs 1 --out {}", out.path());
    while lanefuzz_harness::Summary::load(out.path()).map_or(0, |summary| summary.tally.cases) == 0 {
        sleep(Duration::from_millis(20));
    }
    assert!(Command::new("sh").args(["-c", &format!("kill {}", child.id())]).status().unwrap().success());
    assert_eq!(child.wait_with_output().unwrap().status.code(), Some(3));
    assert!(std::fs::read_to_string(out.path().join("summary.md")).unwrap().contains("was cut short"));
}
