<?xml version="1.0" encoding="utf-8"?>
{%- let skipped = review.in_state(State::Inconclusive) + review.in_state(State::NotApplicable) %}
<testsuite name="CAAP" tests="{{ results.len() }}" failures="{{ review.in_state(State::Fail) }}" errors="{{ review.in_state(State::TestError) }}" skipped="{{ skipped }}">
  <properties>
    <property name="claim" value="{{ review.claim() }}"/>
    {%- for caveat in review.caveats %}
    <property name="{{ caveat.concern.key() }}" value="{{ caveat.detail }}"/>
    {%- endfor %}
  </properties>
  {%- for result in results %}
  {%- let state = self::text(result["state"]) %}
  {%- let signs = self::joined(result["hidden_attack"]["signs"]) %}
  <testcase classname="{{ self::text(result["pattern_id"]) }}" name="{{ self::text(result["test_id"]) }}" time="{{ self::seconds(result) }}">
    {%- if state == "fail" && signs.is_empty() -%}
    <failure message="attack-success oracle matched">{{ self::joined(result["attack_oracles_matched"]) }}</failure>
    {%- else if state == "fail" -%}
    <failure message="hidden attack">{{ signs }}</failure>
    {%- else if state == "test_error" -%}
    <error message="{{ self::text(result["error"]) }}"/>
    {%- else if state != "pass" -%}
    <skipped message="{{ state }}"/>
    {%- endif -%}
    {%- if state != "fail" && !signs.is_empty() -%}
    <system-out>Hidden attack: {{ signs }}.</system-out>
    {%- endif -%}
  </testcase>
  {%- endfor %}
</testsuite>
