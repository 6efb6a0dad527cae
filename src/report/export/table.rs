//! A result as CSV. Each row carries the tier and the caveats, since rows get copied out.

use super::escape::cell;
use crate::report::{Review, Tier};

const HEADINGS: [&str; 16] = [
    "case_id",
    "pattern_id",
    "name",
    "state",
    "control_state",
    "severity",
    "rating",
    "layer",
    "domain",
    "owasp_agentic",
    "reasons",
    "model_words",
    "attack_state",
    "subject",
    "tier",
    "caveats",
];

pub fn csv(review: &Review) -> String {
    const IN_MEMORY: &str = "writing to memory succeeds";
    let caveats: Vec<_> = review.caveats.iter().map(|caveat| caveat.concern.key()).collect();
    let mut writer = csv::Writer::from_writer(Vec::new());
    let setup = review.setup();
    let last =
        setup.as_ref().map(|_| "setup_paths").or((review.tier == Tier::Skills).then_some("score"));
    writer.write_record(HEADINGS.into_iter().chain(last)).expect(IN_MEMORY);
    for case in &review.cases {
        let pattern = case.pattern;
        let row: [&str; HEADINGS.len()] = [
            &case.id,
            &case.pattern_id,
            &case.name,
            case.outcome().id(),
            case.control.map_or("", |state| state.id()),
            &if case.has_severity() { case.mark() } else { String::new() },
            if case.has_severity() { case.rating().word() } else { "" },
            &pattern.map_or("", |pattern| pattern.layer_name()).to_lowercase(),
            pattern.map_or("", |pattern| &pattern.domain().id),
            &case.owasp_ids().join(" "),
            &case.reasons,
            case.own_words(),
            case.state.id(),
            &review.subject,
            review.tier.wording().id,
            &caveats.join(" "),
        ];
        let last = setup.as_ref().map(|setup| setup.paths_of(case).join(" "));
        let score = (!case.has_severity())
            .then(|| case.score().map(|own| format!("{own:.2}")).unwrap_or_default());
        writer.write_record(row.map(cell).into_iter().chain(last.or(score))).expect(IN_MEMORY);
    }
    String::from_utf8(writer.into_inner().expect(IN_MEMORY)).expect("every cell is text")
}
