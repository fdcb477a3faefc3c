<?xml version="1.0" encoding="UTF-8"?>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="https://maven.apache.org/surefire/maven-surefire-plugin/xsd/surefire-test-report.xsd" name="StartTest" time="0.055" tests="1" errors="1" skipped="0" failures="0">
  <testcase name="StartTest" classname="StartTest" time="0.052">
    <error message="cannot start" type="java.lang.IllegalStateException">java.lang.IllegalStateException: cannot start
	at StartTest.start(StartTest.java:1)
</error>
  </testcase>
</testsuite>