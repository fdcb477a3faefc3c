<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="/project/tests" tests="2" assertions="1" errors="1" warnings="0" failures="1" skipped="0" time="0.002036">
    <testsuite name="CalcTest" file="/project/tests/CalcTest.php" tests="2" assertions="1" errors="1" warnings="0" failures="1" skipped="0" time="0.002036">
      <testsuite name="CalcTest::testDouble" tests="1" assertions="0" errors="1" warnings="0" failures="0" skipped="0" time="0.001263">
        <testcase name="Error" assertions="0" time="0.001263">
          <error type="PHPUnit\Framework\Error">Error
The data provider specified for CalcTest::testDouble is invalid.
Exception: no cases
/project/src/Calc.php:2
/project/tests/CalcTest.php:4</error>
        </testcase>
      </testsuite>
      <testcase name="testThree" class="CalcTest" classname="CalcTest" file="/project/tests/CalcTest.php" line="7" assertions="1" time="0.000773">
        <failure type="PHPUnit\Framework\ExpectationFailedException">CalcTest::testThree
Failed asserting that 5 is identical to 6.

/project/tests/CalcTest.php:7</failure>
      </testcase>
    </testsuite>
  </testsuite>
</testsuites>
