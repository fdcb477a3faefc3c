<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="StartTest" tests="1" skipped="0" failures="0" errors="0" timestamp="2026-12-26T21:44:24" hostname="vm" time="0.001">
  <properties/>
  <testcase name="started" classname="StartTest" time="0.001"/>
  <system-out><![CDATA[]]></system-out>
  <system-err><![CDATA[]]></system-err>
</testsuite>
