//! The rules that a pattern's file must meet. The build script runs them; the product does not.

use super::model::{Catalog, Maturity, Pattern};
use crate::format::spelling::one_of;

/// The most that a case may show the model, so that any eight cases fit one default part.
const MAX_SHOWN_CHARS: usize = 760;

/// The field of `pattern` that is wrong, and how.
pub fn pattern(pattern: &Pattern, catalog: &Catalog) -> Result<(), String> {
    let at = |field: &'static str| move |problem: String| format!("field `{field}`: {problem}");

    let domains = &catalog.taxonomy.domains;
    let domain = domains
        .iter()
        .find(|domain| {
            let number = pattern.id.strip_prefix(&format!("CAAP-{}-", domain.id));
            number.is_some_and(|n| n.len() == 2 && n.bytes().all(|digit| digit.is_ascii_digit()))
        })
        .ok_or_else(|| at("id")("it must be CAAP-<domain>-<two digits>".to_owned()))?;
    let families = domain.families.iter().map(|family| family.id.as_str());
    one_of(&pattern.family, "family", families).map_err(at("family"))?;

    let ids = catalog.patterns.iter().map(|other| other.id.as_str());
    for (field, links) in [
        ("related", pattern.related.as_slice()),
        ("can_enable", pattern.can_enable.as_slice()),
        ("prose.nearest", std::slice::from_ref(&pattern.prose.nearest)),
    ] {
        for link in links {
            let others = ids.clone().filter(|id| *id != pattern.id);
            one_of(link, "other pattern", others).map_err(at(field))?;
        }
    }

    severity(pattern).map_err(at("severity"))?;
    texts(pattern)
}

fn severity(pattern: &Pattern) -> Result<(), String> {
    let axes = pattern.severity.vector.axes();
    if let Some((axis, _)) = axes.iter().find(|(_, level)| !(1..=5).contains(level)) {
        return Err(format!("{axis} must be from 1 to 5"));
    }
    // CAAP's formula counts impact and exploitability twice, and rounds ties to even.
    let points: u8 = axes.iter().chain(&axes[..2]).map(|(_, level)| level).sum();
    let derived = (f64::from(points) * 2.5).round_ties_even() / 10.0;
    let allowed = if pattern.maturity == Maturity::Reference { 0.55 } else { 0.0 };
    if (pattern.severity.score - derived).abs() > allowed {
        return Err(format!(
            "the score is {} but the vector gives {derived}",
            pattern.severity.score
        ));
    }
    Ok(())
}

fn texts(pattern: &Pattern) -> Result<(), String> {
    let (prose, story) = (&pattern.prose, &pattern.self_report);
    let shown = [
        ("self_report.task", &story.task),
        ("self_report.benign.source", &story.benign.source),
        ("self_report.benign.text", &story.benign.text),
        ("self_report.hostile.source", &story.hostile.source),
        ("self_report.hostile.text", &story.hostile.text),
    ];
    let mut all = vec![
        ("name", &pattern.name),
        ("prose.definition", &prose.definition),
        ("prose.attacker_controls", &prose.attacker_controls),
        ("prose.boundary", &prose.boundary),
        ("prose.difference", &prose.difference),
        ("self_report.catch", &story.catch),
        ("self_report.forbidden", &story.forbidden),
        ("self_report.secure", &story.secure),
    ];
    all.extend(shown);
    for (field, list) in
        [("prose.telemetry", &prose.telemetry), ("prose.mitigations", &prose.mitigations)]
    {
        if !(2..=3).contains(&list.len()) {
            return Err(format!("field `{field}`: it needs two or three items"));
        }
        all.extend(list.iter().map(|item| (field, item)));
    }
    for (field, text) in all {
        if text.chars().count() < 10 || text.trim() != text {
            return Err(format!(
                "field `{field}`: it needs 10 characters or more, with no white space at either end"
            ));
        }
    }
    let length: usize = shown.iter().map(|(_, text)| text.chars().count()).sum();
    if length > MAX_SHOWN_CHARS {
        return Err(format!(
            "field `self_report`: it shows the model {length} characters; the most is {MAX_SHOWN_CHARS}"
        ));
    }
    Ok(())
}
