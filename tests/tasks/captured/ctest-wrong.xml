<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="(empty)"
	tests="2"
	failures="1"
	disabled="0"
	skipped="0"
	hostname=""
	time="0"
	timestamp="2026-12-26T21:16:16"
	>
	<testcase name="doubles" classname="doubles" time="0.00232541" status="fail">
		<failure message=""/>
		<system-out>t: /project/t.c:2: main: Assertion `2 + 3 == 6' failed.
</system-out>
	</testcase>
	<testcase name="runs" classname="runs" time="0.00229667" status="run">
		<system-out></system-out>
	</testcase>
</testsuite>
