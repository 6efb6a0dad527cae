//! Search and filters over the catalogue.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use leptos::prelude::*;

use crate::app::state::State;
use crate::catalog::{self, Pattern, Rating};
use crate::profile;

/// A way to narrow the patterns: its label, and the values that a pattern has under it.
type Facet = (&'static str, fn(&'static Pattern) -> Vec<&'static str>);

const FACETS: [Facet; 6] = [
    ("Domain", |pattern| vec![&pattern.domain().name]),
    ("Layer", |pattern| vec![pattern.layer_name()]),
    ("Severity", |pattern| vec![Rating::of(pattern.severity.score).word()]),
    ("Maturity", |pattern| vec![pattern.maturity.word()]),
    ("Profile", |pattern| {
        let covering =
            profile::bundled().iter().filter(|own| own.covers(&pattern.domain().capabilities));
        covering.map(|own| &*own.name).collect()
    }),
    ("Framework id", framework_ids),
];

fn framework_ids(pattern: &'static Pattern) -> Vec<&'static str> {
    let frameworks = pattern.domain().mappings.by_framework();
    frameworks.into_iter().flat_map(|(_, ids)| ids).map(String::as_str).collect()
}

/// What search looks through, for each pattern in order.
static SEARCHED: LazyLock<Vec<String>> = LazyLock::new(|| {
    let text = |pattern: &'static Pattern| {
        let prose = &pattern.prose;
        let mut parts =
            vec![&*pattern.id, &pattern.name, pattern.family_name(), &pattern.domain().name];
        parts.extend([&*prose.definition, &prose.attacker_controls, &prose.boundary]);
        parts.extend(prose.mitigations.iter().map(String::as_str).chain(framework_ids(pattern)));
        parts.join("\n").to_lowercase()
    };
    catalog::patterns().iter().map(text).collect()
});

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Filter {
    search: String,
    /// The value chosen for each facet, or nothing for all.
    chosen: [String; FACETS.len()],
}

impl Filter {
    /// The ids of the patterns that have every chosen value and every word of the search.
    pub fn matching(&self) -> BTreeSet<&'static str> {
        let search = self.search.to_lowercase();
        let passes = |(pattern, text): &(&'static Pattern, &String)| {
            let mut facets = FACETS.iter().zip(&self.chosen);
            search.split_whitespace().all(|word| text.contains(word))
                && facets.all(|((_, values), chosen)| {
                    chosen.is_empty() || values(pattern).contains(&chosen.as_str())
                })
        };
        catalog::patterns()
            .iter()
            .zip(SEARCHED.iter())
            .filter(passes)
            .map(|(pattern, _)| pattern.id.as_str())
            .collect()
    }
}

#[component]
pub fn Filters() -> impl IntoView {
    let filter = State::get().filter;
    let facet = move |(index, (label, values)): (usize, Facet)| {
        let all: BTreeSet<_> = catalog::patterns().iter().flat_map(values).collect();
        let option = move |value: &'static str, text: &'static str| {
            view! { <option value=value prop:selected=move || filter.read().chosen[index] == value>{text}</option> }
        };
        let id = format!("facet-{index}");
        view! {
            <div class="field">
                <label for=id.clone()>{label}</label>
                <select id=id on:change=move |event| filter.write().chosen[index] = event_target_value(&event)>
                    {option("", "All")}
                    {all.into_iter().map(|value| option(value, value)).collect_view()}
                </select>
            </div>
        }
    };
    view! {
        <search class="filters">
            <div class="field search">
                <label for="search">"Search"</label>
                <input
                    id="search"
                    type="search"
                    placeholder="Name, id or any word"
                    prop:value=move || filter.read().search.clone()
                    on:input=move |event| filter.write().search = event_target_value(&event)
                />
            </div>
            {FACETS.into_iter().enumerate().map(facet).collect_view()}
        </search>
    }
}
