<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="rspec" tests="3" skipped="0" failures="2" errors="0" time="0.002928" timestamp="2026-12-26T21:16:15+00:00" hostname="vm">
<properties>
<property name="seed" value="26911"/>
</properties>
<testcase classname="spec.calc_spec" name="Calc " file="./spec/calc_spec.rb" time="0.000268"><failure message="not written" type="RuntimeError">Failure/Error: def double(n) = raise(&quot;not written&quot;)

RuntimeError:
  not written
./lib/calc.rb:2:in `double&apos;
./spec/calc_spec.rb:3:in `block (2 levels) in &lt;top (required)&gt;&apos;</failure></testcase>
<testcase classname="spec.calc_spec" name="Calc is expected to eq 1" file="./spec/calc_spec.rb" time="0.000696"></testcase>
<testcase classname="spec.calc_spec" name="Calc doubles three" file="./spec/calc_spec.rb" time="0.000115"><failure message="not written" type="RuntimeError">Failure/Error: def double(n) = raise(&quot;not written&quot;)

RuntimeError:
  not written
./lib/calc.rb:2:in `double&apos;
./spec/calc_spec.rb:5:in `block (2 levels) in &lt;top (required)&gt;&apos;</failure></testcase>
</testsuite>
