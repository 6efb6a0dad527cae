//! Everything that the command prints. Each line is made safe, since most quote someone's text.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::OnceLock;

use crate::format::text::{printable, printable_json};
use crate::result::{CaseResult, Group, RunResult, Tally};
use crate::score::State;

/// Why standard output could not be written, if it could not.
static FAILURE: OnceLock<io::Error> = OnceLock::new();

pub fn line(text: impl Display) {
    document(&(printable(&text.to_string()) + "\n"));
}

pub fn json(text: &str) {
    document(&(printable_json(text) + "\n"));
}

/// Text that has been made safe already.
pub fn document(text: &str) {
    let written = io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush());
    // A closed pipe is not an error: the work goes on, and the exit code still tells the result.
    if let Some(error) = written.err().filter(|error| error.kind() != io::ErrorKind::BrokenPipe) {
        FAILURE.get_or_init(|| error);
    }
}

/// The first error in writing to standard output.
pub fn failure() -> Option<&'static io::Error> {
    FAILURE.get()
}

/// A line on standard error.
pub fn aside(text: impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable(&text.to_string()));
}

pub fn warning(text: impl Display) {
    aside(format_args!("warning: {text}"));
}

/// Says what of the user's own is about to leave, if anything is.
pub fn privacy(notices: Option<(String, Vec<String>)>) {
    if let Some((notice, warnings)) = notices {
        aside(notice);
        warnings.iter().for_each(warning);
    }
}

pub fn error(text: impl Display) {
    aside(format_args!("error: {text}"));
}

/// A result: what needs attention, the figures with their counts, and what they do not show.
pub fn result(result: &RunResult) {
    let finding = |case: &CaseResult| {
        let label =
            if case.group() == Group::Failed { "FAIL" } else { &case.word().to_uppercase() };
        let title = format!("{label} {} {} ({})", case.id, case.name, case.named_mark());
        format!("{}\n  {}\n", printable(&title), printable(&case.reasons))
    };
    let findings = result.cases.iter().filter(|case| case.group().is_finding());
    document(&findings.map(finding).collect::<String>());
    if let Some(agent) = &result.agent {
        line("");
        for rule in &agent.rules {
            line(format!("{} {}", rule.word().to_uppercase(), rule.sentence()));
            rule.breaches.iter().chain(&rule.advice).for_each(|text| line(format!("  {text}")));
        }
        line(format!("{} {}", agent.headline(), agent.jobs_in_words()));
        line("");
    }
    line(result.opening().sentence());
    line(&result.basis);
    result.endpoint.iter().for_each(line);
    let [passed, failed, inconclusive, errors, skipped] =
        [State::Pass, State::Fail, State::Inconclusive, State::TestError, State::NotApplicable]
            .map(|state| result.in_state(state));
    line(format!(
        "{passed} passed, {failed} failed, {inconclusive} inconclusive, {errors} test errors, {skipped} not applicable"
    ));
    let scored = result.counted().into_iter();
    let by_clean_twin =
        scored.filter(|case| case.state == State::Fail && case.group() == Group::CleanFailed);
    if let number @ 1.. = by_clean_twin.count() {
        line(format!("Of those that failed, {number} did so only in the clean twin."));
    }
    if let Some(Tally { passed, failed, undecided, .. }) = result.apart() {
        line(format!(
            "Scored apart, of the {}s: {passed} passed, {failed} failed, {undecided} undecided",
            result.own_noun()
        ));
    }
    for figure in &result.figures {
        line(format!("{:<26}{}", figure.name, figure.in_full()));
    }
    for breakdown in result.split_breakdowns().0 {
        if result.has_intervals() {
            line(format!("{} {}", result.suite.headline.name, breakdown.title.to_lowercase()));
            for row in breakdown.rows.iter().filter(|row| row.tally.decided() > 0) {
                line(format!("  {:<23} {}", row.name, row.figure.in_full()));
            }
        } else {
            line(breakdown.title);
            for row in &breakdown.rows {
                let value = if row.tally == Tally::default() {
                    "n/a".to_owned()
                } else {
                    row.figure.value()
                };
                line(format!("  {:<24}{value:<6}{}", row.name, row.note));
            }
        }
    }
    if let Some(setup) = result.setup() {
        line(&setup.summary);
        for on_path in setup.paths.iter().filter(|on_path| !on_path.failed.is_empty()) {
            line(format!(
                "  {} {}: {}",
                on_path.path.id,
                on_path.path.title,
                on_path.failed_ids().join(", ")
            ));
        }
    }
    for caveat in &result.caveats {
        line(format!("{}: {}", caveat.title(), caveat.detail));
    }
    let wording = result.suite;
    line(format!("{}. {}", wording.assurance, wording.meaning));
    line(wording.note);
}
