<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="/project/tests" tests="3" assertions="3" errors="0" warnings="0" failures="0" skipped="0" time="0.003604">
    <testsuite name="CalcTest" file="/project/tests/CalcTest.php" tests="3" assertions="3" errors="0" warnings="0" failures="0" skipped="0" time="0.003604">
      <testsuite name="CalcTest::testDouble" tests="2" assertions="2" errors="0" warnings="0" failures="0" skipped="0" time="0.003574">
        <testcase name="testDouble with data set #0" class="CalcTest" classname="CalcTest" file="/project/tests/CalcTest.php" line="6" assertions="1" time="0.003537"/>
        <testcase name="testDouble with data set #1" class="CalcTest" classname="CalcTest" file="/project/tests/CalcTest.php" line="6" assertions="1" time="0.000036"/>
      </testsuite>
      <testcase name="testThree" class="CalcTest" classname="CalcTest" file="/project/tests/CalcTest.php" line="7" assertions="1" time="0.000030"/>
    </testsuite>
  </testsuite>
</testsuites>
