<?xml version="1.0" encoding="UTF-8"?>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="https://maven.apache.org/surefire/maven-surefire-plugin/xsd/surefire-test-report.xsd" name="CalcTest" time="0.001" tests="1" errors="0" skipped="0" failures="1">
  <testcase name="three" classname="CalcTest" time="0.001">
    <failure message="expected:&lt;6&gt; but was:&lt;5&gt;" type="java.lang.AssertionError"><![CDATA[java.lang.AssertionError: expected:<6> but was:<5>
	at CalcTest.three(CalcTest.java:1)
]]></failure>
  </testcase>
</testsuite>