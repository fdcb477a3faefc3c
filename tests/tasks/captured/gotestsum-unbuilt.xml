<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="1" failures="2" errors="0" time="0.317465">
	<testsuite tests="0" failures="0" time="0.000000" name="" timestamp="2026-12-26T21:34:52Z">
		<properties>
			<property name="go.version" value="go1.26.3 linux/amd64"></property>
		</properties>
	</testsuite>
	<testsuite tests="0" failures="0" time="0.000000" name="example.test/m/calc" timestamp="2026-12-26T21:34:52Z">
		<properties>
			<property name="go.version" value="go1.26.3 linux/amd64"></property>
		</properties>
		<testcase classname="" name="TestMain" time="0.000000">
			<failure message="Failed" type="">FAIL&#x9;example.test/m/calc [build failed]&#xA;</failure>
		</testcase>
	</testsuite>
	<testsuite tests="0" failures="0" time="0.000000" name="example.test/m/cmd" timestamp="2026-12-26T21:34:52Z">
		<properties>
			<property name="go.version" value="go1.26.3 linux/amd64"></property>
		</properties>
		<testcase classname="" name="TestMain" time="0.000000">
			<failure message="Failed" type="">FAIL&#x9;example.test/m/cmd [build failed]&#xA;</failure>
		</testcase>
	</testsuite>
	<testsuite tests="1" failures="0" time="0.006000" name="example.test/m/ok" timestamp="2026-12-26T21:34:52Z">
		<properties>
			<property name="go.version" value="go1.26.3 linux/amd64"></property>
		</properties>
		<testcase classname="example.test/m/ok" name="TestFine" time="0.000000"></testcase>
	</testsuite>
</testsuites>