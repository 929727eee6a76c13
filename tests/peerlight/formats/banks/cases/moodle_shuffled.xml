<quiz>
<question type="multichoice"><name><text>One</text></name><questiontext format="html"><text>Which is a metal?</text></questiontext><shuffleanswers>true</shuffleanswers>
<answer fraction="100"><text>Iron</text><feedback><text>About Iron.</text></feedback></answer>
<answer fraction="0"><text>Neon</text><feedback><text>About Neon.</text></feedback></answer>
<answer fraction="0"><text>Argon</text><feedback><text>About Argon.</text></feedback></answer>
<answer fraction="0"><text>Xenon</text><feedback><text>About Xenon.</text></feedback></answer>
</question>
<question type="multichoice"><name><text>Twin</text></name><questiontext format="html"><text>Which is a metal?</text></questiontext><shuffleanswers>true</shuffleanswers>
<answer fraction="100"><text>Iron</text><feedback><text>About Iron.</text></feedback></answer>
<answer fraction="0"><text>Neon</text><feedback><text>About Neon.</text></feedback></answer>
<answer fraction="0"><text>Argon</text><feedback><text>About Argon.</text></feedback></answer>
<answer fraction="0"><text>Xenon</text><feedback><text>About Xenon.</text></feedback></answer>
</question>
<question type="multichoice"><name><text>Two</text></name><questiontext format="html"><text>Which rusts?</text></questiontext><shuffleanswers>true</shuffleanswers>
<answer fraction="100"><text>Iron</text><feedback><text>{mlang en}About Iron.{mlang}{mlang fr}Sur Iron.{mlang}</text></feedback></answer>
<answer fraction="0"><text>Neon</text><feedback><text>{mlang en}About Neon.{mlang}{mlang fr}Sur Neon.{mlang}</text></feedback></answer>
<answer fraction="0"><text>Argon</text><feedback><text>{mlang en}About Argon.{mlang}{mlang fr}Sur Argon.{mlang}</text></feedback></answer>
<answer fraction="0"><text>Xenon</text><feedback><text>{mlang en}About Xenon.{mlang}{mlang fr}Sur Xenon.{mlang}</text></feedback></answer>
</question>
</quiz>
