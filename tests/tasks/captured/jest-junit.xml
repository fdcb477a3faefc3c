<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="jest tests" tests="3" failures="1" errors="1" time="0.738">
  <testsuite name="calc" errors="0" failures="1" skipped="0" timestamp="2026-12-26T21:39:13" time="0.396" tests="3">
    <testcase classname="calc doubles" name="calc doubles" time="0.005" file="a.test.js">
    </testcase>
    <testcase classname="calc doubles" name="calc doubles" time="0.003" file="a.test.js">
      <failure>Error: expect(received).toBe(expected) // Object.is equality

Expected: 6
Received: 5
    at Object.toBe (/project/a.test.js:1:85)
    at Promise.finally.completed (/project/node_modules/jest-circus/build/jestAdapterInit.js:1834:28)
    at new Promise (&lt;anonymous&gt;)
    at callAsyncCircusFn (/project/node_modules/jest-circus/build/jestAdapterInit.js:1774:10)
    at _callCircusTest (/project/node_modules/jest-circus/build/jestAdapterInit.js:1167:40)
    at _runTestInContext (/project/node_modules/jest-circus/build/jestAdapterInit.js:1103:3)
    at runTestWithContext (/project/node_modules/jest-circus/build/jestAdapterInit.js:996:5)
    at _runTestsForDescribeBlockOnce (/project/node_modules/jest-circus/build/jestAdapterInit.js:1008:11)
    at _runTestsForDescribeBlock (/project/node_modules/jest-circus/build/jestAdapterInit.js:824:5)
    at _runTestsForDescribeBlockOnce (/project/node_modules/jest-circus/build/jestAdapterInit.js:1003:11)
    at _runTestsForDescribeBlock (/project/node_modules/jest-circus/build/jestAdapterInit.js:824:5)
    at run (/project/node_modules/jest-circus/build/jestAdapterInit.js:789:3)
    at runAndTransformResultsToJestFormat (/project/node_modules/jest-circus/build/jestAdapterInit.js:2300:21)
    at jestAdapter (/project/node_modules/jest-circus/build/runner.js:111:19)
    at runTestInternal (/project/node_modules/jest-runner/build/index.js:247:16)
    at runTest (/project/node_modules/jest-runner/build/index.js:315:7)</failure>
    </testcase>
    <testcase classname="calc doubles" name="calc doubles" time="0.001" file="a.test.js">
    </testcase>
    <testcase classname="calc later" name="calc later" time="0" file="a.test.js">
    </testcase>
  </testsuite>
  <testsuite name="b.test.js" errors="1" failures="0" skipped="0" timestamp="1970-01-01T00:00:00" time="0" tests="0">
    <testcase classname="Test suite failed to run" name="b.test.js" time="0" file="b.test.js">
      <error>  ● Test suite failed to run

    Cannot find module &apos;./absent&apos; from &apos;b.test.js&apos;
</error>
    </testcase>
    <testcase classname="Test suite failed to run" name="b.test.js" time="0" file="b.test.js">
      <failure>{&quot;code&quot;:&quot;MODULE_NOT_FOUND&quot;,&quot;hint&quot;:&quot;&quot;,&quot;requireStack&quot;:[&quot;/project/b.test.js&quot;],&quot;siblingWithSimilarExtensionFound&quot;:false,&quot;moduleName&quot;:&quot;./absent&quot;,&quot;_originalMessage&quot;:&quot;Cannot find module &apos;./absent&apos; from &apos;b.test.js&apos;&quot;}</failure>
    </testcase>
  </testsuite>
</testsuites>