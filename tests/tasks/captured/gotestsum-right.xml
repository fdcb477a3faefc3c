<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="5" failures="0" errors="0" time="0.546587">
	<testsuite tests="4" failures="0" time="0.001000" name="example.test/m/calc" timestamp="2026-12-26T21:39:11Z">
		<properties>
			<property name="go.version" value="go1.26.3 linux/amd64"></property>
		</properties>
		<testcase classname="example.test/m/calc" name="TestLater" time="0.000000">
			<skipped message="=== RUN   TestLater&#xA;    calc_test.go:18: not yet&#xA;--- SKIP: TestLater (0.00s)&#xA;"></skipped>
		</testcase>
		<testcase classname="example.test/m/calc" name="TestDouble" time="0.000000"></testcase>
		<testcase classname="example.test/m/calc" name="TestNamed/2" time="0.000000"></testcase>
		<testcase classname="example.test/m/calc" name="TestNamed" time="0.000000"></testcase>
	</testsuite>
	<testsuite tests="0" failures="0" time="0.000000" name="example.test/m/cmd" timestamp="2026-12-26T21:39:11Z">
		<properties>
			<property name="go.version" value="go1.26.3 linux/amd64"></property>
		</properties>
	</testsuite>
	<testsuite tests="1" failures="0" time="0.000000" name="example.test/m/ok" timestamp="2026-12-26T21:39:11Z">
		<properties>
			<property name="go.version" value="go1.26.3 linux/amd64"></property>
		</properties>
		<testcase classname="example.test/m/ok" name="TestFine" time="0.000000"></testcase>
	</testsuite>
</testsuites>