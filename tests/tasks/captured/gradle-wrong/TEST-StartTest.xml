<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="StartTest" tests="1" skipped="0" failures="1" errors="0" timestamp="2026-12-26T21:42:43" hostname="vm" time="0.0">
  <properties/>
  <testcase name="classMethod" classname="StartTest" time="0.0">
    <failure message="java.lang.IllegalStateException: cannot start" type="java.lang.IllegalStateException">java.lang.IllegalStateException: cannot start
	at Calc.start(Calc.java:1)
	at StartTest.start(StartTest.java:1)
</failure>
  </testcase>
  <system-out><![CDATA[]]></system-out>
  <system-err><![CDATA[]]></system-err>
</testsuite>
