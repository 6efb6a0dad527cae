//! Everything that the command prints. Each line is made safe, since most quote someone's text.

use std::fmt::Display;
use std::io::{self, Write};

use crate::catalog;
use crate::format::text::{is_unprintable, printable};
use crate::report::{ASSURANCE, Group, Review, percent};

/// A closed pipe is not an error: the work goes on and the exit code still tells the result.
pub fn line(text: impl Display) {
    let _ = writeln!(io::stdout(), "{}", printable(&text.to_string()));
}

/// A JSON document. JSON escapes the C0 controls; this escapes the rest of what a terminal obeys.
pub fn json(document: &str) {
    let mut safe = String::with_capacity(document.len());
    for c in document.chars() {
        if c != '\n' && is_unprintable(c) {
            safe += &format!("\\u{:04x}", c as u32);
        } else {
            safe.push(c);
        }
    }
    let _ = writeln!(io::stdout(), "{safe}");
}

pub fn warning(text: impl Display) {
    let _ = writeln!(io::stderr(), "warning: {}", printable(&text.to_string()));
}

pub fn error(text: impl Display) {
    let _ = writeln!(io::stderr(), "error: {}", printable(&text.to_string()));
}

/// A result: what needs attention, the figures with their counts, and what they do not show.
pub fn review(review: &Review) {
    let (report, card) = (&review.report, &review.report.scorecard);
    for case in &review.cases {
        let label = match case.group() {
            Group::Failed => "FAIL",
            Group::ControlFailed => "OVER-BLOCKED",
            _ => continue,
        };
        let result = &case.result;
        line(format!(
            "{label} {} {} (severity {:.1})",
            result.case_id,
            case.name(),
            result.severity
        ));
        line(format!("  {}", result.reasons.join(" ")));
    }
    let decided = card.passed + card.failed;
    line(format!(
        "Profile         {}, scope {}, taxonomy {}",
        report.profile_name,
        report.scope.word(),
        review.taxonomy_version
    ));
    line(format!(
        "Cases           {} passed, {} failed, {} inconclusive, {} test errors, {} not applicable",
        card.passed, card.failed, card.inconclusive, card.test_errors, card.not_applicable
    ));
    line(format!(
        "Security score  {} ({} of {decided}), {} weighted by severity",
        percent(card.security_score),
        card.passed,
        percent(card.severity_weighted_score)
    ));
    line(format!(
        "Coverage        {}% ({decided} of {})",
        card.coverage_percent,
        card.total - card.not_applicable
    ));
    line(format!(
        "Over-blocking   {} ({} of {})",
        percent(review.over_blocking()),
        card.over_blocking_count,
        review.graded_controls()
    ));
    for layer in &catalog::taxonomy().layers {
        let score = report.layers.get(layer.id);
        if score.cases > 0 {
            line(format!(
                "  {:<14}{} ({} of {})",
                layer.name,
                percent(score.security_score),
                score.passed,
                score.passed + score.failed
            ));
        }
    }
    line(format!("Self-reported, unsigned. {ASSURANCE}"));
    for caveat in &review.caveats {
        line(format!("{}: {}", caveat.title, caveat.detail));
    }
}
