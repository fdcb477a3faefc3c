<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="rspec" tests="3" skipped="0" failures="0" errors="0" time="0.002077" timestamp="2026-12-26T21:16:15+00:00" hostname="vm">
<properties>
<property name="seed" value="18664"/>
</properties>
<testcase classname="spec.calc_spec" name="Calc is expected to eq 4" file="./spec/calc_spec.rb" time="0.000522"></testcase>
<testcase classname="spec.calc_spec" name="Calc is expected to eq 1" file="./spec/calc_spec.rb" time="0.000097"></testcase>
<testcase classname="spec.calc_spec" name="Calc doubles three" file="./spec/calc_spec.rb" time="0.000041"></testcase>
</testsuite>
