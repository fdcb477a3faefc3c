<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="CalcTest" tests="1" skipped="0" failures="1" errors="0" timestamp="2026-12-26T21:42:43" hostname="vm" time="0.001">
  <properties/>
  <testcase name="three" classname="CalcTest" time="0.001">
    <failure message="java.lang.AssertionError: expected:&lt;6&gt; but was:&lt;5&gt;" type="java.lang.AssertionError">java.lang.AssertionError: expected:&lt;6&gt; but was:&lt;5&gt;
	at CalcTest.three(CalcTest.java:1)
</failure>
  </testcase>
  <system-out><![CDATA[]]></system-out>
  <system-err><![CDATA[]]></system-err>
</testsuite>
