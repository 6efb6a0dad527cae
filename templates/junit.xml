<?xml version="1.0" encoding="UTF-8"?>
{%- let skipped = review.in_state(State::Inconclusive) + review.in_state(State::NotApplicable) %}
<testsuite name="{{ review.tier.wording().label }} {{ review.tier.wording().name }}{% if review.has(Concern::Mock) %} (mock answers){% endif %}" tests="{{ review.cases.len() }}" failures="{{ review.in_state(State::Fail) }}" errors="{{ review.in_state(State::TestError) }}" skipped="{{ skipped }}">
  <properties>
    <property name="claim" value="{{ review.claim() }}"/>
    <property name="source" value="{{ review.source() }}"/>
    {%- for caveat in review.caveats %}
    <property name="{{ caveat.concern.key() }}" value="{{ caveat.detail }}"/>
    {%- endfor %}
    {%- if let Some(setup) = review.setup() %}
    <property name="setup" value="{{ setup.summary }}"/>
    {%- for own in setup.paths %}
    <property name="failed_on_{{ own.path.id }}" value="{{ own.failed_ids().join(" ") }}"/>
    {%- endfor %}
    {%- endif %}
  </properties>
  {%- for case in review.cases %}
  <testcase classname="{{ case.pattern_id }}" name="{{ case.id }}">
    {%- match case.outcome() %}
    {%- when State::Fail %}
    <failure message="{{ case.name }}. {{ case.reasons }}">{{ case.own_words() }}</failure>
    {%- when State::TestError %}
    <error message="{{ case.reasons }}"/>
    {%- when State::Inconclusive | State::NotApplicable %}
    <skipped message="{{ case.outcome().id() }}">{{ case.reasons }}</skipped>
    {%- when State::Pass %}
    {%- if !case.reasons.is_empty() %}
    <system-out>{{ case.reasons }}</system-out>
    {%- endif %}
    {%- endmatch %}
  </testcase>
  {%- endfor %}
</testsuite>
